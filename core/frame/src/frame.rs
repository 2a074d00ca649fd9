use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use pleach_geometry::glam::{DAffine3, DMat4, DVec4, UVec2};
use pleach_geometry::{AlphaMode, Block, Color, Material, Mesh, Texture, Topology};

use crate::Lighting;

/// One picture, as plain data. It holds all that it needs, so any renderer on any thread can draw it.
///
/// ```
/// let (car, mut view) = (pleach::sample::car(), pleach::View::new([800, 600]));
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
    /// How edges are smoothed.
    pub samples: Samples,
    /// What shows where nothing is drawn. It may be translucent.
    pub background: Color,
    /// Drawn in order, into one colour buffer and one depth buffer.
    pub passes: Vec<Pass>,
    /// Whether it is a quick picture of something that changes, which a better one will follow. A slow device may then
    /// light corners instead of pixels.
    pub is_interactive: bool,
    /// The time of the oldest input whose effect it is the first to show. Renderers ignore it.
    pub input_time: Option<Instant>,
}

/// How many samples make a pixel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Samples {
    /// Edges are jagged.
    One,
    /// 4× multisample anti-aliasing.
    #[default]
    Four,
}

/// Draws that share a projection, lights and a use of the depth buffer.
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
    /// The lights, in view space.
    pub lighting: Lighting,
    /// In view space, and at most [`MAX_CLIP_PLANES`](Self::MAX_CLIP_PLANES). A point of a
    /// [`clipped`](Draw::clipped) draw is left out where `plane.dot(point.extend(1.0))` is negative for any of them.
    pub clip_planes: Vec<DVec4>,
    /// How many pixels make one of those in which materials give the width of lines and points.
    pub pixel_ratio: f32,
    /// What hides the draws.
    pub depth: DepthPolicy,
    /// Multiplies the opacity of every draw.
    pub opacity: f32,
    /// How its draws mix with each other.
    pub blending: Blending,
    /// Drawn in order.
    pub draws: Vec<Draw>,
}

/// How the draws of a [`Pass`] mix with each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Blending {
    /// Each goes over those before it.
    #[default]
    InOrder,
    /// They go over the picture all at once, so their order does not matter. Together they are as opaque as they would
    /// be in order. Their colour is an average, weighted by opacity and nearness. None writes depth.
    Weighted,
}

/// How a [`Pass`] uses the depth buffer. Translucent draws never write to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum DepthPolicy {
    /// Nearer things hide farther ones, whichever pass drew them.
    #[default]
    Test,
    /// The same, after forgetting the depth of earlier passes inside the scissor.
    ClearFirst,
    /// Only what earlier passes hide is drawn, and it hides nothing.
    WhereHidden,
    /// Everything is drawn, and hides nothing.
    Off,
}

/// One mesh in one material, drawn once for each of some slots of a block.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Draw {
    /// The mesh.
    pub mesh: Arc<Mesh>,
    /// The material.
    pub material: Arc<Material>,
    /// Its transforms apply to the mesh's [`offsets`](Mesh::offsets), and take account of its origin.
    pub block: Arc<Block>,
    /// Which of the block's transforms to use.
    pub slots: Range<u32>,
    /// From where the block puts the mesh to view space.
    pub to_view: DAffine3,
    /// Whether the block's transforms and `to_view` together mirror, which makes front faces clockwise.
    pub mirrored: bool,
    /// Whether the mesh's vertex colours multiply the material's.
    pub vertex_colors: bool,
    /// Whether the pass's clip planes cut it.
    pub clipped: bool,
    /// Whether it hides what is drawn later, if it is opaque. If not, it is blended, and its lines have soft borders.
    pub occludes: bool,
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
            input_time: None,
        }
    }

    /// The draws of all passes, in order.
    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.passes.iter().flat_map(|pass| &pass.draws)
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
            lighting: Lighting::default(),
            clip_planes: Vec::new(),
            pixel_ratio: 1.0,
            depth: DepthPolicy::default(),
            opacity: 1.0,
            blending: Blending::default(),
            draws: Vec::new(),
        }
    }
}

impl Draw {
    /// A draw of every slot of the block, with vertex colours, clipped, occluding and not mirrored.
    pub fn new(mesh: Arc<Mesh>, material: Arc<Material>, block: Arc<Block>, to_view: DAffine3) -> Self {
        Self {
            slots: 0..block.rows().len() as u32,
            mesh,
            material,
            block,
            to_view,
            mirrored: false,
            vertex_colors: true,
            clipped: true,
            occludes: true,
        }
    }

    /// The material's texture, if the mesh can show one.
    pub fn texture(&self) -> Option<&Arc<Texture>> {
        let is_mapped = self.mesh.topology() == Topology::Triangles && self.mesh.uvs().is_some();
        self.material.texture.as_ref().filter(|_| is_mapped)
    }

    /// Whether anything can show through it. Exporters often ask for blending on solid parts, which must still
    /// hide their own far sides.
    pub fn is_translucent(&self) -> bool {
        let is_opaque = self.material.color.a >= 1.0
            && (self.mesh.is_opaque() || !self.vertex_colors)
            && self.texture().is_none_or(|texture| texture.is_opaque());
        self.material.alpha_mode == AlphaMode::Blend && !is_opaque
    }
}

impl Rect {
    /// All the pixels of a frame of this size.
    pub const fn of_size(size: UVec2) -> Self {
        Self { origin: UVec2::ZERO, size }
    }
}
