//! Converts the stored types of the file format to the types in memory. The graph checks whether the result fits a
//! scene.

use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DQuat};
use pleach_geometry::{
    Aabb, AlphaMode, Camera, Collider, Color, Digest, GeometryError, Material, MeshHandle, Projection,
    SubshapeKind,
};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::error::FileError;
use super::{codec, stored};
use crate::attribute::{Ref, Value};
use crate::error::SceneError;
use crate::graph::{Asset, AssetKey, AssetKind, AssetRefCounts, Change};
use crate::instance::{Holder, LinkPath, Redirect};
use crate::model::{
    Body, Content, Light, LightKind, Link, LinkId, Look, MaterialId, Node, NodeId, Override, Role, SavedView,
    SavedViewId, Subshape, Unit, UpAxis,
};
use crate::scene::{Scene, Selection};

/// The assets that a digest can refer to: those embedded in the file or record, and those already in the scene.
#[derive(Default)]
pub(super) struct Assets<'a> {
    pub(super) embedded: FxHashMap<AssetKey, Asset>,
    pub(super) in_scene: Option<&'a AssetRefCounts>,
}

pub(super) struct Decoder<'a, 'b> {
    pub(super) bytes: &'a [u8],
    pub(super) assets: &'b Assets<'b>,
}

/// A decoded selection, to be resolved once the scene is in the state in which the selected instances exist. `None`
/// means that the selection is unchanged.
pub(crate) struct StoredSelection(pub(super) Option<stored::Selection>);

impl Assets<'_> {
    pub(super) fn get(&self, key: AssetKey) -> Option<Asset> {
        self.embedded.get(&key).or_else(|| self.in_scene?.get(&key)).cloned()
    }
}

impl StoredSelection {
    pub(crate) fn resolve(self, scene: &Scene) -> Result<Option<Selection>, SceneError> {
        let Some(stored::Selection { items, active, subshapes }) = self.0 else { return Ok(None) };
        let instance = |links: stored::Path| scene.instance(links.into_iter().map(LinkId));
        let items: Vec<_> = items.into_iter().map(instance).collect::<Result<_, _>>()?;
        let mut selection = Selection::new(items.clone(), active.map(instance).transpose()?);
        // Subshape ids are not checked, because refining a mesh can leave dangling ids in the history's selections.
        for (item, body, kind, id) in subshapes {
            let item = items.get(item as usize).ok_or(SceneError::Misfit("a subshape belongs to no item"))?;
            selection.insert_subshape(item.clone(), subshape((body, kind, id)));
        }
        Ok(Some(selection))
    }
}

