//! Frustum culling: finds the runs of slots that a camera may see.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Aabb, Block, Frustum, Mesh, affine, is_patch};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::chunks::ChunkedGroup;
use super::cost::DrawCost;
use super::group_instance::GroupInstance;
use super::instance_ranges::InstanceRanges;
use super::lod::{LocalView, LodMeshes, LodParams};
use super::override_ranges::{OverrideRanges, SlotOverride, SlotOverrides};
use crate::error::SceneError;
use crate::graph::{Batch, FlatChunk, Graph, MergedImpostors};
use crate::model::{FaceGroup, MaterialId};
use crate::scene::{Budget, Scene};

/// Consecutive slots of a block that show one mesh in one material.
#[derive(Debug, Clone)]
pub struct Run<'a> {
    /// The body's own mesh.
    pub mesh: &'a Arc<Mesh>,
    /// The faces that have the run's material: `mesh` itself, or one of the body's face groups.
    pub surface: &'a Arc<Mesh>,
    /// Whether the run stands for its body's edges. Of a body's face groups, only the first does.
    pub has_edges: bool,
    /// The meshes that are drawn at the chosen level of detail. In an exact frame, that is `surface` alone.
    pub shown: LodMeshes<'a>,
    /// The material that wins, or `None` for the default.
    pub material: Option<MaterialId>,
    /// The block, whose transforms take the mesh's offsets into the run's space.
    pub block: &'a Arc<Block>,
    /// The slots.
    pub slots: Range<u32>,
    /// From the run's space to the world.
    pub world: DAffine3,
    /// A box around the placed meshes, in the run's space.
    pub aabb: Aabb,
    /// The longest side of the box around any one placed mesh, in the run's space.
    pub size: f64,
    /// How many parts each slot counts as. Only the first body of a part counts.
    pub parts_per_slot: u64,
    /// A hash of the path to the group that draws the block, which tells the uses of one block apart.
    pub path_hash: u64,
    /// Whether the block's transforms and `world` together mirror.
    pub mirrored: bool,
}

/// Finds the runs that may lie in a frustum. All the runs that one culler finds share one limit of cost.
#[derive(Debug)]
pub struct Culler {
    frustum: Frustum,
    lod: Option<LodParams>,
    cost: DrawCost,
    max_cost: DrawCost,
    /// Limits the work of the traversal itself.
    budget: Budget,
}

/// One instance of a group, with all that culling its chunks needs.
struct GroupInView<'a, 'b> {
    instance: &'b GroupInstance,
    group: ChunkedGroup<'a>,
    view: LocalView,
    overrides: &'b OverrideRanges,
}

/// One chunk of a [`GroupInView`].
struct ChunkInView<'a, 'b> {
    owner: &'b GroupInView<'a, 'b>,
    flat: &'a FlatChunk,
    overrides: SlotOverrides,
    mirrors: bool,
}

/// The faces of a batch's body that are drawn in one material.
#[derive(Clone, Copy)]
struct Surface<'a> {
    mesh: &'a Arc<Mesh>,
    material: Option<MaterialId>,
    is_first: bool,
}

impl<'a> Run<'a> {
    /// The one mesh that is drawn or, where patches or face groups are drawn, the mesh that they were cut from.
    pub fn whole(&self) -> &'a Arc<Mesh> {
        if is_patch(self.shown[0]) || !Arc::ptr_eq(self.surface, self.mesh) {
            self.mesh
        } else {
            self.shown[0]
        }
    }

    /// Whether the mesh is drawn at full detail.
    pub fn is_exact(&self) -> bool {
        matches!(self.shown[..], [only] if Arc::ptr_eq(only, self.surface)) && !self.is_impostors()
    }

    /// Whether point impostors are drawn in place of the mesh.
    pub fn is_impostors(&self) -> bool {
        self.shown[0].speck_sides().is_some()
    }
}

impl Culler {
    /// A culler for a frustum in the world. Without `lod`, the culler finds the runs of an exact frame.
    pub fn new(frustum: Frustum, lod: Option<LodParams>, max_cost: DrawCost) -> Self {
        Self { frustum, lod, cost: DrawCost::default(), max_cost, budget: Budget::new("one frame") }
    }

    /// The cost of drawing all the runs found so far.
    pub fn cost(&self) -> DrawCost {
        self.cost
    }

    /// Visits the runs of all that is visible in the scene.
    pub fn visit_scene<'a>(
        &mut self,
        scene: &'a Scene,
        mut visit: impl FnMut(Run<'a>),
    ) -> Result<(), SceneError> {
        scene.bounds(scene.root())?;
        self.visit_groups(&scene.graph, vec![GroupInstance::root(&scene.graph)], &mut visit)
    }

