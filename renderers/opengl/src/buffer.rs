use std::rc::Rc;

use glow::HasContext;
use pleach_frame::RenderError;

use crate::context::Context;

pub(crate) struct Buffer {
    pub(crate) name: glow::Buffer,
    gl: Rc<Context>,
}

impl Buffer {
    pub(crate) fn new(gl: &Rc<Context>, bytes: &[u8]) -> Result<Self, RenderError> {
        // SAFETY: the driver copies the slice, whose length glow passes with it.
        let buffer = unsafe {
            let buffer = Self { name: gl.create_buffer().map_err(RenderError::Driver)?, gl: gl.clone() };
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STATIC_DRAW);
            buffer
        };
        // A buffer that got no memory must never be drawn from.
        gl.check().map(|()| buffer)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the driver keeps the data for as long as earlier draws need it.
        unsafe { self.gl.delete_buffer(self.name) }
    }
}
