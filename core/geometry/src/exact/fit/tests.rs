use std::f64::consts::TAU;

use glam::{DAffine3, DQuat, DVec2, DVec3};

use super::*;
use crate::exact::{EdgeShape, FaceShape};

const TOLERANCE: FitTolerance = FitTolerance { distance: 1e-6, angle: 1e-3 };

fn placement(random: &mut fastrand::Rng) -> DAffine3 {
    let mut vector = || DVec3::from([0; 3].map(|_| random.f64() - 0.5));
    DAffine3::from_rotation_translation(DQuat::from_scaled_axis(vector() * 6.0), vector() * 1e3)
}

/// Fits a piece of the surface that a profile sweeps. The profile gives a point and its normal, as radius and height.
fn fit_revolved(place: DAffine3, sweep: f64, profile: impl Fn(f64) -> [DVec2; 2]) -> FaceShape {
    let sample = |index: u32| {
        let around = DVec2::from_angle(sweep * f64::from(index % 7) / 6.0);
        let [point, normal] =
            profile(f64::from(index / 7) / 6.0).map(|flat| (around * flat.x).extend(flat.y));
        SurfaceSample { point: place.transform_point3(point), normal: place.transform_vector3(normal) }
    };
    let samples = Vec::from_iter((0..49).map(sample));
    let points = Vec::from_iter(samples.iter().map(|sample| sample.point));
    fit_surface(&points, &samples, TOLERANCE, true).bounded_by(points.into_iter())
}

#[test]
fn pieces_of_simple_surfaces_are_recognised_wherever_they_lie() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let place = placement(&mut random);
        let sweep = 0.3 + random.f64() * 5.0;
        let side = if random.bool() { 1.0 } else { -1.0 };
        let start = random.f64() - 0.5;
        let arc = |ring: f64| {
            move |at: f64| {
                let away = DVec2::from_angle(start + at);
                [DVec2::X * ring + away * 2.5, away * side]
            }
        };
        let flat = fit_revolved(place, sweep, |at| [DVec2::new(1.0 + at, 3.0), DVec2::Y * side]);
        let FaceShape::Plane { normal, .. } = flat else { panic!("{flat:?}") };
        assert!(normal.abs_diff_eq(place.z_axis * side, 1e-9));

        let slope = DVec2::new(4.0, -1.0).normalize() * side;
        for (shape, name, radius) in [
            (
                fit_revolved(place, sweep, |at| [DVec2::new(3.175, 9.0 * at), DVec2::X * side]),
                "cylinder",
                3.175,
            ),
            (fit_revolved(place, sweep, |at| [DVec2::new(2.0 + at, 4.0 * at), slope]), "cone", 3.0),
            (fit_revolved(place, sweep, arc(0.0)), "sphere", 2.5),
            (fit_revolved(place, sweep, arc(12.0)), "torus", 12.0),
        ] {
            assert_eq!(shape.name(), name);
            assert!((shape.radius().unwrap() - radius).abs() < 1e-8, "{shape:?}");
            if let Some((origin, axis)) = shape.axis() {
                assert!(axis.cross(place.z_axis).length() < 1e-9, "{shape:?}");
                assert!((origin - place.translation).cross(axis).length() < 1e-7, "{shape:?}");
            }
        }
        let parabola = |at: f64| [DVec2::new(1.0 + at, at * at), DVec2::new(2.0 * at, -1.0).normalize()];
        assert_eq!(fit_revolved(place, sweep, parabola), FaceShape::Other);
    }
}

#[test]
fn lines_and_circles_are_told_from_other_curves() {
    let mut random = fastrand::Rng::with_seed(2);
    for sweep in [0.2, 3.0, TAU] {
        let place = placement(&mut random);
        let fit = |flat: &dyn Fn(f64) -> DVec2| {
            let point = |step: u32| place.transform_point3(flat(sweep * f64::from(step) / 12.0).extend(0.0));
            fit_curve(&Vec::from_iter((0..=12).map(point)), 1e-7)
        };
        assert_eq!(fit(&|at| DVec2::new(at, 2.0 * at)).name(), "line");
        assert!((fit(&|at| DVec2::from_angle(at) * 17.5).radius().unwrap() - 17.5).abs() < 1e-9);
        assert_eq!(fit(&|at| DVec2::from_angle(at) * DVec2::new(17.5, 12.0)), EdgeShape::Other);
    }
}
