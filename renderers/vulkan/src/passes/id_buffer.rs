use std::sync::Arc;

use pleach_frame::RenderError;
use pleach_frame::gpu::ids_from_bytes;

use crate::device::context::Context;
use crate::device::queue::Queue;
use crate::passes::render_target::RenderTarget;
use crate::resources::buffer::Buffer;

/// An asynchronous readback of an ID buffer, so that nothing waits for the IDs before they are needed.
pub(crate) struct IdReadback {
    /// First, so that dropping waits for the device before it destroys anything else.
    queue: Queue,
    buffer: Buffer,
    _target: RenderTarget,
}

impl IdReadback {
    /// Starts to copy the target's IDs into a buffer. On failure the target comes back, since it is still in use.
    pub(crate) fn new(
        context: &Arc<Context>,
        target: RenderTarget,
    ) -> Result<Self, (RenderError, Box<RenderTarget>)> {
        match target.start_readback(context) {
            Ok((queue, buffer)) => Ok(Self { queue, buffer, _target: target }),
            Err(error) => Err((error, target.into())),
        }
    }

    pub(crate) fn is_ready(&self) -> Result<bool, RenderError> {
        self.queue.is_idle()
    }

    pub(crate) fn read(&mut self) -> Result<Vec<u32>, RenderError> {
        self.queue.wait()?;
        Ok(ids_from_bytes(self.buffer.mapped()))
    }
}
