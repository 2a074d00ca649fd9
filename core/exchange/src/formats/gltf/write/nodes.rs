use pleach_geometry::affine::factor;
use pleach_geometry::glam::{DAffine3, DQuat, DVec3};
use pleach_scene::resolved::Child;
use serde::Serialize;
use serde_json::{Value, json};

use super::meshes::Meshes;
use super::{File, cameras_and_lights, named};
use crate::progress::Progress;
use crate::writer::{Failure, Model, Space};

/// A file may have millions, so unlike the rest they are not JSON values.
#[derive(Serialize, Default)]
pub(super) struct Node<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    translation: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<[f64; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<usize>,
    #[serde(flatten)]
    holds: Option<Holds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extras: Option<Extras<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Extras<'a> {
    part_number: &'a str,
}

#[derive(Serialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum Holds {
    Mesh(usize),
    Camera(usize),
    #[serde(serialize_with = "light_extension")]
    Extensions(usize),
}

/// What the nodes of one variant hold, and where that lies in the variant's space.
#[derive(Default)]
pub(super) struct Content {
    holds: Option<Holds>,
    pose: DAffine3,
}

impl Content {
    pub(super) fn new(
        model: &Model<'_>,
        variant: usize,
        space: &Space,
        meshes: &mut Meshes<'_>,
        file: &mut File<'_>,
    ) -> Result<Self, Failure> {
        let node = model.variants[variant].node;
        let unscale = DAffine3::from_scale(DVec3::splat(space.scale.recip()));
        Ok(match node.content() {
            pleach_scene::Content::Camera(camera) => {
                let index =
                    file.push("cameras", named(cameras_and_lights::camera(camera, space.scale), node.name()));
                Self { holds: Some(Holds::Camera(index)), pose: camera.world_to_view().inverse() * unscale }
            }
            pleach_scene::Content::Light(light) => {
                file.extensions_used.insert(cameras_and_lights::LIGHTS);
                let index =
                    file.push("lights", named(cameras_and_lights::light(light, space.scale), node.name()));
                Self { holds: Some(Holds::Extensions(index)), pose: unscale }
            }
            _ => meshes.add(variant, file)?.map_or_else(Self::default, |(index, origin)| Self {
                holds: Some(Holds::Mesh(index)),
                pose: DAffine3::from_translation(origin),
            }),
        })
    }
}

pub(super) fn add_scene<'a>(
    model: &Model<'a>,
    contents: &[Content],
    space: &Space,
    progress: &Progress,
    file: &mut File<'a>,
) -> Result<(), Failure> {
    let root = &model.variants[model.root()];
    let nodes = &mut file.nodes;
    let mut roots = Vec::new();
    let mut way = vec![(root.children.iter(), None::<usize>)];
    while let Some((children, parent)) = way.last_mut() {
        let (Some(&child @ Child { link, variant, .. }), parent) = (children.next(), *parent) else {
            way.pop();
            continue;
        };
        progress.step(nodes.len(), model.total().instances as usize)?;
        let Content { holds, pose } = &contents[variant];
        let index = nodes.len();
        parent.map_or(&mut roots, |parent| &mut nodes[parent].children).push(index);

        let transform =
            if parent.is_none() { space.from_scene } else { DAffine3::IDENTITY } * link.transform() * *pose;
        let (rotation, scale, first_turn) = factor(&transform.matrix3);
        let part_number =
            model.part_number(child.id).or_else(|| model.part_number(model.variants[variant].id));
        nodes.push(Node {
            name: model.name(child),
            extras: part_number.map(|part_number| Extras { part_number }),
            translation: (transform.translation != DVec3::ZERO).then_some(transform.translation.into()),
            scale: (!scale.abs_diff_eq(DVec3::ONE, 1e-15)).then_some(scale.into()),
            ..Node::turned(rotation)
        });
        // One node cannot shear, but a turned one in a stretched one does.
        if let Some(turn) = first_turn {
            nodes[index].children.push(index + 1);
            nodes.push(Node::turned(turn));
        }
        let innermost = nodes.len() - 1;
        nodes[innermost].holds = *holds;
        way.push((model.variants[variant].children.iter(), Some(innermost)));
    }
    let mut scene = if roots.is_empty() { json!({}) } else { json!({ "nodes": roots }) };
    if let Some(part_number) = model.part_number(root.id) {
        scene["extras"] = json!(Extras { part_number });
    }
    file.push("scenes", named(scene, root.node.name()));
    Ok(())
}

impl Node<'_> {
    fn turned(rotation: DQuat) -> Self {
        let rotation =
            (rotation.xyz() != DVec3::ZERO).then(|| rotation.to_array().map(|value| value.clamp(-1.0, 1.0)));
        Self { rotation, ..Self::default() }
    }
}

fn light_extension<S: serde::Serializer>(light: &usize, serializer: S) -> Result<S::Ok, S::Error> {
    Value::serialize(&json!({ cameras_and_lights::LIGHTS: { "light": light } }), serializer)
}
