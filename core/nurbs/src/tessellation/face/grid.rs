//! The first points inside a face, where lines of u and of v cross.

use pleach_geometry::glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::uv_loop::{Ring, bounds};
use super::{Chart, MAX_POINTS};
use crate::error::Defect;
use crate::geometry::{Form, parameters};
use crate::tessellation::discretize::{Division, Probe, divide};
use crate::tessellation::progress::Meter;
use crate::tessellation::tolerance::Limits;

/// How many curves across the face have a say in where the lines go.
const MAX_TRACKS: usize = 24;
/// Points nearer to the border than this share of a cell would only make slivers.
const CLEARANCE: f64 = 0.35;

pub(super) struct Grid {
    /// The ascending values of u and of v, with the bounds of the face.
    pub(super) lines: [Vec<f64>; 2],
    /// What u and v are multiplied by for triangulating. It makes the cells about square, so that triangles are long
    /// where the surface is straight.
    pub(super) scale: DVec2,
}

impl Grid {
    pub(super) fn new(chart: &Chart, rings: &[Ring], limits: Limits, meter: &Meter) -> Result<Self, Defect> {
        let [min, max] = bounds(rings);
        let ends = [0, 1].map(|axis| [min[axis], max[axis]]);
        if chart.is_plane() || (max - min).min_element() <= 0.0 {
            return Ok(Self { lines: ends.map(Vec::from), scale: DVec2::ONE });
        }
        let [u, v] = [0, 1].map(|axis| lines(chart, axis, ends, limits, meter));
        let u = u?;
        let v = v?;
        let longer = u.length.max(v.length).max(f64::MIN_POSITIVE);
        let cells = DVec2::from([&u, &v].map(|each| each.need.max(each.length / longer / 4.0).max(1e-3)));
        Ok(Self { lines: [u.values, v.values], scale: cells / (max - min) })
    }

    /// The crossings that lie well inside the rings.
    pub(super) fn inner_points(&self, rings: &[Ring]) -> Result<Vec<DVec2>, Defect> {
        let [columns, rows] = &self.lines;
        if columns.len() < 3 || rows.len() < 3 {
            return Ok(Vec::new());
        }
        let mut passes = vec![Vec::new(); rows.len()];
        let mut too_near = FxHashSet::default();
        for [from, to] in rings.iter().flat_map(Ring::sides) {
            let [first, last] =
                [from.y.min(to.y), from.y.max(to.y)].map(|v| rows.partition_point(|&row| row < v));
            for row in first..last {
                let u = from.x + (to.x - from.x) * (rows[row] - from.y) / (to.y - from.y);
                passes[row].push((u, if to.y < from.y { 1 } else { -1 }));
            }
            let count = ((self.cell(to) - self.cell(from)).abs().max_element() * 6.0).ceil().max(1.0);
            let along = (0..=count as usize).map(|step| self.cell(from.lerp(to, step as f64 / count)));
            let near = along.filter(|cell| (cell.round() - cell).abs().max_element() < CLEARANCE);
            too_near.extend(near.map(|cell| cell.round().as_ivec2()));
        }
        let mut points = Vec::new();
        for (row, passes) in passes.iter_mut().enumerate().take(rows.len() - 1).skip(1) {
            passes.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut winding = 0;
            for pair in passes.windows(2) {
                winding += pair[0].1;
                let [first, last] =
                    [pair[0].0, pair[1].0].map(|u| columns.partition_point(|&column| column < u));
                let is_clear = |&column: &usize| !too_near.contains(&IVec2::new(column as i32, row as i32));
                let inside = (first..last).filter(|_| winding > 0).filter(is_clear);
                points.extend(inside.map(|column| DVec2::new(columns[column], rows[row])));
            }
            if points.len() > MAX_POINTS {
                return Err(Defect::TooManyPoints);
            }
        }
        Ok(points)
    }

    /// Coordinates that count lines.
    fn cell(&self, uv: DVec2) -> DVec2 {
        DVec2::from([0, 1].map(|axis| {
            let lines = &self.lines[axis];
            let next = lines.partition_point(|&line| line <= uv[axis]).clamp(1, lines.len() - 1);
            let share = (uv[axis] - lines[next - 1]) / (lines[next] - lines[next - 1]).max(f64::MIN_POSITIVE);
            (next - 1) as f64 + share.clamp(0.0, 1.0)
        }))
    }
}

fn lines(
    chart: &Chart,
    axis: usize,
    ends: [[f64; 2]; 2],
    limits: Limits,
    meter: &Meter,
) -> Result<Division, Defect> {
    let surface = &chart.surface;
    let [low, high] = ends[1 - axis];
    let tracks = match (surface.form(), axis) {
        (Form::Revolution { .. }, 1) | (Form::Extrusion { .. }, 0) => vec![low],
        _ => {
            let all = surface.stations(1 - axis, [low, high]);
            let some = all.iter().copied().step_by(all.len().div_ceil(MAX_TRACKS));
            // Not quite on the border, which may be a pole.
            let margin = (high - low) * 1e-3;
            let mut tracks =
                Vec::from_iter(some.chain([high]).map(|at| at.max(low + margin).min(high - margin)));
            tracks.dedup();
            tracks
        }
    };
    let [from, to] = ends[axis];
    let margin = (ends[axis][1] - ends[axis][0]) * 1e-5;
    let probe = |at: f64| {
        let on = |&track: &f64| {
            let uv = parameters(axis, at.max(from + margin).min(to - margin), track);
            let sample = surface.evaluate(uv);
            Probe {
                point: sample.point,
                tangent: sample.slopes[axis],
                normal: sample.normal().unwrap_or_default(),
            }
        };
        tracks.iter().map(on).collect()
    };
    divide(&surface.stations(axis, ends[axis]), &probe, limits, meter)
}
