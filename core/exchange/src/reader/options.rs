use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

#[cfg(feature = "step")]
use pleach_nurbs::Tolerance;
use pleach_scene::{Unit, UpAxis};

use super::side_files::Resolver;
use crate::progress::ProgressCallback;

/// Options for [`import_with`](crate::import_with) and [`import_bytes`](crate::import_bytes).
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct ImportOptions {
    pub(crate) unit: Option<Unit>,
    pub(crate) up_axis: Option<UpAxis>,
    pub(super) folders: Vec<PathBuf>,
    pub(super) resolver: Option<Resolver>,
    pub(super) on_progress: Option<ProgressCallback>,
    #[cfg(feature = "step")]
    pub(super) tolerance: (Tolerance, Option<Unit>),
}

impl ImportOptions {
    /// The unit of length for a file that states none: STL, OBJ, PLY, or STEP without units. Coordinates are not
    /// scaled.
    pub fn with_unit(self, unit: impl Into<Option<Unit>>) -> Self {
        Self { unit: unit.into(), ..self }
    }

    /// The up axis of an STL, OBJ, PLY or STEP file. The default is y for OBJ and z for the others. The model is not
    /// rotated.
    pub fn with_up_axis(self, up_axis: impl Into<Option<UpAxis>>) -> Self {
        Self { up_axis: up_axis.into(), ..self }
    }

    /// The tessellation tolerance (deflection) for STEP: how closely the triangles follow the surfaces. An absolute
    /// tolerance is in `unit`, or in the file's unit if `unit` is `None`.
    #[doc(alias("deflection", "tessellation"))]
    #[cfg(feature = "step")]
    pub fn with_tolerance(self, tolerance: Tolerance, unit: impl Into<Option<Unit>>) -> Self {
        Self { tolerance: (tolerance, unit.into()), ..self }
    }

    /// Allows side files, such as textures, to be read from this folder and below, in addition to the folders already
    /// allowed.
    pub fn allowing_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Gets side files from a function instead of from folders. It is called once for each file, with a path below the
    /// model's folder that has `/` between its names, such as `textures/wood.png`. A name that leads out of the folder is
    /// refused without a call.
    #[doc(alias("side files", "URI", "loader"))]
    pub fn with_resolver(
        self,
        read: impl Fn(&str) -> std::io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self { resolver: Some(Resolver(Arc::new(read))), ..self }
    }

    /// Sets a progress callback. The importing thread calls `watch` with the fraction that is done, which rises from 0
    /// to 1 in at most about a thousand steps. During a long step the same fraction may be repeated. If `watch` returns
    /// `Break`, the import ends as [`Cancelled`](crate::ImportErrorKind::Cancelled).
    #[doc(alias("cancel", "Message_ProgressIndicator"))]
    pub fn with_progress(self, watch: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(ProgressCallback(Arc::new(watch))), ..self }
    }
}
