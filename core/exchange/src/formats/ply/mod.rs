//! Stanford PLY, as text or binary in either byte order.

mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;
