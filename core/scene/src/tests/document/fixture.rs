//! A file of format version 1 with every kind of change in it. Every later version must open this file.

use std::collections::BTreeMap;

use pleach_geometry::glam::{DAffine3, DQuat, DVec3, UVec2, Vec2, Vec3};
use pleach_geometry::{
    Aabb, AlphaMode, Camera, Collider, Color, Edge, Filter, Material, MeshBuilder, Projection, Sampler,
    SubshapeKind, Texture, Topology, Vertex, Wrap,
};

use super::malformed::FIXTURE;
use crate::attribute::{Blob, Ref, Value};
use crate::document::{Document, Refinement};
use crate::edit::Scope::{AllUses, ThisInstance};
use crate::edit::{Edit, Space};
use crate::error::SceneError;
use crate::history::Step;
use crate::instance::{Instance, Target};
use crate::model::{Body, DocumentId, Light, LightKind, Role, SavedView, Subshape, Unit, UpAxis};
use crate::scene::Scene;
use crate::tests::{add_cube, at, bytes_of, cube_of, face};

type Action = fn(&mut Edit<'_>) -> Result<(), SceneError>;

/// The steps use only exact arithmetic, so that they give the same bytes on every platform.
const STEPS: [(&str, Action); 9] = [
    ("Build", |edit| {
        let wheel = edit.add_group("Wheel Ø17")?;
        let bolt = add_cube(edit, "Bolt")?;
        for z in [0.0, 2.0, 4.0] {
            edit.add_child(wheel, bolt, at(0.0, 0.0, z))?;
        }
        for y in [0.0, 10.0] {
            edit.add_child(edit.root(), wheel, at(0.0, y, 0.0))?;
        }
        edit.add_camera("Unplaced", camera()?)?;
        for kind in [LightKind::Directional, LightKind::Point, LightKind::Spot { inner: 0.25, outer: 0.5 }] {
            let light = edit.add_light("Lamp", Light { range: Some(9.0), ..Light::new(kind) })?;
            edit.add_child(edit.root(), light, DAffine3::IDENTITY)?;
        }
        Ok(())
    }),
    ("Paint", |edit| {
        let mut material = Material::metal(Color::linear(0.5, 0.25, 0.125));
        let mut sampler = Sampler::default();
        sampler.wrap = [Wrap::Mirror, Wrap::Clamp];
        sampler.filter = Filter::Nearest;
        material.texture = Some(Texture::new(UVec2::new(2, 1), (1..=8).collect(), sampler)?);
        material.name = "Brass".into();
        material.alpha_mode = AlphaMode::Cutoff(0.5);
        material.two_sided = true;
        let brass = edit.add_material(material)?;
        let glass = edit.add_material(Material::unlit(Color::BLACK))?;
        edit.replace_material(glass, Material::new(Color::WHITE.with_alpha(0.5)))?;
        edit.set_attribute(brass, "demo:density", 8.5)?;
        let bolt = edit.find("Wheel Ø17[1]/Bolt[2]")?;
        edit.assign_material([&bolt], brass)?;
        edit.set_pickable([Target::Within(bolt.parent_and_link()?.0.node(), bolt.clone())], false)?;
        edit.selection_mut().set([bolt])
    }),
    ("Annotate", |edit| {
        let bolt = edit.find("Wheel Ø17[1]/Bolt[2]")?;
        let refs = [Ref::Node(bolt.node()), Ref::instance(&bolt), Ref::subshape(&bolt, face(3))]
            .into_iter()
            .collect();
        let plain = [Value::Null, true.into(), (-7).into(), u64::MAX.into(), Blob::new("solid").into()]
            .into_iter()
            .collect();
        edit.set_attribute(
            Target::Document,
            "demo:all",
            Value::Map(BTreeMap::from([("plain".into(), plain), ("refs".into(), refs)])),
        )?;
        edit.set_attribute(bolt.node(), "demo:width", 1)?;
        edit.set_attribute(bolt.parent_and_link()?.1, "demo:position", "B")?;
        edit.set_attribute(&bolt, "demo:serial", "0042")?;
        let view = edit.add_saved_view(SavedView::new("Front", camera()?))?;
        edit.set_attribute(view, "demo:mode", "wire")
    }),
    ("Move", |edit| edit.transform(&edit.selection(), at(3.0, 0.0, 0.0), Space::World, ThisInstance)),
    ("Sketch", |edit| {
        let line = MeshBuilder::new(Topology::Lines, vec![Vec3::splat(4096.0), Vec3::splat(4097.0)]);
        let line = line.colors(vec![Color::WHITE, Color::BLACK]).uvs(vec![Vec2::X, Vec2::Y]);
        let line = line
            .edges(vec![Edge { id: 1 << 40, indices: vec![1, 0] }])
            .vertices(vec![Vertex { id: 7, index: 1 }]);
        let handle = Collider::capsule(DVec3::splat(4096.0), DVec3::splat(4097.0), 0.25)?;
        let sketch = edit.add_part("Sketch", [Body::new(line.build()?, None).with_collider(handle)])?;
        let link = edit.add_child(edit.root(), sketch, at(-4096.0, -4096.0, -4096.0))?;
        edit.set_role([link], Role::Construction)?;
        edit.set_layers([link], 0b101)?;
        let dot = Body::new(MeshBuilder::new(Topology::Points, vec![Vec3::ONE]).build()?, None)
            .with_collider(Collider::cuboid(Aabb { min: DVec3::ZERO, max: DVec3::splat(2.0) })?);
        let dot = edit
            .add_part("Dot", [dot])
            .and_then(|dot| edit.add_child(edit.root(), dot, DAffine3::IDENTITY))?;
        edit.set_role([dot], Role::Annotation)?;
        edit.reorder([edit.instance([link])?], Some(&edit.find("Wheel Ø17[1]")?), AllUses)
    }),
    ("Widen", |edit| {
        let bolt = edit.find("Wheel Ø17[2]/Bolt[1]")?;
        edit.set_attribute(bolt.node(), "demo:width", 2)?;
        edit.replace_mesh(&bolt, 0, cube_of(2.0), AllUses)
    }),
    ("Delete", |edit| edit.delete([edit.find("Lamp[1]")?, edit.find("Wheel Ø17[2]/Bolt[3]")?], AllUses)),
    ("Group", |edit| edit.group(&edit.selection(), "Loose", AllUses).map(drop)),
    ("Purge", |edit| {
        let view = edit.saved_views().map(|(id, _)| id).next().unwrap();
        edit.remove_saved_view(view)?;
        edit.purge()
    }),
];

/// The edge and the vertex are traced, so their ids pin the rules of tracing.
const SUBSHAPES: [(SubshapeKind, u64); 3] =
    [(SubshapeKind::Vertex, 3), (SubshapeKind::Face, 5), (SubshapeKind::Edge, 10)];

fn camera() -> Result<Camera, SceneError> {
    let camera = Camera::default().with_projection(Projection::Orthographic).with_field_of_view(0.5)?;
    Ok(camera.with_pose(DVec3::X, DQuat::from_array([0.5; 4]), 30.0)?.with_depth_range(Some((1.0, 99.0)))?)
}

/// Builds the fixture's document, which also produces every kind of record in a feed.
pub(super) fn build(document: &mut Document) {
    document.transaction("Forgotten", |edit| edit.rename_node(edit.root(), "Fixture")).unwrap();
    document.clear_history();
    for (name, action) in STEPS {
        document.transaction(name, action).unwrap();
    }
    document.amend(|edit| edit.set_visible([edit.find("Sketch")?.node()], false)).unwrap();
    let part = document.scene().find("Wheel Ø17[2]/Bolt[1]").unwrap().node();
    document.refine([Refinement::new(part, cube_of(2.0), cube_of(2.5))]).unwrap();
    document.jump_to(6);
    document.redo();
    let wheel = document.scene().find("Wheel Ø17[2]").unwrap();
    let bolt = document.scene().find("Wheel Ø17[1]/Bolt[2]").unwrap();
    let narrowed = SUBSHAPES.map(|(kind, id)| (bolt.clone(), Subshape { body: 0, kind, id }));
    document.selection_mut().add_subshapes(narrowed).unwrap();
    document.selection_mut().add([wheel]).unwrap();
}

fn built() -> Document {
    let scene = Scene::new().with_unit(Unit::Millimeter).with_up_axis(UpAxis::Y);
    let mut document = Document::with_id(scene, DocumentId::derived_from(b"fixture"));
    build(&mut document);
    document
}

#[test]
fn the_file_of_version_1_opens_whole_with_its_history() {
    let mut opened = Document::read(FIXTURE).unwrap();
    let mut expected = built();
    assert!(bytes_of(&opened) == FIXTURE, "version 1 is no longer written as it was");
    assert!(opened.redo_steps().map(Step::name).eq(["Group", "Purge"]) && opened.undo_steps().len() == 7);

    let scene = opened.scene();
    assert_eq!(
        (opened.id(), scene.unit(), scene.up_axis()),
        (expected.id(), Some(Unit::Millimeter), UpAxis::Y)
    );
    let selected: Vec<_> = scene.selection().iter().map(|item| scene.path(item).unwrap()).collect();
    assert_eq!(selected, ["/Wheel Ø17[1]/Bolt[2]", "/Wheel Ø17[2]"]);
    let bolt = scene.find(&selected[0]).unwrap();
    assert_eq!(
        (bolt.node().to_string(), scene.world_transform(&bolt)),
        ("node 3".into(), Ok(at(3.0, 0.0, 2.0)))
    );
    assert!(scene.selection().subshapes(&bolt).map(|each| (each.kind, each.id)).eq(SUBSHAPES));
    assert_eq!(scene.material(scene.look(&bolt).unwrap().material.unwrap()).unwrap().name, "Brass");
    assert_eq!(
        (scene.attribute(&bolt, "demo:serial"), scene.volume(&bolt)),
        (Ok(Some(&"0042".into())), Ok(15.625))
    );

    for steps in (0..=9).rev() {
        opened.jump_to(steps);
        expected.jump_to(steps);
        assert_eq!(opened.scene().graph.contents(), expected.scene().graph.contents(), "after {steps} steps");
        let selected = |document: &Document| {
            document.scene().selection().iter().map(Instance::links).collect::<Vec<_>>()
        };
        assert_eq!(selected(&opened), selected(&expected));
    }
}
