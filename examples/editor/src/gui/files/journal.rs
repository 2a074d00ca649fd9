//! A document's journal: starting one, warning of its failures, and the unsaved work that a crash has left in one.

use std::path::PathBuf;

use pleach::{Document, Opening, Recovery};

use crate::common::messages::printable;
use crate::gui::workspace::name_of;

/// Work that a crash has left.
pub(super) struct Offer {
    pub(super) opening: Opening,
    pub(super) path: PathBuf,
    /// Whether the user is opening that file, and so wants it even without this work.
    pub(super) is_asked_for: bool,
}

impl Offer {
    pub(super) fn question(&self) -> String {
        match self.opening.source() {
            None if self.opening.is_untitled() => "Recover an untitled document?".into(),
            source => format!("Recover {}?", name_of(source.unwrap_or(&self.path))),
        }
    }

    pub(super) fn detail(&self) -> String {
        let last = self.opening.unsaved_work().and_then(|work| work.describe_last_edit());
        let last = last.map(|edit| format!(" The last edit was this. {}", printable(&edit)));
        let file = match self.opening.file_error() {
            Some(error) => format!(" The file itself cannot be read: {}", printable(&error.to_string())),
            None if self.opening.file_has_changed() => " Something else has replaced the file since.".into(),
            None => String::new(),
        };
        format!("It has work that was never saved.{}{file}", last.unwrap_or_default())
    }
}

/// Gives an untitled document its journal, or else a warning.
pub(super) fn protect(document: &mut Document, recovery: &Recovery) -> Option<String> {
    document.set_recovery(recovery.clone());
    recovery.folder().and_then(|folder| document.start_journal(folder)).err().map(unprotected)
}

pub(super) fn unprotected(error: pleach::FileError) -> String {
    format!("Until it is saved, this work would not outlast a crash. {error}")
}

pub(super) fn damage(opening: &Opening) -> Vec<String> {
    Vec::from_iter(opening.journal_error().map(|error| format!("Some unsaved steps may be missing. {error}")))
}
