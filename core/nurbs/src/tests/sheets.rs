use std::f64::consts::{PI, TAU};

use pleach_geometry::glam::{DAffine3, DVec3};

use super::{from_axis, from_tube, lifted, samples};
use crate::{Curve, Surface};

#[test]
fn holes_in_a_cylinder_may_lie_on_the_seam_and_leave_no_straight_way_past() {
    for mut sample in samples() {
        let wall = Surface::cylinder(sample.frame, 3.0).unwrap();
        let start = sample.between(0.0, TAU);
        let [lower, upper] = [0.0, 9.0].map(|z| sample.ring(3.0, z));
        let [a, b] = [(start, 1.0), (start + PI, 5.0)]
            .map(|(u, v)| sample.window(&wall, [u, u + 4.0], [v, v + 3.0]).reversed());
        sample.face(&wall, &[&[a], &[upper.reversed()], &[b], &[lower]], |point| from_axis(point) - 3.0);
        sample.assert_measures(54.0 * PI - 72.0, None);
    }
}

#[test]
fn one_loop_on_a_torus_is_a_patch_or_a_hole_by_its_direction() {
    for mut sample in samples() {
        let torus = Surface::torus(sample.frame, 5.0, 2.0).unwrap();
        let [u, v] =
            [0; 2].map(|_| sample.between(-PI, PI)).map(|start| [start, start + sample.between(1.0, 5.0)]);
        let outline = sample.window(&torus, u, v);
        let is_hole = sample.seed % 2 == 0;
        let patch = 2.0 * (u[1] - u[0]) * (5.0 * (v[1] - v[0]) + 2.0 * (v[1].sin() - v[0].sin()));
        sample.face(&torus, &[&[if is_hole { outline.reversed() } else { outline }]], |point| {
            from_tube(point, 5.0) - 2.0
        });
        sample.assert_measures(if is_hole { 10.0 * TAU * TAU - patch } else { patch }, None);
    }
}

#[test]
fn two_rings_on_a_torus_bound_either_band() {
    for mut sample in samples() {
        let [lower, upper] = [-2.0, 2.0].map(|z| sample.ring(5.0, z));
        let is_outer = sample.seed % 2 == 0;
        let [first, second] = if is_outer { [lower, upper] } else { [upper, lower] };
        sample.face(
            &Surface::torus(sample.frame, 5.0, 2.0).unwrap(),
            &[&[first], &[second.reversed()]],
            |point| from_tube(point, 5.0) - 2.0,
        );
        sample.assert_measures(2.0 * TAU * (5.0 * PI + if is_outer { 4.0 } else { -4.0 }), None);
    }
}

#[test]
fn an_extruded_circle_is_cut_at_a_slant() {
    for mut sample in samples() {
        let tilt = sample.between(0.0, 1.1);
        let rim = sample.ring(3.0, 0.0);
        let cut = Curve::ellipse(
            sample.frame * lifted(7.0) * DAffine3::from_rotation_y(tilt),
            [3.0 / tilt.cos(), 3.0],
        )
        .unwrap();
        let cut = sample.closed(&cut);
        let profile = Curve::circle(sample.spun(), 3.0).unwrap();
        let wall = Surface::extrusion(&profile, sample.frame.z_axis * 0.01).unwrap();
        sample.face(&wall, &[&[rim], &[cut.reversed()]], |point| from_axis(point) - 3.0);
        sample.assert_measures(42.0 * PI, None);
    }
}

#[test]
fn a_line_closes_a_parabola_and_a_hyperbola() {
    for mut sample in samples() {
        let (arc, area) = match sample.seed % 2 {
            0 => (Curve::parabola(sample.frame, 0.8), 2.0 / 3.0 * 5.0 * 8.0),
            _ => (Curve::hyperbola(sample.frame, [3.0, 3.0]), 20.0 - 9.0 * 3f64.ln()),
        };
        let ends = [4.0, -4.0].map(|y| sample.vertex([5.0, y, 0.0]));
        let line =
            Curve::line(sample.placed([5.0, 0.0, 0.0]), sample.frame.transform_vector3(DVec3::Y)).unwrap();
        let [arc, line] = [arc.unwrap(), line].map(|curve| sample.edge(&curve, ends));
        sample.level(0.0, 1.0, &[&[arc, line.reversed()]]);
        sample.assert_measures(area, None);
    }
}

#[test]
fn a_plate_keeps_holes_that_all_but_touch_its_rim() {
    for mut sample in samples() {
        let rim = sample.ring(10.0, 0.0);
        let holes = [0.0, 1.0, 2.0, 3.0, 4.0].map(|angle| {
            let place = sample.frame
                * DAffine3::from_rotation_z(angle)
                * DAffine3::from_translation(DVec3::X * 8.999);
            [sample.closed(&Curve::circle(place, 1.0).unwrap()).reversed()]
        });
        sample.level(0.0, 1.0, &Vec::from_iter(holes.iter().chain([&[rim]]).map(|uses| &uses[..])));
        sample.assert_measures(95.0 * PI, None);
    }
}
