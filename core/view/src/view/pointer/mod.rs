//! Pointer events on instances.

mod screen_hit_test;
mod target;
mod tracker;

pub(crate) use target::PointerTarget;
pub(crate) use tracker::PointerTracker;
