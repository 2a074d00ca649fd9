//! The facts of two elements.

use std::f64::consts::{FRAC_PI_2, PI};

use pleach_geometry::SubshapeKind;
use pleach_geometry::glam::DVec3;
use pleach_scene::features::{Feature, FeatureKind};
use pleach_scene::{Scene, SceneError};

use super::reading::ReadingKind::*;
use super::reading::{Reading, coordinates};
use crate::distance::{Element, least_distance};

/// Directions are parallel if the sine of their angle is less: for exact geometry, and for that fitted to a mesh.
const MAX_PARALLEL_SINES: [f64; 2] = [1e-6, 1e-4];

/// The facts of two elements. First come the gap, the distance of centres or axes, and the angle, where those apply. Then
/// comes the [least distance](least_distance) with its components.
///
/// The angle of two flat faces is the one between them in a wedge of material. Any other angle is at most a right angle.
pub fn measure_between(
    scene: &Scene,
    first: impl Into<Element>,
    second: impl Into<Element>,
) -> Result<Vec<Reading>, SceneError> {
    let elements = [first.into(), second.into()];
    let mut readings = between_features(scene, &elements)?;
    let [first, second] = elements;
    if let Some(least) = least_reading(scene, first, second)? {
        let [start, end] = least.points.unwrap_or_default();
        readings.push(least);
        // The points are less certain across the distance than along it.
        readings.extend(coordinates(Component, (end - start).abs(), least.value * 1e3, least.is_approximate));
    }
    Ok(readings)
}

pub(super) fn least_reading(
    scene: &Scene,
    first: Element,
    second: Element,
) -> Result<Option<Reading>, SceneError> {
    Ok(least_distance(scene, first, second)?.map(|least| Reading {
        value: least.length,
        ..Reading::between(Distance, least.points, least.is_approximate)
    }))
}

pub(super) fn feature_of(scene: &Scene, element: &Element) -> Result<Option<Feature>, SceneError> {
    element.subshape.map_or(Ok(None), |subshape| scene.feature(&element.instance, subshape))
}

/// The readings that come from planes, axes and centres alone.
pub(super) fn between_features(scene: &Scene, elements: &[Element; 2]) -> Result<Vec<Reading>, SceneError> {
    let are_vertices = elements
        .iter()
        .all(|each| each.subshape.is_some_and(|subshape| subshape.kind == SubshapeKind::Vertex));
    Ok(match (feature_of(scene, &elements[0])?, feature_of(scene, &elements[1])?) {
        _ if are_vertices => Vec::new(),
        (Some(a), Some(b)) if a.kind <= b.kind => of_features(a, b),
        (Some(a), Some(b)) => {
            let reversed =
                |reading: Reading| Reading { points: reading.points.map(|[a, b]| [b, a]), ..reading };
            of_features(b, a).into_iter().map(reversed).collect()
        }
        _ => Vec::new(),
    })
}

/// The kinds are in ascending order.
fn of_features(a: Feature, b: Feature) -> Vec<Reading> {
    use FeatureKind::*;
    let is_approximate = a.is_approximate || b.is_approximate;
    let max_sine = MAX_PARALLEL_SINES[usize::from(is_approximate)];
    let offset = b.point - a.point;
    let across = a.direction.cross(b.direction);
    let (sine, cosine) = (across.length(), a.direction.dot(b.direction));
    // What is tiny beside the distance of the two is rounding noise.
    let from_a = |kind, step: DVec3| {
        let step = if step.length() < offset.length() * 1e-9 { DVec3::ZERO } else { step };
        Reading::between(kind, [a.point, a.point + step], is_approximate)
    };
    let angle = |angle| Reading::new(Angle, angle, is_approximate);
    let acute = sine.atan2(cosine.abs());
    let to_axis = from_a(AxisDistance, offset.reject_from_normalized(b.direction));
    let to_plane = |kind| from_a(kind, offset.project_onto_normalized(b.direction));
    match (a.kind, b.kind) {
        (Circle, Circle)
            if sine <= max_sine && offset.dot(b.direction).abs() > offset.length() * max_sine =>
        {
            vec![from_a(CenterDistance, offset), to_axis]
        }
        (Point | Circle, Point | Circle) => vec![from_a(CenterDistance, offset)],
        (Point | Circle, Axis) => vec![to_axis],
        (Point | Circle, Plane) => vec![to_plane(Gap)],
        (Axis, Axis) if sine <= max_sine => vec![to_axis],
        (Axis, Axis) => {
            let foot = a.point + a.direction * (offset.cross(b.direction).dot(across) / (sine * sine));
            let step =
                from_a(AxisDistance, offset.project_onto(across)).points.map_or(DVec3::ZERO, |[a, b]| b - a);
            vec![angle(acute), Reading::between(AxisDistance, [foot, foot + step], is_approximate)]
        }
        (Axis, _) if cosine.abs() <= max_sine => vec![to_plane(AxisDistance)],
        (Axis, _) => vec![angle(FRAC_PI_2 - acute)],
        (Plane, _) if sine <= max_sine => vec![to_plane(Gap)],
        (Plane, _) => vec![angle(PI - sine.atan2(cosine))],
    }
}
