use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use pleach_geometry::bvh::Bvh;
use pleach_geometry::{Bounds, Sphere, Topology, affine};

use super::Counts;
use crate::blocks::Layout;
use crate::graph::{Graph, LinkEntry, LinkKey, NodeKey};

/// The rank of a link that shows nothing.
const UNRANKED: u32 = u32::MAX;

/// Up to this many children, a move recomputes the group's bounds from all of them.
const FEW_CHILDREN: usize = 64;

pub(crate) struct Derived {
    /// Around the meshes and colliders that no node or link hides, in the node's own space.
    pub(crate) bounds: Bounds,
    pub(crate) counts: Counts,
    /// How many visible bodies the node expands to. Each takes one slot in a block.
    pub(crate) slots: u64,
    /// At least the radius of the largest of them.
    pub(crate) largest_body: f64,
    /// Whether any of those bodies is lines or points.
    pub(crate) has_strokes: bool,
    /// Whether something visible was left out because its coordinates are too large to square.
    pub(crate) overflows: bool,
    /// Present for a group that shows anything.
    pub(crate) index: Option<ChildIndex>,
}

/// The links of a group that show anything, sorted by where they do.
pub(crate) struct ChildIndex {
    pub(crate) bvh: Bvh,
    pub(crate) link_of_rank: Vec<LinkKey>,
    /// The ranks with lines or points below them, in order.
    stroked: Vec<u32>,
    /// Only groups that get drawn pay for this.
    pub(crate) layout: OnceLock<Layout>,
}

impl Derived {
    pub(super) fn build(graph: &Graph, key: NodeKey) -> Self {
        let node = &graph.nodes[key].node;
        let counts = Counts { instances: 1, placed_parts: node.is_part().into(), ..Counts::default() };
        let mut derived = Self {
            bounds: Bounds::EMPTY,
            counts,
            slots: 0,
            largest_body: 0.0,
            has_strokes: false,
            overflows: false,
            index: None,
        };
        let (mut shown, mut bounds) = (Vec::new(), Vec::new());
        for body in node.bodies() {
            derived.counts.triangles += body.mesh.triangle_count() as u64;
            derived.counts.faces += body.mesh.faces().len() as u64;
            if node.look.visible {
                derived.slots += 1;
                derived.largest_body = derived.largest_body.max(body.mesh.bounds().sphere().radius);
                derived.has_strokes |= body.mesh.topology() != Topology::Triangles;
                bounds.push(body.mesh.bounds());
                bounds.extend(body.collider().map(|collider| collider.bounds()));
            }
        }
        for (key, link) in graph.children(key) {
            let child = graph.derived(link.child);
            derived.counts.add(child.counts);
            let is_visible = node.look.visible && link.link.look.visible;
            derived.overflows |= is_visible && child.overflows;
            link.rank.store(UNRANKED, Relaxed);
            if !is_visible || child.slots == 0 {
                continue;
            }
            let placed = link.placed_bounds(graph);
            if is_workable(&placed) {
                derived.slots = derived.slots.saturating_add(child.slots);
                derived.has_strokes |= child.has_strokes;
                derived.largest_body = derived.largest_body.max(link.largest_body(graph));
                shown.push(key);
                bounds.push(placed);
            } else {
                derived.overflows = true;
            }
        }
        derived.bounds = Bounds::enclosing(&bounds);
        derived.index =
            (!shown.is_empty()).then(|| ChildIndex::build(graph, &shown, &bounds, derived.has_strokes));
        derived
    }

    /// The cache after these links moved, at a cost that follows their number. `None` if it must be rebuilt.
    pub(super) fn refitted(mut self: Box<Self>, graph: &Graph, touched: &[LinkKey]) -> Option<Box<Self>> {
        let index = self.index.as_mut().filter(|_| !self.overflows)?;
        // Refitting keeps the old order, which is a poor one once most children have moved.
        if touched.len() > FEW_CHILDREN.max(index.link_of_rank.len() / 2) {
            return None;
        }
        let Sphere { center, mut radius } = self.bounds.sphere();
        for link in touched.iter().map(|&key| &graph.links[key]) {
            if link.link.look.visible && graph.derived(link.child).overflows {
                return None;
            }
            let placed = link.placed_bounds(graph);
            let Some(rank) = link.rank() else {
                if link.link.look.visible && !placed.is_empty() {
                    return None;
                }
                continue;
            };
            if !is_workable(&placed) || !index.bvh.refit(rank, &placed.aabb()) {
                return None;
            }
            radius = radius.max(placed.reach_from(center));
            self.largest_body = self.largest_body.max(link.largest_body(graph));
            if let Some(layout) = index.layout.get_mut() {
                layout.outdate(rank);
            }
        }
        self.bounds = if index.link_of_rank.len() <= FEW_CHILDREN {
            let all = index.link_of_rank.iter().map(|&key| graph.links[key].placed_bounds(graph));
            Bounds::enclosing(&all.collect::<Vec<_>>())
        } else {
            Bounds::new(index.bvh.aabb(), Sphere { center, radius })
        };
        Some(self)
    }
}

impl ChildIndex {
    fn build(graph: &Graph, links: &[LinkKey], bounds: &[Bounds], has_strokes: bool) -> Self {
        let (bvh, order) = Bvh::build(links.len() as u32, 1, |item| bounds[item as usize].aabb());
        let link_of_rank: Vec<_> = order.iter().map(|&item| links[item as usize]).collect();
        let mut stroked = Vec::new();
        for (rank, &link) in (0..).zip(&link_of_rank) {
            let link = &graph.links[link];
            link.rank.store(rank, Relaxed);
            stroked.extend((has_strokes && graph.derived(link.child).has_strokes).then_some(rank));
        }
        Self { bvh, link_of_rank, stroked, layout: OnceLock::new() }
    }

    pub(crate) fn has_strokes_in(&self, ranks: &Range<u32>) -> bool {
        let first = self.stroked.partition_point(|&rank| rank < ranks.start);
        self.stroked.get(first).is_some_and(|rank| ranks.contains(rank))
    }
}

impl LinkEntry {
    /// The link's place in its parent's [`ChildIndex`], which must be up to date.
    #[inline]
    pub(crate) fn rank(&self) -> Option<u32> {
        Some(self.rank.load(Relaxed)).filter(|&rank| rank != UNRANKED)
    }

    /// That of the child, in the parent's space.
    #[inline]
    pub(crate) fn largest_body(&self, graph: &Graph) -> f64 {
        graph.derived(self.child).largest_body * affine::largest_stretch(&self.link.transform.matrix3)
    }

    /// The child's bounds in the parent's space.
    #[inline]
    pub(crate) fn placed_bounds(&self, graph: &Graph) -> Bounds {
        graph.derived(self.child).bounds.transformed(&self.link.transform)
    }
}

/// False for NaN too, which makes bounds empty.
fn is_workable(bounds: &Bounds) -> bool {
    let aabb = bounds.aabb();
    !aabb.is_empty() && aabb.min.abs().max(aabb.max.abs()).max_element() <= 1e100
}
