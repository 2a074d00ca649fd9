//! Where handles lie in the picture.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use pleach_geometry::glam::{DQuat, DVec2, DVec3};
use pleach_view::{Lens, Region, distance_to_line};

use super::{Handle, Offer, Stand};
use crate::common::polygons::hull;

/// In lengths of an arrow.
pub(super) const RING: f64 = 0.85;
const OUTER_RING: f64 = 1.0;
const UNIFORM_RING: f64 = 1.15;
const CENTER: f64 = 0.12;
/// An arrow that is seen more nearly end-on than this cosine, or a plane as nearly edge-on, is left out.
const END_ON: f64 = 0.985;
const EDGE_ON: f64 = 0.2;

/// One handle, in pixels.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Figure {
    pub(super) handle: Handle,
    pub(super) line: Vec<DVec2>,
    /// A convex polygon, or nothing.
    pub(super) area: Vec<DVec2>,
}

/// Sees the space around a pivot, in lengths of an arrow.
pub(super) struct Around<'a> {
    lens: &'a Lens,
    stand: Stand,
    size: f64,
    unit: f64,
    pub(super) center: DVec2,
}

impl<'a> Around<'a> {
    /// `None` if the pivot is behind the eye or far outside the picture.
    pub(super) fn new(lens: &'a Lens, stand: Stand, size: f64) -> Option<Self> {
        let [min, max] = lens.picture();
        let at = lens.project(stand.pivot)?;
        let is_near = at.pixel.distance(at.pixel.clamp(min, max)) <= size * 2.0;
        is_near.then_some(Self {
            lens,
            stand,
            size,
            unit: size * lens.pixel_size(at.depth),
            center: at.pixel,
        })
    }

    /// A handle that is held shows whole, and from every side.
    pub(super) fn figure(&self, handle: Handle, is_held: bool) -> Option<Figure> {
        let sight = self.lens.sight(self.stand.pivot);
        let axis = handle.axis().map_or(-sight, |axis| self.stand.axes.col(axis));
        let (line, area) = match handle {
            Handle::Arrow(_) | Handle::Stretch(_) if axis.dot(sight).abs() > END_ON && !is_held => {
                return None;
            }
            Handle::Arrow(_) => {
                let base = self.arc(axis, axis.any_orthonormal_vector() * 0.065, 0.0..TAU, axis * 0.78)?;
                (self.pixels([axis * 0.2, axis * 0.8])?, hull(base.into_iter().chain(self.pixels([axis])?)))
            }
            Handle::Stretch(_) => {
                let corner = |signs: u32| {
                    DVec3::from([1, 2, 4].map(|bit| if signs & bit == 0 { 0.055 } else { -0.055 }))
                };
                let cube = self.pixels((0..8).map(|signs| axis * 0.9 + self.stand.axes * corner(signs)))?;
                (self.pixels([axis * 0.2, axis * 0.9])?, hull(cube))
            }
            Handle::Plane(across) => {
                let [u, v] = self.stand.others(across);
                let corners = [[0.36, 0.36], [0.58, 0.36], [0.58, 0.58], [0.36, 0.58], [0.36, 0.36]];
                let line = self.pixels(corners.map(|[x, y]| u * x + v * y))?;
                (is_held || u.cross(v).dot(sight).abs() > EDGE_ON).then(|| (line.clone(), line))?
            }
            Handle::Ring(_) => {
                // The half that turns to the eye, growing into the whole ring as that faces it.
                let whole =
                    if is_held { 1.0 } else { ((axis.dot(sight).abs() - 0.93) / 0.05).clamp(0.0, 1.0) };
                let front = -sight.reject_from_normalized(axis);
                let half = FRAC_PI_2 * (1.0 + whole);
                let front =
                    if front.length() > 1e-6 { front.normalize() } else { axis.any_orthonormal_vector() };
                (self.arc(axis, front * RING, -half..half, DVec3::ZERO)?, Vec::new())
            }
            Handle::ViewPlane => (self.circle(CENTER), self.circle(CENTER)),
            Handle::ViewRing => (self.circle(OUTER_RING), Vec::new()),
            Handle::Trackball => (Vec::new(), self.circle(RING)),
            Handle::Uniform => (self.circle(UNIFORM_RING), Vec::new()),
        };
        Some(Figure { handle, line, area })
    }

