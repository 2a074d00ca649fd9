//! Parametric curves and surfaces: analytic, swept and B-spline.

mod curve;
mod interval;
mod knots;
mod projection;
mod surface;

pub use curve::{Curve, cost_of};
pub(crate) use interval::{Interval, MAX_CLOSING_GAP};
pub use knots::Knots;
pub use surface::Surface;
pub(crate) use surface::{SurfaceKind, uv_by_axis};
