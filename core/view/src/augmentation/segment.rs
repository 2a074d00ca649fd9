//! Overlay geometry: the small scenes that augmentations own.

use std::collections::HashMap;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec2};
use pleach_geometry::{Material, Mesh, Texture};
use pleach_scene::{Body, LinkId, Scene, SceneError};

use super::echo::Echo;
use super::inset::Inset;
use super::mark::Mark;
use crate::appearance::StandIns;

/// Overlay geometry: a small scene that an augmentation owns. A segment is drawn with the view's scene, but is never
/// saved, selected or counted in that scene's bounds.
///
/// ```
/// use pleach::glam::DAffine3;
/// use pleach::{Color, Echo, Material, Placement, Segment, primitives};
///
/// let car = pleach::sample::car();
/// let red = Material::unlit(Color::hex(0xff0000));
/// let mut segment = Segment::new(Placement::OnTop);
/// segment.add("Up", primitives::arrow(900.0, 15.0, 16)?, red.clone(), DAffine3::IDENTITY)?;
/// segment.echoes.push(Echo::edges([car.find("/Front axle")?], red));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Segment {
    /// The segment's own nodes, in the coordinate system that its placement gives. The view's clip planes do not cut
    /// them, and the display mode does not affect them. Their lines are antialiased, and hide nothing.
    pub scene: Scene,
    /// Highlights: instances of the view's scene, drawn once more in another style.
    pub echoes: Vec<Echo>,
    /// Proxy geometry that counts as part of the scene's instances. It lies in the world, whatever the placement.
    pub stand_ins: StandIns,
    /// How the segment is combined with the view's scene.
    pub placement: Placement,
    /// The opacity with which the segment shows where something hides it, from 0, the default, to 1.
    pub hidden_opacity: f32,
    /// Clip rectangles for some links of a segment on the screen, as top left and bottom right corners. Everything
    /// below such a link is drawn and hit only inside the rectangle, which is rounded to the frame's pixels.
    pub clips: HashMap<LinkId, [DVec2; 2]>,
    /// Only for a drawing.
    pub(crate) marks: Vec<Mark>,
    /// Keeps rendered texts in their cache, though no part uses them by themselves.
    pub(super) texts: Vec<Arc<Texture>>,
}

/// How a [`Segment`] is combined with the view's scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Placement {
    /// In the world, depth-tested against the scene's parts.
    #[default]
    World,
    /// In the world, but behind all parts wherever it lies, as a backdrop. Echoes are not drawn.
    Behind,
    /// Over the scene and over earlier segments. The segment's own parts still hide each other.
    OnTop,
    /// In a corner of the picture, with its own depth buffer. Echoes are not drawn.
    Inset(Inset),
    /// A 2D overlay, over everything but later insets, in logical pixels with y downward. The parts are unlit, and are
    /// drawn in the order of their links. The segment has at most 65,536 instances, and its echoes are not drawn.
    Screen,
}

impl Segment {
    /// An empty segment.
    pub fn new(placement: Placement) -> Self {
        Self { placement, ..Self::default() }
    }

    /// Adds a part with one body to the root of the segment's scene, after the other parts.
    pub fn add(
        &mut self,
        name: &str,
        mesh: Arc<Mesh>,
        material: Material,
        transform: DAffine3,
    ) -> Result<LinkId, SceneError> {
        self.scene.edit(|edit| {
            let body = Body::new(mesh, edit.add_material(material)?);
            let part = edit.add_part(name, [body])?;
            edit.add_child(edit.root(), part, transform)
        })
    }
}