impl<'a> Decoder<'a, '_> {
    pub(super) fn take<T: Deserialize<'a>>(&mut self) -> Result<T, FileError> {
        codec::take(&mut self.bytes)
    }

    /// Decodes a list of changes lazily, so that the whole list need not be in memory.
    pub(super) fn take_changes(
        &mut self,
    ) -> Result<impl Iterator<Item = Result<Change, FileError>>, FileError> {
        Ok((0..self.take::<u64>()?).map(|_| self.take().and_then(|stored| self.change(stored))))
    }

    pub(super) fn take_step(&mut self) -> Result<(Vec<Change>, [StoredSelection; 2]), FileError> {
        let changes = self.take_changes()?.collect::<Result<_, _>>()?;
        Ok((changes, self.take::<[_; 2]>()?.map(StoredSelection)))
    }

    pub(super) fn mesh(&self, digest: stored::Digest) -> Result<MeshHandle, FileError> {
        let Some(Asset::Mesh(mesh)) = self.asset(AssetKind::Mesh, digest) else {
            return Err(missing("mesh"));
        };
        Ok(mesh)
    }

    fn asset(&self, kind: AssetKind, digest: stored::Digest) -> Option<Asset> {
        self.assets.get((kind, Digest(digest)))
    }

    fn change(&self, stored: stored::Change<'_>) -> Result<Change, FileError> {
        let view = |view: Option<(&str, stored::Camera)>| {
            view.map(|(name, stored)| camera(stored).map(|camera| Box::new(SavedView::new(name, camera))))
                .transpose()
        };
        Ok(match stored {
            stored::Change::NodeAdded(id, node) => {
                Change::NodeAdded { id: NodeId(id), node: self.node(node)? }
            }
            stored::Change::NodeRemoved(id, node) => {
                Change::NodeRemoved { id: NodeId(id), node: self.node(node)? }
            }
            stored::Change::NodeChanged(id, before, after) => Change::NodeChanged {
                id: NodeId(id),
                before: self.node(before)?.into(),
                after: self.node(after)?.into(),
            },
            stored::Change::LinkAdded(id, new, next) => {
                Change::LinkAdded { id: LinkId(id), link: link(new), next: next.map(LinkId) }
            }
            stored::Change::LinkRemoved(id, old, next) => {
                Change::LinkRemoved { id: LinkId(id), link: link(old), next: next.map(LinkId) }
            }
            stored::Change::LinkChanged(id, before, after) => {
                Change::LinkChanged { id: LinkId(id), before: link(before).into(), after: link(after).into() }
            }
            stored::Change::LinkReordered(id, before, after) => {
                Change::LinkReordered { id: LinkId(id), before: before.map(LinkId), after: after.map(LinkId) }
            }
            stored::Change::Redirected(pairs) => Change::Redirected {
                redirects: pairs
                    .into_iter()
                    .map(|(from, to)| Redirect { from: path(from), to: path(to) })
                    .collect(),
            },
            stored::Change::MaterialAdded(id, new) => {
                Change::MaterialAdded { id: MaterialId(id), material: self.material(new)? }
            }
            stored::Change::MaterialRemoved(id, old) => {
                Change::MaterialRemoved { id: MaterialId(id), material: self.material(old)? }
            }
            stored::Change::MaterialChanged(id, before, after) => Change::MaterialChanged {
                id: MaterialId(id),
                before: self.material(before)?,
                after: self.material(after)?,
            },
            stored::Change::OverrideChanged(links, before, after) => Change::OverrideChanged {
                path: path(links),
                before: override_of(before),
                after: override_of(after),
            },
            stored::Change::AttributeChanged(owner, key, before, after) => Change::AttributeChanged {
                holder: holder(owner),
                key: key.into(),
                before: self.attribute(before)?,
                after: self.attribute(after)?,
            },
            stored::Change::ConventionsChanged(both) => {
                let [before, after] =
                    both.map(|(own, z_is_up)| (own.map(unit), if z_is_up { UpAxis::Z } else { UpAxis::Y }));
                Change::ConventionsChanged { before, after }
            }
            stored::Change::SavedViewChanged(id, before, after) => {
                Change::SavedViewChanged { id: SavedViewId(id), before: view(before)?, after: view(after)? }
            }
        })
    }

    fn node(&self, stored: stored::Node<'_>) -> Result<Node, FileError> {
        let mut next_body_id = 0;
        let content = match stored.content {
            stored::Content::Group => Content::Group,
            stored::Content::NumberedPart(bodies) => {
                next_body_id = bodies.len() as u64;
                let migrated = |(id, (mesh, material, collider))| {
                    let face_materials = Vec::new();
                    self.body(stored::Body {
                        id,
                        name: "",
                        is_visible: true,
                        mesh,
                        material,
                        face_materials,
                        collider,
                    })
                };
                Content::Part((0..).zip(bodies).map(migrated).collect::<Result<_, _>>()?)
            }
            stored::Content::Part { next_body_id: next, bodies } => {
                next_body_id = next;
                Content::Part(bodies.into_iter().map(|body| self.body(body)).collect::<Result<_, _>>()?)
            }
            stored::Content::Camera(stored) => Content::Camera(camera(stored)?),
            stored::Content::Light { kind, color: stored, intensity, range } => {
                let kind = match kind {
                    stored::LightKind::Directional => LightKind::Directional,
                    stored::LightKind::Point => LightKind::Point,
                    stored::LightKind::Spot(inner, outer) => LightKind::Spot { inner, outer },
                };
                Content::Light(Light { kind, color: color(stored), intensity, range })
            }
        };
        Ok(Node { name: stored.name.into(), content, look: look(stored.look), next_body_id })
    }

    fn body(&self, stored: stored::Body<'_>) -> Result<Body, FileError> {
        if !stored.face_materials.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(FileError::invalid("the materials of faces are not in order"));
        }
        Ok(Body::of_handle(self.mesh(stored.mesh)?, stored.material.map(MaterialId))
            .with_id(stored.id)
            .with_name(stored.name)
            .with_visible(stored.is_visible)
            .with_face_materials(stored.face_materials.into_iter().map(|(face, id)| (face, MaterialId(id))))
            .with_collider(stored.collider.map(collider).transpose()?))
    }

    fn material(&self, stored: stored::Material<'_>) -> Result<Arc<Material>, FileError> {
        let mut material = Material::new(color(stored.color));
        material.texture = match stored.texture.map(|digest| self.asset(AssetKind::Texture, digest)) {
            Some(Some(Asset::Texture(texture))) => Some(texture),
            Some(_) => return Err(missing("texture")),
            None => None,
        };
        material.alpha_mode = match stored.alpha_mode {
            stored::AlphaMode::Opaque => AlphaMode::Opaque,
            stored::AlphaMode::Cutoff(cutoff) => AlphaMode::Cutoff(cutoff),
            stored::AlphaMode::Blend => AlphaMode::Blend,
        };
        material.name = stored.name.into();
        material.emissive = color(stored.emissive);
        material.metallic = stored.metallic;
        material.roughness = stored.roughness;
        material.two_sided = stored.two_sided;
        material.unlit = stored.unlit;
        material.line_width = stored.line_width;
        material.point_size = stored.point_size;
        Ok(Arc::new(material))
    }

    fn attribute(&self, tokens: Vec<stored::Token<'_>>) -> Result<Option<Arc<Value>>, FileError> {
        let mut tokens = tokens.into_iter();
        let value = (tokens.len() > 0).then(|| self.value(&mut tokens, 0)).transpose()?;
        if tokens.len() > 0 {
            return Err(FileError::invalid("a value has more items than it says"));
        }
        Ok(value.map(Arc::new))
    }

    fn value(
        &self,
        tokens: &mut std::vec::IntoIter<stored::Token<'_>>,
        depth: usize,
    ) -> Result<Value, FileError> {
        let token =
            tokens.next().ok_or_else(|| FileError::invalid("a value has fewer items than it says"))?;
        let mut item = || self.value(tokens, depth + 1);
        Ok(match token {
            stored::Token::List(_) | stored::Token::Map(_) if depth >= Value::MAX_DEPTH => {
                return Err(Value::too_deep().into());
            }
            stored::Token::List(length) => (0..length).map(|_| item()).collect::<Result<_, _>>()?,
            stored::Token::Map(names) if names.is_sorted_by(|a, b| a < b) => Value::Map(
                names
                    .into_iter()
                    .map(|name| item().map(|item| (name.into(), item)))
                    .collect::<Result<_, _>>()?,
            ),
            stored::Token::Map(_) => return Err(FileError::invalid("the keys of a map are not in order")),
            stored::Token::Null => Value::Null,
            stored::Token::Bool(flag) => flag.into(),
            stored::Token::Integer(integer) => Value::Integer(integer),
            stored::Token::Number(number) => number.into(),
            stored::Token::Text(text) => text.into(),
            stored::Token::Blob(digest) => match self.asset(AssetKind::Blob, digest) {
                Some(Asset::Blob(blob)) => blob.into(),
                _ => return Err(missing("blob")),
            },
            stored::Token::Node(id) => Ref::Node(NodeId(id)).into(),
            stored::Token::Instance(links) => Ref::Instance(path(links)).into(),
            stored::Token::Subshape(links, stored) => Ref::Subshape(path(links), subshape(stored)).into(),
        })
    }
}

