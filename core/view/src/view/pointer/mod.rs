//! Pointer events on instances and on 2D elements: enter, leave, click and drag.

mod screen_hit_test;
mod target;
mod tracker;

pub(crate) use target::PointerTarget;
pub(crate) use tracker::PointerTracker;
