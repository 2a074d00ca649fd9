//! Maps old instance paths to new ones, after reparenting, grouping or making unique.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};

use super::link_path::{LinkPath, MAX_DEPTH};
use crate::model::LinkId;

/// A change of path: the instances whose path contained the links `from` have the links `to` in their place.
///
/// Both lists start at the same group. The same step removes one of the old links, and adds one of the new links.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Redirect {
    /// The old links.
    pub from: LinkPath,
    /// The links in their place.
    pub to: LinkPath,
}

/// Every redirect that has been made and not reversed, numbered in order.
///
/// Link ids are never reused, so a path can match only the redirects that were made after it. A path is brought up to
/// date by repeatedly applying the earliest redirect that matches.
#[derive(Clone, Default)]
pub(crate) struct RedirectTable {
    by_old_links: BTreeMap<LinkPath, (u64, LinkPath)>,
    last_sequence: u64,
}

impl Redirect {
    pub(crate) fn new(from: &[LinkId], to: &[LinkId]) -> Self {
        Self { from: from.into(), to: to.into() }
    }

    pub(crate) fn reversed(&self) -> Self {
        Self { from: self.to.clone(), to: self.from.clone() }
    }

    /// The redirected path, or `None` if the path does not contain all the old links.
    pub(crate) fn apply(&self, path: &[LinkId]) -> Option<LinkPath> {
        let start = path.iter().position(|link| *link == self.from[0])?;
        Some(LinkPath::joined(&[&path[..start], &self.to, path[start..].strip_prefix(&*self.from)?]))
    }
}

impl RedirectTable {
    /// Adds redirects that take effect together. If several of them match a path, the longest applies.
    pub(crate) fn record(&mut self, redirects: &[Redirect]) {
        self.last_sequence += 1;
        for Redirect { from, to } in redirects {
            self.by_old_links.remove(to);
            self.by_old_links.insert(from.clone(), (self.last_sequence, to.clone()));
        }
    }

    pub(crate) fn follow(&self, path: &LinkPath) -> LinkPath {
        let mut path = path.clone();
        let mut applied = 0;
        while let Some((sequence, next)) =
            self.apply_earliest(&path, applied).filter(|(_, next)| next.len() <= MAX_DEPTH)
        {
            path = next;
            applied = sequence;
        }
        path
    }

    fn apply_earliest(&self, path: &[LinkId], applied: u64) -> Option<(u64, LinkPath)> {
        let first_from =
            |links: &[LinkId]| self.by_old_links.range::<[_], _>((Included(links), Unbounded)).next();
        let matches_at = |start: usize| {
            let sublists = (start + 1..=path.len()).map(move |end| &path[start..end]);
            sublists
                .map_while(move |links| {
                    Some((links, first_from(links).filter(|(old, _)| old.starts_with(links))?))
                })
                .filter(|(links, (old, (sequence, _)))| links.len() == old.len() && *sequence > applied)
                .map(move |(links, (_, (sequence, to)))| (*sequence, start, start + links.len(), to))
        };
        let matches = (0..path.len()).flat_map(matches_at);
        let (sequence, start, end, to) =
            matches.min_by_key(|&(sequence, _, end, _)| (sequence, usize::MAX - end))?;
        Some((sequence, LinkPath::joined(&[&path[..start], to, &path[end..]])))
    }
}
