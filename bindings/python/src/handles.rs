//! The classes that refer to each other. Their methods are in `document`, `graph`, `mesh` and `view`.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use pleach::interop::{Error, ErrorCode, Result, SharedDocument, SharedView};
use pleach::{LinkId, NodeId, Scene};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::calls::{self, Progress};
use crate::error::raise;

/// A scene with its undo history and its file.
///
/// `Document()` is empty and untitled, and `pleach.open` reads a file. Leaving a `with` block closes the document. After an
/// exception, the unsaved work of a .pleach file is offered when that is next opened.
#[pyclass(frozen, weakref, module = "pleach")]
pub(crate) struct Document {
    pub(crate) shared: SharedDocument,
    pub(crate) warnings: Vec<String>,
    pub(crate) subscribers: Callbacks,
    /// The selection of one revision as a list, since the library's has no index.
    pub(crate) selected: Mutex<Option<(pleach::Revision, Vec<pleach::Instance>)>>,
}

/// One use of a node, as the user sees it: one of the twenty bolts of a car.
///
/// It stays the same instance through every edit, and is dead while it is deleted. Instances can be compared and hashed.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Instance {
    pub(crate) document: Py<Document>,
    pub(crate) inner: pleach::Instance,
    pub(crate) id: OnceLock<u64>,
}

/// A definition that all its uses share: a group, a part, a camera or a light.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Node {
    pub(crate) document: Py<Document>,
    pub(crate) id: NodeId,
}

/// Places a node in a group, with a transform.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Link {
    pub(crate) document: Py<Document>,
    pub(crate) id: LinkId,
}

/// A face, an edge or a vertex of one instance of a part. Its geometry is in world coordinates.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Subshape {
    pub(crate) instance: Py<Instance>,
    pub(crate) inner: pleach::Subshape,
}

/// A camera on a document, with input, picking and overlays. It needs no window.
///
/// `size` is in device pixels. All other pixels are logical ones, from the top left.
#[pyclass(frozen, weakref, module = "pleach")]
pub(crate) struct View {
    pub(crate) document: Py<Document>,
    pub(crate) shared: SharedView,
    pub(crate) tools: Callbacks,
    pub(crate) waker: Callbacks,
}

/// Triangles, lines or points, which cannot be changed. Any number of parts can share a mesh.
///
/// `vertices` is n×3, and `triangles` is m×3 and counter-clockwise from outside. `face_ids` has the id of each triangle's face,
/// which picks and the selection then report, and the mesh has its triangles sorted by face. `edges` maps the id of each edge to
/// the indices of its polyline. Pleach traces the faces and edges that it is not given.
///
/// `normals`, `colors` and `uvs` are for each vertex. Without normals, a mesh is shaded flat, unless `crease_degrees` is given. It
/// is then smooth but for sharper creases, where vertices are split.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Mesh(pub(crate) Arc<pleach::Mesh>);

/// The image of a material, from h×w×4 or h×w×3 sRGB bytes. The texture coordinate (0, 0) is its top left corner.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Texture(pub(crate) Arc<pleach::Texture>);

/// Python objects that the library calls. The library holds them weakly, so that the garbage collector sees all their owners.
#[derive(Default)]
pub(crate) struct Callbacks(Mutex<Vec<(u64, Arc<Py<PyAny>>)>>);

impl Callbacks {
    /// Keeps the object under the id that `register` returns.
    pub(crate) fn add(
        &self,
        object: Py<PyAny>,
        register: impl FnOnce(Weak<Py<PyAny>>) -> PyResult<u64>,
    ) -> PyResult<u64> {
        let object = Arc::new(object);
        let id = register(Arc::downgrade(&object))?;
        self.lock().push((id, object));
        Ok(id)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lock().is_empty()
    }

    pub(crate) fn id_of(&self, object: &Bound<'_, PyAny>) -> Option<u64> {
        self.lock().iter().find(|(_, own)| own.is(object)).map(|(id, _)| *id)
    }

