//! The normals give a first guess at each kind of shape, and least squares then fit that guess to the points.

use glam::{DMat3, DVec2, DVec3};

use super::least_squares::{circle_through, least_eigenvector, minimize};
use super::{FitTolerance, MAX_RELATIVE_RADIUS, simplest_within, without_noise};
use crate::exact::mass::outer;
use crate::exact::shapes::FaceShape;
use crate::spatial::Aabb;

/// The fit uses about this many points, and the result is then checked against all.
const MAX_FITTED_POINTS: usize = 128;
/// A guess whose normals are off by more than this many times the tolerance is not worth fitting.
const GUESS_SLACK: f64 = 10.0;

/// A point on or near a surface, and the unit normal there.
#[derive(Debug, Clone, Copy)]
pub struct SurfaceSample {
    /// The point.
    pub point: DVec3,
    /// The normal, which points to the front.
    pub normal: DVec3,
}

/// The simplest shape that passes through the `points` and has the normals of the `samples`. A round shape is tried
/// only if `may_be_round`. A cone's radii are left at zero.
pub fn fit_surface(
    points: &[DVec3],
    samples: &[SurfaceSample],
    tolerance: FitTolerance,
    may_be_round: bool,
) -> FaceShape {
    // The work is done in a space in which the face has unit size.
    let aabb = Aabb::around(points.iter().copied());
    let size = aabb.size().length();
    if samples.is_empty() || !size.is_normal() {
        return FaceShape::Other;
    }
    let scaled = |point: DVec3| (point - aabb.center()) / size;
    let points = Vec::from_iter(points.iter().copied().map(scaled));
    let samples =
        Vec::from_iter(samples.iter().map(|each| SurfaceSample { point: scaled(each.point), ..*each }));
    // An odd stride does not fall in step with the rows of a regular mesh as easily.
    let some = Vec::from_iter(points.iter().copied().step_by((points.len() / MAX_FITTED_POINTS) | 1));
    let has_normals = |shape: &FaceShape, angle: f64| {
        let agrees =
            |each: &SurfaceSample| shape.distance_to(each.point).1.cross(each.normal).length() <= angle;
        is_plausible(shape) && samples.iter().all(agrees)
    };

    let guesses: [fn(&[SurfaceSample]) -> FaceShape; 5] = [plane, cylinder, cone, sphere, torus];
    for guess in
        guesses.iter().take(if may_be_round { guesses.len() } else { 1 }).map(|guess| guess(&samples))
    {
        if !has_normals(&guess, tolerance.angle * GUESS_SLACK) {
            continue;
        }
        let shape_of = |numbers: &[f64]| normalized(guess.with_numbers(numbers));
        let residuals = |numbers: &[f64]| {
            let shape = shape_of(numbers);
            some.iter().map(|&point| shape.distance_to(point).0).collect()
        };
        let shape = shape_of(&minimize(guess.numbers(), residuals));
        let error = points.iter().map(|&point| shape.distance_to(point).0.abs()).fold(0.0, f64::max);
        if error * size <= tolerance.distance && has_normals(&shape, tolerance.angle) {
            return restored(shape, aabb.center(), size, error);
        }
    }
    FaceShape::Other
}

fn is_plausible(shape: &FaceShape) -> bool {
    let is_near = |number: &f64| number.abs() < MAX_RELATIVE_RADIUS;
    shape.validate().is_ok() && shape.numbers().iter().all(is_near)
}

fn normalized(mut shape: FaceShape) -> FaceShape {
    if let FaceShape::Plane { normal: direction, .. }
    | FaceShape::Cylinder { axis: direction, .. }
    | FaceShape::Cone { axis: direction, .. }
    | FaceShape::Torus { axis: direction, .. } = &mut shape
    {
        *direction = direction.normalize();
    }
    shape
}

/// Takes a shape back from the space of unit size. `error` is in that space.
fn restored(shape: FaceShape, middle: DVec3, size: f64, error: f64) -> FaceShape {
    let place = |point: DVec3| middle + point * size;
    let length = |length: f64| simplest_within(length * size, 2.0 * error * size);
    let clean = |direction: DVec3| without_noise(direction, error);
    // An axis has no sense of its own, so parallel faces are given the same.
    let upward = |axis: DVec3| clean(axis * axis[axis.abs().max_position()].signum());
    match shape {
        FaceShape::Plane { origin, normal } => {
            FaceShape::Plane { origin: place(origin), normal: clean(normal) }
        }
        FaceShape::Cylinder { origin, axis, radius } => FaceShape::Cylinder {
            origin: place(origin.reject_from_normalized(axis)),
            axis: upward(axis),
            radius: length(radius),
        },
        FaceShape::Cone { apex, axis, half_angle, .. } => {
            FaceShape::Cone { apex: place(apex), axis: clean(axis), half_angle, radii: [0.0; 2] }
        }
        FaceShape::Sphere { center, radius } => {
            FaceShape::Sphere { center: place(center), radius: length(radius) }
        }
        FaceShape::Torus { center, axis, radius, tube_radius } => FaceShape::Torus {
            center: place(center),
            axis: upward(axis),
            radius: length(radius),
            tube_radius: length(tube_radius),
        },
        FaceShape::Other => FaceShape::Other,
    }
}

