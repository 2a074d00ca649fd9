//! Parts lists, and their CSV.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use pleach::glam::{DAffine3, DQuat, DVec3};
use pleach::metadata::{DENSITY, MATERIAL, PART_NUMBER};
use pleach::{
    Body, Color, Document, Duplicate, ExportErrorKind, Material, PartsLayout, PartsList, Role, Scene,
    SceneError, Scope, Space, Unit, primitives,
};

use super::real_model;
use crate::scenes::{at, parts_of};
use crate::solids::{assert_close, rod};

const BOLT: &str = "/Front axle/Right wheel/Bolt[2]";

fn list(scene: &Scene, layout: PartsLayout) -> PartsList {
    scene.parts_list(scene.root_instance(), layout).unwrap()
}

fn quantities_of(scene: &Scene, layout: PartsLayout, name: &str) -> Vec<u64> {
    list(scene, layout).rows().iter().filter(|row| row.name == name).map(|row| row.quantity).collect()
}

/// One steel rod of radius 1 and height 10 for each placement.
fn rods(name: &str, placements: impl IntoIterator<Item = DAffine3>) -> Scene {
    let mut scene = Scene::new().with_unit(Unit::Millimeter);
    let built = scene.edit(|edit| {
        let steel = edit.add_material(Material::new(Color::WHITE))?;
        DENSITY.set(edit, steel, &8000.0)?;
        MATERIAL.set(edit, steel, &"Steel".to_owned())?;
        let part = edit.add_part(name, [Body::new(rod(1.0, 10.0), steel)])?;
        placements
            .into_iter()
            .try_for_each(|placement| edit.add_child(edit.root(), part, placement).map(drop))
    });
    built.map(|()| scene).unwrap()
}

#[test]
fn an_indented_list_numbers_each_assembly_and_counts_in_one_of_it() {
    let car = pleach::sample::car();
    let indented = list(&car, PartsLayout::Indented);
    let place_of = |path: &str| {
        let row = indented.row_of(&car.find(path).unwrap()).unwrap();
        (row.level, row.item, row.quantity, row.is_assembly, indented.instances(&car, row).unwrap().len())
    };
    assert_eq!(place_of("/Rear axle"), (0, 2, 2, true, 2));
    assert_eq!(place_of("/Rear axle/Shaft"), (1, 1, 1, false, 2));
    assert_eq!(place_of("/Rear axle/Left wheel"), (1, 2, 2, true, 4));
    assert!(matches!(place_of(BOLT), (2, _, 5, false, 20)));
    assert!(indented.row_of(car.root_instance()).is_none());

    let wheel = car.find("/Front axle/Right wheel").unwrap();
    let of_wheel = car.parts_list(&wheel, PartsLayout::Flat).unwrap();
    assert_eq!(of_wheel.row_of(&car.find(BOLT).unwrap()).unwrap().quantity, 5);
    assert!(of_wheel.row_of(&car.find("/Rear axle/Right wheel/Bolt[2]").unwrap()).is_none());
    let of_bolt = car.parts_list(&car.find(BOLT).unwrap(), PartsLayout::Indented).unwrap();
    assert_eq!(of_bolt.instances(&car, &of_bolt.rows()[0]).unwrap(), [car.find(BOLT).unwrap()]);
    assert!(list(&Scene::new(), PartsLayout::Indented).rows().is_empty());
}

