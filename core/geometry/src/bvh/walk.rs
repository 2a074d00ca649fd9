use std::ops::Range;

use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use super::{Bvh, LEAF, Node, SLACK};
use crate::LocalRay;

/// The boxes that walks have met but not yet entered. Nested walks share one, so a pick does not allocate.
#[derive(Debug, Default)]
pub struct RayStack(SmallVec<[Pending; 64]>);

#[derive(Debug, Clone, Copy)]
struct Pending {
    entry: f32,
    first_rank: u32,
    target: u32,
}

/// A ray's way through one hierarchy, nearer boxes first.
///
/// A walk that starts while another is under way on the same stack must be finished first.
#[derive(Debug)]
pub struct RayWalk<'a> {
    nodes: &'a [Node],
    stack_base: usize,
    /// The world distance at which the walk's own distance is zero.
    zero: f64,
    /// The walk's own distance for one unit of world distance.
    speed: f64,
    inverse_direction: Vec3,
    /// The origin, shifted so that the sides met first and last move outward.
    origin_for_entry: Vec3,
    origin_for_exit: Vec3,
    entry_sides: [usize; 3],
}

impl<'a> RayWalk<'a> {
    /// Starts at the root.
    #[inline]
    pub fn new(bvh: &'a Bvh, ray: &LocalRay, stack: &mut RayStack) -> Self {
        let (zero, offset) = ray.closest_approach(bvh.space.center);
        let length = ray.direction.length();
        let direction = (ray.direction / length).as_vec3();
        let origin = (offset * bvh.space.scale).as_vec3();
        let slack = bvh.reach * SLACK + (ray.rounding(bvh.space.center) * bvh.space.scale) as f32;
        let forward = direction.signum();
        let stack_base = stack.0.len();
        stack.0.push(Pending { entry: f32::NEG_INFINITY, first_rank: 0, target: 0 });
        Self {
            nodes: &bvh.nodes,
            stack_base,
            zero,
            speed: length * bvh.space.scale,
            // Never infinite, since a ray within a side would then give NaN.
            inverse_direction: forward / direction.abs().max(Vec3::splat(1e-20)),
            origin_for_entry: origin + forward * slack,
            origin_for_exit: origin - forward * slack,
            entry_sides: [0, 1, 2].map(|axis| if forward[axis] > 0.0 { axis } else { axis + 3 }),
        }
    }

    /// The ranks of the next leaf that the ray meets before the world distance `limit`.
    #[inline]
    pub fn next_leaf(&self, limit: f64, stack: &mut RayStack) -> Option<Range<u32>> {
        let start = Vec4::splat((-self.zero * self.speed) as f32);
        let limit = ((limit - self.zero) * self.speed) as f32;
        let stack = &mut stack.0;
        while stack.len() > self.stack_base {
            let Pending { entry, first_rank, target } = stack.pop()?;
            if entry > limit {
                continue;
            }
            if target & LEAF != 0 {
                return Some(first_rank..first_rank + (target & !LEAF));
            }
            let node = &self.nodes[target as usize];
            let (mut entries, mut exits) = (start, Vec4::splat(limit));
            for (axis, &side) in self.entry_sides.iter().enumerate() {
                let step = self.inverse_direction[axis];
                entries = entries.max((node.sides[side] - self.origin_for_entry[axis]) * step);
                exits = exits.min((node.sides[(side + 3) % 6] - self.origin_for_exit[axis]) * step);
            }
            let (met, entries) = (entries.cmple(exits).bitmask(), entries.to_array());
            let first_pushed = stack.len();
            for lane in (0..4).filter(|lane| met >> lane & 1 != 0) {
                stack.push(Pending {
                    entry: entries[lane],
                    first_rank: node.first_rank[lane],
                    target: node.target[lane],
                });
            }
            stack[first_pushed..].sort_unstable_by(|a, b| b.entry.total_cmp(&a.entry));
        }
        None
    }
}
