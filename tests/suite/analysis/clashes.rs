//! Fits, sheets, sharing, and checking again.

use std::ops::ControlFlow;
use std::sync::Arc;

use pleach::ClashKind::{self, *};
use pleach::glam::{DAffine3, DVec2, DVec3};
use pleach::nurbs::{Brep, Curve, EdgeUse, Surface, Tolerance};
use pleach::{
    Body, ClashCheck, ClashError, ClashOptions, Document, FaceShape, Mesh, MeshBuilder, Role, Scene,
    SceneError, Scope, Space, Topology, primitives,
};

use super::{assembly, ball, check, random_placement, real_model};
use crate::scenes::{at, parts_of};
use crate::solids::rod;

/// The kind and the distance for two parts, within a clearance of 1.
fn meeting(parts: [(Arc<Mesh>, DAffine3); 2]) -> Option<(ClashKind, f64)> {
    check(&assembly(parts), 1.0)
        .clashes()
        .first()
        .map(|clash| (clash.kind, (clash.distance * 1e4).round() / 1e4))
}

/// An exact plate 5 thick, moved so that its hole of ⌀6 runs up the z axis from the origin.
fn plate() -> (Arc<Mesh>, DAffine3) {
    let stand =
        pleach::import(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/models/stand.step")).unwrap().scene;
    let mesh = stand.load_mesh(stand.find("/Base").unwrap().node(), 0).unwrap();
    let mut faces = mesh.subshapes().face_ids().iter().map(|&id| mesh.face_geometry(id).unwrap());
    let hole = faces.find(|face| face.is_concave).unwrap().shape;
    let FaceShape::Cylinder { origin, .. } = hole else { panic!("{hole:?}") };
    let bottom = mesh.bounds().aabb().min.z;
    (mesh, at(-origin.x, -origin.y, -bottom))
}

fn block(x: f64, y: f64, z: f64) -> Arc<Mesh> {
    primitives::cuboid(DVec3::new(x, y, z)).unwrap()
}

/// A square of this side round the origin, in the plane z = 0.
fn sheet(side: f64) -> Arc<Mesh> {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
        .map(|xy| (DVec2::from(xy) * side / 2.0).extend(0.0));
    MeshBuilder::from_f64(Topology::Triangles, &corners).indices(vec![0, 1, 2, 0, 2, 3]).build().unwrap()
}

#[test]
fn a_pin_in_a_hole_is_told_to_a_thousandth_however_it_is_turned() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (plate, to_hole) = plate();
    let fits = [
        (3.0, 0.0, (Contact, 0.0)),
        (3.0004, 0.0, (Contact, 0.0)),
        (3.002, 0.0, (Interference, 0.0)),
        (3.02, 0.0, (Interference, 0.0)),
        (2.998, 0.0, (Clearance, 0.002)),
        (2.9, 0.0, (Clearance, 0.1)),
        (2.9, 0.1, (Contact, 0.0)),
        (2.9, 0.103, (Interference, 0.0)),
    ];
    // Standing out at both ends, flush with both faces, and wholly within the hole.
    for (start, height) in [(-4.0, 12.0), (0.0, 5.0), (1.0, 2.0)] {
        for (radius, off_centre, expected) in fits {
            let [turn, spin] = [(); 2].map(|()| DAffine3::from_rotation_z(7.0 * rng.f64()));
            let world = random_placement(&mut rng, 1e6);
            let pin = (rod(radius, height), world * turn * at(off_centre, 0.0, start) * spin);
            let found = meeting([(plate.clone(), world * to_hole), pin]);
            assert_eq!(found, Some(expected), "radius {radius}, {off_centre} off centre, from {start}");
        }
    }
}

#[test]
fn the_tolerance_of_bare_meshes_follows_their_fineness_where_they_meet() {
    let profile = [[5.0, 0.0], [9.0, 0.0], [9.0, 4.0], [5.0, 4.0], [5.0, 0.0]].map(DVec2::from);
    let in_bush = |slices, radius| {
        let bush = primitives::revolve(&profile, slices).unwrap();
        let pin = primitives::cylinder(radius, 20.0, slices + 3).unwrap();
        meeting([(bush, DAffine3::IDENTITY), (pin, DAffine3::from_rotation_z(0.1))]).map(|(kind, _)| kind)
    };
    assert_eq!([12, 24, 200].map(|slices| in_bush(slices, 5.0)), [Some(Contact); 3]);
    assert_eq!([12, 200].map(|slices| in_bush(slices, 5.02)), [Some(Contact), Some(Interference)]);

    // The flat end of a coarse cylinder is as exact as any flat face.
    let drum = || (primitives::cylinder(50.0, 20.0, 8).unwrap(), DAffine3::IDENTITY);
    let on_end =
        [-0.02, 0.0, 0.02].map(|gap| meeting([drum(), (block(2.0, 2.0, 2.0), at(0.0, 0.0, 11.0 + gap))]));
    assert_eq!(on_end, [Some((Interference, 0.0)), Some((Contact, 0.0)), Some((Clearance, 0.02))]);
}

