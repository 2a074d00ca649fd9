//! Buffers, textures and shader programs on the device.

pub(crate) mod attachment;
pub(crate) mod buffer;
pub(crate) mod memory;
pub(crate) mod program;
pub(crate) mod texture;

use crate::device::context::Context;
use memory::DeviceMemory;
use program::ProgramCache;

/// The objects that all submissions share.
pub(crate) struct Resources {
    pub(crate) memory: DeviceMemory,
    pub(crate) programs: ProgramCache,
    pub(crate) context: Context,
}

impl Resources {
    pub(crate) fn new(context: Context) -> Self {
        Self { memory: DeviceMemory::default(), programs: ProgramCache::new(&context.device), context }
    }
}
