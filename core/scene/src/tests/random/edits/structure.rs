//! Edits that change which instances there are.

use std::collections::HashSet;

use pleach_geometry::Camera;
use pleach_geometry::glam::{DAffine3, DMat3, DVec3};

use super::{Attempt, Outcome};
use crate::edit::{Duplicate, Scope};
use crate::error::SceneError;
use crate::model::{Light, LightKind, Subset, Unit, UpAxis};
use crate::scene::Scene;
use crate::tests::support::Facts;

pub(super) fn add(at: &mut Attempt<'_, '_>) -> Outcome {
    let group = at.some_group();
    let name = format!("Node {}", at.rng.u16(..));
    let materials = at.materials();
    let node = match (at.rng.u32(..12), at.items.first()) {
        (0, _) => at.edit.add_light(name, Light::new(LightKind::Spot { inner: 0.1, outer: 0.2 }))?,
        (1, _) => at.edit.add_camera(name, Camera::default())?,
        (2..5, _) => at.edit.add_group(name)?,
        (5..9, Some(item)) => item.node(),
        _ => at.edit.add_part(name, at.rng.bodies(&materials))?,
    };
    if at.rng.u32(..8) > 0 {
        at.edit.add_child(group.node(), node, at.rng.transform())?;
    }
    at.assert_all_same();
    Ok(())
}

pub(super) fn delete(at: &mut Attempt<'_, '_>) -> Outcome {
    let items = at.items.clone();
    let parent_count = at.edit.affected_count(&at.items[..1], at.scope)?;
    let alike = at.before.iter().filter(|facts| facts.instance.link() == items[0].link()).count();
    assert_eq!(parent_count, if at.scope == Scope::AllUses { alike as u64 } else { 1 });
    at.edit.delete(&items, at.scope)?;
    at.each(|old, new| match new {
        None => assert!(at.reaches(old)),
        Some(new) => {
            new.assert_same(old);
            assert!(!items.iter().any(|item| old.is_in(item)));
        }
    });
    assert!(items.iter().all(|item| at.edit.uses(item.node()).map_or(true, |uses| uses.len() > 0)));
    Ok(())
}

pub(super) fn reorder(at: &mut Attempt<'_, '_>) -> Outcome {
    let parent = at.items[0].parent().unwrap().clone();
    let mut siblings: Vec<_> = at.edit.child_instances(&parent)?.collect();
    let mut shuffled = siblings.clone();
    at.rng.shuffle(&mut shuffled);
    let (moved, staying) = shuffled.split_at(at.rng.usize(1..=siblings.len()));
    at.edit.reorder(moved, staying.first(), at.scope)?;

    siblings.retain(|sibling| !moved.contains(sibling));
    let place = siblings.iter().take_while(|&sibling| Some(sibling) != staying.first()).count();
    siblings.splice(place..place, moved.iter().cloned());
    let expected = siblings.iter().map(|sibling| at.edit.follow(sibling).unwrap());
    assert!(at.edit.child_instances(&at.edit.follow(&parent)?)?.eq(expected));
    at.assert_all_same();
    Ok(())
}

/// What an edit of the hierarchy keeps: everything about what it does not reach, and all but the inherited look of
/// what it moves.
fn assert_moved_in_place(at: &Attempt<'_, '_>) {
    at.each(|old, new| {
        if at.items.iter().any(|item| old.is_in(item)) {
            new.unwrap().assert_like(old);
            new.unwrap().assert_at(old.world);
        } else if !at.reaches(old) {
            new.unwrap().assert_same(old);
        }
    });
}

pub(super) fn group(at: &mut Attempt<'_, '_>) -> Outcome {
    at.narrow();
    let group = at.edit.group(&at.items, "Group", at.scope)?;
    assert!(
        at.edit.child_instances(&group)?.eq(at.outermost().iter().map(|item| at.edit.follow(item).unwrap()))
    );
    assert_moved_in_place(at);
    if at.items.len() == 1 {
        at.assert_all_same();
    }
    Ok(())
}

pub(super) fn ungroup(at: &mut Attempt<'_, '_>) -> Outcome {
    at.items = vec![at.some_group()];
    if at.items[0].parent().is_none() {
        assert_eq!(at.edit.ungroup(&at.items, at.scope), Err(SceneError::RootIsFixed));
        return Ok(());
    }
    let children: Vec<_> = at.edit.child_instances(&at.items[0])?.collect();
    let lifted = at.edit.ungroup(&at.items, at.scope)?;
    assert!(children.iter().map(|child| at.edit.follow(child).unwrap()).eq(lifted));
    at.each(|old, new| match new {
        None => assert!(at.reaches(old) && old.instance.link() == at.items[0].link()),
        Some(new) => {
            assert_eq!((&new.identity, &new.look), (&old.identity, &old.look));
            new.assert_at(old.world);
        }
    });
    Ok(())
}

