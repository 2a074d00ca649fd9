//! The methods of `Document`.

mod analysis;
mod files;
mod history;
mod picking;
mod selection;

use pleach::interop::{Error, ErrorCode};
use pleach::{LinkId, NodeId, Target};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::OrRaise;
use crate::handles::{Document, Instance, Link, Node, Owned};
use crate::values::Any;
use crate::values::arrays::{array, matrix_rows};
use crate::values::attributes::attributes_of;
use crate::values::names::Named;
use crate::values::objects::{self, Holder};

pub(crate) use files::{abandoned, open_file, release_all, sample};
pub(crate) use history::Subscription;
pub(crate) use picking::Hits;
pub(crate) use selection::Selection;

fn no_such_id() -> Error {
    Error::new(ErrorCode::NotFound, "no id is 0")
}

#[pymethods]
impl Document {
    /// The unit of length, if the document has one.
    #[getter]
    fn unit(&self, py: Python<'_>) -> PyResult<Option<&'static str>> {
        self.scene(py, |scene| Ok(scene.unit().map(Named::name)))
    }

    /// The axis that points up.
    #[getter]
    fn up(&self, py: Python<'_>) -> PyResult<&'static str> {
        self.scene(py, |scene| Ok(scene.up_axis().name()))
    }

    /// The instance that contains all others.
    #[getter]
    fn root(slf: &Bound<'_, Self>) -> PyResult<Instance> {
        Ok(slf.instance_of(slf.py(), slf.get().scene(slf.py(), |scene| Ok(scene.root_instance().clone()))?))
    }

    /// The attributes of the document itself.
    #[getter]
    fn attributes<'py>(slf: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        attributes_of(slf.py(), slf, Holder::Target(Target::Document))
    }

    /// The names of the saved views.
    #[getter]
    fn saved_views(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.scene(py, |scene| Ok(scene.saved_views().map(|(_, view)| view.name.clone()).collect()))
    }

    /// The instance at a path, such as "/Front axle/Left wheel/Bolt[2]".
    fn find(slf: &Bound<'_, Self>, path: &str) -> PyResult<Instance> {
        Ok(slf.instance_of(slf.py(), slf.get().scene(slf.py(), |scene| Ok(scene.find(path)?))?))
    }

    /// The instances of all parts, in the order of the tree. Hidden parts count, and construction geometry does not.
    fn parts(slf: &Bound<'_, Self>) -> PyResult<Vec<Instance>> {
        Self::root(slf)?.parts(slf.py())
    }

    /// All instances, each before its children.
    fn walk(slf: &Bound<'_, Self>) -> PyResult<Vec<Instance>> {
        Self::root(slf)?.walk(slf.py())
    }

    /// All nodes, each once however often it is used.
    fn nodes(slf: &Bound<'_, Self>) -> PyResult<Vec<Node>> {
        let mut ids =
            slf.get().scene(slf.py(), |scene| Ok(Vec::from_iter(scene.nodes().map(|(id, _)| id))))?;
        ids.sort();
        Ok(ids.into_iter().map(|id| slf.node_of(slf.py(), id)).collect())
    }

    /// The node with this id.
    fn node(slf: &Bound<'_, Self>, id: u64) -> PyResult<Node> {
        let id = NodeId::from_u64(id).ok_or_else(no_such_id).or_raise()?;
        slf.get().scene(slf.py(), |scene| Ok(scene.node(id).map(|_| slf.node_of(slf.py(), id))?))
    }

    /// The link with this id.
    fn link(slf: &Bound<'_, Self>, id: u64) -> PyResult<Link> {
        let id = LinkId::from_u64(id).ok_or_else(no_such_id).or_raise()?;
        slf.get().scene(slf.py(), |scene| Ok(scene.link(id).map(|_| slf.link_of(slf.py(), id))?))
    }

    /// The n×4×4 matrices that place these instances in the world.
    fn world_transforms<'py>(slf: &Bound<'py, Self>, instances: &Any<'_>) -> PyResult<Any<'py>> {
        let instances = objects::instances(slf, instances)?;
        let all = slf.get().scene(slf.py(), |scene| {
            let matrix = |own| Ok(matrix_rows(scene.world_transform(&scene.follow(own)?)?));
            instances.iter().map(matrix).collect::<Result<Vec<_>, Error>>()
        })?;
        array(slf.py(), all.as_flattened(), &[all.len(), 4, 4])
    }

    /// Gives a notebook the viewer of `pleach.notebook`.
    #[pyo3(signature = (**_options))]
    fn _repr_mimebundle_<'py>(
        slf: &Bound<'py, Self>,
        _options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Any<'py>> {
        slf.py().import("pleach._showing")?.call_method1("mime_bundle", (slf,))
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let described = self.read(py, |document| {
            let name = document
                .path()
                .or(document.source())
                .map_or("untitled".into(), |path| path.display().to_string());
            Ok(format!("{name}, {} parts", document.scene().counts(document.scene().root())?.placed_parts))
        });
        format!("<pleach.Document {}>", described.as_deref().unwrap_or("closed"))
    }
}
