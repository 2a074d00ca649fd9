//! The parameter domain of one face, and the size of its solid.

use pleach_geometry::Aabb;
use pleach_geometry::glam::{DVec2, DVec3};

use crate::geometry::{Interval, Surface, SurfaceKind, uv_by_axis};
use crate::vectors::linspace;

/// A surface with parameter ranges in which each point of a face has unique parameters, apart from periods and
/// poles.
pub(crate) struct UvDomain {
    /// The unreversed surface: seen from its front, u turns to v anticlockwise.
    pub(super) surface: Surface,
    /// Whether the face's front is the back of `surface`.
    pub(super) is_reversed: bool,
    pub(super) intervals: [Interval; 2],
    /// The finite parts of the intervals that can matter to the face.
    pub(super) finite_ranges: [[f64; 2]; 2],
    pub(crate) poles: Vec<Pole>,
    /// The size of the face's boundary.
    pub(super) size: f64,
}

/// An end of a parameter range at which the surface degenerates to a point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Pole {
    /// The parameter that ends here. The other one is free.
    pub(super) axis: usize,
    pub(super) is_upper: bool,
    pub(super) value: f64,
    pub(crate) point: DVec3,
}

/// The place and the size of the solid that a face belongs to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SolidSize {
    /// The diagonal of the box around the solid's edges, to which tolerances are relative.
    pub(crate) size: f64,
    /// A point in or near the solid, about which moments are taken.
    pub(crate) center: DVec3,
    /// Roughly how far the faces reach from the centre. Unlike `size`, it is not zero for a ball.
    pub(super) reach: f64,
}

impl SolidSize {
    pub(crate) fn new(of_edges: Aabb, domains: &[UvDomain]) -> Self {
        let diagonal = |aabb: Aabb| if aabb.is_empty() { 0.0 } else { aabb.size().length() };
        let unbounded = domains.iter().filter(|domain| domain.size == 0.0);
        let whole_surfaces = unbounded.flat_map(|domain| {
            domain.sample_points([0, 1].map(|end| DVec2::from(domain.finite_ranges.map(|range| range[end]))))
        });
        let all = of_edges.union(Aabb::around(whole_surfaces));
        let center = if all.is_empty() { DVec3::ZERO } else { all.center() };
        Self { size: diagonal(of_edges), center, reach: diagonal(all).max(f64::MIN_POSITIVE) }
    }

    /// Modellers leave small gaps between edges and their vertices and surfaces. Gaps up to this are accepted.
    pub(crate) fn max_gap(self) -> f64 {
        self.size * 2e-3
    }
}

impl UvDomain {
    pub(super) fn is_plane(&self) -> bool {
        matches!(self.surface.kind(), SurfaceKind::Plane(_))
    }

    /// True for a sphere or a torus, for example. A loop then has a finite region on either side.
    pub(super) fn has_no_boundary(&self) -> bool {
        let is_closed = |axis: usize| {
            self.intervals[axis].is_closed || self.poles.iter().filter(|pole| pole.axis == axis).count() == 2
        };
        is_closed(0) && is_closed(1)
    }

    pub(super) fn pole_at(&self, axis: usize, is_upper: bool) -> Option<Pole> {
        self.poles.iter().copied().find(|pole| (pole.axis, pole.is_upper) == (axis, is_upper))
    }

    /// The parameters of the same point in the period that is nearest to `target`.
    pub(super) fn nearest_equivalent(&self, uv: DVec2, target: DVec2) -> DVec2 {
        uv + DVec2::from([0, 1].map(|axis| self.intervals[axis].shift_towards(uv[axis], target[axis])))
    }

    /// A few points from all over a rectangle of parameters.
    pub(super) fn sample_points(&self, [min, max]: [DVec2; 2]) -> impl Iterator<Item = DVec3> {
        let count = if self.is_plane() { 1 } else { 4 };
        let row = move |u| linspace([min.y, max.y], count).map(move |v| self.surface.point(DVec2::new(u, v)));
        linspace([min.x, max.x], count).flat_map(row)
    }
}

impl Pole {
    /// The pole's parameters when it is approached along an isoparametric line from `uv`.
    pub(super) fn uv_from(self, uv: DVec2) -> DVec2 {
        uv_by_axis(self.axis, self.value, uv[1 - self.axis])
    }

    /// The direction in which the free parameter runs along the pole, with the surface on the left.
    pub(super) fn direction(self) -> f64 {
        if self.is_upper == (self.axis == 0) { 1.0 } else { -1.0 }
    }
}
