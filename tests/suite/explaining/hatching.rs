use pleach::glam::{DAffine3, DVec3};
use pleach::{
    Aabb, Augmentation, MeshBuilder, PickOptions, Plane, Section, StandardView, SubshapeKind, Topology,
};

use super::stand;
use crate::analysis::assembly;
use crate::interaction::TestHost;
use crate::scenes::{at, cube, cube_with_a_hole, fitted_view};

fn across_z() -> Section {
    Section::new(Plane::new(DVec3::ZERO, DVec3::NEG_Z).unwrap())
}

#[test]
fn neighbours_differ_in_angle_and_shade_however_they_are_turned() {
    let places = (0..9).map(|index| {
        at(f64::from(index % 3) * 30.0, f64::from(index / 3) * 30.0, 0.0)
            * DAffine3::from_rotation_z(f64::from(index) * std::f64::consts::FRAC_PI_2)
    });
    let mesh = cube(30.0);
    let mut host = TestHost::new(assembly(places.map(|place| (mesh.clone(), place))));
    let id = host.add(across_z());
    let hatches = host.get(id).segments()[0].stand_ins.as_slice().iter().filter_map(|own| {
        own.hatch.map(|hatch| {
            (
                own.transform.translation,
                own.transform.transform_vector3(hatch.across).normalize(),
                hatch.shade,
            )
        })
    });
    let hatches = Vec::from_iter(hatches);
    assert_eq!(hatches.len(), 9);
    for (index, (place, across, shade)) in hatches.iter().enumerate() {
        for (_, other_across, other_shade) in
            hatches[..index].iter().filter(|(other, ..)| other.distance(*place) < 50.0)
        {
            assert!(across.dot(*other_across).abs() < 0.9 && (shade - other_shade).abs() > 0.1);
        }
    }
    let textured = |host: &mut TestHost| {
        host.view
            .frame(host.document.scene())
            .unwrap()
            .draws()
            .filter(|draw| draw.texture().is_some())
            .count()
    };
    let with_hatch = textured(&mut host);
    host.get_mut(id).is_hatched = false;
    assert_eq!(with_hatch - textured(&mut host), 9);
}

#[test]
fn a_bore_whose_faces_are_flipped_stays_open_and_a_solid_inside_another_does_not() {
    let is_on_bore =
        |corners: &[DVec3; 3]| corners.iter().all(|corner| corner.x.abs() < 6.0 && corner.y.abs() < 6.0);
    let corners = Vec::from_iter(cube_with_a_hole().corners());
    let flipped = corners
        .as_chunks()
        .0
        .iter()
        .flat_map(|own @ &[a, b, c]| if is_on_bore(own) { [a, c, b] } else { [a, b, c] })
        .collect();
    let nested =
        Vec::from_iter([30.0, 10.0].into_iter().flat_map(|side| Vec::from_iter(cube(side).corners())));
    for (corners, expected) in [(flipped, 800.0), (nested, 900.0)] {
        let mesh = MeshBuilder::from_f64(Topology::Triangles, &corners).build().unwrap();
        let mut host = TestHost::new(assembly([(mesh, DAffine3::IDENTITY)]));
        let id = host.add(across_z());
        let area: f64 =
            host.get(id).segments()[0].stand_ins.as_slice().iter().map(|own| own.mesh.area()).sum();
        assert!((area - expected).abs() < 1e-3, "{area}");
    }
}

#[test]
fn a_plane_goes_on_a_face_or_through_a_hole_and_six_make_a_box() {
    let stand = stand();
    let scene = stand.copy([stand.find("/Base").unwrap()]).unwrap();
    let (base, mut view) = (scene.find("/Base").unwrap(), fitted_view(&scene));
    let aabb = scene.tight_bounds(&base).unwrap();
    view.look_from(StandardView::Front, scene.up_axis());
    let pixel = view.lens().project(aabb.center() + DVec3::X * 15.0).unwrap().pixel;
    let hit = view
        .lens()
        .pick(&scene, pixel, &PickOptions::default().with_subshapes([SubshapeKind::Face]))
        .unwrap()
        .unwrap();
    let front = hit.subshape.unwrap();
    let hole = pleach::Subshape { id: 213, ..front };
    for (face, y) in [(front, aabb.min.y), (hole, aabb.center().y)] {
        let plane = Section::plane_at(&scene, view.lens(), &base, face).unwrap().unwrap();
        assert!(
            plane.normal().abs_diff_eq(DVec3::Y, 1e-9) && (plane.point().y - y).abs() < 1e-6,
            "{plane:?}"
        );
    }

    let mut host = TestHost::new(assembly([(cube(100.0), DAffine3::IDENTITY)]));
    let planes = Section::box_planes(&Aabb { min: DVec3::ZERO, max: DVec3::new(10.0, 20.0, 30.0) }).unwrap();
    let ids = Vec::from_iter(planes.into_iter().map(|plane| host.add(Section::new(plane))));
    let area: f64 = ids
        .iter()
        .flat_map(|&id| host.get(id).segments()[0].stand_ins.as_slice())
        .map(|own| own.mesh.area())
        .sum();
    assert!((area - 2200.0).abs() < 1e-2, "{area}");
}
