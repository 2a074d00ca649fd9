use pleach_scene::batching::{Culler, DrawCost, LodParams, Run};
use pleach_scene::{Scene, SceneError};

use crate::appearance::Layers;
use crate::camera::Optics;

/// How finely one frame shows a scene.
#[derive(Clone)]
pub(crate) struct Fineness {
    /// In pixels.
    pub(crate) error: f64,
    pub(super) coarsening: Option<LodParams>,
    pub(super) most: DrawCost,
}

impl Fineness {
    pub(crate) fn exact(scene: &Scene) -> Self {
        Self { error: 0.0, coarsening: None, most: DrawCost::max_for(scene) }
    }

    pub(crate) fn visitor(&self, optics: &Optics<'_>) -> Culler {
        Culler::new(optics.frustum(), self.coarsening.clone(), self.most)
    }
}

/// Visits what the view's layers leave of the scene.
pub(crate) fn visit_shown<'a>(
    visitor: &mut Culler,
    scene: &'a Scene,
    layers: Option<&Layers>,
    visit: impl FnMut(Run<'a>),
) -> Result<(), SceneError> {
    match layers.and_then(|layers| layers.isolated.as_ref()) {
        Some(isolated) => visitor.visit_instances(scene, &isolated.coverage, visit),
        None => visitor.visit_scene(scene, visit),
    }
}
