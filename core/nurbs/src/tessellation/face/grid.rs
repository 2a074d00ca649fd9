//! The initial interior points of a face: the crossings of a grid of isoparametric lines.

use pleach_geometry::glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::uv_loop::{UvLoop, bounds};
use super::{MAX_POINTS, UvDomain};
use crate::error::Defect;
use crate::geometry::{SurfaceKind, uv_by_axis};
use crate::tessellation::discretize::{CurvePoint, Discretization, discretize};
use crate::tessellation::progress::TessellationProgress;
use crate::tessellation::tolerance::DeviationLimits;

/// How many isoparametric curves across the face are sampled to space the grid lines.
const MAX_ISOCURVES: usize = 24;
/// Points nearer to the boundary than this fraction of a cell would only make slivers.
const MIN_CLEARANCE: f64 = 0.35;

pub(super) struct Grid {
    /// The ascending values of u and of v, including the bounds of the face.
    pub(super) lines: [Vec<f64>; 2],
    /// The factors for u and v when triangulating. They make the cells about square, so that triangles are long
    /// where the surface is straight.
    pub(super) scale: DVec2,
}

impl Grid {
    pub(super) fn new(
        domain: &UvDomain,
        uv_loops: &[UvLoop],
        limits: DeviationLimits,
        progress: &TessellationProgress,
    ) -> Result<Self, Defect> {
        let [min, max] = bounds(uv_loops);
        let ends = [0, 1].map(|axis| [min[axis], max[axis]]);
        if domain.is_plane() || (max - min).min_element() <= 0.0 {
            return Ok(Self { lines: ends.map(Vec::from), scale: DVec2::ONE });
        }
        let [u, v] = [0, 1].map(|axis| grid_lines(domain, uv_loops, axis, ends, limits, progress));
        let u = u?;
        let v = v?;
        let longer = u.length.max(v.length).max(f64::MIN_POSITIVE);
        let cells =
            DVec2::from([&u, &v].map(|each| each.chords_needed.max(each.length / longer / 4.0).max(1e-3)));
        Ok(Self { lines: [u.values, v.values], scale: cells / (max - min) })
    }

    /// The crossings that lie well inside the loops.
    pub(super) fn inner_points(&self, uv_loops: &[UvLoop]) -> Result<Vec<DVec2>, Defect> {
        let [columns, rows] = &self.lines;
        if columns.len() < 3 || rows.len() < 3 {
            return Ok(Vec::new());
        }
        let mut crossings = vec![Vec::new(); rows.len()];
        let mut too_near = FxHashSet::default();
        for [from, to] in uv_loops.iter().flat_map(UvLoop::segments) {
            let [first, last] =
                [from.y.min(to.y), from.y.max(to.y)].map(|v| rows.partition_point(|&row| row < v));
            for row in first..last {
                let u = from.x + (to.x - from.x) * (rows[row] - from.y) / (to.y - from.y);
                crossings[row].push((u, if to.y < from.y { 1 } else { -1 }));
            }
            let count = ((self.cell(to) - self.cell(from)).abs().max_element() * 6.0).ceil().max(1.0);
            let along = (0..=count as usize).map(|step| self.cell(from.lerp(to, step as f64 / count)));
            let near = along.filter(|cell| (cell.round() - cell).abs().max_element() < MIN_CLEARANCE);
            too_near.extend(near.map(|cell| cell.round().as_ivec2()));
        }
        let mut points = Vec::new();
        for (row, crossings) in crossings.iter_mut().enumerate().take(rows.len() - 1).skip(1) {
            crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut winding = 0;
            for pair in crossings.windows(2) {
                winding += pair[0].1;
                let [first, last] =
                    [pair[0].0, pair[1].0].map(|u| columns.partition_point(|&column| column < u));
                let is_clear = |&column: &usize| !too_near.contains(&IVec2::new(column as i32, row as i32));
                if winding > 0 {
                    let inside = (first..last).filter(is_clear);
                    points.extend(inside.map(|column| DVec2::new(columns[column], rows[row])));
                }
            }
            if points.len() > MAX_POINTS {
                return Err(Defect::TooManyPoints);
            }
        }
        Ok(points)
    }

