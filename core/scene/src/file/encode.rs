//! Converts the types in memory to the stored types of the file format.

use std::collections::BTreeMap;

use pleach_geometry::{AlphaMode, Camera, Collider, ColliderShape, Material, Mesh, Projection, SubshapeKind};
use serde::Serialize;

use super::{codec, v1};
use crate::attribute::{Ref, Value};
use crate::graph::{Asset, AssetKey, Change};
use crate::instance::{Holder, Instance};
use crate::model::{Content, LightKind, Link, LinkId, Look, Node, Override, Role, SavedView, Subshape, Unit};
use crate::scene::Selection;

#[derive(Default)]
pub(super) struct Encoder {
    pub(super) bytes: Vec<u8>,
    /// Every asset that the encoded values refer to.
    pub(super) assets: BTreeMap<AssetKey, Asset>,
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
    pub(super) fn register_asset(&mut self, asset: Asset) -> v1::Digest {
        let key = asset.key();
        self.assets.insert(key, asset);
        key.1.0
    }

    fn change<'a>(&mut self, change: &'a Change) -> v1::Change<'a> {
        let sibling = |id: &Option<LinkId>| id.map(|id| id.0);
        let view =
            |view: &'a Option<Box<SavedView>>| view.as_ref().map(|view| (&*view.name, camera(&view.camera)));
        match change {
            Change::NodeAdded { id, node } => v1::Change::NodeAdded(id.0, self.node(node)),
            Change::NodeRemoved { id, node } => v1::Change::NodeRemoved(id.0, self.node(node)),
            Change::NodeChanged { id, before, after } => {
                v1::Change::NodeChanged(id.0, self.node(before), self.node(after))
            }
            Change::LinkAdded { id, link: new, next } => {
                v1::Change::LinkAdded(id.0, link(new), sibling(next))
            }
            Change::LinkRemoved { id, link: old, next } => {
                v1::Change::LinkRemoved(id.0, link(old), sibling(next))
            }
            Change::LinkChanged { id, before, after } => {
                v1::Change::LinkChanged(id.0, link(before), link(after))
            }
            Change::LinkReordered { id, before, after } => {
                v1::Change::LinkReordered(id.0, sibling(before), sibling(after))
            }
            Change::Redirected { redirects } => v1::Change::Redirected(
                redirects.iter().map(|each| (path(&each.from), path(&each.to))).collect(),
            ),
            Change::MaterialAdded { id, material } => {
                v1::Change::MaterialAdded(id.0, self.material(material))
            }
            Change::MaterialRemoved { id, material } => {
                v1::Change::MaterialRemoved(id.0, self.material(material))
            }
            Change::MaterialChanged { id, before, after } => {
                v1::Change::MaterialChanged(id.0, self.material(before), self.material(after))
            }
            Change::OverrideChanged { path: links, before, after } => {
                v1::Change::OverrideChanged(path(links), override_of(before), override_of(after))
            }
            Change::AttributeChanged { holder: owner, key, before, after } => v1::Change::AttributeChanged(
                holder(owner),
                key,
                self.tokens(before.as_deref()),
                self.tokens(after.as_deref()),
            ),
            Change::SavedViewChanged { id, before, after } => {
                v1::Change::SavedViewChanged(id.0, view(before), view(after))
            }
            Change::SelectionChanged { .. } => unreachable!("the graph refuses it, so no step holds one"),
        }
    }

    fn node<'a>(&mut self, node: &'a Node) -> v1::Node<'a> {
        let content = match &node.content {
            Content::Group => v1::Content::Group,
            Content::Part(bodies) => v1::Content::Part(
                bodies
                    .iter()
                    .map(|body| {
                        (
                            self.register_asset(Asset::Mesh(body.mesh.clone())),
                            body.material.map(|id| id.0),
                            body.collider().map(collider),
                        )
                    })
                    .collect(),
            ),
            Content::Camera(value) => v1::Content::Camera(camera(value)),
            Content::Light(light) => v1::Content::Light {
                kind: match light.kind {
                    LightKind::Directional => v1::LightKind::Directional,
                    LightKind::Point => v1::LightKind::Point,
                    LightKind::Spot { inner, outer } => v1::LightKind::Spot(inner, outer),
                },
                color: light.color.to_array(),
                intensity: light.intensity,
                range: light.range,
            },
        };
        v1::Node { name: &node.name, look: look(node.look), content }
    }

    fn material<'a>(&mut self, material: &'a Material) -> v1::Material<'a> {
        v1::Material {
            name: &material.name,
            color: material.color.to_array(),
            texture: material.texture.clone().map(|texture| self.register_asset(Asset::Texture(texture))),
            metallic: material.metallic,
            roughness: material.roughness,
            emissive: material.emissive.to_array(),
            alpha_mode: match material.alpha_mode {
                AlphaMode::Cutoff(cutoff) => v1::AlphaMode::Cutoff(cutoff),
                AlphaMode::Blend => v1::AlphaMode::Blend,
                _ => v1::AlphaMode::Opaque,
            },
            two_sided: material.two_sided,
            unlit: material.unlit,
            line_width: material.line_width,
            point_size: material.point_size,
        }
    }

    fn tokens<'a>(&mut self, value: Option<&'a Value>) -> Vec<v1::Token<'a>> {
        let token = |(_, item): (_, &'a Value)| match item {
            Value::Null => v1::Token::Null,
            Value::Bool(flag) => v1::Token::Bool(*flag),
            Value::Integer(integer) => v1::Token::Integer(*integer),
            Value::Number(number) => v1::Token::Number(*number),
            Value::Text(text) => v1::Token::Text(text),
            Value::List(items) => v1::Token::List(items.len() as u64),
            Value::Map(items) => v1::Token::Map(items.keys().map(String::as_str).collect()),
            Value::Blob(blob) => v1::Token::Blob(self.register_asset(Asset::Blob(blob.clone()))),
            Value::Ref(Ref::Node(id)) => v1::Token::Node(id.0),
            Value::Ref(Ref::Instance(links)) => v1::Token::Instance(path(links)),
            Value::Ref(Ref::Subshape(links, value)) => v1::Token::Subshape(path(links), subshape(*value)),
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

pub(super) fn selection(selection: &Selection) -> v1::Selection {
    let path_of = |item: &Instance| path(&item.links());
    let subshapes_of = |(index, item)| {
        selection.subshapes(item).map(subshape).map(move |(body, kind, id)| (index, body, kind, id))
    };
    v1::Selection {
        items: selection.iter().map(path_of).collect(),
        active: selection.active().map(path_of),
        subshapes: (0..).zip(selection).flat_map(subshapes_of).collect(),
    }
}

fn subshape(Subshape { body, kind, id }: Subshape) -> (u64, v1::SubshapeKind, u64) {
    let kind = match kind {
        SubshapeKind::Face => v1::SubshapeKind::Face,
        SubshapeKind::Edge => v1::SubshapeKind::Edge,
        SubshapeKind::Vertex => v1::SubshapeKind::Vertex,
    };
    (body as u64, kind, id)
}

fn collider(collider: Collider) -> v1::Collider {
    match collider.shape() {
        ColliderShape::Box(aabb) => v1::Collider::Box(aabb.min.into(), aabb.max.into()),
        ColliderShape::Capsule([start, end], radius) => {
            v1::Collider::Capsule(start.into(), end.into(), radius)
        }
    }
}

pub(super) fn unit(unit: Unit) -> v1::Unit {
    match unit {
        Unit::Millimeter => v1::Unit::Millimeter,
        Unit::Centimeter => v1::Unit::Centimeter,
        Unit::Meter => v1::Unit::Meter,
        Unit::Inch => v1::Unit::Inch,
        Unit::Foot => v1::Unit::Foot,
        Unit::Micrometer => v1::Unit::Micrometer,
    }
}

pub(super) fn index_entry(mesh: &Mesh) -> v1::IndexEntry {
    let aabb = mesh.bounds().aabb();
    v1::IndexEntry {
        min: aabb.min.into(),
        max: aabb.max.into(),
        vertices: mesh.offsets().len() as u64,
        elements: mesh.element_count() as u64,
        triangles: mesh.triangle_count() as u64,
        faces: mesh.listed_faces().len() as u64,
    }
}

fn path(links: &[LinkId]) -> v1::Path {
    links.iter().map(|id| id.0).collect()
}

fn link(link: &Link) -> v1::Link<'_> {
    v1::Link {
        parent: link.parent.0,
        child: link.child.0,
        transform: link.transform.to_cols_array(),
        name: link.name(),
        look: look(link.look),
        layers: link.layers(),
        role: match link.role() {
            Role::Model => v1::Role::Model,
            Role::Construction => v1::Role::Construction,
            Role::Annotation => v1::Role::Annotation,
        },
    }
}

fn look(Look { visible, pickable, material }: Look) -> v1::Look {
    v1::Look(visible, pickable, material.map(|id| id.0))
}

fn override_of(&Override { visible, pickable, material }: &Override) -> v1::Override {
    v1::Override(visible, pickable, material.map(|id| id.0))
}

fn camera(camera: &Camera) -> v1::Camera {
    v1::Camera {
        target: camera.target().into(),
        rotation: camera.rotation().into(),
        distance: camera.distance(),
        field_of_view: camera.field_of_view(),
        is_orthographic: camera.projection() == Projection::Orthographic,
        depth_range: camera.depth_range(),
    }
}

fn holder(holder: &Holder) -> v1::Holder {
    match holder {
        Holder::Document => v1::Holder::Document,
        Holder::Node(id) => v1::Holder::Node(id.0),
        Holder::Link(id) => v1::Holder::Link(id.0),
        Holder::Instance(links) => v1::Holder::Instance(path(links)),
        Holder::Material(id) => v1::Holder::Material(id.0),
        Holder::SavedView(id) => v1::Holder::SavedView(id.0),
    }
}
