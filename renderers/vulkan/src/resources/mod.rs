//! Buffers, textures and shader programs on the device.

pub(crate) mod attachment;
pub(crate) mod buffer;
pub(crate) mod descriptors;
pub(crate) mod image;
pub(crate) mod program;
pub(crate) mod texture;
pub(crate) mod upload;
pub(crate) mod vertex_input;

use std::sync::Arc;

use pleach_frame::RenderError;
use pleach_frame::gpu::ResourceCache;

use crate::device::context::Context;
use buffer::Buffer;
use program::ProgramCache;
use texture::{Samplers, Texture};

/// The objects that all submissions share.
pub(crate) struct Resources {
    pub(crate) cache: ResourceCache<Buffer, Texture>,
    pub(crate) samplers: Samplers,
    pub(crate) programs: ProgramCache,
    pub(crate) context: Arc<Context>,
}

impl Resources {
    pub(crate) fn new(context: Arc<Context>) -> Result<Self, RenderError> {
        Ok(Self {
            cache: ResourceCache::default(),
            samplers: Samplers::default(),
            programs: ProgramCache::new(&context)?,
            context,
        })
    }
}
