use std::f64::consts::{PI, TAU};

use pleach_geometry::glam::{DAffine3, DVec3};

use super::{at_height, axis_distance, fixtures, ring_distance};
use crate::{Curve, Surface};

#[test]
fn holes_in_a_cylinder_may_lie_on_the_seam_and_leave_no_straight_way_past() {
    for mut fixture in fixtures() {
        let wall = Surface::cylinder(fixture.placement, 3.0).unwrap();
        let start = fixture.random_between(0.0, TAU);
        let [lower, upper] = [0.0, 9.0].map(|z| fixture.circle_edge(3.0, z));
        let [a, b] = [(start, 1.0), (start + PI, 5.0)]
            .map(|(u, v)| fixture.uv_rectangle(&wall, [u, u + 4.0], [v, v + 3.0]).reversed());
        fixture.face(&wall, &[&[a], &[upper.reversed()], &[b], &[lower]], |point| axis_distance(point) - 3.0);
        fixture.assert_measures(54.0 * PI - 72.0, None);
    }
}

#[test]
fn one_loop_on_a_torus_is_a_patch_or_a_hole_by_its_direction() {
    for mut fixture in fixtures() {
        let torus = Surface::torus(fixture.placement, 5.0, 2.0).unwrap();
        let [u, v] = [0; 2]
            .map(|_| fixture.random_between(-PI, PI))
            .map(|start| [start, start + fixture.random_between(1.0, 5.0)]);
        let outline = fixture.uv_rectangle(&torus, u, v);
        let is_hole = fixture.seed % 2 == 0;
        let patch = 2.0 * (u[1] - u[0]) * (5.0 * (v[1] - v[0]) + 2.0 * (v[1].sin() - v[0].sin()));
        fixture.face(&torus, &[&[if is_hole { outline.reversed() } else { outline }]], |point| {
            ring_distance(point, 5.0) - 2.0
        });
        fixture.assert_measures(if is_hole { 10.0 * TAU * TAU - patch } else { patch }, None);
    }
}

#[test]
fn two_rings_on_a_torus_bound_either_band() {
    for mut fixture in fixtures() {
        let [lower, upper] = [-2.0, 2.0].map(|z| fixture.circle_edge(5.0, z));
        let is_outer = fixture.seed % 2 == 0;
        let [first, second] = if is_outer { [lower, upper] } else { [upper, lower] };
        fixture.face(
            &Surface::torus(fixture.placement, 5.0, 2.0).unwrap(),
            &[&[first], &[second.reversed()]],
            |point| ring_distance(point, 5.0) - 2.0,
        );
        fixture.assert_measures(2.0 * TAU * (5.0 * PI + if is_outer { 4.0 } else { -4.0 }), None);
    }
}

#[test]
fn an_extruded_circle_is_cut_at_a_slant() {
    for mut fixture in fixtures() {
        let tilt = fixture.random_between(0.0, 1.1);
        let rim = fixture.circle_edge(3.0, 0.0);
        let cut = Curve::ellipse(
            fixture.placement * at_height(7.0) * DAffine3::from_rotation_y(tilt),
            [3.0 / tilt.cos(), 3.0],
        )
        .unwrap();
        let cut = fixture.closed_edge(&cut);
        let profile = Curve::circle(fixture.placement_with_random_seam(), 3.0).unwrap();
        let wall = Surface::extrusion(&profile, fixture.placement.z_axis * 0.01).unwrap();
        fixture.face(&wall, &[&[rim], &[cut.reversed()]], |point| axis_distance(point) - 3.0);
        fixture.assert_measures(42.0 * PI, None);
    }
}

#[test]
fn a_line_closes_a_parabola_and_a_hyperbola() {
    for mut fixture in fixtures() {
        let (arc, area) = match fixture.seed % 2 {
            0 => (Curve::parabola(fixture.placement, 0.8), 2.0 / 3.0 * 5.0 * 8.0),
            _ => (Curve::hyperbola(fixture.placement, [3.0, 3.0]), 20.0 - 9.0 * 3f64.ln()),
        };
        let ends = [4.0, -4.0].map(|y| fixture.vertex([5.0, y, 0.0]));
        let line =
            Curve::line(fixture.to_world([5.0, 0.0, 0.0]), fixture.placement.transform_vector3(DVec3::Y))
                .unwrap();
        let [arc, line] = [arc.unwrap(), line].map(|curve| fixture.edge(&curve, ends));
        fixture.horizontal_face(0.0, 1.0, &[&[arc, line.reversed()]]);
        fixture.assert_measures(area, None);
    }
}

#[test]
fn a_plate_keeps_holes_that_all_but_touch_its_rim() {
    for mut fixture in fixtures() {
        let rim = fixture.circle_edge(10.0, 0.0);
        let holes = [0.0, 1.0, 2.0, 3.0, 4.0].map(|angle| {
            let place = fixture.placement
                * DAffine3::from_rotation_z(angle)
                * DAffine3::from_translation(DVec3::X * 8.999);
            [fixture.closed_edge(&Curve::circle(place, 1.0).unwrap()).reversed()]
        });
        fixture.horizontal_face(
            0.0,
            1.0,
            &Vec::from_iter(holes.iter().chain([&[rim]]).map(|uses| &uses[..])),
        );
        fixture.assert_measures(95.0 * PI, None);
    }
}
