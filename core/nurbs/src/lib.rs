//! Curves and surfaces, and the tessellation and measuring of solids that are bounded by them.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod brep;
mod error;
mod geometry;
mod tessellation;
mod vectors;

pub use brep::{Brep, BrepEdge, BrepFace, Coedge, EdgeUse};
pub use error::{Defect, NurbsError};
pub use geometry::{
    Conic, ControlPoints, Curve, CurveDefinition, Elementary, Knots, Surface, SurfaceDefinition, cost_of,
};
pub use tessellation::{
    Projector, Tessellation, TessellationProgress, Tolerance, remesh, remesh_with_progress,
    tessellate_with_progress,
};

#[cfg(test)]
mod tests;
