//! The entry points for writing a file of any format.

use std::path::{Path, PathBuf};

use pleach_scene::{Refinement, Scene};

use crate::file_format::Format;
use crate::progress::Progress;
use crate::warnings::Warnings;
use crate::writer::{
    ExportError, ExportErrorKind, ExportJob, ExportModel, ExportOptions, OutputFiles, WriteError,
};

/// The result of [`export()`]: the files written and the warnings.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exported {
    /// The requested file, followed by any side files, such as the MTL file and textures of OBJ.
    pub files: Vec<PathBuf>,
    /// A sentence for each thing that was left out or changed.
    pub warnings: Vec<String>,
}

/// The result of [`export_bytes`].
#[derive(Debug)]
#[non_exhaustive]
pub struct ExportedBytes {
    /// The name and the bytes of the requested file, followed by those of any side files.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// A sentence for each thing that was left out or changed.
    pub warnings: Vec<String>,
}

/// Exports a scene as it is displayed: overrides are applied, and hidden instances are left out. The extension chooses
/// the [`Format`]. The file is replaced atomically. STL and 3MF are in millimetres with z up, as slicers expect.
///
/// To export a selection or any other instances, pass their [`copy`](Scene::copy).
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let (car, path) = (pleach::sample::car(), folder.path().join("car.stl"));
/// pleach::export(&car, &path)?;
/// let read = pleach::import(&path)?.scene;
/// assert_eq!(read.counts(read.root())?.triangles, car.counts(car.root())?.triangles);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn export(scene: &Scene, path: impl AsRef<Path>) -> Result<Exported, ExportError> {
    export_with(scene, path, &ExportOptions::default())
}

/// Like [`export()`], with a unit, an up axis, a subset, a budget, or progress and cancellation.
pub fn export_with(
    scene: &Scene,
    path: impl AsRef<Path>,
    options: &ExportOptions,
) -> Result<Exported, ExportError> {
    let path = path.as_ref();
    let commit =
        |job: ExportJob| Ok(Exported { files: job.files.commit()?, warnings: job.warnings.into_list() });
    write(scene, OutputFiles::new(path), options).and_then(commit).map_err(|error| error.in_file(path))
}

/// Exports a scene into memory. The extension of `name` chooses the format; no file is opened.
///
/// ```
/// let exported = pleach::export_bytes(&pleach::sample::car(), "car.stl", &pleach::ExportOptions::default())?;
/// let (name, bytes) = &exported.files[0];
/// assert!(pleach::import_bytes(name, bytes, &pleach::ImportOptions::default())?.warnings.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn export_bytes(
    scene: &Scene,
    name: impl AsRef<Path>,
    options: &ExportOptions,
) -> Result<ExportedBytes, ExportError> {
    let name = name.as_ref();
    let job = write(scene, OutputFiles::in_memory(name), options).map_err(|error| error.in_file(name))?;
    Ok(ExportedBytes { files: job.files.in_memory.unwrap_or_default(), warnings: job.warnings.into_list() })
}

fn write(scene: &Scene, files: OutputFiles, options: &ExportOptions) -> Result<ExportJob, WriteError> {
    let writer = Format::of(&files.main).and_then(Format::writer).ok_or_else(|| WriteError {
        kind: ExportErrorKind::Unsupported,
        message: format!(
            "its extension is none of those that can be written: {}",
            Format::list_extensions(Format::can_export)
        ),
    })?;
    let mut job = ExportJob {
        files,
        warnings: Warnings::default(),
        progress: Progress::new(options.on_progress.clone()),
    };
    let refinements = refinements(scene, options, &job.progress)?;
    writer(&ExportModel::new(scene, options, refinements, &mut job.warnings)?, &mut job)?;
    if options.is_strict
        && let [loss] = job.warnings.first(1)
    {
        let message = format!("it is left as it was, since something would be lost: {loss}");
        return Err(WriteError { kind: ExportErrorKind::Lossy, message });
    }
    job.progress.finish()?;
    Ok(job)
}

/// The meshes at the tolerance of the options, if they have one.
#[cfg_attr(not(feature = "step"), expect(unused_variables, reason = "only STEP brings a tessellator"))]
fn refinements(
    scene: &Scene,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Vec<Refinement>, WriteError> {
    #[cfg(feature = "step")]
    if let Some(tolerance) = options.tolerance {
        const MESHING_END: f64 = 0.8;
        progress.begin_phase(0.0..MESHING_END);
        let made = crate::remeshing::refinements_with_progress(scene, tolerance, |done, all| {
            Ok(progress.report(done, all)?)
        });
        progress.begin_phase(MESHING_END..1.0);
        return made;
    }
    Ok(Vec::new())
}
