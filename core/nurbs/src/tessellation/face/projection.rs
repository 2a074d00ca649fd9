//! Projects the points of edges onto a surface, which gives the face's pcurves. Files may hold pcurves too, but not
//! all do, and not all of those are right.

use std::borrow::Cow;

use pleach_geometry::glam::{DMat2, DVec2, DVec3};

use super::UvDomain;
use super::uv_loop::UvVertex;
use crate::geometry::{Surface, SurfaceKind, uv_by_axis};
use crate::vectors::linspace;

/// How many of the nearest seeds a projection may start from. On a spring, the seeds of the next coil can be the
/// nearest, so a surface with many seeds gets one candidate for each `SEEDS_PER_CANDIDATE`.
const MIN_CANDIDATES: usize = 12;
const MAX_CANDIDATES: usize = 128;
const SEEDS_PER_CANDIDATE: usize = 32;
const MAX_SEEDS: usize = 1 << 16;

type Seeds<'a> = Cow<'a, [(DVec2, DVec3)]>;

#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub(super) uv: DVec2,
    pub(super) gap: f64,
}

impl UvDomain {
    /// Sets the parameters and poles of a loop's vertices. Returns the largest distance of a vertex from the
    /// surface.
    pub(super) fn project_loop(&self, vertices: &mut [UvVertex], seeds: &[(DVec2, DVec3)]) -> f64 {
        self.mark_poles(vertices);
        let basis = self.surface.without_offset();
        let mut hint = None;
        let mut typical_gap = self.size * 1e-5;
        let mut gaps = vec![0.0; vertices.len()];
        // Each projection starts from the previous result. The first had none, so a second lap goes on until its
        // results agree with those of the first.
        for step in 0..2 * vertices.len() {
            let index = step % vertices.len();
            let is_second_lap = step >= vertices.len();
            let vertex = &mut vertices[index];
            if vertex.pole.is_some() {
                hint = None;
                continue;
            }
            let found = match hint.map(|uv| self.project_from(&basis, vertex.point, uv)) {
                Some(near) if near.gap <= typical_gap => near,
                None if is_second_lap => break,
                near => {
                    let global = self.project(vertex.point, seeds);
                    typical_gap = typical_gap.max(global.gap * 1.5);
                    near.filter(|near| near.gap <= typical_gap).unwrap_or(global)
                }
            };
            let moved = (self.nearest_equivalent(found.uv, vertex.uv) - vertex.uv).abs();
            if is_second_lap
                && (0..2).all(|axis| {
                    moved[axis] <= (self.finite_ranges[axis][1] - self.finite_ranges[axis][0]) * 1e-4
                })
            {
                break;
            }
            vertex.uv = found.uv;
            hint = Some(found.uv);
            gaps[index] = found.gap;
        }
        gaps.into_iter().fold(0.0, |worst, gap| if gap.is_nan() { f64::INFINITY } else { gap.max(worst) })
    }

