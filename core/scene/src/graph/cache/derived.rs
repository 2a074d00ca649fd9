//! A node's cached data, and how it is built from scratch.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use pleach_geometry::bvh::Bvh;
use pleach_geometry::glam::DVec3;
use pleach_geometry::{Aabb, Bounds, Sphere, Stamp, Topology, affine};
use slotmap::{Key, KeyData};
use smallvec::SmallVec;

use super::blocks::{ChunkLayout, FaceSplit, MeshSketch};
use super::counts::Counts;
use crate::graph::{Graph, LinkEntry};
use crate::model::{Body, LinkKey, NodeKey};

/// The rank of a link that shows nothing.
pub(crate) const UNRANKED: u32 = u32::MAX;

pub(crate) struct Derived {
    /// The bounds of the meshes and colliders that no node or link hides, in the node's own space.
    pub(crate) bounds: Bounds,
    /// Changes whenever `bounds` or `largest_body` does.
    pub(super) bounds_version: Stamp,
    pub(crate) counts: Counts,
    /// How many visible bodies the node expands to. Each takes one slot in a block.
    pub(crate) slots: u64,
    /// Tells roughly how many different meshes those bodies have.
    pub(crate) meshes: MeshSketch,
    /// At least the radius of the largest visible body.
    pub(crate) largest_body: f64,
    /// Whether any visible body consists of strokes: lines or points.
    pub(crate) has_strokes: bool,
    /// Whether something visible was left out because its coordinates are too large to square.
    pub(crate) overflows: bool,
    /// The links that were added, removed or changed, or whose child changed, since the cache was last up to date.
    pub(super) dirty_links: Vec<DirtyLink>,
    /// Present for a group that shows anything.
    pub(crate) index: Option<ChildIndex>,
    /// See [`Graph::face_split`].
    face_splits: OnceLock<Box<[Option<Arc<FaceSplit>>]>>,
}

/// A BVH over the links of a group that show anything. A link's *rank* is its position in the BVH's order.
pub(crate) struct ChildIndex {
    pub(crate) bvh: Bvh,
    pub(crate) link_of_rank: Vec<LinkKey>,
    /// The ranks with lines or points below them, in order.
    pub(super) stroke_ranks: Vec<u32>,
    /// Only a large group has vacancies. Their boxes are empty, and their link keys are null.
    pub(super) vacancies: Option<Vacancies>,
    /// Built on first use, so that only groups that are drawn pay for it.
    pub(crate) layout: OnceLock<ChunkLayout>,
}

/// A dirty link, with the values that it had in its group's cache before the first change. The link may have been
/// removed since.
#[derive(Clone, Copy)]
pub(super) struct DirtyLink {
    pub(super) link: LinkKey,
    pub(super) rank: Option<u32>,
    /// The child's old contribution. It is zero for a new link.
    pub(super) contribution: Contribution,
    /// The child's old bounds version, or `None` if the link itself has changed.
    pub(super) bounds_version: Option<Stamp>,
}

/// The amounts that a node adds to the totals of a group that shows it.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) struct Contribution {
    pub(super) counts: Counts,
    pub(super) slots: u64,
    pub(super) meshes: MeshSketch,
    pub(super) has_strokes: bool,
}

/// Ranks without a link. They let a few links be added and removed without rebuilding the BVH.
pub(super) struct Vacancies {
    /// The ranks at the end that have never been assigned.
    pub(super) spare: Range<u32>,
    /// How many ranks have lost their link.
    pub(super) vacated: usize,
}

