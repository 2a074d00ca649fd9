//! Converts the types in memory to the stored types of the file format.

use hashlink::LinkedHashMap;
use pleach_geometry::{
    AlphaMode, Camera, Collider, ColliderShape, Material, Mesh, MeshHandle, Projection, SubshapeKind,
};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::{codec, stored};
use crate::attribute::{Ref, Value};
use crate::graph::{Asset, AssetKey, Change};
use crate::instance::{Holder, Instance};
use crate::model::{
    Body, Content, LightKind, Link, LinkId, Look, Node, Override, Role, SavedView, Subshape, Unit, UpAxis,
};
use crate::scene::Selection;

#[derive(Default)]
pub(super) struct Encoder {
    pub(super) bytes: Vec<u8>,
    /// Every asset that the encoded values refer to, in the order of first use. Exact geometry comes before its mesh.
    pub(super) assets: LinkedHashMap<AssetKey, Asset, FxBuildHasher>,
}

impl Encoder {
    pub(super) fn put(&mut self, value: &impl Serialize) {
        codec::put(&mut self.bytes, value);
    }

    pub(super) fn put_changes(&mut self, changes: &[Change]) {
        self.put(&(changes.len() as u64));
        for change in changes {
            let stored = self.change(change);
            self.put(&stored);
        }
    }

    /// Encodes a step's changes, its selection before and its selection after. `selections` starts with the previous
    /// step's selection. A selection that equals its predecessor is omitted.
    pub(super) fn put_step(&mut self, changes: &[Change], selections: [&Selection; 3]) {
        self.put_changes(changes);
        for pair in selections.windows(2) {
            self.put(&(pair[0] != pair[1]).then(|| selection(pair[1])));
        }
    }

    /// Notes that the output refers to an asset, and returns the asset's digest.
    fn register_asset(&mut self, asset: Asset) -> stored::Digest {
        let key = asset.key();
        self.assets.replace(key, asset);
        key.1.0
    }

    pub(super) fn register_mesh(&mut self, mesh: &MeshHandle) -> stored::Digest {
        for asset in Asset::of_mesh(mesh) {
            self.register_asset(asset);
        }
        mesh.digest().0
    }

