use pleach_geometry::{Mesh, Topology};

use crate::error::SceneError;
use crate::scene::Scene;

/// The cost of drawing, or a limit on that cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct DrawCost {
    /// The work, in triangles. Draws, instances, lines and points count as the triangles that a software rasteriser
    /// draws in the same time.
    pub work: u64,
    /// The number of draws. It is limited separately, since each draw also takes memory.
    pub draws: u64,
}

impl DrawCost {
    const WORK_PER_INSTANCE: u64 = 12;
    const WORK_PER_DRAW: u64 = 128;
    const MAX_MERGED_INSTANCES: usize = 256;
    /// So many draws in a bundle count as one.
    const BUNDLED_PER_DRAW: u64 = 16;

    /// The highest cost that one frame of the scene may have. A scene without sharing never needs more draws than this,
    /// however many parts it has.
    pub fn max_for(scene: &Scene) -> Self {
        Self { work: 1 << 30, draws: (1 << 17) + 4 * scene.graph.links.len() as u64 }
    }

    /// The cost of a bundle of draws, which a backend merges.
    pub(super) fn of_bundle(draws: u64, merged_work: u64) -> Self {
        Self { work: Self::WORK_PER_DRAW + merged_work, draws: 1 + draws / Self::BUNDLED_PER_DRAW }
    }

    /// The work of a draw in a bundle. One with many instances is not merged, and pays for each of them.
    #[inline]
    pub(super) fn merged_work(mesh: &Mesh, instances: usize) -> u64 {
        instances as u64
            * (work_of(mesh)
                + if instances > Self::MAX_MERGED_INSTANCES { Self::WORK_PER_INSTANCE } else { 1 })
    }

    #[inline]
    pub(super) fn of(mesh: &Mesh, instances: usize) -> Self {
        Self {
            work: Self::WORK_PER_DRAW + instances as u64 * (Self::WORK_PER_INSTANCE + work_of(mesh)),
            draws: 1,
        }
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

fn work_of(mesh: &Mesh) -> u64 {
    mesh.element_count() as u64 * if mesh.topology() == Topology::Triangles { 1 } else { 2 }
}
