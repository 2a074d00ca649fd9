//! The results of picks and of clash checks.

use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::handles::{Document, Instance, Owned, Subshape};
use crate::values::Any;
use crate::values::arrays::{point_array, points_array};
use crate::values::names::Named;
use crate::values::records::reading_record;

/// Where a pick has met a part.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Hit {
    document: Py<Document>,
    inner: pleach::Hit,
}

/// Two parts that interfere, touch or come too close.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Clash {
    pub(crate) document: Py<Document>,
    pub(crate) inner: pleach::Clash,
}

impl Hit {
    pub(crate) fn new(py: Python<'_>, owner: &impl Owned, inner: pleach::Hit) -> Self {
        Self { document: owner.owner().clone_ref(py), inner }
    }

    fn followed(&self, scene: &pleach::Scene) -> Result<pleach::Hit, pleach::SceneError> {
        let mut hit = self.inner.clone();
        hit.instance = scene.follow(&hit.instance)?;
        Ok(hit)
    }
}

#[pymethods]
impl Hit {
    /// The instance of the part.
    #[getter]
    fn instance(&self, py: Python<'_>) -> Instance {
        self.document.instance_of(py, self.inner.instance.clone())
    }

    /// The point, in the world.
    #[getter]
    fn point<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        point_array(py, self.inner.point)
    }

    /// The surface's normal there.
    #[getter]
    fn normal<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        point_array(py, self.inner.normal)
    }

    /// The distance along the ray.
    #[getter]
    fn distance(&self) -> f64 {
        self.inner.distance
    }

    /// The index of the triangle in the mesh of its body.
    #[getter]
    fn triangle(&self) -> Option<u32> {
        self.inner.element
    }

    /// The edge or vertex that was picked, or else the face that was hit.
    #[getter]
    fn subshape(&self, py: Python<'_>) -> PyResult<Option<Subshape>> {
        let found = self.document.get().scene(py, |scene| {
            let hit = self.followed(scene)?;
            let part = scene.node(hit.instance.node())?;
            Ok(hit.subshape.or_else(|| hit.face(part)))
        })?;
        found.map(|subshape| self.document.subshape_of(py, self.inner.instance.clone(), subshape)).transpose()
    }

    /// The thickness of the solid's wall here, along the normal. None if this is no solid.
    fn wall_thickness<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        let (reading, unit) = self
            .document
            .get()
            .scene(py, |scene| Ok((pleach::wall_thickness(scene, &self.followed(scene)?)?, scene.unit())))?;
        reading.map(|reading| reading_record(py, &reading, unit)).transpose()
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<pleach.Hit on {} at {:.6}>", self.instance(py).__repr__(py), self.inner.point)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.document)
    }
}

#[pymethods]
impl Clash {
    /// "interference", "contact" or "clearance".
    #[getter]
    fn kind(&self) -> &'static str {
        self.inner.kind.name()
    }

    /// The two parts.
    #[getter]
    fn parts(&self, py: Python<'_>) -> (Instance, Instance) {
        self.inner.parts.clone().map(|part| self.document.instance_of(py, part)).into()
    }

    /// The least distance, which is 0 unless the kind is "clearance".
    #[getter]
    fn distance(&self) -> f64 {
        self.inner.distance
    }

    /// The closest point of each part. For an interference, both are one point inside the overlap.
    #[getter]
    fn points<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        points_array(py, self.inner.points)
    }

    /// Whether a mesh without exact geometry decided the result.
    #[getter]
    fn is_approximate(&self) -> bool {
        self.inner.is_approximate
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let (first, second) = self.parts(py);
        format!("<pleach.Clash: {} of {} and {}>", self.kind(), first.__repr__(py), second.__repr__(py))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.document)
    }
}
