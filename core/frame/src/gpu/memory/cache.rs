//! Keeps count of what the device holds, and evicts it.

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, Weak};

use pleach_geometry::{Stamp, Texture};
use rustc_hash::FxHashMap;

use super::arena::Arena;
use super::transfers::{ARENA_WIDTH, Transfers};
use super::vertices::{Primitive, Texel};
use crate::gpu::limits::DeviceLimits;
use crate::renderer::ResourceCounts;

/// Each frame looks at so many entries for a source that was dropped.
const CHECKS_PER_FRAME: usize = 512;
/// Drivers may not address a texture of more than 1 GiB.
const MAX_ARENA_ROWS: u32 = 16_384;

pub(in crate::gpu) fn max_texels(limits: &DeviceLimits) -> u32 {
    ARENA_WIDTH * limits.max_texture_side.min(MAX_ARENA_ROWS)
}

/// An arena has reached the device's limit.
#[derive(Debug)]
pub(in crate::gpu) struct MemoryFull;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Vertices(Stamp),
    Block(Stamp),
    Texture(Stamp),
    /// The records of a merged call.
    Records(Stamp),
    Indices(Stamp),
    /// The indices of so many lines or points.
    Pattern(Primitive, u32),
    /// The concatenated indices or the indirect commands of a mixed call.
    Mixed(Stamp),
}

#[derive(Debug)]
struct Entry {
    /// While the source has a strong reference, a frame can draw it again. `None` for a pattern, which stays.
    source: Option<Weak<dyn Send + Sync + RefUnwindSafe>>,
    /// In the arena that the key belongs to.
    range: Range<u32>,
    bytes: u64,
    last_use: u64,
    /// The entries whose addresses this one holds.
    needs: Box<[Key]>,
}

/// The contents of the device's memory, by content stamp. Entries are evicted only while no transfers are pending.
#[derive(Debug)]
pub(in crate::gpu) struct ResourceCache {
    pub(super) has_multi_draw: bool,
    budget: u64,
    entries: FxHashMap<Key, Entry>,
    /// The keys in the order in which their sources are checked.
    to_check: VecDeque<Key>,
    /// The number of entries since the last check, which the checks must keep up with.
    added: usize,
    vertices: Arena<Texel>,
    indices: Arena<u32>,
    freed_textures: Vec<Stamp>,
    new_textures: Vec<Arc<Texture>>,
    uniforms: Arc<Vec<u8>>,
    /// Counts the uses of entries.
    clock: u64,
    resident: ResourceCounts,
    pub(in crate::gpu) uploaded: ResourceCounts,
}

impl ResourceCache {
    pub(in crate::gpu) fn new(limits: &DeviceLimits, budget: u64) -> Self {
        Self {
            has_multi_draw: limits.has_multi_draw,
            budget,
            entries: FxHashMap::default(),
            to_check: VecDeque::new(),
            added: 0,
            vertices: Arena::new(ARENA_WIDTH, max_texels(limits)),
            indices: Arena::new(1 << 14, (limits.max_buffer_bytes / 4) as u32),
            freed_textures: Vec::new(),
            new_textures: Vec::new(),
            uniforms: Arc::default(),
            clock: 0,
            resident: ResourceCounts::default(),
            uploaded: ResourceCounts::default(),
        }
    }

    pub(in crate::gpu) fn resident(&self) -> ResourceCounts {
        ResourceCounts { bytes: self.resident.bytes + self.uniforms.len() as u64, ..self.resident }
    }

    pub(in crate::gpu) fn is_over_budget(&self) -> bool {
        self.resident.bytes > self.budget
    }

    /// Frees entries whose sources were dropped. An entry that needs a freed one has lost its own source too.
    pub(in crate::gpu) fn evict_dropped(&mut self) {
        for _ in 0..self.to_check.len().min(CHECKS_PER_FRAME + 2 * std::mem::take(&mut self.added)) {
            let Some(key) = self.to_check.pop_front() else { break };
            let is_dropped =
                self.entries[&key].source.as_ref().is_some_and(|source| source.strong_count() == 0);
            if is_dropped { self.remove(key) } else { self.to_check.push_back(key) }
        }
        if self.resident.bytes == 0 {
            self.evict_all();
        }
    }

    /// Frees the entries that were used longest ago, until a quarter of the budget is free.
    pub(in crate::gpu) fn evict_oldest(&mut self) {
        let needed =
            self.entries.values().flat_map(|entry| entry.needs.iter().map(|&key| (key, entry.last_use)));
        for (key, last_use) in Vec::from_iter(needed) {
            self.entries.entry(key).and_modify(|entry| entry.last_use = entry.last_use.max(last_use));
        }
        let mut by_age = Vec::from_iter(self.entries.iter().map(|(&key, entry)| (entry.last_use, key)));
        by_age.sort_unstable_by_key(|&(last_use, _)| last_use);
        // Entries of equal age go together, so none outlives one that it needs.
        for alike in by_age.chunk_by(|a, b| a.0 == b.0) {
            if self.resident.bytes > self.budget / 4 * 3 {
                alike.iter().for_each(|&(_, key)| self.remove(key));
            }
        }
        self.to_check.retain(|key| self.entries.contains_key(key));
    }