    /// The largest distance from the surface of any point of these polylines.
    pub(crate) fn largest_gap<'a>(&self, polylines: impl Iterator<Item = &'a [DVec3]>) -> f64 {
        let seeds = self.seeds();
        let gap = |points: &[DVec3]| {
            self.project_loop(&mut Vec::from_iter(points.iter().copied().map(UvVertex::at)), &seeds)
        };
        polylines.map(gap).fold(0.0, f64::max)
    }

    /// The parameters of the nearest point, the point, and the face's normal there. The search starts at `hint` if
    /// there is one.
    pub(crate) fn nearest(&self, point: DVec3, hint: Option<DVec2>) -> (DVec2, DVec3, DVec3) {
        let uv = match hint {
            Some(uv) => self.gauss_newton(&self.surface.without_offset(), point, uv),
            None => self.project(point, &self.seeds()).uv,
        };
        (uv, self.surface.point(uv), self.surface.normal(uv) * if self.is_reversed { -1.0 } else { 1.0 })
    }

    /// Points to start a projection from. The seeds of a swept surface lie on its profile.
    pub(super) fn seeds(&self) -> Seeds<'_> {
        let basis = self.surface.without_offset();
        // Between the samples, so that no seed is on a pole or a crease.
        let middles = |axis: usize| {
            let samples = basis.samples(axis, self.finite_ranges[axis]);
            let pieces = 8usize.div_ceil(samples.len());
            let each = samples
                .windows(2)
                .flat_map(|pair| linspace([pair[0], pair[1]], 2 * pieces).skip(1).step_by(2));
            Vec::from_iter(each)
        };
        let seed = |uv: DVec2| (uv, basis.point(uv));
        let along =
            |axis: usize| middles(axis).into_iter().map(|at| seed(uv_by_axis(axis, at, 0.0))).collect();
        match self.surface.kind() {
            SurfaceKind::Plane(_) => vec![seed(DVec2::ZERO)].into(),
            SurfaceKind::Revolution { .. } => along(1),
            SurfaceKind::Extrusion { .. } => along(0),
            SurfaceKind::Spline { seeds, .. } => Cow::Borrowed(seeds.get_or_init(|| {
                let mut lines = [0, 1].map(middles);
                while lines[0].len() * lines[1].len() > MAX_SEEDS {
                    let longer = &mut lines[usize::from(lines[1].len() > lines[0].len())];
                    *longer = longer.iter().copied().step_by(2).collect();
                }
                lines[0]
                    .iter()
                    .flat_map(|&u| lines[1].iter().map(move |&v| DVec2::new(u, v)))
                    .map(seed)
                    .collect()
            })),
        }
    }

    pub(super) fn project(&self, point: DVec3, seeds: &[(DVec2, DVec3)]) -> Projection {
        // The squared distance and the parameters, once the seed has been swept to its closest position.
        let swept = |&(uv, seed): &(DVec2, DVec3)| match *self.surface.kind() {
            SurfaceKind::Revolution { axis: [origin, axis], .. } => {
                let [from, to] = [seed, point].map(|each| (each - origin).reject_from_normalized(axis));
                let apart = DVec2::new(to.length() - from.length(), (point - seed).dot(axis));
                (apart.length_squared(), DVec2::new(from.cross(to).dot(axis).atan2(from.dot(to)), uv.y))
            }
            SurfaceKind::Extrusion { direction, .. } => {
                let v = (point - seed).dot(direction) / direction.length_squared();
                (point.distance_squared(seed + direction * v), DVec2::new(uv.x, v))
            }
            _ => (point.distance_squared(seed), uv),
        };
        let mut starts = Vec::from_iter(seeds.iter().map(swept));
        let by_distance = |a: &(f64, _), b: &(f64, _)| a.0.total_cmp(&b.0);
        let candidates = (starts.len() / SEEDS_PER_CANDIDATE).clamp(MIN_CANDIDATES, MAX_CANDIDATES);
        if starts.len() > candidates {
            starts.select_nth_unstable_by(candidates, by_distance);
            starts.truncate(candidates);
        }
        starts.sort_by(by_distance);
        let basis = self.surface.without_offset();
        let mut best = Projection { uv: DVec2::ZERO, gap: f64::INFINITY };
        for (tried, (_, start)) in (1..).zip(starts) {
            let found = self.project_from(&basis, point, start);
            if found.gap < best.gap {
                best = found;
            }
            if best.gap <= self.size * if tried < MIN_CANDIDATES { 1e-6 } else { 1e-3 } {
                break;
            }
        }
        best
    }

    fn project_from(&self, basis: &Surface, point: DVec3, start: DVec2) -> Projection {
        let uv = self.gauss_newton(basis, point, start);
        Projection { uv, gap: self.surface.point(uv).distance(point) }
    }

    /// The Gauss-Newton method, within the parameter ranges.
    pub(super) fn gauss_newton(&self, basis: &Surface, point: DVec3, mut uv: DVec2) -> DVec2 {
        let [along_u, along_v] = self.intervals;
        let clamp_if_open = |uv: DVec2| DVec2::new(along_u.clamp_if_open(uv.x), along_v.clamp_if_open(uv.y));
        let max_step = DVec2::new(along_u.length(), along_v.length()) / 8.0;
        let mut here = basis.evaluate(uv);
        for _ in 0..48 {
            let [du, dv] = here.derivatives;
            let residual = point - here.point;
            let squares = DVec2::new(du.dot(du), dv.dot(dv));
            let gradient = DVec2::new(du.dot(residual), dv.dot(residual));
            let metric = DMat2::from_cols_array(&[squares.x, du.dot(dv), du.dot(dv), squares.y]);
            let separate_steps = gradient / squares.max(DVec2::splat(f64::MIN_POSITIVE));
            let is_regular = metric.determinant() > squares.element_product() * 1e-12;
            let mut step = if is_regular { metric.inverse() * gradient } else { separate_steps / 2.0 };
            // At the boundary, only the other parameter can still move.
            let is_stuck =
                |axis: usize, step: DVec2| step[axis] != 0.0 && clamp_if_open(uv + step)[axis] == uv[axis];
            if let Some(axis) = (0..2).find(|&axis| is_stuck(axis, step)) {
                step = uv_by_axis(
                    axis,
                    if is_stuck(axis, separate_steps) { 0.0 } else { separate_steps[axis] / 2.0 },
                    separate_steps[1 - axis],
                );
            }
            step /= (step.abs() / max_step).max_element().max(1.0);
            if here.along(step).length() <= self.size * 1e-11 + residual.length() * 1e-6 {
                break;
            }
            let tried = (0..10).map(|halvings| clamp_if_open(uv + step / f64::from(1 << halvings)));
            let mut samples = tried.map(|uv| (uv, basis.evaluate(uv)));
            match samples.find(|(_, there)| there.point.distance_squared(point) < residual.length_squared()) {
                Some(better) => (uv, here) = better,
                None => break,
            }
        }
        uv
    }

    /// A vertex is on a pole if it is far nearer to the pole than its neighbours are.
    fn mark_poles(&self, vertices: &mut [UvVertex]) {
        for index in 0..vertices.len() {
            let [before, here, after] =
                [vertices.len() - 1, 0, 1].map(|step| vertices[(index + step) % vertices.len()].point);
            vertices[index].pole = self.poles.iter().copied().find(|pole| {
                let beside = before.distance(pole.point).min(after.distance(pole.point));
                here.distance(pole.point) <= (beside * 0.02).clamp(self.size * 1e-4, self.size * 2e-3)
            });
        }
    }
}
