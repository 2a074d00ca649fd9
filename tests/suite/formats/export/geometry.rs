use pleach::glam::{DAffine3, DMat3, DVec3};
use pleach::{
    Body, Content, ExportErrorKind, ExportOptions, MeshBuilder, Scene, Topology, Unit, UpAxis, primitives,
    sample,
};

use super::{FORMATS, conversion, mixed_scene, round_trip, round_trip_with, triangles};
use crate::formats::{bodies, measures, paths};
use crate::scenes::{at, rounds};

#[track_caller]
fn assert_same_triangles(scene: &Scene, other: &Scene, tolerance: f64) {
    let expected = triangles(scene, DAffine3::IDENTITY);
    let found = triangles(other, conversion(other, scene));
    assert_eq!(found.len(), expected.len());
    let pairs = found.as_flattened().iter().zip(expected.as_flattened());
    assert_eq!(pairs.into_iter().find(|(found, expected)| !found.abs_diff_eq(**expected, tolerance)), None);
}

fn parts(scene: &Scene) -> usize {
    scene.nodes().filter(|(_, node)| node.is_part()).count()
}

/// Each level uses the one below once for each of its transforms.
fn nested(levels: &[Vec<DAffine3>]) -> Scene {
    let mut scene = Scene::new().with_unit(Unit::Millimeter);
    let built = scene.edit(|edit| {
        let mut node =
            edit.add_part("Bolt", [Body::new(primitives::cuboid(DVec3::new(1.0, 2.0, 3.0))?, None)])?;
        for transforms in levels {
            let group = edit.add_group("Set")?;
            transforms.iter().try_for_each(|&transform| edit.add_child(group, node, transform).map(drop))?;
            node = group;
        }
        edit.add_child(edit.root(), node, DAffine3::IDENTITY)
    });
    built.unwrap();
    scene
}

#[test]
fn the_car_comes_back_from_every_format() {
    let car = sample::car();
    for extension in FORMATS {
        let (other, warnings) = round_trip_with(&car, extension, &ExportOptions::default());
        let space = if extension.starts_with("gl") {
            (Unit::Meter, UpAxis::Y)
        } else {
            (Unit::Millimeter, UpAxis::Z)
        };
        assert_eq!((other.unit().unwrap(), other.up_axis(), warnings), (space.0, space.1, vec![]));
        assert_same_triangles(&car, &other, 1e-3);
        let volume =
            other.volume(other.root_instance()).unwrap() * space.0.length_in(Unit::Millimeter).powi(3);
        assert!((volume / measures(&car).2 - 1.0).abs() < 1e-5, "{extension}");
        if !matches!(extension, "stl" | "obj" | "ply") {
            assert_eq!(parts(&other), parts(&car));
            assert_eq!(paths(&other), paths(&car));
        }
    }
}

#[test]
fn a_thousand_bolts_are_one_mesh() {
    let scene = nested(
        &[1.0, 10.0, 100.0].map(|step| (0..10).map(|index| at(f64::from(index) * step, 0.0, 0.0)).collect()),
    );
    for (extension, nodes) in [("glb", 113), ("3mf", 5)] {
        let other = round_trip(&scene, extension);
        assert_eq!((paths(&other).len(), parts(&other), other.nodes().len()), (1000, 1, nodes));
    }
}

#[test]
fn sheared_and_mirrored_instances_keep_their_world_vertices_and_their_outsides() {
    for seed in rounds(8) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut any = |_| DAffine3::from_cols_array(&[0; 12].map(|_| random.f64() * 2.0 - 1.0));
        let scene = nested(&[(0..3).map(&mut any).collect(), (0..3).map(&mut any).collect()]);
        for (extension, tolerance) in FORMATS.into_iter().zip([1e-12, 1e-12, 1e-12, 1e-6, 1e-6, 1e-6]) {
            assert_same_triangles(&scene, &round_trip(&scene, extension), tolerance);
        }
        assert_eq!(parts(&round_trip(&scene, "glb")), 1);
        let flat = round_trip(&scene, "obj");
        for (mesh, _) in bodies(&flat) {
            let [a, b, c] = mesh.corners().take(3).collect::<Vec<_>>()[..] else { panic!() };
            assert!(
                (b - a)
                    .cross(c - a)
                    .normalize()
                    .dot(mesh.normals().unwrap()[mesh.indices()[0] as usize].into())
                    > 0.99
            );
        }
    }
}

