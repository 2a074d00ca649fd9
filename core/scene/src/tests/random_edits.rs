//! One random edit of any kind, checked against what it promises about every instance.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DMat3, DVec3, UVec2};
use pleach_geometry::{Camera, Color, Material, Mesh, Sampler, Texture};

use super::cube_of;
use super::dice::Dice;
use super::facts::Facts;
use crate::{
    Blob, Duplicate, Edit, Instance, Light, LightKind, MaterialId, Ref, Role, SavedView, Scene, SceneError,
    Scope, Space, Target, Unit, UpAxis, Value,
};

/// Keeps the expanded tree quick.
const MOST_INSTANCES: u64 = 150;

type Outcome = Result<(), SceneError>;
type Kind = (&'static str, fn(&mut Attempt<'_, '_>) -> Outcome);

pub(super) const KINDS: &[Kind] = &[
    ("add", add),
    ("delete", delete),
    ("rename", rename),
    ("reorder", reorder),
    ("pose", pose),
    ("group", group),
    ("ungroup", ungroup),
    ("reparent", reparent),
    ("duplicate", duplicate),
    ("make unique", make_unique),
    ("paste", paste),
    ("insert", insert),
    ("reshape", reshape),
    ("look", look),
    ("look", look),
    ("look", look),
    ("layers", layers),
    ("attribute", attribute),
    ("attribute", attribute),
    ("materials and views", materials_and_views),
    ("purge", purge),
    ("select", select),
];

pub(super) struct Attempt<'a, 'b> {
    edit: &'a mut Edit<'b>,
    dice: &'a mut Dice,
    before: Vec<Facts>,
    /// What the user has picked: perhaps twice, or one inside another.
    items: Vec<Instance>,
    scope: Scope,
}

/// Returns its kind, unless it was rightly refused.
pub(super) fn random_edit(edit: &mut Edit<'_>, dice: &mut Dice) -> Option<&'static str> {
    let before = Facts::all(edit);
    let items: Vec<_> =
        (0..dice.u32(1..4)).filter_map(|_| Some(dice.choice(&before[1..])?.instance.clone())).collect();
    let (name, run) = match before.len() as u64 {
        ..12 => KINDS[0],
        MOST_INSTANCES.. => KINDS[1],
        _ => *dice.choice(KINDS).unwrap(),
    };
    let scope = if dice.bool() { Scope::AllUses } else { Scope::ThisInstance };
    let (contents, selection) = (edit.graph.contents(), edit.selection());
    let referred = refs_of(edit).into_iter().map(|to| edit.instance(&**to.path()?).ok()).collect::<Vec<_>>();

    if let Err(error) = run(&mut Attempt { edit, dice, before, items, scope }) {
        assert!(matches!(error, SceneError::Cycle { .. } | SceneError::NotAGroup(_)), "{name}: {error}");
        assert!(edit.graph.contents() == contents && edit.selection() == selection, "{name} left a trace");
        return None;
    }
    if name != "select" {
        let mut seen = HashSet::new();
        let followed = selection
            .iter()
            .filter_map(|item| edit.follow(item).ok())
            .filter(|item| seen.insert(item.clone()));
        assert!(followed.eq(edit.selection().iter().cloned()), "{name}: the selection did not follow");
    }
    if name != "attribute" {
        let now = refs_of(edit).into_iter().map(|to| edit.instance(&**to.path()?).ok());
        assert!(
            now.eq(referred.iter().map(|old| edit.follow(old.as_ref()?).ok())),
            "{name}: references did not follow"
        );
    }
    Some(name)
}

fn refs_of(scene: &Scene) -> Vec<Ref> {
    scene
        .attribute(Target::Document, "test:refs")
        .unwrap()
        .into_iter()
        .flat_map(Value::refs)
        .cloned()
        .collect()
}

impl Attempt<'_, '_> {
    /// Calls `check` with the facts of each old instance, and with those of what it has become.
    fn each(&self, mut check: impl FnMut(&Facts, Option<&Facts>)) {
        let after: HashMap<_, _> =
            Facts::all(self.edit).into_iter().map(|facts| (facts.instance.clone(), facts)).collect();
        for old in &self.before {
            check(old, self.edit.follow(&old.instance).ok().map(|instance| &after[&instance]));
        }
    }

    fn assert_all_same(&self) {
        self.each(|old, new| new.unwrap().assert_same(old));
    }

    /// Whether the edit may affect it.
    fn reaches(&self, facts: &Facts) -> bool {
        self.items
            .iter()
            .any(|item| if self.scope == Scope::AllUses { facts.is_through(item) } else { facts.is_in(item) })
    }

    /// Picks one item alone where the scope is wide, since which of several is edited then depends on their order.
    fn narrow(&mut self) {
        self.items.truncate(if self.scope == Scope::AllUses { 1 } else { 3 });
    }

    /// The items that lie in no other, each once.
    fn outermost(&self) -> Vec<Instance> {
        let is_outermost =
            |item: &&Instance| !item.ancestors().skip(1).any(|above| self.items.contains(above));
        let mut seen = HashSet::new();
        self.items.iter().filter(is_outermost).filter(|item| seen.insert(*item)).cloned().collect()
    }

    fn some_group(&mut self) -> Instance {
        let groups = self.before.iter().map(|facts| &facts.instance);
        let groups: Vec<_> = groups.filter(|each| self.edit.node(each.node()).unwrap().is_group()).collect();
        self.dice.choice(groups).unwrap().clone()
    }

    fn materials(&self) -> Vec<Option<MaterialId>> {
        let mut all: Vec<_> = self.edit.materials().map(|(id, _)| Some(id)).chain([None]).collect();
        all.sort();
        all
    }

    fn some_target(&mut self) -> Target {
        let item = self.items[0].clone();
        match self.dice.u32(..6) {
            0 => item.node().into(),
            1 => item.link().unwrap().into(),
            2 | 3 => {
                Target::Within(self.dice.choice(item.ancestors().collect::<Vec<_>>()).unwrap().node(), item)
            }
            _ => item.into(),
        }
    }

    /// The facts of an instance and of all below it, paired with those of its copy.
    fn with_copy(&self, all: &[Facts], original: &Instance, copy: &Instance) -> Vec<(Facts, Facts)> {
        let originals: Vec<_> = all.iter().filter(|facts| facts.is_in(original)).cloned().collect();
        let copies: Vec<_> = Facts::all(self.edit).into_iter().filter(|facts| facts.is_in(copy)).collect();
        assert_eq!(originals.len(), copies.len());
        originals.into_iter().zip(copies).collect()
    }
}

fn add(at: &mut Attempt<'_, '_>) -> Outcome {
    let (group, name, materials) = (at.some_group(), format!("Node {}", at.dice.u16(..)), at.materials());
    let node = match (at.dice.u32(..12), at.items.first()) {
        (0, _) => at.edit.add_light(name, Light::new(LightKind::Spot { inner: 0.1, outer: 0.2 }))?,
        (1, _) => at.edit.add_camera(name, Camera::default())?,
        (2..5, _) => at.edit.add_group(name)?,
        (5..9, Some(item)) => item.node(),
        _ => at.edit.add_part(name, at.dice.bodies(&materials))?,
    };
    if at.dice.u32(..8) > 0 {
        at.edit.add_child(group.node(), node, at.dice.transform())?;
    }
    at.assert_all_same();
    Ok(())
}

fn delete(at: &mut Attempt<'_, '_>) -> Outcome {
    let (items, parent_count) = (at.items.clone(), at.edit.affected_count(&at.items[..1], at.scope)?);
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

fn rename(at: &mut Attempt<'_, '_>) -> Outcome {
    let (name, of_nodes) = (format!("Name {}", at.dice.u64(..)), at.dice.bool());
    if of_nodes {
        at.edit
            .nodes_for(&at.items, at.scope)?
            .into_iter()
            .try_for_each(|node| at.edit.rename_node(node, &name))?;
    } else {
        at.edit
            .links_for(&at.items, at.scope)?
            .into_iter()
            .try_for_each(|link| at.edit.rename_link(link, &name))?;
    }
    at.each(|old, new| {
        let is_meant = at.items.iter().any(|item| match at.scope {
            Scope::ThisInstance => *item == old.instance,
            Scope::AllUses if of_nodes => item.node() == old.instance.node(),
            Scope::AllUses => item.link() == old.instance.link(),
        });
        assert_eq!(new.unwrap().identity != old.identity, is_meant);
    });
    Ok(())
}

fn reorder(at: &mut Attempt<'_, '_>) -> Outcome {
    let parent = at.items[0].parent().unwrap().clone();
    let mut siblings: Vec<_> = at.edit.child_instances(&parent)?.collect();
    let mut shuffled = siblings.clone();
    at.dice.shuffle(&mut shuffled);
    let (moved, staying) = shuffled.split_at(at.dice.usize(1..=siblings.len()));
    at.edit.reorder(moved, staying.first(), at.scope)?;

    siblings.retain(|sibling| !moved.contains(sibling));
    let place = siblings.iter().take_while(|&sibling| Some(sibling) != staying.first()).count();
    siblings.splice(place..place, moved.iter().cloned());
    let expected = siblings.iter().map(|sibling| at.edit.follow(sibling).unwrap());
    assert!(at.edit.child_instances(&at.edit.follow(&parent)?)?.eq(expected));
    at.assert_all_same();
    Ok(())
}

fn pose(at: &mut Attempt<'_, '_>) -> Outcome {
    at.narrow();
    let (given, is_set) = (at.dice.transform(), at.dice.bool());
    let space = at.dice.choice([Space::Local, Space::Parent, Space::World]).unwrap();
    let world = |instance: &Instance| at.edit.world_transform(instance).unwrap();
    let motion = |item: Instance| {
        let (own, parent) = (world(&item), world(item.parent().unwrap()));
        let new = match space {
            Space::Local => own * given,
            Space::Parent if is_set => parent * given,
            Space::Parent => parent * given * parent.inverse() * own,
            Space::World if is_set => given,
            Space::World => given * own,
        };
        (item, new * own.inverse())
    };
    let motions: Vec<_> = at.outermost().into_iter().map(motion).collect();
    if is_set {
        at.edit.set_pose(&at.items, given, space, at.scope)
    } else {
        at.edit.transform(&at.items, given, space, at.scope)
    }?;
    at.each(|old, new| {
        new.unwrap().assert_like(old);
        match motions.iter().find(|(item, _)| old.is_in(item)) {
            Some((_, motion)) => new.unwrap().assert_at(*motion * old.world),
            None if !at.reaches(old) => new.unwrap().assert_same(old),
            None => {}
        }
    });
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

fn group(at: &mut Attempt<'_, '_>) -> Outcome {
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

fn ungroup(at: &mut Attempt<'_, '_>) -> Outcome {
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

fn reparent(at: &mut Attempt<'_, '_>) -> Outcome {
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

fn duplicate(at: &mut Attempt<'_, '_>) -> Outcome {
    at.narrow();
    let kind = if at.dice.bool() { Duplicate::NewUse } else { Duplicate::Copy };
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

fn make_unique(at: &mut Attempt<'_, '_>) -> Outcome {
    for instance in at.edit.make_unique(&at.items)? {
        assert_eq!(at.edit.instances_of(instance.node())?, [instance]);
    }
    assert_eq!(at.edit.counts(at.edit.root())?.instances, at.before.len() as u64);
    at.assert_all_same();
    Ok(())
}

fn paste(at: &mut Attempt<'_, '_>) -> Outcome {
    let (mut clipboard, group) = (at.edit.copy(&at.items)?, at.some_group());
    if at.dice.bool() {
        let (mut elsewhere, copied) = (Scene::new(), clipboard);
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

fn insert(at: &mut Attempt<'_, '_>) -> Outcome {
    let other = if at.dice.u32(..8) > 0 { at.edit.copy(&at.items)? } else { Scene::new() };
    // Scaling up what was scaled up before would soon take the scene past the comparisons' tolerances.
    let is_small = at.before.iter().all(|facts| facts.world.abs_diff_eq(DAffine3::ZERO, 40.0));
    let (unit, scale) = if is_small { (Unit::Inch, 2.54) } else { (Unit::Centimeter, 1.0) };
    let (other, group) = (other.with_unit(unit).with_up_axis(UpAxis::Y), at.some_group());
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

fn reshape(at: &mut Attempt<'_, '_>) -> Outcome {
    let parts: Vec<_> = at.before.iter().filter(|facts| !facts.identity.bodies.is_empty()).collect();
    let Some(part) = at.dice.choice(parts).cloned() else { return Ok(()) };
    let (instance, shift) = (&part.instance, at.dice.vector());
    let corner = |mesh: &Arc<Mesh>| part.world.transform_point3(mesh.corners().next().unwrap());
    let old_mesh = &part.identity.bodies[0].0;
    if at.dice.bool() {
        at.edit.replace_mesh(instance, 0, cube_of(at.dice.f64() + 0.5), at.scope)?;
    } else {
        let vertex = [old_mesh.indices()[0]];
        at.edit.move_vertices(
            instance,
            0,
            vertex,
            DAffine3::from_translation(shift),
            Space::World,
            at.scope,
        )?;
        let new_mesh = &at.edit.node(at.edit.follow(instance)?.node())?.bodies()[0].mesh;
        assert!(corner(new_mesh).abs_diff_eq(corner(old_mesh) + shift, 1e-3));
    }
    at.each(|old, new| {
        let is_meant = old.instance == *instance
            || (at.scope == Scope::AllUses && old.instance.node() == instance.node());
        assert_eq!(new.unwrap().identity != old.identity, is_meant);
    });
    Ok(())
}

fn look(at: &mut Attempt<'_, '_>) -> Outcome {
    let (target, flag, materials) = (at.some_target(), at.dice.u32(..3) > 0, at.materials());
    let (kind, material) = (at.dice.u32(..4), at.dice.choice(materials).unwrap());
    match kind {
        0 => at.edit.set_visible([target.clone()], flag)?,
        1 => at.edit.set_pickable([target.clone()], flag)?,
        _ => at.edit.assign_material([target.clone()], material)?,
    }
    let Target::Instance(instance) = target else { return Ok(()) };
    at.each(|old, new| {
        if !old.is_in(&instance) {
            new.unwrap().assert_same(old);
        }
    });
    let (look, link) =
        (at.edit.look(&instance)?, instance.entry(&at.edit.graph).unwrap()?.look(&at.edit.graph));
    let otherwise = link.inside(at.edit.look(instance.parent().unwrap())?);
    match kind {
        0 => assert_eq!(look.visible, flag && otherwise.visible),
        1 => assert_eq!(look.pickable, flag && otherwise.pickable),
        _ => assert!(material.is_none() || look.material == material),
    }
    Ok(())
}

fn layers(at: &mut Attempt<'_, '_>) -> Outcome {
    let (mask, role) =
        (at.dice.u64(..8), at.dice.choice([Role::Model, Role::Construction, Role::Annotation]).unwrap());
    let links = at.edit.links_for(&at.items, at.scope)?;
    at.edit.set_layers(links.clone(), mask)?;
    at.edit.set_role(links, role)?;
    at.each(|old, new| match at.items.contains(&old.instance) {
        true => assert_eq!(new.unwrap().layers, Some((mask, role))),
        false => assert!(at.reaches(old) || new.unwrap().layers == old.layers),
    });
    Ok(())
}

fn attribute(at: &mut Attempt<'_, '_>) -> Outcome {
    let (target, key) = (at.some_target(), format!("test:{}", at.dice.u32(..3)));
    let refs = || {
        at.items
            .iter()
            .flat_map(|item| [Ref::instance(item), Ref::face(item, 1), Ref::Node(item.node())])
            .collect::<Value>()
    };
    let value = match at.dice.u32(..7) {
        0 => return at.edit.remove_attribute(target, &key),
        1 | 2 => return at.edit.set_attribute(Target::Document, "test:refs", refs()),
        3 => return at.edit.set_attribute(target, "test:inner refs", refs()),
        4 => Blob::new(vec![at.dice.u8(..3); 40]).into(),
        5 => Value::Map(BTreeMap::from([
            ("a".into(), Value::Null),
            ("b".into(), [true].into_iter().collect()),
        ])),
        _ => [Value::from(at.dice.f64()), at.dice.i64(..).into(), "Ø".into()].into_iter().collect::<Value>(),
    };
    at.edit.set_attribute(target.clone(), &key, value.clone())?;
    assert_eq!(at.edit.attribute(target, &key)?, Some(&value));
    Ok(())
}

fn materials_and_views(at: &mut Attempt<'_, '_>) -> Outcome {
    let mut material = Material::metal(Color::hex(at.dice.u32(..)));
    if at.dice.bool() {
        material.texture = Some(Texture::new(UVec2::ONE, vec![at.dice.u8(..2); 4], Sampler::default())?);
    }
    let view =
        SavedView::new("View", Camera::default().looking_at(at.dice.vector(), DVec3::splat(9.0), DVec3::Z)?);
    let (materials, old_view) = (at.materials(), at.edit.saved_views().next().map(|(id, _)| id));
    match (at.dice.u32(..7), at.dice.choice(materials).unwrap(), old_view) {
        (0, Some(id), _) => at.edit.set_material(id, material),
        (1, Some(id), _) => at.edit.set_attribute(id, "test:density", at.dice.f64()),
        (2, _, Some(id)) => at.edit.set_saved_view(id, view),
        (3, _, Some(id)) => at.edit.remove_saved_view(id),
        (2..4, ..) => {
            at.edit.add_saved_view(view).and_then(|id| at.edit.set_attribute(id, "test:mode", "wire"))
        }
        _ => at.edit.add_material(material).map(drop),
    }
}

fn purge(at: &mut Attempt<'_, '_>) -> Outcome {
    at.edit.purge()?;
    assert_eq!(
        at.edit.nodes().len(),
        at.before.iter().map(|facts| facts.instance.node()).collect::<HashSet<_>>().len()
    );
    at.assert_all_same();
    Ok(())
}

fn select(at: &mut Attempt<'_, '_>) -> Outcome {
    let mut selection = at.edit.selection_mut();
    match at.dice.u32(..10) {
        0 => selection.invert()?,
        1 => selection.select_all_uses()?,
        2 => selection.select_parents(),
        3 => selection.select_children()?,
        4 => _ = selection.go_back(),
        5 | 6 => selection.toggle(&at.items)?,
        _ => selection.set(&at.items)?,
    }
    Ok(())
}
