//! Shapes, moments and the stored B-rep.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use pleach_geometry::glam::{DAffine3, DMat3, DVec2, DVec3};
use pleach_geometry::{EdgeShape, FaceShape, enclosed_volume};

use super::solids::tube;
use super::{Fixture, at_height, axis_distance, fixtures, ring_distance};
use crate::{
    Brep, Curve, EdgeUse, Knots, Surface, TessellationProgress, Tolerance, tessellate_with_progress,
};

#[test]
fn a_tube_tells_its_shapes_and_its_inertia_at_the_coarsest_tolerance() {
    for mut fixture in fixtures() {
        tube(&mut fixture, [2.0, 5.0], 8.0);
        let coarse = Tolerance::relative(0.5).unwrap().with_angle(1.5).unwrap();
        let tessellation = fixture.brep.tessellate(coarse).unwrap();
        let mesh = tessellation.mesh().unwrap();
        let up = fixture.placement.z_axis;

        let [wall, bore, bottom] = [0, 1, 2].map(|id| mesh.face_geometry(id).unwrap());
        assert_eq!(
            [wall, bore].map(|face| (face.shape.radius(), face.is_concave)),
            [(Some(5.0), false), (Some(2.0), true)]
        );
        assert!(bore.shape.axis().unwrap().1.abs_diff_eq(up, 1e-12) && !bore.is_approximate);
        assert!(matches!(bottom.shape, FaceShape::Plane { normal, .. } if normal.abs_diff_eq(-up, 1e-12)));
        let rim = mesh.edge_geometry(1).unwrap();
        assert!(
            matches!(rim.shape, EdgeShape::Circle { radius: 2.0, .. })
                && (rim.length - 2.0 * TAU).abs() < 1e-9
        );

        let solid =
            mesh.exact().unwrap().volume_properties().unwrap().transformed(&fixture.placement.inverse());
        let volume = PI * 21.0 * 8.0;
        let across = volume * (3.0 * 29.0 + 64.0) / 12.0;
        let inertia = DMat3::from_diagonal(DVec3::new(across, across, volume * 29.0 / 2.0));
        assert!(solid.centroid().unwrap().abs_diff_eq(DVec3::Z * 4.0, 1e-6), "{solid:?}");
        assert!(solid.inertia().abs_diff_eq(inertia, across * 1e-6), "{solid:?}");
    }
}

#[test]
fn the_walls_of_a_thin_tube_do_not_cross_and_its_mesh_has_its_volume() {
    for mut fixture in fixtures() {
        let inner = 5.0 - 10f64.powf(fixture.random_between(-2.5, -1.0));
        let height = fixture.random_between(5.0, 500.0);
        tube(&mut fixture, [inner, 5.0], height);
        let tessellation = fixture.brep.tessellate(Tolerance::default()).unwrap();
        let mesh = tessellation.mesh().unwrap();
        let volume = PI * (25.0 - inner * inner) * height;
        assert!((enclosed_volume(&[mesh]).unwrap() / volume - 1.0).abs() < 0.02, "{}", fixture.seed);

        let back = fixture.placement.inverse();
        let corners = Vec::from_iter(mesh.corners().map(|corner| back.transform_point3(corner)));
        let outer = &corners[..3 * mesh.listed_faces()[0].triangles.end as usize];
        let middles = outer.as_chunks().0.iter().flat_map(|&[a, b, c]| [a + b, b + c, c + a]);
        assert!(middles.map(|sum| axis_distance(sum / 2.0)).all(|radius| radius > inner), "{}", fixture.seed);
    }
}

#[test]
fn a_sheet_has_no_volume_even_if_it_is_closed() {
    let mut fixture = Fixture::new(0);
    tube(&mut fixture, [2.0, 5.0], 8.0);
    fixture.brep.declare_sheet();
    let tessellation = fixture.brep.tessellate(Tolerance::default()).unwrap();
    assert_eq!(tessellation.mesh().unwrap().exact().unwrap().volume_properties(), None);
}

#[test]
fn a_turn_of_a_thread_is_meshed_although_its_halves_are_joined_by_a_straight_line() {
    for mut fixture in fixtures() {
        let wall = Surface::cylinder(fixture.placement, 3.0).unwrap();
        let heights = [0.0, 0.5, 2.0, 2.5];
        let vertices = heights.map(|z| fixture.vertex([3.0, 0.0, z]));
        let [lower, upper] = [0, 1].map(|at| {
            let path =
                Curve::polyline(&[DVec3::Y * heights[at], DVec2::new(TAU, heights[at + 2]).extend(0.0)]);
            fixture.edge(&Curve::on_surface(&wall, &path.unwrap()).unwrap(), [vertices[at], vertices[at + 2]])
        });
        let line = Curve::line(fixture.to_world([3.0, 0.0, 0.0]), fixture.placement.z_axis).unwrap();
        let [start, cut, end] = [0, 1, 2].map(|at| fixture.edge(&line, [vertices[at], vertices[at + 1]]));
        for half in [[lower, cut.reversed(), start.reversed()], [cut, end, upper.reversed()]] {
            fixture.face(&wall, &[&half], |point| axis_distance(point) - 3.0);
        }
        fixture.assert_measures(TAU * 3.0 * 0.5, None);
    }
}

