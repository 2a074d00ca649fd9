use pleach_scene::batching::{Culler, DrawCost, LodParams, Run};
use pleach_scene::{Scene, SceneError};

use crate::appearance::InstanceFilter;
use crate::camera::ViewProjection;

/// How finely one frame shows a scene.
#[derive(Clone)]
pub(crate) struct LodLevel {
    /// In pixels.
    pub(crate) error: f64,
    pub(super) params: Option<LodParams>,
    pub(super) max_cost: DrawCost,
}

impl LodLevel {
    pub(crate) fn exact(scene: &Scene) -> Self {
        Self { error: 0.0, params: None, max_cost: DrawCost::max_for(scene) }
    }

    pub(crate) fn culler(&self, projection: &ViewProjection<'_>) -> Culler {
        Culler::new(projection.frustum(), self.params.clone(), self.max_cost)
    }
}

/// Visits what the view's layers leave of the scene.
pub(crate) fn cull_shown<'a>(
    culler: &mut Culler,
    scene: &'a Scene,
    filter: Option<&InstanceFilter>,
    visit: impl FnMut(Run<'a>),
) -> Result<(), SceneError> {
    match filter.and_then(|filter| filter.isolated.as_ref()) {
        Some(isolated) => culler.visit_instances(scene, &isolated.ranges, visit),
        None => culler.visit_scene(scene, visit),
    }
}
