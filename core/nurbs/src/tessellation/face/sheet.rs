//! Chooses the sheet of a surface on which a face lies, and finds its poles.

use std::f64::consts::PI;

use pleach_geometry::Aabb;
use pleach_geometry::glam::{DAffine3, DQuat, DVec2, DVec3};

use super::uv_domain::{Chart, Pole};
use crate::geometry::{CLOSING_GAP, Form, Span, Surface, parameters};
use crate::vectors::{extent, steps};

impl Chart {
    /// `border` holds points of the face's edges.
    pub(crate) fn new(surface: &Surface, border: &[DVec3]) -> Self {
        let is_reversed = surface.is_reversed();
        let surface = &if is_reversed { surface.reversed() } else { surface.clone() };
        let size = extent(border.iter().copied());
        let around = Aabb::around(border.iter().copied().chain(border.is_empty().then_some(DVec3::ZERO)));
        let whole = |surface: Surface, windows: [Option<[f64; 2]>; 2]| {
            let spans = surface.spans();
            let own = |span: Span| if span.is_bounded() { span.ends } else { [0.0, 1.0] };
            let windows = [0, 1].map(|axis| windows[axis].unwrap_or(own(spans[axis])));
            Self { surface, is_reversed, spans, windows, poles: Vec::new(), size }
        };
        let mut chart = match *surface.form() {
            Form::Revolution { axis, sphere: Some(radius), .. } => {
                whole(aimed(surface, axis, radius, border), [None; 2])
            }
            Form::Revolution { ref profile, axis, .. } => {
                let reach = size + 2.0 * around.center().distance(axis[0]);
                // A slender cone's tip is far from its only edge.
                let meetings = profile.meetings_with(axis, profile.window(around, reach * 1e4));
                whole(surface.clone(), [None, Some(profile.window(around, reach))])
                    .best_sheet(&meetings, border)
            }
            Form::Extrusion { ref profile, .. } => {
                whole(surface.clone(), [Some(profile.window(around, size)), None])
            }
            _ => whole(surface.clone(), [None; 2]),
        };
        chart.poles = [(0, false), (0, true), (1, false), (1, true)]
            .into_iter()
            .filter_map(|end| chart.pole(end))
            .collect();
        chart
    }

    /// A profile that crosses the axis sweeps several sheets, such as the two halves of a cone. This keeps the one
    /// that the border lies on, or of several the largest.
    fn best_sheet(self, meetings: &[f64], border: &[DVec3]) -> Self {
        let span = self.spans[1];
        let window = self.windows[1];
        let stops = match (meetings, span.period()) {
            ([], _) => return self,
            ([first, ..], Some(period)) => [meetings, &[first + period]].concat(),
            _ => [&span.ends[..1], meetings, &span.ends[1..]].concat(),
        };
        let sheet = |ends: &[f64]| {
            let within = if span.is_bounded() {
                [ends[0], ends[1]]
            } else {
                window.map(|at| at.clamp(ends[0], ends[1]))
            };
            (within[1] - within[0] > (window[1] - window[0]) * 1e-5).then(|| Self {
                surface: self.surface.clone(),
                is_reversed: self.is_reversed,
                spans: [self.spans[0], Span::open([ends[0], ends[1]])],
                windows: [self.windows[0], within],
                poles: Vec::new(),
                size: self.size,
            })
        };
        let score = |sheet: &Self| {
            let seeds = sheet.seeds();
            let tried = border.iter().step_by(border.len().div_ceil(12).max(1));
            let miss: f64 = tried.map(|&point| sheet.search(point, &seeds).miss).sum();
            let corners = [0, 1].map(|end| DVec2::from(sheet.windows.map(|window| window[end])));
            miss - extent(sheet.spread_over(corners)).min(self.size.max(1e-9) * 1e3) * 1e-9
        };
        let sheets = Vec::from_iter(stops.windows(2).filter_map(sheet));
        let scored = sheets.into_iter().map(|sheet| (score(&sheet), sheet));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(self, |(_, sheet)| sheet)
    }

    fn pole(&self, (axis, is_upper): (usize, bool)) -> Option<Pole> {
        let span = self.spans[axis];
        let value = self.spans[axis].ends[usize::from(is_upper)];
        if span.is_closed || !value.is_finite() || !self.spans[1 - axis].is_bounded() {
            return None;
        }
        let form = self.surface.without_offset();
        let girth = |at: f64| {
            extent(steps(self.windows[1 - axis], 7).map(|free| form.point(parameters(axis, at, free))))
        };
        let widest = steps(self.windows[axis], 4).map(girth).fold(0.0, f64::max);
        let point = self.surface.point(parameters(axis, value, self.windows[1 - axis][0]));
        (girth(value) < widest * CLOSING_GAP).then_some(Pole { axis, is_upper, value, point })
    }
}

/// The same sphere, with an axis that stays clear of the border.
fn aimed(surface: &Surface, [centre, axis]: [DVec3; 2], radius: f64, border: &[DVec3]) -> Surface {
    let closeness = |axis: DVec3| {
        border.iter().map(|&point| (point - centre).dot(axis).abs() / radius).fold(0.0, f64::max)
    };
    if closeness(axis) < 0.9 {
        return surface.clone();
    }
    // A golden spiral spreads them evenly over a hemisphere.
    let candidates = (0..64).map(|step| {
        let height = (f64::from(step) + 0.5) / 64.0;
        let angle = f64::from(step) * PI * (3.0 - 5f64.sqrt());
        (DVec2::from_angle(angle) * (1.0 - height * height).sqrt()).extend(height)
    });
    let best = candidates.map(|axis| (closeness(axis), axis)).min_by(|a, b| a.0.total_cmp(&b.0));
    let rotation = DQuat::from_rotation_arc(DVec3::Z, best.map_or(axis, |best| best.1));
    Surface::sphere(DAffine3::from_rotation_translation(rotation, centre), radius)
        .map_or_else(|_| surface.clone(), |sphere| surface.reshaped(sphere))
}
