//! The work that jobs do on their threads.

use std::path::{Path, PathBuf};

use anyhow::Result;
use pleach::{
    Document, ExportOptions, FileError, HistoryLimit, ImportOptions, PartsLayout, Recovery, Scene, Snapshot,
    View,
};

use super::journal::{UnsavedWork, journal_damage_warnings, start_journal};
use crate::common::import::is_document;
use crate::gui::workspace::{Workspace, display_name};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JobKind {
    /// Searching for unsaved work.
    Searching,
    Opening,
    Inserting,
    /// A save cannot be cancelled.
    Saving,
    Exporting,
}

impl JobKind {
    pub(super) fn writes(self) -> bool {
        matches!(self, Self::Saving | Self::Exporting)
    }
}

/// The output of a finished job.
pub(super) enum JobOutput {
    Loaded(Box<Workspace>),
    HasUnsavedWork(Box<UnsavedWork>),
    Insertion(Box<Scene>, PathBuf),
    Saved(Result<(), FileError>),
    Shared(PathBuf),
    Exported(PathBuf),
    Nothing,
}

/// A job's output and its warnings.
pub(super) type JobReport = (JobOutput, Vec<String>);

pub(super) fn open(path: PathBuf, options: &ImportOptions, recovery: &Recovery) -> Result<JobReport> {
    if !is_document(&path) {
        let imported = pleach::import_with(&path, options)?;
        let mut document = Document::new(imported.scene);
        document.set_source(&path);
        return Ok(untitled(document, recovery, with_file_name(&path, imported.warnings)));
    }
    let opening = recovery.open(&path)?;
    let warnings = journal_damage_warnings(&opening);
    let output = match opening.unsaved_work() {
        Some(_) => JobOutput::HasUnsavedWork(UnsavedWork { opening, path, is_being_opened: true }.into()),
        None => loaded(opening.latest()),
    };
    Ok((output, warnings))
}

pub(super) fn untitled(mut document: Document, recovery: &Recovery, mut warnings: Vec<String>) -> JobReport {
    warnings.extend(start_journal(&mut document, recovery));
    (loaded(document), warnings)
}

pub(super) fn loaded(document: Document) -> JobOutput {
    warm_caches(document.scene());
    JobOutput::Loaded(Workspace::new(document).into())
}

pub(super) fn insertion(path: PathBuf, options: &ImportOptions) -> Result<JobReport> {
    let imported = pleach::import_with(&path, options)?;
    warm_caches(&imported.scene);
    let warnings = with_file_name(&path, imported.warnings);
    Ok((JobOutput::Insertion(imported.scene.into(), path), warnings))
}

pub(super) fn export(
    snapshot: Snapshot,
    only_selection: bool,
    path: PathBuf,
    options: ExportOptions,
) -> Result<JobReport> {
    let document = restored(snapshot)?;
    let selection =
        only_selection.then(|| document.scene().copy(document.scene().selection())).transpose()?;
    let warnings = with_file_name(
        &path,
        pleach::export_with(selection.as_ref().unwrap_or(document.scene()), &path, &options)?.warnings,
    );
    Ok((JobOutput::Exported(path), warnings))
}

pub(super) fn export_parts_list(snapshot: Snapshot, layout: PartsLayout, path: PathBuf) -> Result<JobReport> {
    let document = restored(snapshot)?;
    let scene = document.scene();
    pleach::export_parts_list(scene, &scene.parts_list(scene.root_instance(), layout)?, &path)?;
    Ok((JobOutput::Exported(path), Vec::new()))
}

fn restored(snapshot: Snapshot) -> Result<Document> {
    Ok(Document::read(&*snapshot.with_history(HistoryLimit::NONE).to_bytes())?)
}

/// Fills the caches that the first frame needs, so that the window does not wait for them. The first frame reports any
/// error.
fn warm_caches(scene: &Scene) {
    let mut view = View::new([1280, 800]);
    _ = view.fit_all(scene).and_then(|()| view.frame(scene));
}

fn with_file_name(path: &Path, warnings: Vec<String>) -> Vec<String> {
    warnings.into_iter().map(|warning| format!("{}: {warning}", display_name(path))).collect()
}
