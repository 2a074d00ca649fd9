use std::fmt;

use pleach_geometry::glam::{DMat3, DVec3};

/// The unit of length of a scene's coordinates. `Display` writes its symbol.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Unit {
    /// `mm`
    Millimeter,
    /// `cm`
    Centimeter,
    /// `m`
    Meter,
    /// `in`
    Inch,
    /// `ft`
    Foot,
    /// `µm`
    Micrometer,
}

impl Unit {
    /// Every unit, from the shortest.
    pub const ALL: &[Self] =
        &[Self::Micrometer, Self::Millimeter, Self::Centimeter, Self::Inch, Self::Foot, Self::Meter];

    /// The unit with this symbol, in upper or lower case. `um` is accepted for `µm`.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        let symbol = symbol.replace(['u', 'U', 'μ'], "µ");
        Self::ALL.iter().copied().find(|unit| unit.to_string().eq_ignore_ascii_case(&symbol))
    }

    /// The length of this unit, measured in `other`: an inch is 25.4 millimetres.
    pub fn length_in(self, other: Self) -> f64 {
        // Whole numbers of micrometres, so that the quotient is rounded only once.
        let length = |unit| match unit {
            Self::Millimeter => 1000.0,
            Self::Centimeter => 10_000.0,
            Self::Meter => 1_000_000.0,
            Self::Inch => 25_400.0,
            Self::Foot => 304_800.0,
            Self::Micrometer => 1.0,
        };
        length(self) / length(other)
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Millimeter => "mm",
            Self::Centimeter => "cm",
            Self::Meter => "m",
            Self::Inch => "in",
            Self::Foot => "ft",
            Self::Micrometer => "µm",
        })
    }
}

/// The axis that points up in a scene. Both conventions are right-handed, with +x to the right in the front view.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum UpAxis {
    /// As in glTF: +y is up, and the front looks along +z.
    Y,
    /// As in most CAD: +z is up, and the front looks along −y.
    #[default]
    Z,
}

impl UpAxis {
    /// The upward direction.
    pub fn up(self) -> DVec3 {
        match self {
            Self::Y => DVec3::Y,
            Self::Z => DVec3::Z,
        }
    }

    /// The direction from a model toward the camera of the front view.
    pub fn front(self) -> DVec3 {
        DVec3::X.cross(self.up())
    }

    /// The rotation that keeps a model's top and front when it goes from this convention to another.
    pub fn rotation_to(self, other: Self) -> DMat3 {
        let [from, to] = [self, other].map(|axis| DMat3::from_cols(DVec3::X, axis.up(), axis.front()));
        to * from.transpose()
    }
}
