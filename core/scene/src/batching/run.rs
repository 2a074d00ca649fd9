use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Aabb, Block, Fetcher, Mesh, MeshHandle, is_patch};

use super::lod::LodMeshes;
use crate::model::MaterialId;

/// Consecutive slots of a block that show one mesh in one material.
#[derive(Debug, Clone)]
pub struct Run<'a> {
    /// The body's own mesh, which need not be in memory unless the run [is exact](Self::is_exact).
    pub mesh: MeshHandle,
    /// The faces that have the run's material, if they are not the whole mesh.
    pub face_group: Option<Arc<Mesh>>,
    /// Whether the run stands for its body's edges. Of a body's face groups, only the first does.
    pub has_edges: bool,
    /// The meshes that are drawn at the chosen level of detail. In an exact frame, that is the mesh or the face group.
    pub shown: LodMeshes,
    /// The material that wins, or `None` for the default.
    pub material: Option<MaterialId>,
    /// The block, whose transforms take the offsets of the shown meshes into the run's space.
    pub block: &'a Arc<Block>,
    /// The same for the body's own mesh. It differs only for box impostors.
    pub body_block: &'a Arc<Block>,
    /// The slots.
    pub slots: Range<u32>,
    /// The origin of the run's space in that of its chunk. The two have the same axes.
    pub origin: DVec3,
    /// A box around the placed meshes, in the run's space.
    pub aabb: Aabb,
    /// The longest side of the box around any one placed mesh.
    pub size: f64,
    /// The second longest side of the mesh's own box, as it is placed.
    pub breadth: f64,
    /// The largest factor by which a slot stretches the mesh.
    pub stretch: f64,
    /// How many parts each slot counts as. Only the first body of a part counts.
    pub parts_per_slot: u64,
    /// Whether the block's transforms and the chunk's together mirror.
    pub mirrored: bool,
}

impl Run<'_> {
    /// Whether the mesh is drawn at full detail.
    pub fn is_exact(&self) -> bool {
        let surface = self.face_group.as_ref().map_or(self.mesh.stamp(), |group| group.stamp());
        matches!(&self.shown[..], [only] if only.stamp() == surface) && !self.is_impostors()
    }

    /// The one mesh that is drawn or, where patches or face groups are drawn, the mesh that they were cut from.
    pub fn whole(&self, fetcher: &Fetcher) -> Option<Arc<Mesh>> {
        let is_cut = self.face_group.is_some() || is_patch(&self.shown[0]);
        if is_cut { fetcher.mesh(&self.mesh) } else { Some(Arc::clone(&self.shown[0])) }
    }

    /// Whether box impostors are drawn in place of the mesh.
    pub fn is_boxes(&self) -> bool {
        !Arc::ptr_eq(self.block, self.body_block)
    }

    /// Whether point impostors are drawn in place of the mesh.
    pub fn is_impostors(&self) -> bool {
        self.shown[0].speck_sides().is_some()
    }
}
