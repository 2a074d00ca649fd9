//! The methods of nodes and links.

use pleach::Content;
use pleach::interop::Result;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::handles::{Instance, Link, Node, Owned};
use crate::values::Any;
use crate::values::arrays::matrix_array;
use crate::values::attributes::attributes_of;
use crate::values::names::Named;
use crate::values::objects::Holder;
use crate::values::records::{Body, camera_record, light_record};

impl Node {
    fn read<T>(&self, py: Python<'_>, read: impl FnOnce(&pleach::Node) -> T) -> PyResult<T> {
        self.document.get().scene(py, |scene| Ok(read(scene.node(self.id)?)))
    }

    fn links(
        &self,
        py: Python<'_>,
        read: impl FnOnce(&pleach::Scene) -> Result<Vec<pleach::LinkId>>,
    ) -> PyResult<Vec<Link>> {
        Ok(self.document.get().scene(py, read)?.into_iter().map(|id| self.link_of(py, id)).collect())
    }
}

#[pymethods]
impl Node {
    /// A number that is the same after undo and after saving. `Document.node` takes it.
    #[getter(id)]
    fn get_id(&self) -> u64 {
        self.id.to_u64()
    }

    /// The node's name.
    #[getter]
    fn name(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |node| node.name().to_owned())
    }

    /// "group", "part", "camera" or "light".
    #[getter]
    fn kind(&self, py: Python<'_>) -> PyResult<&'static str> {
        self.read(py, |node| match node.content() {
            Content::Part(_) => "part",
            Content::Camera(_) => "camera",
            Content::Light(_) => "light",
            _ => "group",
        })
    }

    /// The links from this group to its children.
    #[getter]
    fn children(&self, py: Python<'_>) -> PyResult<Vec<Link>> {
        self.links(py, |scene| Ok(scene.children(self.id)?.map(|(id, _)| id).collect()))
    }

    /// The links that place this node.
    #[getter]
    fn uses(&self, py: Python<'_>) -> PyResult<Vec<Link>> {
        self.links(py, |scene| Ok(scene.uses(self.id)?.map(|(id, _)| id).collect()))
    }

    /// All instances of this node.
    #[getter]
    fn instances(&self, py: Python<'_>) -> PyResult<Vec<Instance>> {
        Ok(self.instances_of(py, self.document.get().scene(py, |scene| Ok(scene.instances_of(self.id)?))?))
    }

    /// The number of its instances, without listing them.
    #[getter]
    fn instance_count(&self, py: Python<'_>) -> PyResult<u64> {
        self.document.get().scene(py, |scene| Ok(scene.instance_count(self.id)?))
    }

    /// The bodies of a part, in its own coordinates.
    #[getter]
    fn bodies<'py>(&self, py: Python<'py>) -> PyResult<Vec<Any<'py>>> {
        self.document
            .get()
            .scene(py, |scene| Body::read(scene, self.id))?
            .into_iter()
            .map(|body| body.into_record(py))
            .collect()
    }

    /// The camera of a camera node, in its own coordinates.
    #[getter]
    fn camera<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        let camera =
            self.read(
                py,
                |node| if let Content::Camera(camera) = node.content() { Some(*camera) } else { None },
            )?;
        camera.map(|camera| camera_record(py, camera)).transpose()
    }

    /// The light of a light node.
    #[getter]
    fn light<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        let light = self
            .read(py, |node| if let Content::Light(light) = node.content() { Some(*light) } else { None })?;
        light.map(|light| light_record(py, &light)).transpose()
    }

    /// The node's attributes, such as "pleach:part_number".
    #[getter]
    fn attributes<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        attributes_of(py, self, Holder::Target(self.id.into()))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.id == other.id && self.document.is(&other.document)
    }

    fn __hash__(&self) -> u64 {
        self.id.to_u64()
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!(
            "<pleach.Node {}{}>",
            self.id.to_u64(),
            self.name(py).map_or(", gone".into(), |name| format!(" {name:?}"))
        )
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.document)
    }
}

impl Link {
    fn read<T>(&self, py: Python<'_>, read: impl FnOnce(&pleach::Link) -> T) -> PyResult<T> {
        self.document.get().scene(py, |scene| Ok(read(scene.link(self.id)?)))
    }
}

#[pymethods]
impl Link {
    /// A number that is the same after undo and after saving. `Document.link` takes it.
    #[getter(id)]
    fn get_id(&self) -> u64 {
        self.id.to_u64()
    }

    /// The link's own name, which may be empty.
    #[getter]
    fn name(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |link| link.name().to_owned())
    }

    /// The group that holds the link.
    #[getter]
    fn parent(&self, py: Python<'_>) -> PyResult<Node> {
        Ok(self.node_of(py, self.read(py, pleach::Link::parent)?))
    }

    /// The node that the link places.
    #[getter]
    fn child(&self, py: Python<'_>) -> PyResult<Node> {
        Ok(self.node_of(py, self.read(py, pleach::Link::child)?))
    }

    /// The 4×4 matrix that places the child in the parent.
    #[getter]
    fn transform<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        matrix_array(py, self.read(py, pleach::Link::transform)?)
    }

    /// "model", "construction" or "annotation".
    #[getter]
    fn role(&self, py: Python<'_>) -> PyResult<&'static str> {
        self.read(py, |link| link.role().name())
    }

    /// A bit for each of the 64 layers that the link is in.
    #[getter]
    fn layers(&self, py: Python<'_>) -> PyResult<u64> {
        self.read(py, pleach::Link::layers)
    }

    /// The instances that the link places: one for each instance of its parent.
    #[getter]
    fn instances(&self, py: Python<'_>) -> PyResult<Vec<Instance>> {
        let all = self.document.get().scene(py, |scene| Ok(scene.instances_through(self.id)?))?;
        Ok(self.instances_of(py, all))
    }

    /// The link's attributes.
    #[getter]
    fn attributes<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        attributes_of(py, self, Holder::Target(self.id.into()))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.id == other.id && self.document.is(&other.document)
    }

    fn __hash__(&self) -> u64 {
        self.id.to_u64()
    }

    fn __repr__(&self) -> String {
        format!("<pleach.Link {}>", self.id.to_u64())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.document)
    }
}