impl Derived {
    pub(super) fn build(graph: &Graph, key: NodeKey) -> Self {
        let node = &graph.nodes[key].node;
        let mut derived = Self {
            bounds: Bounds::EMPTY,
            bounds_version: Stamp::fresh(),
            counts: Counts::of(node),
            slots: 0,
            meshes: MeshSketch::default(),
            largest_body: 0.0,
            has_strokes: false,
            overflows: false,
            dirty_links: Vec::new(),
            index: None,
            face_splits: OnceLock::new(),
        };
        let mut shown = Vec::new();
        let mut bounds = SmallVec::<[Bounds; 2]>::new();
        let mut aabb = Aabb::EMPTY;
        for (_, body) in node.visible_bodies() {
            if node.look.visible {
                derived.slots += 1;
                derived.meshes.add(MeshSketch::of(&body.mesh));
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
            let (placed, largest_body) = link.child_bounds(graph);
            if is_in_range(&placed) {
                derived.slots = derived.slots.saturating_add(child.slots);
                derived.meshes.add(child.meshes);
                derived.has_strokes |= child.has_strokes;
                derived.largest_body = derived.largest_body.max(largest_body);
                shown.push(key);
                aabb = aabb.union(placed.aabb());
            } else {
                derived.overflows = true;
            }
        }
        if shown.is_empty() {
            derived.bounds = Bounds::enclosing(&bounds);
        } else {
            let (index, radius) = ChildIndex::build(graph, shown, aabb, derived.has_strokes);
            derived.bounds = Bounds::new(aabb, Sphere { center: aabb.center(), radius });
            derived.index = Some(index);
        }
        derived
    }
}

impl Graph {
    /// The face groups of a body, if any of its faces has a material of its own. They are cached here and not in the
    /// body, where the history would keep a copy of the mesh for each step.
    pub(crate) fn face_split(&self, part: NodeKey, body: usize) -> Option<&Arc<FaceSplit>> {
        let bodies = self.nodes[part].node.bodies();
        let split = |body: &Body| body.face_materials.as_ref().map(|_| FaceSplit::new(body.clone()));
        bodies[body].face_materials.as_ref()?;
        self.derived(part).face_splits.get_or_init(|| bodies.iter().map(split).collect())[body].as_ref()
    }
}

impl ChildIndex {
    /// Returns the index, and the radius of the children around the centre of `aabb`. The children's bounds are
    /// computed again where they are needed, since a list of them would be a fifth of peak memory.
    fn build(graph: &Graph, mut links: Vec<LinkKey>, aabb: Aabb, has_strokes: bool) -> (Self, f64) {
        let radius = AtomicU64::new(0);
        let count = links.len() as u32;
        // Spare ranks are not sorted spatially. More of them would slow every query, and fewer would cause rebuilds
        // sooner.
        let vacancies = (u64::from(count) > graph.block_slots)
            .then(|| Vacancies { spare: count..count + 4 * count.isqrt(), vacated: 0 });
        // Moving links are sorted as if they lay in an octant of their own.
        let is_moving = |item: u32| links.get(item as usize).is_some_and(|link| graph.moving.contains(link));
        let has_moving = vacancies.is_some() && !graph.moving.is_empty() && (0..count).any(is_moving);
        let shift = DVec3::splat(if has_moving { aabb.size().max_element() } else { 0.0 });
        let whole = if has_moving { Aabb { min: aabb.min, max: aabb.min + 2.0 * shift } } else { aabb };
        let (mut bvh, order) =
            Bvh::build(vacancies.as_ref().map_or(count, |all| all.spare.end), 1, whole, |item| {
                let placed = links
                    .get(item as usize)
                    .map_or(Bounds::EMPTY, |&link| graph.links[link].child_bounds(graph).0);
                // The bit patterns of non-negative floats sort as the floats do.
                let reach = placed.reach_from(aabb.center()).to_bits();
                if reach > radius.load(Relaxed) {
                    radius.fetch_max(reach, Relaxed);
                }
                let own = placed.aabb();
                if has_moving && is_moving(item) {
                    Aabb { min: own.min + shift, max: own.max + shift }
                } else {
                    own
                }
            });
        // The keys are collected as integers, which reuse the allocation of `order`, so that no third list is needed.
        let ranked: Vec<u64> =
            order.map(|item| links.get(item as usize).unwrap_or(&LinkKey::null()).data().as_ffi()).collect();
        links.clear();
        links.extend(ranked.into_iter().map(|bits| LinkKey::from(KeyData::from_ffi(bits))));
        let link_of_rank = links;
        if has_moving {
            let link_at = |rank: u32| graph.links.get(link_of_rank[rank as usize]);
            let fits = bvh.refit_all(|rank| {
                link_at(rank).map_or(Aabb::EMPTY, |link| link.child_bounds(graph).0.aabb())
            });
            debug_assert!(fits, "the boxes lie inside the one that it was built for");
        }
        let mut stroke_ranks = Vec::new();
        for (rank, &link) in (0..count).zip(&link_of_rank) {
            let link = &graph.links[link];
            link.rank.store(rank, Relaxed);
            if has_strokes && graph.derived(link.child).has_strokes {
                stroke_ranks.push(rank);
            }
        }
        (
            Self { bvh, link_of_rank, stroke_ranks, vacancies, layout: OnceLock::new() },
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

    /// Whether the vacancies may stay: they must not outnumber the links, and the group must be too large to be
    /// flattened into another group's block.
    pub(super) fn is_still_large(&self, graph: &Graph) -> bool {
        self.vacancies.as_ref().is_none_or(|Vacancies { spare, vacated }| {
            (spare.start as usize - vacated) as u64 > graph.block_slots.max(*vacated as u64)
        })
    }

    pub(crate) fn has_strokes_in(&self, ranks: &Range<u32>) -> bool {
        let first = self.stroke_ranks.partition_point(|&rank| rank < ranks.start);
        self.stroke_ranks.get(first).is_some_and(|rank| ranks.contains(rank))
    }
}

impl LinkEntry {
    /// The link's position in its parent's [`ChildIndex`], which must be up to date.
    #[inline]
    pub(crate) fn rank(&self) -> Option<u32> {
        Some(self.rank.load(Relaxed)).filter(|&rank| rank != UNRANKED)
    }

    /// The child's bounds and the radius of its largest body, in the parent's space.
    #[inline(always)]
    pub(crate) fn child_bounds(&self, graph: &Graph) -> (Bounds, f64) {
        let child = graph.derived(self.child);
        let transform = &self.link.transform;
        let stretch = affine::largest_stretch(&transform.matrix3);
        (child.bounds.stretched(transform, stretch), child.largest_body * stretch)
    }
}

/// Whether the coordinates are small enough to square. False for NaN too, which makes bounds empty.
pub(super) fn is_in_range(bounds: &Bounds) -> bool {
    let aabb = bounds.aabb();
    !aabb.is_empty() && aabb.min.abs().max(aabb.max.abs()).max_element() <= 1e100
}
