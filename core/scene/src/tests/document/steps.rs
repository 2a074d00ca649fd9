//! Gestures, amending, refining, the history's limit and the modified flag.

use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3};

use crate::attribute::Blob;
use crate::document::{Document, Refinement};
use crate::edit::{Edit, Scope, Space};
use crate::error::SceneError;
use crate::graph::ChangeKind;
use crate::history::{HistoryLimit, Step};
use crate::instance::Target;
use crate::scene::Listener;
use crate::tests::support::{FILE, MemoryDisk};
use crate::tests::{Car, at, bytes_of, cube_of};

impl Car {
    fn slide(&mut self, x: f64) {
        let link = self.axle_links[0];
        self.document.transaction(x.to_string(), |edit| edit.set_transform(link, at(x, 0.0, 0.0))).unwrap();
    }

    fn x(&self) -> f64 {
        self.scene().link(self.axle_links[0]).unwrap().transform().translation.x
    }

    fn steps(&self) -> [usize; 2] {
        [self.document.undo_steps().len(), self.document.redo_steps().len()]
    }
}

#[test]
fn a_drag_shows_while_it_lasts_and_is_one_step_of_one_change() {
    let mut car = Car::new();
    let mut listener = Listener::new();
    let link = car.axle_links[0];
    let drag = car.document.begin_gesture("Drag").unwrap();
    listener.read(car.scene());
    for x in 0..100 {
        car.document.update_gesture(&drag, |edit| edit.set_transform(link, at(x.into(), 0.0, 0.0))).unwrap();
        assert!(car.x() == f64::from(x) && listener.read(car.scene()).includes(ChangeKind::Transform));
    }
    assert_eq!(car.document.transaction("Other", |edit| edit.purge()), Err(SceneError::GestureOpen));
    assert!(car.steps() == [0, 0] && !car.document.is_modified());
    car.document.end_gesture(drag).unwrap();
    assert_eq!(car.document.undo().map(|step| (step.name(), step.changes().len())), Some(("Drag", 1)));
    assert_eq!(car.x(), -20.0);
}

#[test]
fn a_gesture_that_is_cancelled_undone_dropped_or_ends_where_it_began_leaves_no_trace() {
    for ending in 0..4 {
        let mut car = Car::new();
        let bolt = car.bolts()[0].clone();
        let turned = DAffine3::from_rotation_z(-0.0) * at(-0.0, 1.0, 0.0);
        car.edit(|edit| edit.set_pose([&bolt], turned, Space::Parent, Scope::AllUses));
        car.slide(1.0);
        car.document.undo();
        let bytes = bytes_of(&car.document);
        let drag = car.document.begin_gesture("Drag").unwrap();
        let scope = if ending == 3 { Scope::AllUses } else { Scope::ThisInstance };
        for by in [DVec3::X, DVec3::NEG_X].map(DAffine3::from_translation) {
            car.document
                .update_gesture(&drag, |edit| edit.transform([edit.follow(&bolt)?], by, Space::World, scope))
                .unwrap();
        }
        match ending {
            0 => car.document.cancel_gesture(drag),
            1 => assert!(
                car.document.undo().is_none()
                    && car.document.end_gesture(drag) == Err(SceneError::GestureOver)
            ),
            2 => drop(drag),
            _ => car.document.end_gesture(drag).unwrap(),
        }
        assert!(bytes_of(&car.document) == bytes && !car.document.has_gesture());
        assert!(car.document.redo().is_some() && car.scene().is_alive(&bolt));
    }
}

#[test]
fn a_regeneration_is_undone_with_the_parameter_that_caused_it() {
    let mut car = Car::new();
    let bolt = car.bolts()[0].clone();
    let part = car.bolt;
    car.document.transaction("Widen", |edit| edit.set_attribute(part, "test:width", 2.0)).unwrap();
    for side in [1.5, 2.0] {
        car.document.amend(|edit| edit.replace_mesh(&bolt, 0, cube_of(side), Scope::AllUses)).unwrap();
    }
    assert_eq!((car.scene().volume(&bolt), car.steps()), (Ok(8.0), [1, 0]));
    assert_eq!(car.document.undo().map(|step| (step.name(), step.changes().len())), Some(("Widen", 2)));
    assert_eq!((car.scene().volume(&bolt), car.scene().attribute(part, "test:width")), (Ok(1.0), Ok(None)));
}

#[test]
fn amend_step_is_refused_unless_its_step_is_the_last() {
    let mut car = Car::new();
    let add = |edit: &mut Edit<'_>| edit.add_group("Late").map(drop);
    let [first, second] = [1.0, 2.0].map(|x| {
        car.slide(x);
        car.document.undo_steps().next().unwrap().id()
    });
    assert_eq!(car.document.amend_step(first, add), Err(SceneError::StepSuperseded));

    car.document.undo();
    let before = bytes_of(&car.document);
    let attempts =
        [car.document.amend(add), car.document.amend_step(first, add), car.document.amend_step(second, add)];
    assert!(attempts.iter().all(|attempt| *attempt == Err(SceneError::StepSuperseded)));
    assert!(bytes_of(&car.document) == before && car.steps() == [1, 1]);

    car.document.redo();
    for _ in 0..2 {
        car.document.amend_step(second, add).unwrap();
    }
    assert!(car.document.undo_steps().map(|step| step.changes().len()).eq([3, 1]));
    // A new step at the same position in the history has another id.
    car.document.undo();
    car.slide(2.0);
    assert_eq!(car.document.amend_step(second, add), Err(SceneError::StepSuperseded));
}

