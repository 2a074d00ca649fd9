use std::fmt;

use pleach_geometry::glam::DVec3;

/// The length that one unit of a scene's coordinates stands for. It is displayed as its symbol.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Millimeter => "mm",
            Self::Centimeter => "cm",
            Self::Meter => "m",
            Self::Inch => "in",
            Self::Foot => "ft",
        })
    }
}

/// Which way is up in a scene. Both conventions are right-handed, with +x to the right in the front view.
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

    /// The direction from a model to someone who sees its front.
    pub fn front(self) -> DVec3 {
        DVec3::X.cross(self.up())
    }
}
