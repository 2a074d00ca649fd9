use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::graph::LinkEntry;
use crate::{LinkId, Subset};

/// What a ray can hit. By default, that is all that lies ahead of it, from either side.
#[derive(Debug, Clone, PartialEq)]
pub struct RayOptions {
    subset: Subset,
    left_out: Option<Arc<FxHashSet<LinkId>>>,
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
    pub fn without_links(self, links: impl IntoIterator<Item = LinkId>) -> Self {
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
    pub fn range(&self) -> RangeInclusive<f64> {
        self.range.clone()
    }

    #[inline]
    pub(crate) fn goes_through(&self, link: &LinkEntry) -> bool {
        self.subset.contains(&link.link)
            && self.left_out.as_ref().is_none_or(|links| !links.contains(&link.id))
    }
}

impl Default for RayOptions {
    fn default() -> Self {
        Self {
            subset: Subset::ALL,
            left_out: None,
            range: 0.0..=f64::INFINITY,
            only_drawn: false,
            uses_colliders: true,
        }
    }
}