fn mean(samples: &[SurfaceSample], value: impl Fn(&SurfaceSample) -> DVec3) -> DVec3 {
    samples.iter().map(value).sum::<DVec3>() / samples.len() as f64
}

fn scatter(samples: &[SurfaceSample], value: impl Fn(&SurfaceSample) -> DVec3) -> DMat3 {
    samples.iter().map(|each| outer(value(each))).sum()
}

fn plane(samples: &[SurfaceSample]) -> FaceShape {
    let normal = mean(samples, |each| each.normal).normalize();
    FaceShape::Plane { origin: mean(samples, |each| each.point), normal }
}

/// The centre and the radius with which each point, once `flatten`ed, is the centre plus the radius times its normal.
fn center_of_normals(samples: &[SurfaceSample], flatten: impl Fn(DVec3) -> DVec3) -> (DVec3, f64) {
    let point = mean(samples, |each| flatten(each.point));
    let normal = mean(samples, |each| each.normal);
    let covariance: f64 = samples.iter().map(|each| flatten(each.point).dot(each.normal - normal)).sum();
    let radius = covariance / samples.iter().map(|each| each.normal.distance_squared(normal)).sum::<f64>();
    (point - normal * radius, radius.abs())
}

/// A cylinder's normals are perpendicular to its axis.
fn cylinder(samples: &[SurfaceSample]) -> FaceShape {
    let axis = least_eigenvector(&scatter(samples, |each| each.normal));
    let (origin, radius) = center_of_normals(samples, |point| point.reject_from_normalized(axis));
    FaceShape::Cylinder { origin, axis, radius }
}

/// A cone's normals all make one angle with its axis, and its tangent planes meet in its apex.
fn cone(samples: &[SurfaceSample]) -> FaceShape {
    let normal = mean(samples, |each| each.normal);
    let axis = least_eigenvector(&scatter(samples, |each| each.normal - normal));
    let offsets: DVec3 = samples.iter().map(|each| each.normal * each.normal.dot(each.point)).sum();
    let apex = scatter(samples, |each| each.normal).inverse() * offsets;
    let axis = axis * (mean(samples, |each| each.point) - apex).dot(axis).signum();
    FaceShape::Cone { apex, axis, half_angle: normal.dot(axis).abs().asin(), radii: [0.0; 2] }
}

fn sphere(samples: &[SurfaceSample]) -> FaceShape {
    let (center, radius) = center_of_normals(samples, |point| point);
    FaceShape::Sphere { center, radius }
}

/// Every normal of a surface of revolution meets its axis. In Plücker coordinates that is linear in the axis's
/// direction and its moment, and eliminating the moment leaves an eigenproblem for the direction.
fn torus(samples: &[SurfaceSample]) -> FaceShape {
    let moment = |each: &SurfaceSample| each.point.cross(each.normal);
    let mixed = |each: &SurfaceSample| {
        DMat3::from_cols_array_2d(&moment(each).to_array().map(|m| (each.normal * m).into()))
    };
    let mixed: DMat3 = samples.iter().map(mixed).sum();
    let to_moment = -(scatter(samples, |each| each.normal).inverse() * mixed);
    let reduced = scatter(samples, moment) + mixed.transpose() * to_moment;
    if !reduced.is_finite() {
        return FaceShape::Other;
    }
    let axis = least_eigenvector(&reduced);
    let origin = axis.cross(to_moment * axis);
    let in_meridian = |each: &SurfaceSample| {
        let offset = each.point - origin;
        DVec2::new(offset.reject_from_normalized(axis).length(), offset.dot(axis))
    };
    let (ring, tube_radius) = circle_through(samples.iter().map(in_meridian));
    FaceShape::Torus { center: origin + axis * ring.y, axis, radius: ring.x, tube_radius }
}

impl FaceShape {
    /// The same shape, but a cone gets the radii of the face that has these points.
    #[doc(hidden)]
    #[must_use]
    pub fn bounded_by(mut self, points: impl Iterator<Item = DVec3>) -> Self {
        if let Self::Cone { apex, axis, radii, .. } = &mut self {
            let all = points.map(|point| (point - *apex).reject_from_normalized(*axis).length());
            let [small, large] = all
                .fold([f64::INFINITY, 0.0], |[small, large], radius| [radius.min(small), radius.max(large)]);
            let noise = large * 1e-10;
            *radii = [small.min(large), large]
                .map(|radius| if radius < noise { 0.0 } else { simplest_within(radius, noise) });
        }
        self
    }
}
