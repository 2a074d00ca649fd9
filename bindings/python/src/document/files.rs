//! Making, opening, saving, exporting and closing documents.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pleach::interop::{self, Recover, SharedDocument, WeakDocument};
use pleach::nurbs::Tolerance;
use pleach::{ExportOptions, ImportOptions, Recovery, Scene};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pyo3::{PyTraverseError, PyVisit};

use crate::calls::{detached, long, quick};
use crate::error::{OrRaise, warn};
use crate::handles::{Callbacks, Document};
use crate::values::Any;
use crate::values::names::{named, optional};
use crate::values::objects::{followed, instances as instances_of, optional_instances};

/// The documents that this process has made, by the process's id, since a forked child must leave its parent's journals alone.
static OPEN: Mutex<Vec<(u32, WeakDocument)>> = Mutex::new(Vec::new());

impl Document {
    fn of(shared: SharedDocument, warnings: Vec<String>) -> Self {
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        if open.len() == open.capacity() {
            open.retain(|(_, document)| document.is_alive());
        }
        open.push((std::process::id(), shared.downgrade()));
        Self { shared, warnings, subscribers: Callbacks::default(), selected: Mutex::default() }
    }

    fn untitled(document: pleach::Document) -> Self {
        Self::of(SharedDocument::new(document), Vec::new())
    }
}

/// `chord` is a length, and the default is relative to the size of each solid.
fn tolerance_of(chord: Option<f64>, degrees: Option<f64>) -> PyResult<Tolerance> {
    let tolerance = chord.map_or(Ok(Tolerance::default()), Tolerance::absolute).or_raise()?;
    degrees.map_or(Ok(tolerance), |degrees| tolerance.with_angle(degrees.to_radians())).or_raise()
}

/// Serves `pleach.open`.
#[pyfunction]
pub(crate) fn open_file(
    py: Python<'_>,
    path: PathBuf,
    recover: Option<bool>,
    is_copy: bool,
    unit: Option<&str>,
    up: Option<&str>,
    tolerance: Option<f64>,
    angle_tolerance: Option<f64>,
    folders: Vec<PathBuf>,
    progress: Option<&Any<'_>>,
) -> PyResult<Document> {
    let options = ImportOptions::default().with_unit(optional(unit)?).with_up_axis(optional(up)?);
    let options = options.with_tolerance(tolerance_of(tolerance, angle_tolerance)?, None);
    let options = folders.into_iter().fold(options, ImportOptions::allowing_folder);
    let recover = recover.map_or(Recover::Ask, |recovers| if recovers { Recover::Yes } else { Recover::No });
    let (shared, warnings) = long(py, None, progress, move |progress| {
        let progress = progress.clone();
        let options = options.with_progress(move |fraction| progress.report(fraction));
        if is_copy { interop::load(&path, &options) } else { interop::open(&path, &options, recover) }
    })?;
    Ok(Document::of(shared, warnings))
}

/// A new document with the sample car, whose four wheels are one wheel.
#[pyfunction]
pub(crate) fn sample() -> Document {
    Document::untitled(pleach::Document::new(pleach::sample::car()))
}

/// The documents that a crash has left with unsaved work. `pleach.open` takes each path.
#[pyfunction]
pub(crate) fn abandoned() -> PyResult<Vec<PathBuf>> {
    Recovery::default().abandoned().or_raise()
}

/// Releases the documents that are still open when Python has ended, since it may never drop them.
pub(crate) extern "C" fn release_all() {
    let open = std::mem::take(&mut *OPEN.lock().unwrap_or_else(PoisonError::into_inner));
    let own = open.iter().filter(|(process, _)| *process == std::process::id());
    for document in own.filter_map(|(_, document)| document.upgrade()) {
        if let Some(_hold) = document.try_hold(Duration::ZERO) {
            _ = document.release();
        }
    }
}

#[pymethods]
impl Document {
    #[new]
    #[pyo3(signature = (*, unit=None, up="z"))]
    fn new(unit: Option<&str>, up: &str) -> PyResult<Self> {
        Ok(Self::untitled(pleach::Document::new(
            Scene::new().with_unit(optional(unit)?).with_up_axis(named(up)?),
        )))
    }

