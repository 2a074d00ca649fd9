use std::collections::HashMap;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec2};
use pleach_geometry::{Material, Mesh};
use pleach_scene::{Body, LinkId, Scene, SceneError};

use super::echo::Echo;
use super::inset::Inset;
use crate::appearance::StandIns;

/// A small scene that an augmentation owns. It is drawn with the view's scene, but is never saved, selected or
/// counted in that scene's bounds.
///
/// ```
/// use pleach::glam::DAffine3;
/// use pleach::{Color, Echo, Material, Placement, Segment, primitives};
///
/// let (car, red) = (pleach::sample::car(), Material::unlit(Color::hex(0xff0000)));
/// let mut segment = Segment::new(Placement::OnTop);
/// segment.add("Up", primitives::arrow(900.0, 15.0, 16)?, red.clone(), DAffine3::IDENTITY)?;
/// segment.echoes.push(Echo::edges([car.find("/Front axle")?], red));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Segment {
    /// Its own nodes, in the coordinates that its placement says. The view's clip planes do not cut them, and
    /// its display mode leaves them as they are. Their lines have soft borders, and hide nothing.
    pub scene: Scene,
    /// Instances of the view's scene, drawn once more in another style.
    pub echoes: Vec<Echo>,
    /// What counts as pieces of the scene's instances. They lie in the world, whatever the placement.
    pub stand_ins: StandIns,
    /// How it mixes with the view's scene.
    pub placement: Placement,
    /// How strongly the parts that something hides still show, from 0, the default, to 1.
    pub hidden_opacity: f32,
    /// On the screen, the top left and bottom right corners of a rectangle for some links. What lies below such a link
    /// is drawn and hit only inside it, to the nearest of the frame's pixels.
    pub clips: HashMap<LinkId, [DVec2; 2]>,
}

/// How a [`Segment`] mixes with the view's scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Placement {
    /// Among the scene's parts, which hide it and are hidden by it.
    #[default]
    World,
    /// Over the scene and over earlier segments. Its own parts still hide each other.
    OnTop,
    /// In a corner of the picture, with a depth of its own. Its echoes are not drawn.
    Inset(Inset),
    /// Flat on the picture and over all but later insets, in logical pixels with y downward. Its parts are unlit, and are drawn
    /// in the order of their links. It has at most 65,536 instances, and its echoes are not drawn.
    Screen,
}

impl Segment {
    /// An empty segment.
    pub fn new(placement: Placement) -> Self {
        Self { placement, ..Self::default() }
    }

    /// Places a new part of one body in the root of its scene, after the others.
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
