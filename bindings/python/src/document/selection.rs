use std::sync::PoisonError;

use pleach::interop::Result;
use pleach::{Element, SceneError, SelectionMut};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};

use crate::calls::quick;
use crate::handles::{Document, Instance, Owned, Subshape};
use crate::values::Any;
use crate::values::objects::{element, followed_element, one_or_many};

/// The selected instances of a document, in order. It is live, and changing it adds no undo step.
///
/// Its methods take an instance, a face, an edge or a vertex, or any number of those.
#[pyclass(frozen, sequence, module = "pleach")]
pub(crate) struct Selection(Py<Document>);

type Subshapes = Vec<(pleach::Instance, pleach::Subshape)>;

impl Selection {
    fn select<T>(
        &self,
        py: Python<'_>,
        select: impl FnOnce(&mut SelectionMut<'_>) -> Result<T, SceneError>,
    ) -> PyResult<T> {
        let shared = &self.0.get().shared;
        quick(py, shared, || shared.select(|selection| Ok(select(selection)?)))
    }

    fn elements(&self, items: &Any<'_>) -> PyResult<Vec<Element>> {
        one_or_many(items, |item| element(&self.0, item))
    }

    fn split(&self, items: &Any<'_>) -> PyResult<(Vec<pleach::Instance>, Subshapes)> {
        let (shared, elements) = (&self.0.get().shared, self.elements(items)?);
        quick(items.py(), shared, || shared.split(&elements))
    }

    fn items<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let items = self.0.get().scene(py, |scene| Ok(Vec::from_iter(scene.selection().iter().cloned())))?;
        PyList::new(py, self.0.instances_of(py, items))
    }
}

#[pymethods]
impl Document {
    /// The selection. Assigning to this replaces it.
    #[getter]
    fn selection(slf: Py<Self>) -> Selection {
        Selection(slf)
    }

    #[setter]
    fn set_selection(slf: Py<Self>, items: &Any<'_>) -> PyResult<()> {
        Selection(slf).set(items)
    }
}

#[pymethods]
impl Selection {
    /// Selects only these.
    fn set(&self, items: &Any<'_>) -> PyResult<()> {
        let (shared, elements) = (&self.0.get().shared, self.elements(items)?);
        quick(items.py(), shared, || shared.set_selection(&elements))
    }

    /// Selects these too.
    fn add(&self, items: &Any<'_>) -> PyResult<()> {
        let (whole, subshapes) = self.split(items)?;
        self.select(items.py(), |own| own.add(whole).and_then(|()| own.add_subshapes(subshapes)))
    }

    /// Deselects these.
    fn remove(&self, items: &Any<'_>) -> PyResult<()> {
        let (whole, subshapes) = self.split(items)?;
        self.select(items.py(), |own| {
            own.remove(whole);
            own.remove_subshapes(subshapes)
        })
    }

    /// Selects those that are not selected, and deselects the others.
    fn toggle(&self, items: &Any<'_>) -> PyResult<()> {
        let (whole, subshapes) = self.split(items)?;
        self.select(items.py(), |own| own.toggle(whole).and_then(|()| own.toggle_subshapes(subshapes)))
    }

    /// Deselects everything.
    fn clear(&self, py: Python<'_>) -> PyResult<()> {
        self.select(py, |own| own.set(Vec::<pleach::Instance>::new()))
    }

    /// Selects what is not selected.
    fn invert(&self, py: Python<'_>) -> PyResult<()> {
        self.select(py, |own| own.invert())
    }

    /// Selects all other instances of the selected nodes too.
    fn select_all_uses(&self, py: Python<'_>) -> PyResult<()> {
        self.select(py, |own| own.select_all_uses())
    }

    /// The instance that was selected last.
    #[getter]
    fn active(&self, py: Python<'_>) -> PyResult<Option<Instance>> {
        Ok(self
            .0
            .get()
            .scene(py, |scene| Ok(scene.selection().active().cloned()))?
            .map(|own| self.0.instance_of(py, own)))
    }

    /// The selected faces, edges and vertices. Their parts are items of the selection.
    #[getter]
    fn subshapes(&self, py: Python<'_>) -> PyResult<Vec<Subshape>> {
        let all: Subshapes = self.0.get().scene(py, |scene| {
            let selection = scene.selection();
            Ok(selection
                .iter()
                .flat_map(|item| selection.subshapes(item).map(|own| (item.clone(), own)))
                .collect())
        })?;
        all.into_iter().map(|(item, own)| self.0.subshape_of(py, item, own)).collect()
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        self.0.get().scene(py, |scene| Ok(scene.selection().len()))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.items(py)?.try_iter()
    }

    fn __getitem__<'py>(&self, py: Python<'py>, index: &Any<'py>) -> PyResult<Any<'py>> {
        let Ok(index) = index.extract::<isize>() else { return self.items(py)?.into_any().get_item(index) };
        let item = self.0.get().scene(py, |scene| {
            let mut selected = self.0.get().selected.lock().unwrap_or_else(PoisonError::into_inner);
            selected.take_if(|(revision, _)| *revision != scene.revision());
            let (_, all) = selected
                .get_or_insert_with(|| (scene.revision(), scene.selection().iter().cloned().collect()));
            Ok(if index < 0 { all.len().checked_add_signed(index) } else { Some(index as usize) }
                .and_then(|at| all.get(at).cloned()))
        })?;
        self.0
            .instance_of(py, item.ok_or_else(|| PyIndexError::new_err("not so many are selected"))?)
            .into_bound_py_any(py)
    }

    fn __contains__(&self, item: &Any<'_>) -> PyResult<bool> {
        let Ok(own) = element(&self.0, item) else { return Ok(false) };
        self.0.get().scene(item.py(), |scene| {
            Ok(followed_element(scene, &own).is_ok_and(|Element { instance, subshape }| match subshape {
                Some(subshape) => scene.selection().contains_subshape(&instance, subshape),
                None => scene.selection().contains(&instance),
            }))
        })
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!(
            "<pleach.Selection: {}>",
            self.0.get().scene(py, |scene| Ok(scene.describe_selection())).as_deref().unwrap_or("closed")
        )
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.0)
    }
}
