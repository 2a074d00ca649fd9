use std::collections::hash_map::Entry;
use std::fmt;
use std::sync::{Arc, Weak};

use pleach_geometry::{Block, Mesh, Stamp, Texture};
use rustc_hash::FxHashMap;

use super::plan::Plan;
use super::vertices::MeshData;
use crate::error::RenderError;
use crate::renderer::{DrawStats, ResourceCounts};

/// Uploads data to a backend's device. Dropping a returned value frees its data.
pub trait Upload {
    /// A buffer that can hold vertices, indices and uniforms.
    type Buffer;
    /// A texture with its mipmaps and sampler.
    type Texture;

    /// Makes a buffer with these contents.
    fn upload_buffer(&mut self, bytes: &[u8]) -> Result<Self::Buffer, RenderError>;

    /// Makes a texture.
    fn upload_texture(&mut self, texture: &Texture) -> Result<Self::Texture, RenderError>;
}

/// The buffers and textures on a device, by content stamp. An entry stays while its source has a strong reference,
/// since until then a frame can draw it again.
pub struct ResourceCache<Buffer, Image> {
    /// Each buffer comes with the offset of its indices.
    meshes: Cache<Mesh, (Buffer, u32)>,
    blocks: Cache<Block, Buffer>,
    textures: Cache<Texture, Image>,
    /// The last uniforms of each [`Output`](super::Output), and their buffer.
    uniforms: [Option<(Vec<u8>, Buffer)>; 2],
}

struct Cache<Source, Resident> {
    entries: FxHashMap<Stamp, CacheEntry<Source, Resident>>,
    bytes: u64,
}

struct CacheEntry<Source, Resident> {
    source: Weak<Source>,
    resident: Resident,
    bytes: u64,
}

impl<Buffer, Image> ResourceCache<Buffer, Image> {
    /// Frees the entries whose sources were dropped. The device must be done with all plans, or defer freeing by
    /// itself.
    pub fn evict_unused(&mut self) {
        self.meshes.evict_unused();
        self.blocks.evict_unused();
        self.textures.evict_unused();
    }

    /// Uploads what the plan needs and the device lacks. The device must be done with the last plan of the same
    /// output, or defer freeing by itself.
    pub fn prepare(
        &mut self,
        plan: &Plan<'_>,
        uploader: &mut impl Upload<Buffer = Buffer, Texture = Image>,
    ) -> Result<DrawStats, RenderError> {
        let before = self.resident_counts();

        let mut stats = DrawStats::default();
        for call in plan.calls() {
            stats.draws += 1;
            stats.instances += call.slots.len() as u64;
            stats.triangles += call.slots.len() as u64 * call.mesh.triangle_count() as u64;
            self.meshes.upload_if_absent(call.mesh.stamp(), call.mesh, || {
                let MeshData { bytes, index_offset } = MeshData::new(call.mesh);
                Ok(((uploader.upload_buffer(&bytes)?, index_offset), bytes.len()))
            })?;
            self.blocks.upload_if_absent(call.block.stamp(), call.block, || {
                let bytes = bytemuck::cast_slice(call.block.rows());
                Ok((uploader.upload_buffer(bytes)?, bytes.len()))
            })?;
            if let Some(texture) = call.texture {
                self.textures.upload_if_absent(texture.stamp(), texture, || {
                    Ok((
                        uploader.upload_texture(texture)?,
                        texture.levels().map(|level| level.rgba.len()).sum(),
                    ))
                })?;
            }
        }

        stats.resident = self.resident_counts();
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
            *uniforms = Some((plan.uniforms.clone(), uploader.upload_buffer(&plan.uniforms)?));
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

    fn resident_counts(&self) -> ResourceCounts {
        ResourceCounts {
            meshes: self.meshes.entries.len() as u64,
            blocks: self.blocks.entries.len() as u64,
            textures: self.textures.entries.len() as u64,
            bytes: self.meshes.bytes + self.blocks.bytes + self.textures.bytes,
        }
    }
}

impl<Source, Resident> Cache<Source, Resident> {
    fn new() -> Self {
        Self { entries: FxHashMap::default(), bytes: 0 }
    }

    fn evict_unused(&mut self) {
        let dropped = self.entries.extract_if(|_, entry| entry.source.strong_count() == 0);
        self.bytes -= dropped.map(|(_, entry)| entry.bytes).sum::<u64>();
    }

    fn upload_if_absent(
        &mut self,
        stamp: Stamp,
        source: &Arc<Source>,
        upload: impl FnOnce() -> Result<(Resident, usize), RenderError>,
    ) -> Result<(), RenderError> {
        if let Entry::Vacant(vacant) = self.entries.entry(stamp) {
            let (resident, bytes) = upload()?;
            self.bytes += vacant
                .insert(CacheEntry { source: Arc::downgrade(source), resident, bytes: bytes as u64 })
                .bytes;
        }
        Ok(())
    }
}

impl<Buffer, Image> Default for ResourceCache<Buffer, Image> {
    fn default() -> Self {
        Self { meshes: Cache::new(), blocks: Cache::new(), textures: Cache::new(), uniforms: [None, None] }
    }
}

impl<Buffer, Image> fmt::Debug for ResourceCache<Buffer, Image> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ResourceCache").field(&self.resident_counts()).finish()
    }
}
