use std::path::Path;

use super::{ImportOptions, SideFiles, TextDecoder};
use crate::progress::Progress;
use crate::warnings::Warnings;

/// The fraction of the progress at which the file's bytes are in memory.
pub(crate) const FETCH_END: f64 = 0.05;
/// The fraction at which the bytes are parsed, and only the meshes remain to be built.
pub(crate) const PARSE_END: f64 = 0.55;

/// The state of one import, which every format's reader gets.
pub(crate) struct ImportJob {
    /// The file's name without its extension. It names parts that have no name of their own.
    pub(crate) stem: String,
    pub(crate) side_files: SideFiles,
    pub(crate) decoder: TextDecoder,
    pub(crate) warnings: Warnings,
    /// Whether the file is known to have geometry, so that a scene without any is an error.
    pub(crate) has_geometry: bool,
    /// Whether the reader knows that it skipped nothing without a warning.
    pub(crate) has_read_all: bool,
    pub(crate) progress: Progress,
    #[cfg(feature = "step")]
    pub(crate) tolerance: (pleach_nurbs::Tolerance, Option<pleach_scene::Unit>),
}

impl ImportJob {
    pub(crate) fn new(path: &Path, folder: Option<&Path>, options: &ImportOptions) -> Self {
        let decoder = TextDecoder::default();
        let folders = folder.into_iter().chain(options.folders.iter().map(AsRef::as_ref));
        Self {
            stem: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            side_files: SideFiles::new(folders, options.resolver.clone(), decoder.clone()),
            decoder,
            has_geometry: false,
            has_read_all: false,
            warnings: Warnings::default(),
            progress: Progress::new(options.on_progress.clone()),
            #[cfg(feature = "step")]
            tolerance: options.tolerance,
        }
    }
}
