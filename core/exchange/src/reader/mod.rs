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

pub(crate) use encoding::{Decoder, unmarked};
pub(crate) use error::{Fault, Locate};
pub use error::{ImportError, ImportErrorKind};
#[cfg(feature = "images")]
pub(crate) use images::Images;
pub(crate) use job::{FETCHED, Job, PARSED};
pub(crate) use materials::{INVISIBLE, Paint, Palette};
pub use options::ImportOptions;
pub(crate) use polygon_soup::{Corner, Parts, Place, crease_angle};
pub(crate) use side_files::SideFiles;
pub(crate) use stream::{read_all, unpack_limit};

pub(crate) type Reader = fn(&[u8], &mut Job) -> Result<Scene, Fault>;

pub(crate) fn filled(
    mut scene: Scene,
    fill: impl FnOnce(&mut Edit<'_>) -> Result<(), Fault>,
) -> Result<Scene, Fault> {
    scene.edit(|edit| Ok(fill(edit)))??;
    Ok(scene)
}
