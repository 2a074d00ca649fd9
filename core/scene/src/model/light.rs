use std::f64::consts::FRAC_PI_2;

use pleach_geometry::{Color, GeometryError};

/// A light source at the origin of its node. Directional and spot lights shine along −z.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The type of light.
    pub kind: LightKind,
    /// The colour of the light.
    pub color: Color,
    /// The intensity: in lux for a directional light, and in candela for point and spot lights.
    pub intensity: f64,
    /// The distance beyond which the light has no effect. `None` is unlimited.
    pub range: Option<f64>,
}

/// The type of a [`Light`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// Parallel rays from infinitely far away, like sunlight.
    Directional,
    /// A point that shines equally in all directions.
    Point,
    /// A point that shines in a cone.
    Spot {
        /// The angle from the axis at which the light starts to fade, in radians.
        inner: f64,
        /// The angle from the axis at which the light ends, in radians.
        outer: f64,
    },
}

impl Light {
    /// A white light of intensity one and unlimited range.
    pub fn new(kind: LightKind) -> Self {
        Self { kind, color: Color::WHITE, intensity: 1.0, range: None }
    }

    pub(crate) fn validate(&self) -> Result<(), GeometryError> {
        let refuse = |what, expected| Err(GeometryError::OutOfRange { what, expected });
        if !self.color.is_finite() {
            return Err(GeometryError::NotFinite { what: "a light's colour" });
        }
        if !(0.0..f64::INFINITY).contains(&self.intensity) {
            return refuse("a light's intensity", "finite and not negative");
        }
        if self.range.is_some_and(|range| !(range > 0.0 && range.is_finite())) {
            return refuse("a light's range", "positive and finite");
        }
        // π/2 rounded to f32 is slightly larger than π/2, and must still be accepted.
        let widest = f64::from(FRAC_PI_2 as f32);
        match self.kind {
            LightKind::Spot { inner, outer } if !(0.0 <= inner && inner <= outer && outer <= widest) => {
                refuse("a spot light's angles", "0 ≤ inner ≤ outer ≤ π/2")
            }
            _ => Ok(()),
        }
    }
}
