//! Edges and silhouettes: which lines a display mode draws over a run, and how they fade on small parts.

use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Fetcher, LineKind, Mesh, Topology};
use pleach_scene::batching::Run;

use super::style::DisplayMode;
use crate::camera::{DepthRange, ViewProjection};

/// Edges would blacken a shaded part of few pixels. They gain a quarter of their opacity at each of these sizes in
/// pixels.
const FADE_STEP_PIXELS: [f64; 4] = [3.0, 8.0, 16.0, 28.0];
/// Above this screen-space error in pixels, edges would float off the LOD mesh.
const MAX_ERROR_WITH_EDGES: f64 = 4.0;
/// A tangent edge is no edge of the real part, and only tells where a face ends.
const TANGENT_OPACITY_SIXTEENTHS: usize = 5;
/// A shaded part gets silhouettes from this size in pixels, if it has at most one triangle for each of those pixels
/// squared. So their number follows the size of the picture, and not that of the model.
const MIN_SILHOUETTE_PIXELS: f64 = 28.0;
const MAX_SILHOUETTE_TRIANGLES: f64 = 131_072.0;
/// A line takes as long to draw as this many triangles.
const WORK_PER_LINE: usize = 6;

/// How many pixels a unit of a run's space spans.
#[derive(Clone, Copy)]
pub(crate) enum RunScale<'a> {
    /// The same for all runs of a bundle.
    Fixed(f64),
    /// With the transform from the run's space to view space.
    Projected(&'a ViewProjection<'a>, &'a DAffine3),
}

/// The line meshes that are drawn over one run.
#[derive(Default)]
pub(crate) struct EdgeLines {
    /// In a line drawing, the mesh that the lines are from.
    pub(crate) source: Option<Arc<Mesh>>,
    /// The sharp edges, the tangent edges and the silhouettes.
    lines: [Option<Arc<Mesh>>; 3],
    opacity_quarters: usize,
}

impl RunScale<'_> {
    fn of(self, run: &Run<'_>) -> f64 {
        match self {
            Self::Fixed(scale) => scale,
            Self::Projected(projection, to_view) => {
                projection.max_pixel_size(1.0, &run.aabb, to_view, DepthRange::of(&run.aabb, to_view))
            }
        }
    }
}

impl EdgeLines {
    /// `error` is the frame's screen-space error, in pixels.
    #[inline]
    pub(crate) fn of(
        run: &Run<'_>,
        scale: RunScale<'_>,
        mode: DisplayMode,
        error: f64,
        fetcher: &Fetcher,
    ) -> Self {
        if mode == DisplayMode::Shaded
            || !run.has_edges
            || run.shown[0].topology() != Topology::Triangles
            || (error > MAX_ERROR_WITH_EDGES && !mode.is_line_drawing())
        {
            return Self::default();
        }
        let lines_of = |source: &Option<Arc<Mesh>>, kind| fetcher.lines(source.as_ref()?, kind).cloned();
        if mode.is_line_drawing() {
            // Creases that simplification has made are not real edges, but a line drawing needs them as the LOD mesh's
            // outline.
            let source = run.whole(fetcher);
            let lines = [LineKind::Sharp, LineKind::Tangent, LineKind::Silhouettes]
                .map(|kind| lines_of(&source, kind));
            return Self { source, lines, opacity_quarters: 4 };
        }
        // Edges cost the same at any level of detail, so they fade sooner as the error grows.
        let pixels = run.size * scale.of(run) / error.max(1.0).powi(2);
        let opacity_quarters = FADE_STEP_PIXELS.iter().filter(|&&step| pixels >= step).count();
        if opacity_quarters == 0 || run.is_boxes() || is_too_thin_for_lines(run, scale, error) {
            return Self::default();
        }
        let mesh = fetcher.mesh(&run.mesh);
        let has_silhouettes = error == 0.0
            && mode == DisplayMode::ShadedWithEdges
            && pixels >= MIN_SILHOUETTE_PIXELS
            && mesh.as_ref().is_some_and(|mesh| {
                mesh.triangle_count() as f64 <= (pixels * pixels).min(MAX_SILHOUETTE_TRIANGLES)
            });
        let silhouettes = has_silhouettes.then(|| lines_of(&mesh, LineKind::Silhouettes)).flatten();
        let [sharp, tangent] = [LineKind::Sharp, LineKind::Tangent].map(|kind| lines_of(&mesh, kind));
        Self { source: None, lines: [sharp, tangent, silhouettes], opacity_quarters }
    }

    /// Each with its opacity in 64ths.
    pub(crate) fn meshes(&self) -> impl Iterator<Item = (&Arc<Mesh>, usize)> {
        let all = self.lines.iter().zip([16, TANGENT_OPACITY_SIXTEENTHS, 16]);
        all.filter_map(|(mesh, sixteenths)| Some((mesh.as_ref()?, sixteenths * self.opacity_quarters)))
    }

    pub(crate) fn work(&self, run: &Run<'_>) -> u64 {
        self.meshes().map(|(mesh, _)| work_of_lines(mesh, run)).sum()
    }
}

/// Whether the edges on both sides of the run's bodies lie within the frame's error of each other.
pub(crate) fn is_too_thin_for_lines(run: &Run<'_>, scale: RunScale<'_>, error: f64) -> bool {
    error > 0.0 && run.breadth * scale.of(run) < 2.0 * error * error.max(1.0)
}

/// As [`DrawCost::work`](pleach_scene::batching::DrawCost::work).
pub(crate) fn work_of_lines(lines: &Mesh, run: &Run<'_>) -> u64 {
    (lines.element_count() * run.slots.len() * WORK_PER_LINE) as u64
}
