//! The shaders of both backends: one WGSL source, compiled at build time to SPIR-V and to GLSL 3.30.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

use std::ffi::CStr;

use pleach_frame::gpu::{Attachments, Program, Shape};

/// The binding of a pass's uniforms, in descriptor set 0.
pub const PASS_BINDING: u32 = 0;
/// The binding of a draw's uniforms, in descriptor set 0.
pub const DRAW_BINDING: u32 = 1;
/// The binding of the texture, in descriptor set 1. In GLSL, the binding of a texture is its unit.
pub const TEXTURE_BINDING: u32 = 0;
/// The binding of its sampler, in descriptor set 1.
pub const SAMPLER_BINDING: u32 = 1;
/// The bindings of the summed colours and weights, in descriptor set 2.
pub const SUM_BINDINGS: [u32; 2] = [0, 1];

/// One stage, in both languages.
#[derive(Debug)]
pub struct Shader {
    /// The entry point in the SPIR-V.
    pub entry_point: &'static CStr,
    /// The SPIR-V module.
    pub spirv: &'static [u32],
    /// The GLSL source.
    pub glsl: &'static str,
    /// The name and binding of each uniform block, since GLSL 3.30 cannot state bindings.
    pub glsl_blocks: &'static [(&'static str, u32)],
    /// The same for each texture.
    pub glsl_textures: &'static [(&'static str, u32)],
}

/// The vertex and the fragment shader of a program.
pub fn stages(program: Program) -> [&'static Shader; 2] {
    use Attachments::{Ids, Picture, Weights};
    match (program.shape, program.attachments) {
        (Shape::Sums, _) => [&SUMS_VERTEX, &SUMS_FRAGMENT],
        (Shape::Copy { flips, encodes }, _) => [
            if flips { &FLIPPED_COPY_VERTEX } else { &COPY_VERTEX },
            if encodes { &ENCODED_COPY_FRAGMENT } else { &COPY_FRAGMENT },
        ],
        (Shape::Surface, Picture) => [&SURFACE_VERTEX, &SURFACE_FRAGMENT],
        (Shape::Textured, Picture) => [&SURFACE_VERTEX, &TEXTURED_FRAGMENT],
        (Shape::Unlit, Picture) => [&SURFACE_VERTEX, &UNLIT_FRAGMENT],
        (Shape::Tinted, Picture) => [&TINTED_VERTEX, &TINTED_FRAGMENT],
        (Shape::Specks, Picture) => [&SPECK_VERTEX, &TINTED_FRAGMENT],
        (Shape::Specks, Weights) => [&SPECK_VERTEX, &WEIGHTED_SPECK_FRAGMENT],
        (Shape::Specks, Ids) => [&SPECK_ID_VERTEX, &SPECK_ID_FRAGMENT],
        (Shape::Stroke, Picture) => [&STROKE_VERTEX, &STROKE_FRAGMENT],
        (Shape::Winged, Picture) => [&WINGED_VERTEX, &STROKE_FRAGMENT],
        (Shape::Surface | Shape::Textured | Shape::Unlit | Shape::Tinted, Weights) => {
            [&SURFACE_VERTEX, &WEIGHTED_SURFACE_FRAGMENT]
        }
        (Shape::Stroke, Weights) => [&STROKE_VERTEX, &WEIGHTED_STROKE_FRAGMENT],
        (Shape::Winged, Weights) => [&WINGED_VERTEX, &WEIGHTED_STROKE_FRAGMENT],
        (Shape::Surface | Shape::Textured | Shape::Unlit | Shape::Tinted, Ids) => {
            [&SURFACE_ID_VERTEX, &SURFACE_ID_FRAGMENT]
        }
        (Shape::Stroke, Ids) => [&STROKE_ID_VERTEX, &STROKE_ID_FRAGMENT],
        (Shape::Winged, Ids) => [&WINGED_ID_VERTEX, &STROKE_ID_FRAGMENT],
    }
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
