//! Edits that change the properties of instances.

use std::collections::BTreeMap;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3, UVec2};
use pleach_geometry::{Camera, Color, Material, Mesh, Sampler, SubshapeKind, Texture};

use super::{EditCase, Outcome};
use crate::attribute::{Blob, Ref, Value};
use crate::edit::{Scope, Space};
use crate::instance::{Instance, Target};
use crate::model::{Body, Role, SavedView, Subshape};
use crate::tests::{cube_of, face};

pub(super) fn rename(case: &mut EditCase<'_, '_>) -> Outcome {
    let name = format!("Name {}", case.rng.u64(..));
    let of_nodes = case.rng.bool();
    if of_nodes {
        case.edit
            .scoped_nodes(&case.items, case.scope)?
            .into_iter()
            .try_for_each(|node| case.edit.rename_node(node, &name))?;
    } else {
        case.edit
            .scoped_links(&case.items, case.scope)?
            .into_iter()
            .try_for_each(|link| case.edit.rename_link(link, &name))?;
    }
    case.compare_each(|old, new| {
        let is_meant = case.items.iter().any(|item| match case.scope {
            Scope::ThisInstance => *item == old.instance,
            Scope::AllUses if of_nodes => item.node() == old.instance.node(),
            Scope::AllUses => item.link() == old.instance.link(),
        });
        assert_eq!(new.unwrap().identity != old.identity, is_meant);
    });
    Ok(())
}

pub(super) fn pose(case: &mut EditCase<'_, '_>) -> Outcome {
    case.limit_items();
    let given = case.rng.transform();
    let is_set = case.rng.bool();
    let space = case.rng.choice([Space::Local, Space::Parent, Space::World]).unwrap();
    let world = |instance: &Instance| case.edit.world_transform(instance).unwrap();
    let motion = |item: Instance| {
        let own = world(&item);
        let parent = world(item.parent().unwrap());
        let new = match space {
            Space::Local => own * given,
            Space::Parent if is_set => parent * given,
            Space::Parent => parent * given * parent.inverse() * own,
            Space::World if is_set => given,
            Space::World => given * own,
        };
        (item, new * own.inverse())
    };
    let motions: Vec<_> = case.outermost().into_iter().map(motion).collect();
    if is_set {
        case.edit.set_pose(&case.items, given, space, case.scope)
    } else {
        case.edit.transform(&case.items, given, space, case.scope)
    }?;
    case.compare_each(|old, new| {
        new.unwrap().assert_like(old);
        match motions.iter().find(|(item, _)| old.is_in(item)) {
            Some((_, motion)) => new.unwrap().assert_at(*motion * old.world),
            None if !case.may_affect(old) => new.unwrap().assert_same(old),
            None => {}
        }
    });
    Ok(())
}

pub(super) fn reshape(case: &mut EditCase<'_, '_>) -> Outcome {
    let parts: Vec<_> = case.before.iter().filter(|observed| !observed.identity.bodies.is_empty()).collect();
    let Some(part) = case.rng.choice(parts).cloned() else { return Ok(()) };
    let instance = &part.instance;
    let shift = case.rng.vector();
    let corner = |mesh: &Arc<Mesh>| part.world.transform_point3(mesh.corners().next().unwrap());
    let old_mesh = &part.identity.bodies[0].0;
    if case.rng.bool() {
        case.edit.replace_mesh(instance, 0, cube_of(case.rng.f64() + 0.5), case.scope)?;
    } else {
        let vertex = [old_mesh.indices()[0]];
        case.edit.move_vertices(
            instance,
            0,
            vertex,
            DAffine3::from_translation(shift),
            Space::World,
            case.scope,
        )?;
        let new_mesh = case.edit.node(case.edit.follow(instance)?.node())?.bodies()[0].mesh().unwrap();
        assert!(corner(new_mesh).abs_diff_eq(corner(old_mesh) + shift, 1e-3));
    }
    case.compare_each(|old, new| {
        let is_meant = old.instance == *instance
            || (case.scope == Scope::AllUses && old.instance.node() == instance.node());
        assert_eq!(new.unwrap().identity != old.identity, is_meant);
    });
    Ok(())
}

/// The other kinds of edit check that they keep what this one sets.
pub(super) fn bodies(case: &mut EditCase<'_, '_>) -> Outcome {
    let parts: Vec<_> = case.before.iter().filter(|observed| !observed.identity.bodies.is_empty()).collect();
    let Some(chosen) = case.rng.choice(parts).map(|part| part.instance.clone()) else { return Ok(()) };
    let part = case.edit.scoped_nodes([&chosen], case.scope)?[0];
    let mut bodies = case.edit.node(part)?.bodies().to_vec();
    let body = bodies[case.rng.usize(..bodies.len())].id();
    let face = Subshape { body, ..face(0) };
    let has_face = case.edit.node(part)?.has_subshape(face);
    let target =
        if has_face && case.rng.bool() { Target::Subshape(part, face) } else { Target::Body(part, body) };
    let materials = case.materials();
    match case.rng.u32(..6) {
        0 if bodies.len() > 1 => case.edit.remove_body(part, body)?,
        0 | 1 => {
            bodies.insert(0, Body::new(cube_of(case.rng.f64() + 0.5), None).with_name("Added"));
            case.edit.set_bodies(part, bodies)?;
        }
        2 => case.edit.set_visible([Target::Body(part, body)], case.rng.bool())?,
        3 => case.edit.set_attribute(target, "test:finish", case.rng.u64(..9))?,
        _ => case.edit.assign_material([target], case.rng.choice(materials).unwrap())?,
    }
    case.compare_each(|old, new| {
        if old.instance != chosen && (case.scope == Scope::ThisInstance || old.instance.node() != part) {
            new.unwrap().assert_same(old);
        }
    });
    Ok(())
}

