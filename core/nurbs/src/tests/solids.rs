use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

use pleach_geometry::glam::{DAffine3, DVec3};

use super::{Fixture, at_height, axis_distance, fixtures, ring_distance};
use crate::{Curve, Knots, Surface, Tolerance};

pub(super) fn tube(fixture: &mut Fixture, [inner, outer]: [f64; 2], height: f64) {
    let [[a, b], [c, d]] = [0.0, height].map(|z| [inner, outer].map(|radius| fixture.circle_edge(radius, z)));
    let [bore, wall] =
        [inner, outer].map(|radius| Surface::cylinder(fixture.placement_with_random_seam(), radius).unwrap());
    fixture.face(&wall, &[&[b], &[d.reversed()]], move |point| axis_distance(point) - outer);
    fixture.face(&bore.reversed(), &[&[a.reversed()], &[c]], move |point| inner - axis_distance(point));
    fixture.horizontal_face(0.0, -1.0, &[&[a], &[b.reversed()]]);
    fixture.horizontal_face(height, 1.0, &[&[d], &[c.reversed()]]);
}

#[test]
fn a_tube_has_holes_a_reversed_face_and_loops_that_wind() {
    for mut fixture in fixtures() {
        let inner = fixture.random_between(0.5, 4.99);
        let height = fixture.random_between(0.1, 20.0);
        tube(&mut fixture, [inner, 5.0], height);
        let end = PI * (25.0 - inner * inner);
        let tessellation =
            fixture.assert_measures(2.0 * end + TAU * (5.0 + inner) * height, Some(end * height));

        let mesh = tessellation.mesh().unwrap();
        assert_eq!((mesh.listed_edges().len(), mesh.listed_vertices().len()), (4, 4));
        assert!(mesh.listed_edges().iter().all(|edge| {
            edge.indices.len() > 24
                && mesh.position(edge.indices[0]) == mesh.position(*edge.indices.last().unwrap())
        }));
    }
}

#[test]
fn a_seam_is_no_edge_of_the_mesh() {
    for mut fixture in fixtures() {
        let [foot, top] = [0.0, 8.0].map(|z| fixture.vertex([3.0, 0.0, z]));
        let [lower, upper] = [(foot, 0.0), (top, 8.0)].map(|(end, z)| {
            fixture.edge(&Curve::circle(fixture.placement * at_height(z), 3.0).unwrap(), [end; 2])
        });
        let seam = fixture.edge(
            &Curve::line(fixture.to_world([3.0, 0.0, 0.0]), fixture.placement.z_axis).unwrap(),
            [foot, top],
        );
        let wall = Surface::cylinder(fixture.placement_with_random_seam(), 3.0).unwrap();
        fixture.face(&wall, &[&[lower, seam, upper.reversed(), seam.reversed()]], |point| {
            axis_distance(point) - 3.0
        });
        fixture.horizontal_face(0.0, -1.0, &[&[lower.reversed()]]);
        fixture.horizontal_face(8.0, 1.0, &[&[upper]]);
        assert_eq!(
            fixture.assert_measures(66.0 * PI, Some(72.0 * PI)).mesh().unwrap().listed_edges().len(),
            2
        );
    }
}

#[test]
fn a_cone_ends_in_its_tip() {
    for mut fixture in fixtures() {
        let height = fixture.random_between(1.0, 30.0);
        let rim = fixture.circle_edge(4.0, 0.0);
        let slant = height.hypot(4.0);
        let side = Surface::cone(fixture.placement_with_random_seam(), 4.0, -(4.0 / height).atan()).unwrap();
        fixture.face(&side, &[&[rim]], move |point| {
            ((axis_distance(point) - 4.0) * height + point.z * 4.0) / slant
        });
        fixture.horizontal_face(0.0, -1.0, &[&[rim.reversed()]]);
        fixture.assert_measures(4.0 * PI * (4.0 + slant), Some(16.0 * PI * height / 3.0));
    }
}

