//! Transactions, undo and redo, and the changes that listeners receive.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use pleach_geometry::{Color, Material};

use crate::graph::{Change, ChangeKind};
use crate::history::Step;
use crate::model::Body;
use crate::scene::{Listener, Scene};
use crate::tests::{Car, at, cube_of};

fn listen(scene: &Scene) -> Listener {
    let mut listener = Listener::new();
    assert!(listener.read(scene).needs_resync());
    listener
}

#[test]
fn a_panic_in_a_transaction_leaves_no_trace() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let mut listener = listen(car.scene());
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        car.document.transaction::<()>("Doomed", |edit| {
            edit.selection_mut().set([bolts[0].clone()])?;
            edit.remove_node(car.wheel)?;
            panic!("the application has a bug")
        })
    }));
    assert!(outcome.is_err());
    assert_eq!(car.bolts(), bolts);
    assert!(car.scene().selection().is_empty() && listener.read(car.scene()).is_empty());
    assert_eq!(car.document.undo_steps().len(), 0);
}

#[test]
fn undoing_a_removal_revives_handles_sibling_order_and_selection() {
    let mut car = Car::new();
    let bolt = car.bolts()[2].clone();
    car.document.selection_mut().set([bolt.clone()]).unwrap();
    car.document.transaction("Delete", |edit| edit.remove_link(car.bolt_links[2])).unwrap();
    assert!(!car.scene().is_alive(&bolt) && car.scene().selection().is_empty());

    assert_eq!(car.document.undo().map(Step::name), Some("Delete"));
    assert_eq!(car.scene().selection().active(), Some(&bolt));
    assert!(car.scene().children(car.wheel).unwrap().map(|(id, _)| id).eq(car.bolt_links));
}

#[test]
fn ids_are_not_reused_after_undo() {
    let mut car = Car::new();
    let first = car.document.transaction("Add", |edit| edit.add_group("A")).unwrap();
    car.document.undo();
    let second = car.document.transaction("Add", |edit| edit.add_group("B")).unwrap();
    assert!(first != second && car.scene().node(first).is_err());
    assert!(car.document.redo().is_none());
}

#[test]
fn selecting_and_edits_that_change_nothing_keep_redo() {
    let mut car = Car::new();
    let bolt = car.bolts()[0].clone();
    let link = car.bolt_links[0];
    car.document.transaction("Move", |edit| edit.set_transform(link, at(1.0, 2.0, 3.0))).unwrap();
    car.document.undo();
    car.document.selection_mut().set([bolt]).unwrap();
    car.document.transaction("Nothing", |edit| edit.set_transform(link, at(0.0, 0.0, 0.0))).unwrap();
    assert_eq!((car.document.undo_steps().len(), car.document.redo_steps().len()), (0, 1));
}

#[test]
fn names_and_materials_are_undone() {
    let mut car = Car::new();
    let paint =
        car.document.transaction("Add", |edit| edit.add_material(Material::new(Color::WHITE))).unwrap();
    let changed = car.document.transaction("Change", |edit| {
        edit.rename_node(car.bolt, "Screw")?;
        edit.replace_material(paint, Material::new(Color::BLACK))
    });
    changed.unwrap();
    let state = |scene: &Scene| {
        (scene.node(car.bolt).unwrap().name().to_owned(), scene.material(paint).unwrap().color)
    };
    assert_eq!(state(car.document.scene()), ("Screw".into(), Color::BLACK));
    car.document.undo();
    assert_eq!(state(car.document.scene()), ("Bolt".into(), Color::WHITE));
}

#[test]
fn a_replaced_mesh_is_freed_with_the_history() {
    let mut car = Car::new();
    let old = Arc::downgrade(car.scene().node(car.bolt).unwrap().bodies()[0].mesh().unwrap());
    car.document
        .transaction("Replace", |edit| edit.set_bodies(car.bolt, [Body::new(cube_of(2.0), None)]))
        .unwrap();
    assert!(old.upgrade().is_some());
    car.document.clear_history();
    assert!(old.upgrade().is_none());
}

#[test]
fn each_listener_reads_each_change_once_with_its_values() {
    let mut car = Car::new();
    let mut eager = listen(car.scene());
    let mut lazy = listen(car.scene());
    car.document
        .transaction("Move", |edit| edit.set_transform(car.bolt_links[0], at(7.0, 0.0, 0.0)))
        .unwrap();
    let changes = eager.read(car.scene());
    assert!(changes.includes(ChangeKind::Transform));
    let others = [ChangeKind::Structure, ChangeKind::Appearance, ChangeKind::Selection];
    assert!(!others.into_iter().any(|kind| changes.includes(kind)));
    assert!(eager.read(car.scene()).is_empty());

    car.document.undo();
    let moves = |change: &Change| match change {
        Change::LinkChanged { before, after, .. } => {
            [before, after].map(|link| link.transform().translation.x)
        }
        other => panic!("{other:?}"),
    };
    assert_eq!(lazy.read(car.scene()).iter().map(moves).collect::<Vec<_>>(), [[0.0, 7.0], [7.0, 0.0]]);
}

#[test]
fn listeners_receive_edits_that_have_no_history() {
    let mut scene = Scene::new();
    let mut listener = listen(&scene);
    let outcome = scene.edit(|edit| {
        edit.add_group("Kept")?;
        edit.remove_node(edit.root())
    });
    assert!(outcome.is_err());
    assert!(matches!(listener.read(&scene).iter().collect::<Vec<_>>()[..], [Change::NodeAdded { .. }]));
}

#[test]
fn a_listener_resynchronises_when_the_change_log_cannot_bring_it_up_to_date() {
    let mut car = Car::new();
    let mut listener = listen(car.scene());
    let bolts = car.bolts();
    for _ in 0..7000 {
        car.document.selection_mut().set(bolts.clone()).unwrap();
        car.document.selection_mut().clear();
    }
    let changes = listener.read(car.scene());
    assert!(changes.needs_resync() && changes.iter().next().is_none());
    assert!(listener.read(car.scene()).is_empty());

    let peeked = car.document.transaction("Peek", |edit| Ok(listener.read(edit).needs_resync()));
    assert!(peeked.unwrap() && listener.read(car.scene()).needs_resync());
    assert!(listener.read(&Scene::new()).needs_resync());
}
