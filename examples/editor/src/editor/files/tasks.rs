//! What jobs do.

use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
use std::path::{Path, PathBuf};

use anyhow::Result;
use pleach::{
    Document, ExportOptions, FileError, FileErrorKind, Format, HistoryLimit, ImportOptions, Opening, Scene,
    Snapshot, Unit, UpAxis, View,
};

use crate::editor::work::{Work, name_of};
use crate::model::is_document;

/// What a job has come to.
pub(super) enum Done {
    Loaded(Box<Work>),
    HasUnsavedWork(Box<Offer>),
    Insertion(Box<Scene>, PathBuf),
    Saved(Result<(), FileError>),
    Exported(PathBuf),
    Nothing,
}

/// Work that a crash has left.
pub(super) struct Offer {
    pub(super) opening: Opening,
    pub(super) path: PathBuf,
    /// Whether the user is opening that file, and so wants it even without this work.
    pub(super) is_asked_for: bool,
}

/// With warnings.
pub(super) type Report = (Done, Vec<String>);

pub(super) fn open(path: PathBuf, options: &ImportOptions, journals: &Path) -> Result<Report> {
    if !is_document(&path) {
        let imported = pleach::import_with(&path, options)?;
        let warnings = about(&path, imported.warnings);
        return Ok(untitled(Document::new(imported.scene), Some(path), journals, warnings));
    }
    let opening = match Document::open(&path) {
        Err(error) if matches!(error.kind(), FileErrorKind::Io(PermissionDenied | ReadOnlyFilesystem)) => {
            let warnings = about(&path, vec!["nothing can be written beside it, so this is a copy".into()]);
            return Ok(untitled(Document::open_copy(&path)?, Some(path), journals, warnings));
        }
        opening => opening?,
    };
    Ok(if opening.unsaved_work().is_some() {
        offer(Offer { opening, path, is_asked_for: true })
    } else {
        (loaded(opening.latest(), None), Vec::new())
    })
}

/// Offers what a crash has left, and opens nothing by itself.
pub(super) fn recover(path: PathBuf, journals: &Path) -> Result<Report> {
    let opening = Document::open(&path)?;
    // An untitled document without a step was merely being looked at.
    let is_worth_it = |work: &Document| {
        !path.starts_with(journals) || work.undo_steps().len() + work.redo_steps().len() > 0
    };
    if opening.unsaved_work().is_some_and(is_worth_it) {
        return Ok(offer(Offer { opening, path, is_asked_for: false }));
    }
    if opening.journal_error().is_none() {
        opening.discard();
    }
    Ok((Done::Nothing, Vec::new()))
}

fn offer(offer: Offer) -> Report {
    let warning =
        offer.opening.journal_error().map(|error| format!("Some unsaved steps may be missing. {error}"));
    (Done::HasUnsavedWork(offer.into()), warning.into_iter().collect())
}

pub(super) fn untitled(
    mut document: Document,
    source: Option<PathBuf>,
    journals: &Path,
    mut warnings: Vec<String>,
) -> Report {
    warnings.extend(
        document
            .start_journal(journals)
            .err()
            .map(|error| format!("Until it is saved, this work would not outlast a crash. {error}")),
    );
    (loaded(document, source), warnings)
}

pub(super) fn loaded(document: Document, source: Option<PathBuf>) -> Done {
    warm(document.scene());
    Done::Loaded(Work::new(document, source).into())
}

pub(super) fn insertion(path: PathBuf, options: &ImportOptions) -> Result<Report> {
    let imported = pleach::import_with(&path, options)?;
    warm(&imported.scene);
    let warnings = about(&path, imported.warnings);
    Ok((Done::Insertion(imported.scene.into(), path), warnings))
}

pub(super) fn export(
    snapshot: Snapshot,
    only_selection: bool,
    path: PathBuf,
    mut options: ExportOptions,
) -> Result<Report> {
    let document = Document::read(&*snapshot.with_history(HistoryLimit::NONE).to_bytes())?;
    let selection =
        only_selection.then(|| document.scene().copy(document.scene().selection())).transpose()?;
    if Format::of(&path) == Some(Format::Stl) {
        // It cannot say how it is meant, and this is how slicers take it.
        options =
            options.with_unit(document.scene().unit().and(Some(Unit::Millimeter))).with_up_axis(UpAxis::Z);
    }
    let warnings = about(
        &path,
        pleach::export_with(selection.as_ref().unwrap_or(document.scene()), &path, &options)?.warnings,
    );
    Ok((Done::Exported(path), warnings))
}

/// Fills the caches that the first frame needs, so that the window does not wait for them. That frame reports any error.
fn warm(scene: &Scene) {
    let mut view = View::new([1280, 800]);
    _ = view.fit_all(scene).and_then(|()| view.frame(scene));
}

fn about(path: &Path, warnings: Vec<String>) -> Vec<String> {
    warnings.into_iter().map(|warning| format!("{}: {warning}", name_of(path))).collect()
}
