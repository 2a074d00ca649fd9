use pleach::glam::DVec3;
use pleach::{Anchor, EdgeShape, FaceShape, SubshapeKind};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::handles::{Instance, Subshape};
use crate::values::Any;
use crate::values::arrays::point_array;
use crate::values::attributes::attributes_of;
use crate::values::names::Named;
use crate::values::objects::Holder;

/// What faces, edges and vertices can tell. Each lacks some of it.
#[derive(Default)]
struct Geometry {
    shape: &'static str,
    area: Option<f64>,
    length: Option<f64>,
    radius: Option<f64>,
    origin: Option<DVec3>,
    direction: Option<DVec3>,
    is_concave: bool,
    is_approximate: bool,
}

impl Subshape {
    fn geometry(&self, py: Python<'_>) -> PyResult<Geometry> {
        self.instance.get().read(py, |scene, part| match self.inner.kind {
            SubshapeKind::Face => {
                let face = scene.face_geometry(part, self.inner)?;
                let (origin, direction) = match face.shape {
                    FaceShape::Plane { origin, normal } => (Some(origin), Some(normal)),
                    FaceShape::Sphere { center, .. } => (Some(center), None),
                    ref other => other.axis().unzip(),
                };
                let (shape, radius, area) = (face.shape.name(), face.shape.radius(), Some(face.area));
                let (is_concave, is_approximate) = (face.is_concave, face.is_approximate);
                Ok(Geometry {
                    shape,
                    area,
                    length: None,
                    radius,
                    origin,
                    direction,
                    is_concave,
                    is_approximate,
                })
            }
            SubshapeKind::Edge => {
                let edge = scene.edge_geometry(part, self.inner)?;
                let (origin, direction) = match edge.shape {
                    EdgeShape::Line { start, end } => (Some(start), (end - start).try_normalize()),
                    EdgeShape::Circle { center, axis, .. } => (Some(center), Some(axis)),
                    _ => (None, None),
                };
                let (shape, radius, length, is_approximate) =
                    (edge.shape.name(), edge.shape.radius(), Some(edge.length), edge.is_approximate);
                Ok(Geometry {
                    shape,
                    length,
                    radius,
                    origin,
                    direction,
                    is_approximate,
                    ..Geometry::default()
                })
            }
            SubshapeKind::Vertex => {
                let anchor = Anchor::in_middle(scene, part.clone(), Some(self.inner))?;
                Ok(Geometry {
                    shape: "point",
                    origin: anchor.position(scene),
                    is_approximate: anchor.is_approximate(scene),
                    ..Geometry::default()
                })
            }
        })
    }
}

#[pymethods]
impl Subshape {
    /// The part that this belongs to.
    #[getter(instance)]
    fn get_instance(&self, py: Python<'_>) -> Py<Instance> {
        self.instance.clone_ref(py)
    }

    /// "face", "edge" or "vertex".
    #[getter]
    fn kind(&self) -> &'static str {
        self.inner.kind.name()
    }

    /// The id, which is unique among those of its kind in its body.
    #[getter]
    fn id(&self) -> u64 {
        self.inner.id
    }

    /// The id of its body.
    #[getter]
    fn body(&self) -> u64 {
        self.inner.body
    }

    /// "plane", "cylinder", "cone", "sphere" or "torus"; "line" or "circle"; "point"; or "other".
    #[getter]
    fn shape(&self, py: Python<'_>) -> PyResult<&'static str> {
        Ok(self.geometry(py)?.shape)
    }

    /// The area of a face.
    #[getter]
    fn area(&self, py: Python<'_>) -> PyResult<Option<f64>> {
        Ok(self.geometry(py)?.area)
    }

    /// The length of an edge.
    #[getter]
    fn length(&self, py: Python<'_>) -> PyResult<Option<f64>> {
        Ok(self.geometry(py)?.length)
    }

    /// The radius of something round.
    #[getter]
    fn radius(&self, py: Python<'_>) -> PyResult<Option<f64>> {
        Ok(self.geometry(py)?.radius)
    }

    /// The diameter of something round.
    #[getter]
    fn diameter(&self, py: Python<'_>) -> PyResult<Option<f64>> {
        Ok(self.geometry(py)?.radius.map(|radius| 2.0 * radius))
    }

    /// The centre, a point of the axis or of the plane, the start of a line, or the place of a vertex.
    #[getter]
    fn origin<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        self.geometry(py)?.origin.map(|point| point_array(py, point)).transpose()
    }

    /// The direction of the axis or of a line, or the outward normal of a plane.
    #[getter]
    fn direction<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        self.geometry(py)?.direction.map(|point| point_array(py, point)).transpose()
    }

    /// Whether a round face is hollow, as a hole is.
    #[getter]
    fn is_concave(&self, py: Python<'_>) -> PyResult<bool> {
        Ok(self.geometry(py)?.is_concave)
    }

    /// Whether the geometry was fitted to a mesh, for lack of exact geometry.
    #[getter]
    fn is_approximate(&self, py: Python<'_>) -> PyResult<bool> {
        Ok(self.geometry(py)?.is_approximate)
    }

    /// The attributes that this has in all uses of its part.
    #[getter]
    fn attributes<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        attributes_of(py, self, Holder::Subshape(self.instance.get().inner.clone(), self.inner))
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> bool {
        self.inner == other.inner && self.instance.get().__eq__(py, other.instance.get())
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<u64> {
        Ok(self.instance.get().id(py)?.rotate_left(24) ^ self.inner.id)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<pleach.Subshape {} {} of {}>", self.kind(), self.inner.id, self.instance.get().__repr__(py))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.instance)
    }
}
