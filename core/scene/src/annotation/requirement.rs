//! The meaning of PMI: what a designer demands of faces and edges.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{Unit, format_number};

/// One statement of an [`Annotation`](crate::Annotation). `Display` writes it in words, as in
/// "Position ⌀0.25 mm (maximum material requirement) | A | B".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Requirement {
    /// A size or a location, with its limits.
    Dimension(Dimension),
    /// A feature control frame, or one row of a composite frame.
    Tolerance(GeometricTolerance),
    /// A datum feature or a datum target.
    Datum(Datum),
}

/// A dimension as the designer has stated it. Lengths are in its own unit, and angles in radians.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Dimension {
    /// What it states.
    pub kind: DimensionKind,
    /// The nominal value.
    pub value: Option<f64>,
    /// The least and the greatest value that is allowed.
    pub limits: Option<[f64; 2]>,
    /// The ISO 286 tolerance class, such as `H7`, or an empty string.
    pub fit: String,
    /// The unit of its lengths, which need not be the scene's.
    pub unit: Option<Unit>,
    /// Such as "theoretical" for a basic dimension, or "auxiliary" for a reference dimension.
    pub modifiers: Vec<Modifier>,
}

/// What a [`Dimension`] states. `Display` writes its name.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DimensionKind {
    /// The distance of two features.
    #[default]
    Distance,
    /// The angle of one feature, or between two.
    Angle,
    /// Of a cylinder or a circle.
    Diameter,
    /// Of a cylinder or a circle.
    Radius,
    /// Any other length, by its name in ISO 10303, such as "thickness" or "spherical diameter".
    Other(String),
}

/// A geometric tolerance. Lengths are in its own unit.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct GeometricTolerance {
    /// The characteristic.
    pub kind: ToleranceKind,
    /// The size of the zone.
    pub value: Option<f64>,
    /// The shape of the zone.
    pub zone: ToleranceZone,
    /// The unit of its lengths, which need not be the scene's.
    pub unit: Option<Unit>,
    /// Such as "maximum material requirement", or "projected" with a length.
    pub modifiers: Vec<Modifier>,
    /// The datum references, from the primary one.
    pub datums: Vec<DatumReference>,
}

macro_rules! tolerance_kinds {
    ($($(#[$default:meta])? $kind:ident $name:literal,)*) => {
        /// The characteristic that a [`GeometricTolerance`] controls. `Display` writes its name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum ToleranceKind {
            $(#[doc = $name] $(#[$default])? $kind,)*
        }

        impl fmt::Display for ToleranceKind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$kind => $name,)* })
            }
        }
    };
}

tolerance_kinds! {
    Straightness "Straightness",
    Flatness "Flatness",
    Roundness "Roundness",
    Cylindricity "Cylindricity",
    LineProfile "Line profile",
    SurfaceProfile "Surface profile",
    Parallelism "Parallelism",
    Perpendicularity "Perpendicularity",
    Angularity "Angularity",
    #[default] Position "Position",
    Concentricity "Concentricity",
    Coaxiality "Coaxiality",
    Symmetry "Symmetry",
    CircularRunout "Circular runout",
    TotalRunout "Total runout",
}

/// The shape of the zone of a [`GeometricTolerance`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ToleranceZone {
    /// The value is a width.
    #[default]
    Width,
    /// The value is the diameter of a cylinder or a circle.
    Cylindrical,
    /// The value is the diameter of a sphere.
    Spherical,
}

/// One compartment of a feature control frame.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct DatumReference {
    /// One datum, or the several that form a common datum such as A-B.
    pub labels: Vec<String>,
    /// Such as "least material requirement".
    pub modifiers: Vec<Modifier>,
}

/// A datum feature, or one target of a datum.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Datum {
    /// The datum's letter.
    pub label: String,
    /// For a target, its number: the `1` of `A1`.
    pub target: Option<String>,
    /// The unit of a target's sizes.
    pub unit: Option<Unit>,
    /// A target's shape and sizes.
    pub modifiers: Vec<Modifier>,
}

/// A qualifier of a [`Requirement`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Modifier {
    /// Its name in ISO 10303, in lower case and with spaces, or the designer's own remark.
    pub name: String,
    /// Its length, in the requirement's unit.
    pub value: Option<f64>,
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dimension(dimension) => dimension.fmt(f),
            Self::Tolerance(GeometricTolerance { kind, value, zone, unit, modifiers, datums }) => {
                let sign = match zone {
                    ToleranceZone::Width => "",
                    ToleranceZone::Cylindrical => "⌀",
                    ToleranceZone::Spherical => "S⌀",
                };
                let value = value.map(|value| format!(" {sign}{}{}", number(value), suffix(*unit)));
                write!(f, "{kind}{}{}", value.unwrap_or_default(), listed(modifiers, *unit))?;
                datums.iter().try_for_each(|datum| {
                    write!(f, " | {}{}", datum.labels.join("-"), listed(&datum.modifiers, *unit))
                })
            }
            Self::Datum(Datum { label, target: None, .. }) => write!(f, "Datum {label}"),
            Self::Datum(Datum { label, target: Some(target), unit, modifiers }) => {
                write!(f, "Datum target {label}{target}{}", listed(modifiers, *unit))
            }
        }
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_angle = self.kind == DimensionKind::Angle;
        let shown = |value: f64| number(if is_angle { value.to_degrees() } else { value });
        let fit = if self.fit.is_empty() { String::new() } else { format!(" {}", self.fit) };
        let values = match (self.value, self.limits) {
            (None, None) => return write!(f, "{}{fit}{}", self.kind, listed(&self.modifiers, self.unit)),
            (None, Some([least, greatest])) => format!("{} to {}{fit}", shown(least), shown(greatest)),
            (Some(value), None) => shown(value) + &fit,
            (Some(value), Some(limits)) => {
                // The subtraction leaves noise where a deviation is zero.
                let [lower, upper] =
                    limits.map(
                        |limit| if (limit - value).abs() < value.abs() * 1e-9 { 0.0 } else { limit - value },
                    );
                let signed = |step: f64| match shown(step.abs()) {
                    size if step == 0.0 => size,
                    size => format!("{}{size}", if step < 0.0 { '−' } else { '+' }),
                };
                if shown(upper) == shown(-lower) {
                    format!("{}{fit} ±{}", shown(value), shown(upper))
                } else {
                    format!("{}{fit} {}/{}", shown(value), signed(upper), signed(lower))
                }
            }
        };
        let unit = if is_angle { "°".into() } else { suffix(self.unit) };
        write!(f, "{} {values}{unit}{}", self.kind, listed(&self.modifiers, self.unit))
    }
}

impl fmt::Display for DimensionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Distance => "Distance",
            Self::Angle => "Angle",
            Self::Diameter => "Diameter",
            Self::Radius => "Radius",
            Self::Other(name) => {
                let mut letters = name.chars();
                return write!(f, "{}{}", letters.next().unwrap_or('?').to_uppercase(), letters.as_str());
            }
        })
    }
}

/// Files hold 0.5 in as 0.500000000002.
fn number(value: f64) -> String {
    format_number(value, 8)
}

fn suffix(unit: Option<Unit>) -> String {
    unit.map(|unit| format!(" {unit}")).unwrap_or_default()
}

fn listed(modifiers: &[Modifier], unit: Option<Unit>) -> String {
    let all = Vec::from_iter(modifiers.iter().map(|Modifier { name, value }| match value {
        Some(value) => format!("{name} {}{}", number(*value), suffix(unit)),
        None => name.clone(),
    }));
    if all.is_empty() { String::new() } else { format!(" ({})", all.join(", ")) }
}
