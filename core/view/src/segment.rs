use std::sync::Arc;

use pleach_geometry::Material;
use pleach_scene::blocks::Coverage;
use pleach_scene::{Instance, Scene};

/// A small scene that an augmentation owns. It is drawn with the view's scene, but is never saved, selected or
/// counted in that scene's bounds.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Segment {
    /// Its own nodes, in the coordinates that its placement says. The view's clip planes do not cut them.
    pub scene: Scene,
    /// Instances of the view's scene, drawn once more in another style.
    pub references: Vec<Reference>,
    /// How it mixes with the view's scene.
    pub placement: Placement,
    /// How strongly the parts that something hides still show, from 0, the default, to 1.
    pub hidden_opacity: f32,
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
    /// Flat on the picture and over all else, in logical pixels with y downward. Its parts are unlit, and are drawn
    /// in the order of their links. It has at most 65,536 instances, and its references are not drawn.
    Screen,
}

/// Instances of the view's scene, drawn again from that scene's own blocks.
///
/// It costs what the listed instances cost, however much lies below them, and follows their edits by itself.
/// Whatever several of them contain is drawn once. Hidden and dead instances are not drawn.
#[derive(Debug)]
pub struct Reference {
    pub(crate) coverage: Coverage,
    pub(crate) material: Arc<Material>,
    pub(crate) is_wireframe: bool,
}

impl Segment {
    /// An empty segment.
    pub fn new(placement: Placement) -> Self {
        Self { placement, ..Self::default() }
    }
}

impl Reference {
    /// Draws the instances' meshes in another material.
    pub fn surface(instances: impl IntoIterator<Item = Instance>, material: Material) -> Self {
        let coverage = Coverage::new(instances.into_iter().collect());
        Self { coverage, material: Arc::new(material), is_wireframe: false }
    }

    /// Draws the edges of the instances' triangles, and their lines and points.
    pub fn wireframe(instances: impl IntoIterator<Item = Instance>, material: Material) -> Self {
        Self { is_wireframe: true, ..Self::surface(instances, material) }
    }

    /// The instances that it was given.
    pub fn instances(&self) -> &[Instance] {
        self.coverage.instances()
    }
}
