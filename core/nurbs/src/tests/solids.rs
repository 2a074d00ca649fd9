use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

use pleach_geometry::enclosed_volume;
use pleach_geometry::glam::{DAffine3, DVec3};

use super::{Sample, from_axis, from_tube, lifted, samples};
use crate::{Curve, Knots, Surface, Tolerance};

fn tube(sample: &mut Sample, [inner, outer]: [f64; 2], height: f64) {
    let [[a, b], [c, d]] = [0.0, height].map(|z| [inner, outer].map(|radius| sample.ring(radius, z)));
    let [bore, wall] = [inner, outer].map(|radius| Surface::cylinder(sample.spun(), radius).unwrap());
    sample.face(&wall, &[&[b], &[d.reversed()]], move |point| from_axis(point) - outer);
    sample.face(&bore.reversed(), &[&[a.reversed()], &[c]], move |point| inner - from_axis(point));
    sample.level(0.0, -1.0, &[&[a], &[b.reversed()]]);
    sample.level(height, 1.0, &[&[d], &[c.reversed()]]);
}

#[test]
fn a_tube_has_holes_a_reversed_face_and_loops_that_wind() {
    for mut sample in samples() {
        let inner = sample.between(0.5, 4.99);
        let height = sample.between(0.1, 20.0);
        tube(&mut sample, [inner, 5.0], height);
        let end = PI * (25.0 - inner * inner);
        let tessellation =
            sample.assert_measures(2.0 * end + TAU * (5.0 + inner) * height, Some(end * height));

        let mesh = tessellation.mesh().unwrap();
        assert_eq!((mesh.listed_edges().len(), mesh.listed_vertices().len()), (4, 4));
        assert!(mesh.listed_edges().iter().all(|edge| {
            edge.indices.len() > 24
                && mesh.position(edge.indices[0]) == mesh.position(*edge.indices.last().unwrap())
        }));
        let halves = tessellation.meshes_by(|face| face % 2);
        let [(0, even), (1, odd)] = &halves[..] else { panic!("{halves:?}") };
        assert_eq!(enclosed_volume(&[even]), None);
        assert!(
            (enclosed_volume(&[even, odd]).unwrap() / enclosed_volume(&[mesh]).unwrap() - 1.0).abs() < 1e-6
        );
    }
}

#[test]
fn a_seam_is_no_edge_of_the_mesh() {
    for mut sample in samples() {
        let [foot, top] = [0.0, 8.0].map(|z| sample.vertex([3.0, 0.0, z]));
        let [lower, upper] = [(foot, 0.0), (top, 8.0)]
            .map(|(end, z)| sample.edge(&Curve::circle(sample.frame * lifted(z), 3.0).unwrap(), [end; 2]));
        let seam = sample
            .edge(&Curve::line(sample.placed([3.0, 0.0, 0.0]), sample.frame.z_axis).unwrap(), [foot, top]);
        let wall = Surface::cylinder(sample.spun(), 3.0).unwrap();
        sample.face(&wall, &[&[lower, seam, upper.reversed(), seam.reversed()]], |point| {
            from_axis(point) - 3.0
        });
        sample.level(0.0, -1.0, &[&[lower.reversed()]]);
        sample.level(8.0, 1.0, &[&[upper]]);
        assert_eq!(
            sample.assert_measures(66.0 * PI, Some(72.0 * PI)).mesh().unwrap().listed_edges().len(),
            2
        );
    }
}

#[test]
fn a_cone_ends_in_its_tip() {
    for mut sample in samples() {
        let height = sample.between(1.0, 30.0);
        let rim = sample.ring(4.0, 0.0);
        let slant = height.hypot(4.0);
        let side = Surface::cone(sample.spun(), 4.0, -(4.0 / height).atan()).unwrap();
        sample
            .face(&side, &[&[rim]], move |point| ((from_axis(point) - 4.0) * height + point.z * 4.0) / slant);
        sample.level(0.0, -1.0, &[&[rim.reversed()]]);
        sample.assert_measures(4.0 * PI * (4.0 + slant), Some(16.0 * PI * height / 3.0));
    }
}

#[test]
fn a_ball_is_cut_anywhere_across_its_poles_and_seam() {
    for mut sample in samples() {
        // Every other cut runs through both poles.
        let (z, axes) = if sample.seed % 2 == 0 {
            (0.0, DAffine3::from_rotation_x(FRAC_PI_2))
        } else {
            (sample.between(-4.9, 4.9), sample.turn())
        };
        let rim = sample.ring((25.0 - z * z).sqrt(), z);
        let height = 5.0 - z;
        sample.face(&Surface::sphere(sample.frame * axes, 5.0).unwrap(), &[&[rim]], |point| {
            point.length() - 5.0
        });
        sample.level(z, -1.0, &[&[rim.reversed()]]);
        sample.assert_measures(
            PI * (10.0 * height + 25.0 - z * z),
            Some(PI * height * height * (15.0 - height) / 3.0),
        );
    }
}

#[test]
fn a_void_faces_inward_whichever_way_the_faces_are_given() {
    for mut sample in samples() {
        for (radius, outward) in [(5.0, 1.0), (3.0, -1.0)] {
            let sphere = Surface::sphere(sample.frame * sample.turn(), radius).unwrap();
            let sphere = if sample.random.bool() { sphere.reversed() } else { sphere };
            sample.face(&sphere, &[], move |point| (point.length() - radius) * outward);
            sample.brep.begin_void();
        }
        sample.assert_measures(4.0 * PI * 34.0, Some(4.0 * PI * 98.0 / 3.0));
    }
}

