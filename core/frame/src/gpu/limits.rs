/// Sizes and offsets in OpenGL are 32-bit and signed.
pub const MAX_BUFFER_BYTES: u64 = i32::MAX as u64;

/// The limits and conventions of a device that a plan depends on.
#[derive(Debug, Clone, Copy)]
pub struct DeviceLimits {
    /// The longest side of a render target, in pixels.
    pub max_target_side: u32,
    /// The longest side of a texture, in texels.
    pub max_texture_side: u32,
    /// The size of the largest buffer, which is at most [`MAX_BUFFER_BYTES`].
    pub max_buffer_bytes: u64,
    /// The alignment of offsets into a uniform buffer, in bytes.
    pub uniform_alignment: usize,
    /// The depth range of clip space.
    pub depth_range: DepthRange,
    /// Whether a render target can have four samples. Otherwise every frame gets one.
    pub has_multisampling: bool,
    /// Whether half floats can be drawn into. Otherwise translucent draws blend in their order.
    pub has_float_targets: bool,
    /// Whether merged draws become indirect draws of shared indices. Otherwise their indices are concatenated.
    pub has_multi_draw: bool,
    /// Whether the device times each submission.
    pub has_timer: bool,
    /// Whether the device is a software rasteriser, on which per-pixel lighting is too slow for interactive frames.
    pub is_software: bool,
}

/// The depth range of a device's clip space.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DepthRange {
    /// As in Vulkan. Reversed depth is then precise at every distance.
    ZeroToOne,
    /// As in OpenGL without clip control, where depth has 24 bits in effect.
    MinusOneToOne,
}
