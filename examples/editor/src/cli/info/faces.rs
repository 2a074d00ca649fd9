//! The output of `info --faces`.

use std::collections::HashSet;
use std::io::Write;

use anyhow::Result;
use pleach::{FaceGeometry, FaceShape, Node, Role, Scene};
use serde::Serialize;

/// One face. The fields are those of its line of JSON.
#[derive(Serialize)]
struct Face<'a> {
    part: &'a str,
    body: u64,
    id: u64,
    kind: &'static str,
    area: f64,
    #[serde(flatten)]
    shape: Shape,
    approximate: bool,
}

#[derive(Default, Serialize)]
struct Shape {
    #[serde(skip_serializing_if = "Option::is_none")]
    radius: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tube_radius: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    half_angle: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    axis: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    normal: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    concave: Option<bool>,
}

/// One line for each face of each distinct part, along the part's own axes.
pub(crate) fn list(scene: &Scene, out: &mut impl Write) -> Result<()> {
    let mut cursor = scene.walk(scene.root_instance())?;
    let mut seen = HashSet::new();
    while cursor.advance() {
        let link = cursor.link_id().map(|link| scene.link(link)).transpose()?;
        if link.is_some_and(|link| link.role() != Role::Model) || !seen.insert(cursor.node_id()) {
            cursor.skip_children();
        } else if cursor.node().is_part() {
            // Some files convert their unit by a scale above the parts.
            let scale = scene.world_transform(&cursor.instance())?.matrix3.determinant().abs().cbrt();
            list_part(cursor.node(), if (scale - 1.0).abs() < 1e-6 { 1.0 } else { scale }, out)?;
        }
    }
    Ok(())
}

fn list_part(part: &Node, scale: f64, out: &mut impl Write) -> Result<()> {
    for (body, mesh) in part.bodies().iter().filter_map(|body| Some((body, body.mesh()?))) {
        for &id in mesh.subshapes().face_ids() {
            let Some(geometry) = mesh.face_geometry(id) else { continue };
            let face = Face {
                part: part.name(),
                body: body.id(),
                id,
                kind: geometry.shape.name(),
                area: geometry.area * scale * scale,
                shape: Shape::new(&geometry, scale),
                approximate: geometry.is_approximate,
            };
            writeln!(out, "{}", serde_json::to_string(&face)?)?;
        }
    }
    Ok(())
}

impl Shape {
    fn new(face: &FaceGeometry, scale: f64) -> Self {
        let mut shape = Self::default();
        let mut origin = face.shape.axis().map(|(origin, _)| origin);
        match face.shape {
            FaceShape::Plane { origin: point, normal } => {
                origin = Some(point);
                shape.normal = Some(normal.into());
            }
            FaceShape::Sphere { center, .. } => origin = Some(center),
            FaceShape::Cone { half_angle, .. } => shape.half_angle = Some(half_angle.to_degrees()),
            FaceShape::Torus { tube_radius, .. } => shape.tube_radius = Some(tube_radius * scale),
            _ => {}
        }
        Self {
            radius: face.shape.radius().map(|radius| radius * scale),
            axis: face.shape.axis().map(|(_, direction)| direction.into()),
            origin: origin.map(|origin| (origin * scale).into()),
            concave: face.shape.radius().map(|_| face.is_concave),
            ..shape
        }
    }
}
