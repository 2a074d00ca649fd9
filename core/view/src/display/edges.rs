//! Which lines a display mode draws over a run.

use std::sync::Arc;

use pleach_geometry::{LineKind, Mesh};
use pleach_scene::batching::Run;

use super::style::DisplayMode;
use crate::camera::{Depths, Optics};

/// Edges would blacken a shaded part of few pixels. They gain a quarter of their opacity at each of these sizes.
const FADE_STEPS: [f64; 4] = [3.0, 8.0, 16.0, 28.0];
/// Past an error of so many pixels, edges would hang in the air.
const COARSEST_EDGED: f64 = 4.0;
/// A line takes as long as this many triangles.
const WORK_OF_A_LINE: usize = 6;

/// The lines, and their quarters of opacity.
pub(crate) struct Inking<'a> {
    lines: [Option<&'a Arc<Mesh>>; 2],
    pub(crate) quarters: usize,
}

impl<'a> Inking<'a> {
    /// `error` is that of the frame, in pixels.
    #[inline]
    pub(crate) fn of(run: &Run<'a>, optics: &Optics<'_>, mode: DisplayMode, error: f64) -> Self {
        if mode == DisplayMode::Shaded || run.is_impostors() || (error > COARSEST_EDGED && !mode.is_drawing())
        {
            return Self { lines: [None; 2], quarters: 0 };
        }
        if mode.is_drawing() {
            // Creases that only simplifying has made are no edges, but a drawing needs them as its outline.
            let traced = run.whole();
            return Self {
                lines: [LineKind::Edges, LineKind::Silhouettes].map(|kind| kind.of(traced)),
                quarters: 4,
            };
        }
        let to_view = optics.world_to_view * run.world;
        // Edges cost as much at any error, so they fade the sooner the coarser the picture is.
        let pixels = optics.pixels_across(run.size, &run.aabb, &to_view, Depths::of(&run.aabb, &to_view))
            / error.max(1.0).powi(2);
        let quarters = FADE_STEPS.iter().filter(|&&step| pixels >= step).count();
        Self { lines: [(quarters > 0).then(|| LineKind::Edges.of(run.mesh)).flatten(), None], quarters }
    }

    pub(crate) fn meshes(&self) -> impl Iterator<Item = &'a Arc<Mesh>> + use<'a> {
        self.lines.into_iter().flatten()
    }

    /// As [`DrawCost::work`](pleach_scene::batching::DrawCost::work).
    pub(crate) fn work(&self, run: &Run<'_>) -> u64 {
        self.meshes().map(|mesh| (mesh.element_count() * run.slots.len() * WORK_OF_A_LINE) as u64).sum()
    }
}
