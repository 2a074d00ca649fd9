//! Puts the chunks that survive culling into draw lists: as bundles where they can be, and else draw by draw.

use pleach_geometry::Fetcher;
use pleach_geometry::glam::DAffine3;
use pleach_scene::SceneError;
use pleach_scene::batching::{Run, VisibleChunk};

use super::bundles::{BundleCache, ChunkCounts, ChunkDraws, ChunkKey, Placing, Purpose};
use super::draw_lists::DrawLists;
use crate::appearance::{FineMesh, FineMeshes};
use crate::camera::{DepthRange, ViewProjection};
use crate::display::RunScale;
use crate::lod::{CloseUp, CoarseMeshes, refinable_deviation};

const MIN_RUNS_TO_MERGE: usize = 8;

pub(super) struct ChunkPlacer<'a> {
    pub(super) projection: &'a ViewProjection<'a>,
    pub(super) fetcher: &'a Fetcher,
    pub(super) fine_meshes: &'a FineMeshes,
    pub(super) cache: &'a mut BundleCache,
    /// The frame's screen-space error, in pixels.
    pub(super) error: f64,
    /// Whether the scene's chunks come with only the parts that this camera sees.
    pub(super) is_finely_culled: bool,
    pub(super) too_coarse: CoarseMeshes,
}

/// A run, with what its draws depend on.
pub(super) struct PlacedRun<'a> {
    pub(super) run: &'a Run<'a>,
    /// Present if the run shows a fine mesh.
    pub(super) fine: Option<&'a FineMesh>,
    pub(super) scale: RunScale<'a>,
    /// Whether lines and faces of the exact mesh may sink into what is drawn.
    pub(super) needs_bias: bool,
}

impl ChunkPlacer<'_> {
    /// Adds the draws that `draw_run` makes of a chunk to each of the lists.
    pub(super) fn place(
        &mut self,
        chunk: &VisibleChunk<'_, '_>,
        purpose: Purpose,
        lists: &mut [&mut DrawLists],
        mut draw_run: impl FnMut(PlacedRun<'_>, &mut ChunkDraws),
    ) -> Result<ChunkCounts, SceneError> {
        let Self { projection, fetcher, fine_meshes, error, .. } = *self;
        let to_view = projection.world_to_view * *chunk.world();
        let placement = |(_, is_biased): Placing| {
            if is_biased { projection.depth_bias(error) * to_view } else { to_view }
        };
        let close_up = CloseUp::new(projection, error);

        if let Some((runs, lifetime)) = chunk.bundle_key() {
            let aabb = chunk.aabb();
            let depths = DepthRange::of(&aabb, &to_view);
            // Rounded in the same steps as the chunk's error, so that a bundle serves for a range of distances.
            let steps = (projection.max_pixel_size(1.0, &aabb, &to_view, depths).log2() * 2.0).ceil();
            let scale = ((steps - 0.5) / 2.0).exp2();
            let make = || {
                let mut draws = ChunkDraws::default();
                let cost = chunk.bundle_runs(|run| {
                    draws.deviation = draws.deviation.max(refinable_deviation(&run));
                    draw_run(
                        PlacedRun {
                            run: &run,
                            fine: None,
                            scale: RunScale::Fixed(scale),
                            needs_bias: error > 0.0,
                        },
                        &mut draws,
                    );
                })?;
                Ok((draws, cost))
            };
            let key = ChunkKey { runs, purpose, edges: [error, scale].map(f64::to_bits) };
            let is_transient = self.is_finely_culled && matches!(purpose, Purpose::Scene(_));
            let bundled = self.cache.get_or_make(key, lifetime, is_transient, fetcher, make)?;
            if bundled.deviation == 0.0 || bundled.deviation <= close_up.allowance(chunk.world(), &aabb) {
                chunk.spend(bundled.cost)?;
                for list in lists {
                    list.depth_range = list.depth_range.union(depths);
                    for (placing, bundle) in &bundled.bundles {
                        list.of(placing.0).push_bundle(bundle.clone(), placement(*placing));
                    }
                }
                return Ok(bundled.counts);
            }
        }

        let mut draws = ChunkDraws::default();
        let mut depths = DepthRange::EMPTY;
        let draw_placed = |run: Run<'_>| {
            let origin = DAffine3::from_translation(run.origin);
            let run_to_view = to_view * origin;
            depths = depths.union(DepthRange::of(&run.aabb, &run_to_view));
            close_up.split(
                fine_meshes,
                &run,
                &(*chunk.world() * origin),
                &mut self.too_coarse,
                |run, fine| {
                    draws.counts.extra_work +=
                        fine.map_or(0, |_| (run.shown[0].triangle_count() * run.slots.len()) as u64);
                    // The other face groups of a body may be simplified even if the first is not.
                    let needs_bias = error > 0.0 && !(run.is_exact() && run.face_group.is_none());
                    draw_run(
                        PlacedRun {
                            run,
                            fine,
                            scale: RunScale::Projected(projection, &run_to_view),
                            needs_bias,
                        },
                        &mut draws,
                    );
                },
            );
        };
        // A bundle for one frame costs less than a call for each run. An exact frame stays on the screen, and is often
        // drawn again with nothing to upload.
        let bundles = if error > 0.0 && chunk.run_count() >= MIN_RUNS_TO_MERGE {
            chunk.spend(chunk.bundle_runs(draw_placed)?)?;
            draws.take_bundles()
        } else {
            chunk.draw_runs(draw_placed).map(|()| Vec::new())?
        };
        for list in lists {
            list.depth_range = list.depth_range.union(depths);
            for (placing, bundle) in &bundles {
                list.of(placing.0).push_bundle(bundle.clone(), placement(*placing));
            }
            for (placing, draw) in &draws.draws {
                let mut draw = draw.clone();
                draw.to_view = placement(*placing) * draw.to_view;
                list.of(placing.0).push(draw);
            }
        }
        Ok(draws.counts)
    }
}
