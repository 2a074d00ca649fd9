//! The facts of one element and of two, and the thickness of walls.

use std::f64::consts::{FRAC_PI_2, PI};

use pleach::ReadingKind::{self, *};
use pleach::glam::{DAffine3, DVec3};
use pleach::metadata::DENSITY;
use pleach::{
    Element, Instance, Ray, Reading, Scene, Subshape, SubshapeKind, Unit, least_distance, measure,
    measure_between, primitives, wall_thickness,
};

use super::{assembly, ball, real_model};
use crate::scenes::{at, parts_of};
use crate::solids::{face, rod};

fn rim(id: u64) -> Subshape {
    Subshape { body: 0, kind: SubshapeKind::Edge, id }
}

/// The readings start with these, to six digits.
#[track_caller]
fn assert_starts_with(readings: &[Reading], expected: &[(ReadingKind, f64)]) {
    let is_right = |(reading, &(kind, value)): (&Reading, &(ReadingKind, f64))| {
        reading.kind == kind && (reading.value - value).abs() <= 1e-6 * value.abs()
    };
    assert!(readings.len() >= expected.len() && readings.iter().zip(expected).all(is_right), "{readings:?}");
}

fn faces_of(scene: &Scene, part: &Instance) -> Vec<(Subshape, pleach::FaceGeometry)> {
    let mesh = scene.load_mesh(part.node(), 0).unwrap();
    let faces = mesh.subshapes().face_ids().iter().map(|&id| face(0, id));
    faces.map(|face| (face, scene.face_geometry(part, face).unwrap())).collect()
}

#[test]
fn one_element_tells_its_own_facts() {
    let mut scene = assembly([(rod(2.0, 30.0), at(1.0, 2.0, 3.0))]);
    let pin = parts_of(&scene).remove(0);
    scene.edit(|edit| DENSITY.set(edit, pin.node(), &1000.0)).unwrap();
    let of = |element: Element| measure(&scene, element).unwrap();
    let side = of((&pin, face(0, 0)).into());
    assert_starts_with(&side, &[(Diameter, 4.0), (Radius, 2.0), (Length, 30.0), (Area, 120.0 * PI)]);
    assert!(side.iter().all(|reading| !reading.is_approximate));
    assert_starts_with(&of((&pin, face(0, 2)).into()), &[(Area, 4.0 * PI)]);
    let circle = [(Diameter, 4.0), (Radius, 2.0), (Length, 4.0 * PI), (Position(0), 1.0), (Position(1), 2.0)];
    assert_starts_with(&of((&pin, rim(2)).into()), &circle);
    let whole = of((&pin).into());
    let expected = [(Size(2), 30.0), (Volume, 120.0 * PI), (Mass, 120e-6 * PI), (Area, 128.0 * PI)];
    assert_starts_with(&whole[2..], &expected);
    assert_starts_with(&whole[8..], &[(CenterOfGravity(2), 18.0)]);
    assert!(whole[0].is_approximate && !whole[3].is_approximate);

    assert_eq!(side[0].format(Some(Unit::Millimeter), None, 6), "4 mm");
    assert_eq!(whole[2].format(Some(Unit::Millimeter), Some(Unit::Inch), 3), "≈ 1.18 in");
    assert_eq!(whole[3].format(Some(Unit::Millimeter), Some(Unit::Centimeter), 4), "0.377 cm³");
    assert_eq!(side[3].format(None, Some(Unit::Inch), 3), "377");
}

