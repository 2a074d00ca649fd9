use pleach::interop::Result;
use pleach::{Scene, SubshapeKind};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::calls::{detached, quick};
use crate::handles::{Document, Instance, Link, Node, Owned, Subshape};
use crate::values::Any;
use crate::values::arrays::{array, bounds_array, matrix_array, point_array};
use crate::values::attributes::attributes_of;
use crate::values::objects::Holder;
use crate::values::records::{material_record, record};

impl Instance {
    /// Reads the instance as it is now.
    pub(crate) fn read<T>(
        &self,
        py: Python<'_>,
        read: impl FnOnce(&Scene, &pleach::Instance) -> Result<T>,
    ) -> PyResult<T> {
        self.document.get().scene(py, |scene| read(scene, &scene.follow(&self.inner)?))
    }

    fn query<T: Send + 'static>(
        &self,
        py: Python<'_>,
        query: impl FnOnce(&Scene, &pleach::Instance) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (inner, shared) = (self.inner.clone(), &self.document.get().shared);
        // A script may ask about each of a million parts, and one part is not worth a thread.
        if self.read(py, |scene, own| Ok(scene.node(own.node())?.is_part()))? {
            return detached(py, shared, || {
                shared.read(|document| query(document.scene(), &document.scene().follow(&inner)?))
            });
        }
        self.document.get().query(py, None, move |scene, _| query(scene, &scene.follow(&inner)?))
    }

    fn subshapes(slf: &Bound<'_, Self>, kind: SubshapeKind) -> PyResult<Vec<Subshape>> {
        let all = slf.get().query(slf.py(), move |scene, own| Ok(scene.subshapes_of(own.node(), kind)?))?;
        Ok(all.into_iter().map(|inner| Subshape { instance: slf.clone().unbind(), inner }).collect())
    }

    fn subshape(slf: &Bound<'_, Self>, kind: SubshapeKind, id: u64, body: Option<u64>) -> PyResult<Subshape> {
        let inner = slf.get().read(slf.py(), |scene, instance| {
            let node = scene.node(instance.node())?;
            let of = |body| pleach::Subshape { body, kind, id };
            let mut bodies =
                node.bodies().iter().map(pleach::Body::id).filter(|own| body.is_none_or(|body| body == *own));
            let missing = pleach::SceneError::UnknownSubshape {
                part: instance.node(),
                subshape: of(body.unwrap_or(0)),
            };
            Ok(bodies.find(|&body| node.has_subshape(of(body))).map(of).ok_or(missing)?)
        })?;
        Ok(Subshape { instance: slf.clone().unbind(), inner })
    }

    /// The id is kept, so that a set or a dict of instances still works after their document is closed.
    pub(crate) fn id(&self, py: Python<'_>) -> PyResult<u64> {
        if let Some(id) = self.id.get() {
            return Ok(*id);
        }
        let shared = &self.document.get().shared;
        let id = quick(py, shared, || shared.id_of(&self.inner))?;
        Ok(*self.id.get_or_init(|| id))
    }
}

#[pymethods]
impl Instance {
    /// The document that the instance belongs to.
    #[getter(document)]
    fn get_document(&self, py: Python<'_>) -> Py<Document> {
        self.document.clone_ref(py)
    }

    /// What this is an instance of. An edit of this instance alone may give it another node.
    #[getter]
    fn node(&self, py: Python<'_>) -> PyResult<Node> {
        Ok(self.node_of(py, self.read(py, |_, own| Ok(own.node()))?))
    }

    /// The link that places the instance in its parent. The root has none.
    #[getter]
    fn link(&self, py: Python<'_>) -> PyResult<Option<Link>> {
        Ok(self.read(py, |_, own| Ok(own.link()))?.map(|id| self.link_of(py, id)))
    }

    /// The instance that contains this one. The root has none.
    #[getter]
    fn parent(&self, py: Python<'_>) -> PyResult<Option<Self>> {
        Ok(self.read(py, |_, own| Ok(own.parent().cloned()))?.map(|parent| self.instance_of(py, parent)))
    }

    /// The instances directly inside this one.
    #[getter]
    fn children(&self, py: Python<'_>) -> PyResult<Vec<Self>> {
        Ok(self
            .instances_of(py, self.read(py, |scene, own| Ok(Vec::from_iter(scene.child_instances(own)?)))?))
    }

