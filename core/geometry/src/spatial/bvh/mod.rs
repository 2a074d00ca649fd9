//! A four-wide bounding volume hierarchy (BVH), over a mesh's triangles or a group's children.
//!
//! Building sorts the items along a Morton curve. An item's position in that order is its *rank*, and every subtree
//! holds one contiguous range of ranks. Boxes are stored as f32, normalised so that the items spanned −1 to 1 when
//! the tree was built. Queries pad the boxes by more than the conversion to f32 can have lost.

mod branch;
mod build;
mod cull;
mod raycast;

use glam::{DVec3, Vec3, Vec4};
use smallvec::SmallVec;

use crate::spatial::Aabb;

pub use branch::Branch;
pub use raycast::{RayStack, RayWalk};

/// Marks a lane's `child` as a count of items instead of the index of a node.
const LEAF: u32 = 1 << 31;

/// An upper bound on a box's rounding error, relative to the largest coordinate.
const ROUNDING_MARGIN: f32 = 16.0 * f32::EPSILON;

/// Past this normalised coordinate, a refitted box would cost the other boxes too much precision.
const MAX_COORDINATE: f32 = 4096.0;

/// The bounding volume hierarchy. It stores only ranks; the caller keeps the items.
#[derive(Debug, Clone)]
pub struct Bvh {
    /// The root comes first.
    nodes: Vec<Node>,
    normalization: Normalization,
    len: u32,
    /// The largest coordinate of any box.
    max_coordinate: f32,
}

/// The map to normalised coordinates: `(point - center) * scale`.
#[derive(Debug, Clone, Copy)]
struct Normalization {
    center: DVec3,
    scale: f64,
}

#[derive(Debug, Clone, Copy)]
struct NormalizedBox {
    min: Vec3,
    max: Vec3,
}

/// Four boxes, one in each lane of the vectors.
#[derive(Debug, Clone)]
struct Node {
    /// The minima in x, y and z, and then the maxima.
    bounds: [Vec4; 6],
    first_rank: [u32; 4],
    /// The index of a node, or `LEAF` combined with a count of items.
    child: [u32; 4],
}

impl Bvh {
    /// Gives the item of this rank a new box, which may be empty, in logarithmic time. Leaves must hold one item each.
    ///
    /// Returns false, and changes nothing, if the box lies so far out that the hierarchy must be rebuilt.
    #[must_use]
    pub fn refit(&mut self, rank: u32, aabb: &Aabb) -> bool {
        let mut normalized = self.normalization.normalize(aabb);
        if !aabb.is_empty() && !(..MAX_COORDINATE).contains(&normalized.max_coordinate()) {
            return false;
        }
        let mut path = SmallVec::<[(u32, usize); 24]>::new();
        let mut child = 0;
        while child & LEAF == 0 {
            let node = &self.nodes[child as usize];
            let lane = node.first_rank[1..].iter().filter(|&&first| first <= rank).count();
            path.push((child, lane));
            child = node.child[lane];
        }
        debug_assert_eq!(child, LEAF | 1);
        for &(index, lane) in path.iter().rev() {
            let node = &mut self.nodes[index as usize];
            node.set_box(lane, normalized);
            normalized = node.enclosing_box();
        }
        self.max_coordinate = normalized.max_coordinate();
        true
    }

    /// Refits all items at once; `box_of` takes a rank. If it returns false, the hierarchy must be rebuilt.
    #[must_use]
    pub fn refit_all(&mut self, box_of: impl Fn(u32) -> Aabb) -> bool {
        // Each node is stored before its descendants.
        for index in (0..self.nodes.len()).rev() {
            for lane in 0..4 {
                let normalized = match self.nodes[index].child[lane] {
                    LEAF => continue,
                    child if child & LEAF != 0 => {
                        self.normalization.normalize(&box_of(self.nodes[index].first_rank[lane]))
                    }
                    child => self.nodes[child as usize].enclosing_box(),
                };
                self.nodes[index].set_box(lane, normalized);
            }
        }
        self.max_coordinate = self.nodes[0].enclosing_box().max_coordinate();
        self.max_coordinate < MAX_COORDINATE
    }

    /// A slightly padded box around all items.
    pub fn aabb(&self) -> Aabb {
        self.denormalize(self.nodes[0].enclosing_box())
    }

    /// Pads the box by its rounding error.
    fn denormalize(&self, NormalizedBox { min, max }: NormalizedBox) -> Aabb {
        let denormalize =
            |corner: Vec3| corner.as_dvec3() / self.normalization.scale + self.normalization.center;
        Aabb {
            min: denormalize(min - self.max_coordinate * ROUNDING_MARGIN),
            max: denormalize(max + self.max_coordinate * ROUNDING_MARGIN),
        }
    }
}

impl Normalization {
    fn around(aabb: &Aabb) -> Self {
        let scale = 2.0 / aabb.size().max_element();
        Self { center: aabb.center(), scale: if scale.is_normal() { scale } else { 1.0 } }
    }

    fn normalize(&self, aabb: &Aabb) -> NormalizedBox {
        let normalize = |corner: DVec3| ((corner - self.center) * self.scale).as_vec3();
        NormalizedBox { min: normalize(aabb.min), max: normalize(aabb.max) }
    }
}

impl NormalizedBox {
    fn max_coordinate(&self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element()
    }
}

impl Node {
    /// No ray hits these boxes, and no rank falls into them.
    const EMPTY: Self = Self {
        bounds: [
            Vec4::INFINITY,
            Vec4::INFINITY,
            Vec4::INFINITY,
            Vec4::NEG_INFINITY,
            Vec4::NEG_INFINITY,
            Vec4::NEG_INFINITY,
        ],
        first_rank: [u32::MAX; 4],
        child: [LEAF; 4],
    };

    fn set_box(&mut self, lane: usize, normalized: NormalizedBox) {
        for axis in 0..3 {
            self.bounds[axis][lane] = normalized.min[axis];
            self.bounds[axis + 3][lane] = normalized.max[axis];
        }
    }

    fn enclosing_box(&self) -> NormalizedBox {
        NormalizedBox {
            min: Vec3::from([0, 1, 2].map(|side| self.bounds[side].min_element())),
            max: Vec3::from([3, 4, 5].map(|side| self.bounds[side].max_element())),
        }
    }
}

#[cfg(test)]
mod tests;
