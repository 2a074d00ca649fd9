//! Parametric curves and surfaces: analytic, swept and B-spline.

mod approximate;
mod curve;
mod definition;
mod interval;
mod knots;
mod projection;
mod quadrature;
mod surface;

pub use curve::{Conic, Curve, cost_of};
pub use definition::{ControlPoints, CurveDefinition, SurfaceDefinition};
pub(crate) use interval::{Interval, MAX_CLOSING_GAP};
pub use knots::Knots;
pub(crate) use quadrature::gauss_nodes;
pub use surface::{Elementary, Surface};
pub(crate) use surface::{SurfaceKind, uv_by_axis};
