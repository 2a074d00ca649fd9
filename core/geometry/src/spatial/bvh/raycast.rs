use std::ops::Range;

use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use super::{Bvh, LEAF, Node, SLACK};
use crate::spatial::LocalRay;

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
    /// The origin, shifted so that the low sides and the high ones move outward.
    origins: [Vec3; 2],
    /// The walk's own distance at which the ray begins.
    start: f32,
}

impl<'a> RayWalk<'a> {
    /// Starts at the root.
    #[inline(always)]
    pub fn new(bvh: &'a Bvh, ray: &LocalRay, stack: &mut RayStack) -> Self {
        let (zero, offset) = ray.closest_approach(bvh.space.center);
        let length = ray.direction.length();
        let direction = (ray.direction * length.recip()).as_vec3();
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
            origins: [origin + slack, origin - slack],
            start: (-zero * length * bvh.space.scale) as f32,
        }
    }

    /// The ranks of the next leaf that the ray meets before the world distance `limit`.
    #[inline(always)]
    pub fn next_leaf(&self, limit: f64, stack: &mut RayStack) -> Option<Range<u32>> {
        let limit = ((limit - self.zero) * self.speed) as f32;
        let stack = &mut stack.0;
        while stack.len() > self.stack_base {
            let mut next = stack.pop().filter(|pending| pending.entry <= limit);
            while let Some(Pending { first_rank, target, .. }) = next {
                if target & LEAF != 0 {
                    return Some(first_rank..first_rank + (target & !LEAF));
                }
                next = self.open(&self.nodes[target as usize], limit, stack);
            }
        }
        None
    }

    /// Gives the nearest of a node's boxes that the ray meets, and leaves the others for later.
    #[inline(always)]
    fn open(&self, node: &Node, limit: f32, stack: &mut SmallVec<[Pending; 64]>) -> Option<Pending> {
        let mut entries = Vec4::splat(self.start);
        let mut exits = Vec4::splat(limit);
        for axis in 0..3 {
            let [low, high] = [0, 1].map(|side| {
                (node.sides[axis + 3 * side] - self.origins[side][axis]) * self.inverse_direction[axis]
            });
            entries = entries.max(low.min(high));
            exits = exits.min(low.max(high));
        }
        // An empty lane has its sides the wrong way round.
        let mut met = (entries.cmple(exits) & node.sides[0].cmple(node.sides[3])).bitmask();
        let entries = entries.to_array();
        let mut take = || {
            let lane = (met != 0).then_some(met.trailing_zeros() as usize & 3)?;
            met &= met - 1;
            Some(Pending {
                entry: entries[lane],
                first_rank: node.first_rank[lane],
                target: node.target[lane],
            })
        };
        let mut nearest = take()?;
        let base = stack.len();
        while let Some(mut other) = take() {
            if other.entry < nearest.entry {
                std::mem::swap(&mut other, &mut nearest);
            }
            stack.push(other);
            let later = &mut stack[base..];
            for index in (1..later.len()).rev() {
                if later[index].entry > later[index - 1].entry {
                    later.swap(index, index - 1);
                }
            }
        }
        Some(nearest)
    }
}
