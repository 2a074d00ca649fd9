use std::ops::ControlFlow;
use std::sync::Arc;

#[cfg(feature = "step")]
use pleach_nurbs::Tolerance;
use pleach_scene::{Subset, Unit, UpAxis};

use crate::progress::ProgressCallback;

/// Options for [`export_with`](crate::export_with).
#[derive(Debug, Clone)]
#[must_use]
pub struct ExportOptions {
    pub(super) subset: Subset,
    pub(super) unit: Option<Unit>,
    pub(super) up_axis: Option<UpAxis>,
    pub(crate) is_text: bool,
    pub(crate) is_strict: bool,
    pub(super) has_attributes: bool,
    #[cfg(feature = "step")]
    pub(crate) tolerance: Option<Tolerance>,
    pub(super) max_instances: u64,
    pub(super) max_triangles: u64,
    pub(crate) on_progress: Option<ProgressCallback>,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            subset: Subset::MODEL,
            unit: None,
            up_axis: None,
            is_text: false,
            is_strict: false,
            has_attributes: false,
            #[cfg(feature = "step")]
            tolerance: None,
            max_instances: 2_000_000,
            max_triangles: 50_000_000,
            on_progress: None,
        }
    }
}

impl ExportOptions {
    /// Filters the links that are written. The default is links with [`Role::Model`](pleach_scene::Role::Model) on any
    /// layer.
    pub fn with_subset(self, subset: Subset) -> Self {
        Self { subset, ..self }
    }

    /// Scales the model to this unit of length. By default STL and 3MF are in millimetres, and STEP, OBJ and PLY in
    /// the scene's unit. glTF is always in metres.
    pub fn with_unit(self, unit: impl Into<Option<Unit>>) -> Self {
        Self { unit: unit.into(), ..self }
    }

    /// Rotates the model so that this axis is up. By default STEP and STL have z up, and OBJ and PLY keep the scene's
    /// up axis. glTF always has y up, and 3MF z.
    pub fn with_up_axis(self, up_axis: impl Into<Option<UpAxis>>) -> Self {
        Self { up_axis: up_axis.into(), ..self }
    }

    /// Writes ASCII instead of binary STL or PLY. ASCII STL is about five times as large, and stays precise far from
    /// the origin.
    #[doc(alias("ascii"))]
    pub fn with_text(self, is_text: bool) -> Self {
        Self { is_text, ..self }
    }

    /// Meshes the solids that have a B-rep again, at this tolerance. An absolute tolerance is in the scene's unit. By
    /// default the scene's own meshes are written.
    #[cfg(feature = "step")]
    pub fn with_tolerance(self, tolerance: impl Into<Option<Tolerance>>) -> Self {
        Self { tolerance: tolerance.into(), ..self }
    }

    /// Writes the application's own attributes too, as user-defined properties in STEP and as `extras` in glTF. By
    /// default only the keys of [`metadata`](pleach_scene::metadata) leave the document.
    pub fn with_attributes(self, has_attributes: bool) -> Self {
        Self { has_attributes, ..self }
    }

    /// Makes an export that would give a warning fail as [`Lossy`](crate::ExportErrorKind::Lossy).
    pub fn with_strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// The most instances that an export may write, in formats that expand shared subtrees. The default is 2 million.
    pub fn with_max_instances(self, max_instances: u64) -> Self {
        Self { max_instances, ..self }
    }

    /// The most triangles, lines and points that an export may write. The default is 50 million.
    pub fn with_max_triangles(self, max_triangles: u64) -> Self {
        Self { max_triangles, ..self }
    }

    /// Sets a progress callback. The exporting thread calls `watch` with the fraction that is done, which rises from 0
    /// to 1 in at most about a thousand steps. If `watch` returns `Break`, the export ends as
    /// [`Cancelled`](crate::ExportErrorKind::Cancelled).
    #[doc(alias("cancel", "Message_ProgressIndicator"))]
    pub fn with_progress(self, watch: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(ProgressCallback(Arc::new(watch))), ..self }
    }
}
