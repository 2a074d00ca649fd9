use std::rc::Rc;

use glow::HasContext;
use pleach_frame::RenderError;

use crate::device::context::Context;

pub(crate) struct Buffer {
    pub(crate) name: glow::Buffer,
    gl: Rc<Context>,
}

impl Buffer {
    /// A buffer for a few uses. It stays bound to the target.
    pub(crate) fn with_contents(gl: &Rc<Context>, target: u32, bytes: &[u8]) -> Result<Self, RenderError> {
        // SAFETY: the driver copies the slice, whose length glow passes with it.
        Self::allocate(gl, target, || unsafe { gl.buffer_data_u8_slice(target, bytes, glow::STREAM_DRAW) })
    }

    /// A buffer that the device fills. It stays bound to the target.
    pub(crate) fn empty(
        gl: &Rc<Context>,
        target: u32,
        bytes: usize,
        usage: u32,
    ) -> Result<Self, RenderError> {
        // SAFETY: no client memory is involved.
        Self::allocate(gl, target, || unsafe { gl.buffer_data_size(target, bytes as i32, usage) })
    }

    fn allocate(gl: &Rc<Context>, target: u32, allocate_storage: impl FnOnce()) -> Result<Self, RenderError> {
        // SAFETY: the name is bound only after it is made.
        let buffer = unsafe {
            let buffer = Self { name: gl.create_buffer().map_err(RenderError::Driver)?, gl: gl.clone() };
            gl.bind_buffer(target, Some(buffer.name));
            buffer
        };
        allocate_storage();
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