#[test]
fn a_finer_mesh_adds_no_step_keeps_redo_and_is_there_after_redo() {
    let mut car = Car::new();
    let bolt = car.bolts()[0].clone();
    let coarse = cube_of(2.0);
    car.edit(|edit| edit.replace_mesh(&bolt, 0, coarse.clone(), Scope::AllUses));
    car.document.undo();
    let refinements = [(coarse, cube_of(3.0)), (cube_of(1.0), cube_of(4.0))];
    car.document.refine(refinements.map(|(coarse, fine)| Refinement::new(car.bolt, coarse, fine))).unwrap();
    assert_eq!(
        (car.scene().volume(&bolt), car.steps(), car.document.is_modified()),
        (Ok(64.0), [0, 1], false)
    );
    car.document.redo();
    assert_eq!(car.scene().volume(&bolt), Ok(27.0));
}

#[test]
fn the_modified_flag_clears_when_undo_or_redo_returns_to_the_saved_state() {
    let mut car = Car::new();
    car.document = MemoryDisk::default().keep(car.document);
    for x in 1..=3 {
        car.slide(x.into());
    }
    car.document.jump_to(2);
    car.document.save_as(FILE).unwrap();
    for steps in [0, 3, 2, 1, 2] {
        car.document.jump_to(steps);
        assert_eq!(car.document.is_modified(), steps != 2);
    }
    car.document.clear_history();
    assert!(!car.document.is_modified());
    car.slide(7.0);
    car.document.save().unwrap();
    car.document.amend(|edit| edit.add_group("More")).unwrap();
    assert!(car.document.is_modified());
    car.document.undo();
    car.slide(7.0);
    assert!(car.document.is_modified());
}

#[test]
fn the_history_keeps_to_its_limit_in_steps_and_in_bytes() {
    let mut car = Car::new();
    car.document.set_history_limit(HistoryLimit::ALL.with_steps(3));
    for x in 1..=5 {
        car.slide(x.into());
    }
    assert!(car.document.undo_steps().map(Step::name).eq(["5", "4", "3"]));

    car.document.set_history_limit(HistoryLimit::ALL.with_bytes(25_000));
    for fill in 0..5 {
        car.edit(|edit| edit.set_attribute(Target::Document, "test:solid", Blob::new(vec![fill; 10_000])));
        assert_eq!(car.document.history_bytes(), car.document.undo_steps().map(Step::bytes).sum());
    }
    assert!(car.steps() == [2, 0] && (20_000..25_000).contains(&car.document.history_bytes()));
    car.document.set_history_limit(HistoryLimit::ALL.with_bytes(1));
    assert_eq!(car.steps(), [1, 0]);
}

#[test]
fn a_deleted_mesh_is_freed_once_the_history_cannot_reach_it() {
    let mut car = Car::new();
    let disk = MemoryDisk::default();
    car.document = disk.keep(car.document);
    car.document.save_as(FILE).unwrap();
    let bolts = car.bolts();
    let mesh = Arc::downgrade(car.scene().node(car.bolt).unwrap().bodies()[0].mesh().unwrap());
    assert!(car.scene().bounds(car.scene().root()).is_ok());
    car.document.set_history_limit(HistoryLimit::ALL.with_steps(2));
    car.edit(|edit| edit.delete(bolts, Scope::AllUses));
    car.slide(1.0);
    disk.run_background();
    assert!(mesh.upgrade().is_some());
    car.slide(2.0);
    assert!(mesh.upgrade().is_none());
}

#[test]
fn a_steps_bytes_count_only_the_assets_that_it_alone_could_bring_back() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let root = car.scene().root_instance().clone();
    let blobs = |car: &Car| car.document.history_bytes() / 1_000_000;
    let solid = |fill| Blob::new(vec![fill; 1_000_000]);
    car.edit(|edit| bolts[..3].iter().try_for_each(|bolt| edit.set_attribute(bolt, "test:solid", solid(0))));
    car.edit(|edit| edit.reparent(&bolts[..1], &root, Scope::ThisInstance));
    car.edit(|edit| edit.delete(&bolts[1..3], Scope::ThisInstance));
    assert_eq!(blobs(&car), 0);
    car.edit(|edit| edit.purge().and(edit.set_attribute(&bolts[0], "test:solid", solid(1))));
    for fill in 2..6 {
        car.document.amend(|edit| edit.set_attribute(&bolts[0], "test:solid", solid(fill))).unwrap();
    }
    assert_eq!(blobs(&car), 1);

    car.document.jump_to(0);
    let loaded = Document::read(&bytes_of(&car.document)[..]).unwrap();
    assert_eq!((blobs(&car), loaded.history_bytes() / 1_000_000), (2, 2));
    assert!(
        car.document.snapshot().with_history(HistoryLimit::ALL.with_bytes(1_500_000)).to_bytes().len()
            < 1_500_000
    );
}

#[test]
fn undo_after_a_dropped_gesture_takes_back_only_what_was_still_showing() {
    let mut car = Car::new();
    car.slide(1.0);
    let link = car.axle_links[0];
    let drag = car.document.begin_gesture("Drag").unwrap();
    car.document.update_gesture(&drag, |edit| edit.set_transform(link, at(2.0, 0.0, 0.0))).unwrap();
    drop(drag);
    assert!(car.document.undo().is_none() && car.x() == 1.0);
}
