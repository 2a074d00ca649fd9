use std::rc::Rc;

use glow::HasContext;
use pleach_frame::RenderError;

use crate::device::context::Context;

pub(crate) struct Buffer {
    pub(crate) name: glow::Buffer,
    gl: Rc<Context>,
}

impl Buffer {
    pub(crate) fn new(gl: &Rc<Context>, bytes: &[u8]) -> Result<Self, RenderError> {
        // SAFETY: the driver copies the slice, whose length glow passes with it.
        Self::allocate(gl, |target| unsafe { gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW) })
    }

    /// A buffer that the device fills and the CPU reads.
    pub(crate) fn for_readback(gl: &Rc<Context>, bytes: usize) -> Result<Self, RenderError> {
        // SAFETY: no client memory is involved.
        Self::allocate(gl, |target| unsafe { gl.buffer_data_size(target, bytes as i32, glow::STREAM_READ) })
    }

    fn allocate(gl: &Rc<Context>, allocate_storage: impl FnOnce(u32)) -> Result<Self, RenderError> {
        // SAFETY: the name is bound only after it is made.
        let buffer = unsafe {
            let buffer = Self { name: gl.create_buffer().map_err(RenderError::Driver)?, gl: gl.clone() };
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name));
            buffer
        };
        allocate_storage(glow::ARRAY_BUFFER);
        // A buffer that got no memory must never be used.
        gl.check().map(|()| buffer)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the driver keeps the data for as long as earlier draws need it.
        unsafe { self.gl.delete_buffer(self.name) }
    }
}