    /// Grid coordinates, in which line `i` is at `i`.
    fn cell(&self, uv: DVec2) -> DVec2 {
        DVec2::from([0, 1].map(|axis| {
            let lines = &self.lines[axis];
            let next = lines.partition_point(|&line| line <= uv[axis]).clamp(1, lines.len() - 1);
            let share = (uv[axis] - lines[next - 1]) / (lines[next] - lines[next - 1]).max(f64::MIN_POSITIVE);
            (next - 1) as f64 + share.clamp(0.0, 1.0)
        }))
    }
}

fn grid_lines(
    domain: &UvDomain,
    uv_loops: &[UvLoop],
    axis: usize,
    ends: [[f64; 2]; 2],
    limits: DeviationLimits,
    progress: &TessellationProgress,
) -> Result<Discretization, Defect> {
    let surface = &domain.surface;
    let [low, high] = ends[1 - axis];
    let isocurves = match (surface.kind(), axis) {
        (SurfaceKind::Revolution { .. }, 1) | (SurfaceKind::Extrusion { .. }, 0) => vec![low],
        _ => {
            let all = surface.samples(1 - axis, [low, high]);
            let some = all.iter().copied().step_by(all.len().div_ceil(MAX_ISOCURVES));
            // Not quite on the boundary, which may be a pole.
            let margin = (high - low) * 1e-3;
            let mut isocurves =
                Vec::from_iter(some.chain([high]).map(|at| at.max(low + margin).min(high - margin)));
            isocurves.dedup();
            isocurves
        }
    };
    let is_spline = matches!(surface.kind(), SurfaceKind::Spline { .. });
    let range_of = |index: usize| {
        let band = [isocurves[index.saturating_sub(1)], *isocurves.get(index + 1).unwrap_or(&high)];
        range_within(uv_loops, axis, band).filter(|_| is_spline).unwrap_or(ends[axis])
    };
    let ranges = Vec::from_iter((0..isocurves.len()).map(range_of));
    let margin = (ends[axis][1] - ends[axis][0]) * 1e-5;
    let evaluate = |at: f64| {
        let on = |(&isocurve, &[from, to]): (&f64, &[f64; 2])| {
            let uv = uv_by_axis(axis, at.max(from + margin).min(to - margin), isocurve);
            let evaluated = surface.evaluate(uv);
            CurvePoint {
                point: evaluated.point,
                tangent: evaluated.derivatives[axis],
                normal: evaluated.normal().unwrap_or_default(),
            }
        };
        isocurves.iter().zip(&ranges).map(on).collect()
    };
    // A patch that fills a corner ripples all over. Ripples that are small on their face and within the tolerance get
    // no lines.
    let min_chord =
        if is_spline { (domain.size * limits.angular / 4.0).min(2.0 * limits.chordal) } else { 0.0 };
    discretize(&surface.samples(axis, ends[axis]), &evaluate, limits, min_chord, progress)
}

/// The range of one parameter that the loops cover, within a band of the other. A spline may swing wildly outside it.
fn range_within(uv_loops: &[UvLoop], axis: usize, [low, high]: [f64; 2]) -> Option<[f64; 2]> {
    let segments = uv_loops.iter().flat_map(UvLoop::segments);
    let in_band =
        segments.filter(|[from, to]| from.min(*to)[1 - axis] <= high && from.max(*to)[1 - axis] >= low);
    let ranges = in_band.map(|[from, to]| {
        let rise = (to - from)[1 - axis];
        let at = |level: f64| from.lerp(to, ((level - from[1 - axis]) / rise).clamp(0.0, 1.0))[axis];
        let [a, b] = if rise == 0.0 { [from[axis], to[axis]] } else { [low, high].map(at) };
        [a.min(b), a.max(b)]
    });
    ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
