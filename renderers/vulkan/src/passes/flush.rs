//! Vulkan has no flush within a command buffer, but lavapipe starts to rasterise at each timestamp.

use std::sync::Arc;

use ash::vk;
use pleach_frame::RenderError;
use pleach_frame::gpu::MAX_FLUSHES;

use crate::device::context::{Context, Owned};
use crate::device::queue::Commands;

pub(crate) struct TimestampFlusher {
    pool: Owned<vk::QueryPool>,
    used: u32,
}

impl TimestampFlusher {
    /// `None` on a device that needs no flushes, or has no timestamps.
    pub(crate) fn new(context: &Arc<Context>) -> Result<Option<Self>, RenderError> {
        if !context.info().is_software
            || context.adapter.properties.limits.timestamp_compute_and_graphics == vk::FALSE
        {
            return Ok(None);
        }
        let info =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(MAX_FLUSHES);
        // SAFETY: the pool has just been made.
        let pool = unsafe {
            context.own(context.device.create_query_pool(&info, None), ash::Device::destroy_query_pool)?
        };
        Ok(Some(Self { pool, used: MAX_FLUSHES }))
    }

    /// Call this before rendering begins.
    pub(crate) fn reset(&mut self, Commands { device, buffer }: Commands<'_>) {
        // SAFETY: the pool's last submission is done.
        unsafe { device.cmd_reset_query_pool(buffer, self.pool.handle, 0, MAX_FLUSHES) };
        self.used = 0;
    }

    pub(crate) fn flush(&mut self, Commands { device, buffer }: Commands<'_>) {
        if self.used < MAX_FLUSHES {
            // SAFETY: the query has been reset, and not written since.
            unsafe {
                device.cmd_write_timestamp2(
                    buffer,
                    vk::PipelineStageFlags2::BOTTOM_OF_PIPE,
                    self.pool.handle,
                    self.used,
                )
            };
            self.used += 1;
        }
    }
}
