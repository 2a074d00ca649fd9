//! Transformed and deformed copies of a mesh.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::topology::Welder;
use super::{Mesh, MeshBuilder, Topology};
use crate::error::GeometryError;
use crate::spatial::affine;

impl Mesh {
    /// A transformed copy of the mesh. A mirroring transform keeps the triangles facing outward. The ids of listed
    /// faces, edges and vertices are unchanged. The copy has no [exact geometry](Self::exact), so place a solid with
    /// the transform of a link instead.
    ///
    /// ```
    /// use pleach::glam::{DAffine3, DVec3};
    ///
    /// let size = DVec3::new(700.0, 250.0, 24.0);
    /// let board = pleach::primitives::cuboid(size)?.transformed(DAffine3::from_translation(size / 2.0))?;
    /// assert_eq!(board.bounds().aabb().min, DVec3::ZERO);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "applyMatrix4")]
    pub fn transformed(&self, transform: DAffine3) -> Result<Arc<Self>, GeometryError> {
        let linear = transform.matrix3;
        let mut indices = self.indices.clone();
        let sign = if affine::mirrors(&linear) { -1.0 } else { 1.0 };
        if sign < 0.0 && self.topology == Topology::Triangles {
            for triangle in indices.as_chunks_mut::<3>().0.iter_mut() {
                triangle.swap(1, 2);
            }
        }
        // Unlike the inverse, the cofactor matrix exists for a singular transform too.
        let normal_matrix = affine::cofactor(&linear) * sign;
        let transform_normal =
            |normal: &Vec3| (normal_matrix * normal.as_dvec3()).normalize_or_zero().as_vec3();
        let offsets = self.offsets.iter().map(|offset| (linear * offset.as_dvec3()).as_vec3()).collect();
        self.rebuilt(
            transform.transform_point3(self.origin),
            offsets,
            indices,
            self.normals().map(|all| all.iter().map(transform_normal).collect()),
        )
    }

    fn rebuilt(
        &self,
        origin: DVec3,
        offsets: Vec<Vec3>,
        indices: Vec<u32>,
        normals: Option<Vec<Vec3>>,
    ) -> Result<Arc<Self>, GeometryError> {
        MeshBuilder::from_offsets(self.topology, origin, offsets)
            .indices(indices)
            .attributes(normals, self.colors.clone(), self.uvs.clone())
            .faces(self.faces.clone())
            .edges(self.edges.clone())
            .vertices(self.vertices.clone())
            .build()
    }

    /// A copy in which these vertices are transformed, together with all coincident vertices, so that the surface
    /// does not tear along a crease.
    ///
    /// The vertices are given as in [`indices`](Self::indices), so a [`Vertex`](crate::Vertex) by its `index` and
    /// not its `id`. Normals are recomputed around the moved vertices. Creases stay sharp, and all indices and ids
    /// are unchanged. The copy has no [exact geometry](Self::exact).
    pub fn with_moved_vertices(
        &self,
        vertices: impl IntoIterator<Item = u32>,
        transform: DAffine3,
    ) -> Result<Arc<Self>, GeometryError> {
        let welded = Welder::default().vertices(self);
        let welded_id = |index: u32| {
            welded.get(index as usize).ok_or(GeometryError::IndexOutOfRange { index, vertices: welded.len() })
        };
        let moved: FxHashSet<_> = vertices.into_iter().map(welded_id).collect::<Result<_, _>>()?;
        let mut offsets = self.offsets.clone();
        for (offset, _) in offsets.iter_mut().zip(&welded).filter(|(_, id)| moved.contains(id)) {
            *offset = (transform.transform_point3(self.origin + offset.as_dvec3()) - self.origin).as_vec3();
        }
        let mut mesh = self.rebuilt(self.origin, offsets, self.indices.clone(), self.normals.clone())?;
        Arc::get_mut(&mut mesh).expect("it was just made").recompute_normals(self, &welded);
        Ok(mesh)
    }

    /// Vertices that shared a position and a normal in `before`, as at a texture seam, still share a normal.
    fn recompute_normals(&mut self, before: &Self, welded: &[u32]) {
        let Some(old) = before.normals() else { return };
        let fan = |index: u32| {
            (
                welded[index as usize],
                (old[index as usize] * 1024.0).round().to_array().map(|part| part as i32),
            )
        };
        let has_moved = |&index: &u32| self.offset(index) != before.offset(index);
        let deformed = self.triangles().iter().filter(|triangle| triangle.iter().any(has_moved));
        let mut sums: FxHashMap<_, _> = deformed.flatten().map(|&index| (fan(index), DVec3::ZERO)).collect();
        for &triangle in self.triangles() {
            for (corner, index) in triangle.into_iter().enumerate() {
                if let Some(sum) = sums.get_mut(&fan(index)) {
                    *sum += self.corner_normals(triangle)[corner];
                }
            }
        }
        let recomputed = |(index, &old): (u32, &Vec3)| {
            sums.get(&fan(index)).and_then(|sum| sum.try_normalize()).map_or(old, |normal| normal.as_vec3())
        };
        self.normals = Some((0..).zip(old).map(recomputed).collect());
    }
}
