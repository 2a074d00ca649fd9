//! Cuts a seam into a face that wraps round a periodic surface. The seam runs between points that the boundary
//! already has, so adjacent faces are not affected.

use pleach_geometry::glam::{DVec2, DVec3};
use smallvec::smallvec;

use super::uv_domain::{Pole, UvDomain};
use super::uv_loop::{UvLoop, UvVertex, bounds};
use crate::error::Defect;
use crate::geometry::uv_by_axis;
use crate::tessellation::discretize::{CurvePoint, discretize};
use crate::tessellation::progress::TessellationProgress;
use crate::tessellation::tolerance::DeviationLimits;
use crate::vectors::linspace;

/// Discretises straight lines in parameter space that are not edges of the B-rep: seams and the surface's natural
/// boundary.
pub(super) struct UvLineSampler<'a> {
    pub(super) domain: &'a UvDomain,
    pub(super) limits: DeviationLimits,
    pub(super) progress: &'a TessellationProgress,
}

/// Views the surface with its periodic parameter, `axis`, running to the right. The face lies above a loop that
/// runs to the right, and below a loop that runs to the left.
pub(super) struct SeamCutter<'a> {
    pub(super) sampler: &'a UvLineSampler<'a>,
    pub(super) axis: usize,
}

/// The vertex of a loop at which a segment of the seam ends, shifted into the period where the seam reaches it.
#[derive(Clone, Copy)]
struct SeamEnd {
    loop_index: usize,
    index: usize,
    shift: DVec2,
}

impl UvLineSampler<'_> {
    /// Whether the vertices are the same point, and not a period apart.
    fn is_same_vertex(&self, a: &UvVertex, b: &UvVertex) -> bool {
        a.point == b.point && self.domain.nearest_equivalent(b.uv, a.uv) == b.uv
    }

    /// The inner vertices of the straight line from one vertex to another.
    pub(super) fn inner_vertices(&self, from: &UvVertex, to: &UvVertex) -> Result<Vec<UvVertex>, Defect> {
        if self.is_same_vertex(from, to) || (from.pole.is_some() && from.point == to.point) {
            return Ok(Vec::new());
        }
        let surface = &self.domain.surface;
        let direction = to.uv - from.uv;
        let fractions = |axis: usize| {
            let samples = surface.samples(axis, [from.uv.min(to.uv)[axis], from.uv.max(to.uv)[axis]]);
            let inner = Vec::from(&samples[1..samples.len() - 1]);
            inner
                .into_iter()
                .map(move |at| (at - from.uv[axis]) / direction[axis])
                .filter(|fraction| (0.0..1.0).contains(fraction))
        };
        let mut samples = Vec::from_iter(fractions(0).chain(fractions(1)).chain([0.0, 1.0]));
        samples.sort_by(f64::total_cmp);
        samples.dedup();
        let evaluate = |fraction: f64| {
            let uv = from.uv + direction * fraction;
            let inside = from.uv + direction * fraction.clamp(1e-4, 1.0 - 1e-4);
            let tangent = surface.evaluate(inside).along(direction);
            smallvec![CurvePoint { point: surface.point(uv), tangent, normal: surface.normal(inside) }]
        };
        let values = discretize(&samples, &evaluate, self.limits, 0.0, self.progress)?.values;
        let vertex = |uv: DVec2| UvVertex { uv, ..UvVertex::at(surface.point(uv)) };
        Ok(values[1..values.len() - 1]
            .iter()
            .map(|&fraction| vertex(from.uv + direction * fraction))
            .collect())
    }
}

