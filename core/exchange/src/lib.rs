//! Reads and writes the files of other programs. Each format is a feature.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is stable.
//!
//! From the top down: `import`, `export` and `parts_list` are the entry points, `formats` has the code for each format, and `reader`
//! and `writer` have what the formats share.

#![forbid(unsafe_code)]
#![cfg_attr(
    not(all(
        feature = "3mf",
        feature = "gltf",
        feature = "obj",
        feature = "ply",
        feature = "step",
        feature = "stl"
    )),
    allow(dead_code, unused_imports, reason = "not every format needs all that formats share")
)]

mod export;
mod file_format;
mod formats;
mod import;
mod parts_list;
mod product_data;
mod progress;
mod reader;
#[cfg(feature = "step")]
mod remeshing;
mod warnings;
mod writer;

pub use export::{Exported, ExportedBytes, export, export_bytes, export_with};
pub use file_format::Format;
pub use import::{Imported, import, import_bytes, import_with};
pub use parts_list::{export_parts_list, parts_list_csv};
pub use reader::{ImportError, ImportErrorKind, ImportOptions};
#[cfg(feature = "step")]
pub use remeshing::{RemeshError, refinements};
pub use writer::{ExportError, ExportErrorKind, ExportOptions};
