//! `Edit`: an open transaction.

mod building;
mod data;
mod moving;
mod structure;

use pleach::interop::{Result, SharedTransaction};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::calls::{detached, quick};
use crate::handles::{Document, Owned};
use crate::values::Any;

/// An open transaction, from `Document.transaction`. Its edits show at once, and each is made whole or not at all.
///
/// A method that takes `instances` takes one or any number. Where an instance lies in a shared node, `scope="this_instance"`
/// changes it alone, and `scope="all_uses"` changes it in every use of that node. A transform is a 4×4 matrix or a translation.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Edit {
    document: Py<Document>,
    transaction: SharedTransaction,
}

impl Owned for Edit {
    fn owner(&self) -> &Py<Document> {
        &self.document
    }
}

impl Edit {
    pub(crate) fn new(document: Py<Document>, transaction: SharedTransaction) -> Self {
        Self { document, transaction }
    }

    fn edit<T: Send>(
        &self,
        py: Python<'_>,
        edit: impl FnOnce(&mut pleach::Edit<'_>) -> Result<T> + Send,
    ) -> PyResult<T> {
        detached(py, self.transaction.document(), || self.transaction.edit(edit))
    }
}

#[pymethods]
impl Edit {
    /// Makes the edits one undo step.
    fn commit(&self, py: Python<'_>) -> PyResult<()> {
        detached(py, self.transaction.document(), || self.transaction.commit())
    }

    /// Undoes the edits, and adds no step. It does nothing if the transaction has ended.
    fn roll_back(&self, py: Python<'_>) -> PyResult<()> {
        detached(py, self.transaction.document(), || self.transaction.roll_back())
    }

    /// Whether the transaction has not ended yet.
    #[getter]
    fn is_open(&self, py: Python<'_>) -> PyResult<bool> {
        quick(py, self.transaction.document(), || Ok(self.transaction.is_open()))
    }

    fn __enter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (kind, _exception, _traceback, /))]
    fn __exit__(
        &self,
        py: Python<'_>,
        kind: &Any<'_>,
        _exception: &Any<'_>,
        _traceback: &Any<'_>,
    ) -> PyResult<()> {
        match kind.is_none() {
            true if self.transaction.was_ended() => Ok(()),
            true => self.commit(py),
            false => self.roll_back(py),
        }
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.document)
    }
}

/// Edits that vanish in silence would look like a fault of Pleach.
impl Drop for Edit {
    fn drop(&mut self) {
        let is_open = self
            .transaction
            .document()
            .try_hold(std::time::Duration::ZERO)
            .is_some_and(|_| self.transaction.is_open());
        Python::try_attach(|py| {
            // An exception may be on its way, and must outlast the warning.
            let pending = PyErr::take(py);
            let category = py.get_type::<pyo3::exceptions::PyRuntimeWarning>();
            if is_open
                && let Err(error) = PyErr::warn(
                    py,
                    &category,
                    c"a transaction was rolled back, since it was never committed: use it in a `with` block",
                    1,
                )
            {
                error.write_unraisable(py, None);
            }
            pending.into_iter().for_each(|exception| exception.restore(py));
        });
    }
}
