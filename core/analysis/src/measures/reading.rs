use std::fmt;

use pleach_geometry::glam::DVec3;
use pleach_scene::{Unit, format_number};

/// One measured value.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// What was measured.
    pub kind: ReadingKind,
    /// In the scene's unit or a power of it, in kilograms, or in radians.
    pub value: f64,
    /// Whether the value comes from a mesh, and not from exact geometry.
    pub is_approximate: bool,
    /// For a distance, the two points in the world that it lies between.
    pub points: Option<[DVec3; 2]>,
}

/// What a [`Reading`] measures. `Display` writes its name. An axis is 0, 1 or 2, for the world's x, y or z.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReadingKind {
    /// Of a cylinder, a sphere or a circle, or the largest of a cone.
    Diameter,
    /// Half that diameter, or the radius of a torus's tube.
    Radius,
    /// Of a hole, along its axis.
    Depth,
    /// Of an edge, or of a pin along its axis.
    Length,
    /// Of a face, or of all faces.
    Area,
    /// Of the solids.
    Volume,
    /// Of the solids.
    Mass,
    /// The side of the box around an instance, along this axis.
    Size(usize),
    /// This coordinate of a vertex or a centre.
    Position(usize),
    /// This coordinate of the centre of mass or, without densities, of the centroid.
    CenterOfGravity(usize),
    /// Between two chosen points, or from one to the foot of its perpendicular.
    Separation,
    /// The [least distance](crate::least_distance).
    Distance,
    /// The part of the least distance that lies along this axis.
    Component(usize),
    /// Between the centres of circles and spheres, or from one to a vertex.
    CenterDistance,
    /// From an axis to another axis, to a centre, or to a parallel plane.
    AxisDistance,
    /// From a plane to a parallel plane or to a centre, at right angles.
    Gap,
    /// Between two planes or axes, or the full angle of a cone.
    Angle,
    /// The [thickness of a wall](crate::wall_thickness).
    Thickness,
}

impl Reading {
    pub(super) fn new(kind: ReadingKind, value: f64, is_approximate: bool) -> Self {
        Self { kind, value, is_approximate, points: None }
    }

    pub(super) fn between(kind: ReadingKind, points: [DVec3; 2], is_approximate: bool) -> Self {
        Self { kind, value: points[0].distance(points[1]), is_approximate, points: Some(points) }
    }

    /// The value with its unit, as in "≈ 12.5 mm²", to some significant digits. `own` is the scene's unit. If there is one,
    /// lengths are converted to `shown`.
    pub fn format(&self, own: Option<Unit>, shown: Option<Unit>, digits: usize) -> String {
        let shown = own.and(shown).or(own);
        let in_length = |power: i32, sign: &str| {
            let factor = own.zip(shown).map_or(1.0, |(own, shown)| own.length_in(shown));
            (self.value * factor.powi(power), shown.map(|unit| format!(" {unit}{sign}")).unwrap_or_default())
        };
        let (value, unit) = match self.kind {
            ReadingKind::Angle => (self.value.to_degrees(), "°".to_owned()),
            ReadingKind::Mass => (self.value, " kg".to_owned()),
            ReadingKind::Area => in_length(2, "²"),
            ReadingKind::Volume => in_length(3, "³"),
            _ => in_length(1, ""),
        };
        format!("{}{}{unit}", if self.is_approximate { "≈ " } else { "" }, format_number(value, digits))
    }
}

impl fmt::Display for ReadingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, axis) = match *self {
            Self::Diameter => ("Diameter", None),
            Self::Radius => ("Radius", None),
            Self::Depth => ("Depth", None),
            Self::Length => ("Length", None),
            Self::Area => ("Area", None),
            Self::Volume => ("Volume", None),
            Self::Mass => ("Mass", None),
            Self::Size(axis) => ("Size", Some(axis)),
            Self::Position(axis) => ("Position", Some(axis)),
            Self::CenterOfGravity(axis) => ("Centre of gravity", Some(axis)),
            Self::Separation => ("Distance", None),
            Self::Distance => ("Least distance", None),
            Self::Component(axis) => ("Distance", Some(axis)),
            Self::CenterDistance => ("Distance of centres", None),
            Self::AxisDistance => ("Distance from the axis", None),
            Self::Gap => ("Gap", None),
            Self::Angle => ("Angle", None),
            Self::Thickness => ("Wall thickness", None),
        };
        match axis.and_then(|axis| ["x", "y", "z"].get(axis)) {
            Some(axis) => write!(f, "{name} in {axis}"),
            None => f.write_str(name),
        }
    }
}

/// A reading for each coordinate. One that is tiny beside `size` is rounding noise, and becomes 0.
pub(super) fn coordinates(
    kind: fn(usize) -> ReadingKind,
    vector: DVec3,
    size: f64,
    is_approximate: bool,
) -> [Reading; 3] {
    let clean = |value: f64| if value.abs() < size * 1e-7 { 0.0 } else { value };
    [0, 1, 2].map(|axis| Reading::new(kind(axis), clean(vector[axis]), is_approximate))
}
