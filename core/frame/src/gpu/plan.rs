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
    /// Whether the target has the buffer for the masks of outlines.
    pub has_mask: bool,
    /// Whether a filter reads the target's depth.
    pub filters_depth: bool,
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
    /// Present if the calls draw into offscreen buffers.
    pub offscreen: Option<OffscreenPart>,
    /// Follows the calls. Offscreen calls without a composite are followed by more, or end the plan.
    pub composite: Option<Composite>,
    /// The offset of the pass's uniforms in the uniform buffer.
    pub uniform_offset: u32,
    /// Drawn in order.
    pub calls: Vec<DrawCall>,
}

/// Calls that draw into offscreen buffers, which share the render target's samples and depth.
#[derive(Debug, Clone, Copy)]
pub struct OffscreenPart {
    /// [`Attachments::Oit`] or [`Attachments::Mask`].
    pub attachments: Attachments,
    /// Whether the buffers are first cleared inside the scissor.
    pub is_first: bool,
}

/// Full-screen triangles that blend a source over the colour buffer, inside the scissor. The source is the pass's resolved
/// offscreen buffers, or else the depth buffer. Both programs read the pass's uniforms.
#[derive(Debug, Clone, Copy)]
pub struct Composite {
    /// First turns the source into a buffer of four bytes and one sample for each pixel, which takes its place.
    pub filter: Option<Program>,
    /// Blends the source over the colour buffer.
    pub program: Program,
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
    /// The attachments of the passes that are not offscreen.
    pub fn attachments(self) -> Attachments {
        match self {
            Self::Color => Attachments::Color,
            Self::IdBuffer => Attachments::IdBuffer,
        }
    }
}

impl TargetSpec {
    /// Whether the target has the buffer that a [`Composite`]'s filter writes.
    pub fn has_filter(&self) -> bool {
        self.has_mask || self.filters_depth
    }

    /// The same target, with the optional buffers of another one too.
    pub(super) fn with_buffers_of(self, other: Self) -> Self {
        Self {
            has_oit: self.has_oit || other.has_oit,
            has_mask: self.has_mask || other.has_mask,
            filters_depth: self.filters_depth || other.filters_depth,
            ..self
        }
    }
}

impl Plan {
    /// Whether the frame ends without leaving the colour buffer again, from this pass on. Its samples are then resolved.
    pub fn ends_frame_from(&self, pass: usize) -> bool {
        self.is_last
            && self.passes[pass..].iter().all(|pass| pass.offscreen.is_none() && pass.composite.is_none())
    }

    /// The calls of all passes, in order.
    pub fn calls(&self) -> impl Iterator<Item = &DrawCall> {
        self.passes.iter().flat_map(|pass| &pass.calls)
    }
}
