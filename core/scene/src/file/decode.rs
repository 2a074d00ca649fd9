//! Converts the stored types of the file format to the types in memory. The graph checks whether the result fits a
//! scene.

use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DQuat};
use pleach_geometry::{
    Aabb, AlphaMode, Camera, Collider, Color, Digest, GeometryError, Material, Mesh, Projection, SubshapeKind,
};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::error::FileError;
use super::{codec, v1};
use crate::attribute::{Ref, Value};
use crate::error::SceneError;
use crate::graph::{Asset, AssetKey, AssetKind, AssetRefCounts, Change};
use crate::instance::{Holder, LinkPath, Redirect};
use crate::model::{
    Body, Content, Light, LightKind, Link, LinkId, Look, MaterialId, Node, NodeId, Override, Role, SavedView,
    SavedViewId, Subshape, Unit,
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
pub(crate) struct StoredSelection(pub(super) Option<v1::Selection>);

impl StoredSelection {
    pub(crate) fn resolve(self, scene: &Scene) -> Result<Option<Selection>, SceneError> {
        let Some(v1::Selection { items, active, subshapes }) = self.0 else { return Ok(None) };
        let instance = |links: v1::Path| scene.instance(links.into_iter().map(LinkId));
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

    pub(super) fn mesh(&self, digest: v1::Digest) -> Result<Arc<Mesh>, FileError> {
        let Some(Asset::Mesh(mesh)) = self.asset(AssetKind::Mesh, digest) else {
            return Err(missing("mesh"));
        };
        Ok(mesh)
    }

    fn asset(&self, kind: AssetKind, digest: v1::Digest) -> Option<Asset> {
        let key = (kind, Digest(digest));
        self.assets.embedded.get(&key).or_else(|| self.assets.in_scene?.get(&key)).cloned()
    }

    fn change(&self, stored: v1::Change<'_>) -> Result<Change, FileError> {
        let view = |view: Option<(&str, v1::Camera)>| {
            view.map(|(name, stored)| camera(stored).map(|camera| Box::new(SavedView::new(name, camera))))
                .transpose()
        };
        Ok(match stored {
            v1::Change::NodeAdded(id, node) => Change::NodeAdded { id: NodeId(id), node: self.node(node)? },
            v1::Change::NodeRemoved(id, node) => {
                Change::NodeRemoved { id: NodeId(id), node: self.node(node)? }
            }
            v1::Change::NodeChanged(id, before, after) => Change::NodeChanged {
                id: NodeId(id),
                before: self.node(before)?.into(),
                after: self.node(after)?.into(),
            },
            v1::Change::LinkAdded(id, new, next) => {
                Change::LinkAdded { id: LinkId(id), link: link(new), next: next.map(LinkId) }
            }
            v1::Change::LinkRemoved(id, old, next) => {
                Change::LinkRemoved { id: LinkId(id), link: link(old), next: next.map(LinkId) }
            }
            v1::Change::LinkChanged(id, before, after) => {
                Change::LinkChanged { id: LinkId(id), before: link(before).into(), after: link(after).into() }
            }
            v1::Change::LinkReordered(id, before, after) => {
                Change::LinkReordered { id: LinkId(id), before: before.map(LinkId), after: after.map(LinkId) }
            }
            v1::Change::Redirected(pairs) => Change::Redirected {
                redirects: pairs
                    .into_iter()
                    .map(|(from, to)| Redirect { from: path(from), to: path(to) })
                    .collect(),
            },
            v1::Change::MaterialAdded(id, new) => {
                Change::MaterialAdded { id: MaterialId(id), material: self.material(new)? }
            }
            v1::Change::MaterialRemoved(id, old) => {
                Change::MaterialRemoved { id: MaterialId(id), material: self.material(old)? }
            }
            v1::Change::MaterialChanged(id, before, after) => Change::MaterialChanged {
                id: MaterialId(id),
                before: self.material(before)?,
                after: self.material(after)?,
            },
            v1::Change::OverrideChanged(links, before, after) => Change::OverrideChanged {
                path: path(links),
                before: override_of(before),
                after: override_of(after),
            },
            v1::Change::AttributeChanged(owner, key, before, after) => Change::AttributeChanged {
                holder: holder(owner),
                key: key.into(),
                before: self.attribute(before)?,
                after: self.attribute(after)?,
            },
            v1::Change::SavedViewChanged(id, before, after) => {
                Change::SavedViewChanged { id: SavedViewId(id), before: view(before)?, after: view(after)? }
            }
        })
    }

    fn node(&self, stored: v1::Node<'_>) -> Result<Node, FileError> {
        let content = match stored.content {
            v1::Content::Group => Content::Group,
            v1::Content::Part(bodies) => {
                let body = |(mesh, material, stored): (_, Option<_>, Option<_>)| {
                    Ok(Body::new(self.mesh(mesh)?, material.map(MaterialId))
                        .with_collider(stored.map(collider).transpose()?))
                };
                Content::Part(bodies.into_iter().map(body).collect::<Result<_, FileError>>()?)
            }
            v1::Content::Camera(stored) => Content::Camera(camera(stored)?),
            v1::Content::Light { kind, color: stored, intensity, range } => {
                let kind = match kind {
                    v1::LightKind::Directional => LightKind::Directional,
                    v1::LightKind::Point => LightKind::Point,
                    v1::LightKind::Spot(inner, outer) => LightKind::Spot { inner, outer },
                };
                Content::Light(Light { kind, color: color(stored), intensity, range })
            }
        };
        Ok(Node { name: stored.name.into(), content, look: look(stored.look) })
    }

    fn material(&self, stored: v1::Material<'_>) -> Result<Arc<Material>, FileError> {
        let mut material = Material::new(color(stored.color));
        material.texture = match stored.texture.map(|digest| self.asset(AssetKind::Texture, digest)) {
            Some(Some(Asset::Texture(texture))) => Some(texture),
            Some(_) => return Err(missing("texture")),
            None => None,
        };
        material.alpha_mode = match stored.alpha_mode {
            v1::AlphaMode::Opaque => AlphaMode::Opaque,
            v1::AlphaMode::Cutoff(cutoff) => AlphaMode::Cutoff(cutoff),
            v1::AlphaMode::Blend => AlphaMode::Blend,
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

    fn attribute(&self, tokens: Vec<v1::Token<'_>>) -> Result<Option<Arc<Value>>, FileError> {
        let mut tokens = tokens.into_iter();
        let value = (tokens.len() > 0).then(|| self.value(&mut tokens, 0)).transpose()?;
        if tokens.len() > 0 {
            return Err(FileError::invalid("a value has more items than it says"));
        }
        Ok(value.map(Arc::new))
    }

    fn value(
        &self,
        tokens: &mut std::vec::IntoIter<v1::Token<'_>>,
        depth: usize,
    ) -> Result<Value, FileError> {
        let token =
            tokens.next().ok_or_else(|| FileError::invalid("a value has fewer items than it says"))?;
        let mut item = || self.value(tokens, depth + 1);
        Ok(match token {
            v1::Token::List(_) | v1::Token::Map(_) if depth >= Value::MAX_DEPTH => {
                return Err(Value::too_deep().into());
            }
            v1::Token::List(length) => (0..length).map(|_| item()).collect::<Result<_, _>>()?,
            v1::Token::Map(names) if names.is_sorted_by(|a, b| a < b) => Value::Map(
                names
                    .into_iter()
                    .map(|name| item().map(|item| (name.into(), item)))
                    .collect::<Result<_, _>>()?,
            ),
            v1::Token::Map(_) => return Err(FileError::invalid("the keys of a map are not in order")),
            v1::Token::Null => Value::Null,
            v1::Token::Bool(flag) => flag.into(),
            v1::Token::Integer(integer) => Value::Integer(integer),
            v1::Token::Number(number) => number.into(),
            v1::Token::Text(text) => text.into(),
            v1::Token::Blob(digest) => match self.asset(AssetKind::Blob, digest) {
                Some(Asset::Blob(blob)) => blob.into(),
                _ => return Err(missing("blob")),
            },
            v1::Token::Node(id) => Ref::Node(NodeId(id)).into(),
            v1::Token::Instance(links) => Ref::Instance(path(links)).into(),
            v1::Token::Subshape(links, stored) => Ref::Subshape(path(links), subshape(stored)).into(),
        })
    }
}

pub(super) fn unit(unit: v1::Unit) -> Unit {
    match unit {
        v1::Unit::Millimeter => Unit::Millimeter,
        v1::Unit::Centimeter => Unit::Centimeter,
        v1::Unit::Meter => Unit::Meter,
        v1::Unit::Inch => Unit::Inch,
        v1::Unit::Foot => Unit::Foot,
        v1::Unit::Micrometer => Unit::Micrometer,
    }
}

fn missing(what: &str) -> FileError {
    FileError::invalid(format_args!("a {what} that it names is missing"))
}

fn path(links: v1::Path) -> LinkPath {
    links.into_iter().map(LinkId).collect()
}

fn collider(stored: v1::Collider) -> Result<Collider, GeometryError> {
    match stored {
        v1::Collider::Box(min, max) => Collider::cuboid(Aabb { min: min.into(), max: max.into() }),
        v1::Collider::Capsule(start, end, radius) => Collider::capsule(start.into(), end.into(), radius),
    }
}

fn color([r, g, b, a]: [f32; 4]) -> Color {
    Color { r, g, b, a }
}

fn link(stored: v1::Link<'_>) -> Link {
    let role = match stored.role {
        v1::Role::Model => Role::Model,
        v1::Role::Construction => Role::Construction,
        v1::Role::Annotation => Role::Annotation,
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

fn look(v1::Look(visible, pickable, material): v1::Look) -> Look {
    Look { visible, pickable, material: material.map(MaterialId) }
}

fn override_of(v1::Override(visible, pickable, material): v1::Override) -> Override {
    Override { visible, pickable, material: material.map(MaterialId) }
}

fn camera(stored: v1::Camera) -> Result<Camera, FileError> {
    let projection = if stored.is_orthographic { Projection::Orthographic } else { Projection::Perspective };
    Ok(Camera::default()
        .with_projection(projection)
        .with_pose(stored.target.into(), DQuat::from_array(stored.rotation), stored.distance)?
        .with_field_of_view(stored.field_of_view)?
        .with_depth_range(stored.depth_range)?)
}

fn holder(stored: v1::Holder) -> Holder {
    match stored {
        v1::Holder::Document => Holder::Document,
        v1::Holder::Node(id) => Holder::Node(NodeId(id)),
        v1::Holder::Link(id) => Holder::Link(LinkId(id)),
        v1::Holder::Instance(links) => Holder::Instance(path(links)),
        v1::Holder::Material(id) => Holder::Material(MaterialId(id)),
        v1::Holder::SavedView(id) => Holder::SavedView(SavedViewId(id)),
    }
}

fn subshape((body, kind, id): (u64, v1::SubshapeKind, u64)) -> Subshape {
    let kind = match kind {
        v1::SubshapeKind::Face => SubshapeKind::Face,
        v1::SubshapeKind::Edge => SubshapeKind::Edge,
        v1::SubshapeKind::Vertex => SubshapeKind::Vertex,
    };
    Subshape { body: body as usize, kind, id }
}
