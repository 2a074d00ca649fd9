use pleach_geometry::Fetcher;
use pleach_scene::batching::{Culler, DrawCost, LodParams};
use pleach_scene::{Scene, SceneError};

use super::frame_budget::FrameStats;
use crate::camera::ViewProjection;

/// The level of detail of one frame.
#[derive(Clone)]
pub(crate) struct LodLevel {
    /// The screen-space error, in pixels.
    pub(crate) error: f64,
    pub(super) params: Option<LodParams>,
    /// The limit for the scene's own meshes, and again for those of all echoes.
    pub(super) max_cost: DrawCost,
    /// The frame budget, which covers edges and echoes too.
    pub(super) max_work: u64,
}

impl LodLevel {
    pub(crate) fn exact(scene: &Scene) -> Self {
        Self { error: 0.0, params: None, max_cost: DrawCost::max_for(scene), max_work: u64::MAX }
    }

    pub(crate) fn culler<'a>(&self, projection: &ViewProjection<'_>, fetcher: &'a Fetcher) -> Culler<'a> {
        Culler::new(projection.frustum(), self.params.clone(), self.max_cost, fetcher)
    }

    /// A culler that bundles each chunk that would fit into the picture.
    pub(crate) fn bundling_culler<'a>(
        &self,
        projection: &ViewProjection<'_>,
        fetcher: &'a Fetcher,
    ) -> Culler<'a> {
        self.culler(projection, fetcher)
            .with_bundling(projection.screen_error(1.0), projection.picture_height())
    }

    /// Adds to the work of a frame, and fails past the frame budget.
    pub(crate) fn spend(&self, stats: &mut FrameStats, work: u64) -> Result<(), SceneError> {
        stats.work += work;
        if stats.work <= self.max_work { Ok(()) } else { Err(SceneError::OverBudget { what: "one frame" }) }
    }
}
