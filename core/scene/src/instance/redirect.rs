//! Where instances went when their paths changed.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};

use super::link_path::{LinkPath, MAX_DEPTH};
use crate::model::LinkId;

/// Says that the instances whose way ran through some links now run through others.
///
/// Both runs start at the same group. One of the old links is removed in the same step, and one of the new is
/// made in it.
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
/// Link ids are never reused, so a way can match only those that were made after it. It is brought up to date by
/// taking the earliest that matches, again and again.
#[derive(Default)]
pub(crate) struct Forwarding {
    by_old_links: BTreeMap<LinkPath, (u64, LinkPath)>,
    latest: u64,
}

impl Redirect {
    pub(crate) fn new(from: &[LinkId], to: &[LinkId]) -> Self {
        Self { from: from.into(), to: to.into() }
    }

    pub(crate) fn reversed(&self) -> Self {
        Self { from: self.to.clone(), to: self.from.clone() }
    }

    /// The new form of a way that runs through all the old links.
    pub(crate) fn apply(&self, path: &[LinkId]) -> Option<LinkPath> {
        let start = path.iter().position(|link| *link == self.from[0])?;
        Some(LinkPath::joined(&[&path[..start], &self.to, path[start..].strip_prefix(&*self.from)?]))
    }
}

impl Forwarding {
    /// Adds redirects that hold at once. Of those that match a way, the longest applies.
    pub(crate) fn record(&mut self, redirects: &[Redirect]) {
        self.latest += 1;
        for Redirect { from, to } in redirects {
            self.by_old_links.remove(to);
            self.by_old_links.insert(from.clone(), (self.latest, to.clone()));
        }
    }

    pub(crate) fn follow(&self, path: &LinkPath) -> LinkPath {
        let mut path = path.clone();
        let mut applied = 0;
        while let Some((number, next)) = self.step(&path, applied).filter(|(_, next)| next.len() <= MAX_DEPTH)
        {
            path = next;
            applied = number;
        }
        path
    }

    fn step(&self, path: &[LinkId], applied: u64) -> Option<(u64, LinkPath)> {
        let first_from =
            |run: &[LinkId]| self.by_old_links.range::<[_], _>((Included(run), Unbounded)).next();
        let matches_at = |start: usize| {
            let runs = (start + 1..=path.len()).map(move |end| &path[start..end]);
            runs.map_while(move |run| Some((run, first_from(run).filter(|(old, _)| old.starts_with(run))?)))
                .filter(|(run, (old, (number, _)))| run.len() == old.len() && *number > applied)
                .map(move |(run, (_, (number, to)))| (*number, start, start + run.len(), to))
        };
        let matches = (0..path.len()).flat_map(matches_at);
        let (number, start, end, to) =
            matches.min_by_key(|&(number, _, end, _)| (number, usize::MAX - end))?;
        Some((number, LinkPath::joined(&[&path[..start], to, &path[end..]])))
    }
}