#[test]
fn a_face_that_is_given_back_to_front_is_turned_over() {
    for mut sample in samples() {
        let [lower, upper] = [0.0, 2.0].map(|z| sample.ring(3.0, z));
        sample.face(
            &Surface::cylinder(sample.frame, 3.0).unwrap(),
            &[&[lower], &[upper.reversed()]],
            |point| from_axis(point) - 3.0,
        );
        sample.face(&Surface::plane(sample.frame).unwrap(), &[&[lower]], |point| -point.z);
        sample.level(2.0, 1.0, &[&[upper]]);
        sample.assert_measures(30.0 * PI, Some(18.0 * PI));
    }
}

#[test]
fn a_whole_torus_needs_no_edge() {
    for mut sample in samples() {
        let tube = sample.between(0.5, 3.9);
        sample.face(&Surface::torus(sample.frame, 4.0, tube).unwrap(), &[], move |point| {
            from_tube(point, 4.0) - tube
        });
        sample.assert_measures(TAU * 4.0 * TAU * tube, Some(TAU * 4.0 * PI * tube * tube));
    }
}

#[test]
fn a_bend_of_a_pipe_winds_round_the_tube() {
    for mut sample in samples() {
        let angle = sample.between(0.2, 6.1);
        let [start, end] = [(0.0, 1.0), (angle, -1.0)].map(|(angle, out)| {
            let local = DAffine3::from_rotation_z(angle)
                * DAffine3::from_translation(DVec3::X * 4.0)
                * DAffine3::from_rotation_x(FRAC_PI_2 * out);
            let rim = sample.closed(&Curve::circle(sample.frame * local, 1.5).unwrap());
            sample.face(&Surface::plane(sample.frame * local).unwrap(), &[&[rim]], move |point| {
                point.dot(local.z_axis)
            });
            rim.reversed()
        });
        let torus = Surface::torus(sample.spun(), 4.0, 1.5).unwrap();
        sample.face(&torus, &[&[start], &[end]], |point| from_tube(point, 4.0) - 1.5);
        sample.assert_measures(12.0 * PI * angle + 4.5 * PI, Some(9.0 * PI * angle));
    }
}

#[test]
fn what_two_crossing_cylinders_share_has_faces_that_end_in_points() {
    for mut sample in samples() {
        let ends = [-3.0, 3.0].map(|z| sample.vertex([0.0, 0.0, z]));
        let about = |quarters: usize, more: f64| {
            sample.frame * DAffine3::from_rotation_z(quarters as f64 * FRAC_PI_2 + more)
        };
        let ribs = [0, 1, 2, 3].map(|at| {
            Curve::ellipse(about(at, -FRAC_PI_4) * DAffine3::from_rotation_x(FRAC_PI_2), [3.0 * SQRT_2, 3.0])
                .unwrap()
        });
        let walls = [0, 1, 2, 3]
            .map(|at| Surface::cylinder(about(at, 0.0) * DAffine3::from_rotation_x(FRAC_PI_2), 3.0).unwrap());
        let ribs = ribs.map(|rib| sample.edge(&rib, ends));
        for (at, wall) in walls.iter().enumerate() {
            sample.face(wall, &[&[ribs[(at + 1) % 4], ribs[at].reversed()]], move |point| {
                point[at % 2].hypot(point.z) - 3.0
            });
        }
        sample.assert_measures(16.0 * 9.0, Some(16.0 * 27.0 / 3.0));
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
    for mut sample in samples() {
        let axes = sample.turn();
        let offset = [0.0, -1.0][sample.seed as usize / 2 % 2];
        let net = square.map(|[x, y]| {
            meridian.map(|[out, z]| (sample.frame * axes).transform_point3(DVec3::new(x * out, y * out, z)))
        });
        let ball = Surface::spline(knots.clone(), net.as_flattened(), Some(&weights))
            .unwrap()
            .offset(offset)
            .unwrap();
        let radius = 5.0 + offset;
        let distance = move |point: DVec3| point.length() - radius;
        let great = PI * radius * radius;
        if sample.seed % 2 == 0 {
            sample.face(&ball, &[], distance);
            sample.assert_measures(4.0 * great, Some(great * radius * 4.0 / 3.0));
        } else {
            let rim = sample.ring(radius, 0.0);
            sample.face(&ball, &[&[rim]], distance);
            sample.level(0.0, -1.0, &[&[rim.reversed()]]);
            sample.assert_measures(3.0 * great, Some(great * radius * 2.0 / 3.0));
        }
    }
}

#[test]
fn a_turned_parabola_is_a_bowl() {
    for mut sample in samples() {
        let profile = [[4., 0., 0.], [2., 0., 8.], [0., 0., 8.]].map(|point| sample.placed(point));
        let profile = Curve::spline(Knots::clamped(2, 3).unwrap(), &profile, None).unwrap();
        let rim = sample.ring(4.0, 0.0);
        let dome = Surface::revolution(&profile, sample.frame.translation, sample.frame.z_axis).unwrap();
        sample.face(&dome, &[&[rim]], |point| {
            (point.z - 8.0 + from_axis(point).powi(2) / 2.0) / from_axis(point).hypot(1.0)
        });
        sample.level(0.0, -1.0, &[&[rim.reversed()]]);
        sample.assert_measures(TAU / 3.0 * (17f64.powf(1.5) - 1.0) + 16.0 * PI, Some(64.0 * PI));
    }
}

#[test]
fn the_angle_keeps_a_small_hole_round_and_a_share_fits_every_size() {
    let chords = |size: f64, tolerance: Tolerance| {
        let mut sample = Sample::new(0);
        tube(&mut sample, [size / 1000.0, size], size);
        let tessellation = sample.brep.tessellate(tolerance).unwrap();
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
