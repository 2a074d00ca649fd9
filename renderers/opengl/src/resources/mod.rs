//! Buffers, textures and shader programs on the device.

pub(crate) mod buffer;
pub(crate) mod framebuffer;
pub(crate) mod program;
pub(crate) mod texture;
pub(crate) mod upload;
pub(crate) mod vertex_input;

use std::rc::Rc;

use pleach_frame::RenderError;
use pleach_frame::gpu::ResourceCache;

use crate::device::context::Context;
use buffer::Buffer;
use program::ProgramCache;
use texture::Texture;
use vertex_input::VertexArray;

/// The objects that all submissions share.
pub(crate) struct Resources {
    pub(crate) gl: Rc<Context>,
    pub(crate) cache: ResourceCache<Buffer, Texture>,
    pub(crate) programs: ProgramCache,
    pub(crate) vertex_array: VertexArray,
}

impl Resources {
    pub(crate) fn new(gl: Rc<Context>) -> Result<Self, RenderError> {
        Ok(Self {
            vertex_array: VertexArray::for_meshes(&gl)?,
            cache: ResourceCache::default(),
            programs: ProgramCache::default(),
            gl,
        })
    }
}