#[test]
fn a_face_whose_seam_runs_out_and_back_ends_where_the_seam_does() {
    for mut fixture in fixtures() {
        let [foot, tip] = [0.0, 4.0].map(|z| fixture.vertex([3.0, 0.0, z]));
        let rim = fixture.edge(&Curve::circle(fixture.placement * at_height(0.0), 3.0).unwrap(), [foot; 2]);
        let line = Curve::line(fixture.to_world([3.0, 0.0, 0.0]), fixture.placement.z_axis).unwrap();
        let seam = fixture.edge(&line, [foot, tip]);
        let rim: EdgeUse = if fixture.random.bool() { rim } else { rim.reversed() };
        let wall = Surface::cylinder(fixture.placement_with_random_seam(), 3.0).unwrap();
        fixture.face(&wall, &[&[rim, seam, seam.reversed()]], |point| axis_distance(point) - 3.0);
        fixture.assert_measures(TAU * 3.0 * 4.0, None);
    }
}

#[test]
fn a_damaged_stored_brep_is_refused_or_meshed() {
    let mut fixture = Fixture::new(1);
    tube(&mut fixture, [2.0, 5.0], 8.0);
    let profile = Curve::polyline(&[DVec3::X, DVec3::new(2.0, 0.0, 1.0), DVec3::new(2.0, 0.0, 3.0)]).unwrap();
    let swept = Surface::revolution(&profile, DVec3::ZERO, DVec3::Z).unwrap().offset(0.1).unwrap();
    let outline = fixture.uv_rectangle(&swept, [0.1, 2.0], [0.1, 0.4]);
    fixture.face(&swept, &[&[outline]], |_| 0.0);
    let sound = fixture.brep.encode();
    assert_eq!(Brep::decode(&sound).unwrap().encode(), sound);
    assert!((0..sound.len()).all(|length| Brep::decode(&sound[..length]).is_err()));

    let mut outcomes = [0; 2];
    for seed in 0..600 {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = sound.clone();
        for _ in 0..rng.u32(1..4) {
            bytes[rng.usize(..sound.len())] = if rng.bool() { rng.u8(..) } else { rng.u8(..8) };
        }
        let decoded = Brep::decode(&bytes);
        outcomes[usize::from(decoded.is_ok())] += 1;
        if let Ok(brep) = decoded {
            _ = tessellate_with_progress(&brep, Tolerance::default(), &TessellationProgress::new(50_000));
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn the_seam_of_a_fillet_tells_which_side_of_the_torus_it_is_whichever_way_its_loop_runs() {
    for mut fixture in fixtures() {
        let rims = [(5.0, 0.0), (4.0, 1.0)].map(|(radius, z)| {
            let vertex = fixture.vertex([radius, 0.0, z]);
            (
                vertex,
                fixture.edge(&Curve::circle(fixture.placement * at_height(z), radius).unwrap(), [vertex; 2]),
            )
        });
        let meridian = DAffine3::from_translation(DVec3::X * 4.0) * DAffine3::from_rotation_x(PI / 2.0);
        let seam =
            fixture.edge(&Curve::circle(fixture.placement * meridian, 1.0).unwrap(), rims.map(|rim| rim.0));
        let mut outline = [rims[0].1, seam, rims[1].1.reversed(), seam.reversed()];
        if fixture.seed % 2 == 1 {
            outline = outline.map(EdgeUse::reversed);
            outline.reverse();
        }
        let torus = Surface::torus(fixture.placement_with_random_seam(), 4.0, 1.0).unwrap();
        fixture.face(&torus, &[&outline], |point| ring_distance(point, 4.0) - 1.0);
        fixture.assert_measures(TAU * (TAU + 1.0), None);
    }
}

#[test]
fn the_ends_of_a_tight_spring_are_found_on_their_own_coils() {
    let mut fixture = Fixture::new(0);
    let [round, along] = [13, 91];
    let point = |index: usize| {
        let ring = DVec2::from_angle(TAU * (index / along % (round - 1)) as f64 / (round - 1) as f64) * 0.4;
        let turns = (index % along) as f64 / 6.0;
        (DVec2::from_angle(TAU * turns) * (5.0 + ring.x)).extend(ring.y + turns * 0.9)
    };
    let knots = [round, along].map(|count| Knots::clamped(3, count).unwrap());
    let wire = Surface::spline(knots, &Vec::from_iter((0..round * along).map(point)), None).unwrap();
    let [start, end] = [0.0, 1.0].map(|v| {
        let path = Curve::polyline(&[DVec3::Y * v, DVec3::new(1.0, v, 0.0)]).unwrap();
        fixture.closed_edge(&Curve::on_surface(&wire, &path).unwrap())
    });
    fixture.face(&wire, &[&[start], &[end.reversed()]], axis_distance);
    let tessellation = fixture.brep.tessellate(Tolerance::default()).unwrap();
    assert_eq!(tessellation.defects(), []);
    assert!(tessellation.mesh().unwrap().bounds().aabb().size().z > 14.0);
}
