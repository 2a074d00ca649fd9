//! Buffers, textures and shader programs on the device.

pub(crate) mod buffer;
pub(crate) mod framebuffer;
pub(crate) mod program;
pub(crate) mod texture;
pub(crate) mod vertex_input;
