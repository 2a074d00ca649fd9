//! Refits a group's cache, at a cost that is proportional to the number of dirty links.

use std::sync::atomic::Ordering::Relaxed;

use pleach_geometry::{Aabb, Bounds, Sphere, Stamp};
use slotmap::Key;
use smallvec::SmallVec;

use super::derived::{ChildIndex, Contribution, Derived, DirtyLink, UNRANKED, is_in_range};
use crate::graph::{Graph, LinkEntry};
use crate::model::LinkKey;

/// Up to this many children, a move recomputes the group's bounds from all of them.
const MAX_CHILDREN_TO_REFIT_ALL: usize = 64;

/// Old bounds are kept while their contents fill at least this fraction of them.
const MIN_FILL_RATIO: f64 = 0.99;

impl Derived {
    pub(super) fn contribution(&self) -> Contribution {
        Contribution {
            counts: self.counts,
            slots: self.slots,
            meshes: self.meshes,
            has_strokes: self.has_strokes,
        }
    }

    /// Returns false if too many links are dirty for a refit, so that the cache should be dropped.
    pub(super) fn record_dirty_link(&mut self, dirty: DirtyLink) -> bool {
        // Without this, many edits between two queries would make the list grow without bound.
        if self.dirty_links.len() == self.dirty_links.capacity() {
            self.dedup_dirty_links();
            if self.refittable_ranks().is_none() {
                return false;
            }
            self.dirty_links.reserve(self.dirty_links.len());
        }
        self.dirty_links.push(dirty);
        true
    }

    /// The number of ranks, or `None` if a rebuild is better. Refitting keeps the BVH's old order, which is poor once
    /// most children have moved.
    fn refittable_ranks(&self) -> Option<usize> {
        let ranks = self.index.as_ref().filter(|_| !self.overflows)?.link_of_rank.len();
        (self.dirty_links.len() <= MAX_CHILDREN_TO_REFIT_ALL.max(ranks / 2)).then_some(ranks)
    }

    /// `None` if the cache must be rebuilt.
    pub(super) fn refit(&mut self, graph: &Graph) -> Option<()> {
        let ranks = self.refittable_ranks()?;
        if ranks <= MAX_CHILDREN_TO_REFIT_ALL {
            self.refit_all_children(graph)
        } else {
            self.refit_dirty_children(graph)
        }?;
        self.dirty_links.clear();
        Some(())
    }

    fn dedup_dirty_links(&mut self) {
        self.dirty_links.sort_by_key(|dirty| dirty.link);
        self.dirty_links.dedup_by(|later, first| {
            let is_repeat = later.link == first.link;
            if is_repeat && later.bounds_version.is_none() {
                first.bounds_version = None;
            }
            is_repeat
        });
    }

    fn refit_all_children(&mut self, graph: &Graph) -> Option<()> {
        let index = self.index.as_mut()?;
        let mut has_moved = false;
        for dirty in &self.dirty_links {
            let link = graph.links.get(dirty.link)?;
            if graph.derived(link.child).contribution() != dirty.contribution
                || link.is_shown(graph)? != dirty.rank.is_some()
            {
                return None;
            }
            has_moved |= dirty.bounds_version != Some(graph.derived(link.child).bounds_version);
            index.invalidate_chunk(dirty.rank);
        }
        if !has_moved {
            return Some(());
        }
        let mut all = SmallVec::<[Bounds; 16]>::new();
        let mut largest = 0f64;
        for link in index.link_of_rank.iter().map(|&key| &graph.links[key]) {
            let (placed, largest_body) = link.child_bounds(graph);
            if placed.is_empty() {
                return None;
            }
            all.push(placed);
            largest = largest.max(largest_body);
        }
        let bounds = Bounds::enclosing(&all);
        // Bounds that still fit are kept, and then no group above has anything to refit.
        if !(still_fit(&self.bounds, &bounds, &all)
            && (self.largest_body * MIN_FILL_RATIO..=self.largest_body).contains(&largest))
        {
            self.bounds = bounds;
            self.largest_body = largest;
            self.bounds_version = Stamp::fresh();
        }
        (is_in_range(&self.bounds) && index.bvh.refit_all(|rank| all[rank as usize].aabb())).then_some(())
    }

