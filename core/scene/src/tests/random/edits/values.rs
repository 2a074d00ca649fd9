//! Edits that change what instances are like.

use std::collections::BTreeMap;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3, UVec2};
use pleach_geometry::{Camera, Color, Material, Mesh, Sampler, SubshapeKind, Texture};

use super::{Attempt, Outcome};
use crate::attribute::{Blob, Ref, Value};
use crate::edit::{Scope, Space};
use crate::instance::{Instance, Target};
use crate::model::{Role, SavedView, Subshape};
use crate::tests::{cube_of, face};

pub(super) fn rename(at: &mut Attempt<'_, '_>) -> Outcome {
    let name = format!("Name {}", at.rng.u64(..));
    let of_nodes = at.rng.bool();
    if of_nodes {
        at.edit
            .scoped_nodes(&at.items, at.scope)?
            .into_iter()
            .try_for_each(|node| at.edit.rename_node(node, &name))?;
    } else {
        at.edit
            .scoped_links(&at.items, at.scope)?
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

pub(super) fn pose(at: &mut Attempt<'_, '_>) -> Outcome {
    at.narrow();
    let given = at.rng.transform();
    let is_set = at.rng.bool();
    let space = at.rng.choice([Space::Local, Space::Parent, Space::World]).unwrap();
    let world = |instance: &Instance| at.edit.world_transform(instance).unwrap();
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

pub(super) fn reshape(at: &mut Attempt<'_, '_>) -> Outcome {
    let parts: Vec<_> = at.before.iter().filter(|facts| !facts.identity.bodies.is_empty()).collect();
    let Some(part) = at.rng.choice(parts).cloned() else { return Ok(()) };
    let instance = &part.instance;
    let shift = at.rng.vector();
    let corner = |mesh: &Arc<Mesh>| part.world.transform_point3(mesh.corners().next().unwrap());
    let old_mesh = &part.identity.bodies[0].0;
    if at.rng.bool() {
        at.edit.replace_mesh(instance, 0, cube_of(at.rng.f64() + 0.5), at.scope)?;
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

pub(super) fn look(at: &mut Attempt<'_, '_>) -> Outcome {
    let target = at.some_target();
    let flag = at.rng.u32(..3) > 0;
    let materials = at.materials();
    let kind = at.rng.u32(..4);
    let material = at.rng.choice(materials).unwrap();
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
    let look = at.edit.look(&instance)?;
    let link = instance.entry(&at.edit.graph).unwrap()?.look(&at.edit.graph);
    let otherwise = link.inside(at.edit.look(instance.parent().unwrap())?);
    match kind {
        0 => assert_eq!(look.visible, flag && otherwise.visible),
        1 => assert_eq!(look.pickable, flag && otherwise.pickable),
        _ => assert!(material.is_none() || look.material == material),
    }
    Ok(())
}

pub(super) fn layers(at: &mut Attempt<'_, '_>) -> Outcome {
    let mask = at.rng.u64(..8);
    let role = at.rng.choice([Role::Model, Role::Construction, Role::Annotation]).unwrap();
    let links = at.edit.scoped_links(&at.items, at.scope)?;
    at.edit.set_layers(links.clone(), mask)?;
    at.edit.set_role(links, role)?;
    at.each(|old, new| match at.items.contains(&old.instance) {
        true => assert_eq!(new.unwrap().layers, Some((mask, role))),
        false => assert!(at.reaches(old) || new.unwrap().layers == old.layers),
    });
    Ok(())
}

pub(super) fn attribute(at: &mut Attempt<'_, '_>) -> Outcome {
    let target = at.some_target();
    let key = format!("test:{}", at.rng.u32(..3));
    let refs = || {
        at.items
            .iter()
            .flat_map(|item| [Ref::instance(item), Ref::subshape(item, face(1)), Ref::Node(item.node())])
            .collect::<Value>()
    };
    let value = match at.rng.u32(..7) {
        0 => return at.edit.remove_attribute(target, &key),
        1 | 2 => return at.edit.set_attribute(Target::Document, "test:refs", refs()),
        3 => return at.edit.set_attribute(target, "test:inner refs", refs()),
        4 => Blob::new(vec![at.rng.u8(..3); 40]).into(),
        5 => Value::Map(BTreeMap::from([
            ("a".into(), Value::Null),
            ("b".into(), [true].into_iter().collect()),
        ])),
        _ => [Value::from(at.rng.f64()), at.rng.i64(..).into(), "Ø".into()].into_iter().collect::<Value>(),
    };
    at.edit.set_attribute(target.clone(), &key, value.clone())?;
    assert_eq!(at.edit.attribute(target, &key)?, Some(&value));
    Ok(())
}

pub(super) fn materials_and_views(at: &mut Attempt<'_, '_>) -> Outcome {
    let mut material = Material::metal(Color::hex(at.rng.u32(..)));
    if at.rng.bool() {
        material.texture = Some(Texture::new(UVec2::ONE, vec![at.rng.u8(..2); 4], Sampler::default())?);
    }
    let view =
        SavedView::new("View", Camera::default().looking_at(at.rng.vector(), DVec3::splat(9.0), DVec3::Z)?);
    let materials = at.materials();
    let old_view = at.edit.saved_views().next().map(|(id, _)| id);
    match (at.rng.u32(..7), at.rng.choice(materials).unwrap(), old_view) {
        (0, Some(id), _) => at.edit.replace_material(id, material),
        (1, Some(id), _) => at.edit.set_attribute(id, "test:density", at.rng.f64()),
        (2, _, Some(id)) => at.edit.set_saved_view(id, view),
        (3, _, Some(id)) => at.edit.remove_saved_view(id),
        (2..4, ..) => {
            at.edit.add_saved_view(view).and_then(|id| at.edit.set_attribute(id, "test:mode", "wire"))
        }
        _ => at.edit.add_material(material).map(drop),
    }
}

pub(super) fn select(at: &mut Attempt<'_, '_>) -> Outcome {
    let kind = at.rng.choice([SubshapeKind::Face, SubshapeKind::Edge, SubshapeKind::Vertex]).unwrap();
    let subshape = Subshape { body: 0, kind, id: at.rng.u64(..2) };
    let mut parts = at.edit.walk(&at.edit.root_instance())?;
    let parts = std::iter::from_fn(|| {
        parts.advance().then(|| (parts.node().has_subshape(subshape), parts.instance()))
    });
    let narrowed: Vec<_> =
        parts.filter(|(has_it, _)| *has_it).map(|(_, part)| (part, subshape)).take(3).collect();
    let mut selection = at.edit.selection_mut();
    match at.rng.u32(..13) {
        0 => selection.invert()?,
        1 => selection.select_all_uses()?,
        2 => selection.select_parents(),
        3 => selection.select_children()?,
        4 => _ = selection.go_back(),
        5 | 6 => selection.toggle(&at.items)?,
        7..10 => selection.toggle_subshapes(narrowed)?,
        _ => selection.set(&at.items)?,
    }
    Ok(())
}
