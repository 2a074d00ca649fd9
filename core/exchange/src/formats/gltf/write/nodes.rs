use pleach_geometry::affine::factor;
use pleach_geometry::glam::{DAffine3, DQuat, DVec3};
use pleach_scene::resolved::Child;
use serde::Serialize;
use serde_json::{Value, json};

use super::meshes::Meshes;
use super::{File, cameras_and_lights, named};
use crate::formats::gltf::extras;
use crate::progress::Progress;
use crate::warnings::Warnings;
use crate::writer::{CoordinateSystem, ExportModel, WriteError};

/// A file may have millions of nodes, so they are structs and not JSON values like the rest.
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
    attachment: Option<Attachment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extras: Option<Box<Value>>,
}

#[derive(Serialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum Attachment {
    Mesh(usize),
    Camera(usize),
    #[serde(serialize_with = "light_extension")]
    Extensions(usize),
}

/// The mesh, camera or light that the nodes of one variant refer to, and its transform in the variant's space.
#[derive(Default)]
pub(super) struct Content {
    attachment: Option<Attachment>,
    content_transform: DAffine3,
}

impl Content {
    pub(super) fn new(
        model: &ExportModel<'_>,
        variant: usize,
        system: &CoordinateSystem,
        meshes: &mut Meshes<'_>,
        file: &mut File<'_>,
    ) -> Result<Self, WriteError> {
        let node = model.variants[variant].node;
        let unscale = DAffine3::from_scale(DVec3::splat(system.scale.recip()));
        Ok(match node.content() {
            pleach_scene::Content::Camera(camera) => {
                let index = file
                    .push("cameras", named(cameras_and_lights::camera(camera, system.scale), node.name()));
                Self {
                    attachment: Some(Attachment::Camera(index)),
                    content_transform: camera.world_to_view().inverse() * unscale,
                }
            }
            pleach_scene::Content::Light(light) => {
                file.extensions_used.insert(cameras_and_lights::LIGHTS);
                let index =
                    file.push("lights", named(cameras_and_lights::light(light, system.scale), node.name()));
                Self { attachment: Some(Attachment::Extensions(index)), content_transform: unscale }
            }
            _ => meshes.add(variant, file)?.map_or_else(Self::default, |(index, origin)| Self {
                attachment: Some(Attachment::Mesh(index)),
                content_transform: DAffine3::from_translation(origin),
            }),
        })
    }
}

pub(super) fn add_scene<'a>(
    model: &ExportModel<'a>,
    contents: &[Content],
    system: &CoordinateSystem,
    progress: &Progress,
    warnings: &mut Warnings,
    file: &mut File<'a>,
) -> Result<(), WriteError> {
    let root = &model.variants[model.root()];
    let node_data =
        Vec::from_iter(model.variants.iter().map(|variant| model.product_data(variant.id, warnings)));
    let nodes = &mut file.nodes;
    let mut roots = Vec::new();
    let mut stack = vec![(root.children.iter(), None::<usize>)];
    while let Some((children, parent)) = stack.last_mut() {
        let parent = *parent;
        let Some(&child @ Child { link, variant, .. }) = children.next() else {
            stack.pop();
            continue;
        };
        progress.report(nodes.len(), model.total().instances as usize)?;
        let Content { attachment, content_transform } = &contents[variant];
        let index = nodes.len();
        parent.map_or(&mut roots, |parent| &mut nodes[parent].children).push(index);

        let transform = if parent.is_none() { system.from_scene } else { DAffine3::IDENTITY }
            * link.transform()
            * *content_transform;
        let (rotation, scale, inner_rotation) = factor(&transform.matrix3);
        let data = model.product_data(child.id, warnings).or(&node_data[variant]);
        nodes.push(Node {
            name: model.name(child),
            extras: extras::write(&data).map(Box::new),
            translation: (transform.translation != DVec3::ZERO).then_some(transform.translation.into()),
            scale: (!scale.abs_diff_eq(DVec3::ONE, 1e-15)).then_some(scale.into()),
            ..Node::with_rotation(rotation)
        });
        // A glTF node cannot shear, but a rotated node inside a scaled node can.
        if let Some(inner_rotation) = inner_rotation {
            nodes[index].children.push(index + 1);
            nodes.push(Node::with_rotation(inner_rotation));
        }
        let innermost = nodes.len() - 1;
        nodes[innermost].attachment = *attachment;
        stack.push((model.variants[variant].children.iter(), Some(innermost)));
    }
    let mut scene = if roots.is_empty() { json!({}) } else { json!({ "nodes": roots }) };
    if let Some(extras) = extras::write(&node_data[model.root()]) {
        scene["extras"] = extras;
    }
    file.push("scenes", named(scene, root.node.name()));
    Ok(())
}

impl Node<'_> {
    fn with_rotation(rotation: DQuat) -> Self {
        let rotation =
            (rotation.xyz() != DVec3::ZERO).then(|| rotation.to_array().map(|value| value.clamp(-1.0, 1.0)));
        Self { rotation, ..Self::default() }
    }
}

fn light_extension<S: serde::Serializer>(light: &usize, serializer: S) -> Result<S::Ok, S::Error> {
    Value::serialize(&json!({ cameras_and_lights::LIGHTS: { "light": light } }), serializer)
}
