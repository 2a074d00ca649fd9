use pleach_geometry::Topology;

use crate::Draw;

/// A pair of shaders.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Program {
    /// What it draws.
    pub shape: Shape,
    /// What it draws into.
    pub attachments: Attachments,
}

/// What a [`Program`] draws.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Triangles. It never discards, so devices can test depth early.
    Surface,
    /// Triangles with a texture, an alpha cut-off or clip planes.
    Textured,
    /// The same without light.
    Unlit,
    /// Triangles without a texture whose colour is worked out at their corners, with at most three far lights.
    Tinted,
    /// Points with sides of their own. They are the only ones that are drawn as points, and not as triangles.
    Specks,
    /// Other points, and lines.
    Stroke,
    /// Lines with wings.
    Winged,
    /// What a weighted pass has summed up, as one triangle without attributes that fills the viewport.
    Sums,
    /// The finished picture, in the same way, for a window or a host. Its target has no depth.
    Copy {
        /// Whether the target has its bottom row first.
        flips: bool,
        /// Whether the shader encodes sRGB, since the target does not.
        encodes: bool,
    },
}

/// What a [`Program`] draws into, besides depth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Attachments {
    /// The picture. Blending puts a colour, which has opacity multiplied in, over what is there.
    Picture,
    /// Sums of colours in four half floats, and of weights in one. Both start as (0, 0, 0, 1). Blending adds the
    /// colours, and multiplies alpha by one minus the fragment's.
    Weights,
    /// Ids.
    Ids,
}

impl Program {
    /// What ends a weighted pass.
    pub const SUMS: Self = Self { shape: Shape::Sums, attachments: Attachments::Picture };

    /// What shows a picture elsewhere.
    pub const fn copy(flips: bool, encodes: bool) -> Self {
        Self { shape: Shape::Copy { flips, encodes }, attachments: Attachments::Picture }
    }
}

impl Shape {
    /// `may_tint` says that the light may be worked out at the corners.
    pub(super) fn of(draw: &Draw, is_textured: bool, may_tint: bool) -> Self {
        let mesh = &draw.mesh;
        let is_unlit = draw.material.unlit;
        match mesh.topology() {
            Topology::Triangles if is_textured && is_unlit => Self::Unlit,
            Topology::Triangles if is_textured => Self::Textured,
            Topology::Triangles if is_unlit || (may_tint && mesh.normals().is_some()) => Self::Tinted,
            Topology::Triangles => Self::Surface,
            _ if mesh.speck_sides().is_some() => Self::Specks,
            _ if mesh.wings().is_some() => Self::Winged,
            _ => Self::Stroke,
        }
    }
}
