use std::ops::Range;

use glam::{DVec4, Vec3, Vec4};
use smallvec::{SmallVec, smallvec};

use super::{Bvh, LEAF, SLACK};

impl Bvh {
    /// Finds the ranks that may lie in front of all planes, of which there are at most 32. A point does so if
    /// `plane.dot(point.extend(1.0))` is not negative.
    ///
    /// It visits leaves, each with a bit for every plane that may cut it, and whole subtrees that none does.
    pub fn cull(&self, planes: &[DVec4], mut visit: impl FnMut(Range<u32>, u32)) {
        let narrow = |plane: &DVec4| {
            let normal = plane.truncate();
            let center = self.space.center;
            let size = normal.abs().element_sum().max(f64::MIN_POSITIVE);
            let rounding = (plane.w.abs() + normal.abs().dot(center.abs())) * 16.0 * f64::EPSILON;
            let [offset, rounding] = [normal.dot(center) + plane.w, rounding]
                .map(|length| (length / size * self.space.scale).clamp(-1e30, 1e30) as f32);
            ((normal / size).as_vec3(), offset, self.reach * SLACK + rounding)
        };
        let planes: SmallVec<[(Vec3, f32, f32); 6]> = planes.iter().map(narrow).collect();
        let mut pending: SmallVec<[_; 32]> = smallvec![(0, self.len, ((1u64 << planes.len()) - 1) as u32)];
        while let Some((index, last, cutting)) = pending.pop() {
            let node = &self.nodes[index as usize];
            let mut outside = 0;
            let mut cut_by = [0; 4];
            for (bit, &(normal, offset, slack)) in
                planes.iter().enumerate().filter(|(bit, _)| cutting >> bit & 1 != 0)
            {
                let mut least = Vec4::splat(offset);
                let mut most = Vec4::splat(offset);
                for axis in 0..3 {
                    let [low, high] = [axis, axis + 3].map(|side| node.sides[side] * normal[axis]);
                    least += low.min(high);
                    most += low.max(high);
                }
                outside |= most.cmplt(Vec4::splat(-slack)).bitmask();
                let cut = least.cmplt(Vec4::splat(slack)).bitmask();
                (0..4).for_each(|lane| cut_by[lane] |= (cut >> lane & 1) << bit);
            }
            for lane in (0..4).filter(|&lane| node.first_rank[lane] < last && outside >> lane & 1 == 0) {
                let end = node.first_rank.get(lane + 1).map_or(last, |&next| next.min(last));
                if cut_by[lane] == 0 || node.target[lane] & LEAF != 0 {
                    visit(node.first_rank[lane]..end, cut_by[lane]);
                } else {
                    pending.push((node.target[lane], end, cut_by[lane]));
                }
            }
        }
    }
}
