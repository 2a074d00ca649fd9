//! The shaders of all backends: one WGSL source, compiled at build time to SPIR-V, GLSL 3.30 and GLSL ES 3.00.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

use std::ffi::CStr;

use pleach_frame::gpu::{Attachments, Program, ProgramKind};

/// The binding of a pass's uniforms, in descriptor set 0.
pub const PASS_BINDING: u32 = 0;
/// The binding of a draw's uniforms, in descriptor set 0.
pub const DRAW_BINDING: u32 = 1;
/// The binding of the vertex arena, in descriptor set 0.
pub const ARENA_BINDING: u32 = 2;
/// The binding of the texture, in descriptor set 1. In GLSL, the binding of a texture is its unit.
pub const TEXTURE_BINDING: u32 = 0;
/// The binding of its sampler, in descriptor set 1.
pub const SAMPLER_BINDING: u32 = 1;
/// The bindings of the buffers that a filter or a composite reads, in descriptor set 2. Only the composite of
/// order-independent transparency has a second one.
pub const SOURCE_BINDINGS: [u32; 2] = [0, 1];
/// The binding of the source of a depth copy, in descriptor set 3.
pub const DEPTH_SOURCE_BINDING: u32 = 0;
/// The binding of a depth copy's uniforms, in descriptor set 3.
pub const DEPTH_UNIFORM_BINDING: u32 = 1;
/// In WebGPU, the binding of the indices of impostors, in descriptor set 3.
pub const IMPOSTOR_BINDING: u32 = 2;

/// One stage, in each language. In WebAssembly, `spirv` and `glsl` are empty.
#[derive(Debug)]
pub struct Shader {
    /// The entry point in the SPIR-V.
    pub entry_point: &'static CStr,
    /// The SPIR-V module.
    pub spirv: &'static [u32],
    /// The GLSL source.
    pub glsl: &'static str,
    /// The GLSL ES source, which has the same names.
    pub glsl_es: &'static str,
    /// The name and binding of each uniform block, since GLSL 3.30 cannot state bindings.
    pub glsl_blocks: &'static [(&'static str, u32)],
    /// The name and binding of each texture.
    pub glsl_textures: &'static [(&'static str, u32)],
}

