use rustc_hash::FxHashMap;

use crate::{Instance, LinkId};

/// The ways down to some instances, as a tree of links. A pick that is held to them leaves the rest unopened.
#[derive(Debug, PartialEq)]
pub(crate) struct Within {
    pub(super) start: Way,
    steps: FxHashMap<(Way, LinkId), Way>,
}

/// How far down such a tree a pick has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Way(usize);

impl Way {
    /// In one of the instances, where every link leads on.
    pub(crate) const INSIDE: Self = Self(usize::MAX);
}

impl Within {
    pub(super) fn new<'a>(instances: impl IntoIterator<Item = &'a Instance>) -> Self {
        let mut within = Self { start: Way(0), steps: FxHashMap::default() };
        for links in instances.into_iter().map(Instance::links) {
            let Some((&last, above)) = links.split_last() else {
                within.start = Way::INSIDE;
                continue;
            };
            let parent = above.iter().try_fold(Way(0), |way, &link| {
                let new = Way(within.steps.len() + 1);
                Some(*within.steps.entry((way, link)).or_insert(new)).filter(|&next| next != Way::INSIDE)
            });
            within.steps.extend(parent.map(|parent| ((parent, last), Way::INSIDE)));
        }
        within
    }

    pub(super) fn step(&self, from: Way, link: LinkId) -> Option<Way> {
        self.steps.get(&(from, link)).copied()
    }
}
