//! One chunk that has survived culling, and its runs.

use std::cell::Cell;
use std::ops::Range;
use std::sync::{Arc, Weak};

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Aabb, Fetcher, Mesh, MeshHandle, Stamp, affine};

use super::boxes::CUBE;
use super::cost::DrawCost;
use super::group_instance::GroupInstance;
use super::lod::LocalView;
use super::run::Run;
use super::subsets::{ResolvedLabels, SlotLabels, SlotSubset};
use crate::error::SceneError;
use crate::graph::{Batch, FlatChunk, MergedImpostors, SlotOverride, SlotOverrides};
use crate::model::{FaceGroup, MaterialId};

/// One chunk of one group instance, as far as it may be seen.
pub struct VisibleChunk<'a, 'b> {
    pub(super) owner: &'b GroupInstance,
    pub(super) index: usize,
    pub(super) content: Content<'a, 'b>,
    pub(super) fetcher: &'b Fetcher,
    pub(super) meter: &'b CostMeter,
    /// The size of a pixel in the chunk's space, where the chunk comes nearest.
    pub(super) pixel_size: f64,
}

pub(super) enum Content<'a, 'b> {
    /// With the box of the chunk.
    Impostors(&'a MergedImpostors, Aabb),
    Slots(Slots<'a, 'b>),
}

pub(super) struct Slots<'a, 'b> {
    pub(super) flat: &'a FlatChunk,
    pub(super) overrides: &'b SlotOverrides,
    /// `None` for all slots.
    pub(super) subset: Option<&'b SlotSubset>,
    pub(super) view: &'b LocalView,
}

/// Adds up the cost of a frame, within a limit.
#[derive(Debug)]
pub(super) struct CostMeter {
    pub(super) cost: Cell<DrawCost>,
    pub(super) max_cost: DrawCost,
}

/// All that the runs of a bundled chunk depend on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct BundleKey {
    block: Stamp,
    overrides: u64,
    subset: u64,
    material: Option<MaterialId>,
    mirrors: bool,
    /// The bits of the numbers of the level of detail.
    lod: Option<[u64; 3]>,
}

/// The faces of a batch's body that are drawn in one material.
struct Surface<'a> {
    /// `None` for all faces.
    group: Option<&'a Arc<Mesh>>,
    material: Option<MaterialId>,
    is_first: bool,
}

impl CostMeter {
    #[inline]
    fn add(&self, more: DrawCost) -> Result<(), SceneError> {
        let mut cost = self.cost.get();
        let added = cost.add(more, self.max_cost);
        self.cost.set(cost);
        added
    }
}

