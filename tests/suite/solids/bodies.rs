use std::collections::BTreeMap;

use pleach::glam::{DAffine3, DVec3};
use pleach::{
    Anchor, Attribute, Body, Document, Instance, LinkId, Material, Measurement, NodeId, Ray, Ref, Scene,
    Scope, Subshape, SubshapeKind, Target,
};

use super::{face, rod};
use crate::scenes::{RED, at, cube};

/// A part with two rods, whose faces have the same ids. The second is the taller.
fn two_rods() -> (Document, Instance) {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let part =
            edit.add_part("Pair", [rod(5.0, 20.0), rod(2.0, 30.0)].map(|mesh| Body::new(mesh, None)))?;
        let link = edit.add_child(edit.root(), part, DAffine3::IDENTITY)?;
        edit.instance([link])
    });
    (Document::new(scene), built.unwrap())
}

fn selected(document: &Document, part: &Instance) -> Vec<Subshape> {
    document.scene().selection().subshapes(part).collect()
}

#[test]
fn removing_a_body_takes_its_own_selections_references_and_attributes_and_no_others() {
    let (mut document, part) = two_rods();
    let faces = [face(0, 2), face(1, 2)];
    document.selection_mut().set_subshapes(faces.map(|face| (part.clone(), face))).unwrap();
    let targets = faces.map(|face| Target::Subshape(part.node(), face));
    let marked = document.transaction("Mark", |edit| {
        targets.iter().try_for_each(|target| edit.set_attribute(target.clone(), "test:finish", "ground"))
    });
    marked.unwrap();

    document.transaction("Remove", |edit| edit.remove_body(part.node(), 0)).unwrap();
    let is_sound = |document: &Document| {
        faces.map(|face| document.scene().check_ref(&Ref::subshape(&part, face)).is_ok())
    };
    assert_eq!((selected(&document, &part), is_sound(&document)), (vec![faces[1]], [false, true]));
    assert_eq!(document.scene().all_attributes().count(), 1);

    // A later body does not take the id of the removed one.
    let added = document.transaction("Add", |edit| {
        let mut bodies = edit.node(part.node())?.bodies().to_vec();
        bodies.insert(0, Body::new(rod(1.0, 1.0), None));
        edit.set_bodies(part.node(), bodies)
    });
    added.unwrap();
    assert_eq!(is_sound(&document), [false, true]);
    document.jump_to(1);
    assert_eq!((is_sound(&document), document.scene().all_attributes().count()), ([true; 2], 2));
}

#[test]
fn colouring_a_face_keeps_its_body_its_selection_and_its_references() {
    let (mut document, part) = two_rods();
    document.selection_mut().set_subshapes([(part.clone(), face(1, 2))]).unwrap();
    let red = document.transaction("Colour", |edit| {
        let red = edit.add_material(Material::new(RED))?;
        edit.assign_material([Target::Subshape(part.node(), face(1, 2))], red).map(|()| red)
    });
    let reopened = Document::read(&document.snapshot().to_bytes()[..]).unwrap();
    let part = reopened.scene().find("/Pair").unwrap();
    let [_, body] = reopened.scene().node(part.node()).unwrap().bodies() else { panic!("not two bodies") };
    assert_eq!([2, 1].map(|id| body.face_material(id)), [red.ok(), None]);
    assert_eq!(selected(&reopened, &part), [face(1, 2)]);
    reopened.scene().check_ref(&Ref::subshape(&part, face(1, 2))).unwrap();
}

#[test]
fn a_hidden_body_is_neither_picked_nor_in_the_bounds_but_is_still_measured() {
    let (mut document, part) = two_rods();
    let tops = |scene: &Scene| {
        let hit = scene.pick(&Ray::new(DVec3::Z * 99.0, DVec3::NEG_Z).unwrap()).unwrap().unwrap();
        [hit.point.z, scene.tight_bounds(&part).unwrap().max.z].map(f64::round)
    };
    let volume = document.scene().volume(&part);
    document.transaction("Hide", |edit| edit.set_visible([Target::Body(part.node(), 1)], false)).unwrap();
    assert_eq!((tops(document.scene()), document.scene().volume(&part)), ([20.0; 2], volume));
    document.transaction("Show", |edit| edit.show_all()).unwrap();
    assert_eq!(tops(document.scene()), [30.0; 2]);
}