#[test]
fn a_ball_is_cut_anywhere_across_its_poles_and_seam() {
    for mut fixture in fixtures() {
        // Every other cut runs through both poles.
        let (z, axes) = if fixture.seed % 2 == 0 {
            (0.0, DAffine3::from_rotation_x(FRAC_PI_2))
        } else {
            (fixture.random_between(-4.9, 4.9), fixture.random_rotation())
        };
        let rim = fixture.circle_edge((25.0 - z * z).sqrt(), z);
        let height = 5.0 - z;
        fixture.face(&Surface::sphere(fixture.placement * axes, 5.0).unwrap(), &[&[rim]], |point| {
            point.length() - 5.0
        });
        fixture.horizontal_face(z, -1.0, &[&[rim.reversed()]]);
        fixture.assert_measures(
            PI * (10.0 * height + 25.0 - z * z),
            Some(PI * height * height * (15.0 - height) / 3.0),
        );
    }
}

#[test]
fn a_void_faces_inward_whichever_way_the_faces_are_given() {
    for mut fixture in fixtures() {
        for (radius, outward) in [(5.0, 1.0), (3.0, -1.0)] {
            let sphere = Surface::sphere(fixture.placement * fixture.random_rotation(), radius).unwrap();
            let sphere = if fixture.random.bool() { sphere.reversed() } else { sphere };
            fixture.face(&sphere, &[], move |point| (point.length() - radius) * outward);
            fixture.brep.begin_void();
        }
        fixture.assert_measures(4.0 * PI * 34.0, Some(4.0 * PI * 98.0 / 3.0));
    }
}

#[test]
fn a_face_that_is_given_back_to_front_is_turned_over() {
    for mut fixture in fixtures() {
        let [lower, upper] = [0.0, 2.0].map(|z| fixture.circle_edge(3.0, z));
        fixture.face(
            &Surface::cylinder(fixture.placement, 3.0).unwrap(),
            &[&[lower], &[upper.reversed()]],
            |point| axis_distance(point) - 3.0,
        );
        fixture.face(&Surface::plane(fixture.placement).unwrap(), &[&[lower]], |point| -point.z);
        fixture.horizontal_face(2.0, 1.0, &[&[upper]]);
        fixture.assert_measures(30.0 * PI, Some(18.0 * PI));
    }
}

#[test]
fn a_whole_torus_needs_no_edge() {
    for mut fixture in fixtures() {
        let tube = fixture.random_between(0.5, 3.9);
        fixture.face(&Surface::torus(fixture.placement, 4.0, tube).unwrap(), &[], move |point| {
            ring_distance(point, 4.0) - tube
        });
        fixture.assert_measures(TAU * 4.0 * TAU * tube, Some(TAU * 4.0 * PI * tube * tube));
    }
}

#[test]
fn a_bend_of_a_pipe_winds_round_the_tube() {
    for mut fixture in fixtures() {
        let angle = fixture.random_between(0.2, 6.1);
        let [start, end] = [(0.0, 1.0), (angle, -1.0)].map(|(angle, out)| {
            let local = DAffine3::from_rotation_z(angle)
                * DAffine3::from_translation(DVec3::X * 4.0)
                * DAffine3::from_rotation_x(FRAC_PI_2 * out);
            let rim = fixture.closed_edge(&Curve::circle(fixture.placement * local, 1.5).unwrap());
            fixture.face(&Surface::plane(fixture.placement * local).unwrap(), &[&[rim]], move |point| {
                point.dot(local.z_axis)
            });
            rim.reversed()
        });
        let torus = Surface::torus(fixture.placement_with_random_seam(), 4.0, 1.5).unwrap();
        fixture.face(&torus, &[&[start], &[end]], |point| ring_distance(point, 4.0) - 1.5);
        fixture.assert_measures(12.0 * PI * angle + 4.5 * PI, Some(9.0 * PI * angle));
    }
}

#[test]
fn what_two_crossing_cylinders_share_has_faces_that_end_in_points() {
    for mut fixture in fixtures() {
        let ends = [-3.0, 3.0].map(|z| fixture.vertex([0.0, 0.0, z]));
        let about = |quarters: usize, more: f64| {
            fixture.placement * DAffine3::from_rotation_z(quarters as f64 * FRAC_PI_2 + more)
        };
        let ribs = [0, 1, 2, 3].map(|at| {
            Curve::ellipse(about(at, -FRAC_PI_4) * DAffine3::from_rotation_x(FRAC_PI_2), [3.0 * SQRT_2, 3.0])
                .unwrap()
        });
        let walls = [0, 1, 2, 3]
            .map(|at| Surface::cylinder(about(at, 0.0) * DAffine3::from_rotation_x(FRAC_PI_2), 3.0).unwrap());
        let ribs = ribs.map(|rib| fixture.edge(&rib, ends));
        for (at, wall) in walls.iter().enumerate() {
            fixture.face(wall, &[&[ribs[(at + 1) % 4], ribs[at].reversed()]], move |point| {
                point[at % 2].hypot(point.z) - 3.0
            });
        }
        fixture.assert_measures(16.0 * 9.0, Some(16.0 * 27.0 / 3.0));
    }
}

