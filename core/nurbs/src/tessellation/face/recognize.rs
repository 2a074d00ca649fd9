//! Tells which simple shape a face has, also where its surface is a spline or a sweep.

use pleach_geometry::glam::{DAffine3, DVec2};
use pleach_geometry::{FaceGeometry, FaceShape, FitTolerance, SurfaceSample, fit_surface};

use super::{FaceMesh, UvDomain};
use crate::geometry::{Elementary, SurfaceKind};
use crate::vectors::box_diagonal;

/// How many samples are fitted, along each parameter.
const SAMPLES: u32 = 6;
/// A surface has a shape if it stays within this fraction of the face's size from it.
const MAX_RELATIVE_DISTANCE: f64 = 1e-5;
/// A cylinder must also stay within this fraction of its radius.
const MAX_OVALITY: f64 = 1e-4;
const MAX_ANGLE: f64 = 1e-3;

/// The shape of the face within `bounds`, with the front of the unreversed surface. `gap` is how far the points of
/// its edges may lie from the surface.
pub(super) fn recognize(
    domain: &UvDomain,
    [min, max]: [DVec2; 2],
    mesh: &FaceMesh,
    gap: f64,
    area: f64,
) -> FaceGeometry {
    let surface = &domain.surface;
    let sample = |share: DVec2| {
        let uv = min + (max - min) * share;
        SurfaceSample { point: surface.point(uv), normal: surface.normal(uv) }
    };
    let middle = sample(DVec2::splat(0.5));
    let shape = match *surface.kind() {
        SurfaceKind::Plane(frame) => FaceShape::Plane {
            origin: frame.translation + frame.z_axis * surface.basis_offset(),
            normal: frame.z_axis,
        },
        SurfaceKind::Revolution { elementary: Some((frame, shape)), .. } if surface.basis_offset() == 0.0 => {
            shape_of(frame, shape, &middle)
        }
        _ => {
            // The samples stay off the bounds, where there may be a pole.
            let share = |index: u32| {
                (DVec2::new((index % SAMPLES).into(), (index / SAMPLES).into()) + 0.1)
                    / (f64::from(SAMPLES) - 0.8)
            };
            let samples = Vec::from_iter((0..SAMPLES * SAMPLES).map(share).map(sample));
            let points = Vec::from_iter(samples.iter().map(|sample| sample.point));
            let distance = box_diagonal(points.iter().copied()) * MAX_RELATIVE_DISTANCE;
            let shape = fit_surface(&points, &samples, FitTolerance { distance, angle: MAX_ANGLE }, true);
            // The mesh has points on any bump that the samples missed.
            let holds =
                mesh.points.iter().all(|&point| shape.distance_to(point).0.abs() <= 2.0 * distance + gap);
            // On a long face, the distance alone would hide that a bore is oval.
            let is_round = |radius: f64| {
                points.iter().all(|&point| shape.distance_to(point).0.abs() <= radius * MAX_OVALITY)
            };
            let is_cylinder = matches!(shape, FaceShape::Cylinder { .. });
            if holds && shape.radius().filter(|_| is_cylinder).is_none_or(is_round) {
                shape
            } else {
                FaceShape::Other
            }
        }
    };
    let is_concave = away_from_center(shape, &middle) < 0.0;
    FaceGeometry::new(shape.bounded_by(mesh.points.iter().copied()), area).with_concave(is_concave)
}

fn shape_of(frame: DAffine3, shape: Elementary, on_face: &SurfaceSample) -> FaceShape {
    let origin = frame.translation;
    let axis = frame.z_axis;
    match shape {
        Elementary::Cone { radius, half_angle } if half_angle != 0.0 => {
            let apex = origin - axis * (radius / half_angle.tan());
            let axis = axis * (on_face.point - apex).dot(axis).signum();
            FaceShape::Cone { apex, axis, half_angle: half_angle.abs(), radii: [0.0; 2] }
        }
        Elementary::Cone { radius: 0.0, .. } => FaceShape::Other,
        Elementary::Cylinder { radius } | Elementary::Cone { radius, .. } => {
            FaceShape::Cylinder { origin, axis, radius: radius.abs() }
        }
        Elementary::Sphere { radius } | Elementary::Torus { radius: 0.0, tube_radius: radius } => {
            FaceShape::Sphere { center: origin, radius }
        }
        Elementary::Torus { radius, tube_radius } => {
            FaceShape::Torus { center: origin, axis, radius: radius.abs(), tube_radius }
        }
    }
}

/// Positive if the sample's normal points away from the shape's axis or centre.
fn away_from_center(shape: FaceShape, sample: &SurfaceSample) -> f64 {
    let (distance, mut away) = shape.distance_to(sample.point);
    // The inner sheet of a torus that intersects itself is swept by the tube on the far side of the axis.
    if let FaceShape::Torus { center, axis, radius, tube_radius } = shape {
        let inner = FaceShape::Torus { center, axis, radius: -radius, tube_radius }.distance_to(sample.point);
        if inner.0.abs() < distance.abs() {
            away = inner.1;
        }
    }
    away.dot(sample.normal)
}
