use std::ops::RangeInclusive;

use pleach_geometry::SubshapeKind;
use pleach_scene::{LinkId, RayOptions, Subset};

use crate::error::{ViewError, require};

/// What a pick by pixel or by region looks for.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PickOptions {
    /// The layers and roles that take part. The rest neither is hit nor hides anything.
    pub subset: Subset,
    /// Links whose children take no part either, in any of their uses.
    pub left_out: Vec<LinkId>,
    /// The depths at which anything takes part. By default, all.
    pub depths: RangeInclusive<f64>,
    /// How many pixels away a line, a point, an edge or a vertex is still hit: 4 by default, and at most 100.
    pub tolerance: f64,
    /// The kinds of subshape to look for. By default, none.
    pub subshapes: Vec<SubshapeKind>,
    /// How much of something a region must hold.
    pub containment: Containment,
    /// Whether what lies behind something else counts.
    pub occlusion: Occlusion,
    /// Whether [`StandIn`](crate::StandIn)s take part, as they do by default.
    pub stand_ins: bool,
}

/// How much of something a region must hold. What is clipped away is no part of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Containment {
    /// Any of it.
    #[default]
    Touching,
    /// All of it.
    Enclosed,
}

/// Whether what lies behind something else counts. Translucent parts hide as opaque ones do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Occlusion {
    /// Some of it must be in plain sight, at the pixel or in the region.
    #[default]
    VisibleOnly,
    /// It counts, as in an x-ray view.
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
        }
    }
}
