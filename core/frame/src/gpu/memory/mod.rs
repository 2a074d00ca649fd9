//! What the device holds, where it lies, and the transfers that put it there.

mod arena;
mod cache;
mod transfers;
mod upload;
mod vertices;

pub(super) use cache::{MemoryFull, ResourceCache, max_texels};
pub use transfers::{ARENA_WIDTH, ArenaUpdate, Transfers};
pub(super) use upload::{Addresses, Geometry, MAX_MIXED_SLOTS, MAX_MIXED_VERTICES, Member, Piece};
pub use upload::{INDIRECT_COMMAND_BYTES, Indices};
pub(super) use vertices::{Primitive, VertexFormat};
