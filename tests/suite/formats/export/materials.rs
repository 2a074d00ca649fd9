use pleach::glam::{DAffine3, DVec3, Vec2};
use pleach::{Body, Color, ExportOptions, Material, Role, Scene, Subset, Target, Unit, primitives, sample};

use super::{FORMATS, conversion, mixed_scene, round_trip, round_trip_with, triangles};
use crate::formats::{bodies, colors, measures, paths};

#[test]
fn overrides_are_applied_and_the_rest_stays_shared() {
    let mut car = sample::car();
    let [red, hidden, inner] =
        ["/Front axle/Left wheel/Bolt[1]", "/Rear axle/Left wheel", "/Rear axle/Right wheel/Bolt[3]"]
            .map(|path| car.find(path).unwrap());
    let axle = car.find("/Rear axle").unwrap().node();
    let edited = car.edit(|edit| {
        let [paint, other] =
            [0xff0000, 0x00ff00].map(|color| edit.add_material(Material::new(Color::hex(color))));
        edit.assign_material([&red], paint?)?;
        edit.assign_material([Target::Within(axle, inner)], other?)?;
        edit.set_visible([&hidden], false)
    });
    edited.unwrap();
    let is_shown = |path: &&String| !path.starts_with("/Rear axle/Left wheel");
    let shown = |path: &String| colors(&car.copy([&car.find(path).unwrap()]).unwrap());
    let mut expected: Vec<_> = paths(&car).iter().filter(is_shown).flat_map(shown).collect();
    assert_eq!(
        [0xff0000ff, 0x00ff00ff].map(|color| expected.iter().filter(|&&each| each == color).count()),
        [1, 2]
    );
    // Bodies of one part and material come back as one.
    expected.dedup();
    for extension in ["glb", "3mf", "obj"] {
        let (other, warnings) = round_trip_with(&car, extension, &ExportOptions::default());
        let mut found = colors(&other);
        found.dedup();
        assert_eq!(
            (found, warnings),
            (expected.clone(), vec!["what is hidden is left out".to_owned()]),
            "{extension}"
        );
    }
    let other = round_trip(&car, "glb");
    let bolts = paths(&other)
        .into_iter()
        .filter(|path| path.contains("Bolt"))
        .map(|path| other.find(&path).unwrap().node());
    let meshes = bolts.map(|bolt| other.node(bolt).unwrap().bodies()[0].mesh().unwrap().stamp());
    assert_eq!(meshes.collect::<std::collections::HashSet<_>>().len(), 1);
}

#[test]
fn a_selection_is_written_where_it_stands_and_other_roles_only_when_asked() {
    let mut car = sample::car();
    let bolts = ["/Front axle/Left wheel/Bolt[1]", "/Rear axle/Right wheel/Bolt[4]"]
        .map(|path| car.find(path).unwrap());
    car.selection_mut().set(&bolts).unwrap();
    let other = round_trip(&car.copy(car.selection()).unwrap(), "glb");
    let expected =
        bolts.iter().map(|bolt| car.tight_bounds(bolt).unwrap()).reduce(|a, b| a.union(b)).unwrap();
    let found = triangles(&other, conversion(&other, &car));
    let found = pleach::Aabb::around(found.as_flattened().iter().copied());
    assert!(
        paths(&other).len() == 2
            && found.min.abs_diff_eq(expected.min, 1e-3)
            && found.max.abs_diff_eq(expected.max, 1e-3)
    );

    let all = paths(&car).len();
    car.edit(|edit| edit.set_role(bolts[0].link(), Role::Construction)).unwrap();
    assert_eq!(paths(&round_trip(&car, "glb")).len(), all - 4);
    assert_eq!(
        paths(&round_trip_with(&car, "glb", &ExportOptions::default().with_subset(Subset::ALL)).0).len(),
        all
    );
}

#[test]
fn textures_vertex_colours_and_opacity_survive() {
    for extension in ["glb", "3mf", "obj"] {
        let other = round_trip(&mixed_scene(), extension);
        let [(mapped, material), _, (colored, _), ..] = &bodies(&other)[..] else { panic!() };
        assert_eq!(material.texture.as_ref().unwrap().image().rgba, [1, 2, 3, 255, 4, 5, 6, 0]);
        assert_eq!(mapped.uvs().unwrap(), [Vec2::ZERO, Vec2::X, Vec2::splat(0.25)]);
        assert_eq!(colors(&other)[..3], [0xffffffff, 0x0000ff80, 0xffffffff], "{extension}");
        assert_eq!(colored.colors().unwrap(), [0xff0000, 0x00ff00, 0x808080].map(Color::hex));
    }
}

#[test]
fn no_name_can_break_a_file() {
    let names = [
        "1/4\" <b> & 'c' ]]>",
        "a\nv 9 9 9\r\nf 1 2 3\nendsolid",
        "ends in \\",
        "no # comment #",
        "\u{1b}[2J\0\u{ffff}",
        "endfacet",
        "部品",
    ];
    let lines = [
        names[0],
        "a_v 9 9 9__f 1 2 3_endsolid",
        "ends in \\_",
        "no #_comment #_",
        "_[2J_\u{ffff}",
        names[5],
        names[6],
    ];
    for (name, line) in names.into_iter().zip(lines) {
        let mut scene = Scene::new().with_unit(Unit::Meter);
        let options = ExportOptions::default().with_unit(Unit::Meter).with_text(true);
        let built = scene.edit(|edit| {
            let [first, second] = [0xff0000, 0x00ff00].map(|color| {
                let mut material = Material::new(Color::hex(color));
                material.name = name.into();
                edit.add_material(material)
            });
            let cube = primitives::cuboid(DVec3::ONE)?;
            let part = edit.add_part(name, [Body::new(cube.clone(), first?), Body::new(cube, second?)])?;
            edit.rename_node(edit.root(), name)?;
            edit.add_child(edit.root(), part, DAffine3::IDENTITY)
        });
        built.unwrap();
        for extension in FORMATS {
            let other = round_trip_with(&scene, extension, &options).0;
            assert_eq!(measures(&other), (24, 12.0, 2.0), "{name:?} in {extension}");
            let expected = match extension {
                // PLY has no names.
                "ply" => continue,
                "stl" => line.replace(' ', "_"),
                "obj" => line.to_owned(),
                "3mf" => name.replace(['\u{1b}', '\0', '\u{ffff}'], "\u{fffd}"),
                _ => name.to_owned(),
            };
            assert_eq!(other.nodes().find(|(_, node)| node.is_part()).unwrap().1.name(), expected);
            if extension != "stl" {
                assert_eq!(
                    (colors(&other), &bodies(&other)[0].1.name),
                    (vec![0xff0000ff, 0x00ff00ff], &expected)
                );
            }
        }
    }
}
