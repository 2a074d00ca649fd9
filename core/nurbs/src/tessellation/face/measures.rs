use pleach_geometry::{FaceGeometry, FaceShape, Moments};

use super::recognize::recognize;
use super::uv_loop::{UvLoop, bounds};
use super::{FaceMesh, FaceMesher};
use crate::error::Defect;

/// The exact shape and measures of one face.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FaceMeasures {
    pub(crate) geometry: FaceGeometry,
    /// The face's share of the moments of its solid, about the solid's centre.
    pub(crate) moments: Moments,
}

impl FaceMeasures {
    /// The measures of the face with its front on the other side.
    pub(crate) fn flipped_if(mut self, is_flipped: bool) -> Self {
        if is_flipped {
            self.moments = self.moments * -1.0;
            match &mut self.geometry.shape {
                FaceShape::Plane { normal, .. } => *normal = -*normal,
                FaceShape::Other => {}
                _ => self.geometry.is_concave ^= true,
            }
        }
        self
    }
}

impl FaceMesher<'_> {
    /// The measures for the unreversed surface. `gap` is how far the edges stray from it.
    pub(super) fn measure(
        &self,
        uv_loops: &[UvLoop],
        mesh: &FaceMesh,
        gap: f64,
    ) -> Result<FaceMeasures, Defect> {
        let integrals = self.integrate(uv_loops, mesh.area())?;
        if !(integrals.area.is_finite() && integrals.moments.second.is_finite()) {
            return Err(Defect::Unbounded);
        }
        // The loops of a sliver may cross, which gives an area a little below zero.
        let geometry = recognize(self.domain, bounds(uv_loops), mesh, gap, integrals.area.max(0.0));
        Ok(FaceMeasures { geometry, moments: integrals.moments })
    }
}
