//! A file of each format version, with every kind of change in it. Every later version must open these files.

use std::collections::BTreeMap;

use pleach_geometry::glam::{DAffine3, DMat3, DQuat, DVec3, UVec2, Vec2, Vec3};
use pleach_geometry::{
    Aabb, AlphaMode, Camera, Collider, Color, Edge, EdgeGeometry, EdgeShape, ExactGeometry, Face,
    FaceGeometry, FaceShape, Filter, MassProperties, Material, MeshBuilder, Projection, Sampler,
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

pub(super) const VERSION_1: &[u8] = include_bytes!("../../../fixtures/version-1.pleach");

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

/// What format version 2 can hold besides.
fn add_solids(edit: &mut Edit<'_>) -> Result<(), SceneError> {
    let shapes = [
        FaceShape::Plane { origin: DVec3::ZERO, normal: DVec3::Z },
        FaceShape::Cylinder { origin: DVec3::ONE, axis: DVec3::X, radius: 17.5 },
        FaceShape::Cone { apex: DVec3::X, axis: DVec3::Y, half_angle: 0.5, radii: [1.0, 2.0] },
        FaceShape::Sphere { center: DVec3::Y, radius: 3.0 },
        FaceShape::Torus { center: DVec3::Z, axis: DVec3::Z, radius: 4.0, tube_radius: 0.25 },
        FaceShape::Other,
    ];
    let curves = [
        EdgeShape::Line { start: DVec3::ZERO, end: DVec3::X },
        EdgeShape::Circle { center: DVec3::Y, axis: DVec3::Z, radius: 0.5 },
        EdgeShape::Other,
    ];
    let exact = ExactGeometry::with_brep(
        (0..)
            .zip(shapes.map(|shape| FaceGeometry::new(shape, 1.5).with_concave(shape.radius() == Some(17.5))))
            .collect(),
        (0..).zip(curves.map(|shape| EdgeGeometry::new(shape, 2.0))).collect(),
        Some(MassProperties::new(8.0, DVec3::ONE, DMat3::IDENTITY)),
        b"opaque".to_vec(),
    )?;
    let solid = MeshBuilder::new(Topology::Triangles, [Vec3::ZERO, Vec3::X, Vec3::Y].repeat(6))
        .faces((0..6).map(|at| Face { id: at.into(), triangles: at..at + 1 }).collect())
        .edges((0..3).map(|at| Edge { id: at.into(), indices: vec![at, at + 1] }).collect())
        .exact(exact);
    let paint = edit.add_material(Material::unlit(Color::WHITE))?;
    let bodies = [
        Body::new(cube_of(1.0), None).with_name("Spacer").with_visible(false),
        Body::new(solid.build()?, None).with_id(40).with_face_materials([(1, paint)]),
    ];
    let part = edit.add_part("Weldment", bodies)?;
    edit.add_child(edit.root(), part, DAffine3::IDENTITY)?;
    edit.set_attribute(Target::Body(part, 40), "demo:alloy", "6061")?;
    edit.set_attribute(Target::Subshape(part, Subshape { body: 40, ..face(1) }), "demo:fit", "H7")
}

/// The edge and the vertex are traced, so their ids pin the rules of tracing.
const SUBSHAPES: [(SubshapeKind, u64); 3] =
    [(SubshapeKind::Vertex, 3), (SubshapeKind::Face, 5), (SubshapeKind::Edge, 10)];

fn camera() -> Result<Camera, SceneError> {
    let camera = Camera::default().with_projection(Projection::Orthographic).with_field_of_view(0.5)?;
    Ok(camera.with_pose(DVec3::X, DQuat::from_array([0.5; 4]), 30.0)?.with_depth_range(Some((1.0, 99.0)))?)
}

/// Builds the fixture's document, which also produces every kind of record in a feed.
pub(super) fn build(document: &mut Document, version: u32) {
    document.transaction("Forgotten", |edit| edit.rename_node(edit.root(), "Fixture")).unwrap();
    document.clear_history();
    if version >= 2 {
        document.transaction("Solids", add_solids).unwrap();
    }
    let first = document.undo_steps().len();
    for (name, action) in STEPS {
        document.transaction(name, action).unwrap();
    }
    document.amend(|edit| edit.set_visible([edit.find("Sketch")?.node()], false)).unwrap();
    let part = document.scene().find("Wheel Ø17[2]/Bolt[1]").unwrap().node();
    document.refine([Refinement::new(part, cube_of(2.0), cube_of(2.5))]).unwrap();
    document.jump_to(first + 6);
    document.redo();
    let wheel = document.scene().find("Wheel Ø17[2]").unwrap();
    let bolt = document.scene().find("Wheel Ø17[1]/Bolt[2]").unwrap();
    let narrowed = SUBSHAPES.map(|(kind, id)| (bolt.clone(), Subshape { body: 0, kind, id }));
    document.selection_mut().add_subshapes(narrowed).unwrap();
    document.selection_mut().add([wheel]).unwrap();
}

fn built(version: u32) -> Document {
    let scene = Scene::new().with_unit(Unit::Millimeter).with_up_axis(UpAxis::Y);
    let mut document = Document::with_id(scene, DocumentId::derived_from(b"fixture"));
    build(&mut document, version);
    document
}

#[test]
fn the_file_of_version_1_opens_whole_with_its_history_and_again_after_it_is_saved() {
    assert_opens_whole(VERSION_1, 1);
    assert_opens_whole(&bytes_of(&Document::read(VERSION_1).unwrap()), 1);
}

#[test]
fn the_file_of_version_2_opens_whole_with_its_history() {
    assert_opens_whole(FIXTURE, 2);
    let opened = Document::read(FIXTURE).unwrap();
    assert!(bytes_of(&opened) == FIXTURE, "version 2 is no longer written as it was");
    let part = opened.scene().find("Weldment").unwrap();
    let hole = opened.scene().face_geometry(&part, Subshape { body: 40, ..face(1) }).unwrap();
    assert_eq!(
        (hole.shape.radius(), hole.is_concave, opened.scene().volume(&part)),
        (Some(17.5), true, Ok(9.0))
    );
}

fn assert_opens_whole(bytes: &[u8], version: u32) {
    let mut opened = Document::read(bytes).unwrap();
    let mut expected = built(version);
    assert!(opened.redo_steps().map(Step::name).eq(["Group", "Purge"]));
    assert_eq!(opened.undo_steps().len(), 6 + version as usize);

    let scene = opened.scene();
    assert_eq!(
        (opened.id(), scene.unit(), scene.up_axis()),
        (expected.id(), Some(Unit::Millimeter), UpAxis::Y)
    );
    let selected: Vec<_> = scene.selection().iter().map(|item| scene.path(item).unwrap()).collect();
    assert_eq!(selected, ["/Wheel Ø17[1]/Bolt[2]", "/Wheel Ø17[2]"]);
    let bolt = scene.find(&selected[0]).unwrap();
    assert_eq!(bolt.node().to_string(), if version == 1 { "node 3" } else { "node 6" });
    assert_eq!(scene.world_transform(&bolt), Ok(at(3.0, 0.0, 2.0)));
    assert!(scene.selection().subshapes(&bolt).map(|each| (each.kind, each.id)).eq(SUBSHAPES));
    assert_eq!(scene.material(scene.look(&bolt).unwrap().material.unwrap()).unwrap().name, "Brass");
    assert_eq!(
        (scene.attribute(&bolt, "demo:serial"), scene.volume(&bolt)),
        (Ok(Some(&"0042".into())), Ok(15.625))
    );

    for steps in (0..=8 + version as usize).rev() {
        opened.jump_to(steps);
        expected.jump_to(steps);
        assert_eq!(opened.scene().graph.contents(), expected.scene().graph.contents(), "after {steps} steps");
        let selected = |document: &Document| {
            document.scene().selection().iter().map(Instance::links).collect::<Vec<_>>()
        };
        assert_eq!(selected(&opened), selected(&expected));
    }
}
