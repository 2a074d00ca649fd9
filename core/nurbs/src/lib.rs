//! Curves and surfaces, and the tessellation of solids that are bounded by them.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod brep;
mod curve;
mod division;
mod error;
mod face;
mod knots;
mod meter;
mod span;
mod surface;
mod tessellation;
mod tolerance;
mod vectors;

pub use brep::{Brep, EdgeUse};
pub use curve::{Curve, cost_of};
pub use error::{Defect, NurbsError};
pub use knots::Knots;
pub use meter::Meter;
pub use surface::Surface;
pub use tessellation::{Tessellation, tessellate_metered};
pub use tolerance::Tolerance;

#[cfg(test)]
mod tests;
