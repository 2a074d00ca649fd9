use std::io;

use pleach_geometry::Digest;

use super::replica::Applied;
use crate::storage::{Origin, Seat};
use crate::{Document, FileError, Selection};

/// What a journal holds.
#[derive(Debug)]
pub(super) struct Replay {
    pub(super) document: Document,
    origin: Origin,
    /// The checksums of the files that were being saved while it went on.
    later_files: Vec<Digest>,
}

impl Replay {
    /// All that can be read of the journal, and what stopped the reading.
    pub(super) fn of(seat: &Seat) -> (Option<Self>, Option<FileError>) {
        let mut input = match seat.storage().open(&seat.journal_path()) {
            Ok(input) => input,
            Err(error) => return (None, (error.kind() != io::ErrorKind::NotFound).then(|| error.into())),
        };
        let start =
            Origin::read(&mut input).and_then(|origin| Ok((origin, Document::read_part(&mut input)?)));
        let mut replay = match start {
            Ok((origin, document)) => Self { document, origin, later_files: Vec::new() },
            Err(error) => return (None, Some(error)),
        };
        loop {
            match replay.document.apply_next(&mut input) {
                Ok(Some(Applied::Operation)) => replay.origin.is_unsaved = true,
                Ok(Some(Applied::Saving(checksum))) => replay.later_files.push(checksum),
                Ok(None) => return (Some(replay), None),
                Err(error) => return (Some(replay), Some(error)),
            }
        }
    }

    /// The file that the work builds on: this one, if the journal has all that it holds.
    pub(super) fn base_given(&self, file: Option<Digest>) -> Option<Digest> {
        file.filter(|file| self.later_files.contains(file)).or(self.origin.file)
    }

    pub(super) fn adds_to(&self, file: &Document) -> bool {
        self.origin.is_unsaved && fingerprint(&self.document) != fingerprint(file)
    }
}

/// Tells documents apart by all but their selection.
fn fingerprint(document: &Document) -> Digest {
    let mut snapshot = document.snapshot();
    snapshot.selection = Selection::default();
    snapshot.encode().checksum()
}
