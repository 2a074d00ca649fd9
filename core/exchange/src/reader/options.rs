use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

#[cfg(feature = "step")]
use pleach_nurbs::Tolerance;
use pleach_scene::{Unit, UpAxis};

use crate::progress::Watcher;

/// How [`import_with`](crate::import_with) and [`import_bytes`](crate::import_bytes) read a model.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct ImportOptions {
    pub(crate) unit: Option<Unit>,
    pub(crate) up_axis: Option<UpAxis>,
    pub(super) folders: Vec<PathBuf>,
    pub(super) watcher: Option<Watcher>,
    #[cfg(feature = "step")]
    pub(super) tolerance: (Tolerance, Option<Unit>),
}

impl ImportOptions {
    /// What the numbers measure in a file that does not say: STL, OBJ, PLY, or STEP without units. Nothing is scaled.
    pub fn with_unit(self, unit: impl Into<Option<Unit>>) -> Self {
        Self { unit: unit.into(), ..self }
    }

    /// Which way is up in STL, OBJ, PLY or STEP, if not y in OBJ and z in the others. Nothing is turned.
    pub fn with_up_axis(self, up_axis: impl Into<Option<UpAxis>>) -> Self {
        Self { up_axis: up_axis.into(), ..self }
    }

    /// How closely the triangles of a STEP file follow its surfaces. An absolute tolerance is in `unit`, or without one
    /// in the file's.
    #[cfg(feature = "step")]
    pub fn with_tolerance(self, tolerance: Tolerance, unit: impl Into<Option<Unit>>) -> Self {
        Self { tolerance: (tolerance, unit.into()), ..self }
    }

    /// Lets the model refer to files in this folder and below, as well as to those that were allowed already.
    pub fn allowing_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Has the importing thread call `watch` with the share that is done, which rises from 0 to 1 in at most about a
    /// thousand steps. During a long step it may hear the same share again. If it breaks, the import ends as
    /// [`Cancelled`](crate::ImportErrorKind::Cancelled).
    pub fn with_progress(self, watch: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Watcher(Arc::new(watch))), ..self }
    }
}