    /// An untitled document from the bytes of a .pleach file, with their history.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: Vec<u8>) -> PyResult<Self> {
        long(py, None, None, move |_| Ok(pleach::Document::read(&data[..])?)).map(Self::untitled)
    }

    /// The bytes of a .pleach file. Without `history`, they hold nothing that was deleted or is unused.
    #[pyo3(signature = (*, history=true))]
    fn to_bytes<'py>(&self, py: Python<'py>, history: bool) -> PyResult<Bound<'py, PyBytes>> {
        let snapshot =
            self.read(py, |document| Ok(if history { document.snapshot() } else { document.shared_copy() }))?;
        Ok(PyBytes::new(py, &long(py, None, None, move |_| Ok(snapshot.to_bytes()))?))
    }

    /// A new document with copies of these instances, where they are in the world.
    fn copy(slf: &Bound<'_, Self>, instances: &Any<'_>) -> PyResult<Self> {
        let instances = instances_of(slf, instances)?;
        let scene =
            slf.get().query(slf.py(), None, move |scene, _| Ok(scene.copy(followed(scene, &instances)?)?))?;
        Ok(Self::untitled(pleach::Document::new(scene)))
    }

    /// The document's .pleach file. An imported model has none until it is saved.
    #[getter]
    fn path(&self, py: Python<'_>) -> PyResult<Option<PathBuf>> {
        self.read(py, |document| Ok(document.path()))
    }

    /// What was left out or repaired when the file was read.
    #[getter(warnings)]
    fn get_warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    /// Whether the document has unsaved changes.
    #[getter]
    fn is_modified(&self, py: Python<'_>) -> PyResult<bool> {
        self.read(py, |document| Ok(document.is_modified()))
    }

    /// Why the journal has stopped, as on a full disk. Unsaved work would then not outlast a crash.
    #[getter]
    fn journal_error(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.read(py, |document| Ok(document.journal_error().map(|error| error.to_string())))
    }

    /// Saves the document with its history, to its own file.
    fn save(&self, py: Python<'_>) -> PyResult<()> {
        detached(py, &self.shared, || self.shared.write(|document| Ok(document.save()?)))
    }

    /// Saves the document with its history to a .pleach file, which becomes its own.
    fn save_as(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        detached(py, &self.shared, || self.shared.save_as(&path))
    }

    /// Writes the model, or some instances, in the format of the path's extension. Returns the files that were written.
    ///
    /// The formats are STEP, glTF, GLB, 3MF, STL, OBJ, PLY and .pleach. No export has the history or anything that was deleted.
    /// `unit` and `up` convert the model, `tolerance` meshes its exact solids again, `text` writes STL or PLY as text, and
    /// `attributes` also writes your own attributes. What the format cannot hold gives a `ModelWarning`.
    #[pyo3(signature = (path, instances=None, *, unit=None, up=None, tolerance=None, text=false, attributes=false, progress=None))]
    fn export(
        slf: &Bound<'_, Self>,
        path: PathBuf,
        instances: Option<&Any<'_>>,
        unit: Option<&str>,
        up: Option<&str>,
        tolerance: Option<f64>,
        text: bool,
        attributes: bool,
        progress: Option<&Any<'_>>,
    ) -> PyResult<Vec<PathBuf>> {
        let instances = optional_instances(slf, instances)?;
        let tolerance = tolerance.map(Tolerance::absolute).transpose().or_raise()?;
        let options = ExportOptions::default()
            .with_unit(optional(unit)?)
            .with_up_axis(optional(up)?)
            .with_tolerance(tolerance);
        let options = options.with_text(text).with_attributes(attributes);
        let shared = slf.get().shared.clone();
        let (files, warnings) = long(slf.py(), Some(&slf.get().shared), progress, move |progress| {
            let progress = progress.clone();
            shared.export(
                &path,
                instances.as_deref(),
                &options.with_progress(move |fraction| progress.report(fraction)),
            )
        })?;
        warn(slf.py(), &warnings).map(|()| files)
    }

    /// Meshes the exact solids again, to this greatest distance from their surfaces. This adds no undo step.
    #[pyo3(signature = (tolerance, *, angle_tolerance=None))]
    fn refine(&self, py: Python<'_>, tolerance: f64, angle_tolerance: Option<f64>) -> PyResult<()> {
        let tolerance = tolerance_of(Some(tolerance), angle_tolerance)?;
        let finer = self.query(py, None, move |scene, _| {
            pleach::nurbs::refinements(scene, tolerance)
                .map_err(|error| interop::Error::new(interop::ErrorCode::Refused, error))
        })?;
        detached(py, &self.shared, || self.shared.write(|document| Ok(document.refine(finer)?)))
    }

    /// Closes the document, and gives up its unsaved work and its journal. A second call does nothing.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        detached(py, &self.shared, || self.shared.close())?;
        self.__clear__();
        Ok(())
    }

    /// Whether the document has been closed.
    #[getter]
    fn is_closed(&self, py: Python<'_>) -> PyResult<bool> {
        quick(py, &self.shared, || Ok(self.shared.is_closed()))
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
        if kind.is_none() { self.close(py) } else { detached(py, &self.shared, || self.shared.release()) }
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.subscribers.traverse(&visit)
    }

    fn __clear__(&self) {
        self.subscribers.remove(|_| true);
    }
}
