use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::instance::Instance;
use crate::model::{LinkId, Subset};
use crate::query::filter::{Filter, Needs, PathTrie};

/// Limits what a ray can hit. By default, a ray hits the front and the back of all that lies ahead of its origin.
#[derive(Debug, Clone, PartialEq)]
pub struct RayOptions {
    pub(crate) filter: Filter,
    range: RangeInclusive<f64>,
    pub(super) only_drawn: bool,
    pub(super) uses_colliders: bool,
}

impl RayOptions {
    /// Limits the ray to some layers and roles.
    #[must_use]
    pub fn with_subset(self, subset: Subset) -> Self {
        Self { filter: Filter { subset, ..self.filter }, ..self }
    }

    /// Leaves out all that is below these links, in any of their uses.
    #[must_use]
    pub fn leaving_out(self, links: impl IntoIterator<Item = LinkId>) -> Self {
        let left_out = Some(Arc::new(links.into_iter().collect()));
        Self { filter: Filter { left_out, ..self.filter }, ..self }
    }

    /// Limits hits to these distances. The distances may be negative or infinite, and a pick refuses NaN.
    #[must_use]
    pub fn with_range(self, range: RangeInclusive<f64>) -> Self {
        Self { range, ..self }
    }

    /// Hits only what is drawn: skips the back faces of one-sided materials, texels that fail the alpha test, and
    /// meshes that cannot be read. Otherwise such a mesh is an error for a ray that may hit it.
    #[must_use]
    pub fn only_drawn(self) -> Self {
        Self { only_drawn: true, ..self }
    }

    /// Tests each body's mesh, even where the body has a collider.
    #[must_use]
    pub fn without_colliders(self) -> Self {
        Self { uses_colliders: false, ..self }
    }

    /// Hits unpickable instances too, as the eye does.
    #[doc(hidden)]
    #[must_use]
    pub fn with_unpickable(self) -> Self {
        Self { filter: Filter { needs: Needs::Visible, ..self.filter }, ..self }
    }

    /// The distances at which the ray can hit.
    #[doc(hidden)]
    pub fn range(&self) -> RangeInclusive<f64> {
        self.range.clone()
    }

    pub(crate) fn within<'a>(instances: impl IntoIterator<Item = &'a Instance>) -> Self {
        let mut options = Self::default();
        options.filter.within = Some(Arc::new(PathTrie::new(instances)));
        options
    }
}

impl Default for RayOptions {
    fn default() -> Self {
        Self {
            filter: Filter::new(Needs::Pickable, Subset::ALL),
            range: 0.0..=f64::INFINITY,
            only_drawn: false,
            uses_colliders: true,
        }
    }
}
