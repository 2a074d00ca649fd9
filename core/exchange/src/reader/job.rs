use std::path::Path;

use super::{Decoder, ImportOptions, SideFiles};
use crate::progress::Progress;
use crate::warnings::Warnings;

/// The share of the progress that goes to getting the file's bytes.
pub(crate) const FETCHED: f64 = 0.05;
/// The share after which the bytes are parsed, and meshes remain to be made.
pub(crate) const PARSED: f64 = 0.55;

/// What a reader has besides the bytes.
pub(crate) struct Job {
    /// The file's name without its extension, for a part that has none of its own.
    pub(crate) stem: String,
    pub(crate) side_files: SideFiles,
    pub(crate) decoder: Decoder,
    pub(crate) warnings: Warnings,
    /// Whether the file is known to have geometry, so that a scene without any is an error.
    pub(crate) has_geometry: bool,
    /// Whether the reader has passed over nothing in silence.
    pub(crate) has_read_all: bool,
    pub(crate) progress: Progress,
    #[cfg(feature = "step")]
    pub(crate) tolerance: (pleach_nurbs::Tolerance, Option<pleach_scene::Unit>),
}

impl Job {
    pub(crate) fn new(path: &Path, folder: Option<&Path>, options: &ImportOptions) -> Self {
        let decoder = Decoder::default();
        let folders = folder.into_iter().chain(options.folders.iter().map(AsRef::as_ref));
        Self {
            stem: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            side_files: SideFiles::new(folders, decoder.clone()),
            decoder,
            has_geometry: false,
            has_read_all: false,
            warnings: Warnings::default(),
            progress: Progress::new(options.watcher.clone()),
            #[cfg(feature = "step")]
            tolerance: options.tolerance,
        }
    }
}