impl<'a> VisibleChunk<'a, '_> {
    /// From the chunk's space to the world.
    pub fn world(&self) -> &DAffine3 {
        self.owner.world()
    }

    /// A box around the chunk's runs, in the chunk's space.
    pub fn aabb(&self) -> Aabb {
        match &self.content {
            Content::Impostors(_, aabb) => *aabb,
            Content::Slots(slots) => slots.flat.aabb,
        }
    }

    /// About how many runs the chunk has.
    pub fn run_count(&self) -> usize {
        match &self.content {
            Content::Impostors(merged, _) => merged.meshes.len(),
            Content::Slots(Slots { flat, subset, .. }) => {
                subset.map_or(flat.batches.len(), |subset| subset.runs.len())
            }
        }
    }

    /// Present if the chunk is small enough in the picture to be bundled. Chunks with equal keys have equal runs, as
    /// long as the weak reference lives and the fetcher has had no shortfall.
    pub fn bundle_key(&self) -> Option<(BundleKey, Weak<()>)> {
        let Content::Slots(Slots { flat, overrides, subset, view }) = &self.content else { return None };
        let lod = view
            .lod
            .as_ref()
            .map(|lod| [lod.within(&flat.aabb), lod.impostor_fraction, lod.left_out_fraction]);
        view.frustum.is_none().then(|| {
            let key = BundleKey {
                block: flat.block.stamp(),
                overrides: overrides.hash,
                subset: subset.map_or(0, |subset| subset.hash),
                material: self.owner.material(),
                mirrors: affine::mirrors(&self.world().matrix3),
                lod: lod.map(|numbers| numbers.map(f64::to_bits)),
            };
            (key, Arc::downgrade(&flat.lifetime))
        })
    }

    /// The labels of the slots that the chunk's runs name.
    pub fn labels<'c>(&self, labels: &'c ResolvedLabels) -> SlotLabels<'c> {
        let flat = if let Content::Slots(slots) = &self.content { Some(slots.flat) } else { None };
        labels.of(self.owner, self.index, flat)
    }

    /// Adds to the cost of the frame, and fails past its limit.
    pub fn spend(&self, cost: DrawCost) -> Result<(), SceneError> {
        self.meter.add(cost)
    }

    /// The cost of the frame so far.
    pub fn cost(&self) -> DrawCost {
        self.meter.cost.get()
    }

    /// Visits the runs, and adds the cost of drawing each by itself.
    pub fn draw_runs(&self, mut visit: impl FnMut(Run<'a>)) -> Result<(), SceneError> {
        self.visit_runs(&mut |run| {
            run.shown.iter().try_for_each(|mesh| self.spend(DrawCost::of(mesh, run.slots.len())))?;
            visit(run);
            Ok(())
        })
    }

    /// Visits the runs for a bundle, and returns their cost for the caller to [`spend`](Self::spend).
    pub fn bundle_runs(&self, mut visit: impl FnMut(Run<'a>)) -> Result<DrawCost, SceneError> {
        let [mut draws, mut work] = [0; 2];
        self.visit_runs(&mut |run| {
            draws += run.shown.len() as u64;
            work += run.shown.iter().map(|mesh| DrawCost::merged_work(mesh, run.slots.len())).sum::<u64>();
            visit(run);
            Ok(())
        })?;
        Ok(DrawCost::of_bundle(draws, work))
    }

    fn visit_runs(
        &self,
        visit: &mut impl FnMut(Run<'a>) -> Result<(), SceneError>,
    ) -> Result<(), SceneError> {
        match &self.content {
            Content::Impostors(merged, aabb) => self.visit_impostors(merged, aabb, visit),
            Content::Slots(chunk @ Slots { flat, subset: Some(subset), .. }) => {
                subset.runs.iter().try_for_each(|(batch, slots)| {
                    self.visit_slots(chunk, &flat.batches[*batch], slots.clone(), visit)
                })
            }
            Content::Slots(chunk @ Slots { flat, .. }) => flat
                .batches
                .iter()
                .try_for_each(|batch| self.visit_slots(chunk, batch, batch.slots.clone(), visit)),
        }
    }

    fn visit_impostors(
        &self,
        MergedImpostors { block, meshes, parts }: &'a MergedImpostors,
        aabb: &Aabb,
        visit: &mut impl FnMut(Run<'a>) -> Result<(), SceneError>,
    ) -> Result<(), SceneError> {
        for (index, ([assigned, own], mesh)) in meshes.iter().enumerate() {
            visit(Run {
                mesh: mesh.clone(),
                face_group: None,
                has_edges: true,
                shown: mesh.in_memory().into_iter().collect(),
                material: assigned.or(self.owner.material()).or(*own),
                block,
                body_block: block,
                slots: 0..1,
                origin: aabb.center(),
                aabb: Aabb { min: aabb.size() * -0.5, max: aabb.size() * 0.5 },
                size: 0.0,
                breadth: 0.0,
                stretch: 1.0,
                parts_per_slot: if index == 0 { *parts } else { 0 },
                mirrored: affine::mirrors(&self.world().matrix3),
            })?;
        }
        Ok(())
    }

    #[inline]
    fn visit_slots(
        &self,
        chunk: &Slots<'a, '_>,
        batch: &'a Batch,
        slots: Range<u32>,
        visit: &mut impl FnMut(Run<'a>) -> Result<(), SceneError>,
    ) -> Result<(), SceneError> {
        if !chunk.view.may_see(&batch.aabb) {
            return Ok(());
        }
        self.fetcher.set_urgency(batch.size / self.pixel_size);
        for (slots, slot_override) in chunk.overrides.split(slots) {
            let assigned = match slot_override {
                Some(SlotOverride::Hidden) => continue,
                Some(SlotOverride::Material(material)) => Some(material),
                None => batch.key.assigned.or(self.owner.material()),
            };
            let Some(split) = batch.face_split.as_ref().filter(|_| assigned.is_none()) else {
                let surface = Surface { group: None, material: assigned.or(batch.key.own), is_first: true };
                self.visit_surface(chunk, batch, surface, slots, visit)?;
                continue;
            };
            let groups = split.groups(|| self.fetcher.mesh(&batch.mesh)).unwrap_or_default();
            for (index, FaceGroup { mesh, material }) in groups.iter().enumerate() {
                let group = Some(mesh).filter(|mesh| mesh.stamp() != batch.mesh.stamp());
                let surface = Surface { group, material: *material, is_first: index == 0 };
                self.visit_surface(chunk, batch, surface, slots.clone(), visit)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn visit_surface(
        &self,
        Slots { flat, view, .. }: &Slots<'a, '_>,
        batch: &'a Batch,
        surface: Surface<'_>,
        mut rest: Range<u32>,
        visit: &mut impl FnMut(Run<'a>) -> Result<(), SceneError>,
    ) -> Result<(), SceneError> {
        let origin = batch.origin;
        let group = surface.group.cloned().map(MeshHandle::from);
        let mesh = group.as_ref().unwrap_or(&batch.mesh);
        while !rest.is_empty() {
            let (shown, end) = view.choose_lod(self.fetcher, batch, mesh, &flat.block, &rest);
            let slots = rest.start..end;
            rest.start = end;
            if shown.is_empty() {
                continue;
            }
            let block = if Arc::ptr_eq(&shown[0], &CUBE) { flat.box_block() } else { &flat.block };
            visit(Run {
                mesh: batch.mesh.clone(),
                face_group: surface.group.cloned(),
                has_edges: surface.is_first,
                shown,
                material: surface.material,
                block,
                body_block: &flat.block,
                slots,
                origin,
                aabb: Aabb { min: batch.aabb.min - origin, max: batch.aabb.max - origin },
                size: batch.size,
                breadth: batch.breadth(),
                stretch: batch.stretch,
                parts_per_slot: (batch.key.is_first_body && surface.is_first).into(),
                mirrored: batch.key.mirrored != affine::mirrors(&self.world().matrix3),
            })?;
        }
        Ok(())
    }
}

impl std::fmt::Debug for VisibleChunk<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("VisibleChunk").field("aabb", &self.aabb()).finish_non_exhaustive()
    }
}