    fn change<'a>(&mut self, change: &'a Change) -> stored::Change<'a> {
        let sibling = |id: &Option<LinkId>| id.map(|id| id.0);
        let view =
            |view: &'a Option<Box<SavedView>>| view.as_ref().map(|view| (&*view.name, camera(&view.camera)));
        match change {
            Change::NodeAdded { id, node } => stored::Change::NodeAdded(id.0, self.node(node)),
            Change::NodeRemoved { id, node } => stored::Change::NodeRemoved(id.0, self.node(node)),
            Change::NodeChanged { id, before, after } => {
                stored::Change::NodeChanged(id.0, self.node(before), self.node(after))
            }
            Change::LinkAdded { id, link: new, next } => {
                stored::Change::LinkAdded(id.0, link(new), sibling(next))
            }
            Change::LinkRemoved { id, link: old, next } => {
                stored::Change::LinkRemoved(id.0, link(old), sibling(next))
            }
            Change::LinkChanged { id, before, after } => {
                stored::Change::LinkChanged(id.0, link(before), link(after))
            }
            Change::LinkReordered { id, before, after } => {
                stored::Change::LinkReordered(id.0, sibling(before), sibling(after))
            }
            Change::Redirected { redirects } => stored::Change::Redirected(
                redirects.iter().map(|each| (path(&each.from), path(&each.to))).collect(),
            ),
            Change::MaterialAdded { id, material } => {
                stored::Change::MaterialAdded(id.0, self.material(material))
            }
            Change::MaterialRemoved { id, material } => {
                stored::Change::MaterialRemoved(id.0, self.material(material))
            }
            Change::MaterialChanged { id, before, after } => {
                stored::Change::MaterialChanged(id.0, self.material(before), self.material(after))
            }
            Change::OverrideChanged { path: links, before, after } => {
                stored::Change::OverrideChanged(path(links), override_of(before), override_of(after))
            }
            Change::AttributeChanged { holder: owner, key, before, after } => {
                stored::Change::AttributeChanged(
                    holder(owner),
                    key,
                    self.tokens(before.as_deref()),
                    self.tokens(after.as_deref()),
                )
            }
            Change::SavedViewChanged { id, before, after } => {
                stored::Change::SavedViewChanged(id.0, view(before), view(after))
            }
            &Change::ConventionsChanged { before, after } => stored::Change::ConventionsChanged(
                [before, after].map(|(own, up_axis)| (own.map(unit), up_axis == UpAxis::Z)),
            ),
            Change::SelectionChanged { .. } => unreachable!("the graph refuses it, so no step holds one"),
        }
    }

    fn node<'a>(&mut self, node: &'a Node) -> stored::Node<'a> {
        let content = match &node.content {
            Content::Group => stored::Content::Group,
            Content::Part(bodies) => stored::Content::Part {
                next_body_id: node.next_body_id,
                bodies: bodies.iter().map(|body| self.body(body)).collect(),
            },
            Content::Camera(value) => stored::Content::Camera(camera(value)),
            Content::Light(light) => stored::Content::Light {
                kind: match light.kind {
                    LightKind::Directional => stored::LightKind::Directional,
                    LightKind::Point => stored::LightKind::Point,
                    LightKind::Spot { inner, outer } => stored::LightKind::Spot(inner, outer),
                },
                color: light.color.to_array(),
                intensity: light.intensity,
                range: light.range,
            },
        };
        stored::Node { name: &node.name, look: look(node.look), content }
    }

    fn body<'a>(&mut self, body: &'a Body) -> stored::Body<'a> {
        stored::Body {
            id: body.id,
            name: body.name(),
            is_visible: body.is_visible,
            mesh: self.register_mesh(&body.mesh),
            material: body.material.map(|id| id.0),
            face_materials: body.face_materials().map(|(face, material)| (face, material.0)).collect(),
            collider: body.collider().map(collider),
        }
    }

    fn material<'a>(&mut self, material: &'a Material) -> stored::Material<'a> {
        stored::Material {
            name: &material.name,
            color: material.color.to_array(),
            texture: material.texture.clone().map(|texture| self.register_asset(Asset::Texture(texture))),
            metallic: material.metallic,
            roughness: material.roughness,
            emissive: material.emissive.to_array(),
            alpha_mode: match material.alpha_mode {
                AlphaMode::Cutoff(cutoff) => stored::AlphaMode::Cutoff(cutoff),
                AlphaMode::Blend => stored::AlphaMode::Blend,
                _ => stored::AlphaMode::Opaque,
            },
            two_sided: material.two_sided,
            unlit: material.unlit,
            line_width: material.line_width,
            point_size: material.point_size,
        }
    }

    fn tokens<'a>(&mut self, value: Option<&'a Value>) -> Vec<stored::Token<'a>> {
        let token = |(_, item): (_, &'a Value)| match item {
            Value::Null => stored::Token::Null,
            Value::Bool(flag) => stored::Token::Bool(*flag),
            Value::Integer(integer) => stored::Token::Integer(*integer),
            Value::Number(number) => stored::Token::Number(*number),
            Value::Text(text) => stored::Token::Text(text),
            Value::List(items) => stored::Token::List(items.len() as u64),
            Value::Map(items) => stored::Token::Map(items.keys().map(String::as_str).collect()),
            Value::Blob(blob) => stored::Token::Blob(self.register_asset(Asset::Blob(blob.clone()))),
            Value::Ref(Ref::Node(id)) => stored::Token::Node(id.0),
            Value::Ref(Ref::Instance(links)) => stored::Token::Instance(path(links)),
            Value::Ref(Ref::Subshape(links, value)) => stored::Token::Subshape(path(links), subshape(*value)),
        };
        value.into_iter().flat_map(Value::depth_first).map(token).collect()
    }
}

/// The encoding of a change. Unlike `==`, comparing encodings compares numbers bit for bit.
pub(crate) fn bytes_of(change: &Change) -> Vec<u8> {
    let mut encoder = Encoder::default();
    encoder.put_changes(std::slice::from_ref(change));
    encoder.bytes
}