/// The vertex and the fragment shader of a program.
pub fn stages(program: Program) -> [&'static Shader; 2] {
    use Attachments::{Color, DepthOnly, IdBuffer, Mask, Oit};
    let variant = 2 * usize::from(program.is_merged) + usize::from(program.is_wide);
    match (program.kind, program.attachments) {
        (ProgramKind::OitComposite, _) => [&COMPOSITE_VERTEX, &OIT_COMPOSITE_FRAGMENT],
        (ProgramKind::OutlineFilter, _) => [&COMPOSITE_VERTEX, &OUTLINE_FILTER_FRAGMENT],
        (ProgramKind::OutlineComposite, _) => [&COMPOSITE_VERTEX, &OUTLINE_COMPOSITE_FRAGMENT],
        (ProgramKind::OcclusionFilter { is_multisampled }, _) => [
            &COMPOSITE_VERTEX,
            if is_multisampled {
                &MULTISAMPLED_OCCLUSION_FILTER_FRAGMENT
            } else {
                &OCCLUSION_FILTER_FRAGMENT
            },
        ],
        (ProgramKind::OcclusionComposite, _) => [&COMPOSITE_VERTEX, &OCCLUSION_COMPOSITE_FRAGMENT],
        (ProgramKind::Blit { flip_y, encode_srgb }, _) => [
            if flip_y { &FLIPPED_BLIT_VERTEX } else { &BLIT_VERTEX },
            if encode_srgb { &SRGB_BLIT_FRAGMENT } else { &BLIT_FRAGMENT },
        ],
        (ProgramKind::DepthCopy { flip_y, is_multisampled }, _) => [
            if flip_y { &FLIPPED_BLIT_VERTEX } else { &BLIT_VERTEX },
            if is_multisampled { &MULTISAMPLED_DEPTH_COPY_FRAGMENT } else { &DEPTH_COPY_FRAGMENT },
        ],
        (ProgramKind::DepthClear, _) | (_, DepthOnly) => [&BLIT_VERTEX, &DEPTH_CLEAR_FRAGMENT],
        (ProgramKind::Surface, Color) => [&SURFACE_VERTEX[variant], &SURFACE_FRAGMENT],
        (ProgramKind::Textured, Color) => [&SURFACE_VERTEX[variant], &TEXTURED_FRAGMENT],
        (ProgramKind::Unlit, Color) => [&SURFACE_VERTEX[variant], &UNLIT_FRAGMENT],
        (ProgramKind::VertexLit, Color) => [&VERTEX_LIT_VERTEX[variant], &VERTEX_LIT_FRAGMENT],
        (ProgramKind::Impostor, Color) => [&IMPOSTOR_VERTEX[variant], &VERTEX_LIT_FRAGMENT],
        (ProgramKind::Impostor, Oit) => [&IMPOSTOR_VERTEX[variant], &OIT_IMPOSTOR_FRAGMENT],
        (ProgramKind::Impostor, IdBuffer) => [&IMPOSTOR_ID_VERTEX[variant], &IMPOSTOR_ID_FRAGMENT],
        (ProgramKind::Stroke, Color) => [&STROKE_VERTEX[variant], &STROKE_FRAGMENT],
        (ProgramKind::Edge, Color) => [&EDGE_VERTEX[variant], &STROKE_FRAGMENT],
        (ProgramKind::Surface | ProgramKind::Textured | ProgramKind::Unlit | ProgramKind::VertexLit, Oit) => {
            [&SURFACE_VERTEX[variant], &OIT_SURFACE_FRAGMENT]
        }
        (ProgramKind::Stroke, Oit) => [&STROKE_VERTEX[variant], &OIT_STROKE_FRAGMENT],
        (ProgramKind::Edge, Oit) => [&EDGE_VERTEX[variant], &OIT_STROKE_FRAGMENT],
        (
            ProgramKind::Surface | ProgramKind::Textured | ProgramKind::Unlit | ProgramKind::VertexLit,
            IdBuffer,
        ) => [&SURFACE_ID_VERTEX[variant], &SURFACE_ID_FRAGMENT],
        (
            ProgramKind::Surface | ProgramKind::Textured | ProgramKind::Unlit | ProgramKind::VertexLit,
            Mask,
        ) => [&SURFACE_VERTEX[variant], &MASK_SURFACE_FRAGMENT],
        (ProgramKind::Impostor, Mask) => [&IMPOSTOR_VERTEX[variant], &MASK_IMPOSTOR_FRAGMENT],
        (ProgramKind::Stroke, Mask) => [&STROKE_VERTEX[variant], &MASK_STROKE_FRAGMENT],
        (ProgramKind::Edge, Mask) => [&EDGE_VERTEX[variant], &MASK_STROKE_FRAGMENT],
        (ProgramKind::Stroke, IdBuffer) => [&STROKE_ID_VERTEX[variant], &STROKE_ID_FRAGMENT],
        (ProgramKind::Edge, IdBuffer) => [&EDGE_ID_VERTEX[variant], &STROKE_ID_FRAGMENT],
    }
}

/// The vertex and the fragment entry point of a program in [`WGSL`], where an impostor takes six vertices.
pub fn wgsl_entry_points(program: Program) -> [&'static str; 2] {
    let [vertex, fragment] = stages(program).map(|stage| stage.entry_point.to_str().unwrap_or_default());
    match (program.kind, program.attachments) {
        (ProgramKind::Impostor, Attachments::IdBuffer) => ["impostor_id_quad_vertex", fragment],
        (ProgramKind::Impostor, _) => ["impostor_quad_vertex", fragment],
        _ => [vertex, fragment],
    }
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
