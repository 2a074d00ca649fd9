//! Edits through instances, on the car.

use std::f64::consts::FRAC_PI_4;

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Color, Material, Ray};

use crate::attribute::Ref;
use crate::document::Document;
use crate::edit::Scope::{AllUses, ThisInstance};
use crate::edit::{Edit, Scope, Space};
use crate::error::SceneError;
use crate::instance::{Instance, Target};
use crate::scene::Scene;
use crate::tests::{Car, add_cube, at, bytes_of, doubling, lattice};

fn positions(scene: &Scene, instances: &[Instance]) -> Vec<DVec3> {
    instances
        .iter()
        .map(|each| scene.world_transform(&scene.follow(each).unwrap()).unwrap().translation)
        .collect()
}

/// How far each bolt has risen.
fn lift(picked: impl Fn(&[Instance]) -> Vec<Instance>, scope: Scope) -> Vec<f64> {
    let mut car = Car::new();
    let bolts = car.bolts();
    let before = positions(car.scene(), &car.bolts());
    car.edit(|edit| edit.transform(picked(&bolts), at(0.0, 0.0, 1.0), Space::World, scope));
    positions(car.scene(), &bolts).iter().zip(before).map(|(after, before)| after.z - before.z).collect()
}

fn ones_at(indices: impl IntoIterator<Item = usize>) -> Vec<f64> {
    let mut lifts = vec![0.0; 20];
    for index in indices {
        lifts[index] = 1.0;
    }
    lifts
}

#[test]
fn the_scope_says_whether_one_bolt_moves_or_four() {
    assert_eq!(lift(|bolts| vec![bolts[1].clone()], ThisInstance), ones_at([1]));
    assert_eq!(lift(|bolts| vec![bolts[1].clone()], AllUses), ones_at([1, 6, 11, 16]));
    let car = Car::new();
    assert_eq!(
        [ThisInstance, AllUses].map(|scope| car.scene().affected_count(&car.bolts()[..2], scope)),
        [Ok(2), Ok(8)]
    );
    assert_eq!(car.scene().instance_count(car.bolt), Ok(20));
}

#[test]
fn an_item_under_a_selected_ancestor_and_two_instances_of_one_link_move_once() {
    let wheel = |bolt: &Instance| bolt.parent().unwrap().clone();
    assert_eq!(lift(|bolts| vec![bolts[0].clone(), wheel(&bolts[0])], ThisInstance), ones_at(0..5));
    assert_eq!(lift(|bolts| vec![bolts[0].clone(), bolts[5].clone()], AllUses), ones_at([0, 5, 10, 15]));
    assert_eq!(lift(|bolts| vec![bolts[0].clone(), bolts[5].clone()], ThisInstance), ones_at([0, 5]));
    // The bolt's own wheel is not selected, but its link is.
    assert_eq!(
        lift(|bolts| vec![bolts[10].clone(), wheel(&bolts[0])], AllUses),
        ones_at((0..5).chain(10..15))
    );
}

#[test]
fn reparenting_keeps_shear() {
    let mut document = Document::default();
    let child = document.transaction("Build", |edit| {
        let group = edit.add_group("Stretched")?;
        let cube = add_cube(edit, "Cube")?;
        let outer = edit.add_child(edit.root(), group, DAffine3::from_scale(DVec3::new(2.0, 1.0, 1.0)))?;
        let inner = edit.add_child(group, cube, DAffine3::from_rotation_z(FRAC_PI_4))?;
        edit.instance([outer, inner])
    });
    let corners = |scene: &Scene, instance: &Instance| -> Vec<_> {
        let world = scene.world_transform(instance).unwrap();
        let mesh = scene.node(instance.node()).unwrap().bodies()[0].mesh().unwrap();
        mesh.corners().map(|corner| world.transform_point3(corner)).collect()
    };
    let mut instance = child.unwrap();
    let root = document.scene().root_instance().clone();
    let before = corners(document.scene(), &instance);
    let group = instance.parent().unwrap().clone();
    for parent in [root, group] {
        instance = document
            .transaction("Reparent", |edit| edit.reparent([&instance], &parent, AllUses))
            .unwrap()
            .remove(0);
        assert_eq!(instance.parent(), Some(&parent));
        assert!(
            corners(document.scene(), &instance).iter().zip(&before).all(|(a, b)| a.abs_diff_eq(*b, 1e-12))
        );
    }
}

