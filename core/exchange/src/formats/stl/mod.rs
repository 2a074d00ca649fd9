//! STL, as ASCII or binary.

mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;

const HEADER_BYTES: usize = 80;
