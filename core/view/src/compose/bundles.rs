//! Keeps the draws of chunks from frame to frame, as bundles.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use pleach_frame::{Bundle, Draw};
use pleach_geometry::{Color, Fetcher, LineKind, Material, Shortfall, Stamp, Waiting};
use pleach_scene::SceneError;
use pleach_scene::batching::{BundleKey, DrawCost};
use rustc_hash::FxHashMap;

use super::appearance::SlotStylesKey;
use super::draw_lists::Stage;
use crate::appearance::Tint;
use crate::display::DisplayStyle;

/// The bundles that the last frame has not drawn may hold about so much memory, with their meshes and on the device.
const MAX_IDLE_BYTES: usize = 256 << 20;
const BYTES_PER_ENTRY: usize = 8 << 10;
const BYTES_PER_DRAW: usize = 256;
/// All that hold a mesh share its bytes.
const BYTES_PER_ELEMENT: usize = 96;
/// A frame that must not wait makes about so many incomplete chunks again.
const RETRIES_PER_FRAME: u64 = 48;
const MAX_ECHO_MATERIALS: usize = 64;

/// The draws of one chunk, into the chunk's space.
#[derive(Default)]
pub(super) struct ChunkDraws {
    pub(super) draws: Vec<(Placing, Draw)>,
    pub(super) counts: ChunkCounts,
    /// How far the meshes that a close-up would refine stray from their solids.
    pub(super) deviation: f64,
}

/// The stage of a draw, and whether the draw gets the depth bias that keeps it from sinking into an LOD mesh.
pub(super) type Placing = (Stage, bool);

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ChunkCounts {
    pub(super) parts: u64,
    pub(super) triangles: u64,
    /// The work that is not in the chunk's cost: edges, and fine meshes.
    pub(super) extra_work: u64,
}

/// The bundles of one chunk, with what [`ChunkDraws`] has said of it.
#[derive(Debug)]
pub(super) struct BundledChunk {
    pub(super) bundles: Vec<(Placing, Arc<Bundle>)>,
    pub(super) counts: ChunkCounts,
    pub(super) deviation: f64,
    pub(super) cost: DrawCost,
    /// What the fetcher could not give.
    shortfall: Shortfall,
    block_lifetime: Weak<()>,
    bytes: usize,
    made_in: u64,
    used_in: u64,
    is_transient: bool,
}

/// What a chunk is drawn for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Scene(SlotStylesKey),
    /// The kind of an echo, the numbers of its two materials, and whether it is outlined.
    Echo((Option<LineKind>, Option<Stamp>), [Option<usize>; 2], bool),
}

/// All that the draws of a chunk depend on, apart from the [`Look`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ChunkKey {
    pub(super) runs: BundleKey,
    pub(super) purpose: Purpose,
    /// The bits of the frame's screen-space error, and of the chunk's scale in the picture.
    pub(super) edges: [u64; 2],
}

/// The settings that all bundles of a view depend on.
#[derive(Debug, PartialEq)]
pub(super) struct Look {
    pub(super) materials: Stamp,
    pub(super) display: DisplayStyle,
    pub(super) background: Color,
    pub(super) palette: Option<Vec<Tint>>,
}

#[derive(Debug, Default)]
pub(super) struct BundleCache {
    look: Option<Look>,
    chunks: FxHashMap<ChunkKey, BundledChunk>,
    /// An echo is made anew with each change of the selection, but its materials mostly stay equal.
    echo_materials: Vec<Arc<Material>>,
    frame: u64,
    /// How many frames an incomplete chunk waits before it is made again.
    retry_interval: u64,
}

impl ChunkDraws {
    pub(super) fn take_bundles(&mut self) -> Vec<(Placing, Arc<Bundle>)> {
        let mut bundles = Vec::new();
        while let Some(placing) = self.draws.iter().map(|&(placing, _)| placing).min() {
            let mut alike = Vec::with_capacity(self.draws.iter().filter(|(own, _)| *own == placing).count());
            alike.extend(self.draws.extract_if(.., |(own, _)| *own == placing).map(|(_, draw)| draw));
            alike.dedup_by(|next, draw| extend_by(draw, next));
            bundles.push((placing, Bundle::new(alike)));
        }
        bundles
    }
}

