use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Aabb, Block, Mesh, Stamp, affine};

use crate::graph::{Graph, LinkEntry, LinkKey};
use crate::{Body, MaterialId};

/// A chunk's block, and what is needed to draw it.
pub(super) struct Flat {
    pub(super) block: Arc<Block>,
    /// In the order of their slots.
    pub(super) batches: Vec<Batch>,
    /// The slot of each body, listed depth first and by rank. What lies below one instance is one run here.
    pub(super) slot_of: Vec<u32>,
    pub(super) nested: Vec<LinkKey>,
}

/// Slots that one draw can take.
pub(super) struct Batch {
    pub(super) mesh: Arc<Mesh>,
    pub(super) key: BatchKey,
    pub(super) slots: Range<u32>,
    /// Around the placed meshes, in the group's space.
    pub(super) aabb: Aabb,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BatchKey {
    mesh: Stamp,
    /// From a link inside the block, so that no link above it can replace it.
    pub(super) assigned: Option<MaterialId>,
    pub(super) own: Option<MaterialId>,
    pub(super) mirrored: bool,
    origin: [u64; 3],
}

struct Leaf<'a> {
    key: BatchKey,
    mesh: &'a Arc<Mesh>,
    placement: DAffine3,
}

impl Flat {
    pub(super) fn new<'a>(
        graph: &'a Graph,
        flattened: impl DoubleEndedIterator<Item = &'a LinkEntry>,
        nested: Vec<LinkKey>,
    ) -> Self {
        let leaves = list_leaves(graph, flattened);
        let mut order: Vec<u32> = (0..leaves.len() as u32).collect();
        order.sort_by_key(|&listed| &leaves[listed as usize].key);
        let (mut slot_of, mut batches) = (vec![0; leaves.len()], Vec::<Batch>::new());
        for (slot, &listed) in (0..).zip(&order) {
            slot_of[listed as usize] = slot;
            let Leaf { key, mesh, placement } = &leaves[listed as usize];
            let aabb = mesh.bounds().transformed(placement).aabb();
            match batches.last_mut().filter(|batch| batch.key == *key) {
                Some(batch) => (batch.slots.end, batch.aabb) = (slot + 1, batch.aabb.union(aabb)),
                None => {
                    batches.push(Batch { mesh: Arc::clone(mesh), key: *key, slots: slot..slot + 1, aabb })
                }
            }
        }
        let block = Block::new(order.iter().map(|&listed| leaves[listed as usize].offsets_to_batch()));
        Self { block, batches, slot_of, nested }
    }
}

fn list_leaves<'a>(graph: &'a Graph, links: impl DoubleEndedIterator<Item = &'a LinkEntry>) -> Vec<Leaf<'a>> {
    let mut leaves = Vec::new();
    let mut pending: Vec<_> =
        links.rev().map(|link| (link.child, link.link.transform, link.link.material)).collect();
    while let Some((node, placement, assigned)) = pending.pop() {
        leaves
            .extend(graph.nodes[node].node.bodies().iter().map(|body| Leaf::new(body, placement, assigned)));
        if let Some(index) = &graph.derived(node).index {
            let links = index.link_of_rank.iter().rev().map(|&key| &graph.links[key]);
            pending.extend(
                links.map(|link| {
                    (link.child, placement * link.link.transform, link.link.material.or(assigned))
                }),
            );
        }
    }
    leaves
}

impl<'a> Leaf<'a> {
    fn new(body: &'a Body, placement: DAffine3, assigned: Option<MaterialId>) -> Self {
        let mesh = &body.mesh;
        let size = mesh.bounds().sphere().radius * affine::largest_entry(&placement.matrix3);
        let origin = nearby_origin(placement.transform_point3(mesh.origin()), size);
        let key = BatchKey {
            mesh: mesh.stamp(),
            assigned,
            own: body.material.filter(|_| assigned.is_none()),
            mirrored: affine::mirrors(&placement.matrix3),
            origin: origin.to_array().map(f64::to_bits),
        };
        Self { key, mesh, placement }
    }

    fn offsets_to_batch(&self) -> DAffine3 {
        let translation = self.placement.transform_point3(self.mesh.origin()) - self.key.origin();
        DAffine3 { translation, ..self.placement }
    }
}

impl BatchKey {
    /// The point of the group's space from which the block measures these slots' translations.
    pub(super) fn origin(&self) -> DVec3 {
        DVec3::from(self.origin.map(f64::from_bits))
    }
}

/// A point from which an f32 translation to `position` is off by less than a 2,000th of `size`. Points lie on a
/// grid, so that neighbours get the same one and stay in one batch.
fn nearby_origin(position: DVec3, size: f64) -> DVec3 {
    // A single point has no size, and is placed as well as one a millionth as large as its distance.
    let size = if size.is_normal() { size } else { position.abs().max_element() * 1e-6 };
    let spacing = f64::from_bits(size.to_bits() & f64::INFINITY.to_bits()) * 16_384.0;
    let origin = (position / spacing).round() * spacing;
    // Adding zero turns −0 into 0, which has other bits.
    if origin.is_finite() { origin + 0.0 } else { position }
}
