use std::collections::VecDeque;
use std::time::Duration;

use pleach_frame::RenderError;
use wgpu::BufferUsages;

use crate::device::context::Context;
use crate::resources::buffer::{Readback, empty_buffer};

const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

/// The device's clock at the start and the end of each submission.
pub(crate) struct Timestamps {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    pub(crate) pending: VecDeque<Readback>,
}

impl Timestamps {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: empty_buffer(device, BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            pending: VecDeque::new(),
        }
    }

    /// Each rendering of a submission overwrites the end.
    pub(crate) fn writes(&self, is_first: bool) -> wgpu::RenderPassTimestampWrites<'_> {
        wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: is_first.then_some(0),
            end_of_pass_write_index: Some(1),
        }
    }

    /// Starts to read the times of the last submission.
    pub(crate) fn start_readback(&mut self, context: &Context) -> Result<(), RenderError> {
        self.pending.push_back(Readback::start(context, BYTES, |commands, buffer| {
            commands.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
            commands.copy_buffer_to_buffer(&self.resolved, 0, buffer, 0, BYTES);
        })?);
        Ok(())
    }

    /// The time of the oldest submission, if the device has finished it.
    pub(crate) fn take_time(&mut self, context: &Context) -> Option<Duration> {
        let bytes =
            self.pending.pop_front_if(|oldest| oldest.is_ready(context) == Ok(true))?.read(context).ok()?;
        let [start, end] = [0, 1].map(|index| u64::from_ne_bytes(bytes.as_chunks().0[index]));
        let nanoseconds = end.saturating_sub(start) as f64 * f64::from(context.queue.get_timestamp_period());
        Some(Duration::from_nanos(nanoseconds as u64))
    }
}
