//! A document's journal: starting one, warning of its failures, and the unsaved work that a crash has left in one.

use std::path::PathBuf;

use pleach::{Document, Opening, Recovery};

use crate::common::messages::printable;
use crate::gui::workspace::display_name;

/// Unsaved work that a crash has left in a journal.
pub(super) struct UnsavedWork {
    pub(super) opening: Opening,
    pub(super) path: PathBuf,
    /// Whether the user is opening that file, and so wants the file even without this work.
    pub(super) is_being_opened: bool,
}

impl UnsavedWork {
    pub(super) fn question(&self) -> String {
        match self.opening.source() {
            None if self.opening.is_untitled() => "Recover an untitled document?".into(),
            source => format!("Recover {}?", display_name(source.unwrap_or(&self.path))),
        }
    }

    pub(super) fn detail(&self) -> String {
        let last = self.opening.unsaved_work().and_then(|document| document.describe_last_edit());
        let last = last.map(|edit| format!("\nThe last action: {}", printable(&edit)));
        let file = match self.opening.file_error() {
            Some(error) => format!(" The file itself cannot be read: {}", printable(&error.to_string())),
            None if self.opening.file_has_changed() => " Something else has replaced the file since.".into(),
            None => String::new(),
        };
        format!("It has work that was never saved.{}{file}", last.unwrap_or_default())
    }
}

/// Starts the journal of an untitled document. Returns a warning if that fails.
pub(super) fn start_journal(document: &mut Document, recovery: &Recovery) -> Option<String> {
    document.set_recovery(recovery.clone());
    recovery.folder().and_then(|folder| document.start_journal(folder)).err().map(journal_failure_warning)
}

pub(super) fn journal_failure_warning(error: pleach::FileError) -> String {
    format!("Until it is saved, this work would not outlast a crash. {error}")
}

pub(super) fn journal_damage_warnings(opening: &Opening) -> Vec<String> {
    Vec::from_iter(opening.journal_error().map(|error| format!("Some unsaved steps may be missing. {error}")))
}
