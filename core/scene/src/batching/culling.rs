//! Frustum and occlusion culling: finds the chunks that a camera may see.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Aabb, Fetcher, Frustum, ScreenSpaceError};
use smallvec::SmallVec;

use super::chunks::ChunkedGroup;
use super::cost::DrawCost;
use super::flatten::CELL_SLOTS;
use super::group_instance::GroupInstance;
use super::lod::{LocalView, LodParams, LodTolerance};
use super::occlusion::{OcclusionBuffer, Reach};
use super::subsets::{InstanceRanges, SlotSubset};
use super::visible_chunk::{Content, CostMeter, Slots, VisibleChunk};
use crate::error::SceneError;
use crate::graph::{FlatChunk, Graph, OverrideRanges};
use crate::scene::{Budget, Scene};
use crate::sync::lock;

/// A chunk with fewer batches gains nothing from a bundle, unless overrides split them.
const MIN_BUNDLED_BATCHES: usize = 4;
/// The cells of a larger chunk are tested for occlusion only where the chunk is too near to be bundled.
const MAX_FINELY_CULLED_SLOTS: usize = 1024;

/// Finds the chunks that may be seen. All the chunks that one culler finds share one limit of cost.
#[derive(Debug)]
pub struct Culler<'c> {
    frustum: Frustum,
    lod: Option<LodParams>,
    fetcher: &'c Fetcher,
    /// The error of one pixel, and the most pixels that a bundled chunk may span.
    bundling: Option<(ScreenSpaceError, f64)>,
    occlusion: Option<Occlusion<'c>>,
    meter: CostMeter,
    /// Limits the work of the traversal itself.
    budget: Budget,
}

/// How a culler leaves out what is hidden.
#[derive(Debug, Clone, Copy)]
pub struct Occlusion<'c> {
    /// The buffer, with the scene's occluders drawn.
    pub buffer: &'c OcclusionBuffer,
    /// How far the pixels of a body reach beyond its box.
    pub reach: Reach,
    /// Whether to leave out single parts of a bundled chunk. Its bundle then serves only while the camera stays.
    pub is_fine: bool,
}

/// One instance of a group, with all that culling its chunks needs.
struct GroupInView<'a, 'b> {
    instance: &'b GroupInstance,
    group: ChunkedGroup<'a>,
    view: LocalView,
    overrides: &'b OverrideRanges,
    /// From the group's space to that of the occlusion buffer.
    to_buffer: DAffine3,
}

impl<'c> Culler<'c> {
    /// A culler for a frustum in the world. Without `lod`, the culler finds the runs of an exact frame.
    pub fn new(frustum: Frustum, lod: Option<LodParams>, max_cost: DrawCost, fetcher: &'c Fetcher) -> Self {
        let meter = CostMeter { cost: Cell::default(), max_cost };
        Self {
            frustum,
            lod,
            fetcher,
            bundling: None,
            occlusion: None,
            meter,
            budget: Budget::new("one frame"),
        }
    }

    /// Bundles the chunks that span at most `max_pixels`. `pixel` is the screen-space error of one pixel.
    #[must_use]
    pub fn with_bundling(self, pixel: ScreenSpaceError, max_pixels: f64) -> Self {
        Self { bundling: Some((pixel, max_pixels)), ..self }
    }

    /// Makes [`visit_scene`](Self::visit_scene) leave out what is hidden.
    #[must_use]
    pub fn with_occlusion(self, occlusion: Option<Occlusion<'c>>) -> Self {
        Self { occlusion, ..self }
    }

    /// The cost of drawing all the runs found so far.
    pub fn cost(&self) -> DrawCost {
        self.meter.cost.get()
    }