#[test]
fn a_part_inside_another_interferes_unless_it_lies_in_a_void() {
    let same = DAffine3::IDENTITY;
    for mesh in [block(3.0, 4.0, 5.0), ball(2.0), rod(1.0, 2.0)] {
        assert_eq!(meeting([(mesh.clone(), same), (mesh.clone(), same)]), Some((Interference, 0.0)));
        assert_eq!(meeting([(mesh.clone(), same), (ball(30.0), same)]), Some((Interference, 0.0)));
        assert_eq!(meeting([(block(50.0, 50.0, 50.0), same), (mesh, same)]), Some((Interference, 0.0)));
    }
    let flush_inside = [(block(9.0, 9.0, 9.0), same), (block(1.0, 1.0, 1.0), at(4.0, 4.0, 4.0))];
    assert_eq!(meeting(flush_inside), Some((Interference, 0.0)));

    let inside_out = |mesh: Arc<Mesh>| {
        let mut corners = Vec::from_iter(mesh.corners());
        corners.reverse();
        MeshBuilder::from_f64(Topology::Triangles, &corners).build().unwrap()
    };
    assert_eq!(
        meeting([(inside_out(block(9.0, 9.0, 9.0)), same), (ball(1.0), same)]),
        Some((Interference, 0.0))
    );
    let mut scene = assembly([(block(9.0, 9.0, 9.0), same), (ball(2.5), same)]);
    let bodies = [block(9.0, 9.0, 9.0), inside_out(block(6.0, 6.0, 6.0))].map(|mesh| Body::new(mesh, None));
    let hollow = parts_of(&scene)[0].node();
    scene.edit(|edit| edit.set_bodies(hollow, bodies)).unwrap();
    let report = check(&scene, 1.0);
    assert!(
        matches!(report.clashes(), [clash] if clash.kind == Clearance && (clash.distance - 0.5).abs() < 1e-3)
    );
}

#[test]
fn a_sheet_interferes_where_it_cuts_and_touches_where_it_rests() {
    let upright = DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2);
    let with = |mesh: Arc<Mesh>, side, placement| {
        meeting([(mesh, DAffine3::IDENTITY), (sheet(side), placement)]).map(|(kind, _)| kind)
    };
    let cube = || block(4.0, 4.0, 4.0);
    assert_eq!(with(cube(), 9.0, at(0.0, 0.0, 2.0)), Some(Contact));
    assert_eq!(with(cube(), 2.0, at(0.0, 0.0, 3.0) * upright), Some(Contact));
    assert_eq!(with(cube(), 2.0, at(0.0, 0.0, 2.9) * upright), Some(Interference));
    assert_eq!(with(cube(), 9.0, at(0.0, 0.0, 1.0)), Some(Interference));
    assert_eq!(with(cube(), 1.0, at(0.0, 0.0, 0.0)), Some(Interference));
    assert_eq!(with(sheet(9.0), 2.0, at(0.3, 0.0, 1.0) * upright), Some(Contact));
    assert_eq!(with(sheet(9.0), 2.0, at(0.3, 0.0, 0.5) * upright), Some(Interference));
}

#[test]
fn a_large_thin_part_keeps_its_gaps_and_its_overlaps() {
    let cube = |z| (block(10.0, 10.0, 10.0), at(3.0, 1.0, z));
    for thickness in [0.05, 0.0001] {
        let foil = || (block(3000.0, 1500.0, thickness), DAffine3::IDENTITY);
        assert_eq!(meeting([foil(), cube(1.0)]), Some((Interference, 0.0)));
        assert_eq!(meeting([foil(), cube(5.05 + thickness / 2.0)]), Some((Clearance, 0.05)));
    }
}

