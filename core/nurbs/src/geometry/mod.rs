//! Parametric curves and surfaces: analytic, swept and B-spline.

mod curve;
mod interval;
mod knots;
mod projection;
mod surface;

pub use curve::{Curve, cost_of};
pub(crate) use interval::{CLOSING_GAP, Span};
pub use knots::Knots;
pub use surface::Surface;
pub(crate) use surface::{Form, parameters};
