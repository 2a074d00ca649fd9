//! glTF 2.0, as JSON or as GLB.

mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::{write_binary, write_text};
