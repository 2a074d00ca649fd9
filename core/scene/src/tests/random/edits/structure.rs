//! Edits that change which instances there are.

use std::collections::HashSet;

use pleach_geometry::Camera;
use pleach_geometry::glam::{DAffine3, DMat3, DVec3};

use super::{EditCase, Outcome};
use crate::edit::{Duplicate, Scope};
use crate::error::SceneError;
use crate::model::{Light, LightKind, Subset, Unit, UpAxis};
use crate::scene::Scene;
use crate::tests::support::ObservedInstance;

pub(super) fn add(case: &mut EditCase<'_, '_>) -> Outcome {
    let group = case.random_group();
    let name = format!("Node {}", case.rng.u16(..));
    let materials = case.materials();
    let node = match (case.rng.u32(..12), case.items.first()) {
        (0, _) => case.edit.add_light(name, Light::new(LightKind::Spot { inner: 0.1, outer: 0.2 }))?,
        (1, _) => case.edit.add_camera(name, Camera::default())?,
        (2..5, _) => case.edit.add_group(name)?,
        (5..9, Some(item)) => item.node(),
        _ => case.edit.add_part(name, case.rng.bodies(&materials))?,
    };
    if case.rng.u32(..8) > 0 {
        case.edit.add_child(group.node(), node, case.rng.transform())?;
    }
    case.assert_all_same();
    Ok(())
}

pub(super) fn delete(case: &mut EditCase<'_, '_>) -> Outcome {
    let items = case.items.clone();
    let parent_count = case.edit.affected_count(&case.items[..1], case.scope)?;
    let alike = case.before.iter().filter(|observed| observed.instance.link() == items[0].link()).count();
    assert_eq!(parent_count, if case.scope == Scope::AllUses { alike as u64 } else { 1 });
    let listed = case.edit.affected_instances(&case.items[..1], case.scope)?;
    assert!(listed.len() as u64 == parent_count && listed.contains(&items[0]));
    assert!(listed.iter().all(|each| each.link() == items[0].link()));
    case.edit.delete(&items, case.scope)?;
    case.compare_each(|old, new| match new {
        None => assert!(case.may_affect(old)),
        Some(new) => {
            new.assert_same(old);
            assert!(!items.iter().any(|item| old.is_in(item)));
        }
    });
    assert!(items.iter().all(|item| case.edit.uses(item.node()).map_or(true, |uses| uses.len() > 0)));
    Ok(())
}

pub(super) fn reorder(case: &mut EditCase<'_, '_>) -> Outcome {
    let parent = case.items[0].parent().unwrap().clone();
    let mut siblings: Vec<_> = case.edit.child_instances(&parent)?.collect();
    let mut shuffled = siblings.clone();
    case.rng.shuffle(&mut shuffled);
    let (moved, staying) = shuffled.split_at(case.rng.usize(1..=siblings.len()));
    case.edit.reorder(moved, staying.first(), case.scope)?;

    siblings.retain(|sibling| !moved.contains(sibling));
    let place = siblings.iter().take_while(|&sibling| Some(sibling) != staying.first()).count();
    siblings.splice(place..place, moved.iter().cloned());
    let expected = siblings.iter().map(|sibling| case.edit.follow(sibling).unwrap());
    assert!(case.edit.child_instances(&case.edit.follow(&parent)?)?.eq(expected));
    case.assert_all_same();
    Ok(())
}

/// Asserts what an edit of the hierarchy keeps: everything about unaffected instances, and all but the inherited look
/// of moved instances.
fn assert_moved_in_place(case: &EditCase<'_, '_>) {
    case.compare_each(|old, new| {
        if case.items.iter().any(|item| old.is_in(item)) {
            new.unwrap().assert_like(old);
            new.unwrap().assert_at(old.world);
        } else if !case.may_affect(old) {
            new.unwrap().assert_same(old);
        }
    });
}

pub(super) fn group(case: &mut EditCase<'_, '_>) -> Outcome {
    case.limit_items();
    let group = case.edit.group(&case.items, "Group", case.scope)?;
    assert!(
        case.edit
            .child_instances(&group)?
            .eq(case.outermost().iter().map(|item| case.edit.follow(item).unwrap()))
    );
    assert_moved_in_place(case);
    if case.items.len() == 1 {
        case.assert_all_same();
    }
    Ok(())
}

pub(super) fn ungroup(case: &mut EditCase<'_, '_>) -> Outcome {
    case.items = vec![case.random_group()];
    if case.items[0].parent().is_none() {
        assert_eq!(case.edit.ungroup(&case.items, case.scope), Err(SceneError::RootIsFixed));
        return Ok(());
    }
    let children: Vec<_> = case.edit.child_instances(&case.items[0])?.collect();
    let lifted = case.edit.ungroup(&case.items, case.scope)?;
    assert!(children.iter().map(|child| case.edit.follow(child).unwrap()).eq(lifted));
    case.compare_each(|old, new| match new {
        None => assert!(case.may_affect(old) && old.instance.link() == case.items[0].link()),
        Some(new) => {
            assert_eq!((&new.identity, &new.look), (&old.identity, &old.look));
            new.assert_at(old.world);
        }
    });
    Ok(())
}

