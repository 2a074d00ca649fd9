//! The facts of one element.

use std::f64::consts::PI;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{EdgeShape, FaceShape, SubshapeKind};
use pleach_scene::features::{FeatureKind, triangles_of_face};
use pleach_scene::{Instance, Scene, SceneError, Subshape};

use super::reading::ReadingKind::*;
use super::reading::{Reading, coordinates};
use crate::distance::Element;

/// Files split a hole into halves, so a round face or edge of about half a turn is known by its diameter.
const MIN_DIAMETER_TURN: f64 = 0.98 * PI;

/// The facts of one element, with the one that an engineer asks for first at the front.
pub fn measure(scene: &Scene, element: impl Into<Element>) -> Result<Vec<Reading>, SceneError> {
    let Element { instance, subshape } = &element.into();
    let Some(subshape) = *subshape else { return of_instance(scene, instance) };
    let mut readings = match subshape.kind {
        SubshapeKind::Face => of_face(scene, instance, subshape)?,
        SubshapeKind::Edge => {
            let edge = scene.edge_geometry(instance, subshape)?;
            let round = match edge.shape {
                EdgeShape::Circle { radius, .. } => {
                    round(radius, edge.length / radius, edge.is_approximate).into()
                }
                _ => Vec::new(),
            };
            [round, vec![Reading::new(Length, edge.length, edge.is_approximate)]].concat()
        }
        SubshapeKind::Vertex => Vec::new(),
    };
    if let Some(feature) =
        scene.feature(instance, subshape)?.filter(|feature| feature.kind <= FeatureKind::Circle)
    {
        let size = scene.world_bounds(instance)?.aabb().size().length();
        readings.extend(coordinates(Position, feature.point, size, feature.is_approximate));
    }
    Ok(readings)
}

fn of_instance(scene: &Scene, instance: &Instance) -> Result<Vec<Reading>, SceneError> {
    let aabb = scene.tight_bounds(instance)?;
    let size = aabb.size().length();
    let mut readings = Vec::new();
    if !aabb.is_empty() {
        readings.extend(coordinates(Size, aabb.size(), size, true));
    }
    let solids = scene.volume_properties(instance)?;
    let has_solids = solids.mass() > 0.0;
    let mass = scene.known_mass_properties(instance)?.filter(|_| has_solids);
    readings.extend(has_solids.then(|| Reading::new(Volume, solids.mass(), solids.is_approximate())));
    readings.extend(mass.map(|mass| Reading::new(Mass, mass.mass(), mass.is_approximate())));
    let mut bodies = scene.nodes_below(instance.node())?.flat_map(|(_, node)| node.bodies());
    let has_bare_faces =
        bodies.any(|body| body.handle().triangle_count() > 0 && body.handle().exact().is_none());
    let area = scene.area(instance)?;
    readings
        .extend((area > 0.0).then(|| Reading::new(Area, area, has_bare_faces || solids.is_approximate())));
    if let Some(centre) = mass.unwrap_or(solids).centroid() {
        readings.extend(coordinates(CenterOfGravity, centre, size, solids.is_approximate()));
    }
    Ok(readings)
}

fn of_face(scene: &Scene, part: &Instance, subshape: Subshape) -> Result<Vec<Reading>, SceneError> {
    let face = scene.face_geometry(part, subshape)?;
    let reading = |kind, value| Reading::new(kind, value, face.is_approximate);
    let along = |axis| {
        let (length, has_flat_ends) = extent_along(scene, part, subshape, axis)?;
        let kind = if face.is_concave { Depth } else { Length };
        Ok::<_, SceneError>(Reading::new(kind, length, face.is_approximate || !has_flat_ends))
    };
    let mut readings = match face.shape {
        FaceShape::Cylinder { axis, radius, .. } => {
            let along = along(axis)?;
            // A slanted or pierced wall has less area than its length would give.
            let [first, second] =
                round(radius, 1.25 * face.area / (radius * along.value), face.is_approximate);
            vec![first, second, along]
        }
        FaceShape::Cone { axis, half_angle, radii: [_, radius], .. } => {
            vec![reading(Diameter, 2.0 * radius), reading(Angle, 2.0 * half_angle), along(axis)?]
        }
        FaceShape::Sphere { radius, .. } => {
            round(radius, face.area / (radius * radius), face.is_approximate).into()
        }
        FaceShape::Torus { tube_radius, .. } => vec![reading(Radius, tube_radius)],
        _ => Vec::new(),
    };
    readings.push(reading(Area, face.area));
    Ok(readings)
}

fn round(radius: f64, turn: f64, is_approximate: bool) -> [Reading; 2] {
    let [diameter, radius] = [(Diameter, 2.0 * radius), (Radius, radius)]
        .map(|(kind, value)| Reading::new(kind, value, is_approximate));
    if turn >= MIN_DIAMETER_TURN { [diameter, radius] } else { [radius, diameter] }
}

/// The length of a face's triangles along a direction, and whether both ends are square to it. Otherwise the face's true
/// end may lie between two vertices.
fn extent_along(
    scene: &Scene,
    part: &Instance,
    face: Subshape,
    axis: DVec3,
) -> Result<(f64, bool), SceneError> {
    let mesh = scene.load_mesh_with(part.node(), face)?;
    let axis = scene.world_transform(part)?.matrix3.transpose() * axis;
    let mut points =
        Vec::from_iter(triangles_of_face(&mesh, face.id).flatten().map(|point| (point.dot(axis), point)));
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return Ok((0.0, false)) };
    let length = last.0 - first.0;
    let is_flat = |(height, end): (f64, DVec3)| {
        let mut level = points
            .iter()
            .filter(|(other, _)| (other - height).abs() <= length * 1e-6)
            .map(|&(_, point)| point);
        let second = level.clone().find(|&point| point != end);
        level.any(|point| point != end && Some(point) != second)
    };
    Ok((length, is_flat(first) && is_flat(last)))
}