pub(super) fn reparent(at: &mut Attempt<'_, '_>) -> Outcome {
    at.narrow();
    let group = at.some_group();
    let outcome = at.edit.reparent(&at.items, &group, at.scope);
    let is_inside = group.ancestors().any(|above| at.items.contains(above));
    assert!(outcome.is_err() == is_inside || (at.scope == Scope::AllUses && outcome.is_err()));
    let moved = outcome?;
    if at.scope == Scope::AllUses && at.items[0].parent().unwrap().node() == group.node() {
        let pose = at.before.iter().find(|facts| facts.instance == at.items[0]).unwrap().world;
        at.each(|old, new| {
            new.unwrap().assert_like(old);
            if old.instance == moved[0] {
                new.unwrap().assert_at(pose);
            }
        });
        assert_eq!(moved[0].parent(), Some(&group));
        return Ok(());
    }
    for (old, new) in at.outermost().iter().zip(moved) {
        assert_eq!((new.parent(), &new), (Some(&at.edit.follow(&group)?), &at.edit.follow(old)?));
    }
    assert_moved_in_place(at);
    Ok(())
}

pub(super) fn duplicate(at: &mut Attempt<'_, '_>) -> Outcome {
    at.narrow();
    let kind = if at.rng.bool() { Duplicate::NewUse } else { Duplicate::Copy };
    for (item, twin) in at.outermost().iter().zip(at.edit.duplicate(&at.items, kind, at.scope)?) {
        assert_eq!(at.edit.graph.next_sibling(at.edit.follow(item)?.link().unwrap())?, twin.link());
        for (old, new) in at.with_copy(&at.before, item, &twin) {
            new.assert_same(&old);
            assert_eq!(new.instance.node() == old.instance.node(), kind == Duplicate::NewUse);
        }
    }
    at.assert_all_same();
    Ok(())
}

pub(super) fn make_unique(at: &mut Attempt<'_, '_>) -> Outcome {
    for instance in at.edit.make_unique(&at.items)? {
        assert_eq!(at.edit.instances_of(instance.node())?, [instance]);
    }
    if let Some(item) = at.items.first().filter(|_| at.scope == Scope::ThisInstance) {
        let nodes = at.edit.nodes_below(at.edit.follow(item)?.node())?.count();
        let top = at.edit.scoped_subtree(item, at.scope)?;
        let item = at.edit.follow(item)?;
        assert_eq!((top, at.edit.nodes_below(top)?.count()), (item.node(), nodes));
        for (node, _) in at.edit.nodes_below(top)? {
            assert!(
                at.edit.instances_of(node)?.iter().all(|each| each.ancestors().any(|above| *above == item))
            );
        }
    }
    assert_eq!(at.edit.counts_in(at.edit.root(), Subset::ALL)?.instances, at.before.len() as u64);
    at.assert_all_same();
    Ok(())
}

pub(super) fn paste(at: &mut Attempt<'_, '_>) -> Outcome {
    let mut clipboard = at.edit.copy(&at.items)?;
    let group = at.some_group();
    if at.rng.bool() {
        let mut elsewhere = Scene::new();
        let copied = clipboard;
        elsewhere.edit(|edit| edit.paste(&copied, &edit.root_instance(), Scope::AllUses))?;
        clipboard = elsewhere;
    }
    for (item, pasted) in at.outermost().iter().zip(at.edit.paste(&clipboard, &group, at.scope)?) {
        for (old, new) in at.with_copy(&at.before, item, &pasted) {
            new.assert_at(old.world);
            assert_eq!((&new.identity, new.layers), (&old.identity, old.layers));
            assert_eq!(
                (new.own_look.visible, new.own_look.pickable),
                (old.own_look.visible, old.own_look.pickable)
            );
            assert!(old.look.material.is_none() || new.look.material == old.look.material);
        }
    }
    at.assert_all_same();
    Ok(())
}

pub(super) fn insert(at: &mut Attempt<'_, '_>) -> Outcome {
    let other = if at.rng.u32(..8) > 0 { at.edit.copy(&at.items)? } else { Scene::new() };
    // Scaling up what was scaled up before would soon take the scene past the comparisons' tolerances.
    let is_small = at.before.iter().all(|facts| facts.world.abs_diff_eq(DAffine3::ZERO, 40.0));
    let (unit, scale) = if is_small { (Unit::Inch, 2.54) } else { (Unit::Centimeter, 1.0) };
    let other = other.with_unit(unit).with_up_axis(UpAxis::Y);
    let group = at.some_group();
    let y_to_z = DAffine3::from_mat3(DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y) * scale);
    let frame = at.edit.world_transform(&group)? * y_to_z;
    let inserted = at.edit.insert(&other, &group, at.scope)?;
    for (old, new) in &at.with_copy(&Facts::all(&other), other.root_instance(), &inserted)[1..] {
        new.assert_like(old);
        new.assert_at(frame * old.world);
    }
    at.assert_all_same();
    Ok(())
}

pub(super) fn purge(at: &mut Attempt<'_, '_>) -> Outcome {
    at.edit.purge()?;
    assert_eq!(
        at.edit.nodes().len(),
        at.before.iter().map(|facts| facts.instance.node()).collect::<HashSet<_>>().len()
    );
    at.assert_all_same();
    Ok(())
}