pub(super) fn unit(unit: stored::Unit) -> Unit {
    match unit {
        stored::Unit::Millimeter => Unit::Millimeter,
        stored::Unit::Centimeter => Unit::Centimeter,
        stored::Unit::Meter => Unit::Meter,
        stored::Unit::Inch => Unit::Inch,
        stored::Unit::Foot => Unit::Foot,
        stored::Unit::Micrometer => Unit::Micrometer,
    }
}

fn missing(what: &str) -> FileError {
    FileError::invalid(format_args!("a {what} that it names is missing"))
}

fn path(links: stored::Path) -> LinkPath {
    links.into_iter().map(LinkId).collect()
}

fn collider(stored: stored::Collider) -> Result<Collider, GeometryError> {
    match stored {
        stored::Collider::Box(min, max) => Collider::cuboid(Aabb { min: min.into(), max: max.into() }),
        stored::Collider::Capsule(start, end, radius) => Collider::capsule(start.into(), end.into(), radius),
    }
}

fn color([r, g, b, a]: [f32; 4]) -> Color {
    Color { r, g, b, a }
}

fn link(stored: stored::Link<'_>) -> Link {
    let role = match stored.role {
        stored::Role::Model => Role::Model,
        stored::Role::Construction => Role::Construction,
        stored::Role::Annotation => Role::Annotation,
    };
    let mut link =
        Link::new(NodeId(stored.parent), NodeId(stored.child), DAffine3::from_cols_array(&stored.transform));
    link.look = look(stored.look);
    link.change_properties(|properties| {
        properties.name = stored.name.into();
        properties.layers = stored.layers;
        properties.role = role;
    });
    link
}

