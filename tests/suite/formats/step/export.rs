use std::collections::HashSet;

use pleach::glam::{DAffine3, DMat3, DVec3};
use pleach::{
    Body, Color, Duplicate, ExportOptions, Material, Scene, Scope, Space, Target, Unit, primitives,
};

use super::{Step, along_x, assembly, face_colors};
use crate::formats::export::{mixed_scene, round_trip, round_trip_with};
use crate::formats::{clean, colors, other_programs, paths};
use crate::solids::{assert_close, face};

/// The stand, with one pin recoloured, and with posts that are mirrored, scaled and sheared, and a bare mesh.
pub(super) fn rearranged() -> Scene {
    let mut scene = clean(pleach::import(other_programs::folder().join("stand.step")));
    let parts = Vec::from_iter(paths(&scene).iter().map(|path| scene.find(path).unwrap()));
    let edited = scene.edit(|edit| {
        let green = edit.add_material(Material::new(Color::hex(0x00ff00)))?;
        edit.assign_material([&parts[3]], green)?;
        let post = parts[1].parent().unwrap();
        let sheared = DMat3::from_cols(DVec3::X * 2.0, DVec3::Y, DVec3::ONE);
        for map in [DMat3::from_diagonal(DVec3::new(-1.0, 1.0, 1.0)), DMat3::IDENTITY * 3.0, sheared] {
            let copy = edit.duplicate([post], Duplicate::NewUse, Scope::AllUses)?;
            edit.transform(&copy, along_x(90.0) * DAffine3::from_mat3(map), Space::World, Scope::AllUses)?;
        }
        let block = edit.add_part("Block", [Body::new(primitives::cuboid(DVec3::splat(3.0))?, None)])?;
        edit.add_child(post.parent().unwrap().node(), block, along_x(-20.0))
    });
    edited.unwrap();
    scene
}

#[track_caller]
fn assert_same_solids(before: &Scene, after: &Scene) {
    let [before, after] = [before, after].map(|scene| {
        let measure = |path: &String| scene.volume_properties(&scene.find(path).unwrap()).unwrap();
        Vec::from_iter(paths(scene).iter().map(measure))
    });
    assert_eq!(before.len(), after.len());
    for (before, after) in before.iter().zip(after) {
        assert_close(after.mass(), before.mass());
        assert!(after.centroid().unwrap().abs_diff_eq(before.centroid().unwrap(), 1e-5));
        assert_eq!(after.is_approximate(), before.is_approximate());
    }
}

fn distinct_parts(scene: &Scene) -> usize {
    HashSet::<_>::from_iter(paths(scene).iter().map(|path| scene.find(path).unwrap().node())).len()
}

#[test]
fn an_assembly_comes_back_with_its_names_sharing_colours_and_exact_solids() {
    let scene = clean(assembly().import());
    for extension in ["step", "stpz"] {
        let (back, warnings) = round_trip_with(&scene, extension, &ExportOptions::default());
        assert_eq!((paths(&back), colors(&back), distinct_parts(&back)), (paths(&scene), colors(&scene), 2));
        assert_eq!(warnings, [""; 0]);
        assert_same_solids(&scene, &back);
    }
}

#[test]
fn mirrored_scaled_and_sheared_uses_get_exact_solids_of_their_own() {
    let scene = rearranged();
    let back = round_trip(&scene, "step");
    assert_same_solids(&scene, &back);
    assert_eq!((distinct_parts(&back), &colors(&back)[..11]), (10, &colors(&scene)[..11]));
    let radius = |part: usize| {
        let mesh = crate::formats::bodies(&back)[part].0;
        mesh.subshapes().face_ids().iter().find_map(|&id| mesh.face_geometry(id)?.shape.radius())
    };
    assert_eq!([1, 3, 5, 7, 9].map(radius), [Some(2.0), None, Some(6.0), Some(2.0), Some(2.0)]);
}

#[test]
fn the_names_of_bodies_and_the_colours_of_faces_come_back_and_what_is_hidden_is_left_out() {
    let mut scene = Scene::new().with_unit(Unit::Inch);
    let built = scene.edit(|edit| {
        let red = edit.add_material(Material::new(Color::hex(0xff0000)))?;
        let rod = Body::new(crate::solids::rod(1.0, 2.0), None);
        let block = Body::new(primitives::cuboid(DVec3::ONE)?, None);
        let bodies =
            [rod.clone().with_name("Ø2 'rod' \\ 🔩"), block.with_name("Block"), rod.with_visible(false)];
        let part = edit.add_part("Part", bodies)?;
        edit.assign_material([face(0, 1), face(1, 3)].map(|face| Target::Subshape(part, face)), red)?;
        edit.add_child(edit.root(), part, DAffine3::IDENTITY)
    });
    built.unwrap();
    let (back, warnings) = round_trip_with(&scene, "stp", &ExportOptions::default());
    assert_eq!((back.unit(), warnings), (Some(Unit::Inch), vec!["what is hidden is left out".to_owned()]));
    let part = back.node(back.find("/Part").unwrap().node()).unwrap();
    assert!(part.bodies().iter().map(Body::name).eq(["Ø2 'rod' \\ 🔩", "Block"]));
    assert!(face_colors(&back).iter().map(|&(_, color)| color).eq([0xff0000ff; 2]));
    assert_close(back.volume(back.root_instance()).unwrap(), std::f64::consts::TAU + 1.0);
}

#[test]
fn every_kind_of_content_is_written_or_named_in_a_warning_and_the_file_is_always_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mixed.step");
    let write = || {
        (pleach::export(&mixed_scene(), &path).unwrap().warnings.join("\n"), std::fs::read(&path).unwrap())
    };
    let first = write();
    assert!(first == write());
    assert!(
        ["textures", "colours of vertices", "cameras"].iter().all(|lost| first.0.contains(lost)),
        "{}",
        first.0
    );
    let back = pleach::import(&path).unwrap().scene;
    assert_close(back.volume(back.root_instance()).unwrap(), 1.0);
}

#[test]
fn a_solid_that_a_mesh_format_has_split_by_colour_is_one_solid_again() {
    let mut step = Step::new();
    let faces = step.cube(DVec3::splat(0.1), 10.0);
    step.part("Cube", |_| faces.to_vec());
    step.add_color(&faces[1], 0x0000ffff);
    let split = round_trip(&clean(step.import()), "glb");
    assert_eq!(crate::formats::bodies(&split).len(), 2);
    let back = round_trip(&split, "step");
    assert_eq!(crate::formats::bodies(&back).len(), 1);
    assert_close(back.volume(back.root_instance()).unwrap(), 1e-6);
    assert!(
        face_colors(&back).iter().map(|face| face.1).chain(colors(&back)).any(|color| color == 0x0000ffff)
    );
}
