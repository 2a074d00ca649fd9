//! glTF 2.0, as JSON or as GLB.

mod extras;
mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::{write_binary, write_text};
