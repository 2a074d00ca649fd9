use pleach_geometry::{Color, Material};

use crate::document::Document;
use crate::edit::Scope;
use crate::error::SceneError;
use crate::instance::Instance;
use crate::scene::{Scene, SelectionMut};
use crate::tests::{Car, add_cube, at};

fn paths_after(car: &mut Car, change: impl FnOnce(&mut SelectionMut<'_>)) -> Vec<String> {
    change(&mut car.document.selection_mut());
    car.scene()
        .selection()
        .iter()
        .map(|item| car.scene().path(item).unwrap().replace(char::is_alphabetic, ""))
        .collect()
}

#[test]
fn a_misclick_can_be_gone_back_from_and_a_recolouring_undone() {
    let mut document = Document::default();
    let built = document.transaction("Build", |edit| {
        let cube = add_cube(edit, "Cube")?;
        let paint = edit.add_material(Material::new(Color::WHITE))?;
        (0..31).try_for_each(|x| edit.add_child(edit.root(), cube, at(x.into(), 0.0, 0.0)).map(drop))?;
        edit.assign_material([cube], paint)?;
        edit.instances_of(cube)
    });
    let cubes = built.unwrap();
    for cube in &cubes[..30] {
        document.selection_mut().add([cube]).unwrap();
    }
    document.selection_mut().set([&cubes[30]]).unwrap();
    assert!(document.selection_mut().go_back());
    assert!(document.scene().selection().iter().eq(&cubes[..30]));

    let color = |document: &Document, cube: &Instance| {
        document.scene().material(document.scene().look(cube).unwrap().material.unwrap()).unwrap().color
    };
    let recoloured = document.transaction("Recolour", |edit| {
        let black = edit.add_material(Material::new(Color::BLACK))?;
        edit.assign_material(&edit.selection(), black)
    });
    recoloured.unwrap();
    assert_eq!([&cubes[0], &cubes[30]].map(|cube| color(&document, cube)), [Color::BLACK, Color::WHITE]);
    document.undo();
    assert_eq!((color(&document, &cubes[0]), document.scene().selection().len()), (Color::WHITE, 30));
}

#[test]
fn going_back_restores_order_and_the_active_item_after_each_kind_of_change() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let mut earlier = Vec::new();
    let changes: [&dyn Fn(&mut SelectionMut<'_>); 7] = [
        &|selection| selection.set(&bolts[..6]).unwrap(),
        &|selection| selection.add(&bolts[2..3]).unwrap(),
        &|selection| selection.remove([&bolts[3], &bolts[1], &bolts[2]]),
        &|selection| selection.toggle(&bolts[4..9]).unwrap(),
        &|selection| selection.invert().unwrap(),
        &|selection| selection.select_parents(),
        &|selection| selection.clear(),
    ];
    for change in changes {
        earlier.push(car.scene().selection().clone());
        change(&mut car.document.selection_mut());
    }
    while let Some(expected) = earlier.pop() {
        assert!(car.document.selection_mut().go_back());
        assert_eq!(*car.scene().selection(), expected);
    }
    assert!(!car.document.selection_mut().go_back());
}

#[test]
fn an_earlier_selection_follows_edits_and_loses_what_was_deleted() {
    let mut car = Car::new();
    let bolts = car.bolts();
    paths_after(&mut car, |selection| selection.set(&bolts[..2]).map(|()| selection.clear()).unwrap());
    car.edit(|edit| edit.delete(&bolts[..1], Scope::ThisInstance));
    assert_eq!(paths_after(&mut car, |selection| assert!(selection.go_back())), ["/[1]/[1]/[1]"]);
    assert_eq!(car.scene().selection().active(), car.scene().follow(&bolts[1]).ok().as_ref());
}

#[test]
fn the_selection_moves_up_down_and_across_the_tree() {
    let mut car = Car::new();
    let bolts = car.bolts();
    assert_eq!(paths_after(&mut car, |selection| selection.invert().unwrap()), ["/[1]", "/[2]"]);
    assert!(paths_after(&mut car, |selection| selection.invert().unwrap()).is_empty());
    paths_after(&mut car, |selection| selection.set(&bolts[..3]).unwrap());
    assert_eq!(
        paths_after(&mut car, |selection| selection.invert().unwrap()),
        ["/[1]/[1]/[4]", "/[1]/[1]/[5]", "/[1]/[2]", "/[2]"]
    );
    assert_eq!(paths_after(&mut car, |selection| selection.select_parents()), ["/[1]/[1]", "/[1]", "/[2]"]);
    assert_eq!(
        paths_after(&mut car, |selection| selection.toggle([bolts[0].parent().unwrap(), &bolts[9]]).unwrap()),
        ["/[1]", "/[2]", "/[1]/[2]/[5]"]
    );
    assert_eq!(paths_after(&mut car, |selection| selection.select_children().unwrap()).len(), 5);
    assert_eq!(paths_after(&mut car, |selection| selection.select_all_uses().unwrap()).len(), 24);
}

#[test]
fn going_back_click_by_click_works_after_a_reparent() {
    let mut car = Car::new();
    let bolts = car.bolts();
    for bolt in &bolts[..3] {
        car.document.selection_mut().add([bolt]).unwrap();
    }
    car.edit(|edit| edit.reparent(&edit.selection(), &edit.root_instance(), Scope::ThisInstance));
    assert_eq!(
        [(); 3].map(|()| paths_after(&mut car, |selection| assert!(selection.go_back())).len()),
        [2, 1, 0]
    );
}

#[test]
fn selecting_the_children_of_too_many_is_refused() {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let group = edit.add_group("Row")?;
        let cube = add_cube(edit, "Cube")?;
        for (parent, child) in [(group, cube), (edit.root(), group)].repeat(1100) {
            edit.add_child(parent, child, at(0.0, 0.0, 0.0))?;
        }
        edit.selection_mut().invert()
    });
    built.unwrap();
    assert_eq!(scene.selection_mut().select_children(), Err(SceneError::OverBudget { what: "a selection" }));
}
