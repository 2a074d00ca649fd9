//! Curves and surfaces, and meshes of the solids that they bound.

#[cfg(feature = "step")]
pub use pleach_exchange::{RemeshError, refinements};
pub use pleach_nurbs::{Defect, NurbsError, remesh};

#[doc(alias("boundary representation", "TopoDS_Shape", "TopoDS_Solid"))]
pub use pleach_nurbs::Brep;
#[doc(alias("Geom_Curve", "NURBSCurve", "SoNurbsCurve"))]
pub use pleach_nurbs::Curve;
#[doc(alias("coedge", "oriented edge", "half-edge"))]
pub use pleach_nurbs::EdgeUse;
#[doc(alias = "knot vector")]
pub use pleach_nurbs::Knots;
#[doc(alias("Geom_Surface", "NURBSSurface", "SoNurbsSurface"))]
pub use pleach_nurbs::Surface;
#[doc(alias = "triangulation")]
pub use pleach_nurbs::Tessellation;
#[doc(alias("deflection", "chordal deviation", "sag", "IMeshTools_Parameters"))]
pub use pleach_nurbs::Tolerance;
