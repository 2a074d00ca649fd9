use pleach_frame::RenderError;
use pleach_frame::gpu::ids_from_bytes;

use crate::device::context::Context;
use crate::passes::render_target::RenderTarget;
use crate::resources::buffer::Readback;

/// An asynchronous readback of an ID buffer, so that nothing waits for the IDs before they are needed.
pub(crate) struct IdReadback {
    target: RenderTarget,
    pub(crate) readback: Readback,
}

impl IdReadback {
    pub(crate) fn new(context: &Context, target: RenderTarget) -> Result<Self, RenderError> {
        Ok(Self { readback: target.start_readback(context)?, target })
    }

    pub(crate) fn read(&self, context: &Context) -> Result<Vec<u32>, RenderError> {
        Ok(ids_from_bytes(&self.target.finish_readback(&self.readback, context)?))
    }
}
