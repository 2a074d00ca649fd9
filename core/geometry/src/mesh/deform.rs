use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::topology::Welder;
use super::{Mesh, MeshBuilder, Topology};
use crate::error::GeometryError;
use crate::spatial::affine;

impl Mesh {
    /// A copy of all of it in another place. Under a mirror, its outside stays outside. Listed ids stay as they are.
    ///
    /// ```
    /// use pleach::glam::{DAffine3, DVec3};
    ///
    /// let size = DVec3::new(700.0, 250.0, 24.0);
    /// let board = pleach::primitives::cuboid(size)?.transformed(DAffine3::from_translation(size / 2.0))?;
    /// assert_eq!(board.bounds().aabb().min, DVec3::ZERO);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn transformed(&self, transform: DAffine3) -> Result<Arc<Self>, GeometryError> {
        let linear = transform.matrix3;
        let mut indices = self.indices.clone();
        let sign = if affine::mirrors(&linear) { -1.0 } else { 1.0 };
        if sign < 0.0 && self.topology == Topology::Triangles {
            indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        // Unlike the inverse, the cofactors exist for a transform that flattens too.
        let for_normals = affine::cofactor(&linear) * sign;
        let turned = |normal: &Vec3| (for_normals * normal.as_dvec3()).normalize_or_zero().as_vec3();
        let offsets = self.offsets.iter().map(|offset| (linear * offset.as_dvec3()).as_vec3()).collect();
        self.rebuilt(
            transform.transform_point3(self.origin),
            offsets,
            indices,
            self.normals().map(|all| all.iter().map(turned).collect()),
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

    /// A copy in which these vertices are transformed, together with all that lie in the same places, so that
    /// the surface does not tear along a crease.
    ///
    /// They are given as in [`indices`](Self::indices), so a [`Vertex`](crate::Vertex) by its `index` and not its `id`.
    /// Normals are computed anew around what moved. Creases stay creases, and all numbers and ids stay as they
    /// are.
    pub fn with_moved_vertices(
        &self,
        vertices: impl IntoIterator<Item = u32>,
        transform: DAffine3,
    ) -> Result<Arc<Self>, GeometryError> {
        let places = Welder::default().vertices(self);
        let place = |index: u32| {
            places.get(index as usize).ok_or(GeometryError::IndexOutOfRange { index, vertices: places.len() })
        };
        let moved: FxHashSet<_> = vertices.into_iter().map(place).collect::<Result<_, _>>()?;
        let mut offsets = self.offsets.clone();
        for (offset, _) in offsets.iter_mut().zip(&places).filter(|(_, place)| moved.contains(place)) {
            *offset = (transform.transform_point3(self.origin + offset.as_dvec3()) - self.origin).as_vec3();
        }
        let mut mesh = self.rebuilt(self.origin, offsets, self.indices.clone(), self.normals.clone())?;
        Arc::get_mut(&mut mesh).expect("it was just made").renew_normals(self, &places);
        Ok(mesh)
    }

    /// Vertices that shared a place and a normal in `before`, as at a texture's seam, still share a normal.
    fn renew_normals(&mut self, before: &Self, places: &[u32]) {
        let Some(old) = before.normals() else { return };
        let fan = |index: u32| {
            (
                places[index as usize],
                (old[index as usize] * 1024.0).round().to_array().map(|part| part as i32),
            )
        };
        let has_moved = |&index: &u32| self.offset(index) != before.offset(index);
        let bent = self.triangles().iter().filter(|triangle| triangle.iter().any(has_moved));
        let mut sums: FxHashMap<_, _> = bent.flatten().map(|&index| (fan(index), DVec3::ZERO)).collect();
        for &triangle in self.triangles() {
            for (corner, index) in triangle.into_iter().enumerate() {
                if let Some(sum) = sums.get_mut(&fan(index)) {
                    *sum += self.corner_normals(triangle)[corner];
                }
            }
        }
        let renewed = |(index, &old): (u32, &Vec3)| {
            sums.get(&fan(index)).and_then(|sum| sum.try_normalize()).map_or(old, |normal| normal.as_vec3())
        };
        self.normals = Some((0..).zip(old).map(renewed).collect());
    }
}
