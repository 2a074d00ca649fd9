use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::weld::Welder;
use super::{Mesh, MeshBuilder};
use crate::GeometryError;

impl Mesh {
    /// A copy in which these vertices are transformed, together with all that lie in the same places, so that
    /// the surface does not tear along a crease.
    ///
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
        let mut mesh = MeshBuilder::from_offsets(self.topology, self.origin, offsets)
            .indices(self.indices.clone())
            .attributes(self.normals.clone(), self.colors.clone(), self.uvs.clone())
            .faces(self.faces.clone())
            .edges(self.edges.clone())
            .vertices(self.vertices.clone())
            .build()?;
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
