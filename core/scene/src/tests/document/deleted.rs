//! Shared copies, and clearing deleted data.

use std::collections::BTreeSet;

use pleach_geometry::{Material, Packed, Sampler, Texture};

use super::files::occurrences;
use super::malformed::{FIXTURE, file_of, sections_of};
use crate::attribute::Value;
use crate::document::Document;
use crate::edit::Scope;
use crate::file::{Section, load};
use crate::history::HistoryLimit;
use crate::instance::{Holder, Target};
use crate::model::Body;
use crate::scene::Scene;
use crate::tests::support::{FILE, MemoryDisk, NaiveScene};
use crate::tests::{Car, add_cube, at, bytes_of, cube_of};

/// Compares the shared copy with a traversal of every instance. The copy must have all that they use, and nothing else.
pub(crate) fn assert_shares_only_what_is_used(document: &Document) {
    let bytes = document.shared_copy().to_bytes();
    let copy = Document::read(&bytes[..]).unwrap();
    let original = document.scene();
    let scene = copy.scene();
    assert_eq!(
        (copy.undo_steps().len(), copy.redo_steps().len(), copy.deleted()),
        (0, 0, Default::default())
    );

    let instances = NaiveScene::of(original).expand(original.root());
    let nodes = BTreeSet::from_iter(instances.iter().map(|instance| instance.node));
    let links = BTreeSet::from_iter(instances.iter().flat_map(|instance| instance.links.iter().copied()));
    assert_eq!(BTreeSet::from_iter(scene.nodes().map(|(id, _)| id)), nodes);
    assert!(nodes.iter().all(|&id| scene.node(id) == original.node(id)));
    assert!(links.iter().all(|&id| scene.link(id) == original.link(id)));

    let overrides = original.graph.side_tables.overrides.iter().filter(|(path, _)| links.contains(&path[0]));
    assert!(overrides.clone().eq(&scene.graph.side_tables.overrides));
    let mut materials = BTreeSet::from_iter(overrides.filter_map(|(_, look)| look.material));
    materials.extend(nodes.iter().flat_map(|&id| original.node(id).unwrap().materials()));
    materials.extend(links.iter().filter_map(|&id| original.link(id).unwrap().look().material));
    assert_eq!(BTreeSet::from_iter(scene.materials().map(|(id, _)| id)), materials);

    let attributes = original.all_attributes().filter(|(holder, ..)| match holder {
        Holder::Node(id) | Holder::Body(id, _) | Holder::Subshape(id, _) => nodes.contains(id),
        Holder::Link(id) => links.contains(id),
        Holder::Instance(path) => links.contains(&path[0]),
        Holder::Material(id) => materials.contains(id),
        Holder::Document | Holder::SavedView(_) => true,
    });
    assert!(attributes.eq(scene.all_attributes()));

    let meshes = scene.nodes().flat_map(|(_, node)| node.bodies()).map(|body| body.mesh.digest());
    let exact = scene
        .nodes()
        .flat_map(|(_, node)| node.bodies())
        .filter_map(|body| Some(body.mesh.exact()?.digest()));
    let meshes = meshes.chain(exact);
    let textures = scene.materials().filter_map(|(_, material)| Some(material.texture.as_ref()?.digest()));
    let blobs =
        scene.all_attributes().flat_map(|(.., value)| value.depth_first()).filter_map(
            |(_, item)| match item {
                Value::Blob(blob) => Some(blob.digest()),
                _ => None,
            },
        );
    let (_, file) = load(&mut &bytes[..]).unwrap();
    assert_eq!(
        BTreeSet::from_iter(file.assets().map(|asset| asset.key().1)),
        meshes.chain(textures).chain(blobs).collect()
    );
}

