use std::sync::Arc;

use super::weld::{Welder, for_each_edge};
use super::{Mesh, MeshBuilder, Topology};

/// The cosine of 0.1°. Triangles that meet at less than that are taken as one plane.
const COPLANAR: f64 = 0.999_998_5;

impl Mesh {
    /// The edges of the triangles as lines, without those that only divide a plane. Computed on first use.
    ///
    /// A mesh of lines or points is its own wireframe. Triangles that have all collapsed have none.
    pub fn wireframe(self: &Arc<Self>) -> Option<&Arc<Self>> {
        if self.topology != Topology::Triangles {
            return Some(self);
        }
        self.wireframe.get_or_init(|| self.trace_edges()).as_ref()
    }

    fn trace_edges(&self) -> Option<Arc<Self>> {
        let normal = |triangle: usize| self.area_normal(self.triangles()[triangle]).normalize_or_zero();
        let mut ends = Vec::new();
        for_each_edge(&Welder::default().triangles(self), |sides| {
            if !matches!(sides, [a, b] if normal(a.triangle()).dot(normal(b.triangle())) > COPLANAR) {
                ends.extend(
                    sides[0].corners.map(|corner| self.offsets[self.indices[corner as usize] as usize]),
                );
            }
        });
        // The same origin, so that the lines can be drawn with the blocks made for the triangles.
        MeshBuilder::from_offsets(Topology::Lines, self.origin, ends).build().ok()
    }
}
