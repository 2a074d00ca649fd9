//! The shapes of handles on the screen, and hit tests against them.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use pleach_geometry::glam::{DQuat, DVec2, DVec3};
use pleach_view::{Lens, Region, distance_to_line};

use super::{CoordinateSystem, Handle, HandleSet};
use crate::common::polygons::convex_hull;

/// Radii, in arrow lengths.
pub(super) const RING_RADIUS: f64 = 0.85;
const VIEW_RING_RADIUS: f64 = 1.0;
const UNIFORM_RING_RADIUS: f64 = 1.15;
const CENTER_RADIUS: f64 = 0.12;
/// An arrow is hidden if the cosine between it and the view direction is above this.
const END_ON_COSINE: f64 = 0.985;
/// A plane is hidden if the cosine between its normal and the view direction is not above this.
const EDGE_ON_COSINE: f64 = 0.2;

/// The shape of one handle, in pixels.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct HandleShape {
    pub(super) handle: Handle,
    pub(super) line: Vec<DVec2>,
    /// A convex polygon, which may be empty.
    pub(super) area: Vec<DVec2>,
}

/// Projects points around a pivot, given in arrow lengths, to pixels.
pub(super) struct HandleProjector<'a> {
    lens: &'a Lens,
    system: CoordinateSystem,
    size: f64,
    arrow_length: f64,
    pub(super) center: DVec2,
}

impl<'a> HandleProjector<'a> {
    /// Returns `None` if the pivot is behind the camera or far outside the viewport.
    pub(super) fn new(lens: &'a Lens, system: CoordinateSystem, size: f64) -> Option<Self> {
        let [min, max] = lens.picture();
        let at = lens.project(system.pivot)?;
        let is_near = at.pixel.distance(at.pixel.clamp(min, max)) <= size * 2.0;
        is_near.then_some(Self {
            lens,
            system,
            size,
            arrow_length: size * lens.pixel_size(at.depth),
            center: at.pixel,
        })
    }

    /// A held handle is drawn whole, and from every direction.
    pub(super) fn shape(&self, handle: Handle, is_held: bool) -> Option<HandleShape> {
        let view_direction = self.lens.sight(self.system.pivot);
        let axis = handle.axis().map_or(-view_direction, |axis| self.system.axes.col(axis));
        let (line, area) = match handle {
            Handle::Arrow(_) | Handle::Stretch(_)
                if axis.dot(view_direction).abs() > END_ON_COSINE && !is_held =>
            {
                return None;
            }
            Handle::Arrow(_) => {
                let base = self.arc(axis, axis.any_orthonormal_vector() * 0.065, 0.0..TAU, axis * 0.78)?;
                (
                    self.pixels([axis * 0.2, axis * 0.8])?,
                    convex_hull(base.into_iter().chain(self.pixels([axis])?)),
                )
            }
            Handle::Stretch(_) => {
                let corner = |signs: u32| {
                    DVec3::from([1, 2, 4].map(|bit| if signs & bit == 0 { 0.055 } else { -0.055 }))
                };
                let cube = self.pixels((0..8).map(|signs| axis * 0.9 + self.system.axes * corner(signs)))?;
                (self.pixels([axis * 0.2, axis * 0.9])?, convex_hull(cube))
            }
            Handle::Plane(across) => {
                let [u, v] = self.system.other_axes(across);
                let corners = [[0.36, 0.36], [0.58, 0.36], [0.58, 0.58], [0.36, 0.58], [0.36, 0.36]];
                let line = self.pixels(corners.map(|[x, y]| u * x + v * y))?;
                (is_held || u.cross(v).dot(view_direction).abs() > EDGE_ON_COSINE)
                    .then(|| (line.clone(), line))?
            }
            Handle::Ring(_) => {
                // Only the half toward the camera is drawn. It grows into the whole ring as the ring turns to face the
                // camera.
                let whole = if is_held {
                    1.0
                } else {
                    ((axis.dot(view_direction).abs() - 0.93) / 0.05).clamp(0.0, 1.0)
                };
                let front = -view_direction.reject_from_normalized(axis);
                let half = FRAC_PI_2 * (1.0 + whole);
                let front =
                    if front.length() > 1e-6 { front.normalize() } else { axis.any_orthonormal_vector() };
                (self.arc(axis, front * RING_RADIUS, -half..half, DVec3::ZERO)?, Vec::new())
            }
            Handle::ViewPlane => (self.circle(CENTER_RADIUS), self.circle(CENTER_RADIUS)),
            Handle::ViewRing => (self.circle(VIEW_RING_RADIUS), Vec::new()),
            Handle::Trackball => (Vec::new(), self.circle(RING_RADIUS)),
            Handle::Uniform => (self.circle(UNIFORM_RING_RADIUS), Vec::new()),
        };
        Some(HandleShape { handle, line, area })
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
            .map(|point| Some(self.lens.project(self.system.pivot + point * self.arrow_length)?.pixel))
            .collect()
    }

    fn circle(&self, radius: f64) -> Vec<DVec2> {
        (0..=64)
            .map(|step| self.center + DVec2::from_angle(f64::from(step) / 64.0 * TAU) * radius * self.size)
            .collect()
    }
}

/// The shapes of all visible handles, from back to front.
pub(super) fn handle_shapes(set: &HandleSet<'_>, lens: &Lens) -> Vec<HandleShape> {
    let Some(projector) = set.system.and_then(|system| HandleProjector::new(lens, system, set.style.size))
    else {
        return Vec::new();
    };
    let depth = |handle: Handle| match handle {
        Handle::Arrow(axis) | Handle::Stretch(axis) => {
            projector.system.axes.col(axis).dot(lens.sight(projector.system.pivot))
        }
        Handle::Trackball => 3.0,
        Handle::ViewPlane => -2.0,
        _ => 2.0,
    };
    let mut shapes: Vec<_> =
        set.handles.iter().filter_map(|&handle| projector.shape(handle, false)).collect();
    shapes.sort_by(|a, b| depth(b.handle).total_cmp(&depth(a.handle)));
    shapes
}

/// The closest handle within a tolerance in pixels. The trackball has the lowest priority.
pub(super) fn handle_at(set: &HandleSet<'_>, lens: &Lens, pixel: DVec2, tolerance: f64) -> Option<Handle> {
    let center = lens.project(set.system?.pivot)?.pixel;
    if !lens.contains(pixel) || pixel.distance(center) > set.style.size * 2.0 + tolerance {
        return None;
    }
    let distance = |HandleShape { handle, line, area }: &HandleShape| {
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
    let candidates = handle_shapes(set, lens).into_iter().rev().map(|shape| (distance(&shape), shape.handle));
    candidates
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, handle)| handle)
}

/// The unit direction on the screen in which a point moves when it moves along a direction in the world.
pub(super) fn screen_direction(lens: &Lens, point: DVec3, direction: DVec3) -> Option<DVec2> {
    let at = lens.project(point)?;
    (lens.project(point + direction * lens.pixel_size(at.depth))?.pixel - at.pixel).try_normalize()
}
