use std::f64::consts::FRAC_PI_2;

use pleach_geometry::{Color, GeometryError};

/// A light at the origin of its node. One that has a direction shines along −z.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// How it spreads.
    pub kind: LightKind,
    /// Its colour.
    pub color: Color,
    /// In lux for a directional light, and in candela for the others.
    pub intensity: f64,
    /// The distance beyond which it gives no light.
    pub range: Option<f64>,
}

/// How a [`Light`] spreads.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// In parallel, from infinitely far away.
    Directional,
    /// Equally in all directions.
    Point,
    /// In a cone.
    Spot {
        /// The angle from the axis at which it starts to fade, in radians.
        inner: f64,
        /// The angle from the axis at which it ends, in radians.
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
        // A right angle that was once an f32 is a little wider than one.
        let widest = f64::from(FRAC_PI_2 as f32);
        match self.kind {
            LightKind::Spot { inner, outer } if !(0.0 <= inner && inner <= outer && outer <= widest) => {
                refuse("a spot light's angles", "0 ≤ inner ≤ outer ≤ π/2")
            }
            _ => Ok(()),
        }
    }
}