#[test]
fn a_free_form_solid_is_told_to_a_thousandth_from_a_coarse_mesh() {
    let build = || {
        let mut brep = Brep::new();
        let ends = [DAffine3::IDENTITY, at(0.0, 0.0, 8.0)];
        let rims = [Curve::ellipse(ends[0], [30.0, 10.0])?, Curve::ellipse(ends[1], [30.0, 10.0])?];
        brep.add_closed_edge(1, &rims[0])?;
        brep.add_closed_edge(2, &rims[1])?;
        brep.add_face(
            0,
            &Surface::extrusion(&rims[0], DVec3::Z)?,
            [[EdgeUse::forward(1)], [EdgeUse::backward(2)]],
        )?;
        brep.add_face(1, &Surface::plane(ends[0])?.reversed(), [[EdgeUse::backward(1)]])?;
        brep.add_face(2, &Surface::plane(ends[1])?, [[EdgeUse::forward(2)]])?;
        brep.tessellate(Tolerance::absolute(0.3)?)
    };
    let cam = build().unwrap().mesh().unwrap().clone();
    assert_eq!(cam.face_geometry(0).unwrap().shape, FaceShape::Other);
    for angle in [0.2_f64, 0.7, 1.3, 4.0] {
        let reach = (30.0 * angle.cos()).hypot(10.0 * angle.sin());
        for (gap, kind) in [(0.25, Clearance), (0.0, Contact), (-0.005, Interference)] {
            let wall = DAffine3::from_rotation_z(angle) * at(reach + gap + 1.0, 0.0, 4.0);
            let found = meeting([(cam.clone(), DAffine3::IDENTITY), (block(2.0, 70.0, 3.0), wall)]).unwrap();
            assert!(found.0 == kind && (found.1 - gap.max(0.0)).abs() < 0.001, "{angle}, {gap}: {found:?}");
        }
    }
}

#[test]
fn a_face_counts_where_its_surface_lies_even_if_its_edge_lies_above_that() {
    let build = || {
        let mut brep = Brep::new();
        brep.add_closed_edge(1, &Curve::circle(DAffine3::IDENTITY, 20.0)?)?;
        brep.add_closed_edge(2, &Curve::circle(at(0.0, 0.0, 5.03), 20.0)?)?;
        let side = Surface::cylinder(DAffine3::IDENTITY, 20.0)?;
        brep.add_face(0, &side, [[EdgeUse::forward(1)], [EdgeUse::backward(2)]])?;
        brep.add_face(1, &Surface::plane(DAffine3::IDENTITY)?.reversed(), [[EdgeUse::backward(1)]])?;
        brep.add_face(2, &Surface::plane(at(0.0, 0.0, 5.0))?, [[EdgeUse::forward(2)]])?;
        brep.tessellate(Tolerance::default())
    };
    let board = build().unwrap().mesh().unwrap().clone();
    for (gap, kind) in [(0.01, Clearance), (0.0, Contact)] {
        let chip = (block(2.0, 2.0, 2.0), at(1.0, 0.0, 6.0 + gap));
        assert_eq!(meeting([(board.clone(), DAffine3::IDENTITY), chip]), Some((kind, gap)));
    }
}

/// Ten uses of a plate with a fitted pin, side by side.
fn pinned_plates() -> Scene {
    let mut scene = assembly([plate(), (rod(3.0, 9.0), DAffine3::IDENTITY)]);
    let parts = parts_of(&scene);
    let built = scene.edit(|edit| {
        let group = edit.group(parts, "Pinned", Scope::AllUses)?.node();
        (1..10).try_for_each(|step| {
            let placement = at(99.0 * f64::from(step), 0.0, 0.0) * DAffine3::from_rotation_x(f64::from(step));
            edit.add_child(edit.root(), group, placement).map(drop)
        })
    });
    built.map(|()| scene).unwrap()
}