pub(super) fn reparent(case: &mut EditCase<'_, '_>) -> Outcome {
    case.limit_items();
    let group = case.random_group();
    let outcome = case.edit.reparent(&case.items, &group, case.scope);
    let is_inside = group.ancestors().any(|above| case.items.contains(above));
    assert!(outcome.is_err() == is_inside || (case.scope == Scope::AllUses && outcome.is_err()));
    let moved = outcome?;
    if case.scope == Scope::AllUses && case.items[0].parent().unwrap().node() == group.node() {
        let pose = case.before.iter().find(|observed| observed.instance == case.items[0]).unwrap().world;
        case.compare_each(|old, new| {
            new.unwrap().assert_like(old);
            if old.instance == moved[0] {
                new.unwrap().assert_at(pose);
            }
        });
        assert_eq!(moved[0].parent(), Some(&group));
        return Ok(());
    }
    for (old, new) in case.outermost().iter().zip(moved) {
        assert_eq!((new.parent(), &new), (Some(&case.edit.follow(&group)?), &case.edit.follow(old)?));
    }
    assert_moved_in_place(case);
    Ok(())
}

pub(super) fn duplicate(case: &mut EditCase<'_, '_>) -> Outcome {
    case.limit_items();
    let kind = if case.rng.bool() { Duplicate::NewUse } else { Duplicate::Copy };
    for (item, copy) in case.outermost().iter().zip(case.edit.duplicate(&case.items, kind, case.scope)?) {
        assert_eq!(case.edit.graph.next_sibling(case.edit.follow(item)?.link().unwrap())?, copy.link());
        for (old, new) in case.pair_with_copy(&case.before, item, &copy) {
            new.assert_same(&old);
            assert_eq!(new.instance.node() == old.instance.node(), kind == Duplicate::NewUse);
        }
    }
    case.assert_all_same();
    Ok(())
}

pub(super) fn make_unique(case: &mut EditCase<'_, '_>) -> Outcome {
    for instance in case.edit.make_unique(&case.items)? {
        assert_eq!(case.edit.instances_of(instance.node())?, [instance]);
    }
    if let Some(item) = case.items.first().filter(|_| case.scope == Scope::ThisInstance) {
        let nodes = case.edit.nodes_below(case.edit.follow(item)?.node())?.count();
        let top = case.edit.scoped_subtree(item, case.scope)?;
        let item = case.edit.follow(item)?;
        assert_eq!((top, case.edit.nodes_below(top)?.count()), (item.node(), nodes));
        for (node, _) in case.edit.nodes_below(top)? {
            assert!(
                case.edit.instances_of(node)?.iter().all(|each| each.ancestors().any(|above| *above == item))
            );
        }
    }
    assert_eq!(case.edit.counts_in(case.edit.root(), Subset::ALL)?.instances, case.before.len() as u64);
    case.assert_all_same();
    Ok(())
}

pub(super) fn paste(case: &mut EditCase<'_, '_>) -> Outcome {
    let mut clipboard = case.edit.copy(&case.items)?;
    let group = case.random_group();
    if case.rng.bool() {
        let mut elsewhere = Scene::new();
        let copied = clipboard;
        elsewhere.edit(|edit| edit.paste(&copied, &edit.root_instance(), Scope::AllUses))?;
        clipboard = elsewhere;
    }
    for (item, pasted) in case.outermost().iter().zip(case.edit.paste(&clipboard, &group, case.scope)?) {
        for (old, new) in case.pair_with_copy(&case.before, item, &pasted) {
            new.assert_at(old.world);
            assert_eq!((&new.identity, new.layers), (&old.identity, old.layers));
            assert_eq!(
                (new.own_look.visible, new.own_look.pickable),
                (old.own_look.visible, old.own_look.pickable)
            );
            assert!(old.look.material.is_none() || new.look.material == old.look.material);
        }
    }
    case.assert_all_same();
    Ok(())
}

pub(super) fn insert(case: &mut EditCase<'_, '_>) -> Outcome {
    let other = if case.rng.u32(..8) > 0 { case.edit.copy(&case.items)? } else { Scene::new() };
    // Scaling up what was scaled up before would soon take the scene past the comparisons' tolerances.
    let is_small = case.before.iter().all(|observed| observed.world.abs_diff_eq(DAffine3::ZERO, 40.0));
    let (unit, scale) = if is_small { (Unit::Inch, 2.54) } else { (Unit::Centimeter, 1.0) };
    let other = other.with_unit(unit).with_up_axis(UpAxis::Y);
    let group = case.random_group();
    let y_to_z = DAffine3::from_mat3(DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y) * scale);
    let placement = case.edit.world_transform(&group)? * y_to_z;
    let inserted = case.edit.insert(&other, &group, case.scope)?;
    for (old, new) in
        &case.pair_with_copy(&ObservedInstance::all(&other), other.root_instance(), &inserted)[1..]
    {
        new.assert_like(old);
        new.assert_at(placement * old.world);
    }
    case.assert_all_same();
    Ok(())
}

pub(super) fn purge(case: &mut EditCase<'_, '_>) -> Outcome {
    case.edit.purge()?;
    assert_eq!(
        case.edit.nodes().len(),
        case.before.iter().map(|observed| observed.instance.node()).collect::<HashSet<_>>().len()
    );
    case.assert_all_same();
    Ok(())
}
