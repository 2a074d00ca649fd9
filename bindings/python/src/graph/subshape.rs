use pleach::interop::SubshapeFacts;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::handles::{Instance, Subshape};
use crate::values::Any;
use crate::values::arrays::point_array;
use crate::values::attributes::attributes_of;
use crate::values::names::Named;
use crate::values::objects::Holder;

impl Subshape {
    fn geometry(&self, py: Python<'_>) -> PyResult<SubshapeFacts> {
        self.instance.get().read(py, |scene, part| SubshapeFacts::of(scene, part, self.inner))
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
