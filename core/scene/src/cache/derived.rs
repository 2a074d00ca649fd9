use std::cell::Cell;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use pleach_geometry::bvh::Bvh;
use pleach_geometry::{Aabb, Bounds, Sphere, Topology, affine};

use smallvec::SmallVec;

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
    /// Since it was last up to date: the links that place or paint the same contents differently.
    pub(super) touched: Vec<LinkKey>,
    /// Present for a group that shows anything.
    pub(crate) index: Option<ChildIndex>,
}

/// The links of a group that show anything, sorted by where they do.
pub(crate) struct ChildIndex {
    pub(crate) bvh: Bvh,
    pub(crate) link_of_rank: Vec<LinkKey>,
    /// Whether any of them places a group.
    pub(crate) has_groups: bool,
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
            touched: Vec::new(),
            index: None,
        };
        let (mut shown, mut bounds, mut whole) = (Vec::new(), Vec::new(), Aabb::EMPTY);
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
            let (placed, largest_body) = link.placed(graph);
            if is_workable(&placed) {
                derived.slots = derived.slots.saturating_add(child.slots);
                derived.has_strokes |= child.has_strokes;
                derived.largest_body = derived.largest_body.max(largest_body);
                shown.push(key);
                whole = whole.union(placed.aabb());
            } else {
                derived.overflows = true;
            }
        }
        if shown.is_empty() {
            derived.bounds = Bounds::enclosing(&bounds);
        } else {
            let (index, radius) = ChildIndex::build(graph, shown, whole, derived.has_strokes);
            (derived.bounds, derived.index) =
                (Bounds::new(whole, Sphere { center: whole.center(), radius }), Some(index));
        }
        derived
    }

    /// The cache after the touched links moved, at a cost that follows their number. `None` if it must be rebuilt.
    pub(super) fn refitted(mut self: Box<Self>, graph: &Graph) -> Option<Box<Self>> {
        let touched = &self.touched;
        let index = self.index.as_mut().filter(|_| !self.overflows)?;
        // Refitting keeps the old order, which is a poor one once most children have moved.
        if touched.len() > FEW_CHILDREN.max(index.link_of_rank.len() / 2) {
            return None;
        }
        for link in touched.iter().map(|&key| &graph.links[key]) {
            let child = graph.derived(link.child);
            match link.rank() {
                _ if link.link.look.visible
                    && (child.overflows || (link.rank().is_none() && child.slots > 0)) =>
                {
                    return None;
                }
                Some(rank) => index.layout.get_mut().into_iter().for_each(|layout| layout.outdate(rank)),
                None => {}
            }
        }
        if index.link_of_rank.len() <= FEW_CHILDREN {
            let (mut all, mut largest) = (SmallVec::<[Bounds; 16]>::new(), 0f64);
            for link in index.link_of_rank.iter().map(|&key| &graph.links[key]) {
                let (placed, largest_body) = link.placed(graph);
                all.push(Some(placed).filter(|placed| !placed.is_empty())?);
                largest = largest.max(largest_body);
            }
            (self.bounds, self.largest_body) = (Bounds::enclosing(&all), largest);
            self.touched.clear();
            return (is_workable(&self.bounds) && index.bvh.refit_all(|rank| all[rank as usize].aabb())).then_some(self);
        }
        let Sphere { center, mut radius } = self.bounds.sphere();
        for link in touched.iter().map(|&key| &graph.links[key]) {
            let Some(rank) = link.rank() else { continue };
            let (placed, largest_body) = link.placed(graph);
            if !is_workable(&placed) || !index.bvh.refit(rank, &placed.aabb()) {
                return None;
            }
            radius = radius.max(placed.reach_from(center));
            self.largest_body = self.largest_body.max(largest_body);
        }
        self.touched.clear();
        self.bounds = Bounds::new(index.bvh.aabb(), Sphere { center, radius });
        Some(self)
    }
}

impl ChildIndex {
    /// It also gives how far they reach from the middle of `whole`. Their bounds are worked out again as they are
    /// needed, since a list of them would be a fifth of the peak of memory.
    fn build(graph: &Graph, links: Vec<LinkKey>, whole: Aabb, has_strokes: bool) -> (Self, f64) {
        let radius = Cell::new(0f64);
        let (bvh, order) = Bvh::build(links.len() as u32, 1, whole, |item| {
            let placed = graph.links[links[item as usize]].placed(graph).0;
            radius.set(radius.get().max(placed.reach_from(whole.center())));
            placed.aabb()
        });
        let link_of_rank: Vec<_> = order.map(|item| links[item as usize]).collect();
        let (mut stroked, mut has_groups) = (Vec::new(), false);
        for (rank, &link) in (0..).zip(&link_of_rank) {
            let link = &graph.links[link];
            link.rank.store(rank, Relaxed);
            has_groups |= graph.derived(link.child).index.is_some();
            stroked.extend((has_strokes && graph.derived(link.child).has_strokes).then_some(rank));
        }
        (Self { bvh, link_of_rank, has_groups, stroked, layout: OnceLock::new() }, radius.get())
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

    /// The child's bounds and the radius of its largest body, in the parent's space.
    #[inline(always)]
    pub(crate) fn placed(&self, graph: &Graph) -> (Bounds, f64) {
        let (child, transform) = (graph.derived(self.child), &self.link.transform);
        let stretch = affine::largest_stretch(&transform.matrix3);
        (child.bounds.stretched(transform, stretch), child.largest_body * stretch)
    }
}

/// False for NaN too, which makes bounds empty.
fn is_workable(bounds: &Bounds) -> bool {
    let aabb = bounds.aabb();
    !aabb.is_empty() && aabb.min.abs().max(aabb.max.abs()).max_element() <= 1e100
}
