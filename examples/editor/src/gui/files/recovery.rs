//! Finds unsaved work after a crash, and warns when the present work would not survive one.

use std::path::PathBuf;

use anyhow::Result;
use pleach::{Document, FileErrorKind, Recovery};

use super::Files;
use super::journal::{UnsavedWork, journal_damage_warnings, journal_failure_warning};
use super::tasks::JobKind;
use super::tasks::{JobOutput, JobReport};
use crate::gui::notifications::Notifications;
use crate::gui::workspace::Workspace;

impl Files {
    /// The documents to check for unsaved work at the start. Those with a file of their own are skipped if another file
    /// is being opened.
    pub(super) fn abandoned_documents(
        &self,
        is_opening: bool,
        notifications: &mut Notifications,
    ) -> Vec<PathBuf> {
        let mut all = notifications.ok_or_report(self.recovery.abandoned()).unwrap_or_default();
        // Version 0.1 kept the journals of untitled documents here, and the others beside their files.
        all.extend(Recovery::in_folder(self.state_folder.join("untitled")).abandoned().unwrap_or_default());
        if is_opening {
            all.retain(|path| path.starts_with(&self.state_folder));
        } else {
            let has_journal = |path: &&PathBuf| path.with_added_extension("journal").exists();
            all.extend(self.recent.paths().iter().filter(has_journal).cloned());
        }
        all
    }

    /// Offers to recover the unsaved work of each of these documents, and opens none by itself.
    pub(super) fn search_for_unsaved_work(&mut self, documents: Vec<PathBuf>) {
        for path in documents {
            let recovery = self.recovery.clone();
            self.start_job("Looking for unsaved work".into(), JobKind::Searching, move |_| {
                find_unsaved_work(path, &recovery)
            });
        }
    }

    /// Warns once each time that the journal or the file lock fails.
    pub(super) fn warn_of_journal_and_lock_errors(
        &mut self,
        workspace: &Workspace,
        notifications: &mut Notifications,
    ) {
        let warnings = [
            workspace.document.journal_error().map(journal_failure_warning),
            workspace
                .document
                .lock_error()
                .map(|error| format!("Others can open {} at the same time. {error}", workspace.name())),
        ];
        let is_new = |warning: &&String| !self.shown_warnings.iter().flatten().any(|shown| shown == *warning);
        for warning in warnings.iter().flatten().filter(is_new) {
            notifications.warn(warning.clone());
        }
        self.shown_warnings = warnings;
    }
}

fn find_unsaved_work(path: PathBuf, recovery: &Recovery) -> Result<JobReport> {
    let opening = match recovery.open(&path) {
        // The document's work is being offered already, or has been recovered.
        Err(error) if error.kind() == FileErrorKind::Locked => return Ok((JobOutput::Nothing, Vec::new())),
        opening => opening?,
    };
    // An untitled document with no steps and no changes was only being viewed.
    let is_worth_recovering = |document: &Document| {
        !opening.is_untitled()
            || document.undo_steps().len() + document.redo_steps().len() > 0
            || document.is_modified()
    };
    let warnings = journal_damage_warnings(&opening);
    if opening.unsaved_work().is_some_and(is_worth_recovering) {
        return Ok((
            JobOutput::HasUnsavedWork(UnsavedWork { opening, path, is_being_opened: false }.into()),
            warnings,
        ));
    }
    opening.discard();
    Ok((JobOutput::Nothing, warnings))
}