#[test]
fn a_part_far_from_the_origin_keeps_its_shape_or_is_warned_of() {
    let corners = [DVec3::ZERO, DVec3::X, DVec3::Y].map(|corner| corner * 1.234_567 + 5e9);
    let mut scene = nested(&[vec![at(0.0, 5e9 + 0.1, 0.0)]]);
    let mesh = MeshBuilder::from_f64(Topology::Triangles, &corners).build().unwrap();
    scene
        .edit(|edit| {
            edit.add_part("Far", [Body::new(mesh, None)])
                .and_then(|far| edit.add_child(edit.root(), far, DAffine3::IDENTITY))
        })
        .unwrap();
    for extension in ["glb", "3mf", "obj"] {
        assert_same_triangles(&scene, &round_trip(&scene, extension), 1e-5);
    }
    let one = scene.copy([&scene.find("/Far").unwrap()]).unwrap();
    assert_same_triangles(
        &one,
        &round_trip_with(&one, "stl", &ExportOptions::default().with_text(true)).0,
        1e-5,
    );
    assert!(
        round_trip_with(&one, "stl", &ExportOptions::default()).1[0].contains("binary STL distorts them")
    );
}

#[test]
fn units_and_axes_are_converted_as_the_format_or_the_caller_says() {
    let scene = nested(&[]);
    let options = ExportOptions::default().with_unit(Unit::Centimeter).with_up_axis(UpAxis::Y);
    let size = |scene: &Scene| scene.tight_bounds(scene.root_instance()).unwrap().size();
    for (extension, expected, warnings) in [
        ("stl", [0.1, 0.3, 0.2], 0),
        ("obj", [0.1, 0.3, 0.2], 0),
        ("3mf", [0.1, 0.2, 0.3], 1),
        ("glb", [1e-3, 3e-3, 2e-3], 1),
    ] {
        let (other, found) = round_trip_with(&scene, extension, &options);
        assert!(
            size(&other).abs_diff_eq(expected.into(), 1e-7) && found.len() == warnings,
            "{extension}: {found:?}"
        );
    }
    for (extension, unit) in [("glb", "m"), ("3mf", "mm")] {
        let (other, warnings) =
            round_trip_with(&nested(&[]).with_unit(None), extension, &ExportOptions::default());
        assert!((size(&other).x - 1.0).abs() < 1e-9 && warnings[0].ends_with(&format!("taken as {unit}")));
    }
}

#[test]
fn what_a_format_cannot_hold_is_a_warning() {
    let scene = mixed_scene();
    for (extension, lost) in FORMATS.into_iter().zip([
        &[][..],
        &[],
        &["lines", "cameras", "shells"],
        &["lines", "cameras"],
        &["cameras"],
        &["cameras", "textures", "points"],
    ]) {
        let (other, warnings) = round_trip_with(&scene, extension, &ExportOptions::default());
        assert_eq!(
            Vec::from_iter(warnings.iter().map(|warning| warning.split(' ').next().unwrap())),
            lost,
            "{extension}"
        );
        // 3MF forbids the triangle that has two corners in one place.
        assert_eq!(measures(&other).0, measures(&scene).0 - u64::from(extension == "3mf"), "{extension}");
    }
    let other = round_trip(&scene, "glb");
    let eye = other.find("/Eye").unwrap();
    let spot = other.find("/Spot").unwrap();
    let [Content::Camera(camera), Content::Light(light)] =
        [&eye, &spot].map(|each| other.node(each.node()).unwrap().content())
    else {
        panic!()
    };
    assert_eq!((camera.depth_range(), light.range), (Some((0.01, 0.9)), Some(2.0)));
    assert!(
        other
            .world_transform(&eye)
            .unwrap()
            .abs_diff_eq(DAffine3::from_mat3_translation(DMat3::IDENTITY, DVec3::Z * 0.5), 1e-12)
    );
}

#[test]
fn an_export_past_the_budget_is_refused_with_the_count() {
    let folder = tempfile::tempdir().unwrap();
    let huge = nested(&vec![vec![DAffine3::IDENTITY; 2]; 40]);
    let small = ExportOptions::default().with_max_triangles(11);
    for (scene, extension, options, count) in [
        (&huge, "stl", &ExportOptions::default(), "13194139533312 triangles, and the budget is 50000000"),
        (&huge, "obj", &ExportOptions::default(), "13194139533312 triangles"),
        (&huge, "glb", &ExportOptions::default(), "2199023255551 instances, and the budget is 2000000"),
        (&huge, "glb", &ExportOptions::default().with_max_instances(9), "instances, and the budget is 9"),
        (&huge, "3mf", &small, "12 triangles, and the budget is 11"),
    ] {
        let error = pleach::export_with(scene, folder.path().join("a").with_extension(extension), options)
            .unwrap_err();
        assert!(error.kind() == ExportErrorKind::TooLarge && error.to_string().contains(count), "{error}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    let other = round_trip(&huge, "3mf");
    assert_eq!(other.counts(other.root()).unwrap().placed_parts, 1 << 40);
}
