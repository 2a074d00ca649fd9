use super::memory::Primitive;
use super::state::DrawState;

/// Names a vertex shader and a fragment shader that are used together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Program {
    /// The primitives and their shading.
    pub kind: ProgramKind,
    /// The colour attachments that it writes.
    pub attachments: Attachments,
    /// Whether each instance has its own colour and mesh, as in merged draws.
    pub is_merged: bool,
    /// Whether the vertices have colours and texture coordinates.
    pub is_wide: bool,
}

/// The primitives that a [`Program`] draws, and how it shades them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ProgramKind {
    /// Triangles with per-pixel lighting. The shader never discards, so devices can test depth early.
    Surface,
    /// Lit triangles with a texture, an alpha test or clip planes.
    Textured,
    /// As [`Textured`](Self::Textured), without lighting.
    Unlit,
    /// Untextured triangles with Gouraud shading, from at most three directional lights. Unlit triangles use it too.
    VertexLit,
    /// Point impostors. No other kind is drawn as point primitives.
    Impostor,
    /// Lines and ordinary points, widened to quads.
    Stroke,
    /// Edges and silhouettes, which are laid on their adjacent faces.
    Edge,
    /// The composite step of order-independent transparency: one full-screen triangle.
    OitComposite,
    /// Finds the nearest covered pixel in each row of a mask.
    OutlineFilter,
    /// Draws an outline from what the filter has found.
    OutlineComposite,
    /// Estimates ambient occlusion from depth, with noise.
    OcclusionFilter {
        /// Whether the depth has several samples, of which the first is read. OpenGL lacks this program.
        is_multisampled: bool,
    },
    /// Blurs that estimate, and darkens the picture by it.
    OcclusionComposite,
    /// Copies the finished picture to a window or a host's target, which has no depth, with one full-screen triangle.
    Blit {
        /// Whether the target has its bottom row first.
        flip_y: bool,
        /// Whether the shader encodes sRGB, since the target does not.
        encode_srgb: bool,
    },
    /// Makes a [`DepthCopy`](super::DepthCopy), with one full-screen triangle.
    DepthCopy {
        /// Whether clip space and the source count their rows in opposite directions.
        flip_y: bool,
        /// Whether the source has several samples, of which the first is read. OpenGL lacks this program.
        is_multisampled: bool,
    },
    /// One full-screen triangle with no colour, for an API that cannot clear a part of the depth buffer.
    DepthClear,
}

/// The colour attachments that a [`Program`] writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Attachments {
    /// The colour buffer. Blending is premultiplied "over".
    Color,
    /// The buffers of order-independent transparency: summed colours in four half floats, and summed weights in one.
    /// Both are cleared to (0, 0, 0, 1). Blending adds the colours, and multiplies alpha by one minus the fragment's.
    Oit,
    /// The mask of an outline, in four bytes. It is cleared and blended as [`Oit`](Self::Oit) is.
    Mask,
    /// The ID buffer.
    IdBuffer,
    /// None: only depth is written.
    DepthOnly,
}

impl Program {
    pub(super) const OIT_COMPOSITE: Self = Self::full_screen(ProgramKind::OitComposite);
    pub(super) const OUTLINE_FILTER: Self = Self::full_screen(ProgramKind::OutlineFilter);
    pub(super) const OUTLINE_COMPOSITE: Self = Self::full_screen(ProgramKind::OutlineComposite);
    pub(super) const OCCLUSION_COMPOSITE: Self = Self::full_screen(ProgramKind::OcclusionComposite);

    /// The filter of ambient occlusion.
    pub const fn occlusion_filter(is_multisampled: bool) -> Self {
        Self::full_screen(ProgramKind::OcclusionFilter { is_multisampled })
    }

    /// The program that copies a picture to a window or a host's target.
    pub const fn blit(flip_y: bool, encode_srgb: bool) -> Self {
        Self::full_screen(ProgramKind::Blit { flip_y, encode_srgb })
    }

    /// The program that copies depth between a render target and a host's buffer.
    pub const fn depth_copy(flip_y: bool, is_multisampled: bool) -> Self {
        Self {
            attachments: Attachments::DepthOnly,
            ..Self::full_screen(ProgramKind::DepthCopy { flip_y, is_multisampled })
        }
    }

    /// The program that clears depth while these attachments are bound.
    pub const fn depth_clear(attachments: Attachments) -> Self {
        Self { attachments, ..Self::full_screen(ProgramKind::DepthClear) }
    }

    const fn full_screen(kind: ProgramKind) -> Self {
        Self { kind, attachments: Attachments::Color, is_merged: false, is_wide: false }
    }
}

impl ProgramKind {
    /// `may_light_vertices` allows Gouraud shading.
    pub(super) fn of(state: &DrawState, is_textured: bool, may_light_vertices: bool) -> Self {
        match state.format.primitive {
            Primitive::Triangles if is_textured && state.is_unlit => Self::Unlit,
            Primitive::Triangles if is_textured => Self::Textured,
            Primitive::Triangles if state.is_unlit || (may_light_vertices && state.has_normals) => {
                Self::VertexLit
            }
            Primitive::Triangles => Self::Surface,
            Primitive::Impostors => Self::Impostor,
            Primitive::Edges => Self::Edge,
            Primitive::Strokes => Self::Stroke,
        }
    }
}