    /// The pixels that a point passes as it turns about an axis through `middle`.
    pub(super) fn arc(
        &self,
        axis: DVec3,
        start: DVec3,
        angles: std::ops::Range<f64>,
        middle: DVec3,
    ) -> Option<Vec<DVec2>> {
        let steps = ((angles.end - angles.start).abs() / PI * 32.0).ceil().max(1.0);
        let angle = |step: u32| angles.start + (angles.end - angles.start) * f64::from(step) / steps;
        self.pixels((0..=steps as u32).map(|step| middle + DQuat::from_axis_angle(axis, angle(step)) * start))
    }

    fn pixels(&self, points: impl IntoIterator<Item = DVec3>) -> Option<Vec<DVec2>> {
        points
            .into_iter()
            .map(|point| Some(self.lens.project(self.stand.pivot + point * self.unit)?.pixel))
            .collect()
    }

    fn circle(&self, radius: f64) -> Vec<DVec2> {
        (0..=64)
            .map(|step| self.center + DVec2::from_angle(f64::from(step) / 64.0 * TAU) * radius * self.size)
            .collect()
    }
}

/// From the farthest to the nearest.
pub(super) fn figures(offer: &Offer<'_>, lens: &Lens) -> Vec<Figure> {
    let Some(around) = offer.stand.and_then(|stand| Around::new(lens, stand, offer.style.size)) else {
        return Vec::new();
    };
    let depth = |handle: Handle| match handle {
        Handle::Arrow(axis) | Handle::Stretch(axis) => {
            around.stand.axes.col(axis).dot(lens.sight(around.stand.pivot))
        }
        Handle::Trackball => 3.0,
        Handle::ViewPlane => -2.0,
        _ => 2.0,
    };
    let mut figures: Vec<_> =
        offer.handles.iter().filter_map(|&handle| around.figure(handle, false)).collect();
    figures.sort_by(|a, b| depth(b.handle).total_cmp(&depth(a.handle)));
    figures
}

/// The closest within so many pixels. The trackball gets what the others leave.
pub(super) fn handle_at(offer: &Offer<'_>, lens: &Lens, pixel: DVec2, tolerance: f64) -> Option<Handle> {
    let center = lens.project(offer.stand?.pivot)?.pixel;
    if !lens.contains(pixel) || pixel.distance(center) > offer.style.size * 2.0 + tolerance {
        return None;
    }
    let distance = |Figure { handle, line, area }: &Figure| {
        let is_inside = Region::polygon(area.iter().copied()).is_ok_and(|region| region.contains(pixel));
        let sides = line.array_windows().chain(area.array_windows());
        match handle {
            Handle::Trackball => {
                if is_inside {
                    tolerance
                } else {
                    f64::INFINITY
                }
            }
            _ if is_inside => 0.0,
            _ => sides.map(|&[start, end]| distance_to_line(pixel, start, end)).fold(f64::INFINITY, f64::min),
        }
    };
    let all = figures(offer, lens).into_iter().rev().map(|figure| (distance(&figure), figure.handle));
    all.filter(|&(distance, _)| distance <= tolerance)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, handle)| handle)
}

/// The way in the picture that a point goes when it moves in a direction, of length one.
pub(super) fn heading(lens: &Lens, point: DVec3, direction: DVec3) -> Option<DVec2> {
    let at = lens.project(point)?;
    (lens.project(point + direction * lens.pixel_size(at.depth))?.pixel - at.pixel).try_normalize()
}