pub(crate) fn bytes_of_material(material: &Material) -> Vec<u8> {
    let mut encoder = Encoder::default();
    let stored = encoder.material(material);
    encoder.put(&stored);
    encoder.bytes
}

pub(super) fn selection(selection: &Selection) -> stored::Selection {
    let path_of = |item: &Instance| path(&item.links());
    let subshapes_of = |(index, item)| {
        selection.subshapes(item).map(subshape).map(move |(body, kind, id)| (index, body, kind, id))
    };
    stored::Selection {
        items: selection.iter().map(path_of).collect(),
        active: selection.active().map(path_of),
        subshapes: (0..).zip(selection).flat_map(subshapes_of).collect(),
    }
}

fn subshape(Subshape { body, kind, id }: Subshape) -> (u64, stored::SubshapeKind, u64) {
    let kind = match kind {
        SubshapeKind::Face => stored::SubshapeKind::Face,
        SubshapeKind::Edge => stored::SubshapeKind::Edge,
        SubshapeKind::Vertex => stored::SubshapeKind::Vertex,
    };
    (body, kind, id)
}

fn collider(collider: Collider) -> stored::Collider {
    match collider.shape() {
        ColliderShape::Box(aabb) => stored::Collider::Box(aabb.min.into(), aabb.max.into()),
        ColliderShape::Capsule([start, end], radius) => {
            stored::Collider::Capsule(start.into(), end.into(), radius)
        }
    }
}

pub(super) fn unit(unit: Unit) -> stored::Unit {
    match unit {
        Unit::Millimeter => stored::Unit::Millimeter,
        Unit::Centimeter => stored::Unit::Centimeter,
        Unit::Meter => stored::Unit::Meter,
        Unit::Inch => stored::Unit::Inch,
        Unit::Foot => stored::Unit::Foot,
        Unit::Micrometer => stored::Unit::Micrometer,
    }
}

pub(super) fn bounds_entry(mesh: &Mesh) -> stored::BoundsEntry {
    let aabb = mesh.bounds().aabb();
    stored::BoundsEntry {
        min: aabb.min.into(),
        max: aabb.max.into(),
        vertices: mesh.offsets().len() as u64,
        elements: mesh.element_count() as u64,
        triangles: mesh.triangle_count() as u64,
        faces: mesh.listed_faces().len() as u64,
    }
}

fn path(links: &[LinkId]) -> stored::Path {
    links.iter().map(|id| id.0).collect()
}

fn link(link: &Link) -> stored::Link<'_> {
    stored::Link {
        parent: link.parent.0,
        child: link.child.0,
        transform: link.transform.to_cols_array(),
        name: link.name(),
        look: look(link.look),
        layers: link.layers(),
        role: match link.role() {
            Role::Model => stored::Role::Model,
            Role::Construction => stored::Role::Construction,
            Role::Annotation => stored::Role::Annotation,
        },
    }
}

fn look(Look { visible, pickable, material }: Look) -> stored::Look {
    stored::Look(visible, pickable, material.map(|id| id.0))
}

fn override_of(&Override { visible, pickable, material }: &Override) -> stored::Override {
    stored::Override(visible, pickable, material.map(|id| id.0))
}

fn camera(camera: &Camera) -> stored::Camera {
    stored::Camera {
        target: camera.target().into(),
        rotation: camera.rotation().into(),
        distance: camera.distance(),
        field_of_view: camera.field_of_view(),
        is_orthographic: camera.projection() == Projection::Orthographic,
        depth_range: camera.depth_range(),
    }
}

fn holder(holder: &Holder) -> stored::Holder {
    match holder {
        Holder::Document => stored::Holder::Document,
        Holder::Node(id) => stored::Holder::Node(id.0),
        Holder::Link(id) => stored::Holder::Link(id.0),
        Holder::Instance(links) => stored::Holder::Instance(path(links)),
        Holder::Material(id) => stored::Holder::Material(id.0),
        Holder::SavedView(id) => stored::Holder::SavedView(id.0),
        Holder::Body(part, body) => stored::Holder::Body(part.0, *body),
        Holder::Subshape(part, own) => stored::Holder::Subshape(part.0, subshape(*own)),
    }
}
