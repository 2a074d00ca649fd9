use pleach_geometry::{Mesh, Topology};

use crate::error::SceneError;
use crate::scene::Scene;

/// How much there is to draw, or may be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct DrawCost {
    /// In triangles. All else counts as the triangles that a software rasteriser draws in the same time.
    pub work: u64,
    /// Each draw takes memory too.
    pub draws: u64,
}

impl DrawCost {
    const INSTANCE: u64 = 12;
    const DRAW: u64 = 128;

    /// The max_cost that one frame of a scene may hold. Without sharing, no number of parts needs more draws.
    pub fn max_for(scene: &Scene) -> Self {
        Self { work: 1 << 30, draws: (1 << 17) + 4 * scene.graph.links.len() as u64 }
    }

    #[inline]
    pub(super) fn of(mesh: &Mesh, instances: usize) -> Self {
        let each = mesh.element_count() as u64 * if mesh.topology() == Topology::Triangles { 1 } else { 2 };
        Self { work: Self::DRAW + instances as u64 * (Self::INSTANCE + each), draws: 1 }
    }

    #[inline]
    pub(super) fn add(&mut self, more: Self, max_cost: Self) -> Result<(), SceneError> {
        self.work += more.work;
        self.draws += more.draws;
        if self.work <= max_cost.work && self.draws <= max_cost.draws {
            Ok(())
        } else {
            Err(SceneError::OverBudget { what: "one frame" })
        }
    }
}