#[test]
fn anchors_on_edges_and_faces_follow_a_regeneration_or_are_broken() {
    let (mut document, part) = two_rods();
    let on = |kind, id, z| {
        Anchor::on(document.scene(), part.clone(), Subshape { body: 0, kind, id }, DVec3::new(5.0, 0.0, z))
            .unwrap()
    };
    let heights = [SubshapeKind::Edge, SubshapeKind::Face]
        .map(|kind| Measurement::Distance([on(kind, 1, 0.0), on(kind, 2, 20.0)]));
    let states = |document: &Document| {
        heights.each_ref().map(|each| {
            (
                each.value(document.scene()).map(|value| (value * 1e3).round() / 1e3),
                each.is_broken(document.scene()),
            )
        })
    };
    let mut regenerate = |mesh| {
        document.transaction("Regenerate", |edit| edit.replace_mesh(&part, 0, mesh, Scope::AllUses)).unwrap();
        states(&document)
    };
    assert_eq!(regenerate(rod(5.0, 35.0)), [(Some(35.0), false); 2]);
    assert_eq!(regenerate(crate::scenes::triangle_soup(&cube(3.0))), [(None, true); 2]);
    document.jump_to(0);
    assert_eq!(states(&document), [(Some(20.0), false); 2]);
}

#[test]
fn an_attribute_may_have_integer_keys_and_an_id_in_it_is_remapped_or_refused() {
    const FINISHES: Attribute<BTreeMap<u64, String>> = Attribute::new("test:finishes");
    const MATE: Attribute<NodeId> = Attribute::new("test:mate");
    const USE: Attribute<LinkId> = Attribute::new("test:use");
    let (mut source, part) = two_rods();
    let finishes = BTreeMap::from([(2, "ground".to_owned()), (u64::MAX, "cast".to_owned())]);
    let set = source.transaction("Set", |edit| {
        FINISHES.set(edit, part.node(), &finishes)?;
        MATE.set(edit, part.node(), &part.node())
    });
    set.unwrap();
    assert!(source.transaction("Refused", |edit| USE.set(edit, part.node(), &part.link().unwrap())).is_err());

    let mut car = pleach::sample::car();
    let inserted = car.edit(|edit| {
        let inserted = edit.insert(source.scene(), &edit.root_instance(), Scope::AllUses)?;
        edit.transform([&inserted], at(1.0, 0.0, 0.0), pleach::Space::World, Scope::AllUses)
    });
    inserted.unwrap();
    let (copy, _) = car.nodes().find(|(_, node)| node.name() == "Pair").unwrap();
    assert_ne!(copy, part.node());
    assert_eq!((FINISHES.get(&car, copy), MATE.get(&car, copy)), (Ok(Some(finishes)), Ok(Some(copy))));
}

#[test]
fn a_new_mesh_ends_the_selection_of_traced_faces_unless_the_same_edit_selects_them_again() {
    let (mut document, part) = two_rods();
    let (start, mut feed) = document.feed();
    let [soup, other] = [cube(3.0), rod(1.0, 2.0)].map(|mesh| crate::scenes::triangle_soup(&mesh));
    let replaced = document.transaction("Replace and select", |edit| {
        edit.replace_mesh(&part, 0, soup, Scope::AllUses)?;
        edit.selection_mut().set_subshapes([(part.clone(), face(0, 0))])
    });
    replaced.unwrap();
    let mut replica = Document::read(&start[..]).unwrap();
    replica.apply_records(&feed.read(&document).concat()).unwrap();
    assert_eq!(selected(&document, &part), [face(0, 0)]);
    assert_eq!(selected(&replica, &replica.scene().find("/Pair").unwrap()), [face(0, 0)]);

    document.transaction("Replace", |edit| edit.replace_mesh(&part, 0, other, Scope::AllUses)).unwrap();
    assert_eq!(selected(&document, &part), []);
}