/// Adds the slots of the next draw to a draw, if nothing else differs. Box impostors follow each other in this way.
fn extend_by(draw: &mut Draw, next: &Draw) -> bool {
    let rest = |draw: &Draw| {
        (draw.to_view, draw.mirrored, draw.vertex_colors, draw.clipped, draw.occludes, draw.fades)
    };
    let follows = Arc::ptr_eq(&draw.mesh, &next.mesh)
        && Arc::ptr_eq(&draw.material, &next.material)
        && Arc::ptr_eq(&draw.block, &next.block)
        && draw.slots.end == next.slots.start
        && rest(draw) == rest(next);
    if follows {
        draw.slots.end = next.slots.end;
    }
    follows
}

impl BundleCache {
    /// Drops what no frame can use any more, and what has been idle longest if there is too much.
    pub(super) fn begin_frame(&mut self, look: Look) {
        if self.look.as_ref() != Some(&look) || self.echo_materials.len() > MAX_ECHO_MATERIALS {
            *self = Self { look: Some(look), ..Self::default() };
        }
        let last = self.frame;
        self.frame += 1;
        let mut incomplete = 0;
        let mut idle_bytes = 0;
        self.chunks.retain(|_, chunk| {
            let is_idle = chunk.used_in < last;
            incomplete += u64::from(!is_idle && chunk.shortfall.misses > 0);
            let stays =
                chunk.block_lifetime.strong_count() > 0 && !(chunk.is_transient && chunk.used_in + 1 < last);
            idle_bytes += if stays && is_idle { chunk.bytes } else { 0 };
            stays
        });
        self.retry_interval = incomplete.div_ceil(RETRIES_PER_FRAME).max(1);
        if idle_bytes > MAX_IDLE_BYTES {
            let mut by_age =
                Vec::from_iter(self.chunks.iter().map(|(key, chunk)| (chunk.used_in, chunk.bytes, *key)));
            by_age.sort_unstable_by_key(|&(used_in, ..)| used_in);
            for (_, bytes, key) in by_age {
                if idle_bytes > MAX_IDLE_BYTES / 4 * 3 {
                    idle_bytes -= bytes;
                    self.chunks.remove(&key);
                }
            }
        }
    }

    /// A number that equal materials share.
    pub(super) fn number_of(&mut self, material: &Arc<Material>) -> usize {
        self.echo_materials.iter().position(|known| known == material).unwrap_or_else(|| {
            self.echo_materials.push(Arc::clone(material));
            self.echo_materials.len() - 1
        })
    }

    /// The bundles of a chunk, which `make` draws if need be. Those that are `is_transient` are dropped as soon as they
    /// are idle.
    pub(super) fn get_or_make(
        &mut self,
        key: ChunkKey,
        block_lifetime: Weak<()>,
        is_transient: bool,
        fetcher: &Fetcher,
        make: impl FnOnce() -> Result<(ChunkDraws, DrawCost), SceneError>,
    ) -> Result<&BundledChunk, SceneError> {
        let Self { frame, retry_interval, .. } = *self;
        let serves = |chunk: &BundledChunk| {
            let patience = if fetcher.waiting() == Waiting::Never { retry_interval } else { 0 };
            chunk.shortfall.misses == 0 || frame < chunk.made_in + patience
        };
        let entry = match self.chunks.entry(key) {
            Entry::Occupied(known) if serves(known.get()) => {
                let chunk = known.into_mut();
                if chunk.shortfall.misses > 0 {
                    fetcher.note_miss(chunk.shortfall.gaps > 0);
                }
                chunk.used_in = frame;
                return Ok(chunk);
            }
            other => other,
        };
        let before = fetcher.shortfall();
        let (mut made @ ChunkDraws { counts, deviation, .. }, cost) = make()?;
        let after = fetcher.shortfall();
        let bytes = |(_, Draw { mesh, .. }): &(Placing, Draw)| {
            let holders = Arc::strong_count(mesh).saturating_sub(1).max(1);
            BYTES_PER_DRAW + BYTES_PER_ELEMENT * mesh.element_count() / holders
        };
        let bytes = BYTES_PER_ENTRY + made.draws.iter().map(bytes).sum::<usize>();
        let bundles = made.take_bundles();
        let shortfall = Shortfall { misses: after.misses - before.misses, gaps: after.gaps - before.gaps };
        let chunk = BundledChunk {
            bundles,
            counts,
            deviation,
            cost,
            shortfall,
            block_lifetime,
            bytes,
            made_in: frame,
            used_in: frame,
            is_transient,
        };
        Ok(entry.insert_entry(chunk).into_mut())
    }
}