fn look(stored::Look(visible, pickable, material): stored::Look) -> Look {
    Look { visible, pickable, material: material.map(MaterialId) }
}

fn override_of(stored::Override(visible, pickable, material): stored::Override) -> Override {
    Override { visible, pickable, material: material.map(MaterialId) }
}

fn camera(stored: stored::Camera) -> Result<Camera, FileError> {
    let projection = if stored.is_orthographic { Projection::Orthographic } else { Projection::Perspective };
    Ok(Camera::default()
        .with_projection(projection)
        .with_pose(stored.target.into(), DQuat::from_array(stored.rotation), stored.distance)?
        .with_field_of_view(stored.field_of_view)?
        .with_depth_range(stored.depth_range)?)
}

fn holder(stored: stored::Holder) -> Holder {
    match stored {
        stored::Holder::Document => Holder::Document,
        stored::Holder::Node(id) => Holder::Node(NodeId(id)),
        stored::Holder::Link(id) => Holder::Link(LinkId(id)),
        stored::Holder::Instance(links) => Holder::Instance(path(links)),
        stored::Holder::Material(id) => Holder::Material(MaterialId(id)),
        stored::Holder::SavedView(id) => Holder::SavedView(SavedViewId(id)),
        stored::Holder::Body(part, body) => Holder::Body(NodeId(part), body),
        stored::Holder::Subshape(part, own) => Holder::Subshape(NodeId(part), subshape(own)),
    }
}

fn subshape((body, kind, id): (u64, stored::SubshapeKind, u64)) -> Subshape {
    let kind = match kind {
        stored::SubshapeKind::Face => SubshapeKind::Face,
        stored::SubshapeKind::Edge => SubshapeKind::Edge,
        stored::SubshapeKind::Vertex => SubshapeKind::Vertex,
    };
    Subshape { body, kind, id }
}
