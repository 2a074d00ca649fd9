//! Boxes around all that a frustum holds, whether it is occluded or not.

use std::collections::BinaryHeap;

use pleach_geometry::bvh::Branch;
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Aabb, Frustum};

use crate::graph::Derived;
use crate::scene::Scene;

/// How many boxes are opened. That is enough to tell a model from a few parts far outside it.
const MAX_OPENED: usize = 48;

/// A node's box, or that of some of a group's children.
struct PlacedBox<'a> {
    node: &'a Derived,
    branch: Option<Branch>,
    world: DAffine3,
}

/// Whether anything visible in the scene has lines or points.
pub fn has_strokes(scene: &Scene) -> bool {
    scene.graph.derived(scene.graph.root).has_strokes
}

/// Visits some boxes, each with its transform to the world, that together enclose all of the scene in the frustum.
///
/// A frame that fits its near and far planes to these has the same depths whatever occlusion culling leaves out.
pub fn enclose_scene(scene: &Scene, frustum: &Frustum, mut visit: impl FnMut(&Aabb, &DAffine3)) {
    let graph = &scene.graph;
    let mut boxes = vec![PlacedBox::of(graph.derived(graph.root), DAffine3::IDENTITY)];
    // The size and the index of each box that is not opened.
    let mut closed = BinaryHeap::from([(0, 0)]);
    let mut parts = Vec::new();
    for _ in 0..MAX_OPENED {
        let Some((_, largest)) = closed.pop() else { break };
        let PlacedBox { node, ref branch, world } = boxes[largest];
        let Some((index, branch)) = node.index.as_ref().zip(branch.clone()) else {
            parts.push(largest);
            continue;
        };
        let first = boxes.len();
        if branch.is_leaf() {
            let links = index.links(branch.ranks).map(|link| &graph.links[link]);
            boxes.extend(
                links.map(|link| PlacedBox::of(graph.derived(link.child), world * link.link.transform)),
            );
        } else {
            boxes.extend(index.bvh.open(&branch).map(|inner| PlacedBox { node, branch: Some(inner), world }));
        }
        for (number, inner) in boxes.iter().enumerate().skip(first) {
            if frustum.inside(&inner.world).may_see(&inner.aabb()) {
                closed.push((inner.aabb().transformed(&inner.world).size().length().to_bits(), number));
            }
        }
    }
    for number in closed.into_iter().map(|(_, number)| number).chain(parts) {
        visit(&boxes[number].aabb(), &boxes[number].world);
    }
}

impl<'a> PlacedBox<'a> {
    fn of(node: &'a Derived, world: DAffine3) -> Self {
        Self { node, branch: node.index.as_ref().map(|index| index.bvh.root()), world }
    }

    fn aabb(&self) -> Aabb {
        self.branch.as_ref().map_or(self.node.bounds.aabb(), |branch| branch.aabb)
    }
}
