//! Box impostors: one cube, stretched in place of each slender body that is thinner than the error. The pipes and beams of
//! a distant plant are then neither read nor uploaded.

use std::sync::{Arc, LazyLock};

use pleach_geometry::glam::{DAffine3, DVec3, Vec4};
use pleach_geometry::{Block, Mesh, MeshHandle, Topology, primitives};

use crate::graph::{Batch, FlatChunk};

/// A slender body is at least this many times as long as it is thick.
const MIN_SLENDERNESS: f64 = 3.0;
/// A flat strip gets this fraction of its breadth as its thickness, so that its normals survive.
const MIN_THICKNESS: f64 = 0.01;

pub(super) static CUBE: LazyLock<Arc<Mesh>> =
    LazyLock::new(|| primitives::cuboid(DVec3::ONE).expect("it has a size"));

/// Whether a box may stand for the mesh. Its error is at most the diagonal of its cross-section.
#[inline]
pub(super) fn fits_box(mesh: &MeshHandle, error: f64) -> bool {
    let size = mesh.bounds().aabb().size();
    let length = size.max_element();
    let across = DVec3::select(size.cmpeq(DVec3::splat(length)), DVec3::ZERO, size);
    let breadth = size.element_sum() - size.min_element() - length;
    breadth * MIN_SLENDERNESS <= length
        && breadth > 0.0
        && across.length() <= error
        && mesh.topology() == Topology::Triangles
        && mesh.impostor().color == Vec4::ONE
}

impl FlatChunk {
    /// The block that places the [`CUBE`]. It has the same slots as the chunk's own.
    pub(super) fn box_block(&self) -> &Arc<Block> {
        let transforms = |batch: &Batch| {
            let shape =
                if fits_box(&batch.mesh, f64::INFINITY) { box_of(&batch.mesh) } else { DAffine3::IDENTITY };
            batch.slots.clone().map(move |slot| self.block.transform(slot) * shape)
        };
        self.boxes.get_or_init(|| Block::new(self.batches.iter().flat_map(transforms)))
    }
}

/// From the cube to the offsets of a mesh. The box is thinned until it covers as many pixels as the mesh.
fn box_of(mesh: &MeshHandle) -> DAffine3 {
    let aabb = mesh.bounds().aabb();
    let size = aabb.size();
    let side = mesh.impostor().side;
    let relative = size / side;
    let coverage =
        (2.0 / relative.dot(DVec3::new(relative.y, relative.z, relative.x))).clamp(MIN_THICKNESS, 1.0);
    let is_long = size.cmpeq(DVec3::splat(size.max_element()));
    let across = DVec3::select(is_long, DVec3::ZERO, size) * if coverage.is_nan() { 1.0 } else { coverage };
    let scale = DVec3::select(is_long, size, across.max(DVec3::splat(across.max_element() * MIN_THICKNESS)));
    DAffine3::from_translation(aabb.center() - mesh.origin()) * DAffine3::from_scale(scale)
}
