//! The methods of `Mesh` and `Texture`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use pleach::glam::UVec2;
use pleach::interop::guarded;
use pleach::{Edge, GeometryError, MeshBuilder, Sampler, Topology, primitives};
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use crate::error::{OrRaise, invalid};
use crate::handles::{Mesh, Texture};
use crate::values::Any;
use crate::values::arrays::{
    N, array, as_array, bounds_array, colors as colors_of, integers, pixels, point, points, points_array,
    rows,
};

fn made(
    py: Python<'_>,
    make: impl FnOnce() -> Result<Arc<pleach::Mesh>, GeometryError> + Send,
) -> PyResult<Mesh> {
    py.detach(|| guarded(|| Ok(make()?))).or_raise().map(Mesh)
}

fn builder(topology: Topology, vertices: &Any<'_>, colors: Option<&Any<'_>>) -> PyResult<MeshBuilder> {
    let builder = MeshBuilder::from_f64(topology, &points(vertices, "vertices")?);
    Ok(colors.map(|own| colors_of(own, "colors")).transpose()?.into_iter().fold(builder, MeshBuilder::colors))
}

fn hash_of(stamp: pleach::frame::Stamp) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(stamp)
}

#[pymethods]
impl Mesh {
    #[new]
    #[pyo3(signature = (vertices, triangles, *, face_ids=None, edges=None, normals=None, colors=None, uvs=None, crease_degrees=None))]
    fn new(
        py: Python<'_>,
        vertices: &Any<'_>,
        triangles: &Any<'_>,
        face_ids: Option<&Any<'_>>,
        edges: Option<&Bound<'_, PyMapping>>,
        normals: Option<&Any<'_>>,
        colors: Option<&Any<'_>>,
        uvs: Option<&Any<'_>>,
        crease_degrees: Option<f64>,
    ) -> PyResult<Self> {
        let mut mesh = builder(Topology::Triangles, vertices, colors)?;
        let indices = integers(triangles, "triangles", &[N, 3])?;
        mesh = match face_ids {
            Some(ids) => mesh
                .triangles_with_face_ids(indices.as_chunks().0, &integers(ids, "face_ids", &[N])?)
                .or_raise()?,
            None => mesh.indices(indices),
        };
        if let Some(edges) = edges {
            let edge = |entry: Any<'_>| {
                let (id, indices): (u64, Any<'_>) = entry.extract()?;
                Ok(Edge { id, indices: integers(&indices, "the indices of an edge", &[N])? })
            };
            mesh = mesh.edges(edges.items()?.iter().map(edge).collect::<PyResult<_>>()?);
        }
        if let Some(uvs) = uvs {
            mesh = mesh.uvs(pixels(uvs, "uvs")?.iter().map(|uv| uv.as_vec2()).collect());
        }
        mesh = match (normals, crease_degrees) {
            (Some(_), Some(_)) => return Err(invalid("give normals or crease_degrees, and not both")),
            (Some(normals), None) => {
                mesh.normals(points(normals, "normals")?.iter().map(|normal| normal.as_vec3()).collect())
            }
            (None, Some(degrees)) => mesh.creased_normals(degrees.to_radians()),
            (None, None) => mesh,
        };
        made(py, || mesh.build())
    }

    /// A mesh of lines. `lines` is m×2 indices of vertices.
    #[staticmethod]
    #[pyo3(signature = (vertices, lines, *, colors=None))]
    fn of_lines(
        py: Python<'_>,
        vertices: &Any<'_>,
        lines: &Any<'_>,
        colors: Option<&Any<'_>>,
    ) -> PyResult<Self> {
        let mesh = builder(Topology::Lines, vertices, colors)?.indices(integers(lines, "lines", &[N, 2])?);
        made(py, || mesh.build())
    }

    /// A point cloud.
    #[staticmethod]
    #[pyo3(signature = (vertices, *, colors=None))]
    fn of_points(py: Python<'_>, vertices: &Any<'_>, colors: Option<&Any<'_>>) -> PyResult<Self> {
        let mesh = builder(Topology::Points, vertices, colors)?;
        made(py, || mesh.build())
    }

    /// A box around the origin. Its faces 0 to 5 point along −x, +x, −y, +y, −z and +z.
    #[staticmethod]
    #[pyo3(name = "box")]
    fn cuboid(py: Python<'_>, size: &Any<'_>) -> PyResult<Self> {
        let size = point(size, "size")?;
        made(py, || primitives::cuboid(size))
    }

