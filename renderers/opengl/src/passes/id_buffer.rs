use std::rc::Rc;

use glow::{COPY_READ_BUFFER, HasContext, PIXEL_PACK_BUFFER, PixelPackData};
use pleach_frame::RenderError;

use crate::device::context::Context;
use crate::passes::render_target::RenderTarget;
use crate::resources::buffer::Buffer;

/// An asynchronous readback of an ID buffer, so that nothing waits for the IDs before they are needed.
pub(crate) struct IdReadback {
    buffer: Buffer,
    bytes: usize,
    fence: glow::Fence,
    gl: Rc<Context>,
}

impl IdReadback {
    /// Starts to copy the target's IDs into a pixel buffer.
    pub(crate) fn new(gl: &Rc<Context>, target: &RenderTarget) -> Result<Self, RenderError> {
        target.bind_for_reading();
        let size = target.size;
        // OpenGL ES need not read integers in any other format than this.
        let bytes = size.element_product() as usize * 16;
        let buffer = Buffer::empty(gl, PIXEL_PACK_BUFFER, bytes, glow::STREAM_READ)?;
        let [width, height] = size.to_array().map(|side| side as i32);
        // SAFETY: with a pack buffer bound, the offset is into it, and it has 16 bytes for each pixel.
        let fence = unsafe {
            gl.read_pixels(
                0,
                0,
                width,
                height,
                glow::RGBA_INTEGER,
                glow::UNSIGNED_INT,
                PixelPackData::BufferOffset(0),
            );
            gl.bind_buffer(PIXEL_PACK_BUFFER, None);
            let fence = gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0).map_err(RenderError::Driver)?;
            gl.flush();
            fence
        };
        Ok(Self { buffer, bytes, fence, gl: gl.clone() })
    }

    pub(crate) fn is_ready(&self) -> Result<bool, RenderError> {
        // SAFETY: the fence is alive, and a timeout of zero only asks.
        let status = unsafe { self.gl.client_wait_sync(self.fence, 0, 0) };
        self.gl.check().map(|()| status != glow::TIMEOUT_EXPIRED)
    }

    pub(crate) fn read(&self) -> Result<Vec<u32>, RenderError> {
        let gl = &self.gl;
        let mut bytes = vec![0; self.bytes];
        // SAFETY: the buffer has so many bytes.
        unsafe {
            gl.bind_buffer(COPY_READ_BUFFER, Some(self.buffer.name));
            gl.platform.read_buffer(gl, COPY_READ_BUFFER, &mut bytes)?;
        }
        Ok(bytes.as_chunks().0.iter().step_by(4).map(|id| u32::from_ne_bytes(*id)).collect())
    }
}

impl Drop for IdReadback {
    fn drop(&mut self) {
        // SAFETY: the driver keeps a fence until it has been reached.
        unsafe { self.gl.delete_sync(self.fence) }
    }
}