#[test]
fn two_elements_tell_their_gap_their_axes_their_angle_and_their_least_distance() {
    let tilted = at(0.0, 20.0, 0.0) * DAffine3::from_rotation_y(0.5);
    let rods = [DAffine3::IDENTITY, at(6.0, 8.0, 40.0) * DAffine3::from_rotation_z(0.1), tilted];
    let scene = assembly(
        rods.map(|placement| (rod(2.0, 30.0), placement)).into_iter().chain([(ball(3.0), at(9.0, 0.0, 5.0))]),
    );
    let [a, b, c, ball] = &parts_of(&scene)[..] else { panic!() };
    let between =
        |first: (&Instance, Subshape), second| measure_between(&scene, first, Element::from(second)).unwrap();
    let least = 6.0_f64.hypot(10.0);
    let ends = between((a, face(0, 2)), (b, face(0, 1)));
    assert_starts_with(&ends, &[(Gap, 10.0), (Distance, least)]);
    assert!((ends[2].value - 3.6).abs() < 0.01 && (ends[4].value - 10.0).abs() < 1e-6, "{ends:?}");
    assert_starts_with(
        &between((a, face(0, 0)), (b, face(0, 0))),
        &[(AxisDistance, 10.0), (Distance, least)],
    );
    let centres = [(CenterDistance, 200_f64.sqrt()), (AxisDistance, 10.0), (Distance, least)];
    assert_starts_with(&between((a, rim(2)), (b, rim(1))), &centres);
    assert_starts_with(
        &between((a, face(0, 0)), (c, face(0, 0))),
        &[(Angle, 0.5), (AxisDistance, 20.0), (Distance, 16.0)],
    );
    assert_starts_with(&between((a, face(0, 1)), (c, face(0, 2))), &[(Angle, 0.5)]);
    assert_starts_with(&between((a, face(0, 1)), (c, face(0, 0))), &[(Angle, FRAC_PI_2 - 0.5)]);
    assert_starts_with(
        &between((a, face(0, 0)), (ball, face(0, 0))),
        &[(AxisDistance, 9.0), (Distance, 4.0)],
    );
    assert_starts_with(
        &between((a, face(0, 1)), (a, face(0, 2))),
        &[(Gap, 30.0), (Distance, 30.0), (Component(0), 0.0)],
    );

    let whole = least_distance(&scene, ball, scene.root_instance()).unwrap().unwrap();
    assert_eq!(whole.length, 0.0);
    assert_eq!(least_distance(&Scene::new(), a, a).unwrap_err(), pleach::SceneError::ForeignInstance);
}

#[test]
fn a_wall_is_as_thick_as_its_exact_surfaces_are_apart() {
    let bare = primitives::cuboid(DVec3::new(9.0, 9.0, 2.5)).unwrap();
    let scene = assembly([
        (ball(7.0), at(0.0, 0.0, 0.0)),
        (bare, at(50.0, 0.0, 0.0) * DAffine3::from_rotation_x(0.3)),
    ]);
    for (x, expected, is_approximate) in [(1.7, 14.0, false), (51.0, 2.5, true)] {
        let hit = scene.pick(&Ray::new(DVec3::new(x, 0.9, 99.0), DVec3::NEG_Z).unwrap()).unwrap().unwrap();
        let reading = wall_thickness(&scene, &hit).unwrap().unwrap();
        assert_starts_with(&[reading], &[(Thickness, expected)]);
        assert_eq!(reading.is_approximate, is_approximate);
    }
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn real_parts_touch_and_their_holes_and_plates_have_the_sizes_of_their_drawings() {
    let as1 = real_model("as1-oc-214.stp");
    let named =
        |name| parts_of(&as1).into_iter().find(|part| as1.node(part.node()).unwrap().name() == name).unwrap();
    let plate = named("plate");
    assert_starts_with(&measure_between(&as1, &named("l-bracket"), &plate).unwrap(), &[(Distance, 0.0)]);
    let mut flats = faces_of(&as1, &plate);
    flats.sort_by(|a, b| b.1.area.total_cmp(&a.1.area));
    let thickness = measure_between(&as1, (&plate, flats[0].0), (&plate, flats[1].0)).unwrap();
    assert_starts_with(&thickness, &[(Gap, 20.0), (Distance, 20.0)]);

    let nist = real_model("nist_ctc_01_asme1_ap242-e1.stp");
    let part = parts_of(&nist).remove(0);
    let mut holes = faces_of(&nist, &part);
    holes.retain(|(_, face)| face.shape.radius().is_some_and(|radius| (radius - 17.5).abs() < 1e-9));
    assert_starts_with(&measure(&nist, (&part, holes[0].0)).unwrap(), &[(Diameter, 35.0), (Radius, 17.5)]);
    let pairs = holes.iter().flat_map(|a| holes.iter().map(move |b| [a.0, b.0]));
    let firsts =
        Vec::from_iter(pairs.map(|[a, b]| measure_between(&nist, (&part, a), (&part, b)).unwrap()[0]));
    let distances = Vec::from_iter(firsts.iter().map(|first| first.format(None, None, 7)));
    assert!(
        firsts.iter().all(|first| first.kind == AxisDistance) && distances.contains(&"350".into()),
        "{distances:?}"
    );
}
