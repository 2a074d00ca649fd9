use std::sync::Arc;

use pleach_frame::RenderError;
use pleach_frame::gpu::ids_from_bytes;

use crate::device::context::Context;
use crate::device::queue::Commands;
use crate::passes::render_target::RenderTarget;
use crate::resources::buffer::Buffer;

/// An asynchronous readback of an ID buffer, so that nothing waits for the IDs before they are needed.
pub(crate) struct IdReadback {
    /// Kept for as long as the submission that draws into it may be in flight.
    pub(crate) target: RenderTarget,
    buffer: Buffer,
}

impl IdReadback {
    pub(crate) fn new(context: &Arc<Context>, target: RenderTarget) -> Result<Self, RenderError> {
        Ok(Self { buffer: target.readback_buffer(context)?, target })
    }

    /// Call this after the target has been drawn.
    pub(crate) fn record_copy(&self, commands: Commands<'_>) {
        self.target.copy_to_buffer(commands, &self.buffer);
    }

    /// The submission with the copy must be done.
    pub(crate) fn read(&mut self) -> Vec<u32> {
        ids_from_bytes(self.buffer.mapped())
    }
}
