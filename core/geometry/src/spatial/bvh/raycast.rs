//! Traverses the BVH along a ray.

use std::ops::Range;

use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use super::{Bvh, LEAF, Node, ROUNDING_MARGIN};
use crate::spatial::LocalRay;

/// The boxes that ray traversals have hit but not yet entered. Nested traversals share one stack, so a pick does
/// not allocate.
#[derive(Debug, Default)]
pub struct RayStack(SmallVec<[PendingBox; 64]>);

#[derive(Debug, Clone, Copy)]
struct PendingBox {
    entry: f32,
    first_rank: u32,
    child: u32,
}

/// The traversal of one BVH along a ray, nearer boxes first.
///
/// A traversal that starts while another is using the same stack must finish first.
#[derive(Debug)]
pub struct RayWalk<'a> {
    nodes: &'a [Node],
    stack_base: usize,
    /// The world distance at which the normalised distance is zero.
    base_distance: f64,
    /// The normalised distance for one unit of world distance.
    distance_scale: f64,
    inverse_direction: Vec3,
    /// The origin for the boxes' minima and for their maxima, each shifted so that the boxes are padded.
    origins: [Vec3; 2],
    /// The normalised distance at which the ray begins.
    start: f32,
}

impl<'a> RayWalk<'a> {
    /// Starts at the root.
    #[inline(always)]
    pub fn new(bvh: &'a Bvh, ray: &LocalRay, stack: &mut RayStack) -> Self {
        let (base_distance, offset) = ray.closest_approach(bvh.normalization.center);
        let length = ray.direction.length();
        let direction = (ray.direction * length.recip()).as_vec3();
        let origin = (offset * bvh.normalization.scale).as_vec3();
        let margin = bvh.max_coordinate * ROUNDING_MARGIN
            + (ray.rounding_error(bvh.normalization.center) * bvh.normalization.scale) as f32;
        let forward = direction.signum();
        let stack_base = stack.0.len();
        stack.0.push(PendingBox { entry: f32::NEG_INFINITY, first_rank: 0, child: 0 });
        Self {
            nodes: &bvh.nodes,
            stack_base,
            base_distance,
            distance_scale: length * bvh.normalization.scale,
            // Never infinite, since a ray in the plane of a box's side would then give NaN.
            inverse_direction: forward / direction.abs().max(Vec3::splat(1e-20)),
            origins: [origin + margin, origin - margin],
            start: (-base_distance * length * bvh.normalization.scale) as f32,
        }
    }

    /// The ranks of the next leaf that the ray hits before the world distance `limit`.
    #[inline(always)]
    pub fn next_leaf(&self, limit: f64, stack: &mut RayStack) -> Option<Range<u32>> {
        let limit = ((limit - self.base_distance) * self.distance_scale) as f32;
        let stack = &mut stack.0;
        while stack.len() > self.stack_base {
            let mut next = stack.pop().filter(|pending| pending.entry <= limit);
            while let Some(PendingBox { first_rank, child, .. }) = next {
                if child & LEAF != 0 {
                    return Some(first_rank..first_rank + (child & !LEAF));
                }
                next = self.open(&self.nodes[child as usize], limit, stack);
            }
        }
        None
    }

    /// Returns the nearest of a node's boxes that the ray hits, and pushes the others on the stack.
    #[inline(always)]
    fn open(&self, node: &Node, limit: f32, stack: &mut SmallVec<[PendingBox; 64]>) -> Option<PendingBox> {
        let mut entries = Vec4::splat(self.start);
        let mut exits = Vec4::splat(limit);
        for axis in 0..3 {
            let [low, high] = [0, 1].map(|side| {
                (node.bounds[axis + 3 * side] - self.origins[side][axis]) * self.inverse_direction[axis]
            });
            entries = entries.max(low.min(high));
            exits = exits.min(low.max(high));
        }
        // An empty lane has its minimum above its maximum.
        let mut hit_mask = (entries.cmple(exits) & node.bounds[0].cmple(node.bounds[3])).bitmask();
        let entries = entries.to_array();
        let mut next_hit = || {
            let lane = (hit_mask != 0).then_some(hit_mask.trailing_zeros() as usize & 3)?;
            hit_mask &= hit_mask - 1;
            Some(PendingBox {
                entry: entries[lane],
                first_rank: node.first_rank[lane],
                child: node.child[lane],
            })
        };
        let mut nearest = next_hit()?;
        let base = stack.len();
        while let Some(mut other) = next_hit() {
            if other.entry < nearest.entry {
                std::mem::swap(&mut other, &mut nearest);
            }
            stack.push(other);
            let pushed = &mut stack[base..];
            for index in (1..pushed.len()).rev() {
                if pushed[index].entry > pushed[index - 1].entry {
                    pushed.swap(index, index - 1);
                }
            }
        }
        Some(nearest)
    }
}