    /// Visits the chunks of all that is visible in the scene.
    pub fn visit_scene<'a>(
        &mut self,
        scene: &'a Scene,
        mut visit: impl FnMut(&VisibleChunk<'a, '_>) -> Result<(), SceneError>,
    ) -> Result<(), SceneError> {
        scene.bounds(scene.root())?;
        self.visit_groups(&scene.graph, vec![GroupInstance::root(&scene.graph)], &mut visit)
    }

    /// Visits the chunks of all that is visible in some instances. They have the scene's own blocks.
    pub fn visit_instances<'a>(
        &mut self,
        scene: &'a Scene,
        ranges: &InstanceRanges,
        mut visit: impl FnMut(&VisibleChunk<'a, '_>) -> Result<(), SceneError>,
    ) -> Result<(), SceneError> {
        let graph = &scene.graph;
        let resolved = ranges.resolve(scene);
        for block in &resolved.blocks {
            let instance = &resolved.owners[block.owner];
            let Some(group) = ChunkedGroup::of(graph, instance.state.node) else { continue };
            let overrides = OverrideRanges::of(graph, instance, group, &mut self.budget)?;
            let owner = self.group_in_view(instance, group, &overrides);
            if !owner.view.may_see(&group.bounds(block.chunk).aabb)
                || (owner.view.lod.is_some()
                    && block.is_whole(group)
                    && self.visit_as_a_whole(&owner, block.chunk, &mut visit)?)
            {
                continue;
            }
            self.visit_block(&owner, block.chunk, Some(block.subset(group.flat(block.chunk))), &mut visit)?;
        }
        let whole_owners = resolved.whole_owners.iter().map(|&owner| resolved.owners[owner].clone());
        self.visit_groups(graph, whole_owners.collect(), &mut visit)
    }

    fn group_in_view<'a, 'b>(
        &self,
        instance: &'b GroupInstance,
        group: ChunkedGroup<'a>,
        overrides: &'b OverrideRanges,
    ) -> GroupInView<'a, 'b> {
        let world = instance.world();
        let lod = self.lod.as_ref().map(|params| params.tolerance);
        let view = LocalView { frustum: Some(self.frustum), lod }.inside(world);
        let to_buffer = self.occlusion.map_or(*world, |occlusion| occlusion.buffer.world_to_view() * *world);
        GroupInView { instance, group, view, overrides, to_buffer }
    }

    fn is_hidden(&self, aabb: &Aabb, to_buffer: &DAffine3) -> bool {
        self.occlusion.is_some_and(|Occlusion { buffer, reach, .. }| buffer.hides(aabb, to_buffer, reach))
    }

    fn visit_groups<'a>(
        &mut self,
        graph: &'a Graph,
        mut pending: Vec<GroupInstance>,
        visit: &mut impl FnMut(&VisibleChunk<'a, '_>) -> Result<(), SceneError>,
    ) -> Result<(), SceneError> {
        while let Some(instance) = pending.pop() {
            let Some(group) = ChunkedGroup::of(graph, instance.state.node) else { continue };
            // A group that draws nothing costs time too.
            self.budget.spend(group.chunk_count() + 8, Budget::INSTANCE)?;
            let overrides = OverrideRanges::of(graph, &instance, group, &mut self.budget)?;
            let owner = self.group_in_view(&instance, group, &overrides);
            let first_child = pending.len();
            for index in owner.chunks_in_frustum() {
                let bounds = group.bounds(index);
                if (group.chunk_count() > 1 && self.is_hidden(&bounds.aabb, &owner.to_buffer))
                    || self.visit_as_a_whole(&owner, index, visit)?
                {
                    continue;
                }
                // Until the occluders have been read, everything would seem to show, and would all be read.
                let lacks_occluders = self.occlusion.is_some_and(|occlusion| !occlusion.buffer.is_complete());
                if lacks_occluders && !bounds.has_nested && !group.is_flattened(index) {
                    continue;
                }
                self.visit_block(&owner, index, None, visit)?;
                let nested = &group.flat(index).nested;
                self.budget.spend(nested.len(), Budget::INSTANCE)?;
                let shown = nested.iter().map(|&link| &graph.links[link]).filter(|link| {
                    let aabb = graph.derived(link.child).bounds.aabb();
                    self.occlusion.is_none()
                        || !self.is_hidden(&aabb, &(owner.to_buffer * link.link.transform))
                });
                pending.extend(shown.filter_map(|link| instance.nested(graph, link)));
            }
            if let Some(params) = &self.lod {
                pending[first_child..].sort_by_cached_key(|child| {
                    let center = graph.derived(child.state.node).bounds.sphere().center;
                    let depth = params.tolerance.error.depth_of(child.world().transform_point3(center));
                    std::cmp::Reverse(depth.max(0.0).to_bits())
                });
            }
        }
        Ok(())
    }

    /// Visits the chunk as merged impostors, or leaves it out, if the level of detail allows that. Returns whether it
    /// did either.
    fn visit_as_a_whole<'a>(
        &self,
        GroupInView { instance, group, view, overrides, .. }: &GroupInView<'a, '_>,
        index: usize,
        visit: &mut impl FnMut(&VisibleChunk<'a, '_>) -> Result<(), SceneError>,
    ) -> Result<bool, SceneError> {
        let (Some(tolerance), Some(params)) = (&view.lod, &self.lod) else { return Ok(false) };
        let bounds = group.bounds(index);
        let error = tolerance.within(&bounds.aabb);
        let max_radius = error * tolerance.impostor_fraction;
        if bounds.largest_body > max_radius {
            return Ok(bounds.largest_body < error * tolerance.left_out_fraction && bounds.has_nested);
        }
        // Merged impostors ignore overrides. That is allowed only where the whole chunk is one point: there, overrides
        // could otherwise force a huge graph to be traversed.
        let is_one_point = bounds.has_nested && bounds.aabb.size().max_element() <= error;
        if (overrides.affect(index) && !is_one_point) || !params.may_merge(instance.path_hash, index) {
            return Ok(false);
        }
        let Some(merged) = group.merged_impostors(index, error, max_radius) else { return Ok(false) };
        let Self { fetcher, meter, .. } = self;
        let content = Content::Impostors(merged, bounds.aabb);
        visit(&VisibleChunk { owner: instance, index, content, fetcher, meter, pixel_size: error })?;
        Ok(true)
    }

    /// Visits the slots of a chunk's own block, or a subset of them.
    fn visit_block<'a>(
        &mut self,
        owner: &GroupInView<'a, '_>,
        index: usize,
        subset: Option<&SlotSubset>,
        visit: &mut impl FnMut(&VisibleChunk<'a, '_>) -> Result<(), SceneError>,
    ) -> Result<(), SceneError> {
        let flat = owner.group.flat(index);
        if !owner.view.may_see(&flat.aabb) {
            return Ok(());
        }
        let overrides = owner.overrides.in_block(index, flat);
        let (pixel_size, is_small) = self.bundling.map_or((1.0, false), |(pixel, max_pixels)| {
            let pixel_size = pixel.inside(owner.instance.world()).within(&flat.aabb);
            (pixel_size, flat.aabb.size().length() <= pixel_size * max_pixels)
        });
        let is_bundled = is_small && flat.batches.len() + overrides.list.len() >= MIN_BUNDLED_BATCHES;
        let view = if is_bundled { &bundled_view(&owner.view, &flat.aabb) } else { &owner.view };
        if !is_bundled {
            self.budget.spend(flat.batches.len(), Budget::INSTANCE)?;
        }

        let mut unoccluded = None;
        if let Some(occlusion) =
            self.occlusion.filter(|occlusion| subset.is_none() && occlusion.buffer.may_hide())
            && (!is_small || flat.slot_of.len() <= MAX_FINELY_CULLED_SLOTS)
        {
            let shows = if occlusion.is_fine || !is_bundled {
                let mut known = lock(&occlusion.buffer.unoccluded);
                let found = known
                    .entry((owner.instance.path_hash, index))
                    .or_insert_with(|| self.unoccluded_slots(flat, &owner.to_buffer).into());
                !unoccluded.insert(Arc::clone(found)).runs.is_empty()
            } else {
                self.shows_any(flat, &owner.to_buffer)
            };
            if !shows {
                return Ok(());
            }
        }
        let content =
            Content::Slots(Slots { flat, overrides, subset: subset.or(unoccluded.as_deref()), view });
        let Self { fetcher, meter, .. } = self;
        visit(&VisibleChunk { owner: owner.instance, index, content, fetcher, meter, pixel_size })
    }

    fn unoccluded_slots(&self, flat: &FlatChunk, to_buffer: &DAffine3) -> SlotSubset {
        // Only where batches are short does a test of each slot cost about as much as the draws themselves.
        let tests_slots = self.occlusion.is_some_and(|occlusion| occlusion.is_fine)
            && flat.slot_of.len() <= flat.batches.len() * CELL_SLOTS as usize;
        let mut shown = Vec::new();
        for (index, batch) in flat.batches.iter().enumerate() {
            // One test may rule out all cells of a batch.
            if !batch.cells.is_empty() && self.is_hidden(&batch.aabb, to_buffer) {
                continue;
            }
            for (slots, _) in batch.each_cell().filter(|(_, aabb)| !self.is_hidden(aabb, to_buffer)) {
                if !tests_slots {
                    shown.push((index, slots));
                    continue;
                }
                let (aabb, origin) = (batch.mesh.bounds().aabb(), batch.mesh.origin());
                let offsets = Aabb { min: aabb.min - origin, max: aabb.max - origin };
                let to_buffer = *to_buffer * DAffine3::from_translation(batch.origin);
                let shows =
                    |&slot: &u32| !self.is_hidden(&offsets, &(to_buffer * flat.block.transform(slot)));
                shown.extend(slots.filter(shows).map(|slot| (index, slot..slot + 1)));
            }
        }
        SlotSubset::new(shown.into_iter())
    }

    fn shows_any(&self, flat: &FlatChunk, to_buffer: &DAffine3) -> bool {
        let first = flat.last_shown.load(Relaxed);
        let mut batches = (first..flat.batches.len()).chain(0..first);
        let shown = batches.find(|&index| !self.is_hidden(&flat.batches[index].aabb, to_buffer));
        shown.inspect(|&index| flat.last_shown.store(index, Relaxed)).is_some()
    }
}

/// One error for the whole chunk, rounded down to a power of √2, so that a bundle serves for a range of distances.
fn bundled_view(view: &LocalView, aabb: &Aabb) -> LocalView {
    let uniform = |lod: &LodTolerance| LodTolerance {
        uniform_error: Some(((lod.within(aabb).log2() * 2.0).floor() / 2.0).exp2()),
        ..*lod
    };
    LocalView { frustum: None, lod: view.lod.as_ref().map(uniform) }
}

impl GroupInView<'_, '_> {
    /// The chunks that the frustum may contain, nearest first in an interactive frame. An exact frame keeps a fixed
    /// order, or else the camera would decide which of two coincident faces shows.
    fn chunks_in_frustum(&self) -> SmallVec<[usize; 8]> {
        let aabb = |chunk: usize| &self.group.bounds(chunk).aabb;
        let mut chunks: SmallVec<_> =
            (0..self.group.chunk_count()).filter(|&chunk| self.view.may_see(aabb(chunk))).collect();
        if let Some(tolerance) = &self.view.lod {
            let depth = |&chunk: &usize| tolerance.error.depth_of(aabb(chunk).center());
            chunks.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        }
        chunks
    }
}
