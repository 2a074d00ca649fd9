//! Which lines a display mode draws over a run.

use std::sync::Arc;

use pleach_geometry::{LineKind, Mesh};
use pleach_scene::batching::Run;

use super::style::DisplayMode;
use crate::camera::{DepthRange, ViewProjection};

/// Edges would blacken a shaded part of few pixels. They gain a quarter of their opacity at each of these sizes.
const FADE_STEP_PIXELS: [f64; 4] = [3.0, 8.0, 16.0, 28.0];
/// Past an error of so many pixels, edges would hang in the air.
const MAX_ERROR_WITH_EDGES: f64 = 4.0;
/// A line takes as long as this many triangles.
const WORK_PER_LINE: usize = 6;

/// The lines, and their quarters of opacity.
pub(crate) struct EdgeLines<'a> {
    lines: [Option<&'a Arc<Mesh>>; 2],
    pub(crate) opacity_quarters: usize,
}

impl<'a> EdgeLines<'a> {
    /// `error` is that of the frame, in pixels.
    #[inline]
    pub(crate) fn of(run: &Run<'a>, projection: &ViewProjection<'_>, mode: DisplayMode, error: f64) -> Self {
        if mode == DisplayMode::Shaded
            || run.is_impostors()
            || (error > MAX_ERROR_WITH_EDGES && !mode.is_line_drawing())
        {
            return Self { lines: [None; 2], opacity_quarters: 0 };
        }
        if mode.is_line_drawing() {
            // Creases that only simplifying has made are no edges, but a drawing needs them as its outline.
            let source = run.whole();
            return Self {
                lines: [LineKind::Edges, LineKind::Silhouettes].map(|kind| kind.of(source)),
                opacity_quarters: 4,
            };
        }
        let to_view = projection.world_to_view * run.world;
        // Edges cost as much at any error, so they fade the sooner the coarser the picture is.
        let pixels =
            projection.max_pixel_size(run.size, &run.aabb, &to_view, DepthRange::of(&run.aabb, &to_view))
                / error.max(1.0).powi(2);
        let opacity_quarters = FADE_STEP_PIXELS.iter().filter(|&&step| pixels >= step).count();
        let edges = if opacity_quarters > 0 { LineKind::Edges.of(run.mesh) } else { None };
        Self { lines: [edges, None], opacity_quarters }
    }

    pub(crate) fn meshes(&self) -> impl Iterator<Item = &'a Arc<Mesh>> + use<'a> {
        self.lines.into_iter().flatten()
    }

    /// As [`DrawCost::work`](pleach_scene::batching::DrawCost::work).
    pub(crate) fn work(&self, run: &Run<'_>) -> u64 {
        self.meshes().map(|mesh| (mesh.element_count() * run.slots.len() * WORK_PER_LINE) as u64).sum()
    }
}