#[test]
fn a_shared_pair_is_compared_once_and_after_a_move_only_what_has_moved() {
    let mut document = Document::new(pinned_plates());
    let first = check(document.scene(), 0.0);
    assert_eq!((first.count(Contact), first.clashes().len(), first.compared_pairs()), (10, 10, 1));
    let again = |scene: &Scene, clearance, earlier| {
        let options = ClashOptions::default().with_clearance(clearance);
        let report = ClashCheck::among(scene, [scene.root_instance()], &options)
            .unwrap()
            .since(earlier)
            .run()
            .unwrap();
        let facts = |report: &pleach::ClashReport| {
            Vec::from_iter(report.clashes().iter().map(|clash| (clash.parts.clone(), clash.kind)))
        };
        assert_eq!(facts(&report), facts(&check(scene, clearance)));
        report
    };
    assert_eq!(again(document.scene(), 0.0, &first).compared_pairs(), 0);
    assert!(again(document.scene(), 70.0, &first).count(Clearance) > 0);

    let pin = parts_of(document.scene())[7].clone();
    let nudge = at(0.5, 0.0, 0.0);
    document
        .transaction("Move", |edit| edit.transform([&pin], nudge, Space::Local, Scope::ThisInstance))
        .unwrap();
    let moved = again(document.scene(), 0.0, &first);
    assert_eq!((moved.count(Interference), moved.count(Contact), moved.compared_pairs()), (1, 9, 1));
    assert_eq!(moved.clashes()[0].parts[1], document.scene().follow(&pin).unwrap());

    let thinner = [Body::new(rod(2.0, 9.0), None)];
    document.transaction("Regenerate", |edit| edit.set_bodies(pin.node(), thinner)).unwrap();
    assert_eq!(again(document.scene(), 0.0, &moved).clashes(), []);
}

#[test]
fn a_check_takes_two_sets_and_hidden_parts_but_no_construction_geometry() {
    let mut scene = assembly((0..4).map(|step| (block(2.0, 2.0, 2.0), at(f64::from(step) * 0.1, 0.0, 0.0))));
    let parts = parts_of(&scene);
    let edited = scene.edit(|edit| {
        edit.set_visible([&parts[0]], false)?;
        edit.set_role(parts[3].link(), Role::Construction)
    });
    edited.unwrap();
    assert_eq!(check(&scene, 0.0).count(Interference), 3);
    let check = ClashCheck::between(
        &scene,
        [&parts[2]],
        [scene.root_instance(), &parts[0]],
        &ClashOptions::default(),
    );
    let pairs =
        Vec::from_iter(check.unwrap().run().unwrap().clashes().iter().map(|clash| clash.parts.clone()));
    assert_eq!(pairs, [0, 1].map(|other| [parts[2].clone(), parts[other].clone()]));
}

#[test]
fn a_check_runs_on_another_thread_can_be_cancelled_and_refuses_bad_lengths() {
    let scene = pinned_plates();
    let with = |options: ClashOptions| ClashCheck::among(&scene, [scene.root_instance()], &options);
    let check = with(ClashOptions::default()).unwrap();
    let cancel = |done: f64| if done > 0.5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let result = std::thread::spawn(move || check.run_with_progress(cancel)).join().unwrap();
    assert_eq!(result.unwrap_err(), ClashError::Cancelled);
    for length in [-1.0, f64::NAN, f64::INFINITY] {
        for options in
            [ClashOptions::default().with_clearance(length), ClashOptions::default().with_tolerance(length)]
        {
            assert!(matches!(with(options), Err(SceneError::Geometry(_))));
        }
    }
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn as1_has_32_contacts_and_no_interference_at_any_tolerance_of_its_meshes() {
    for tolerance in [0.002, 0.05, 2.0] {
        let mut document = Document::new(real_model("as1-oc-214.stp"));
        let meshes = pleach::nurbs::refinements(document.scene(), Tolerance::absolute(tolerance).unwrap());
        document.refine(meshes.unwrap()).unwrap();
        let report = check(document.scene(), 0.0);
        assert_eq!((report.count(Contact), report.clashes().len()), (32, 32), "{tolerance}");
    }
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn square_pins_interfere_with_round_holes_by_the_depth_of_their_corners() {
    // The diagonal of a pin of 0.64 mm is 0.905 mm, and its hole has a diameter of 0.9 mm.
    let scene = real_model("OLED-Module-with-Pins.step");
    let [pins, board] = ["/Pin Header 1.4 v1:1", "/OLED Module v2:1"].map(|path| scene.find(path).unwrap());
    for (tolerance, kind) in [(0.001, Interference), (0.003, Contact)] {
        let check = ClashCheck::between(
            &scene,
            [&pins],
            [&board],
            &ClashOptions::default().with_tolerance(tolerance),
        );
        assert_eq!(check.unwrap().run().unwrap().clashes()[0].kind, kind);
    }
}