    /// Visits the runs of all that is visible in some instances. The runs lie in the scene's own blocks.
    pub fn visit_instances<'a>(
        &mut self,
        scene: &'a Scene,
        ranges: &InstanceRanges,
        mut visit: impl FnMut(Run<'a>),
    ) -> Result<(), SceneError> {
        let resolved = ranges.resolve(scene);
        let mut overrides_by_owner = FxHashMap::default();
        for block in &resolved.blocks {
            let instance = &resolved.owners[block.owner];
            let Some(group) = ChunkedGroup::of(&scene.graph, instance.state.node) else { continue };
            let view = self.view_inside(instance);
            if !view.frustum.may_see(&group.bounds(block.chunk).aabb) {
                continue;
            }
            let overrides = match overrides_by_owner.entry(block.owner) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(OverrideRanges::of(&scene.graph, instance, group, &mut self.budget)?)
                }
            };
            let owner = GroupInView { instance, group, view, overrides };
            if block.is_whole(group) && self.visit_impostors(&owner, block.chunk, &mut visit)? {
                continue;
            }
            let chunk = owner.chunk(block.chunk);
            for (batch, slots) in block.runs(chunk.flat) {
                self.visit_slots(&chunk, &chunk.flat.batches[*batch], slots.clone(), &mut visit)?;
            }
        }
        let whole_owners = resolved.whole_owners.iter().map(|&owner| resolved.owners[owner].clone());
        self.visit_groups(&scene.graph, whole_owners.collect(), &mut visit)
    }

    fn view_inside(&self, instance: &GroupInstance) -> LocalView {
        LocalView { frustum: self.frustum, lod: self.lod.as_ref().map(|params| params.tolerance) }
            .inside(instance.world())
    }

    fn visit_groups<'a>(
        &mut self,
        graph: &'a Graph,
        mut pending: Vec<GroupInstance>,
        visit: &mut impl FnMut(Run<'a>),
    ) -> Result<(), SceneError> {
        while let Some(instance) = pending.pop() {
            let Some(group) = ChunkedGroup::of(graph, instance.state.node) else { continue };
            // A group that draws nothing costs time too.
            self.budget.spend(group.chunk_count() + 8, Budget::INSTANCE)?;
            let overrides = OverrideRanges::of(graph, &instance, group, &mut self.budget)?;
            let owner = GroupInView {
                instance: &instance,
                group,
                view: self.view_inside(&instance),
                overrides: &overrides,
            };
            let first_child = pending.len();
            for index in owner.chunks_in_frustum() {
                if self.visit_impostors(&owner, index, visit)? {
                    continue;
                }
                let chunk = owner.chunk(index);
                for batch in &chunk.flat.batches {
                    self.visit_slots(&chunk, batch, batch.slots.clone(), visit)?;
                }
                pending.extend(
                    chunk.flat.nested.iter().filter_map(|&link| instance.nested(graph, &graph.links[link])),
                );
            }
            if let Some(params) = &self.lod {
                let depth = |child: &GroupInstance| {
                    let center = graph.derived(child.state.node).bounds.sphere().center;
                    params.tolerance.error.depth_of(child.world().transform_point3(center))
                };
                pending[first_child..].sort_by(|a, b| depth(b).total_cmp(&depth(a)));
            }
        }
        Ok(())
    }

    /// Visits the chunk as merged impostors, if the level of detail allows that. Returns whether it did.
    fn visit_impostors<'a>(
        &mut self,
        GroupInView { instance, group, view, overrides }: &GroupInView<'a, '_>,
        chunk: usize,
        visit: &mut impl FnMut(Run<'a>),
    ) -> Result<bool, SceneError> {
        let (Some(tolerance), Some(params)) = (&view.lod, &self.lod) else { return Ok(false) };
        let bounds = group.bounds(chunk);
        let aabb = bounds.aabb;
        let error = tolerance.error.within(&aabb);
        // Merged impostors ignore overrides. That is allowed only where the whole chunk is one point: there, overrides
        // could otherwise force a huge graph to be traversed.
        let is_one_point = bounds.has_nested && aabb.size().max_element() <= error;
        if (overrides.affect(chunk) && !is_one_point)
            || params.unmerged.contains(&(instance.path_hash, chunk))
        {
            return Ok(false);
        }
        let Some(MergedImpostors { block, meshes, parts }) = group.merged_impostors(chunk, error) else {
            return Ok(false);
        };
        let world = instance.world();
        for (index, ([assigned, own], mesh)) in meshes.iter().enumerate() {
            self.cost.add(DrawCost::of(mesh, 1), self.max_cost)?;
            visit(Run {
                mesh,
                surface: mesh,
                has_edges: true,
                shown: smallvec![mesh],
                material: assigned.or(instance.material()).or(*own),
                block,
                slots: 0..1,
                world: DAffine3 { translation: world.transform_point3(aabb.center()), ..*world },
                aabb: Aabb { min: aabb.size() * -0.5, max: aabb.size() * 0.5 },
                size: 0.0,
                parts_per_slot: if index == 0 { *parts } else { 0 },
                path_hash: instance.path_hash,
                mirrored: affine::mirrors(&world.matrix3),
            });
        }
        Ok(true)
    }

    #[inline]
    fn visit_slots<'a>(
        &mut self,
        chunk: &ChunkInView<'a, '_>,
        batch: &'a Batch,
        slots: Range<u32>,
        visit: &mut impl FnMut(Run<'a>),
    ) -> Result<(), SceneError> {
        let GroupInView { instance, view, .. } = chunk.owner;
        self.budget.spend(1, Budget::INSTANCE)?;
        if !view.frustum.may_see(&batch.aabb) {
            return Ok(());
        }
        for (slots, slot_override) in chunk.overrides.split(slots) {
            let assigned = match slot_override {
                Some(SlotOverride::Hidden) => continue,
                Some(SlotOverride::Material(material)) => Some(material),
                None => batch.key.assigned.or(instance.material()),
            };
            let Some(face_groups) = batch.face_groups.as_ref().filter(|_| assigned.is_none()) else {
                let surface =
                    Surface { mesh: &batch.mesh, material: assigned.or(batch.key.own), is_first: true };
                self.visit_surface(chunk, batch, surface, slots, visit)?;
                continue;
            };
            for (index, FaceGroup { mesh, material }) in face_groups.iter().enumerate() {
                let surface = Surface { mesh, material: *material, is_first: index == 0 };
                self.visit_surface(chunk, batch, surface, slots.clone(), visit)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn visit_surface<'a>(
        &mut self,
        ChunkInView { owner, flat, mirrors, .. }: &ChunkInView<'a, '_>,
        batch: &'a Batch,
        surface: Surface<'a>,
        mut rest: Range<u32>,
        visit: &mut impl FnMut(Run<'a>),
    ) -> Result<(), SceneError> {
        let GroupInView { instance, view, .. } = owner;
        let world = instance.world();
        let origin = batch.origin;
        while !rest.is_empty() {
            let (shown, end) = view.choose_lod(batch, surface.mesh, &flat.block, &rest);
            let slots = rest.start..end;
            rest.start = end;
            self.budget.spend(1, Budget::INSTANCE)?;
            for mesh in &shown {
                self.cost.add(DrawCost::of(mesh, slots.len()), self.max_cost)?;
            }
            if shown.is_empty() {
                continue;
            }
            visit(Run {
                mesh: &batch.mesh,
                surface: surface.mesh,
                has_edges: surface.is_first,
                shown,
                material: surface.material,
                block: &flat.block,
                slots,
                world: DAffine3 { translation: world.transform_point3(origin), ..*world },
                aabb: Aabb { min: batch.aabb.min - origin, max: batch.aabb.max - origin },
                size: batch.size,
                parts_per_slot: (batch.key.is_first_body && surface.is_first).into(),
                path_hash: instance.path_hash,
                mirrored: batch.key.mirrored != *mirrors,
            });
        }
        Ok(())
    }
}

impl<'a> GroupInView<'a, '_> {
    /// The chunks that the frustum may contain, nearest first in an interactive frame. An exact frame keeps a fixed
    /// order, or else the camera would decide which of two coincident faces shows.
    fn chunks_in_frustum(&self) -> SmallVec<[usize; 8]> {
        let aabb = |chunk: usize| &self.group.bounds(chunk).aabb;
        let mut chunks: SmallVec<_> =
            (0..self.group.chunk_count()).filter(|&chunk| self.view.frustum.may_see(aabb(chunk))).collect();
        if let Some(tolerance) = &self.view.lod {
            let depth = |&chunk: &usize| tolerance.error.depth_of(aabb(chunk).center());
            chunks.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        }
        chunks
    }

    fn chunk(&self, index: usize) -> ChunkInView<'a, '_> {
        let flat = self.group.flat(index);
        ChunkInView {
            owner: self,
            flat,
            overrides: self.overrides.in_block(index, flat),
            mirrors: affine::mirrors(&self.instance.world().matrix3),
        }
    }
}
