use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use pleach_geometry::bvh::Bvh;
use pleach_geometry::{Aabb, Bounds, Sphere, Stamp, Topology, affine};

use slotmap::{Key, KeyData};

use super::blocks::ChunkLayout;
use super::counts::Counts;
use crate::graph::{Graph, LinkEntry};
use crate::model::{LinkKey, NodeKey};

/// The rank of a link that shows nothing.
pub(crate) const UNRANKED: u32 = u32::MAX;

pub(crate) struct Derived {
    /// Around the meshes and colliders that no node or link hides, in the node's own space.
    pub(crate) bounds: Bounds,
    /// It changes with the bounds and the largest body.
    pub(super) edition: Stamp,
    pub(crate) counts: Counts,
    /// How many visible bodies the node expands to. Each takes one slot in a block.
    pub(crate) slots: u64,
    /// At least the radius of the largest of them.
    pub(crate) largest_body: f64,
    /// Whether any of those bodies is lines or points.
    pub(crate) has_strokes: bool,
    /// Whether something visible was left out because its coordinates are too large to square.
    pub(crate) overflows: bool,
    /// Since it was last up to date: the links that have come, gone or changed, or whose child has.
    pub(super) touched: Vec<Touch>,
    /// Present for a group that shows anything.
    pub(crate) index: Option<ChildIndex>,
}

/// The links of a group that show anything, sorted by where they do.
pub(crate) struct ChildIndex {
    pub(crate) bvh: Bvh,
    pub(crate) link_of_rank: Vec<LinkKey>,
    /// The ranks with lines or points below them, in order.
    pub(super) stroked: Vec<u32>,
    /// Only a large group has any. Their boxes are empty, and their keys null.
    pub(super) vacancies: Option<Vacancies>,
    /// Only groups that get drawn pay for this.
    pub(crate) layout: OnceLock<ChunkLayout>,
}

/// A link, and what it was in its group's cache before it was first touched. It may since have gone.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub(super) link: LinkKey,
    pub(super) rank: Option<u32>,
    /// That of its child. A new link had none.
    pub(super) share: Share,
    /// That of its child, unless the link itself has changed.
    pub(super) edition: Option<Stamp>,
}

/// What a node adds to a group that shows it.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) struct Share {
    pub(super) counts: Counts,
    pub(super) slots: u64,
    pub(super) has_strokes: bool,
}

/// Ranks without a link, which let a few come and go without a rebuild.
pub(super) struct Vacancies {
    /// Those at the end that have not been given out.
    pub(super) spare: Range<u32>,
    /// How many have been left by their link.
    pub(super) left: usize,
}

impl Derived {
    pub(super) fn build(graph: &Graph, key: NodeKey) -> Self {
        let node = &graph.nodes[key].node;
        let mut derived = Self {
            bounds: Bounds::EMPTY,
            edition: Stamp::fresh(),
            counts: Counts::of(node),
            slots: 0,
            largest_body: 0.0,
            has_strokes: false,
            overflows: false,
            touched: Vec::new(),
            index: None,
        };
        let mut shown = Vec::new();
        let mut bounds = Vec::new();
        let mut whole = Aabb::EMPTY;
        for body in node.bodies() {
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
            derived.bounds = Bounds::new(whole, Sphere { center: whole.center(), radius });
            derived.index = Some(index);
        }
        derived
    }
}

impl ChildIndex {
    /// It also gives how far they reach from the middle of `whole`. Their bounds are worked out again as they are
    /// needed, since a list of them would be a fifth of the peak of memory.
    fn build(graph: &Graph, mut links: Vec<LinkKey>, whole: Aabb, has_strokes: bool) -> (Self, f64) {
        let radius = AtomicU64::new(0);
        let count = links.len() as u32;
        // Spare ranks are in no order, so more of them would slow every query, and fewer would bring rebuilds sooner.
        let vacancies = (u64::from(count) > graph.block_slots)
            .then(|| Vacancies { spare: count..count + 4 * count.isqrt(), left: 0 });
        let (bvh, order) =
            Bvh::build(vacancies.as_ref().map_or(count, |all| all.spare.end), 1, whole, |item| {
                let placed =
                    links.get(item as usize).map_or(Bounds::EMPTY, |&link| graph.links[link].placed(graph).0);
                // The bits of lengths are in the order of the lengths.
                let reach = placed.reach_from(whole.center()).to_bits();
                if reach > radius.load(Relaxed) {
                    radius.fetch_max(reach, Relaxed);
                }
                placed.aabb()
            });
        // By way of numbers, which take the place of the order's own, so that no third list is needed.
        let ranked: Vec<u64> =
            order.map(|item| links.get(item as usize).unwrap_or(&LinkKey::null()).data().as_ffi()).collect();
        links.clear();
        links.extend(ranked.into_iter().map(|bits| LinkKey::from(KeyData::from_ffi(bits))));
        let link_of_rank = links;
        let mut stroked = Vec::new();
        for (rank, &link) in (0..count).zip(&link_of_rank) {
            let link = &graph.links[link];
            link.rank.store(rank, Relaxed);
            stroked.extend((has_strokes && graph.derived(link.child).has_strokes).then_some(rank));
        }
        (
            Self { bvh, link_of_rank, stroked, vacancies, layout: OnceLock::new() },
            f64::from_bits(radius.into_inner()),
        )
    }

    /// The links of some ranks, without the vacancies.
    #[inline]
    pub(crate) fn links(&self, ranks: Range<u32>) -> impl DoubleEndedIterator<Item = LinkKey> {
        self.link_of_rank[ranks.start as usize..ranks.end as usize]
            .iter()
            .copied()
            .filter(|link| !link.is_null())
    }

    /// A group with vacancies must not become mostly those, nor so small that another could flatten it.
    pub(super) fn is_still_large(&self, graph: &Graph) -> bool {
        self.vacancies.as_ref().is_none_or(|Vacancies { spare, left }| {
            (spare.start as usize - left) as u64 > graph.block_slots.max(*left as u64)
        })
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
        let child = graph.derived(self.child);
        let transform = &self.link.transform;
        let stretch = affine::largest_stretch(&transform.matrix3);
        (child.bounds.stretched(transform, stretch), child.largest_body * stretch)
    }
}

/// False for NaN too, which makes bounds empty.
pub(super) fn is_workable(bounds: &Bounds) -> bool {
    let aabb = bounds.aabb();
    !aabb.is_empty() && aabb.min.abs().max(aabb.max.abs()).max_element() <= 1e100
}