    /// A cylinder about z, around the origin.
    #[staticmethod]
    #[pyo3(signature = (radius, height, slices=32))]
    fn cylinder(py: Python<'_>, radius: f64, height: f64, slices: u32) -> PyResult<Self> {
        made(py, || primitives::cylinder(radius, height, slices))
    }

    /// A cone about z, with its base on the origin.
    #[staticmethod]
    #[pyo3(signature = (radius, height, slices=32))]
    fn cone(py: Python<'_>, radius: f64, height: f64, slices: u32) -> PyResult<Self> {
        made(py, || primitives::cone(radius, height, slices))
    }

    /// A sphere around the origin.
    #[staticmethod]
    #[pyo3(signature = (radius, slices=32))]
    fn sphere(py: Python<'_>, radius: f64, slices: u32) -> PyResult<Self> {
        made(py, || primitives::sphere(radius, slices))
    }

    /// A torus about z, around the origin.
    #[staticmethod]
    #[pyo3(signature = (radius, tube_radius, slices=32))]
    fn torus(py: Python<'_>, radius: f64, tube_radius: f64, slices: u32) -> PyResult<Self> {
        made(py, || primitives::torus(radius, tube_radius, slices))
    }

    /// A copy of the n×3 positions.
    #[getter]
    fn vertices<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        points_array(py, self.0.offsets().iter().map(|offset| self.0.origin() + offset.as_dvec3()))
    }

    /// A copy of the m×3 indices. A mesh of lines or points has none.
    #[getter]
    fn triangles<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let count = self.0.triangle_count();
        array(py, &self.0.indices()[..3 * count], &[count, 3])
    }

    /// A copy of the m×2 indices. A mesh of triangles or points has none.
    #[getter]
    fn lines<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let count = if self.0.topology() == Topology::Lines { self.0.element_count() } else { 0 };
        array(py, &self.0.indices()[..2 * count], &[count, 2])
    }

    /// The id of each triangle's face, as given or as traced. A triangle that has no face gives 2⁶⁴ − 1.
    #[getter]
    fn face_ids<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let triangles = 0..self.0.triangle_count() as u32;
        let ids = py.detach(|| {
            Vec::from_iter(triangles.map(|triangle| self.0.subshapes().face_of(triangle).unwrap_or(u64::MAX)))
        });
        array(py, &ids, &[ids.len()])
    }

    /// A copy of the n×3 normals, if there are any.
    #[getter]
    fn normals<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        self.0.normals().map(|all| points_array(py, all.iter().map(|normal| normal.as_dvec3()))).transpose()
    }

    /// A copy of the n×4 sRGB bytes of the vertices, if they have colours.
    #[getter]
    fn colors<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        self.0.colors().map(|all| rows(py, all.iter().map(|color| color.to_srgb8()))).transpose()
    }

    /// The least and the greatest corner of the bounding box.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        bounds_array(py, self.0.bounds().aabb())
    }

    /// Whether the mesh has the exact geometry of a solid, as one from STEP does.
    #[getter]
    fn is_exact(&self) -> bool {
        self.0.exact().is_some()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.stamp() == other.0.stamp()
    }

    fn __hash__(&self) -> u64 {
        hash_of(self.0.stamp())
    }

    fn __repr__(&self) -> String {
        let elements = format!("{:?}", self.0.topology()).to_lowercase();
        format!("<pleach.Mesh of {} {elements}>", self.0.element_count())
    }
}

#[pymethods]
impl Texture {
    #[new]
    fn new(pixels: &Any<'_>) -> PyResult<Self> {
        let (pixels, shape, _) = as_array(pixels, "pixels")?;
        let width = if shape.last() == Some(&3) { 3 } else { 4 };
        let bytes: Vec<u8> = integers(&pixels, "pixels", &[N, N, width])?;
        let rgba = bytes
            .chunks(width)
            .flat_map(|texel| [0, 1, 2, 3].map(|at| texel.get(at).copied().unwrap_or(u8::MAX)))
            .collect();
        let size = UVec2::from(
            [1, 0].map(|axis| shape.get(axis).map_or(0, |&side| side.try_into().unwrap_or(u32::MAX))),
        );
        pleach::Texture::new(size, rgba, Sampler::default()).or_raise().map(Self)
    }

    /// A copy of the h×w×4 bytes.
    #[getter]
    fn pixels<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let image = self.0.image();
        array(py, &image.rgba, &[image.size.y as usize, image.size.x as usize, 4])
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.stamp() == other.0.stamp()
    }

    fn __hash__(&self) -> u64 {
        hash_of(self.0.stamp())
    }
}
