use std::ops::ControlFlow;
use std::sync::Arc;

use pleach_scene::{Subset, Unit, UpAxis};

use crate::progress::Watcher;

/// How [`export_with`](crate::export_with) writes a scene.
#[derive(Debug, Clone)]
#[must_use]
pub struct ExportOptions {
    pub(super) subset: Subset,
    pub(super) unit: Option<Unit>,
    pub(super) up_axis: Option<UpAxis>,
    pub(crate) is_text: bool,
    pub(crate) is_strict: bool,
    pub(super) max_instances: u64,
    pub(super) max_triangles: u64,
    pub(crate) watcher: Option<Watcher>,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            subset: Subset::MODEL,
            unit: None,
            up_axis: None,
            is_text: false,
            is_strict: false,
            max_instances: 2_000_000,
            max_triangles: 50_000_000,
            watcher: None,
        }
    }
}

impl ExportOptions {
    /// Which links are written. By default, those with [`Role::Model`](pleach_scene::Role::Model) on any layer.
    pub fn with_subset(self, subset: Subset) -> Self {
        Self { subset, ..self }
    }

    /// Scales to this unit. Without one, STL and 3MF are in millimetres, and OBJ and PLY in the scene's unit. glTF is
    /// always in metres.
    pub fn with_unit(self, unit: impl Into<Option<Unit>>) -> Self {
        Self { unit: unit.into(), ..self }
    }

    /// Turns the model so that this axis is up. Without one, STL has z, and OBJ and PLY have the scene's. glTF always has
    /// y, and 3MF z.
    pub fn with_up_axis(self, up_axis: impl Into<Option<UpAxis>>) -> Self {
        Self { up_axis: up_axis.into(), ..self }
    }

    /// Writes STL or PLY as text. STL is then about five times as large, and stays precise far from the origin.
    pub fn with_text(self, is_text: bool) -> Self {
        Self { is_text, ..self }
    }

    /// Refuses an export that would give a warning, as [`Lossy`](crate::ExportErrorKind::Lossy).
    pub fn with_strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// How many instances a format may spell out before the export is refused. By default 2 million.
    pub fn with_max_instances(self, max_instances: u64) -> Self {
        Self { max_instances, ..self }
    }

    /// How many triangles, lines and points it may write. By default 50 million.
    pub fn with_max_triangles(self, max_triangles: u64) -> Self {
        Self { max_triangles, ..self }
    }

    /// Has the exporting thread call `watch` with the share that is done, which rises from 0 to 1 in at most about a
    /// thousand steps. If it breaks, the export ends as [`Cancelled`](crate::ExportErrorKind::Cancelled).
    pub fn with_progress(self, watch: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Watcher(Arc::new(watch))), ..self }
    }
}
