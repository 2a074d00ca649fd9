//! Chooses the sheet of a surface on which a face lies, and finds its poles.

use std::f64::consts::PI;

use pleach_geometry::Aabb;
use pleach_geometry::glam::{DAffine3, DQuat, DVec2, DVec3};

use super::uv_domain::{Pole, UvDomain};
use crate::geometry::{Elementary, Interval, MAX_CLOSING_GAP, Surface, SurfaceKind, uv_by_axis};
use crate::vectors::{box_diagonal, linspace};

impl UvDomain {
    /// `boundary` holds points of the face's edges.
    pub(crate) fn new(surface: &Surface, boundary: &[DVec3]) -> Self {
        let is_reversed = surface.is_reversed();
        let surface = &if is_reversed { surface.reversed() } else { surface.clone() };
        let size = box_diagonal(boundary.iter().copied());
        let around = Aabb::around(boundary.iter().copied().chain(boundary.is_empty().then_some(DVec3::ZERO)));
        let whole = |surface: Surface, finite_ranges: [Option<[f64; 2]>; 2]| {
            let intervals = surface.intervals();
            let own = |interval: Interval| if interval.is_bounded() { interval.ends } else { [0.0, 1.0] };
            let finite_ranges = [0, 1].map(|axis| finite_ranges[axis].unwrap_or(own(intervals[axis])));
            Self { surface, is_reversed, intervals, finite_ranges, poles: Vec::new(), size }
        };
        let mut domain = match *surface.kind() {
            SurfaceKind::Revolution {
                axis, elementary: Some((_, Elementary::Sphere { radius })), ..
            } => whole(reoriented_sphere(surface, axis, radius, boundary), [None; 2]),
            SurfaceKind::Revolution { ref profile, axis, .. } => {
                let margin = size + 2.0 * around.center().distance(axis[0]);
                // A slender cone's apex is far from its only edge.
                let intersections =
                    profile.axis_intersections(axis, profile.finite_range(around, margin * 1e4));
                whole(surface.clone(), [None, Some(profile.finite_range(around, margin))])
                    .best_sheet(&intersections, boundary)
            }
            SurfaceKind::Extrusion { ref profile, .. } => {
                whole(surface.clone(), [Some(profile.finite_range(around, size)), None])
            }
            _ => whole(surface.clone(), [None; 2]),
        };
        domain.poles = [(0, false), (0, true), (1, false), (1, true)]
            .into_iter()
            .filter_map(|(axis, is_upper)| domain.find_pole(axis, is_upper))
            .collect();
        domain
    }

    /// A profile that crosses the axis sweeps several sheets, such as the two halves of a cone. This keeps the
    /// sheet that the boundary lies on, or the largest of several such sheets.
    fn best_sheet(self, intersections: &[f64], boundary: &[DVec3]) -> Self {
        let interval = self.intervals[1];
        let finite_range = self.finite_ranges[1];
        let breakpoints = match (intersections, interval.period()) {
            ([], _) => return self,
            ([first, ..], Some(period)) => [intersections, &[first + period]].concat(),
            _ => [&interval.ends[..1], intersections, &interval.ends[1..]].concat(),
        };
        let sheet = |ends: &[f64]| {
            let within = if interval.is_bounded() {
                [ends[0], ends[1]]
            } else {
                finite_range.map(|at| at.clamp(ends[0], ends[1]))
            };
            (within[1] - within[0] > (finite_range[1] - finite_range[0]) * 1e-5).then(|| Self {
                surface: self.surface.clone(),
                is_reversed: self.is_reversed,
                intervals: [self.intervals[0], Interval::open([ends[0], ends[1]])],
                finite_ranges: [self.finite_ranges[0], within],
                poles: Vec::new(),
                size: self.size,
            })
        };
        let score = |sheet: &Self| {
            let seeds = sheet.seeds();
            let tried = boundary.iter().step_by(boundary.len().div_ceil(12).max(1));
            let gap: f64 = tried.map(|&point| sheet.project(point, &seeds).gap).sum();
            let corners =
                [0, 1].map(|end| DVec2::from(sheet.finite_ranges.map(|finite_range| finite_range[end])));
            gap - box_diagonal(sheet.sample_points(corners)).min(self.size.max(1e-9) * 1e3) * 1e-9
        };
        let sheets = Vec::from_iter(breakpoints.windows(2).filter_map(sheet));
        let scored = sheets.into_iter().map(|sheet| (score(&sheet), sheet));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(self, |(_, sheet)| sheet)
    }

    fn find_pole(&self, axis: usize, is_upper: bool) -> Option<Pole> {
        let interval = self.intervals[axis];
        let value = self.intervals[axis].ends[usize::from(is_upper)];
        if interval.is_closed || !value.is_finite() || !self.intervals[1 - axis].is_bounded() {
            return None;
        }
        let basis = self.surface.without_offset();
        let isocurve_size = |at: f64| {
            box_diagonal(
                linspace(self.finite_ranges[1 - axis], 7).map(|free| basis.point(uv_by_axis(axis, at, free))),
            )
        };
        let max_size = linspace(self.finite_ranges[axis], 4).map(isocurve_size).fold(0.0, f64::max);
        let point = self.surface.point(uv_by_axis(axis, value, self.finite_ranges[1 - axis][0]));
        (isocurve_size(value) < max_size * MAX_CLOSING_GAP).then_some(Pole { axis, is_upper, value, point })
    }
}

/// The same sphere, with its poles away from the boundary.
fn reoriented_sphere(
    surface: &Surface,
    [centre, axis]: [DVec3; 2],
    radius: f64,
    boundary: &[DVec3],
) -> Surface {
    let closeness = |axis: DVec3| {
        boundary.iter().map(|&point| (point - centre).dot(axis).abs() / radius).fold(0.0, f64::max)
    };
    if closeness(axis) < 0.9 {
        return surface.clone();
    }
    // A golden spiral spreads the candidate axes evenly over a hemisphere.
    let candidates = (0..64).map(|step| {
        let height = (f64::from(step) + 0.5) / 64.0;
        let angle = f64::from(step) * PI * (3.0 - 5f64.sqrt());
        (DVec2::from_angle(angle) * (1.0 - height * height).sqrt()).extend(height)
    });
    let best = candidates.map(|axis| (closeness(axis), axis)).min_by(|a, b| a.0.total_cmp(&b.0));
    let rotation = DQuat::from_rotation_arc(DVec3::Z, best.map_or(axis, |best| best.1));
    Surface::sphere(DAffine3::from_rotation_translation(rotation, centre), radius)
        .map_or_else(|_| surface.clone(), |sphere| surface.with_basis(sphere))
}
