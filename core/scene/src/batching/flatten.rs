//! Flattens a chunk's children into a block of transforms, sorted into batches.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Aabb, Block, MeshHandle, affine};

use crate::graph::{Batch, BatchKey, FaceSplit, FlatChunk, Graph, LinkEntry};
use crate::model::{Body, LinkKey, MaterialId};

/// The number of slots in a cell. The slots of one cell are culled together, and get the same level of detail.
pub(super) const CELL_SLOTS: u32 = 12;
/// A batch uses the centre of its block as its origin, if that centre lies within this many times the size of its
/// meshes. Such batches share one matrix and can be merged, and lose precision of a 10,000th of that size.
const MAX_SHARED_ORIGIN_DISTANCE: f64 = 1024.0;

pub(super) struct Leaf<'a> {
    pub(super) key: BatchKey,
    pub(super) mesh: &'a MeshHandle,
    face_split: Option<&'a Arc<FaceSplit>>,
    pub(super) placement: DAffine3,
    /// The position of the mesh's origin after the placement.
    position: DVec3,
    /// The batch's origin must lie in this box, for the translation to keep its precision.
    origin_cell: Aabb,
}

impl FlatChunk {
    pub(super) fn new<'a>(
        graph: &'a Graph,
        flattened: impl DoubleEndedIterator<Item = &'a LinkEntry>,
        nested: Vec<LinkKey>,
    ) -> Self {
        let leaves = list_leaves(graph, flattened);
        let mut order: Vec<u32> = (0..leaves.len() as u32).collect();
        order.sort_by_key(|&leaf| &leaves[leaf as usize].key);
        let mut slot_of = vec![0; leaves.len()];
        for (slot, &leaf) in (0..).zip(&order) {
            slot_of[leaf as usize] = slot;
        }

        let sorted: Vec<_> = order.iter().map(|&leaf| &leaves[leaf as usize]).collect();
        let mut batches = Vec::<Batch>::new();
        let mut transforms = Vec::with_capacity(sorted.len());
        let middle = Aabb::around(leaves.iter().map(|leaf| leaf.position)).center();
        for alike in sorted.chunk_by(|a, b| a.key == b.key) {
            let batch = batches.push_mut(Batch::new(alike, transforms.len() as u32, middle));
            transforms.extend(
                alike
                    .iter()
                    .map(|leaf| DAffine3 { translation: leaf.position - batch.origin, ..leaf.placement }),
            );
        }
        batches.shrink_to_fit();
        let aabb = batches.iter().map(|batch| batch.aabb).fold(Aabb::EMPTY, Aabb::union);
        Self {
            block: Block::new(transforms),
            boxes: OnceLock::new(),
            lifetime: Arc::default(),
            aabb,
            batches,
            slot_of,
            nested,
            last_shown: 0.into(),
        }
    }
}

impl Batch {
    /// At least the second longest side of the box around any one placed mesh.
    pub(super) fn breadth(&self) -> f64 {
        let size = self.mesh.bounds().aabb().size();
        (size.element_sum() - size.min_element() - size.max_element()) * self.stretch
    }

    /// The slots of each cell, with a box around them.
    pub(super) fn each_cell(&self) -> impl Iterator<Item = (Range<u32>, &Aabb)> {
        let boxes = if self.cells.is_empty() { std::slice::from_ref(&self.aabb) } else { &self.cells };
        let starts = self.slots.clone().step_by(CELL_SLOTS as usize);
        starts.map(|start| start..(start + CELL_SLOTS).min(self.slots.end)).zip(boxes)
    }

