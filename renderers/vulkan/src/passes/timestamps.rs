//! Timestamps time a submission. They also flush: Vulkan has no flush within a command buffer, but lavapipe starts to
//! rasterise at each timestamp.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use pleach_frame::RenderError;
use pleach_frame::gpu::MAX_FLUSHES;

use crate::device::context::{Context, Owned};
use crate::device::queue::Commands;

const START: u32 = 0;
const END: u32 = 1;
const QUERY_COUNT: u32 = 2 + MAX_FLUSHES;

/// The timestamps of one submission.
pub(crate) struct Timestamps {
    pool: Owned<vk::QueryPool>,
    flushes: u32,
    has_timer: bool,
    /// Whether a submission has been timed since the last time was taken.
    is_time_due: bool,
    context: Arc<Context>,
}

impl Timestamps {
    /// `None` on a device that has none.
    pub(crate) fn new(context: &Arc<Context>, has_timer: bool) -> Result<Option<Self>, RenderError> {
        if context.adapter.properties.limits.timestamp_compute_and_graphics == vk::FALSE {
            return Ok(None);
        }
        let info =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(QUERY_COUNT);
        // SAFETY: the pool has just been made.
        let pool = unsafe {
            context.own(context.device.create_query_pool(&info, None), ash::Device::destroy_query_pool)?
        };
        Ok(Some(Self { pool, flushes: 0, has_timer, is_time_due: false, context: Arc::clone(context) }))
    }

    /// Call this before rendering begins.
    pub(crate) fn start(&mut self, commands: Commands<'_>) {
        // SAFETY: the pool's last submission is done.
        unsafe { commands.device.cmd_reset_query_pool(commands.buffer, self.pool.handle, 0, QUERY_COUNT) };
        self.flushes = 0;
        if self.has_timer {
            self.write(commands, START);
        }
    }

    pub(crate) fn flush(&mut self, commands: Commands<'_>) {
        if self.flushes < MAX_FLUSHES {
            self.flushes += 1;
            self.write(commands, END + self.flushes);
        }
    }

    pub(crate) fn end(&mut self, commands: Commands<'_>) {
        if self.has_timer {
            self.write(commands, END);
            self.is_time_due = true;
        }
    }

    /// The time of the last submission, once. That submission must be done.
    pub(crate) fn take_time(&mut self) -> Option<Duration> {
        std::mem::take(&mut self.is_time_due).then(|| {
            let mut ticks = [0u64; 2];
            let flags = vk::QueryResultFlags::TYPE_64;
            // SAFETY: the array has room for both queries. If they were never written, it stays as it is.
            _ = unsafe {
                self.context.device.get_query_pool_results(self.pool.handle, START, &mut ticks, flags)
            };
            let period = f64::from(self.context.adapter.properties.limits.timestamp_period);
            Duration::from_nanos((ticks[1].saturating_sub(ticks[0]) as f64 * period) as u64)
        })
    }

    /// The timestamp is written when all earlier commands are done.
    fn write(&self, Commands { device, buffer }: Commands<'_>, query: u32) {
        // SAFETY: the query has been reset, and not written since.
        unsafe {
            device.cmd_write_timestamp2(
                buffer,
                vk::PipelineStageFlags2::BOTTOM_OF_PIPE,
                self.pool.handle,
                query,
            )
        }
    }
}
