//! The pairs of patches of two meshes that come near each other.

use pleach_geometry::Aabb;
use pleach_geometry::glam::DVec3;
use smallvec::SmallVec;

use crate::shape::patch::Patch;
use crate::shape::placed_mesh::PlacedMesh;
use crate::spatial::near_leaves::{NearLeaves, gap_squared};
use crate::spatial::triangles::{heights, normal_of};

pub(super) struct NearPatches<'a, 'b> {
    meshes: [&'b PlacedMesh<'a>; 2],
    leaves: NearLeaves<'a>,
    /// Those of the present two leaves.
    patches: [SmallVec<[BoundedPatch; 6]>; 2],
    /// How many of their pairs are left.
    left: usize,
}

struct BoundedPatch {
    patch: Patch,
    aabb: Aabb,
    normal: DVec3,
    deviation: f64,
}

impl<'a, 'b> NearPatches<'a, 'b> {
    pub(super) fn new(meshes: [&'b PlacedMesh<'a>; 2]) -> Self {
        Self {
            meshes,
            leaves: NearLeaves::new(meshes.map(PlacedMesh::tree)),
            patches: Default::default(),
            left: 0,
        }
    }

    /// The next two patches whose exact surfaces may be within `reach`, which may shrink from call to call.
    pub(super) fn next_within(&mut self, reach: f64) -> Option<[&Patch; 2]> {
        loop {
            while self.left == 0 {
                let deviation = self.meshes[0].max_deviation() + self.meshes[1].max_deviation();
                let leaves = self.leaves.next_within(reach + deviation)?;
                for ((patches, mesh), ranks) in self.patches.iter_mut().zip(self.meshes).zip(leaves) {
                    patches.clear();
                    patches.extend(ranks.filter_map(|rank| mesh.patch(rank)).map(BoundedPatch::new));
                }
                self.left = self.patches[0].len() * self.patches[1].len();
            }
            self.left -= 1;
            let [first, second] = [self.left / self.patches[1].len(), self.left % self.patches[1].len()];
            if self.patches[0][first].may_reach(&self.patches[1][second], reach) {
                return Some([&self.patches[0][first].patch, &self.patches[1][second].patch]);
            }
        }
    }
}

impl BoundedPatch {
    fn new(patch: Patch) -> Self {
        let corners = &patch.corners;
        Self { aabb: Aabb::around(*corners), normal: normal_of(corners), deviation: patch.deviation(), patch }
    }

    /// The planes rule out long, slanted triangles, whose boxes say little.
    fn may_reach(&self, other: &Self, reach: f64) -> bool {
        let reach = reach + self.deviation + other.deviation;
        let reaches_plane = |a: &Self, b: &Self| {
            let [least, greatest] = heights(&a.patch.corners, b.patch.corners[0], b.normal);
            least <= reach && greatest >= -reach
        };
        gap_squared(&self.aabb, &other.aabb) <= reach * reach
            && reaches_plane(self, other)
            && reaches_plane(other, self)
    }
}
