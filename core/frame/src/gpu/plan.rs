//! The transfers, state and draw calls of one submission, in terms that every backend can issue.

use pleach_geometry::Stamp;
use pleach_geometry::glam::UVec2;

use super::memory::{Indices, Transfers};
use super::program::{Attachments, Program};
use super::shared_depth::DepthCopy;
use super::state::DepthTest;
use crate::frame::{Rect, Samples};

/// The most flushes in one plan. Each flush costs a pass over the whole render target.
pub const MAX_FLUSHES: u32 = 24;

/// The kind of render target that a frame is drawn into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// Colours, in an sRGB target.
    Color,
    /// IDs for picking, in a target of 32-bit integers with one sample.
    IdBuffer,
}

/// What a frame needs of its render target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TargetSpec {
    /// The kind of render target.
    pub output: Output,
    /// Width and height in pixels.
    pub size: UVec2,
    /// How many samples make a pixel.
    pub samples: Samples,
    /// Whether the target has the buffers for order-independent transparency.
    pub has_oit: bool,
    /// Whether the target's depth is copied from and to a host's.
    pub shares_depth: bool,
}

/// One submission of a validated frame, with every decision made. Most frames take a single plan.
#[derive(Debug)]
pub struct Plan {
    /// The render target.
    pub target: TargetSpec,
    /// Present in a frame's first plan: the clear colour in linear light, with premultiplied alpha. Depth is then
    /// cleared to zero. Any other plan draws over what the plan before has left, samples and depth included.
    pub clear_color: Option<[f32; 4]>,
    /// Whether this is the frame's last plan, after which the samples are resolved.
    pub is_last: bool,
    /// Made before anything is drawn.
    pub transfers: Transfers,
    /// Drawn in order.
    pub passes: Vec<PassPlan>,
    /// The scheduler has this copy made after the plan.
    pub(super) depth_copy: Option<DepthCopy>,
}

/// The draw calls of one pass, or of its part in one plan, and the state that they share.
#[derive(Debug)]
pub struct PassPlan {
    /// The viewport.
    pub viewport: Rect,
    /// The scissor.
    pub scissor: Rect,
    /// Whether depth is first cleared to zero inside the scissor.
    pub clear_depth: bool,
    /// Which fragments pass.
    pub depth_test: DepthTest,
    /// Present if the pass uses order-independent transparency. Its calls then draw into
    /// [`Attachments::Oit`].
    pub oit: Option<OitPart>,
    /// The offset of the pass's uniforms in the uniform buffer.
    pub uniform_offset: u32,
    /// Drawn in order.
    pub calls: Vec<DrawCall>,
}

/// Which part of a pass with order-independent transparency a plan holds.
#[derive(Debug, Clone, Copy)]
pub struct OitPart {
    /// Whether the sums are cleared first.
    pub is_first: bool,
    /// Whether [`Program::OIT_COMPOSITE`] then blends the sums over the colour buffer. If not, the plan ends here.
    pub is_last: bool,
}

/// One indexed draw of a triangle list. [`ProgramKind::Impostor`](super::ProgramKind::Impostor) draws a point list.
#[derive(Debug)]
pub struct DrawCall {
    /// The shaders.
    pub program: Program,
    /// What is drawn from the index arena.
    pub indices: Indices,
    /// Present exactly for [`ProgramKind::Textured`](super::ProgramKind::Textured) and
    /// [`ProgramKind::Unlit`](super::ProgramKind::Unlit).
    pub texture: Option<Stamp>,
    /// The offset of the draw's uniforms in the uniform buffer.
    pub uniform_offset: u32,
    /// Whether blending is on. The program's [`Attachments`] give the blend function.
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

impl Output {
    /// The attachments of the passes without order-independent transparency.
    pub fn attachments(self) -> Attachments {
        match self {
            Self::Color => Attachments::Color,
            Self::IdBuffer => Attachments::IdBuffer,
        }
    }
}

impl Plan {
    /// The calls of all passes, in order.
    pub fn calls(&self) -> impl Iterator<Item = &DrawCall> {
        self.passes.iter().flat_map(|pass| &pass.calls)
    }
}
