//! Reading the instance tree.

use pleach::interop::{Result, SubshapeFacts, own_size};
use pleach::{Annotation, Content, Element, Node, Scene, SubshapeKind, Target};
use serde::Deserialize;

use crate::wire::{Item, Json, Name, Wire, json, list, matrix, vector};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Query {
    Find(String),
    Parent(Item),
    Children(Item),
    Parts(Item),
    Walk(Item),
    Uses(Item),
    Facts(Item),
    Bounds(Item),
    Size(Item),
    Attributes(Option<Item>),
    Subshapes(Item, Name<SubshapeKind>),
    Geometry(Item),
    SavedViews(),
}

pub(crate) fn kind_of(node: &Node) -> &'static str {
    match node.content() {
        Content::Part(_) => "part",
        Content::Camera(_) => "camera",
        Content::Light(_) => "light",
        _ => "group",
    }
}

impl Query {
    pub(crate) fn answer(self, scene: &Scene, wire: Wire<'_>) -> Result<Json> {
        match self {
            Self::Find(path) => wire.write_instance(&scene.find(&path)?),
            Self::Parent(item) => {
                wire.instance(&item)?.parent().map_or(Ok(Json::Null), |own| wire.write_instance(own))
            }
            Self::Children(item) => {
                list(scene.child_instances(&wire.instance(&item)?)?, |own| wire.write_instance(&own))
            }
            Self::Parts(item) => wire.write_instances(&scene.parts_in(&wire.instance(&item)?)?),
            Self::Walk(item) => wire.write_instances(&scene.instances_in(&wire.instance(&item)?)?),
            Self::Uses(item) => wire.write_instances(&scene.instances_of(wire.instance(&item)?.node())?),
            Self::Facts(item) => {
                let instance = wire.instance(&item)?;
                let (node, counts) = (scene.node(instance.node())?, scene.counts(instance.node())?);
                let link = instance.link().map(|id| scene.link(id)).transpose()?;
                Ok(json!({
                    "kind": kind_of(node),
                    "nodeName": node.name(),
                    "quantity": scene.instance_count(instance.node())?,
                    "partCount": counts.placed_parts,
                    "triangleCount": counts.triangles,
                    "isVisible": scene.look(&instance)?.visible,
                    "transform": matrix(link.map(pleach::Link::transform).unwrap_or_default()),
                    "worldTransform": matrix(scene.world_transform(&instance)?),
                }))
            }
            Self::Bounds(item) => {
                let aabb = scene.tight_bounds(&wire.instance(&item)?)?;
                Ok(json!(
                    (!aabb.is_empty()).then(|| json!({ "min": vector(aabb.min), "max": vector(aabb.max) }))
                ))
            }
            Self::Size(item) => Ok(json!(own_size(scene, &wire.instance(&item)?))),
            Self::Attributes(item) => {
                let element = item.map(|item| wire.element(&item)).transpose()?;
                let mut all = Vec::new();
                for target in element.map_or(Ok(vec![Target::Document]), |own| holders_of(scene, own))? {
                    all.extend(scene.attributes(target)?.filter(|(key, _)| !Annotation::is_key(key)));
                }
                wire.write_map(all.into_iter())
            }
            Self::Subshapes(item, kind) => {
                let part = wire.instance(&item)?;
                list(scene.subshapes_of(part.node(), kind.0)?, |own| wire.write_element(&(&part, own).into()))
            }
            Self::Geometry(item) => {
                let Element { instance, subshape } = wire.element(&item)?;
                let Some(subshape) = subshape else { return Ok(Json::Null) };
                let facts = SubshapeFacts::of(scene, &instance, subshape)?;
                Ok(json!({
                    "shape": facts.shape,
                    "area": facts.area,
                    "length": facts.length,
                    "radius": facts.radius,
                    "origin": facts.origin.map(vector),
                    "direction": facts.direction.map(vector),
                    "isConcave": facts.is_concave,
                    "isApproximate": facts.is_approximate,
                }))
            }
            Self::SavedViews() => Ok(scene.saved_views().map(|(_, view)| &*view.name).collect()),
        }
    }
}

/// What holds attributes for an element. The attributes of a later one win.
fn holders_of(scene: &Scene, Element { instance, subshape }: Element) -> Result<Vec<Target>> {
    let node = instance.node();
    if let Some(subshape) = subshape {
        return Ok(vec![Target::Subshape(node, subshape)]);
    }
    let body =
        if let [only] = scene.node(node)?.bodies() { Some(Target::Body(node, only.id())) } else { None };
    let holders = [body, Some(node.into()), instance.link().map(Target::Link), Some(instance.into())];
    Ok(holders.into_iter().flatten().collect())
}