#[test]
fn a_rational_spline_that_closes_and_has_poles_is_a_ball() {
    let square =
        [[1., 0.], [1., 1.], [0., 1.], [-1., 1.], [-1., 0.], [-1., -1.], [0., -1.], [1., -1.], [1., 0.]];
    let meridian = [[0., -5.], [5., -5.], [5., 0.], [5., 5.], [0., 5.]];
    let weights = Vec::from_iter((0..45).map(|at| FRAC_1_SQRT_2.powi(at / 5 % 2 + at % 5 % 2)));
    let knots = [vec![0., 0., 0., 1., 1., 2., 2., 3., 3., 4., 4., 4.], vec![0., 0., 0., 1., 1., 2., 2., 2.]]
        .map(|values| Knots::new(2, values).unwrap());
    for mut fixture in fixtures() {
        let axes = fixture.random_rotation();
        let offset = [0.0, -1.0][fixture.seed as usize / 2 % 2];
        let net = square.map(|[x, y]| {
            meridian
                .map(|[out, z]| (fixture.placement * axes).transform_point3(DVec3::new(x * out, y * out, z)))
        });
        let ball = Surface::spline(knots.clone(), net.as_flattened(), Some(&weights))
            .unwrap()
            .offset(offset)
            .unwrap();
        let radius = 5.0 + offset;
        let distance = move |point: DVec3| point.length() - radius;
        let great = PI * radius * radius;
        if fixture.seed % 2 == 0 {
            fixture.face(&ball, &[], distance);
            fixture.assert_measures(4.0 * great, Some(great * radius * 4.0 / 3.0));
        } else {
            let rim = fixture.circle_edge(radius, 0.0);
            fixture.face(&ball, &[&[rim]], distance);
            fixture.horizontal_face(0.0, -1.0, &[&[rim.reversed()]]);
            fixture.assert_measures(3.0 * great, Some(great * radius * 2.0 / 3.0));
        }
    }
}

#[test]
fn a_turned_parabola_is_a_bowl() {
    for mut fixture in fixtures() {
        let profile = [[4., 0., 0.], [2., 0., 8.], [0., 0., 8.]].map(|point| fixture.to_world(point));
        let profile = Curve::spline(Knots::clamped(2, 3).unwrap(), &profile, None).unwrap();
        let rim = fixture.circle_edge(4.0, 0.0);
        let dome =
            Surface::revolution(&profile, fixture.placement.translation, fixture.placement.z_axis).unwrap();
        fixture.face(&dome, &[&[rim]], |point| {
            (point.z - 8.0 + axis_distance(point).powi(2) / 2.0) / axis_distance(point).hypot(1.0)
        });
        fixture.horizontal_face(0.0, -1.0, &[&[rim.reversed()]]);
        fixture.assert_measures(TAU / 3.0 * (17f64.powf(1.5) - 1.0) + 16.0 * PI, Some(64.0 * PI));
    }
}

#[test]
fn the_angle_keeps_a_small_hole_round_and_a_share_fits_every_size() {
    let chords = |size: f64, tolerance: Tolerance| {
        let mut fixture = Fixture::new(0);
        tube(&mut fixture, [size / 1000.0, size], size);
        let tessellation = fixture.brep.tessellate(tolerance).unwrap();
        let mut edges = tessellation.mesh().unwrap().listed_edges().to_vec();
        edges.sort_by_key(|edge| edge.id);
        [0, 1].map(|at| edges[at].indices.len() - 1)
    };
    let [bore, wall] = chords(1.0, Tolerance::default());
    // Fewer than 41 chords would stray by more than a thousandth of the diagonal, which is 3.
    assert!((24..=26).contains(&bore) && (41..=64).contains(&wall), "{bore} {wall}");
    assert_eq!([1e-9, 1e12].map(|size| chords(size, Tolerance::default())), [[bore, wall]; 2]);
    let fine = chords(1.0, Tolerance::default().with_angle(2f64.to_radians()).unwrap());
    assert!(fine.iter().all(|count| (180..190).contains(count)), "{fine:?}");
}