    fn new(leaves: &[&Leaf<'_>], first_slot: u32, shared: DVec3) -> Self {
        let mut aabb = Aabb::EMPTY;
        let mut size = 0f64;
        let mut min_size = f64::INFINITY;
        let mut cells = Vec::new();
        for cell in leaves.chunks(CELL_SLOTS as usize) {
            let mut cell_aabb = Aabb::EMPTY;
            for leaf in cell {
                let placed = leaf.mesh.bounds().transformed(&leaf.placement).aabb();
                size = size.max(placed.size().max_element());
                min_size = min_size.min(placed.size().max_element());
                cell_aabb = cell_aabb.union(placed);
            }
            cells.push(cell_aabb);
            aabb = aabb.union(cell_aabb);
        }
        // Origin cells with the same centre differ in size where their parts do, and the smallest part needs the
        // nearest origin.
        let own = Aabb::around(leaves.iter().map(|leaf| leaf.position)).center();
        let middle = if own.distance(shared) <= min_size * MAX_SHARED_ORIGIN_DISTANCE { shared } else { own };
        Self {
            mesh: leaves[0].mesh.clone(),
            face_split: leaves[0].face_split.cloned(),
            key: leaves[0].key,
            slots: first_slot..first_slot + leaves.len() as u32,
            origin: leaves
                .iter()
                .fold(middle, |origin, leaf| origin.max(leaf.origin_cell.min).min(leaf.origin_cell.max)),
            aabb,
            size,
            stretch: leaves
                .iter()
                .map(|leaf| affine::largest_stretch(&leaf.placement.matrix3))
                .fold(0.0, f64::max),
            cells: if cells.len() > 1 { cells } else { Vec::new() },
        }
    }
}

pub(super) fn list_leaves<'a>(
    graph: &'a Graph,
    links: impl DoubleEndedIterator<Item = &'a LinkEntry>,
) -> Vec<Leaf<'a>> {
    let mut leaves = Vec::new();
    let mut pending: Vec<_> =
        links.rev().map(|link| (link.child, link.link.transform, link.look(graph).material)).collect();
    while let Some((node, placement, assigned)) = pending.pop() {
        for (shown, (index, body)) in graph.nodes[node].node.visible_bodies().enumerate() {
            let face_split = if assigned.is_none() { graph.face_split(node, index) } else { None };
            leaves.push(Leaf::new(body, face_split, shown == 0, placement, assigned));
        }
        if let Some(index) = &graph.derived(node).index {
            let links = index.link_of_rank.iter().rev().map(|&key| &graph.links[key]);
            pending.extend(links.map(|link| {
                (link.child, placement * link.link.transform, link.look(graph).material.or(assigned))
            }));
        }
    }
    leaves
}

impl<'a> Leaf<'a> {
    fn new(
        body: &'a Body,
        face_split: Option<&'a Arc<FaceSplit>>,
        is_first_body: bool,
        placement: DAffine3,
        assigned: Option<MaterialId>,
    ) -> Self {
        let mesh = &body.mesh;
        let size = mesh.bounds().sphere().radius * affine::largest_entry(&placement.matrix3);
        let position = placement.transform_point3(mesh.origin());
        let (middle, reach) = origin_cell_of(position, size);
        let key = BatchKey {
            mesh: mesh.stamp(),
            assigned,
            own: body.material.filter(|_| assigned.is_none()),
            face_split: face_split.map(|split| split.stamp),
            mirrored: affine::mirrors(&placement.matrix3),
            is_first_body,
            origin_cell: middle.to_array().map(f64::to_bits),
        };
        Self {
            key,
            mesh,
            face_split,
            placement,
            position,
            origin_cell: Aabb { min: middle - reach, max: middle + reach },
        }
    }
}

/// The centre and half the side of a grid cell, within which an f32 translation is off by less than a 2,000th of
/// `size`. A batch stays in one cell, so a part that is far from the other uses of its mesh keeps its precision.
fn origin_cell_of(position: DVec3, size: f64) -> (DVec3, f64) {
    // A single point has no size. It gets the precision of a part whose size is a millionth of its distance from the
    // origin.
    let size = if size.is_normal() { size } else { position.abs().max_element() * 1e-6 };
    let spacing = f64::from_bits(size.to_bits() & f64::INFINITY.to_bits()) * 16_384.0;
    let middle = (position / spacing).round() * spacing;
    // Adding zero turns −0 into 0, which has other bits.
    if middle.is_finite() { (middle + 0.0, spacing * 0.5) } else { (position, 0.0) }
}
