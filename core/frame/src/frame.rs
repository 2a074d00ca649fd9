use std::sync::Arc;

use pleach_geometry::Color;
use pleach_geometry::glam::{DMat4, DVec4, UVec2};
use web_time::Instant;

use crate::draw::Draw;
use crate::draws::Draws;
use crate::effect::Effect;
use crate::lighting::Lighting;

/// The draw list of one picture, as plain data. A frame holds all that it needs, so any renderer on any thread can draw
/// it.
///
/// ```
/// let car = pleach::sample::car();
/// let mut view = pleach::View::new([800, 600]);
/// view.fit_all(&car)?;
/// let triangles = view.frame(&car)?.draws().map(|draw| draw.slots.len() * draw.mesh.triangle_count()).sum::<usize>();
/// assert_eq!(triangles as u64, car.counts(car.root())?.triangles);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Frame {
    /// Width and height in pixels.
    pub size: UVec2,
    /// The multisample anti-aliasing.
    pub samples: Samples,
    /// The clear colour, which shows where nothing is drawn. It may be translucent.
    #[doc(alias = "clear color")]
    pub background: Color,
    /// Drawn in order, into one colour buffer and one depth buffer.
    pub passes: Vec<Pass>,
    /// Whether this is an interactive frame: a quick picture of a changing view, which an exact frame will follow. A
    /// software rasteriser may then light vertices instead of pixels, and any renderer may leave out what it has no time
    /// to upload.
    pub is_interactive: bool,
    /// Lets a renderer draw the frame over several calls. A view sets this for its frame at rest, if it has a frame
    /// time.
    pub progression: Option<Arc<Progression>>,
    /// The time of the oldest input whose effect this frame is the first to show, for measuring latency. Renderers
    /// ignore it.
    pub input_time: Option<Instant>,
}

/// Progressive drawing. Each [`draw`](crate::Renderer::draw) of a frame with the same progression goes on where the last
/// has stopped. Until the frame is finished, the renderer's picture is that of the frame before.
#[derive(Debug)]
#[non_exhaustive]
pub struct Progression {
    /// About how many triangles one call draws.
    pub triangles_per_call: u64,
}

/// Multisample anti-aliasing (MSAA): the number of samples in a pixel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Samples {
    /// No anti-aliasing.
    One,
    /// 4× multisample anti-aliasing.
    #[default]
    Four,
}

/// A render pass: draws that share a projection, lights and a use of the depth buffer.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Pass {
    /// The pixels that the projection fills.
    pub viewport: Rect,
    /// The pixels that may change.
    pub scissor: Rect,
    /// From view space, which looks along −z, to clip space, with +y up. Depth is reversed: 1 at the near
    /// plane and 0 at the far one.
    pub projection: DMat4,
    /// For a pass that lies in the scene's depth, the length of view space's unit in the scene. Only such passes share
    /// depth with a host.
    pub view_unit: Option<f64>,
    /// The lights, in view space.
    pub lighting: Lighting,
    /// The clip planes in view space, at most [`MAX_CLIP_PLANES`](Self::MAX_CLIP_PLANES). A point of a
    /// [`clipped`](Draw::clipped) draw is discarded if `plane.dot(point.extend(1.0))` is negative for any plane.
    pub clip_planes: Vec<DVec4>,
    /// The device pixel ratio. It multiplies the line widths and point sizes of materials.
    #[doc(alias = "devicePixelRatio")]
    pub pixel_ratio: f32,
    /// The depth test of the draws.
    pub depth: DepthPolicy,
    /// Multiplies the opacity of every draw.
    pub opacity: f32,
    /// How the draws blend with each other.
    pub blending: Blending,
    /// Drawn in order.
    pub draws: Draws,
    /// Added after the draws.
    pub effect: Option<Effect>,
}

/// The transparency method of a [`Pass`]: how its draws blend with each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Blending {
    /// Ordinary alpha blending. Each draw goes over the draws before it.
    #[default]
    InOrder,
    /// Weighted blended order-independent transparency. The draws go over the picture all at once, and together are as
    /// opaque as they would be in order. Their colour is an average, weighted by opacity and nearness. They write no
    /// depth.
    #[doc(alias("OIT", "order-independent transparency"))]
    Weighted,
}

/// The depth test of a [`Pass`]. Translucent draws never write depth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum DepthPolicy {
    /// Nearer things hide farther ones, whichever pass drew them.
    #[default]
    Test,
    /// As [`Test`](Self::Test), after clearing the depth of earlier passes inside the scissor.
    ClearFirst,
    /// Draws only the fragments that earlier passes hide, and writes no depth.
    WhereHidden,
    /// No depth is tested or written.
    Off,
}

/// A rectangle of pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rect {
    /// The top left pixel, counted from the top left of the frame.
    pub origin: UVec2,
    /// Width and height.
    pub size: UVec2,
}

impl Frame {
    /// A frame of only its background.
    pub fn new(size: UVec2, background: Color) -> Self {
        Self {
            size,
            samples: Samples::default(),
            background,
            passes: Vec::new(),
            is_interactive: false,
            progression: None,
            input_time: None,
        }
    }

    /// The draws of all passes, in order.
    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.passes.iter().flat_map(|pass| &pass.draws)
    }
}

impl Progression {
    /// A progression that has not started.
    pub fn new(triangles_per_call: u64) -> Arc<Self> {
        Arc::new(Self { triangles_per_call })
    }
}

impl Samples {
    /// The number of samples.
    pub const fn count(self) -> u32 {
        match self {
            Self::One => 1,
            Self::Four => 4,
        }
    }
}

impl Pass {
    /// The most clip planes that a pass can have.
    pub const MAX_CLIP_PLANES: usize = 6;

    /// An opaque, depth-tested pass with the default lighting and no draws.
    pub fn new(viewport: Rect, projection: DMat4) -> Self {
        Self {
            viewport,
            scissor: viewport,
            projection,
            view_unit: None,
            lighting: Lighting::default(),
            clip_planes: Vec::new(),
            pixel_ratio: 1.0,
            depth: DepthPolicy::default(),
            opacity: 1.0,
            blending: Blending::default(),
            draws: Draws::default(),
            effect: None,
        }
    }

    /// The pass's own draws, and those that it outlines.
    pub(crate) fn draw_lists(&self) -> impl Iterator<Item = &Draws> {
        let outlined =
            if let Some(Effect::Outline(outline)) = &self.effect { Some(&outline.draws) } else { None };
        std::iter::once(&self.draws).chain(outlined)
    }
}

impl Rect {
    /// All the pixels of a frame of this size.
    pub const fn of_size(size: UVec2) -> Self {
        Self { origin: UVec2::ZERO, size }
    }
}
