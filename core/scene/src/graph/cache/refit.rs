//! Brings a group's cache up to date at a cost that follows the links that were touched.

use std::sync::atomic::Ordering::Relaxed;

use pleach_geometry::{Aabb, Bounds, Sphere, Stamp};
use slotmap::Key;
use smallvec::SmallVec;

use super::derived::{ChildIndex, Derived, Share, Touch, UNRANKED, is_workable};
use crate::graph::{Graph, LinkEntry};
use crate::model::LinkKey;

/// Up to this many children, a move recomputes the group's bounds from all of them.
const FEW_CHILDREN: usize = 64;

/// Bounds are kept while their contents fill this share of them.
const SNUG: f64 = 0.99;

impl Derived {
    pub(super) fn share(&self) -> Share {
        Share { counts: self.counts, slots: self.slots, has_strokes: self.has_strokes }
    }

    /// Returns whether a refit is still worth waiting for.
    pub(super) fn note(&mut self, touch: Touch) -> bool {
        // Without this, many edits between two queries would make the list grow without bound.
        if self.touched.len() == self.touched.capacity() {
            self.keep_first_touches();
            if self.refittable_ranks().is_none() {
                return false;
            }
            self.touched.reserve(self.touched.len());
        }
        self.touched.push(touch);
        true
    }

    /// Refitting keeps the old order, which is a poor one once most children have moved.
    fn refittable_ranks(&self) -> Option<usize> {
        let ranks = self.index.as_ref().filter(|_| !self.overflows)?.link_of_rank.len();
        (self.touched.len() <= FEW_CHILDREN.max(ranks / 2)).then_some(ranks)
    }

    /// `None` if it must be rebuilt.
    pub(super) fn refitted(mut self: Box<Self>, graph: &Graph) -> Option<Box<Self>> {
        let ranks = self.refittable_ranks()?;
        if ranks <= FEW_CHILDREN { self.refit_few(graph) } else { self.refit_many(graph) }?;
        self.touched.clear();
        Some(self)
    }

    fn keep_first_touches(&mut self) {
        self.touched.sort_by_key(|touch| touch.link);
        self.touched.dedup_by(|later, first| {
            first.edition.take_if(|_| later.link == first.link && later.edition.is_none());
            later.link == first.link
        });
    }

    fn refit_few(&mut self, graph: &Graph) -> Option<()> {
        let index = self.index.as_mut()?;
        let mut has_moved = false;
        for touch in &self.touched {
            let link = graph.links.get(touch.link)?;
            (graph.derived(link.child).share() == touch.share
                && link.is_shown(graph)? == touch.rank.is_some())
            .then_some(())?;
            has_moved |= touch.edition != Some(graph.derived(link.child).edition);
            index.outdate(touch.rank);
        }
        if !has_moved {
            return Some(());
        }
        let mut all = SmallVec::<[Bounds; 16]>::new();
        let mut largest = 0f64;
        for link in index.link_of_rank.iter().map(|&key| &graph.links[key]) {
            let (placed, largest_body) = link.placed(graph);
            all.push(Some(placed).filter(|placed| !placed.is_empty())?);
            largest = largest.max(largest_body);
        }
        let bounds = Bounds::enclosing(&all);
        // Bounds that still fit are kept, and then no group above has anything to refit.
        if !(still_fit(&self.bounds, &bounds, &all)
            && (self.largest_body * SNUG..=self.largest_body).contains(&largest))
        {
            self.bounds = bounds;
            self.largest_body = largest;
            self.edition = Stamp::fresh();
        }
        (is_workable(&self.bounds) && index.bvh.refit_all(|rank| all[rank as usize].aabb())).then_some(())
    }

    /// What has only shrunk leaves the sphere, the largest body and the strokes as they were, which is safe.
    fn refit_many(&mut self, graph: &Graph) -> Option<()> {
        self.keep_first_touches();
        let index = self.index.as_mut()?;
        let Sphere { center, mut radius } = self.bounds.sphere();
        for &Touch { link: key, rank, share: old, .. } in &self.touched {
            let link = graph.links.get(key);
            let (new, is_shown) = match link {
                Some(link) => (graph.derived(link.child).share(), link.is_shown(graph)?),
                None => (Share::default(), false),
            };
            if (new, is_shown) != (old, rank.is_some()) {
                let slots = |share: Share, is_shown: bool| if is_shown { share.slots } else { 0 };
                self.counts.replace(old.counts, new.counts)?;
                self.slots =
                    super::counts::replaced(self.slots, slots(old, rank.is_some()), slots(new, is_shown))?;
                self.has_strokes |= is_shown && new.has_strokes;
                index.vacancies.as_mut()?.left += usize::from(rank.is_some() && !is_shown);
            }
            match (link.filter(|_| is_shown), rank) {
                (Some(link), _) => {
                    let (placed, largest_body) = link.placed(graph);
                    let rank = rank.or_else(|| index.vacancies.as_mut()?.spare.next())?;
                    (is_workable(&placed) && index.bvh.refit(rank, &placed.aabb())).then_some(())?;
                    index.seat(graph, link, rank);
                    radius = radius.max(placed.reach_from(center));
                    self.largest_body = self.largest_body.max(largest_body);
                }
                (None, Some(rank)) => {
                    index.bvh.refit(rank, &Aabb::EMPTY).then_some(())?;
                    index.link_of_rank[rank as usize] = LinkKey::null();
                    index.outdate(Some(rank));
                    link.into_iter().for_each(|link| link.rank.store(UNRANKED, Relaxed));
                }
                (None, None) => {}
            }
        }
        self.bounds = Bounds::new(index.bvh.aabb(), Sphere { center, radius });
        self.edition = Stamp::fresh();
        index.is_still_large(graph).then_some(())
    }
}

/// `new` is around the parts.
fn still_fit(old: &Bounds, new: &Bounds, parts: &[Bounds]) -> bool {
    let Sphere { center, radius } = old.sphere();
    old.aabb().contains(&new.aabb())
        && new.aabb().size().cmpge(old.aabb().size() * SNUG).all()
        && new.sphere().radius >= radius * SNUG
        && parts.iter().all(|part| part.reach_from(center) <= radius)
}

impl ChildIndex {
    #[inline]
    fn outdate(&mut self, rank: Option<u32>) {
        if let Some((layout, rank)) = self.layout.get_mut().zip(rank) {
            layout.outdate(rank);
        }
    }

    fn seat(&mut self, graph: &Graph, link: &LinkEntry, rank: u32) {
        let child = graph.derived(link.child);
        self.link_of_rank[rank as usize] = link.key;
        link.rank.store(rank, Relaxed);
        if let (true, Err(place)) = (child.has_strokes, self.stroked.binary_search(&rank)) {
            self.stroked.insert(place, rank);
        }
        self.outdate(Some(rank));
    }
}

impl LinkEntry {
    /// `None` if it shows something that overflows.
    #[inline]
    fn is_shown(&self, graph: &Graph) -> Option<bool> {
        let child = graph.derived(self.child);
        let is_visible = self.link.look.visible;
        (!(is_visible && child.overflows)).then_some(is_visible && child.slots > 0)
    }
}