pub(super) fn look(case: &mut EditCase<'_, '_>) -> Outcome {
    let target = case.random_target();
    let flag = case.rng.u32(..3) > 0;
    let materials = case.materials();
    let kind = case.rng.u32(..4);
    let material = case.rng.choice(materials).unwrap();
    match kind {
        0 => case.edit.set_visible([target.clone()], flag)?,
        1 => case.edit.set_pickable([target.clone()], flag)?,
        _ => case.edit.assign_material([target.clone()], material)?,
    }
    let Target::Instance(instance) = target else { return Ok(()) };
    case.compare_each(|old, new| {
        if !old.is_in(&instance) {
            new.unwrap().assert_same(old);
        }
    });
    let look = case.edit.look(&instance)?;
    let link = instance.entry(&case.edit.graph).unwrap()?.look(&case.edit.graph);
    let otherwise = link.inside(case.edit.look(instance.parent().unwrap())?);
    match kind {
        0 => assert_eq!(look.visible, flag && otherwise.visible),
        1 => assert_eq!(look.pickable, flag && otherwise.pickable),
        _ => assert!(material.is_none() || look.material == material),
    }
    Ok(())
}

pub(super) fn layers(case: &mut EditCase<'_, '_>) -> Outcome {
    let mask = case.rng.u64(..8);
    let role = case.rng.choice([Role::Model, Role::Construction, Role::Annotation]).unwrap();
    let links = case.edit.scoped_links(&case.items, case.scope)?;
    case.edit.set_layers(links.clone(), mask)?;
    case.edit.set_role(links, role)?;
    case.compare_each(|old, new| match case.items.contains(&old.instance) {
        true => assert_eq!(new.unwrap().layers, Some((mask, role))),
        false => assert!(case.may_affect(old) || new.unwrap().layers == old.layers),
    });
    Ok(())
}

pub(super) fn attribute(case: &mut EditCase<'_, '_>) -> Outcome {
    let target = case.random_target();
    let key = format!("test:{}", case.rng.u32(..3));
    let refs = || {
        case.items
            .iter()
            .flat_map(|item| [Ref::instance(item), Ref::subshape(item, face(1)), Ref::Node(item.node())])
            .collect::<Value>()
    };
    let value = match case.rng.u32(..7) {
        0 => return case.edit.remove_attribute(target, &key),
        1 | 2 => return case.edit.set_attribute(Target::Document, "test:refs", refs()),
        3 => return case.edit.set_attribute(target, "test:inner refs", refs()),
        4 => Blob::new(vec![case.rng.u8(..3); 40]).into(),
        5 => Value::Map(BTreeMap::from([
            ("a".into(), Value::Null),
            ("b".into(), [true].into_iter().collect()),
        ])),
        _ => {
            [Value::from(case.rng.f64()), case.rng.i64(..).into(), "Ø".into()].into_iter().collect::<Value>()
        }
    };
    case.edit.set_attribute(target.clone(), &key, value.clone())?;
    assert_eq!(case.edit.attribute(target, &key)?, Some(&value));
    Ok(())
}

pub(super) fn materials_and_views(case: &mut EditCase<'_, '_>) -> Outcome {
    let mut material = Material::metal(Color::hex(case.rng.u32(..)));
    if case.rng.bool() {
        material.texture = Some(Texture::new(UVec2::ONE, vec![case.rng.u8(..2); 4], Sampler::default())?);
    }
    let view =
        SavedView::new("View", Camera::default().looking_at(case.rng.vector(), DVec3::splat(9.0), DVec3::Z)?);
    let materials = case.materials();
    let old_view = case.edit.saved_views().next().map(|(id, _)| id);
    match (case.rng.u32(..7), case.rng.choice(materials).unwrap(), old_view) {
        (0, Some(id), _) => case.edit.replace_material(id, material),
        (1, Some(id), _) => case.edit.set_attribute(id, "test:density", case.rng.f64()),
        (2, _, Some(id)) => case.edit.set_saved_view(id, view),
        (3, _, Some(id)) => case.edit.remove_saved_view(id),
        (2..4, ..) => {
            case.edit.add_saved_view(view).and_then(|id| case.edit.set_attribute(id, "test:mode", "wire"))
        }
        _ => case.edit.add_material(material).map(drop),
    }
}

pub(super) fn select(case: &mut EditCase<'_, '_>) -> Outcome {
    let kind = case.rng.choice([SubshapeKind::Face, SubshapeKind::Edge, SubshapeKind::Vertex]).unwrap();
    let subshape = Subshape { body: 0, kind, id: case.rng.u64(..2) };
    let mut parts = case.edit.walk(&case.edit.root_instance())?;
    let parts = std::iter::from_fn(|| {
        parts.advance().then(|| (parts.node().has_subshape(subshape), parts.instance()))
    });
    let subshapes: Vec<_> =
        parts.filter(|(has_it, _)| *has_it).map(|(_, part)| (part, subshape)).take(3).collect();
    let mut selection = case.edit.selection_mut();
    match case.rng.u32(..13) {
        0 => selection.invert()?,
        1 => selection.select_all_uses()?,
        2 => selection.select_parents(),
        3 => selection.select_children()?,
        4 => _ = selection.go_back(),
        5 | 6 => selection.toggle(&case.items)?,
        7..10 => selection.toggle_subshapes(subshapes)?,
        _ => selection.set(&case.items)?,
    }
    Ok(())
}