#[test]
fn what_was_made_unique_only_to_move_or_paint_it_counts_with_its_fellows_also_after_saving() {
    let mut document = Document::new(pleach::sample::car());
    let bolt = document.scene().find(BOLT).unwrap();
    let edited = document.transaction("Edit", |edit| {
        let bolt = edit.make_unique([&bolt])?.remove(0);
        edit.transform([&bolt], at(0.0, 0.0, 9.0), Space::World, Scope::ThisInstance)?;
        let red = edit.add_material(Material::new(Color::hex(0xff0000)))?;
        edit.assign_material([bolt.node()], red)?;
        edit.set_visible([&bolt], false)?;
        Ok(bolt)
    });
    let bolt = edited.unwrap();
    let reopened = Document::read(&document.snapshot().to_bytes()[..]).unwrap();
    for scene in [document.scene(), reopened.scene()] {
        assert_eq!(quantities_of(scene, PartsLayout::Flat, "Bolt"), [20]);
        assert_eq!(quantities_of(scene, PartsLayout::Indented, "Bolt"), [5]);
        assert_eq!(quantities_of(scene, PartsLayout::Indented, "Axle"), [2]);
    }
    assert_eq!(reopened.mesh_bytes(), 0);

    document.transaction("Number", |edit| PART_NUMBER.set(edit, bolt.node(), &"B-2".to_owned())).unwrap();
    assert_eq!(quantities_of(document.scene(), PartsLayout::Flat, "Bolt"), [19, 1]);
    assert_eq!(quantities_of(document.scene(), PartsLayout::Indented, "Axle"), [1, 1]);
}

#[test]
fn another_scale_hand_number_or_stock_is_another_part_and_a_rounded_rotation_is_not() {
    let turned =
        DAffine3::from_quat(DQuat::from_scaled_axis(DVec3::new(1.0, 2.0, 3.0))).as_affine3a().as_daffine3();
    let scaled = |x, z| turned * DAffine3::from_scale(DVec3::new(x, 1.0, z));
    let same = DAffine3::IDENTITY;
    let mut scene = rods("Rod", [same, turned, scaled(1.0, 2.0), scaled(-1.0, 1.0), same, same, same]);
    let parts = parts_of(&scene);
    let edited = scene.edit(|edit| {
        let brass = edit.add_material(Material::new(Color::WHITE))?;
        DENSITY.set(edit, brass, &8500.0)?;
        MATERIAL.set(edit, brass, &"Brass".to_owned())?;
        edit.assign_material([&parts[4]], brass)?;
        PART_NUMBER.set(edit, parts[5].link().unwrap(), &"R-7".to_owned())?;
        edit.set_role(parts[6].link(), Role::Construction)
    });
    edited.unwrap();
    let flat = list(&scene, PartsLayout::Flat);
    let facts =
        flat.rows().iter().map(|row| (row.item, row.quantity, &*row.material, &*row.number, row.is_mirrored));
    let expected = [
        (1, 2, "Steel", "", false),
        (2, 1, "Steel", "", false),
        (3, 1, "Steel", "", true),
        (4, 1, "Brass", "", false),
        (5, 1, "Steel", "R-7", false),
    ];
    assert_eq!(Vec::from_iter(facts), expected);
    for (row, (scale, density)) in flat.rows().iter().zip([(1.0, 8.0), (2.0, 8.0), (1.0, 8.0), (1.0, 8.5)]) {
        let piece = row.measures(&scene).unwrap();
        assert_close(piece.volume.unwrap(), scale * 10.0 * PI);
        assert_close(piece.mass.unwrap(), scale * 10.0 * PI * density * 1e-6);
        assert!(!piece.is_approximate);
    }
}

#[test]
fn the_rows_share_out_all_parts_after_random_edits() {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut car = pleach::sample::car();
        for _ in 0..8 {
            let part = rng.choice(parts_of(&car)).unwrap();
            let target =
                part.ancestors().take(1 + rng.usize(..2)).filter(|each| each.link().is_some()).last();
            let scope = if rng.bool() { Scope::AllUses } else { Scope::ThisInstance };
            let edited = car.edit(|edit| match rng.u8(..4) {
                0 => edit.delete([&part], scope),
                1 => edit.duplicate(target, Duplicate::NewUse, scope).map(drop),
                2 => edit.group(target, "Group", scope).map(drop),
                _ => edit.transform(target, DAffine3::from_scale(DVec3::splat(2.0)), Space::Local, scope),
            });
            edited.unwrap();
        }
        let parts = parts_of(&car);
        let mut expected = BTreeMap::new();
        for part in &parts {
            let scale = car.world_transform(part).unwrap().matrix3.determinant().round() as i64;
            *expected.entry((car.node(part.node()).unwrap().name(), scale)).or_insert(0) += 1;
        }
        for layout in [PartsLayout::Flat, PartsLayout::Indented] {
            let list = list(&car, layout);
            let mut found = BTreeMap::new();
            let mut totals = vec![1];
            for row in list.rows() {
                totals.truncate(row.level + 1);
                let total = *totals.push_mut(totals[row.level] * row.quantity);
                let instances = list.instances(&car, row).unwrap();
                assert_eq!(instances.len() as u64, total, "seed {seed}");
                assert!(instances.iter().all(|instance| list.row_of(instance) == Some(row)), "seed {seed}");
                if !row.is_assembly {
                    let scale =
                        car.world_transform(&row.instance).unwrap().matrix3.determinant().round() as i64;
                    *found.entry((&*row.name, scale)).or_insert(0) += total;
                }
            }
            assert_eq!(found, expected, "seed {seed}");
        }
    }
}