    pub(in crate::gpu) fn evict_all(&mut self) {
        std::mem::take(&mut self.to_check).into_iter().for_each(|key| self.remove(key));
    }

    pub(in crate::gpu) fn uniform_bytes(&self) -> usize {
        self.uniforms.len()
    }

    /// The transfers since the last plan.
    pub(in crate::gpu) fn take_transfers(&mut self, uniforms: Vec<u8>) -> Transfers {
        let is_new = uniforms != *self.uniforms;
        if is_new {
            self.uploaded.bytes += uniforms.len() as u64;
            self.uniforms = uniforms.into();
        }
        Transfers {
            vertices: self.vertices.take_update(),
            indices: self.indices.take_update(),
            freed_textures: std::mem::take(&mut self.freed_textures),
            new_textures: std::mem::take(&mut self.new_textures),
            uniforms: (is_new && !self.uniforms.is_empty()).then(|| Arc::clone(&self.uniforms)),
        }
    }

    /// The range of an entry, if the device holds it.
    pub(super) fn find(&mut self, key: Key) -> Option<Range<u32>> {
        let entry = self.entries.get_mut(&key)?;
        self.clock += 1;
        entry.last_use = self.clock;
        Some(entry.range.clone())
    }

    pub(in crate::gpu) fn holds_texture(&mut self, texture: &Texture) -> bool {
        self.find(Key::Texture(texture.stamp())).is_some()
    }

    pub(in crate::gpu) fn upload_texture(&mut self, texture: &Arc<Texture>) {
        if !self.holds_texture(texture) {
            let bytes = texture.levels().map(|level| level.rgba.len() as u64).sum();
            self.new_textures.push(Arc::clone(texture));
            self.add(Key::Texture(texture.stamp()), texture, 0..0, bytes, Vec::new());
        }
    }

    /// Finds an entry of the vertex arena, or adds the texels that `fill` appends.
    pub(super) fn texels(
        &mut self,
        key: Key,
        source: &Arc<impl Send + Sync + RefUnwindSafe + 'static>,
        needs: Vec<Key>,
        fill: impl FnOnce(&mut Vec<Texel>),
    ) -> Result<Range<u32>, MemoryFull> {
        if let Some(range) = self.find(key) {
            return Ok(range);
        }
        let range = self.vertices.insert(fill).ok_or(MemoryFull)?;
        self.add(key, source, range.clone(), range.len() as u64 * 16, needs);
        Ok(range)
    }

    /// As [`texels`](Self::texels), for the index arena.
    pub(super) fn words(
        &mut self,
        key: Key,
        source: &Arc<impl Send + Sync + RefUnwindSafe + 'static>,
        needs: Vec<Key>,
        fill: impl FnOnce(&mut Vec<u32>),
    ) -> Result<Range<u32>, MemoryFull> {
        if let Some(range) = self.find(key) {
            return Ok(range);
        }
        let range = self.indices.insert(fill).ok_or(MemoryFull)?;
        self.add(key, source, range.clone(), range.len() as u64 * 4, needs);
        Ok(range)
    }

    fn add(
        &mut self,
        key: Key,
        source: &Arc<impl Send + Sync + RefUnwindSafe + 'static>,
        range: Range<u32>,
        bytes: u64,
        needs: Vec<Key>,
    ) {
        // All lines share the few patterns, which therefore belong to no source and count as no data.
        let source = (!matches!(key, Key::Pattern(..)))
            .then(|| Arc::downgrade(source) as Weak<dyn Send + Sync + RefUnwindSafe>);
        let bytes = if source.is_some() { bytes } else { 0 };
        for counts in [&mut self.resident, &mut self.uploaded] {
            counts.bytes += bytes;
            count_of(counts, key).into_iter().for_each(|count| *count += 1);
        }
        self.clock += 1;
        self.added += 1;
        self.to_check.push_back(key);
        self.entries.insert(key, Entry { source, range, bytes, last_use: self.clock, needs: needs.into() });
    }

    fn remove(&mut self, key: Key) {
        let Some(Entry { range, bytes, .. }) = self.entries.remove(&key) else { return };
        self.resident.bytes -= bytes;
        count_of(&mut self.resident, key).into_iter().for_each(|count| *count -= 1);
        match key {
            Key::Vertices(_) | Key::Block(_) | Key::Records(_) => self.vertices.free(range),
            Key::Indices(_) | Key::Pattern(..) | Key::Mixed(_) => self.indices.free(range),
            Key::Texture(stamp) => self.freed_textures.push(stamp),
        }
    }
}

fn count_of(counts: &mut ResourceCounts, key: Key) -> Option<&mut u64> {
    match key {
        Key::Vertices(_) => Some(&mut counts.meshes),
        Key::Block(_) => Some(&mut counts.blocks),
        Key::Texture(_) => Some(&mut counts.textures),
        _ => None,
    }
}
