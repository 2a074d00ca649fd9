//! Work that a crash has left, and whether the present work would outlast one.

use std::path::PathBuf;

use anyhow::Result;
use pleach::{Document, FileErrorKind, Recovery};

use super::Files;
use super::job::Kind;
use super::journal::{Offer, damage, unprotected};
use super::tasks::{Done, Report};
use crate::gui::notices::Notices;
use crate::gui::workspace::Work;

impl Files {
    /// What to look into at the start. Documents with a file of their own wait if another is being opened.
    pub(super) fn abandoned(&self, is_opening: bool, notices: &mut Notices) -> Vec<PathBuf> {
        let mut all = notices.check(self.recovery.abandoned()).unwrap_or_default();
        // Version 0.1 kept the journals of untitled documents here, and the others beside their files.
        all.extend(Recovery::in_folder(self.home.join("untitled")).abandoned().unwrap_or_default());
        if is_opening {
            all.retain(|path| path.starts_with(&self.home));
        } else {
            let has_journal = |path: &&PathBuf| path.with_added_extension("journal").exists();
            all.extend(self.recent.paths().iter().filter(has_journal).cloned());
        }
        all
    }

    /// Offers the work of each of these documents, and opens nothing by itself.
    pub(super) fn search(&mut self, documents: Vec<PathBuf>) {
        for path in documents {
            let recovery = self.recovery.clone();
            self.start_job("Looking for unsaved work".into(), Kind::Searching, move |_| {
                examine(path, &recovery)
            });
        }
    }

    /// Warns once whenever the journal or the lock fails.
    pub(super) fn watch_protection(&mut self, work: &Work, notices: &mut Notices) {
        let warnings = [
            work.document.journal_error().map(unprotected),
            work.document
                .lock_error()
                .map(|error| format!("Others can open {} at the same time. {error}", work.name())),
        ];
        let is_new = |warning: &&String| !self.told.iter().flatten().any(|told| told == *warning);
        warnings.iter().flatten().filter(is_new).for_each(|warning| notices.warn(warning.clone()));
        self.told = warnings;
    }
}

fn examine(path: PathBuf, recovery: &Recovery) -> Result<Report> {
    let opening = match recovery.open(&path) {
        // Its work is being offered already, or has been taken up.
        Err(error) if error.kind() == FileErrorKind::Locked => return Ok((Done::Nothing, Vec::new())),
        opening => opening?,
    };
    // Otherwise an untitled document was merely being looked at.
    let is_worth_it = |work: &Document| {
        !opening.is_untitled() || work.undo_steps().len() + work.redo_steps().len() > 0 || work.is_modified()
    };
    let warnings = damage(&opening);
    if opening.unsaved_work().is_some_and(is_worth_it) {
        return Ok((Done::HasUnsavedWork(Offer { opening, path, is_asked_for: false }.into()), warnings));
    }
    opening.discard();
    Ok((Done::Nothing, warnings))
}
