//! The sentences that describe a selection and an edit.

use pleach::glam::{DAffine3, DVec3};
use pleach::{Document, Scene, Scope, Space, Subshape, SubshapeKind, Unit};

use crate::scenes::{at, cube};

/// Two boxes, which share a group of two pins.
fn boxes() -> Document {
    let mut scene = Scene::new().with_unit(Unit::Millimeter);
    let built = scene.edit(|edit| {
        let group = edit.add_group("Box")?;
        let pin = edit.add_part("Pin", [pleach::Body::new(cube(1.0), None)])?;
        for (parent, child, place) in [
            (group, pin, at(1.0, 0.0, 0.0)),
            (group, pin, at(2.5, 0.0, 0.0)),
            (edit.root(), group, at(0.0, 10.0, 0.0)),
        ] {
            edit.add_child(parent, child, place)?;
        }
        let spare = edit.add_child(edit.root(), group, at(0.0, 20.0, 1e-15))?;
        edit.rename_link(spare, "Spare")
    });
    built.unwrap();
    Document::new(scene)
}

#[test]
fn a_selection_is_told_by_its_size_and_its_active_item() {
    let mut document = boxes();
    assert_eq!(document.scene().describe_selection(), "Nothing is selected.");
    let [first, second] = ["/Box/Pin[1]", "/Spare/Pin[2]"].map(|path| document.scene().find(path).unwrap());
    document.selection_mut().set([&first]).unwrap();
    assert_eq!(document.scene().describe_selection(), "Selected: Pin 1 in Box, at x 1, y 10, z 0 mm.");
    document.selection_mut().add([&second]).unwrap();
    assert_eq!(
        document.scene().describe_selection(),
        "2 items are selected. Active: Pin 2 in Spare, at x 2.5, y 20, z 0 mm."
    );

    let faces = cube(1.0).subshapes().face_ids().to_vec();
    let face = |&id: &u64| (first.clone(), Subshape { body: 0, kind: SubshapeKind::Face, id });
    document.selection_mut().set_subshapes(faces.iter().map(face)).unwrap();
    let words = document.scene().describe_selection();
    assert!(
        words.starts_with("Selected: face ") && words.contains(", and 3 more of Pin 1 in Box"),
        "{words}"
    );
}

#[test]
fn an_edit_is_told_with_what_it_changed_and_where_that_is_now() {
    for scope in [Scope::AllUses, Scope::ThisInstance] {
        let mut document = boxes();
        assert_eq!(document.describe_last_edit(), None);
        let [pin, other] = ["/Spare/Pin[2]", "/Box/Pin[1]"].map(|path| document.scene().find(path).unwrap());
        document.selection_mut().set([&pin]).unwrap();
        let by = DAffine3::from_translation(DVec3::Z * 5.0);
        document.transaction("Move", |edit| edit.transform([&pin], by, Space::World, scope)).unwrap();
        let moved = "Move: Pin 2 in Spare, at x 2.5, y 20, z 5 mm.";
        assert_eq!(document.describe_last_edit().unwrap(), moved);

        // The selection has nothing to do with this edit.
        document.transaction("Hide", |edit| edit.set_visible([&other], false)).unwrap();
        assert_eq!(
            document.describe_last_edit().unwrap(),
            "Hide: Pin 1 in Box, at x 1, y 10, z 0 mm, hidden."
        );
        document.jump_to(0);
        assert_eq!(
            document.describe_last_edit().unwrap(),
            "Undid Move: Pin 2 in Spare, at x 2.5, y 20, z 0 mm."
        );
        document.redo();
        assert_eq!(document.describe_last_edit().unwrap(), moved);
        document.transaction("Delete", |edit| edit.delete([&pin], scope)).unwrap();
        assert_eq!(document.describe_last_edit().unwrap(), "Delete.");
    }
}

#[test]
fn showing_all_lifts_what_nodes_links_and_overrides_hide() {
    let mut document = boxes();
    let [pin, spare] = ["/Box/Pin[1]", "/Spare"].map(|path| document.scene().find(path).unwrap());
    let hidden = document.transaction("Hide", |edit| {
        edit.set_visible([pin.node()], false)?;
        edit.set_visible(spare.link(), false)?;
        edit.set_visible([&pin], false)
    });
    hidden.unwrap();
    let are_hidden = |document: &Document| {
        [&pin, &spare].map(|item| document.scene().describe(item).unwrap().ends_with("hidden"))
    };
    assert_eq!(are_hidden(&document), [true; 2]);
    document.transaction("Show all", |edit| edit.show_all()).unwrap();
    assert_eq!(are_hidden(&document), [false; 2]);
}

#[test]
fn a_position_is_told_without_noise_and_stays_exact_far_from_the_origin() {
    let mut document = boxes();
    let spare = document.scene().find("/Spare").unwrap();
    let place = at(3.300000191, 5_412_345.678, -238.814981);
    document.transaction("Place", |edit| edit.set_transform(spare.link().unwrap(), place)).unwrap();
    assert_eq!(document.scene().describe(&spare).unwrap(), "Spare, at x 3.3, y 5412345.68, z -238.815 mm");
}

#[test]
fn a_transform_is_named_by_its_items_and_its_amount() {
    let document = boxes();
    let scene = document.scene();
    let items = ["/Spare", "/Box"].map(|path| scene.find(path).unwrap());
    let quarter_turn = at(7.0, 0.0, 0.0) * DAffine3::from_rotation_y(-std::f64::consts::FRAC_PI_2);
    for (count, by, name) in [
        (1, at(3.0, 0.0, -4.0), "Move Spare by 5 mm"),
        (1, at(3.300000191, 0.0, 0.0), "Move Spare by 3.3 mm"),
        (2, quarter_turn, "Rotate 2 items by 90°"),
        (1, DAffine3::from_scale(DVec3::splat(25.4)), "Scale Spare by 25.4"),
        (1, DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)), "Scale Spare"),
    ] {
        assert_eq!(scene.describe_transform(&items[..count], by), name);
    }
}
