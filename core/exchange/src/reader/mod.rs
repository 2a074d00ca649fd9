//! What the readers of all formats share.

mod encoding;
mod error;
#[cfg(feature = "images")]
mod images;
mod job;
mod materials;
mod options;
mod polygon_soup;
mod side_files;
mod stream;
pub(crate) mod text;
mod triangulation;

use pleach_scene::{Edit, Scene};

pub(crate) use encoding::{TextDecoder, strip_bom};
pub use error::{ImportError, ImportErrorKind};
pub(crate) use error::{ReadError, WithLocation};
#[cfg(feature = "images")]
pub(crate) use images::Images;
pub(crate) use job::{FETCH_END, ImportJob, PARSE_END};
pub(crate) use materials::{MaterialTable, SourceMaterial, ZERO_OPACITY_WARNING};
pub use options::ImportOptions;
pub(crate) use polygon_soup::{Assignment, Corner, PolygonSoup, crease_angle};
pub(crate) use side_files::SideFiles;
pub(crate) use stream::{read_all, unpack_limit};

pub(crate) type ReadFn = fn(&[u8], &mut ImportJob) -> Result<Scene, ReadError>;

/// Fills a scene in one edit.
pub(crate) fn build_scene(
    mut scene: Scene,
    fill: impl FnOnce(&mut Edit<'_>) -> Result<(), ReadError>,
) -> Result<Scene, ReadError> {
    scene.edit(|edit| Ok(fill(edit)))??;
    Ok(scene)
}
