//! Culls the BVH against a set of planes, such as those of a frustum.

use std::ops::Range;

use glam::{DVec4, Vec3, Vec4};
use smallvec::{SmallVec, smallvec};

use super::{Bvh, LEAF, ROUNDING_MARGIN};

impl Bvh {
    /// Finds the ranks that may lie in front of all planes, of which there are at most 32. A point lies in front if
    /// `plane.dot(point.extend(1.0))` is not negative.
    ///
    /// `visit` gets the ranks of each such leaf, with a bit set for every plane that may cut it. A subtree that no
    /// plane cuts is passed whole.
    pub fn cull(&self, planes: &[DVec4], mut visit: impl FnMut(Range<u32>, u32)) {
        let normalize = |plane: &DVec4| {
            let normal = plane.truncate();
            let center = self.normalization.center;
            let size = normal.abs().element_sum().max(f64::MIN_POSITIVE);
            let rounding = (plane.w.abs() + normal.abs().dot(center.abs())) * 16.0 * f64::EPSILON;
            let [offset, rounding] = [normal.dot(center) + plane.w, rounding]
                .map(|length| (length / size * self.normalization.scale).clamp(-1e30, 1e30) as f32);
            ((normal / size).as_vec3(), offset, self.max_coordinate * ROUNDING_MARGIN + rounding)
        };
        let planes: SmallVec<[(Vec3, f32, f32); 6]> = planes.iter().map(normalize).collect();
        let mut pending: SmallVec<[_; 32]> = smallvec![(0, self.len, ((1u64 << planes.len()) - 1) as u32)];
        while let Some((index, last, active_planes)) = pending.pop() {
            let node = &self.nodes[index as usize];
            let mut outside = 0;
            let mut cut_by = [0; 4];
            for (bit, &(normal, offset, margin)) in
                planes.iter().enumerate().filter(|(bit, _)| active_planes >> bit & 1 != 0)
            {
                let mut min_distance = Vec4::splat(offset);
                let mut max_distance = Vec4::splat(offset);
                for axis in 0..3 {
                    let [low, high] = [axis, axis + 3].map(|side| node.bounds[side] * normal[axis]);
                    min_distance += low.min(high);
                    max_distance += low.max(high);
                }
                outside |= max_distance.cmplt(Vec4::splat(-margin)).bitmask();
                let cut = min_distance.cmplt(Vec4::splat(margin)).bitmask();
                for (lane, mask) in cut_by.iter_mut().enumerate() {
                    *mask |= (cut >> lane & 1) << bit;
                }
            }
            for lane in (0..4).filter(|&lane| node.first_rank[lane] < last && outside >> lane & 1 == 0) {
                let end = node.first_rank.get(lane + 1).map_or(last, |&next| next.min(last));
                if cut_by[lane] == 0 || node.child[lane] & LEAF != 0 {
                    visit(node.first_rank[lane]..end, cut_by[lane]);
                } else {
                    pending.push((node.child[lane], end, cut_by[lane]));
                }
            }
        }
    }
}