#[test]
fn a_trillion_parts_are_counted_and_a_list_without_end_is_refused() {
    let doubled = |has_two_kinds: bool| {
        let mut scene = Scene::new();
        let built = scene.edit(|edit| {
            let mut below = [edit.add_part("Cube", [Body::new(primitives::cuboid(DVec3::ONE)?, None)])?; 2];
            for _ in 0..40 {
                let groups = [edit.add_group("A")?, edit.add_group(if has_two_kinds { "B" } else { "A" })?];
                for (group, child) in groups.into_iter().flat_map(|group| below.map(|child| (group, child))) {
                    edit.add_child(group, child, DAffine3::from_rotation_x(1.0))?;
                }
                below = groups;
            }
            edit.add_child(edit.root(), below[0], DAffine3::IDENTITY)
        });
        built.map(|_| scene).unwrap()
    };
    let (alike, branching) = (doubled(false), doubled(true));
    assert_eq!(quantities_of(&branching, PartsLayout::Flat, "Cube"), [1 << 40]);
    let indented = list(&alike, PartsLayout::Indented);
    assert_eq!(indented.rows().len(), 41);
    assert!(matches!(indented.instances(&alike, &indented.rows()[40]), Err(SceneError::OverBudget { .. })));
    let refused = branching.parts_list(branching.root_instance(), PartsLayout::Indented);
    assert!(matches!(refused, Err(SceneError::OverBudget { .. })));
}

#[test]
fn text_stays_text_in_csv() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("parts.csv");
    let guarded =
        ["=1+1", " @SUM(A1)", "\t-2", "+x", "007", "1.10", "1E5", "10-32", "3/4", "123456789012", "'a"];
    let plain = ["Mutter ⌀8; 螺母", "M8x1.25", "12345", "3-640441-3", "a,\"b\"\nc"];
    let cases = guarded.map(|name| (name, "'")).into_iter().chain(plain.map(|name| (name, "")));
    for (name, guard) in cases {
        let scene = rods(name, [DAffine3::IDENTITY; 3]);
        pleach::export_parts_list(&scene, &list(&scene, PartsLayout::Flat), &path).unwrap();
        let expected = format!(
            "\u{feff}Item,Quantity,Name,Number,Revision,Description,Material,Volume (mm³),Mass (kg),Approximate,\
             Mirrored\r\n1,3,\"{guard}{}\",,,,\"Steel\",31.4159265,0.000251327412,no,no\r\n",
            name.replace('"', "\"\"")
        );
        assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
    }

    let scene = Scene::new();
    let refused =
        pleach::export_parts_list(&scene, &list(&scene, PartsLayout::Flat), folder.path().join("a.step"));
    assert_eq!(refused.unwrap_err().kind(), ExportErrorKind::Unsupported);
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn as1_has_the_same_list_from_both_of_its_files() {
    for name in ["as1-oc-214.stp", "as1-tu-203.stp"] {
        let flat = list(&real_model(name), PartsLayout::Flat);
        let found = BTreeMap::from_iter(flat.rows().iter().map(|row| (&*row.name, row.quantity)));
        assert_eq!(
            found,
            [("nut", 8), ("bolt", 6), ("l-bracket", 2), ("rod", 1), ("plate", 1)].into(),
            "{name}"
        );
        assert_eq!(flat.rows().len(), 5);
    }
}
