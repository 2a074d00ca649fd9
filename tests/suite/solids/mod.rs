//! Bodies and their exact geometry.

mod bodies;
mod measures;
mod remeshing;

use std::sync::Arc;

use pleach::glam::DAffine3;
use pleach::nurbs::{Brep, Curve, EdgeUse, Surface, Tolerance};
use pleach::{BodyId, Mesh, Subshape, SubshapeKind};

use crate::scenes::at;

/// A solid cylinder on the origin, round z. Its side is face 0, its bottom face 1 and its top face 2.
pub(crate) fn rod(radius: f64, height: f64) -> Arc<Mesh> {
    let build = || {
        let mut brep = Brep::new();
        let ends = [DAffine3::IDENTITY, at(0.0, 0.0, height)];
        brep.add_closed_edge(1, &Curve::circle(ends[0], radius)?)?;
        brep.add_closed_edge(2, &Curve::circle(ends[1], radius)?)?;
        brep.add_face(
            0,
            &Surface::cylinder(ends[0], radius)?,
            [[EdgeUse::forward(1)], [EdgeUse::backward(2)]],
        )?;
        brep.add_face(1, &Surface::plane(ends[0])?.reversed(), [[EdgeUse::backward(1)]])?;
        brep.add_face(2, &Surface::plane(ends[1])?, [[EdgeUse::forward(2)]])?;
        brep.tessellate(Tolerance::default())
    };
    build().unwrap().mesh().unwrap().clone()
}

pub(crate) fn face(body: BodyId, id: u64) -> Subshape {
    Subshape { body, kind: SubshapeKind::Face, id }
}

#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() < 1e-6, "{found} is not {expected}");
}