    /// The objects are dropped after the lock, since that may run Python code.
    pub(crate) fn remove(&self, is_removed: impl Fn(u64) -> bool) {
        let removed = Vec::from_iter(self.lock().extract_if(.., |(id, _)| is_removed(*id)));
        drop(removed);
    }

    pub(crate) fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.0.try_lock().iter().flat_map(|all| all.iter()).try_for_each(|(_, object)| visit.call(&**object))
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, Vec<(u64, Arc<Py<PyAny>>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Document {
    pub(crate) fn read<T>(
        &self,
        py: Python<'_>,
        read: impl FnOnce(&pleach::Document) -> Result<T>,
    ) -> PyResult<T> {
        calls::quick(py, &self.shared, || self.shared.read(read))
    }

    pub(crate) fn scene<T>(&self, py: Python<'_>, read: impl FnOnce(&Scene) -> Result<T>) -> PyResult<T> {
        self.read(py, |document| read(document.scene()))
    }

    /// A query that may take long.
    pub(crate) fn query<T: Send + 'static>(
        &self,
        py: Python<'_>,
        on_progress: Option<&Bound<'_, PyAny>>,
        query: impl FnOnce(&Scene, &Progress) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let shared = self.shared.clone();
        calls::long(py, Some(&self.shared), on_progress, move |progress| {
            shared.read(|document| query(document.scene(), progress))
        })
    }
}

/// What belongs to a document, and so can wrap that document's other objects and check the caller's.
pub(crate) trait Owned {
    fn owner(&self) -> &Py<Document>;

    fn instance_of(&self, py: Python<'_>, inner: pleach::Instance) -> Instance {
        Instance { document: self.owner().clone_ref(py), inner, id: OnceLock::new() }
    }

    fn instances_of(&self, py: Python<'_>, all: impl IntoIterator<Item = pleach::Instance>) -> Vec<Instance> {
        all.into_iter().map(|inner| self.instance_of(py, inner)).collect()
    }

    fn node_of(&self, py: Python<'_>, id: NodeId) -> Node {
        Node { document: self.owner().clone_ref(py), id }
    }

    fn link_of(&self, py: Python<'_>, id: LinkId) -> Link {
        Link { document: self.owner().clone_ref(py), id }
    }

    fn subshape_of(
        &self,
        py: Python<'_>,
        instance: pleach::Instance,
        inner: pleach::Subshape,
    ) -> PyResult<Subshape> {
        Ok(Subshape { instance: Py::new(py, self.instance_of(py, instance))?, inner })
    }

    /// Refuses an object of another document, whose ids would name something else here.
    fn own<'a, T: Owned>(&self, other: &'a T) -> PyResult<&'a T> {
        let foreign = || raise(Error::new(ErrorCode::Foreign, "the object belongs to another document"));
        self.owner().is(other.owner()).then_some(other).ok_or_else(foreign)
    }
}

macro_rules! owned {
    ($($class:ident),*) => {$(
        impl Owned for $class {
            fn owner(&self) -> &Py<Document> {
                &self.document
            }
        }
    )*};
}
owned!(Instance, Node, Link, View);

impl Owned for Py<Document> {
    fn owner(&self) -> &Py<Document> {
        self
    }
}

impl Owned for Bound<'_, Document> {
    fn owner(&self) -> &Py<Document> {
        self.as_unbound()
    }
}

impl Owned for Subshape {
    fn owner(&self) -> &Py<Document> {
        &self.instance.get().document
    }
}

/// These cannot be changed, so a copy is the object itself. `dataclasses.asdict` copies all that it finds.
macro_rules! copied_as_itself {
    ($($class:ident),*) => {$(
        #[pymethods]
        impl $class {
            fn __copy__(slf: Py<Self>) -> Py<Self> {
                slf
            }

            #[pyo3(signature = (_memo, /))]
            fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
                slf
            }
        }
    )*};
}
copied_as_itself!(Instance, Node, Link, Subshape, Mesh, Texture);