    /// The sphere, `largest_body`, `meshes` and `has_strokes` never shrink here. That is conservative, and so safe.
    fn refit_dirty_children(&mut self, graph: &Graph) -> Option<()> {
        self.dedup_dirty_links();
        let index = self.index.as_mut()?;
        let Sphere { center, mut radius } = self.bounds.sphere();
        for &DirtyLink { link: key, rank, contribution: old, .. } in &self.dirty_links {
            let link = graph.links.get(key);
            let (new, is_shown) = match link {
                Some(link) => (graph.derived(link.child).contribution(), link.is_shown(graph)?),
                None => (Contribution::default(), false),
            };
            if (new, is_shown) != (old, rank.is_some()) {
                let slots = |contribution: Contribution, is_shown: bool| {
                    if is_shown { contribution.slots } else { 0 }
                };
                self.counts.replace(old.counts, new.counts)?;
                self.slots = super::counts::replace_term(
                    self.slots,
                    slots(old, rank.is_some()),
                    slots(new, is_shown),
                )?;
                self.meshes.add(new.meshes);
                self.has_strokes |= is_shown && new.has_strokes;
                index.vacancies.as_mut()?.vacated += usize::from(rank.is_some() && !is_shown);
            }
            match (link.filter(|_| is_shown), rank) {
                (Some(link), _) => {
                    let (placed, largest_body) = link.child_bounds(graph);
                    let rank = rank.or_else(|| index.vacancies.as_mut()?.spare.next())?;
                    if !(is_in_range(&placed) && index.bvh.refit(rank, &placed.aabb())) {
                        return None;
                    }
                    index.assign_rank(graph, link, rank);
                    radius = radius.max(placed.reach_from(center));
                    self.largest_body = self.largest_body.max(largest_body);
                }
                (None, Some(rank)) => {
                    if !index.bvh.refit(rank, &Aabb::EMPTY) {
                        return None;
                    }
                    index.link_of_rank[rank as usize] = LinkKey::null();
                    index.invalidate_chunk(Some(rank));
                    if let Some(link) = link {
                        link.rank.store(UNRANKED, Relaxed);
                    }
                }
                (None, None) => {}
            }
        }
        self.bounds = Bounds::new(index.bvh.aabb(), Sphere { center, radius });
        self.bounds_version = Stamp::fresh();
        index.is_still_large(graph).then_some(())
    }
}

/// Whether the old bounds still enclose the children tightly enough. `new` is the children's bounds.
fn still_fit(old: &Bounds, new: &Bounds, children: &[Bounds]) -> bool {
    let Sphere { center, radius } = old.sphere();
    old.aabb().contains(&new.aabb())
        && new.aabb().size().cmpge(old.aabb().size() * MIN_FILL_RATIO).all()
        && new.sphere().radius >= radius * MIN_FILL_RATIO
        && children.iter().all(|child| child.reach_from(center) <= radius)
}

impl ChildIndex {
    #[inline]
    fn invalidate_chunk(&mut self, rank: Option<u32>) {
        if let Some((layout, rank)) = self.layout.get_mut().zip(rank) {
            layout.invalidate_chunk(rank);
        }
    }

    fn assign_rank(&mut self, graph: &Graph, link: &LinkEntry, rank: u32) {
        let child = graph.derived(link.child);
        self.link_of_rank[rank as usize] = link.key;
        link.rank.store(rank, Relaxed);
        if child.has_strokes
            && let Err(place) = self.stroke_ranks.binary_search(&rank)
        {
            self.stroke_ranks.insert(place, rank);
        }
        self.invalidate_chunk(Some(rank));
    }
}

impl LinkEntry {
    /// Whether the link shows any body. `None` if it shows geometry whose coordinates overflow.
    #[inline]
    fn is_shown(&self, graph: &Graph) -> Option<bool> {
        let child = graph.derived(self.child);
        let is_visible = self.link.look.visible;
        (!(is_visible && child.overflows)).then_some(is_visible && child.slots > 0)
    }
}