impl SeamCutter<'_> {
    /// The outer loop of the whole surface. `None` if the holes in a torus leave no level free for a loop round it.
    pub(super) fn outer_loop_of_surface(&self, holes: &mut Vec<UvLoop>) -> Result<Option<UvLoop>, Defect> {
        let across = self.sampler.domain.intervals[1 - self.axis];
        let Some(period) = across.period() else {
            return self
                .join_with_seam([self.boundary_loop(false, 0.0)?, self.boundary_loop(true, 0.0)?], holes)
                .map(Some);
        };
        let hole_ranges =
            Vec::from_iter(holes.chunks(1).map(bounds).map(|ends| ends.map(|end| end[1 - self.axis])));
        let clearance = |level: f64| {
            let to = |&[low, high]: &[f64; 2]| {
                let middle = low.midpoint(high);
                (level + across.shift_towards(level, middle) - middle).abs() - (high - low) / 2.0
            };
            hole_ranges.iter().map(to).fold(f64::INFINITY, f64::min)
        };
        let level = linspace(across.ends, 256).rev().max_by(|&a, &b| clearance(a).total_cmp(&clearance(b)));
        let Some(level) = level.filter(|&level| clearance(level) > 0.0) else { return Ok(None) };
        let lower = self.isoparametric_loop(level, 0.0, None)?;
        let mut upper = lower.clone();
        upper.reverse();
        upper.shift(self.upward() * period);
        for hole in holes.iter_mut() {
            self.lift_above(&lower, hole);
        }
        self.join_with_seam([lower, upper], holes).map(Some)
    }

    /// The outer loop of the region between two winding loops, or between one and a pole or the end of the face's own
    /// seam. `None` if the loops are reversed.
    pub(super) fn outer_loop_between(
        &self,
        mut winding: Vec<UvLoop>,
        holes: &mut Vec<UvLoop>,
        seam_ends: &[DVec3],
    ) -> Result<Option<UvLoop>, Defect> {
        let is_lower = |uv_loop: &UvLoop| uv_loop.winding[self.axis] > 0.0;
        let is_closed_across = self.sampler.domain.intervals[1 - self.axis].is_closed;
        if let [only] = &winding[..]
            && self.sampler.domain.poles.is_empty()
            && !is_closed_across
        {
            winding.extend(self.missing_rim(only, seam_ends)?);
        } else if let [only] = &winding[..] {
            let sign = if is_lower(only) { 1.0 } else { -1.0 };
            let nearest = only.vertex(self.highest(only, sign));
            let has_pole =
                self.sampler.domain.pole_at(1 - self.axis, is_lower(only) == (self.axis == 0)).is_some();
            if !has_pole || nearest.pole.is_some_and(|pole| pole.direction() != sign) {
                return Ok(None);
            }
            winding.push(self.boundary_loop(is_lower(only), nearest.uv[self.axis])?);
        }
        let Ok(mut pair) = <[UvLoop; 2]>::try_from(winding) else { return Ok(None) };
        let top = |uv_loop: &UvLoop| self.height(uv_loop.vertex(self.highest(uv_loop, 1.0)).uv);
        let middle =
            |uv_loop: &UvLoop| top(uv_loop) + self.height(uv_loop.vertex(self.highest(uv_loop, -1.0)).uv);
        if is_lower(&pair[0]) == is_lower(&pair[1]) {
            if is_closed_across {
                return Ok(None);
            }
            let misdirected = usize::from((middle(&pair[0]) < middle(&pair[1])) == is_lower(&pair[0]));
            pair[misdirected].reverse();
        }
        pair.sort_by_key(|uv_loop| !is_lower(uv_loop));
        let [lower, upper] = &mut pair;
        for uv_loop in holes.iter_mut().chain([upper]) {
            self.lift_above(lower, uv_loop);
        }
        if middle(&pair[0]) > middle(&pair[1]) {
            return Ok(None);
        }
        self.join_with_seam(pair, holes).map(Some)
    }

    /// The rim that an exporter has left out, where the face's seam runs out from its only loop and straight back.
    fn missing_rim(&self, only: &UvLoop, seam_ends: &[DVec3]) -> Result<Option<UvLoop>, Defect> {
        let domain = self.sampler.domain;
        let sign = only.winding[self.axis].signum();
        let is_on_loop = |end: &&DVec3| only.vertices.iter().any(|vertex| vertex.point == **end);
        let (feet, tips): (Vec<_>, Vec<_>) = seam_ends.iter().partition(is_on_loop);
        let rise = |end: &DVec3| self.height(domain.project(*end, &domain.seeds()).uv) * sign;
        let [foot, tip] = [feet, tips].map(|ends| ends.into_iter().map(rise).max_by(f64::total_cmp));
        let Some((foot, tip)) = foot.zip(tip).filter(|(foot, tip)| tip > foot) else { return Ok(None) };
        let peak = only.vertex(self.highest(only, sign)).uv;
        let rise = tip.max(self.height(peak) * sign + (tip - foot) * 1e-3);
        let level = (self.upward() * rise * sign)[1 - self.axis];
        let mut rim = self.isoparametric_loop(level, peak[self.axis], None)?;
        if sign > 0.0 {
            rim.reverse();
        }
        Ok(Some(rim))
    }

    /// Cuts upward from the top of the lower loop, and onward from the top of each hole in its path. The outer loop
    /// goes round the lower loop, up the seam, back round the upper loop and down the seam again.
    fn join_with_seam(&self, [lower, upper]: [UvLoop; 2], holes: &mut Vec<UvLoop>) -> Result<UvLoop, Defect> {
        let period_shift = lower.winding;
        let start = self.highest(&lower, 1.0);
        let mut uv_loops = Vec::from_iter([upper].into_iter().chain(holes.drain(..)).map(Some));
        let without_chord = |vertex: UvVertex| UvVertex { chord: None, ..vertex };
        let mut vertices =
            Vec::from_iter((start..start + lower.vertices.len()).map(|index| lower.vertex(index)));
        let mut here = without_chord(lower.vertex(start));
        // The seam's downward side is collected in reverse.
        let mut down = Vec::new();
        vertices.push(here.shifted(period_shift));
        loop {
            let SeamEnd { loop_index: number, index, shift } =
                self.next_seam_end(&here, &uv_loops).ok_or(Defect::CrossingLoops)?;
            let uv_loop = uv_loops[number].take().ok_or(Defect::CrossingLoops)?;
            let vertex = |at: usize| uv_loop.vertex(at).shifted(shift);
            let count = uv_loop.vertices.len();
            let seam = self.sampler.inner_vertices(&here, &vertex(index))?;
            vertices.extend(seam.iter().map(|vertex| vertex.shifted(period_shift)));
            down.extend(seam);
            let is_upper = number == 0;
            let steps = if is_upper { count } else { (self.highest(&uv_loop, 1.0) + count - index) % count };
            let exit = steps + index;
            vertices.extend((index..exit).map(|at| vertex(at).shifted(period_shift)));
            down.push(without_chord(vertex(index)));
            if is_upper {
                break;
            }
            here = without_chord(vertex(exit));
            vertices.push(here.shifted(period_shift));
            if exit == index {
                holes.push(uv_loop);
            } else {
                down.extend((exit..index + count).rev().map(vertex));
            }
        }
        holes.extend(uv_loops.into_iter().flatten());
        vertices.extend(down.into_iter().rev());
        Ok(UvLoop { vertices, winding: DVec2::ZERO })
    }

    /// A higher vertex that is visible from `here`: an end of the segment straight above, or a vertex that hides
    /// that end.
    fn next_seam_end(&self, here: &UvVertex, uv_loops: &[Option<UvLoop>]) -> Option<SeamEnd> {
        let interval = self.sampler.domain.intervals[self.axis];
        let shift_for =
            |uv: DVec2| uv_by_axis(self.axis, interval.shift_towards(uv[self.axis], here.uv[self.axis]), 0.0);
        let relative = |uv: DVec2| {
            DVec2::new(uv[self.axis] - here.uv[self.axis], self.height(uv) - self.height(here.uv))
        };
        let uv_loops =
            || uv_loops.iter().enumerate().filter_map(|(number, uv_loop)| Some((number, uv_loop.as_ref()?)));
        let all = || {
            uv_loops().flat_map(|(number, uv_loop)| {
                let seam_end = move |(index, vertex): (usize, &UvVertex)| SeamEnd {
                    loop_index: number,
                    index,
                    shift: shift_for(vertex.uv),
                };
                uv_loop.vertices.iter().enumerate().map(seam_end).map(move |seam_end| (seam_end, uv_loop))
            })
        };
        let touches = |(seam_end, uv_loop): &(SeamEnd, &UvLoop)| {
            self.sampler.is_same_vertex(here, &uv_loop.vertices[seam_end.index].shifted(seam_end.shift))
        };
        if here.pole.is_none()
            && let Some((seam_end, _)) = all().find(touches)
        {
            return Some(seam_end);
        }
        let margin = interval.length() * 1e-9;
        let hit = |(seam_end, uv_loop): (SeamEnd, &UvLoop)| {
            let [from, to] =
                [0, 1].map(|step| relative(uv_loop.vertex(seam_end.index + step).uv + seam_end.shift));
            let rise = from.y + (to.y - from.y) * (from.x / (from.x - to.x)).clamp(0.0, 1.0);
            let end = [from, to]
                .into_iter()
                .filter(|end| end.y > 0.0)
                .min_by(|a, b| a.x.abs().total_cmp(&b.x.abs()))?;
            // Loops that touch may overlap a little.
            (from.x >= -margin && to.x <= margin && from.x > to.x).then_some((rise.max(0.0), end))
        };
        let (rise, end) = all().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let hides_end = |at: DVec2| {
            let within = at.x * end.x >= -margin * margin && at.x.abs() <= end.x.abs() + margin;
            let fraction = if end.x.abs() > margin { at.x / end.x } else { 1.0 };
            let height_margin = end.y.max(rise) * 1e-6;
            within
                && at.y > 0.0
                && at.y >= end.y * fraction - height_margin
                && at.y <= rise + (end.y - rise) * fraction + height_margin
        };
        let placed = all().map(|(seam_end, uv_loop)| {
            (seam_end, relative(uv_loop.vertices[seam_end.index].uv + seam_end.shift))
        });
        let slant = |at: DVec2| ((at.x.abs() - margin).max(0.0) / at.y, at.y);
        let visible = placed.filter(|&(_, at)| at.abs_diff_eq(end, margin) || hides_end(at));
        visible
            .min_by(|a, b| slant(a.1).partial_cmp(&slant(b.1)).unwrap_or(std::cmp::Ordering::Equal))
            .map(|best| best.0)
    }

    /// On a torus, shifts a loop into the first period above another loop.
    fn lift_above(&self, lower: &UvLoop, uv_loop: &mut UvLoop) {
        let Some(period) = self.sampler.domain.intervals[1 - self.axis].period() else { return };
        let interval = self.sampler.domain.intervals[self.axis];
        let mut periods = uv_loop.test_points().map(|uv| {
            let floor = |[from, to]: [DVec2; 2]| {
                let along = uv[self.axis] + interval.shift_towards(uv[self.axis], from[self.axis]);
                let fraction = (along - from[self.axis]) / (to[self.axis] - from[self.axis]);
                (-1e-6..=1.0 + 1e-6).contains(&fraction).then(|| self.height(from.lerp(to, fraction)))
            };
            let floor = lower.segments().filter_map(floor).min_by(f64::total_cmp);
            floor.map_or(0.0, |floor| ((floor - self.height(uv)) / period + 1e-9).ceil())
        });
        periods.sort_by(f64::total_cmp);
        uv_loop.shift(self.upward() * periods[1] * period);
    }

    /// The loop along the top or the bottom of the surface.
    fn boundary_loop(&self, is_top: bool, start: f64) -> Result<UvLoop, Defect> {
        let is_upper = is_top == (self.axis == 0);
        let level = self.sampler.domain.intervals[1 - self.axis].ends[usize::from(is_upper)];
        let mut uv_loop =
            self.isoparametric_loop(level, start, self.sampler.domain.pole_at(1 - self.axis, is_upper))?;
        if is_top {
            uv_loop.reverse();
        }
        Ok(uv_loop)
    }

    /// An isoparametric loop that runs to the right at one level.
    fn isoparametric_loop(&self, level: f64, start: f64, pole: Option<Pole>) -> Result<UvLoop, Defect> {
        let domain = self.sampler.domain;
        let period = self.sampler.domain.intervals[self.axis].length();
        let vertex = |along: f64| {
            let uv = uv_by_axis(self.axis, along, level);
            UvVertex {
                uv,
                point: pole.map_or(domain.surface.point(uv), |pole| pole.point),
                pole,
                chord: None,
            }
        };
        let mut vertices = Vec::new();
        for quarter in Vec::from_iter(linspace([start, start + period], 4).map(vertex)).windows(2) {
            vertices.push(quarter[0]);
            vertices.extend(self.sampler.inner_vertices(&quarter[0], &quarter[1])?);
        }
        Ok(UvLoop { vertices, winding: uv_by_axis(self.axis, period, 0.0) })
    }

    /// The index of the highest vertex, or with a negative `sign` of the lowest.
    fn highest(&self, uv_loop: &UvLoop, sign: f64) -> usize {
        let height = |index: usize| self.height(uv_loop.vertices[index].uv) * sign;
        (0..uv_loop.vertices.len()).rev().max_by(|&a, &b| height(a).total_cmp(&height(b))).unwrap_or(0)
    }

    fn upward(&self) -> DVec2 {
        uv_by_axis(self.axis, 1.0, 0.0).perp()
    }

    fn height(&self, uv: DVec2) -> f64 {
        uv.dot(self.upward())
    }
}
