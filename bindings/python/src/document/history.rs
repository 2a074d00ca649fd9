//! Transactions, undo, and listening to changes.

use pleach::{HistoryLimit, Step};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::callbacks::call_back;
use crate::calls::{detached, quick};
use crate::edit::Edit;
use crate::handles::Document;
use crate::values::Any;
use crate::values::objects::wrong_type;
use crate::values::records::changes_record;

/// Lasts until it is cancelled or its document is closed, whether or not this object is kept.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Subscription {
    document: Py<Document>,
    id: u64,
}

fn name_of(step: &Step) -> String {
    step.name().to_owned()
}

impl Document {
    fn write<T: Send>(
        &self,
        py: Python<'_>,
        write: impl FnOnce(&mut pleach::Document) -> T + Send,
    ) -> PyResult<T> {
        detached(py, &self.shared, || self.shared.write(|document| Ok(write(document))))
    }
}

#[pymethods]
impl Document {
    /// Opens a transaction, whose edits become one undo step of this name.
    ///
    /// Use it in a `with` block, which commits it, or rolls it back on an exception.
    fn transaction(slf: &Bound<'_, Self>, name: &str) -> PyResult<Edit> {
        let shared = &slf.get().shared;
        Ok(Edit::new(slf.clone().unbind(), quick(slf.py(), shared, || shared.begin(name))?))
    }

    /// Undoes the last step and returns its name, or None if there is none.
    fn undo(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.write(py, |document| document.undo().map(name_of))
    }

    /// Redoes the last undone step and returns its name, or None if there is none.
    fn redo(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.write(py, |document| document.redo().map(name_of))
    }

    /// The names of the steps that can be undone, starting with the next.
    #[getter]
    fn undo_steps(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.read(py, |document| Ok(document.undo_steps().map(name_of).collect()))
    }

    /// The names of the steps that can be redone, starting with the next.
    #[getter]
    fn redo_steps(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.read(py, |document| Ok(document.redo_steps().map(name_of).collect()))
    }

    /// Undoes or redoes until so many steps can be undone.
    fn jump_to(&self, py: Python<'_>, undo_steps: usize) -> PyResult<()> {
        self.write(py, |document| document.jump_to(undo_steps))
    }

    /// Keeps at most so many steps, in so many bytes, from now on. The default is any number in 1 GiB.
    #[pyo3(signature = (*, steps=None, size=None))]
    fn limit_history(&self, py: Python<'_>, steps: Option<usize>, size: Option<usize>) -> PyResult<()> {
        let limit = steps.into_iter().fold(HistoryLimit::default(), HistoryLimit::with_steps);
        self.write(py, |document| {
            document.set_history_limit(size.into_iter().fold(limit, HistoryLimit::with_bytes))
        })
    }

    /// Drops the history, and with it all that was deleted. This cannot be undone.
    fn clear_history(&self, py: Python<'_>) -> PyResult<()> {
        self.write(py, pleach::Document::clear_deleted)
    }

    /// Calls `callback` with the `Changes` after each transaction, undo, drag or change of the selection.
    ///
    /// The callback runs on the thread that made the change, and may only read the document. Its exception is raised by the call
    /// that made the change, which stays.
    fn subscribe(slf: &Bound<'_, Self>, callback: Any<'_>) -> PyResult<Subscription> {
        if !callback.is_callable() {
            return Err(wrong_type(&callback, "a function"));
        }
        let own = slf.get();
        let id = own.subscribers.add(callback.unbind(), |callback| {
            let notify = move |changes: &pleach::Changes| {
                call_back(|py| {
                    callback
                        .upgrade()
                        .map_or(Ok(()), |own| own.call1(py, (changes_record(py, changes)?,)).map(drop))
                })
            };
            quick(slf.py(), &own.shared, || own.shared.subscribe(notify))
        })?;
        Ok(Subscription { document: slf.clone().unbind(), id })
    }
}

#[pymethods]
impl Subscription {
    /// Ends the subscription. A second call does nothing.
    fn cancel(&self, py: Python<'_>) -> PyResult<()> {
        let document = self.document.get();
        document.subscribers.remove(|id| id == self.id);
        quick(py, &document.shared, || {
            document.shared.unsubscribe(self.id);
            Ok(())
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.document)
    }
}
