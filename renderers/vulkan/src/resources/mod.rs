//! Buffers, textures and shader programs on the device.

pub(crate) mod attachment;
pub(crate) mod buffer;
pub(crate) mod descriptors;
pub(crate) mod image;
pub(crate) mod program;
pub(crate) mod texture;
pub(crate) mod upload;