/// A car with a spare material and a spare part, into which a textured part was inserted and then deleted.
fn car_with_a_deleted_secret() -> Car {
    let mut secret = Scene::new();
    let built = secret.edit(|edit| {
        let mut material = Material::default();
        material.name = "secret paint".into();
        material.texture =
            Some(Texture::new([2, 2].into(), b"secret texels...".to_vec(), Sampler::default())?);
        let material = edit.add_material(material)?;
        edit.set_attribute(material, "test:supplier", "secret supplier")?;
        let part = edit.add_part("secret part", [Body::new(cube_of(3.0), material)])?;
        edit.add_child(edit.root(), part, at(0.0, 0.0, 0.0))
    });
    built.unwrap();
    let mut car = Car::new();
    let mut spare = Material::default();
    spare.name = "spare paint".into();
    car.edit(|edit| edit.add_material(spare).and(add_cube(edit, "spare part")));
    let inserted = car.edit(|edit| edit.insert(&secret, &edit.root_instance(), Scope::AllUses));
    car.edit(|edit| edit.delete([&inserted], Scope::AllUses));
    car
}

fn traces(bytes: &[u8]) -> [usize; 2] {
    [occurrences(bytes, b"secret"), occurrences(bytes, b"spare")]
}

#[test]
fn no_byte_of_a_deleted_part_is_left_in_a_copy_or_after_the_history_is_cleared() {
    let mut car = car_with_a_deleted_secret();
    assert!(traces(&bytes_of(&car.document))[0] >= 4);
    assert_eq!(traces(&car.document.shared_copy().to_bytes()), [0, 0]);
    assert_shares_only_what_is_used(&car.document);
    assert_eq!(traces(&car.document.snapshot().with_history(HistoryLimit::NONE).to_bytes()), [0, 2]);

    let (first, mut feed) = car.document.feed();
    car.document.clear_history();
    assert_eq!(traces(&bytes_of(&car.document)), [0, 2]);
    let mut replica = Document::read(&first[..]).unwrap();
    replica.apply_records(&feed.read(&car.document).concat()).unwrap();
    assert!(bytes_of(&replica) == bytes_of(&car.document));
}

#[test]
fn a_document_lists_what_it_holds_of_deleted_things_until_they_are_cleared() {
    let mut document = Document::read(&bytes_of(&car_with_a_deleted_secret().document)[..]).unwrap();
    for _ in 0..2 {
        let deleted = document.deleted();
        assert!(
            deleted.parts == ["spare part", "secret part"]
                && deleted.materials == ["spare paint", "secret paint"]
        );
        // Objects that only a redo would restore are listed too.
        document.jump_to(0);
    }
    document.jump_to(usize::MAX);
    document.clear_deleted();
    assert!(traces(&bytes_of(&document)) == [0, 0] && document.deleted() == Default::default());
    assert!(document.is_modified());
}

#[test]
fn a_copy_has_neither_an_open_gesture_nor_sections_whose_contents_are_unknown() {
    let mut sections = sections_of(FIXTURE);
    sections.insert(0, Section { tag: *b"XTRA", flags: 0, bytes: b"secret".to_vec() });
    let mut document = Document::read(&file_of(sections)[..]).unwrap();
    let gesture = document.begin_gesture("Rename").unwrap();
    document.update_gesture(&gesture, |edit| edit.rename_node(edit.root(), "secret")).unwrap();
    assert_eq!(traces(&document.shared_copy().to_bytes()), [0, 0]);
}

#[test]
fn clearing_during_a_save_leaves_the_document_modified() {
    let mut document = MemoryDisk::default().keep(car_with_a_deleted_secret().document);
    document.transaction("Purge", |edit| edit.purge()).unwrap();
    let save = document.begin_save().with_path(FILE);
    document.clear_deleted();
    save.finish().unwrap();
    assert!(document.is_modified());
    document.save().unwrap();
    assert!(!document.is_modified());
}

#[test]
fn a_copy_of_a_subtree_lacks_the_material_of_an_override_that_another_hides() {
    let mut car = Car::new();
    let bolt = car.scene().find("/Axle[1]/Wheel[2]/Bolt[3]").unwrap();
    let wheel = bolt.parent().unwrap().clone();
    let targets = [Target::Within(wheel.parent().unwrap().node(), bolt.clone()), (&bolt).into()];
    let [inner, outer] = targets.map(|target| {
        car.edit(|edit| {
            let material = edit.add_material(Material::default())?;
            edit.assign_material([target], material).map(|()| material)
        })
    });
    let copy = car.scene().copy([&wheel]).unwrap();
    assert!(copy.material(inner).is_err() && copy.material(outer).is_ok());
}
