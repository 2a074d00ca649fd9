//! Finds the parameters of points. Files may hold curves in parameters too, but not all do, and not all are right.

use std::borrow::Cow;

use pleach_geometry::glam::{DMat2, DVec2, DVec3};

use super::Chart;
use super::uv_loop::Node;
use crate::geometry::{Form, Surface, parameters};
use crate::vectors::steps;

/// How many of the nearest seeds a search may start from. A spring's next coil can be nearer than its own seeds.
const TRIES: usize = 12;
const MAX_SEEDS: usize = 1 << 16;

type Seeds<'a> = Cow<'a, [(DVec2, DVec3)]>;

#[derive(Clone, Copy)]
pub(super) struct Found {
    uv: DVec2,
    pub(super) miss: f64,
}

impl Chart {
    /// Gives the nodes of a loop their parameters and poles, and says how far the worst is from the surface.
    pub(super) fn locate_all(&self, nodes: &mut [Node], seeds: &[(DVec2, DVec3)]) -> f64 {
        self.mark_poles(nodes);
        let form = self.surface.without_offset();
        let mut hint = None;
        let mut usual = self.size * 1e-5;
        let mut misses = vec![0.0; nodes.len()];
        // Each point follows from the one before. The first had none, so the walk goes on until it meets its own track.
        for step in 0..2 * nodes.len() {
            let index = step % nodes.len();
            let is_again = step >= nodes.len();
            let node = &mut nodes[index];
            if node.pole.is_some() {
                hint = None;
                continue;
            }
            let found = match hint.map(|uv| self.descend(&form, node.point, uv)) {
                Some(near) if near.miss <= usual => near,
                None if is_again => break,
                near => {
                    let anywhere = self.search(node.point, seeds);
                    usual = usual.max(anywhere.miss * 1.5);
                    near.filter(|near| near.miss <= usual).unwrap_or(anywhere)
                }
            };
            let moved = (self.nearest_copy(found.uv, node.uv) - node.uv).abs();
            if is_again
                && (0..2).all(|axis| moved[axis] <= (self.windows[axis][1] - self.windows[axis][0]) * 1e-4)
            {
                break;
            }
            node.uv = found.uv;
            hint = Some(found.uv);
            misses[index] = found.miss;
        }
        misses
            .into_iter()
            .fold(0.0, |worst, miss| if miss.is_nan() { f64::INFINITY } else { miss.max(worst) })
    }