#[test]
fn selection_overrides_references_and_old_handles_follow_through_edits_and_undo() {
    let mut car = Car::new();
    let bolt = car.bolts()[7].clone();
    let root = car.scene().root_instance().clone();
    let red = car.edit(|edit| {
        let red = edit.add_material(Material::new(Color::hex(0xff0000)))?;
        edit.assign_material([&bolt], red)?;
        edit.set_attribute(&bolt, "test:torque", 120)?;
        edit.set_attribute(Target::Document, "test:loose", Ref::instance(&bolt))?;
        edit.selection_mut().set([&bolt]).map(|()| red)
    });
    car.edit(|edit| edit.make_unique([&bolt]));
    car.edit(|edit| edit.group([edit.follow(&bolt)?], "Fastener", AllUses));
    let last = car.edit(|edit| edit.reparent([edit.follow(&bolt)?], &root, ThisInstance)).remove(0);
    for steps in [4, 2, 3, 1, 4] {
        car.document.jump_to(steps);
        let scene = car.scene();
        let now = car.scene().follow(&bolt).unwrap();
        assert_eq!(scene.follow(&last).as_ref(), Ok(&now));
        assert_eq!((now == bolt, now == last), (steps == 1, steps == 4));
        assert!(scene.selection().iter().eq([&now]));
        assert_eq!(scene.look(&now).unwrap().material, Some(red));
        assert_eq!(scene.attribute(&now, "test:torque"), Ok(Some(&120.into())));
        assert_eq!(scene.attribute(Target::Document, "test:loose"), Ok(Some(&Ref::instance(&now).into())));
    }
}

#[test]
fn grouping_two_bolts_for_all_uses_groups_them_in_every_wheel() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let before = positions(car.scene(), &car.bolts());
    let group = car.edit(|edit| edit.group([&bolts[1], &bolts[8]], "Pair", AllUses));
    assert_eq!(car.scene().instance_count(group.node()), Ok(4));
    assert_eq!(
        car.scene().children(car.wheel).unwrap().position(|(id, _)| Some(id) == group.link()),
        Some(1)
    );
    assert_eq!(positions(car.scene(), &bolts), before);
}

#[test]
fn a_refused_edit_inside_a_transaction_leaves_nothing_half_done() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let bytes = bytes_of(&car.document);
    let wheel = bolts[0].parent().unwrap();
    let other_wheel = bolts[5].parent().unwrap();
    car.edit(|edit| {
        assert!(matches!(
            edit.reparent([&bolts[9], wheel], other_wheel, AllUses),
            Err(SceneError::Cycle { .. })
        ));
        assert!(matches!(edit.ungroup([wheel, &bolts[19]], ThisInstance), Err(SceneError::NotAGroup(_))));
        assert_eq!(edit.delete([edit.root_instance()], AllUses), Err(SceneError::RootIsFixed));
        assert_eq!(edit.delete(Car::new().bolts(), AllUses), Err(SceneError::ForeignInstance));
        assert_eq!(
            edit.transform([&bolts[0]], at(f64::NAN, 0.0, 0.0), Space::World, ThisInstance),
            Err(SceneError::NonFiniteTransform)
        );
        assert!(matches!(edit.reorder([&bolts[0]], Some(wheel), AllUses), Err(SceneError::NotAChild { .. })));
        Ok(())
    });
    assert!(bytes_of(&car.document) == bytes);
}

#[test]
fn a_world_pose_inside_a_flattened_group_is_refused() {
    let mut car = Car::new();
    let bolt = car.bolts()[0].clone();
    let link = car.axle_links[0];
    let outcome = car.document.transaction("Move", |edit| {
        edit.set_transform(link, DAffine3::from_scale(DVec3::new(1.0, 1.0, 0.0)))?;
        edit.set_pose([&bolt], at(0.0, 0.0, 5.0), Space::World, AllUses)
    });
    assert_eq!(outcome, Err(SceneError::Flattened(car.wheel)));
}

