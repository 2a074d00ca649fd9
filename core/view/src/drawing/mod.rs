//! Vector drawings. From the top down: `sheet` lays out the paper, `overlays` and `model` fill it, `curves` finds the lines of
//! parts, `visibility` says which pieces of them show, `merge` joins those, and `page` holds the result for `svg` and `pdf`.

mod clipping;
mod curves;
mod merge;
mod model;
mod overlays;
mod page;
mod parts_table;
#[cfg(feature = "pdf")]
mod pdf;
mod sheet;
mod silhouettes;
mod svg;
mod visibility;

pub use page::Drawing;
pub use sheet::DrawingOptions;
pub(crate) use sheet::Sheet;
