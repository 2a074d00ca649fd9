//! The levels of detail that a file keeps for a mesh, so that a distant mesh is neither read nor simplified.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{LodMesh, MAX_SMALL_TRIANGLES};
use crate::error::{GeometryError, require};
use crate::mesh::{Mesh, MeshBuilder, Topology};
use crate::packed::{ArrayKind, Packed, StoredBytes, Unpacker, labelled};

/// The finest level has at most the mesh's triangles divided by this. Finer levels would make files much larger.
const SMALL_MESH_DIVISOR: usize = 2;
const LARGE_MESH_DIVISOR: usize = 8;
/// Positions are rounded to about this fraction of a level's error, and normals to this step, which compresses better.
const POSITION_STEP: f64 = 1.0 / 8.0;
const NORMAL_STEP: f32 = 1.0 / 32.0;

/// Ordered from fine to coarse.
pub(in crate::mesh) struct CoarseLevels(pub(super) Vec<LodMesh>);

impl CoarseLevels {
    pub(super) fn chosen_from(levels: &[LodMesh], mesh: &Mesh) -> Self {
        let divisor = if Self::are_enough_for(mesh) { SMALL_MESH_DIVISOR } else { LARGE_MESH_DIVISOR };
        let mut limit = mesh.triangle_count() / divisor;
        let mut chosen = Vec::new();
        for level in levels {
            if level.mesh.triangle_count() <= limit {
                limit = level.mesh.triangle_count() * 2 / 5;
                chosen.push(rounded(level));
            }
        }
        Self(chosen)
    }

    /// Whether the mesh itself serves between these levels and no error at all.
    pub(in crate::mesh) fn are_enough_for(mesh: &Mesh) -> bool {
        mesh.triangle_count() <= MAX_SMALL_TRIANGLES
    }

    /// The coarsest level whose geometric error is at most `error`.
    pub(in crate::mesh) fn within(&self, error: f64) -> Option<&Arc<Mesh>> {
        self.0.iter().rev().find(|level| level.error <= error).map(|level| &level.mesh)
    }

    pub(in crate::mesh) fn finest(&self) -> Option<&Arc<Mesh>> {
        self.0.first().map(|level| &level.mesh)
    }

    pub(in crate::mesh) fn weight(&self) -> usize {
        self.0.iter().map(|level| size_of::<Mesh>() + level.mesh.weight()).sum()
    }

    pub(super) fn compressed(&self) -> StoredBytes {
        let arrays = self.0.iter().flat_map(|LodMesh { mesh, error }| {
            let chunks = mesh.chunks();
            let length: u64 = chunks.iter().map(|chunk| chunk.len() as u64).sum();
            let head = Cow::Owned([error.to_le_bytes(), length.to_le_bytes()].concat());
            [(ArrayKind::Bytes, head)].into_iter().chain(labelled(chunks, mesh.chunk_kinds()))
        });
        StoredBytes::compress(arrays)
    }

    /// `origin` is that of the full mesh.
    pub(in crate::mesh) fn unpack(bytes: &[u8], origin: DVec3) -> Result<Self, GeometryError> {
        let mut unpacker = Unpacker(bytes);
        let mut levels = Vec::new();
        while !unpacker.0.is_empty() {
            let error: f64 = unpacker.read()?;
            let length = usize::try_from(unpacker.read::<u64>()?).unwrap_or(usize::MAX);
            let mesh = Mesh::from_chunks(unpacker.take(length)?, |_| None)?;
            let fits = error >= 0.0 && mesh.origin == origin && mesh.topology == Topology::Triangles;
            require(fits, "a level of detail", "triangles with an error, at the origin of their mesh")?;
            levels.push(LodMesh { mesh, error });
        }
        Ok(Self(levels))
    }
}

fn rounded(LodMesh { mesh, error }: &LodMesh) -> LodMesh {
    // A power of two leaves zeros in the low bits.
    let step = f64::from_bits((error * POSITION_STEP).to_bits() & f64::INFINITY.to_bits());
    let round_position = |&offset: &Vec3| {
        Some(((offset.as_dvec3() / step).round() * step).as_vec3())
            .filter(|new| new.is_finite())
            .unwrap_or(offset)
    };
    let round_normal = |normal: &Vec3| (normal.normalize_or_zero() / NORMAL_STEP).round() * NORMAL_STEP + 0.0;
    let offsets = mesh.offsets.iter().map(round_position).collect();
    let normals = mesh.normals().map(|normals| normals.iter().map(round_normal).collect());
    let builder = MeshBuilder::from_offsets(mesh.topology, mesh.origin, offsets)
        .indices(mesh.indices.clone())
        .attributes(normals, mesh.colors.clone(), mesh.uvs.clone());
    LodMesh { mesh: builder.build_with(|_| ()), error: error + step * 0.75_f64.sqrt() }
}