#[test]
fn one_of_a_billion_instances_is_edited_at_the_cost_of_its_path() {
    let mut document = Document::new(doubling(30, lattice));
    let ray = Ray::new(DVec3::new(1000.0, 600.0, 5000.0), DVec3::NEG_Z).unwrap();
    let mut top = 2046.5;
    for hide in [true, false] {
        let hit = document.scene().pick(&ray).unwrap().unwrap();
        assert_eq!(hit.point.z, top);
        let edited = document.transaction("Edit", |edit| match hide {
            true => edit.set_visible([hit.instance], false),
            false => edit.delete([hit.instance], ThisInstance),
        });
        edited.unwrap();
        top -= 2.0;
    }
    let scene = Document::read(&bytes_of(&document)[..]).unwrap();
    assert_eq!(scene.scene().pick(&ray).unwrap().unwrap().point.z, top);
    assert_eq!(
        (scene.scene().counts(scene.scene().root()).unwrap().placed_parts, scene.scene().nodes().len()),
        ((1 << 30) - 1, 60)
    );
}

#[test]
fn deleting_frees_what_only_it_used_and_unplaced_nodes_stay_until_purged() {
    let mut car = Car::new();
    let (spare, paint) =
        car.edit(|edit| Ok((add_cube(edit, "Spare")?, edit.add_material(Material::default())?)));
    let axles: Vec<_> = car.scene().instances_of(car.axle).unwrap();
    car.edit(|edit| edit.delete(&axles[..1], AllUses));
    assert_eq!(car.scene().nodes().len(), 5);
    car.edit(|edit| edit.delete(&axles[1..], AllUses));
    assert!(car.scene().nodes().len() == 2 && car.scene().node(spare).is_ok());
    car.edit(|edit| edit.purge());
    assert!(car.scene().nodes().len() == 1 && car.scene().material(paint).is_err());
}

#[test]
fn a_drag_can_keep_using_its_first_handle_and_a_click_makes_nothing_unique() {
    let mut car = Car::new();
    let bolt = car.bolts()[0].clone();
    let drag = car.document.begin_gesture("Drag").unwrap();
    for (step, nodes) in [(0.0, 4), (1.0, 6), (1.0, 6)] {
        let update =
            |edit: &mut Edit<'_>| edit.transform([&bolt], at(0.0, 0.0, step), Space::World, ThisInstance);
        car.document.update_gesture(&drag, update).unwrap();
        assert_eq!(car.scene().nodes().len(), nodes);
    }
    assert_eq!(positions(car.scene(), &[bolt])[0].z, 2.0);
}

#[test]
fn reordering_in_several_groups_at_once_keeps_the_order_given() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let [a, b, c, d, e] = car.bolt_links;
    let other_wheel = bolts[5].parent().unwrap();
    car.edit(|edit| edit.reorder([&bolts[0], other_wheel, &bolts[1]], None, AllUses));
    assert!(car.scene().children(car.wheel).unwrap().map(|(id, _)| id).eq([c, d, e, a, b]));
}

#[test]
fn moving_a_bolt_between_two_uses_of_its_wheel_keeps_the_overrides_of_the_other_uses() {
    let mut car = Car::new();
    let bolts = car.bolts();
    car.edit(|edit| edit.set_visible([&bolts[15]], false));
    car.edit(|edit| edit.reparent([&bolts[0]], bolts[5].parent().unwrap(), AllUses));
    assert!(!car.scene().look(&car.scene().follow(&bolts[15]).unwrap()).unwrap().visible);
}

#[test]
fn a_move_that_was_undone_does_not_lead_a_handle_astray() {
    let mut car = Car::new();
    let bolt = car.bolts()[0].clone();
    car.edit(|edit| edit.reparent([&bolt], &edit.root_instance(), AllUses));
    car.document.undo();
    let unique = car.edit(|edit| edit.make_unique([&bolt]));
    assert_eq!(car.scene().follow(&bolt).as_ref(), Ok(&unique[0]));
}

#[test]
fn a_subtree_of_its_own_keeps_the_sharing_inside_it() {
    let mut car = Car::new();
    let axle = car.scene().instance([car.axle_links[0]]).unwrap();
    assert_eq!(car.edit(|edit| edit.scoped_subtree(&axle, AllUses)), car.axle);
    assert_eq!(car.scene().nodes().len(), 4);
    for _ in 0..2 {
        let own = car.edit(|edit| edit.scoped_subtree(&axle, ThisInstance));
        let scene = car.scene();
        let mut uses =
            Vec::from_iter(scene.nodes_below(own).unwrap().map(|(id, _)| scene.instance_count(id).unwrap()));
        uses.sort_unstable();
        assert_eq!((uses, scene.instance_count(car.bolt), scene.nodes().len()), (vec![1, 2, 10], Ok(10), 7));
    }
    assert_eq!(car.document.undo_steps().len(), 1);
}
