//! Buffers, textures and shader programs on the device.

pub(crate) mod attachment;
pub(crate) mod buffer;
pub(crate) mod descriptors;
pub(crate) mod image;
pub(crate) mod memory;
pub(crate) mod program;
pub(crate) mod staging;
pub(crate) mod texture;

use std::sync::Arc;

use pleach_frame::RenderError;

use crate::device::context::Context;
use memory::DeviceMemory;
use program::ProgramCache;
use texture::Samplers;

/// The objects that all submissions share.
pub(crate) struct Resources {
    pub(crate) memory: DeviceMemory,
    pub(crate) samplers: Samplers,
    pub(crate) programs: ProgramCache,
    pub(crate) context: Arc<Context>,
}

impl Resources {
    pub(crate) fn new(context: Arc<Context>) -> Result<Self, RenderError> {
        Ok(Self {
            memory: DeviceMemory::default(),
            samplers: Samplers::default(),
            programs: ProgramCache::new(&context)?,
            context,
        })
    }
}
