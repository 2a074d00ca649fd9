//! Buffers, textures and shader programs on the device.

pub(crate) mod buffer;
pub(crate) mod depth_texture;
pub(crate) mod framebuffer;
pub(crate) mod memory;
pub(crate) mod program;
pub(crate) mod texture;
pub(crate) mod vertex_array;

use std::rc::Rc;

use pleach_frame::RenderError;

use crate::device::context::Context;
use memory::DeviceMemory;
use program::ProgramCache;
use vertex_array::VertexArray;

/// The objects that all submissions share.
pub(crate) struct Resources {
    pub(crate) gl: Rc<Context>,
    pub(crate) memory: DeviceMemory,
    pub(crate) programs: ProgramCache,
    pub(crate) vertex_array: VertexArray,
}

impl Resources {
    pub(crate) fn new(gl: Rc<Context>) -> Result<Self, RenderError> {
        Ok(Self {
            vertex_array: VertexArray::new(&gl)?,
            memory: DeviceMemory::default(),
            programs: ProgramCache::default(),
            gl,
        })
    }
}
