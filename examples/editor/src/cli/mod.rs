//! The subcommands `info`, `bom`, `clash`, `render` and `convert`, which need no window.

pub(crate) mod bom;
pub(crate) mod clash;
pub(crate) mod convert;
mod display_options;
mod faces;
pub(crate) mod info;
mod interrupt;
mod listing;
mod model;
mod progress;
pub(crate) mod render;
mod summary;
