use pleach_scene::batching::{Culler, DrawCost, LodParams, Run};
use pleach_scene::{Scene, SceneError};

use crate::appearance::InstanceFilter;
use crate::camera::ViewProjection;

/// The level of detail of one frame.
#[derive(Clone)]
pub(crate) struct LodLevel {
    /// The screen-space error, in pixels.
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

/// Culls the scene, or only its isolated instances, and visits the runs that are left.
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
