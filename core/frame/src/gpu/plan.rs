//! The state and draw calls of one frame, in terms that every backend can issue.

use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::UVec2;
use pleach_geometry::{Block, Mesh, Texture};

use super::program::Program;
use crate::frame::{Rect, Samples};

/// The kind of render target that a frame is drawn into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// Colours, in an sRGB target.
    Color,
    /// IDs for picking, in a target of 32-bit integers with one sample.
    IdBuffer,
}

/// A validated frame, with every decision made.
#[derive(Debug)]
pub struct Plan<'a> {
    /// The kind of render target.
    pub output: Output,
    /// Width and height in pixels.
    pub size: UVec2,
    /// How many samples make a pixel.
    pub samples: Samples,
    /// In linear light, with premultiplied alpha. Depth is cleared to zero.
    pub clear_color: [f32; 4],
    /// The contents of the one uniform buffer.
    pub uniforms: Vec<u8>,
    /// Drawn in order.
    pub passes: Vec<PassPlan<'a>>,
}

/// The draw calls of one pass, and the state that they share.
#[derive(Debug)]
pub struct PassPlan<'a> {
    /// The viewport.
    pub viewport: Rect,
    /// The scissor.
    pub scissor: Rect,
    /// Whether depth is first cleared to zero inside the scissor.
    pub clear_depth: bool,
    /// Which fragments pass.
    pub depth_test: DepthTest,
    /// Whether the pass uses order-independent transparency. Its calls then draw into
    /// [`Attachments::Oit`](super::Attachments::Oit), and [`Program::OIT_COMPOSITE`] blends the result over the colour
    /// buffer.
    pub is_oit: bool,
    /// The offset of the pass's uniforms in [`Plan::uniforms`].
    pub uniform_offset: u32,
    /// Drawn in order.
    pub calls: Vec<DrawCall<'a>>,
}

/// How a fragment's depth must compare with the buffer's. Greater is nearer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are those of both APIs")]
pub enum DepthTest {
    GreaterOrEqual,
    Less,
    Always,
}

/// One indexed, instanced draw of a triangle list. [`ProgramKind::Impostor`](super::ProgramKind::Impostor) draws a
/// point list.
#[derive(Debug)]
pub struct DrawCall<'a> {
    /// The shaders.
    pub program: Program,
    /// The mesh.
    pub mesh: &'a Arc<Mesh>,
    /// The number of indices in the mesh's [`MeshData`](super::MeshData).
    pub index_count: u32,
    /// The block of instance transforms.
    pub block: &'a Arc<Block>,
    /// The instances. Never empty.
    pub slots: Range<u32>,
    /// Present exactly for [`ProgramKind::Textured`](super::ProgramKind::Textured) and
    /// [`ProgramKind::Unlit`](super::ProgramKind::Unlit).
    pub texture: Option<&'a Arc<Texture>>,
    /// The offset of the draw's uniforms in [`Plan::uniforms`].
    pub uniform_offset: u32,
    /// Whether blending is on. The program's [`Attachments`](super::Attachments) give the blend function.
    pub blend: bool,
    /// Whether depth is written.
    pub write_depth: bool,
    /// Whether back faces are culled.
    pub cull: bool,
    /// Whether front faces are clockwise in the picture.
    pub clockwise: bool,
    /// Whether a flush follows, so that the device starts on the calls so far without waiting for the rest.
    pub flush_after: bool,
}

impl<'a> Plan<'a> {
    /// Whether any pass uses order-independent transparency.
    pub fn needs_oit(&self) -> bool {
        self.passes.iter().any(|pass| pass.is_oit)
    }

    /// The calls of all passes, in order.
    pub fn calls(&self) -> impl Iterator<Item = &DrawCall<'a>> {
        self.passes.iter().flat_map(|pass| &pass.calls)
    }
}
