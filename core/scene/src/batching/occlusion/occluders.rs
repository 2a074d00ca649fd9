//! Chooses the occluders of a frame: the bodies that are largest in the picture, for as long as a budget lasts.

use std::collections::BinaryHeap;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{AlphaMode, Fetcher, Material, Mesh, Topology, affine};

use super::buffer::{OcclusionBuffer, Reach};
use super::screen::OcclusionView;
use crate::batching::chunks::ChunkedGroup;
use crate::batching::group_instance::GroupInstance;
use crate::error::SceneError;
use crate::graph::{Batch, FlatChunk, OverrideRanges, SlotOverride, SlotOverrides};
use crate::scene::materials::material_or_default;
use crate::scene::{Budget, Scene};

/// An occluder has at least this radius and this breadth in the picture, in cells.
const MIN_RADIUS_CELLS: f64 = 16.0;
const MIN_BREADTH_CELLS: f64 = 3.0;
/// The most work for one frame, in about the time that a cell takes, and what other steps take.
const MAX_WORK: usize = 1 << 23;
const WORK_PER_CHUNK: usize = 4096;
const WORK_PER_STEP: usize = 256;
/// A mesh that strays from its solid by more pixels is replaced by a finer one, whose holes are wider.
const MAX_DEVIATION_PIXELS: f64 = 0.5;

/// One chunk of one group instance.
struct PlacedChunk<'a> {
    owner: &'a GroupInstance,
    flat: &'a FlatChunk,
    overrides: &'a SlotOverrides,
    to_view: DAffine3,
}

impl OcclusionBuffer {
    /// Empties the buffer, and draws the occluders of a scene in which every body has its own look.
    pub fn draw_occluders(
        &mut self,
        scene: &Scene,
        view: OcclusionView<'_>,
        fetcher: &Fetcher,
    ) -> Result<(), SceneError> {
        self.reset(view);
        scene.bounds(scene.root())?;
        let graph = &scene.graph;
        let before = fetcher.shortfall();
        let mut budget = Budget::new("one frame");
        let mut owners = Vec::new();
        // The size in pixels of a chunk's largest body, the index of its owner, and its own index.
        let mut queue = BinaryHeap::new();
        let mut work = self.enqueue(scene, GroupInstance::root(graph), &mut owners, &mut queue);
        while work < MAX_WORK
            && let Some((_, owner, index)) = queue.pop()
        {
            let (instance, group) = owners[owner as usize].clone();
            let to_view = self.world_to_view() * *instance.world();
            let aabb = &group.bounds(index).aabb;
            work += WORK_PER_CHUNK;
            if self.hides(aabb, &to_view, Reach { pixels: 0.0, has_strokes: false }) {
                continue;
            }
            let flat = group.flat(index);
            let overrides = OverrideRanges::of(graph, &instance, group, &mut budget)?;
            let chunk =
                PlacedChunk { owner: &instance, flat, overrides: overrides.in_block(index, flat), to_view };
            let pixel = self.screen().pixel.inside(instance.world());
            let min_breadth = MIN_BREADTH_CELLS * self.screen().cell_pixels * pixel.within(&flat.aabb);
            for batch in flat.batches.iter().filter(|batch| batch.breadth() >= min_breadth) {
                if work < MAX_WORK {
                    work += WORK_PER_STEP
                        + self.draw_batch(scene, &chunk, batch, pixel.within(&batch.aabb), fetcher);
                }
            }

            let min_radius = MIN_RADIUS_CELLS * self.screen().cell_pixels * pixel.within(aabb);
            for link in flat.nested.iter().map(|&link| &graph.links[link]) {
                let stretch = affine::largest_stretch(&link.link.transform.matrix3);
                if graph.derived(link.child).largest_body * stretch >= min_radius
                    && let Some(child) = instance.nested(graph, link)
                {
                    work += self.enqueue(scene, child, &mut owners, &mut queue);
                }
            }
        }
        self.is_complete = fetcher.shortfall() == before;
        Ok(())
    }

    /// Queues the chunks of a group instance that may hold an occluder. Returns the work.
    fn enqueue<'a>(
        &self,
        scene: &'a Scene,
        instance: GroupInstance,
        owners: &mut Vec<(GroupInstance, ChunkedGroup<'a>)>,
        queue: &mut BinaryHeap<(u32, u32, usize)>,
    ) -> usize {
        let Some(group) = ChunkedGroup::of(&scene.graph, instance.state.node) else { return 0 };
        let screen = self.screen();
        let frustum = screen.frustum.inside(instance.world());
        let pixel = screen.pixel.inside(instance.world());
        for index in 0..group.chunk_count() {
            let bounds = group.bounds(index);
            let pixels = bounds.largest_body / pixel.within(&bounds.aabb);
            if pixels >= MIN_RADIUS_CELLS * screen.cell_pixels && frustum.may_see(&bounds.aabb) {
                queue.push(((pixels as f32).to_bits(), owners.len() as u32, index));
            }
        }
        owners.push((instance, group));
        WORK_PER_STEP * (1 + group.chunk_count())
    }

    /// `pixel_size` is that of a pixel where the batch comes nearest. Returns the work.
    fn draw_batch(
        &mut self,
        scene: &Scene,
        PlacedChunk { owner, flat, overrides, to_view }: &PlacedChunk<'_>,
        batch: &Batch,
        pixel_size: f64,
        fetcher: &Fetcher,
    ) -> usize {
        let cell_size = pixel_size * self.screen().cell_pixels;
        if batch.mesh.topology() != Topology::Triangles
            || batch.size < 2.0 * MIN_RADIUS_CELLS * cell_size / 3.0
            || batch.breadth() < MIN_BREADTH_CELLS * cell_size
        {
            return 0;
        }
        fetcher.set_urgency(f64::MAX);
        let Some(mesh) = fetcher.mesh(&batch.mesh) else { return 0 };
        let is_refined =
            || mesh.exact().is_some() && mesh.deviation() * batch.stretch > MAX_DEVIATION_PIXELS * pixel_size;
        if mesh.occluders().is_empty() || is_refined() {
            return 0;
        }
        let to_view = *to_view * DAffine3::from_translation(batch.origin);
        let mut work = 0;
        for (slots, slot_override) in overrides.split(batch.slots.clone()) {
            let assigned = match slot_override {
                Some(SlotOverride::Hidden) => continue,
                Some(SlotOverride::Material(material)) => Some(material),
                None => batch.key.assigned.or(owner.material()),
            };
            let material = material_or_default(scene, assigned.or(batch.key.own));
            let is_opaque = |id| is_opaque(&mesh, material_or_default(scene, id));
            let are_faces_opaque =
                batch.face_split.as_ref().is_none_or(|split| split.materials().all(is_opaque));
            if !is_opaque(assigned.or(batch.key.own)) || (assigned.is_none() && !are_faces_opaque) {
                continue;
            }
            let is_two_sided = material.two_sided && batch.face_split.is_none();
            for slot in slots {
                let placement = to_view * flat.block.transform(slot);
                for face in mesh.occluders() {
                    work += WORK_PER_STEP + self.draw(face, &placement, is_two_sided);
                }
                if work > MAX_WORK {
                    return work;
                }
            }
        }
        work
    }
}

fn is_opaque(mesh: &Mesh, material: &Material) -> bool {
    let has_no_holes = || {
        material.color.a >= 1.0
            && mesh.is_opaque()
            && material.texture.as_ref().is_none_or(|all| all.is_opaque())
    };
    match material.alpha_mode {
        AlphaMode::Opaque => true,
        AlphaMode::Blend => has_no_holes(),
        _ => false,
    }
}