    /// The name of its link or, if that has none, of its node.
    #[getter]
    fn name(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |scene, own| Ok(scene.instance_name(own)?.to_owned()))
    }

    /// The path that `Document.find` takes, such as "/Front axle/Left wheel/Bolt[2]".
    #[getter]
    fn path(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |scene, own| Ok(scene.path(own)?))
    }

    /// False while the instance is deleted, and after its document is closed.
    #[getter]
    fn is_alive(&self, py: Python<'_>) -> PyResult<bool> {
        let shared = &self.document.get().shared;
        quick(py, shared, || Ok(shared.read(|document| Ok(document.scene().follow(&self.inner)?)).is_ok()))
    }

    /// Whether neither the instance nor an ancestor is hidden in the document.
    #[getter]
    fn is_visible(&self, py: Python<'_>) -> PyResult<bool> {
        self.read(py, |scene, own| Ok(scene.look(own)?.visible))
    }

    /// The material that the instance is drawn with, or None if it has several or none.
    #[getter]
    fn material<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        let material = self.read(py, |scene, own| {
            let bodies = scene.node(own.node())?.bodies();
            let mut all = bodies
                .iter()
                .flat_map(|body| body.face_materials().map(|(_, id)| Some(id)).chain([body.material()]));
            let only = all.next().filter(|first| all.all(|other| other == *first)).flatten();
            Ok(scene.look(own)?.material.or(only).map(|id| scene.material(id).cloned()).transpose()?)
        })?;
        material.map(|own| material_record(py, &own)).transpose()
    }

    /// The 4×4 matrix that places the instance in its parent.
    #[getter]
    fn transform<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let link = self.read(py, |scene, own| {
            Ok(own.link().map(|id| scene.link(id).map(pleach::Link::transform)).transpose()?)
        })?;
        matrix_array(py, link.unwrap_or_default())
    }

    /// The 4×4 matrix that places the instance in the world.
    #[getter]
    fn world_transform<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        matrix_array(py, self.read(py, |scene, own| Ok(scene.world_transform(own)?))?)
    }

    /// The least and the greatest corner of the box around it in the world, without what is hidden in it. None if that leaves nothing.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        bounds_array(py, self.query(py, |scene, own| Ok(scene.tight_bounds(own)?))?)
    }

    /// The area of all its faces. It is exact for exact solids.
    #[getter]
    fn area(&self, py: Python<'_>) -> PyResult<f64> {
        self.query(py, |scene, own| Ok(scene.area(own)?))
    }

    /// The volume of its solids. It is exact for exact solids.
    #[getter]
    fn volume(&self, py: Python<'_>) -> PyResult<f64> {
        self.query(py, |scene, own| Ok(scene.volume(own)?))
    }

    /// The mass in kilograms, its centre and its inertia.
    ///
    /// Each solid needs the attribute "pleach:density" in kg/m³, and the document a unit. With `by_volume`, the density is one.
    #[pyo3(signature = (*, by_volume=false))]
    fn mass_properties<'py>(&self, py: Python<'py>, by_volume: bool) -> PyResult<Any<'py>> {
        let own = self.query(py, move |scene, own| {
            Ok(if by_volume { scene.volume_properties(own) } else { scene.mass_properties(own) }?)
        })?;
        let center = own.centroid().map(|center| point_array(py, center)).transpose()?;
        record(
            py,
            "MassProperties",
            (own.mass(), center, array(py, &own.inertia().to_cols_array(), &[3, 3])?, own.is_approximate()),
        )
    }

    /// The attributes of this instance alone. Its node and its link have their own.
    #[getter]
    fn attributes<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        attributes_of(py, self, Holder::Target((&self.inner).into()))
    }

    /// The faces of a part.
    #[getter]
    fn faces(slf: &Bound<'_, Self>) -> PyResult<Vec<Subshape>> {
        Self::subshapes(slf, SubshapeKind::Face)
    }

    /// The edges of a part.
    #[getter]
    fn edges(slf: &Bound<'_, Self>) -> PyResult<Vec<Subshape>> {
        Self::subshapes(slf, SubshapeKind::Edge)
    }

    /// The vertices of a part, which are the ends of its edges.
    #[getter]
    fn vertices(slf: &Bound<'_, Self>) -> PyResult<Vec<Subshape>> {
        Self::subshapes(slf, SubshapeKind::Vertex)
    }

    /// The face with this id, in the body with the id `body` or in the first that has it.
    #[pyo3(signature = (id, body=None))]
    fn face(slf: &Bound<'_, Self>, id: u64, body: Option<u64>) -> PyResult<Subshape> {
        Self::subshape(slf, SubshapeKind::Face, id, body)
    }

    /// The edge with this id, in the body with the id `body` or in the first that has it.
    #[pyo3(signature = (id, body=None))]
    fn edge(slf: &Bound<'_, Self>, id: u64, body: Option<u64>) -> PyResult<Subshape> {
        Self::subshape(slf, SubshapeKind::Edge, id, body)
    }

    /// The vertex with this id, in the body with the id `body` or in the first that has it.
    #[pyo3(signature = (id, body=None))]
    fn vertex(slf: &Bound<'_, Self>, id: u64, body: Option<u64>) -> PyResult<Subshape> {
        Self::subshape(slf, SubshapeKind::Vertex, id, body)
    }

    /// The instances of parts in this one, in the order of the tree. Hidden parts count, and construction geometry does not.
    pub(crate) fn parts(&self, py: Python<'_>) -> PyResult<Vec<Self>> {
        Ok(self.instances_of(py, self.query(py, |scene, own| Ok(scene.parts_in(own)?))?))
    }

    /// This instance and all inside it, each before its children.
    pub(crate) fn walk(&self, py: Python<'_>) -> PyResult<Vec<Self>> {
        Ok(self.instances_of(py, self.query(py, |scene, own| Ok(scene.instances_in(own)?))?))
    }

    pub(crate) fn __eq__(&self, py: Python<'_>, other: &Self) -> bool {
        let have_one_id = || matches!((self.id(py), other.id(py)), (Ok(own), Ok(other)) if own == other);
        self.inner == other.inner || self.document.is(&other.document) && have_one_id()
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<u64> {
        self.id(py)
    }

    pub(crate) fn __repr__(&self, py: Python<'_>) -> String {
        self.path(py).map_or("<pleach.Instance, dead>".into(), |path| format!("<pleach.Instance {path}>"))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.document)
    }
}
