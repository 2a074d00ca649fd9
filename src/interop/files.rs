//! Opening, saving and exporting, by the extension of a path.

use std::fmt;
use std::path::{Path, PathBuf};

use pleach_exchange::{ExportOptions, Format, ImportOptions, export_with, import_with};
use pleach_scene::{Document, FileErrorKind, Instance, Opening, Recovery};

use super::document::{Protection, SharedDocument};
use super::error::{Error, ErrorCode, Result, guarded};

/// What [`open`] does with the unsaved work that a crash has left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Recover {
    /// Fails with [`ErrorCode::UnsavedWork`], and changes nothing.
    #[default]
    Ask,
    /// Opens the work.
    Yes,
    /// Gives up the work, and opens the file.
    No,
}

/// The [cause](Error::cause) of an [`ErrorCode::UnsavedWork`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct UnsavedWork {
    /// The file that was to be opened.
    pub path: PathBuf,
    /// The names of the work's undo steps, starting with the last.
    pub steps: Vec<String>,
}

/// Opens a `.pleach` document for editing, or imports a model as an untitled document. Also returns the warnings.
///
/// Either keeps a journal from its first step on.
pub fn open(path: &Path, options: &ImportOptions, recover: Recover) -> Result<(SharedDocument, Vec<String>)> {
    guarded(
        || if is_document(path) { open_document(path, recover) } else { open_model(path, options, recover) },
    )
}

/// Reads a document as it was saved, or a model, into an untitled document. This takes no lock and writes nothing.
pub fn load(path: &Path, options: &ImportOptions) -> Result<(SharedDocument, Vec<String>)> {
    guarded(|| {
        if is_document(path) {
            return Ok((SharedDocument::new(Document::open_copy(path)?), Vec::new()));
        }
        let imported = import_with(path, options)?;
        Ok((SharedDocument::new(Document::new(imported.scene)), imported.warnings))
    })
}

impl SharedDocument {
    /// Saves the document with its history to a file that becomes its own. The name of another format is refused, since that
    /// would replace a model by what no other program can read.
    pub fn save_as(&self, path: &Path) -> Result<()> {
        if !is_document(path) {
            return Err(Error::invalid(format!(
                "{}: the name of a document must end in .pleach; export writes other formats",
                path.display()
            )));
        }
        self.write(|document| Ok(document.save_as(path)?))
    }

    /// Writes the model or some instances without the history, also as a document. Returns the files and the warnings.
    pub fn export(
        &self,
        path: &Path,
        instances: Option<&[Instance]>,
        options: &ExportOptions,
    ) -> Result<(Vec<PathBuf>, Vec<String>)> {
        self.read(|document| {
            let scene = document.scene();
            let follow =
                |all: &[Instance]| all.iter().map(|own| scene.follow(own)).collect::<Result<Vec<_>, _>>();
            let copy = instances.map(|all| scene.copy(follow(all)?)).transpose()?;
            if is_document(path) {
                copy.map_or_else(|| document.shared_copy(), |copy| Document::new(copy).shared_copy())
                    .save(path)?;
                return Ok((vec![path.to_owned()], Vec::new()));
            }
            let exported = export_with(copy.as_ref().unwrap_or(scene), path, options)?;
            Ok((exported.files, exported.warnings))
        })
    }
}

/// Writes a picture to a file whose name ends in `.png`.
#[cfg(feature = "png")]
pub fn save_png(image: &pleach_frame::Image, path: &Path) -> Result<()> {
    if !path.extension().is_some_and(|own| own.eq_ignore_ascii_case("png")) {
        return Err(Error::invalid(format!("{}: the name of a picture must end in .png", path.display())));
    }
    image.save_png(path).map_err(|error| Error::unwritable(path, &error))
}

fn is_document(path: &Path) -> bool {
    Format::of(path) == Some(Format::Pleach)
}

fn open_document(path: &Path, recover: Recover) -> Result<(SharedDocument, Vec<String>)> {
    let opening = Document::open(path)?;
    match (opening.unsaved_work(), recover) {
        (Some(work), Recover::Ask) => Err(offer(path, work)),
        (Some(_), Recover::Yes) => Ok(recovered(opening)),
        _ => {
            let document = opening.last_saved()?;
            let warning = document
                .lock_error()
                .map(|error| format!("Others can open the document at the same time. {error}"));
            Ok((SharedDocument::new(document), warning.into_iter().collect()))
        }
    }
}

fn open_model(
    path: &Path,
    options: &ImportOptions,
    recover: Recover,
) -> Result<(SharedDocument, Vec<String>)> {
    let recovery = Recovery::default();
    let mut declined = Vec::new();
    // Without a recovery folder there is no work to find.
    for journal in recovery.abandoned_from(path).unwrap_or_default() {
        let opening = match recovery.open(journal) {
            // Another process has just taken it.
            Err(error) if error.kind() == FileErrorKind::Locked => continue,
            Err(_) if recover == Recover::No => continue,
            opening => opening?,
        };
        // The editor keeps a journal also for a model that is only looked at.
        let work =
            opening.unsaved_work().filter(|work| work.undo_steps().len() + work.redo_steps().len() > 0);
        match (work, recover) {
            (Some(work), Recover::Ask) => return Err(offer(path, work)),
            (Some(_), Recover::Yes) => return Ok(recovered(opening)),
            _ => declined.push(opening),
        }
    }
    let imported = import_with(path, options)?;
    // If the model cannot be read, the work is all that is left of it.
    declined.into_iter().for_each(Opening::discard);
    let mut document = Document::new(imported.scene);
    document.set_source(path);
    Ok((SharedDocument::with_protection(document, Protection::FromFirstStep), imported.warnings))
}

fn recovered(opening: Opening) -> (SharedDocument, Vec<String>) {
    let warnings = [
        opening.journal_error().map(|error| format!("Some unsaved steps may be missing. {error}")),
        opening
            .file_has_changed()
            .then(|| "Something else has replaced the file since this work began.".to_owned()),
    ];
    (
        SharedDocument::with_protection(opening.latest(), Protection::UntilClosed),
        warnings.into_iter().flatten().collect(),
    )
}

fn offer(path: &Path, work: &Document) -> Error {
    let steps = work.undo_steps().map(|step| step.name().to_owned()).collect();
    Error::new(ErrorCode::UnsavedWork, UnsavedWork { path: path.to_owned(), steps })
}

impl fmt::Display for UnsavedWork {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} has work that was never saved", self.path.display())?;
        self.steps.first().map_or(Ok(()), |step| write!(f, ", up to the step {step:?}"))
    }
}

impl std::error::Error for UnsavedWork {}
