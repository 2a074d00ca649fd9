//! Recognises simple shapes in samples of a surface or a curve: of a spline, or of a mesh.

mod curve;
mod least_squares;
mod surface;

use glam::DVec3;

pub use curve::fit_curve;
pub use surface::{SurfaceSample, fit_surface};

/// A radius of more than this many times the size of the samples is no radius that anyone drew.
const MAX_RELATIVE_RADIUS: f64 = 1e3;

/// How closely a shape must match its samples.
#[derive(Debug, Clone, Copy)]
pub struct FitTolerance {
    /// The greatest distance of a point from the shape.
    pub distance: f64,
    /// The greatest angle between a sample's normal and the shape's, in radians.
    pub angle: f64,
}

/// The number with the fewest digits that lies within `error` of a fitted value. Dimensions are drawn as such numbers,
/// and the fit cannot tell the two apart.
fn simplest_within(value: f64, error: f64) -> f64 {
    let error = error.max(value.abs() * 1e-9);
    let mut rounded = (0..15).filter_map(|decimals| format!("{value:.decimals$e}").parse::<f64>().ok());
    rounded.find(|rounded| (rounded - value).abs() <= error).unwrap_or(value)
}

/// The direction without components that are only the noise of a fit.
fn without_noise(direction: DVec3, noise: f64) -> DVec3 {
    let is_noise = direction.abs().cmple(DVec3::splat(noise.clamp(1e-12, 1e-4)));
    DVec3::select(is_noise, DVec3::ZERO, direction).normalize()
}

#[cfg(test)]
mod tests;
