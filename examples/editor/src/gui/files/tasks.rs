//! What jobs do.

use std::path::{Path, PathBuf};

use anyhow::Result;
use pleach::{
    Document, ExportOptions, FileError, HistoryLimit, ImportOptions, Recovery, Scene, Snapshot, View,
};

use super::journal::{Offer, damage, protect};
use crate::common::import::is_document;
use crate::gui::workspace::{Work, name_of};

/// What a job has come to.
pub(super) enum Done {
    Loaded(Box<Work>),
    HasUnsavedWork(Box<Offer>),
    Insertion(Box<Scene>, PathBuf),
    Saved(Result<(), FileError>),
    Shared(PathBuf),
    Exported(PathBuf),
    Nothing,
}

/// With warnings.
pub(super) type Report = (Done, Vec<String>);

pub(super) fn open(path: PathBuf, options: &ImportOptions, recovery: &Recovery) -> Result<Report> {
    if !is_document(&path) {
        let imported = pleach::import_with(&path, options)?;
        let mut document = Document::new(imported.scene);
        document.set_source(&path);
        return Ok(untitled(document, recovery, about(&path, imported.warnings)));
    }
    let opening = recovery.open(&path)?;
    let warnings = damage(&opening);
    let done = match opening.unsaved_work() {
        Some(_) => Done::HasUnsavedWork(Offer { opening, path, is_asked_for: true }.into()),
        None => loaded(opening.latest()),
    };
    Ok((done, warnings))
}

pub(super) fn untitled(mut document: Document, recovery: &Recovery, mut warnings: Vec<String>) -> Report {
    warnings.extend(protect(&mut document, recovery));
    (loaded(document), warnings)
}

pub(super) fn loaded(document: Document) -> Done {
    warm(document.scene());
    Done::Loaded(Work::new(document).into())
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
    options: ExportOptions,
) -> Result<Report> {
    let document = Document::read(&*snapshot.with_history(HistoryLimit::NONE).to_bytes())?;
    let selection =
        only_selection.then(|| document.scene().copy(document.scene().selection())).transpose()?;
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
