use std::rc::Rc;

use pleach_frame::RenderError;
use pleach_frame::gpu::Upload;

use crate::device::context::Context;
use crate::resources::buffer::Buffer;
use crate::resources::texture::Texture;

/// Copies buffers and textures to the device.
pub(crate) struct Uploader<'a> {
    pub(crate) gl: &'a Rc<Context>,
}

impl Upload for Uploader<'_> {
    type Buffer = Buffer;
    type Texture = Texture;

    fn upload_buffer(&mut self, bytes: &[u8]) -> Result<Buffer, RenderError> {
        Buffer::new(self.gl, bytes)
    }

    fn upload_texture(&mut self, source: &pleach_geometry::Texture) -> Result<Texture, RenderError> {
        Texture::new(self.gl, source)
    }
}
