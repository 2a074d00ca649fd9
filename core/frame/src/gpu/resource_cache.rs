use std::collections::hash_map::Entry;
use std::fmt;
use std::sync::{Arc, Weak};

use pleach_geometry::{Block, Mesh, Stamp, Texture};
use rustc_hash::FxHashMap;

use super::{MeshData, Plan};
use crate::{DrawStats, RenderError, ResourceCounts};

/// A backend's way to put data on its device. Dropping what it returns frees that data.
pub trait Device {
    /// A buffer that can hold vertices, indices and uniforms.
    type Buffer;
    /// A texture with its mipmaps and sampler.
    type Texture;

    /// Makes a buffer with these contents.
    fn upload_buffer(&mut self, bytes: &[u8]) -> Result<Self::Buffer, RenderError>;

    /// Makes a texture.
    fn upload_texture(&mut self, texture: &Texture) -> Result<Self::Texture, RenderError>;
}

/// The buffers and textures on a device, by content stamp. Each is kept for as long as anything else keeps its
/// source, since until then a frame can show it again.
pub struct Store<Buffer, Image> {
    /// With the offset of the indices.
    meshes: Shelf<Mesh, (Buffer, u32)>,
    blocks: Shelf<Block, Buffer>,
    textures: Shelf<Texture, Image>,
    /// For each [`Output`](super::Output).
    uniforms: [Option<(Vec<u8>, Buffer)>; 2],
}

struct Shelf<Source, Resident> {
    entries: FxHashMap<Stamp, Stored<Source, Resident>>,
    bytes: u64,
}

struct Stored<Source, Resident> {
    source: Weak<Source>,
    resident: Resident,
    bytes: u64,
}

impl<Buffer, Image> Store<Buffer, Image> {
    /// Frees what no frame can show again. The device must be done with all plans, or defer freeing by itself.
    pub fn sweep(&mut self) {
        self.meshes.sweep();
        self.blocks.sweep();
        self.textures.sweep();
    }

    /// Uploads what the plan needs and the device lacks. The device must be done with the last plan of the same
    /// output, or defer freeing by itself.
    pub fn prepare(
        &mut self,
        plan: &Plan<'_>,
        device: &mut impl Device<Buffer = Buffer, Texture = Image>,
    ) -> Result<DrawStats, RenderError> {
        let before = self.shelved();

        let mut stats = DrawStats::default();
        for call in plan.calls() {
            stats.draws += 1;
            stats.instances += call.slots.len() as u64;
            stats.triangles += call.slots.len() as u64 * call.mesh.triangle_count() as u64;
            self.meshes.keep(call.mesh.stamp(), call.mesh, || {
                let MeshData { bytes, index_offset } = MeshData::new(call.mesh);
                Ok(((device.upload_buffer(&bytes)?, index_offset), bytes.len()))
            })?;
            self.blocks.keep(call.block.stamp(), call.block, || {
                let bytes = bytemuck::cast_slice(call.block.rows());
                Ok((device.upload_buffer(bytes)?, bytes.len()))
            })?;
            if let Some(texture) = call.texture {
                self.textures.keep(texture.stamp(), texture, || {
                    Ok((
                        device.upload_texture(texture)?,
                        texture.levels().map(|level| level.rgba.len()).sum(),
                    ))
                })?;
            }
        }

        stats.resident = self.shelved();
        stats.uploaded = ResourceCounts {
            meshes: stats.resident.meshes - before.meshes,
            blocks: stats.resident.blocks - before.blocks,
            textures: stats.resident.textures - before.textures,
            bytes: stats.resident.bytes - before.bytes,
        };
        stats.resident.bytes += plan.uniforms.len() as u64;
        let uniforms = &mut self.uniforms[plan.output as usize];
        uniforms.take_if(|(bytes, _)| *bytes != plan.uniforms);
        if uniforms.is_none() && !plan.uniforms.is_empty() {
            *uniforms = Some((plan.uniforms.clone(), device.upload_buffer(&plan.uniforms)?));
            stats.uploaded.bytes += plan.uniforms.len() as u64;
        }
        Ok(stats)
    }

    /// The buffer of a mesh in the prepared plan, and the offset of its indices.
    pub fn mesh(&self, mesh: &Mesh) -> (&Buffer, u32) {
        let (buffer, index_offset) = &self.meshes.entries[&mesh.stamp()].resident;
        (buffer, *index_offset)
    }

    /// The buffer of a block in the prepared plan.
    pub fn block(&self, block: &Block) -> &Buffer {
        &self.blocks.entries[&block.stamp()].resident
    }

    /// A texture in the prepared plan.
    pub fn texture(&self, texture: &Texture) -> &Image {
        &self.textures.entries[&texture.stamp()].resident
    }

    /// The uniforms of the prepared plan, unless it has no pass.
    pub fn uniforms(&self, plan: &Plan<'_>) -> Option<&Buffer> {
        self.uniforms[plan.output as usize].as_ref().map(|(_, buffer)| buffer)
    }

    fn shelved(&self) -> ResourceCounts {
        ResourceCounts {
            meshes: self.meshes.entries.len() as u64,
            blocks: self.blocks.entries.len() as u64,
            textures: self.textures.entries.len() as u64,
            bytes: self.meshes.bytes + self.blocks.bytes + self.textures.bytes,
        }
    }
}

impl<Source, Resident> Shelf<Source, Resident> {
    fn new() -> Self {
        Self { entries: FxHashMap::default(), bytes: 0 }
    }

    fn sweep(&mut self) {
        let dropped = self.entries.extract_if(|_, stored| stored.source.strong_count() == 0);
        self.bytes -= dropped.map(|(_, stored)| stored.bytes).sum::<u64>();
    }

    fn keep(
        &mut self,
        stamp: Stamp,
        source: &Arc<Source>,
        upload: impl FnOnce() -> Result<(Resident, usize), RenderError>,
    ) -> Result<(), RenderError> {
        if let Entry::Vacant(vacant) = self.entries.entry(stamp) {
            let (resident, bytes) = upload()?;
            self.bytes +=
                vacant.insert(Stored { source: Arc::downgrade(source), resident, bytes: bytes as u64 }).bytes;
        }
        Ok(())
    }
}

impl<Buffer, Image> Default for Store<Buffer, Image> {
    fn default() -> Self {
        Self { meshes: Shelf::new(), blocks: Shelf::new(), textures: Shelf::new(), uniforms: [None, None] }
    }
}

impl<Buffer, Image> fmt::Debug for Store<Buffer, Image> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Store").field(&self.shelved()).finish()
    }
}
