use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::within::{Way, Within};
use crate::graph::LinkEntry;
use crate::{Instance, LinkId, Subset};

/// What a ray can hit. By default, that is all that lies ahead of it, from either side.
#[derive(Debug, Clone, PartialEq)]
pub struct RayOptions {
    subset: Subset,
    left_out: Option<Arc<FxHashSet<LinkId>>>,
    within: Option<Arc<Within>>,
    range: RangeInclusive<f64>,
    pub(super) only_drawn: bool,
    pub(super) uses_colliders: bool,
}

impl RayOptions {
    /// Only some layers and roles.
    #[must_use]
    pub fn with_subset(self, subset: Subset) -> Self {
        Self { subset, ..self }
    }

    /// Nothing below these links, in any of their uses.
    #[must_use]
    pub fn leaving_out(self, links: impl IntoIterator<Item = LinkId>) -> Self {
        Self { left_out: Some(Arc::new(links.into_iter().collect())), ..self }
    }

    /// Only at these distances. They may be negative or infinite, and a pick refuses NaN.
    #[must_use]
    pub fn with_range(self, range: RangeInclusive<f64>) -> Self {
        Self { range, ..self }
    }

    /// Only what a picture would show: not the backs of one-sided surfaces, nor the holes of an alpha cut-off.
    #[must_use]
    pub fn only_drawn(self) -> Self {
        Self { only_drawn: true, ..self }
    }

    /// Meshes, even where a collider stands in for them.
    #[must_use]
    pub fn without_colliders(self) -> Self {
        Self { uses_colliders: false, ..self }
    }

    /// The distances at which it can hit.
    #[doc(hidden)]
    pub fn range(&self) -> RangeInclusive<f64> {
        self.range.clone()
    }

    pub(crate) fn within<'a>(instances: impl IntoIterator<Item = &'a Instance>) -> Self {
        Self { within: Some(Arc::new(Within::new(instances))), ..Self::default() }
    }

    pub(crate) fn start(&self) -> Way {
        self.within.as_ref().map_or(Way::INSIDE, |within| within.start)
    }

    /// `None` if it does not go through the link.
    #[inline]
    pub(crate) fn through(&self, from: Way, link: &LinkEntry) -> Option<Way> {
        if !self.subset.contains(&link.link)
            || self.left_out.as_ref().is_some_and(|links| links.contains(&link.id))
        {
            return None;
        }
        if from == Way::INSIDE { Some(from) } else { self.within.as_ref()?.step(from, link.id) }
    }
}

impl Default for RayOptions {
    fn default() -> Self {
        Self {
            subset: Subset::ALL,
            left_out: None,
            within: None,
            range: 0.0..=f64::INFINITY,
            only_drawn: false,
            uses_colliders: true,
        }
    }
}
