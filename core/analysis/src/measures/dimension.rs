//! The value of a measurement, and the geometry that a dimension is drawn on.

use std::f64::consts::PI;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{EdgeShape, FaceShape, SubshapeKind};
use pleach_scene::features::{Feature, FeatureKind};
use pleach_scene::{Anchor, MeasureKind, Scene, Unit};

use super::one::measure;
use super::reading::{Reading, ReadingKind};
use super::thickness::thickness_at;
use super::two::{between_features, feature_of, least_reading};
use crate::distance::Element;

/// The present state of a [`Measurement`](crate::Measurement).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Measured {
    /// The value.
    pub reading: Reading,
    /// Where it lies.
    pub geometry: DimensionGeometry,
}

/// What a dimension is drawn on, in world coordinates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DimensionGeometry {
    /// A length.
    Linear {
        /// Two points that are the length apart.
        ends: [DVec3; 2],
        /// The points of the model at which the extension lines start. Each is level with its end.
        origins: [DVec3; 2],
    },
    /// A diameter or a radius.
    Round {
        /// The centre of the circle.
        center: DVec3,
        /// The circle's unit normal.
        axis: DVec3,
        /// A point of the circle that lies on the model.
        rim: DVec3,
    },
    /// An angle.
    Angular {
        /// The corner.
        apex: DVec3,
        /// A point of each leg.
        ends: [DVec3; 2],
    },
    /// A value without such geometry, which gets a leader to this point.
    Leader(DVec3),
}

impl Measured {
    /// As [`Reading::format`], with the sign of a diameter or a radius: "⌀35 mm".
    pub fn format(&self, own: Option<Unit>, shown: Option<Unit>, digits: usize) -> String {
        let sign = match self.reading.kind {
            ReadingKind::Diameter => "⌀",
            ReadingKind::Radius => "R",
            _ => "",
        };
        let mut text = self.reading.format(own, shown, digits);
        text.insert_str(text.find(|each: char| each.is_ascii_digit()).unwrap_or(0), sign);
        text
    }

    fn linear(reading: Reading) -> Option<Self> {
        let ends = reading.points?;
        Some(Self { reading, geometry: DimensionGeometry::Linear { ends, origins: ends } })
    }
}

pub(super) fn measured(scene: &Scene, kind: MeasureKind, anchors: &[Anchor]) -> Option<Measured> {
    let locate = |anchor: &Anchor| {
        let element =
            Element { instance: scene.follow(anchor.instance()).ok()?, subshape: anchor.subshape(scene) };
        Some((element, anchor.position(scene)?))
    };
    let (elements, points): (Vec<_>, Vec<_>) = anchors.iter().map(locate).collect::<Option<_>>()?;
    let is_approximate = |count| anchors.iter().take(count).any(|anchor| anchor.is_approximate(scene));
    match (kind, &elements[..], &points[..]) {
        (MeasureKind::Distance, _, &[start, end]) => {
            Measured::linear(Reading::between(ReadingKind::Separation, [start, end], is_approximate(2)))
        }
        (MeasureKind::Angle, _, &[first, apex, second]) => Some(Measured {
            reading: Reading::new(
                ReadingKind::Angle,
                angle_between(first - apex, second - apex)?,
                is_approximate(3),
            ),
            geometry: DimensionGeometry::Angular { apex, ends: [first, second] },
        }),
        (MeasureKind::Perpendicular, [_, onto], &[start, origin]) => {
            let feature = feature_of(scene, onto).ok()??;
            let ends = [start, foot(start, &feature)];
            let reading =
                Reading::between(ReadingKind::Separation, ends, is_approximate(1) || feature.is_approximate);
            let origins = [start, if feature.kind == FeatureKind::Plane { origin } else { ends[1] }];
            Some(Measured { reading, geometry: DimensionGeometry::Linear { ends, origins } })
        }
        (MeasureKind::Thickness, [part], &[point]) => {
            Measured::linear(thickness_at(scene, &part.instance, point).ok()??)
        }
        (MeasureKind::Spacing, [a, b], &[first, second]) => {
            spacing(scene, [a.clone(), b.clone()], [first, second])
        }
        (MeasureKind::LeastDistance, [a, b], _) => {
            Measured::linear(least_reading(scene, a.clone(), b.clone()).ok()??)
        }
        (MeasureKind::Inclination, [a, b], &[first, second]) => {
            inclination(scene, [a.clone(), b.clone()], [first, second])
        }
        (MeasureKind::Diameter, [one], &[point]) => size(scene, one, point, &[ReadingKind::Diameter]),
        (MeasureKind::Radius, [one], &[point]) => size(scene, one, point, &[ReadingKind::Radius]),
        (MeasureKind::Length, [one], &[point]) => {
            size(scene, one, point, &[ReadingKind::Length, ReadingKind::Depth])
        }
        _ => None,
    }
}

