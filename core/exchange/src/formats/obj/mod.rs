//! Wavefront OBJ, with its MTL files.

mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;
