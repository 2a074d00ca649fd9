//! The subcommands `info`, `measure`, `bom`, `clash`, `render` and `convert`, which need no window.

pub(crate) mod bom;
pub(crate) mod clash;
pub(crate) mod convert;
mod element;
pub(crate) mod info;
mod length;
pub(crate) mod measure;
mod model;
mod progress;
pub(crate) mod render;