fn spacing(scene: &Scene, elements: [Element; 2], points: [DVec3; 2]) -> Option<Measured> {
    let Some(reading) =
        between_features(scene, &elements).ok()?.into_iter().find(|each| each.points.is_some())
    else {
        let [first, second] = elements;
        return Measured::linear(least_reading(scene, first, second).ok()??);
    };
    let mut ends = reading.points?;
    let is_flat = |end: usize| {
        feature_of(scene, &elements[end]).ok().flatten().is_some_and(|own| own.kind == FeatureKind::Plane)
    };
    // The middle of a flat face may lie in a hole, and the anchor never does.
    if is_flat(0) && is_flat(1) {
        ends = [points[0], points[0] + (ends[1] - ends[0])];
    }
    let origins = [0, 1].map(|end| if is_flat(end) { points[end] } else { ends[end] });
    Some(Measured { reading, geometry: DimensionGeometry::Linear { ends, origins } })
}

fn inclination(scene: &Scene, elements: [Element; 2], points: [DVec3; 2]) -> Option<Measured> {
    let [a, b] = elements
        .each_ref()
        .map(|each| feature_of(scene, each).ok()?.filter(|own| own.kind >= FeatureKind::Axis));
    let (a, b) = (a?, b?);
    let readings = between_features(scene, &elements).ok()?;
    let Some(reading) = readings.into_iter().find(|each| each.kind == ReadingKind::Angle) else {
        let reading = Reading::new(ReadingKind::Angle, 0.0, a.is_approximate || b.is_approximate);
        return Some(Measured { reading, geometry: DimensionGeometry::Leader(points[0]) });
    };
    // Seen along this direction, each of the two is a line.
    let normal = a.direction.cross(b.direction).normalize_or(a.direction.any_orthonormal_vector());
    let [along_a, along_b] = [a, b]
        .map(|own| if own.kind == FeatureKind::Plane { normal.cross(own.direction) } else { own.direction });
    let [start_a, start_b] = [foot(points[0], &a), foot(points[1], &b)];
    let apex = start_a
        + along_a * ((start_b - start_a).cross(along_b).dot(normal) / along_a.cross(along_b).dot(normal));
    let leg = |start: DVec3, along: DVec3| {
        let own = (start - apex).project_onto(along);
        if own.length() > start_a.distance(start_b) * 1e-3 { own } else { along * start_a.distance(start_b) }
    };
    let (first, second) = (leg(start_a, along_a), leg(start_b, along_b));
    let geometry = angle_between(first, second).map_or(DimensionGeometry::Leader(points[0]), |drawn| {
        let is_supplement = (PI - drawn - reading.value).abs() + 1e-6 < (drawn - reading.value).abs();
        DimensionGeometry::Angular {
            apex,
            ends: [apex + first, if is_supplement { apex - second } else { apex + second }],
        }
    });
    Some(Measured { reading, geometry })
}

/// The first reading of one face or edge that is of one of these kinds.
fn size(scene: &Scene, element: &Element, point: DVec3, kinds: &[ReadingKind]) -> Option<Measured> {
    let subshape = element.subshape?;
    let reading =
        measure(scene, element.clone()).ok()?.into_iter().find(|each| kinds.contains(&each.kind))?;
    let is_round = matches!(reading.kind, ReadingKind::Diameter | ReadingKind::Radius);
    let linear = |ends| DimensionGeometry::Linear { ends, origins: ends };
    let round = |center: DVec3, axis: DVec3, radius: f64| {
        let outward = (point - center).reject_from_normalized(axis);
        let outward = if outward.length() > radius * 1e-3 {
            outward.normalize()
        } else {
            axis.any_orthonormal_vector()
        };
        DimensionGeometry::Round { center, axis, rim: center + outward * radius }
    };
    let geometry = if subshape.kind == SubshapeKind::Edge {
        match scene.edge_geometry(&element.instance, subshape).ok()?.shape {
            EdgeShape::Line { start, end } => linear([start, end]),
            EdgeShape::Circle { center, axis, radius } if is_round => round(center, axis, radius),
            _ => DimensionGeometry::Leader(point),
        }
    } else {
        match (scene.face_geometry(&element.instance, subshape).ok()?.shape, feature_of(scene, element).ok()?)
        {
            (FaceShape::Cylinder { radius, .. }, Some(axis)) if is_round => {
                round(foot(point, &axis), axis.direction, radius)
            }
            (_, Some(axis)) if !is_round => {
                linear([-0.5, 0.5].map(|end| axis.point + axis.direction * reading.value * end))
            }
            _ => DimensionGeometry::Leader(point),
        }
    };
    Some(Measured { reading, geometry })
}

/// The point of a plane, an axis or a centre that is nearest to a point.
fn foot(point: DVec3, feature: &Feature) -> DVec3 {
    let along = (point - feature.point).project_onto_normalized(feature.direction);
    match feature.kind {
        FeatureKind::Plane => point - along,
        FeatureKind::Axis => feature.point + along,
        FeatureKind::Point | FeatureKind::Circle => feature.point,
    }
}

/// `None` if one of them has no length.
fn angle_between(a: DVec3, b: DVec3) -> Option<f64> {
    let (a, b) = (a.try_normalize()?, b.try_normalize()?);
    Some(a.cross(b).length().atan2(a.dot(b)))
}
