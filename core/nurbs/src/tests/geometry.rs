use std::f64::consts::{FRAC_PI_2, PI};

use pleach_geometry::glam::{DAffine3, DVec2, DVec3};

use super::fixtures;
use crate::{Curve, Knots, Surface};

/// The recursive definition of a basis function.
fn basis(knots: &[f64], degree: usize, at: f64) -> f64 {
    if degree == 0 {
        return f64::from(knots[0] <= at && at < knots[1]);
    }
    let share = |from: f64, to: f64| if from == to { 0.0 } else { (at - from) / (to - from) };
    share(knots[0], knots[degree]) * basis(knots, degree - 1, at)
        + share(knots[degree + 1], knots[1]) * basis(&knots[1..], degree - 1, at)
}

#[test]
fn a_rational_spline_follows_the_definition() {
    for mut fixture in fixtures() {
        let degree = fixture.random.usize(1..7);
        let count = degree + fixture.random.usize(2..9);
        let mut knots = Vec::from_iter((0..=count + degree).map(|_| fixture.random_between(-3.0, 8.0)));
        knots[0] = knots[1];
        knots.sort_by(f64::total_cmp);
        let points = Vec::from_iter(
            (0..count).map(|at| DVec3::new(at as f64 * 2.0, fixture.random.f64(), fixture.random.f64())),
        );
        let weights = Vec::from_iter((0..count).map(|_| fixture.random_between(0.3, 3.0)));
        let defined = |at: f64| {
            let sum = (0..count)
                .map(|index| points[index].extend(1.0) * weights[index] * basis(&knots[index..], degree, at));
            sum.reduce(|a, b| a + b).unwrap().project()
        };
        let curve =
            Curve::spline(Knots::new(degree, knots.clone()).unwrap(), &points, Some(&weights)).unwrap();
        assert_eq!(curve.range(), knots[degree]..=knots[count]);
        for _ in 0..20 {
            let at = fixture.random_between(knots[degree] + 1e-6, knots[count] - 1e-6);
            let slope = (defined(at + 1e-7) - defined(at - 1e-7)) / 2e-7;
            assert!(curve.point(at).abs_diff_eq(defined(at), 1e-12), "{}", fixture.seed);
            assert!(curve.tangent(at).normalize().abs_diff_eq(slope.normalize(), 1e-5), "{}", fixture.seed);
            assert!(
                curve.point(curve.parameter_of(defined(at))).abs_diff_eq(defined(at), 1e-6),
                "{}",
                fixture.seed
            );
        }
    }
}

#[test]
fn pieces_of_a_closed_curve_go_on_round_and_backwards() {
    let circle = Curve::circle(DAffine3::IDENTITY, 1.0).unwrap();
    let [right, back] =
        [[1.5, 2.5], [0.5, -0.5]].map(|[from, to]| circle.trimmed(from * PI, to * PI).unwrap());
    assert!(!right.is_closed());
    let both = Curve::chain([right, back]).unwrap();
    assert!(both.is_closed() && both.range() == (0.0..=2.0));
    for (at, point) in [(0.0, DVec3::NEG_Y), (0.5, DVec3::X), (1.0, DVec3::Y), (1.5, DVec3::X)] {
        assert!(both.point(at).abs_diff_eq(point, 1e-12), "{at}");
    }
}

#[test]
fn a_surface_has_a_normal_at_its_pole_and_is_offset_towards_its_front() {
    let ball = Surface::sphere(DAffine3::IDENTITY, 2.0).unwrap();
    let top = DVec2::new(1.0, FRAC_PI_2);
    assert!(
        ball.normal(top).abs_diff_eq(DVec3::Z, 1e-4)
            && ball.reversed().normal(top).abs_diff_eq(DVec3::NEG_Z, 1e-4)
    );
    let [larger, smaller] =
        [ball.clone(), ball.reversed()].map(|ball| ball.offset(0.5).unwrap().point(DVec2::ZERO));
    assert!(larger.abs_diff_eq(DVec3::X * 2.5, 1e-12) && smaller.abs_diff_eq(DVec3::X * 1.5, 1e-12));
}
