//! Edges and silhouettes: which lines a display mode draws over a run, and how they fade on small parts.

use std::sync::Arc;

use pleach_geometry::{LineKind, Mesh};
use pleach_scene::batching::Run;

use super::style::DisplayMode;
use crate::camera::{DepthRange, ViewProjection};

/// Edges would blacken a shaded part of few pixels. They gain a quarter of their opacity at each of these sizes in
/// pixels.
const FADE_STEP_PIXELS: [f64; 4] = [3.0, 8.0, 16.0, 28.0];
/// Above this screen-space error in pixels, edges would float off the LOD mesh.
const MAX_ERROR_WITH_EDGES: f64 = 4.0;
/// A line takes as long to draw as this many triangles.
const WORK_PER_LINE: usize = 6;

/// The line meshes that are drawn over one run, and their opacity in quarters.
pub(crate) struct EdgeLines<'a> {
    lines: [Option<&'a Arc<Mesh>>; 2],
    pub(crate) opacity_quarters: usize,
}

impl<'a> EdgeLines<'a> {
    /// `error` is the frame's screen-space error, in pixels.
    #[inline]
    pub(crate) fn of(run: &Run<'a>, projection: &ViewProjection<'_>, mode: DisplayMode, error: f64) -> Self {
        if mode == DisplayMode::Shaded
            || !run.has_edges
            || run.is_impostors()
            || (error > MAX_ERROR_WITH_EDGES && !mode.is_line_drawing())
        {
            return Self { lines: [None; 2], opacity_quarters: 0 };
        }
        if mode.is_line_drawing() {
            // Creases that simplification has made are not real edges, but a line drawing needs them as the LOD mesh's
            // outline.
            let source = run.whole();
            return Self {
                lines: [LineKind::Edges, LineKind::Silhouettes].map(|kind| kind.of(source)),
                opacity_quarters: 4,
            };
        }
        let to_view = projection.world_to_view * run.world;
        // Edges cost the same at any level of detail, so they fade sooner as the error grows.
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