    /// Points to start a search from. Those of a swept surface lie on its profile.
    pub(super) fn seeds(&self) -> Seeds<'_> {
        let form = self.surface.without_offset();
        // Between the stations, so that none is on a pole or a crease.
        let middles = |axis: usize| {
            let stations = form.stations(axis, self.windows[axis]);
            let pieces = 8usize.div_ceil(stations.len());
            let each =
                stations.windows(2).flat_map(|pair| steps([pair[0], pair[1]], 2 * pieces).skip(1).step_by(2));
            Vec::from_iter(each)
        };
        let seed = |uv: DVec2| (uv, form.point(uv));
        let along =
            |axis: usize| middles(axis).into_iter().map(|at| seed(parameters(axis, at, 0.0))).collect();
        match self.surface.form() {
            Form::Plane(_) => vec![seed(DVec2::ZERO)].into(),
            Form::Revolution { .. } => along(1),
            Form::Extrusion { .. } => along(0),
            Form::Spline { seeds, .. } => Cow::Borrowed(seeds.get_or_init(|| {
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

    pub(super) fn search(&self, point: DVec3, seeds: &[(DVec2, DVec3)]) -> Found {
        // The squared distance and the parameters, once the seed has been swept as near as it gets.
        let swept = |&(uv, seed): &(DVec2, DVec3)| match *self.surface.form() {
            Form::Revolution { axis: [origin, axis], .. } => {
                let [from, to] = [seed, point].map(|each| (each - origin).reject_from_normalized(axis));
                let apart = DVec2::new(to.length() - from.length(), (point - seed).dot(axis));
                (apart.length_squared(), DVec2::new(from.cross(to).dot(axis).atan2(from.dot(to)), uv.y))
            }
            Form::Extrusion { direction, .. } => {
                let v = (point - seed).dot(direction) / direction.length_squared();
                (point.distance_squared(seed + direction * v), DVec2::new(uv.x, v))
            }
            _ => (point.distance_squared(seed), uv),
        };
        let (mut starts, by_distance) =
            (Vec::from_iter(seeds.iter().map(swept)), |a: &(f64, _), b: &(f64, _)| a.0.total_cmp(&b.0));
        if starts.len() > TRIES {
            starts.select_nth_unstable_by(TRIES, by_distance);
            starts.truncate(TRIES);
        }
        starts.sort_by(by_distance);
        let form = self.surface.without_offset();
        let mut best = Found { uv: DVec2::ZERO, miss: f64::INFINITY };
        for (_, start) in starts {
            let found = self.descend(&form, point, start);
            best = if found.miss < best.miss { found } else { best };
            if best.miss <= self.size * 1e-6 {
                break;
            }
        }
        best
    }

    /// Gauss and Newton's method, within the spans.
    fn descend(&self, form: &Surface, point: DVec3, mut uv: DVec2) -> Found {
        let confine = |uv: DVec2| DVec2::from([0, 1].map(|axis| self.spans[axis].confine(uv[axis])));
        let longest = DVec2::from(self.spans.map(|span| span.length() / 8.0));
        let mut here = form.evaluate(uv);
        for _ in 0..48 {
            let [du, dv] = here.slopes;
            let rest = point - here.point;
            let squares = DVec2::new(du.dot(du), dv.dot(dv));
            let pull = DVec2::new(du.dot(rest), dv.dot(rest));
            let metric = DMat2::from_cols_array(&[squares.x, du.dot(dv), du.dot(dv), squares.y]);
            let alone = pull / squares.max(DVec2::splat(f64::MIN_POSITIVE));
            let is_regular = metric.determinant() > squares.element_product() * 1e-12;
            let mut step = if is_regular { metric.inverse() * pull } else { alone / 2.0 };
            // Against a border, only the other parameter can still move.
            let is_stuck =
                |axis: usize, step: DVec2| step[axis] != 0.0 && confine(uv + step)[axis] == uv[axis];
            if let Some(axis) = (0..2).find(|&axis| is_stuck(axis, step)) {
                step = parameters(
                    axis,
                    if is_stuck(axis, alone) { 0.0 } else { alone[axis] / 2.0 },
                    alone[1 - axis],
                );
            }
            step /= (step.abs() / longest).max_element().max(1.0);
            if here.along(step).length() <= self.size * 1e-11 + rest.length() * 1e-6 {
                break;
            }
            let tried = (0..10).map(|halvings| confine(uv + step / f64::from(1 << halvings)));
            let mut samples = tried.map(|uv| (uv, form.evaluate(uv)));
            match samples.find(|(_, there)| there.point.distance_squared(point) < rest.length_squared()) {
                Some(better) => (uv, here) = better,
                None => break,
            }
        }
        Found { uv, miss: self.surface.point(uv).distance(point) }
    }

    /// A point is on a pole if it is far nearer to it than its neighbours are.
    fn mark_poles(&self, nodes: &mut [Node]) {
        for index in 0..nodes.len() {
            let [before, here, after] =
                [nodes.len() - 1, 0, 1].map(|step| nodes[(index + step) % nodes.len()].point);
            nodes[index].pole = self.poles.iter().copied().find(|pole| {
                let beside = before.distance(pole.point).min(after.distance(pole.point));
                here.distance(pole.point) <= (beside * 0.02).clamp(self.size * 1e-4, self.size * 2e-3)
            });
        }
    }
}
