//! STEP (ISO 10303-21).

mod read;

pub(crate) use read::read;
