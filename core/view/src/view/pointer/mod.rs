//! Pointer events on instances.

mod screen_hit_test;
mod target;
mod tracker;

pub(crate) use target::Target;
pub(crate) use tracker::Tracker;
