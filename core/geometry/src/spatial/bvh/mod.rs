//! A four-wide bounding volume hierarchy, over a mesh's triangles or a group's children.
//!
//! Building sorts the items along a Morton curve. An item's place in that order is its *rank*, and every
//! subtree holds one run of ranks. Boxes are f32, in a space in which the items first spanned −1 to 1; a
//! query widens them by more than that narrowing can have lost.

mod branch;
mod build;
mod cull;
mod raycast;

use glam::{DVec3, Vec3, Vec4};
use smallvec::SmallVec;

use crate::spatial::Aabb;

pub use branch::Branch;
pub use raycast::{RayStack, RayWalk};

/// Marks a lane's target as a count of items instead of the index of a node.
const LEAF: u32 = 1 << 31;

/// The rounding that a box may have suffered, relative to the largest coordinate.
const SLACK: f32 = 16.0 * f32::EPSILON;

/// Past this coordinate, a moved box would cost the others too much of their precision.
const FARTHEST: f32 = 4096.0;

/// The hierarchy. It stores ranks only; the caller keeps the items.
#[derive(Debug, Clone)]
pub struct Bvh {
    /// The root comes first.
    nodes: Vec<Node>,
    space: Space,
    len: u32,
    /// The largest coordinate of any box.
    reach: f32,
}

#[derive(Debug, Clone, Copy)]
struct Space {
    center: DVec3,
    scale: f64,
}

#[derive(Debug, Clone, Copy)]
struct NarrowBox {
    min: Vec3,
    max: Vec3,
}

/// Four boxes, one in each lane of the vectors.
#[derive(Debug, Clone)]
struct Node {
    /// The low sides in x, y and z, and then the high sides.
    sides: [Vec4; 6],
    first_rank: [u32; 4],
    target: [u32; 4],
}

impl Bvh {
    /// Gives the item of this rank a new box, which may be empty, in logarithmic time. Leaves must hold one item each.
    ///
    /// Returns false, and changes nothing, if the box lies so far out that the hierarchy must be rebuilt.
    #[must_use]
    pub fn refit(&mut self, rank: u32, aabb: &Aabb) -> bool {
        let mut narrow = self.space.narrow(aabb);
        if !aabb.is_empty() && !(..FARTHEST).contains(&narrow.reach()) {
            return false;
        }
        let mut path = SmallVec::<[(u32, usize); 24]>::new();
        let mut target = 0;
        while target & LEAF == 0 {
            let node = &self.nodes[target as usize];
            let lane = node.first_rank[1..].iter().filter(|&&first| first <= rank).count();
            path.push((target, lane));
            target = node.target[lane];
        }
        debug_assert_eq!(target, LEAF | 1);
        for &(index, lane) in path.iter().rev() {
            let node = &mut self.nodes[index as usize];
            node.set_box(lane, narrow);
            narrow = node.enclosing_box();
        }
        self.reach = narrow.reach();
        true
    }

    /// The same for all items at once, given by rank. If it returns false, the hierarchy is of no more use.
    #[must_use]
    pub fn refit_all(&mut self, box_of: impl Fn(u32) -> Aabb) -> bool {
        // Each node lies before those below it.
        for index in (0..self.nodes.len()).rev() {
            for lane in 0..4 {
                let narrow = match self.nodes[index].target[lane] {
                    LEAF => continue,
                    target if target & LEAF != 0 => {
                        self.space.narrow(&box_of(self.nodes[index].first_rank[lane]))
                    }
                    target => self.nodes[target as usize].enclosing_box(),
                };
                self.nodes[index].set_box(lane, narrow);
            }
        }
        self.reach = self.nodes[0].enclosing_box().reach();
        self.reach < FARTHEST
    }

    /// A box around all items, a little wider than they are.
    pub fn aabb(&self) -> Aabb {
        self.widen(self.nodes[0].enclosing_box())
    }

    fn widen(&self, NarrowBox { min, max }: NarrowBox) -> Aabb {
        let widen = |corner: Vec3| corner.as_dvec3() / self.space.scale + self.space.center;
        Aabb { min: widen(min - self.reach * SLACK), max: widen(max + self.reach * SLACK) }
    }
}

impl Space {
    fn around(aabb: &Aabb) -> Self {
        let scale = 2.0 / aabb.size().max_element();
        Self { center: aabb.center(), scale: if scale.is_normal() { scale } else { 1.0 } }
    }

    fn narrow(&self, aabb: &Aabb) -> NarrowBox {
        let narrow = |corner: DVec3| ((corner - self.center) * self.scale).as_vec3();
        NarrowBox { min: narrow(aabb.min), max: narrow(aabb.max) }
    }
}

impl NarrowBox {
    fn reach(&self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element()
    }
}

impl Node {
    /// No ray meets these boxes, and no rank falls into them.
    const EMPTY: Self = Self {
        sides: [
            Vec4::INFINITY,
            Vec4::INFINITY,
            Vec4::INFINITY,
            Vec4::NEG_INFINITY,
            Vec4::NEG_INFINITY,
            Vec4::NEG_INFINITY,
        ],
        first_rank: [u32::MAX; 4],
        target: [LEAF; 4],
    };

    fn set_box(&mut self, lane: usize, narrow: NarrowBox) {
        for axis in 0..3 {
            self.sides[axis][lane] = narrow.min[axis];
            self.sides[axis + 3][lane] = narrow.max[axis];
        }
    }

    fn enclosing_box(&self) -> NarrowBox {
        NarrowBox {
            min: Vec3::from([0, 1, 2].map(|side| self.sides[side].min_element())),
            max: Vec3::from([3, 4, 5].map(|side| self.sides[side].max_element())),
        }
    }
}

#[cfg(test)]
mod tests;
