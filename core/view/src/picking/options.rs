use std::ops::RangeInclusive;

use pleach_geometry::SubshapeKind;
use pleach_scene::{LinkId, RayOptions, Subset};

use crate::error::{ViewError, require};

/// The filter and tolerance of picking: what a pick by pixel or by region looks for.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PickOptions {
    /// The layers and roles that take part. Everything else is neither hit nor occludes.
    pub subset: Subset,
    /// Links whose children take no part either, in any of their uses.
    pub left_out: Vec<LinkId>,
    /// The range of depths in which geometry takes part. By default, all depths.
    pub depths: RangeInclusive<f64>,
    /// How many pixels away a line, a point, an edge or a vertex is still hit: 4 by default, and at most 100.
    pub tolerance: f64,
    /// The kinds of subshape to look for. By default, none.
    pub subshapes: Vec<SubshapeKind>,
    /// Whether a region must touch or enclose an item.
    pub containment: Containment,
    /// Whether occluded geometry counts.
    pub occlusion: Occlusion,
    /// Whether [`StandIn`](crate::StandIn)s take part, as they do by default.
    pub stand_ins: bool,
    pub(crate) includes_unpickable: bool,
}

/// Whether a region must touch or enclose an item to select it. Geometry that is clipped away is no part of the item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Containment {
    /// Any part of the item is in the region: crossing selection.
    #[default]
    Touching,
    /// All of the item is in the region: window selection.
    Enclosed,
}

/// Whether occluded geometry counts. Translucent parts occlude as opaque ones do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Occlusion {
    /// Some of the item must be visible, at the pixel or in the region.
    #[default]
    VisibleOnly,
    /// Occluded geometry counts, as in an x-ray view.
    Through,
}

impl PickOptions {
    /// Sets [`subset`](Self::subset).
    #[must_use]
    pub fn with_subset(self, subset: Subset) -> Self {
        Self { subset, ..self }
    }

    /// Sets [`depths`](Self::depths).
    #[must_use]
    pub fn with_depths(self, depths: RangeInclusive<f64>) -> Self {
        Self { depths, ..self }
    }

    /// Sets [`tolerance`](Self::tolerance).
    #[must_use]
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets [`subshapes`](Self::subshapes).
    #[must_use]
    pub fn with_subshapes(self, kinds: impl IntoIterator<Item = SubshapeKind>) -> Self {
        Self { subshapes: kinds.into_iter().collect(), ..self }
    }

    /// Sets [`containment`](Self::containment).
    #[must_use]
    pub fn with_containment(self, containment: Containment) -> Self {
        Self { containment, ..self }
    }

    /// Sets [`occlusion`](Self::occlusion).
    #[must_use]
    pub fn with_occlusion(self, occlusion: Occlusion) -> Self {
        Self { occlusion, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), ViewError> {
        require((0.0..=100.0).contains(&self.tolerance), "a pick's tolerance", "from 0 to 100 pixels")?;
        require(self.depths.start() <= self.depths.end(), "a pick's depths", "two numbers, the lesser first")
    }

    pub(super) fn for_rays(&self, base: RayOptions) -> RayOptions {
        let options = base.with_subset(self.subset).only_drawn();
        let options = if self.includes_unpickable { options.with_unpickable() } else { options };
        if self.left_out.is_empty() { options } else { options.leaving_out(self.left_out.iter().copied()) }
    }
}

impl Default for PickOptions {
    fn default() -> Self {
        Self {
            subset: Subset::ALL,
            left_out: Vec::new(),
            depths: f64::NEG_INFINITY..=f64::INFINITY,
            tolerance: 4.0,
            subshapes: Vec::new(),
            containment: Containment::default(),
            occlusion: Occlusion::default(),
            stand_ins: true,
            includes_unpickable: false,
        }
    }
}
