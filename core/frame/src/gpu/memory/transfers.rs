use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use pleach_geometry::glam::UVec2;
use pleach_geometry::{Stamp, Texture};

use crate::frame::Rect;

/// The width of the vertex arena, in texels of four 32-bit integers.
pub const ARENA_WIDTH: u32 = 4096;

/// How the device's memory changes before a plan is drawn. Earlier plans must still see what was there before.
#[derive(Debug)]
pub struct Transfers {
    /// The vertex arena. Its size is a whole number of rows.
    pub vertices: ArenaUpdate<[u32; 4]>,
    /// The index arena.
    pub indices: ArenaUpdate<u32>,
    /// The textures to free, before the new ones are made.
    pub freed_textures: Vec<Stamp>,
    /// The textures to make.
    pub new_textures: Vec<Arc<Texture>>,
    /// The contents of the one uniform buffer, if they change.
    pub uniforms: Option<Arc<Vec<u8>>>,
}

/// The changes to an arena of elements `T`.
#[derive(Debug)]
pub struct ArenaUpdate<T> {
    /// The number of elements, which may be zero. If it changes, the arena keeps as much of its contents as fits.
    pub size: u32,
    pub(super) elements: Vec<T>,
    /// Where consecutive stretches of the elements go. No two overlap.
    pub(super) destinations: Vec<Range<u32>>,
}

impl<T: Pod> ArenaUpdate<T> {
    /// The bytes of all writes.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.elements)
    }

    /// Each write as the offset of a byte in the arena, and a range of [`bytes`](Self::bytes).
    pub fn writes(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.destinations.iter().scan(0, |end, range| {
            let start = std::mem::replace(end, *end + range.len() * size_of::<T>());
            Some((range.start as usize * size_of::<T>(), start..*end))
        })
    }
}

impl ArenaUpdate<[u32; 4]> {
    /// Each write as rectangles of texels, with their ranges of [`bytes`](Self::bytes).
    pub fn rectangles(&self) -> impl Iterator<Item = (Rect, Range<usize>)> {
        self.writes().flat_map(|(offset, mut bytes)| {
            let mut texel = offset as u32 / 16;
            std::iter::from_fn(move || {
                let origin = UVec2::new(texel % ARENA_WIDTH, texel / ARENA_WIDTH);
                let size = match bytes.len() as u32 / 16 {
                    0 => return None,
                    rest if origin.x == 0 && rest >= ARENA_WIDTH => {
                        UVec2::new(ARENA_WIDTH, rest / ARENA_WIDTH)
                    }
                    rest => UVec2::new(rest.min(ARENA_WIDTH - origin.x), 1),
                };
                texel += size.element_product();
                let start = bytes.start;
                bytes.start += size.element_product() as usize * 16;
                Some((Rect { origin, size }, start..bytes.start))
            })
        })
    }
}
