//! Reading a journal back, as far as it is sound.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use pleach_geometry::Digest;

use super::Document;
use super::replica::Applied;
use super::storage::JournalFiles;
use crate::file::{Encoded, Envelope, FileError, JournalHeader};
use crate::scene::Selection;
use crate::sync::lock;

/// What a journal has turned out to hold.
#[derive(Debug)]
pub(super) struct Replay {
    pub(super) files: Arc<JournalFiles>,
    pub(super) work: Option<Work>,
    /// What stopped the reading.
    pub(super) error: Option<FileError>,
    /// Whether sound records lie beyond that, so that the journal must not go without a copy.
    has_unread_records: bool,
}

#[derive(Debug)]
pub(super) struct Work {
    pub(super) document: Document,
    /// The checksum of the file that it began with, unless it is untitled.
    file: Option<Digest>,
    /// The checksums of the files that were being saved while it went on.
    later_files: Vec<Digest>,
    is_unsaved: bool,
    /// The model that an untitled document was made from.
    pub(super) source: Option<PathBuf>,
}

impl Replay {
    /// `None` if there is no such journal. `saved` is the file that is being opened, which stands in for a base that
    /// is damaged or was never written.
    pub(super) fn of(files: Arc<JournalFiles>, is_beside: bool, saved: Option<&Encoded>) -> Option<Self> {
        let mut replay = Self { files, work: None, error: None, has_unread_records: false };
        let read = match replay.files.read_journal() {
            Ok(bytes) => replay.read(&bytes, is_beside, saved),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
            Err(error) => Err(error.into()),
        };
        replay.error = read.err().map(|error| {
            let error = error.in_file(&replay.files.journal());
            match replay.has_unread_records {
                true => error
                    .and(format_args!("The later steps are kept in {}", replay.files.kept_path().display())),
                false => error,
            }
        });
        Some(replay)
    }

    fn read(&mut self, bytes: &[u8], is_beside: bool, saved: Option<&Encoded>) -> Result<(), FileError> {
        let mut rest = bytes;
        let header = JournalHeader::read(&mut rest);
        let embedded = match &header {
            Ok(JournalHeader { base: None, .. }) => Some(Document::read_part(&mut rest)),
            _ => None,
        };
        if header.is_err() || matches!(embedded, Some(Err(_))) {
            rest = Envelope::find(bytes.get(1..).unwrap_or_default());
        }
        // As after a recovery. Version 0.1, which has no base file, called every untitled document unsaved.
        let has_work_in_base = header.as_ref().is_ok_and(|header| header.is_unsaved && header.base.is_some());
        self.has_unread_records = has_work_in_base || !Envelope::find(rest).is_empty();
        let first_record = Envelope::read(&mut { rest }).ok().flatten();
        let checksum = header.as_ref().ok().and_then(|header| header.base);
        let checksum = checksum.or(first_record.map(|record| record.before.digest));
        // Nothing but the base may be left. Its work is offered, and the damage is told.
        if checksum.is_none() && embedded.is_none() {
            let base = self.files.any_base().and_then(|checksum| self.read_base(checksum, saved).ok());
            let file = saved.map(Encoded::checksum);
            self.work = base.map(|document| Work {
                document,
                file,
                later_files: Vec::new(),
                is_unsaved: true,
                source: None,
            });
        }

        let base = match (embedded, checksum) {
            (Some(Ok(document)), _) => document,
            (Some(Err(error)), None) => return Err(error),
            (_, None) => return header.map(drop),
            (_, Some(checksum)) => {
                self.read_base(checksum, saved).map_err(|error| header.clone().err().unwrap_or(error))?
            }
        };
        let work = self.work.insert(match header {
            // A journal in the recovery folder that is opened by its own name has no file there.
            Ok(header) => {
                let file = header.file.filter(|_| !is_beside || header.base.is_none());
                if has_work_in_base {
                    lock(&base.binding).forget_saved_state();
                }
                let source = header.path.filter(|_| file.is_none());
                Work { document: base, file, later_files: Vec::new(), is_unsaved: header.is_unsaved, source }
            }
            Err(_) => {
                let file = checksum.filter(|_| !is_beside || saved.is_some());
                Work { document: base, file, later_files: Vec::new(), is_unsaved: true, source: None }
            }
        });
        loop {
            let unread = rest;
            match work.document.apply_next(&mut rest) {
                Ok(Some(Applied::Operation)) => work.is_unsaved = true,
                Ok(Some(Applied::Saving(checksum))) => work.later_files.push(checksum),
                ended => {
                    self.has_unread_records = !Envelope::find(unread).is_empty();
                    return ended.map(drop);
                }
            }
        }
    }

    fn read_base(&self, checksum: Digest, saved: Option<&Encoded>) -> Result<Document, FileError> {
        let copy = self.files.open_base(checksum).map_err(FileError::from).and_then(Document::read);
        copy.or_else(|error| match saved.filter(|saved| saved.checksum() == checksum) {
            Some(saved) => Document::read(&saved.to_bytes()[..]),
            None if error.is_not_found() => {
                Err(FileError::invalid("the document that its steps build on is gone"))
            }
            None => Err(error.within("the document that its steps build on")),
        })
    }

    /// Keeps a copy of what could not be read. Returns whether the journal itself may go.
    pub(super) fn secure_unread_records(&self) -> bool {
        !self.has_unread_records || self.files.keep_copy().is_ok()
    }

    pub(super) fn remove(self) {
        if self.secure_unread_records() {
            self.files.remove();
        }
    }
}

impl Work {
    /// The file that the work builds on: this one, if the journal has all that it holds.
    pub(super) fn base_given(&self, file: Option<Digest>) -> Option<Digest> {
        self.file.map(|first| file.filter(|file| self.later_files.contains(file)).unwrap_or(first))
    }

    pub(super) fn adds_to(&self, file: &Document) -> bool {
        self.is_unsaved && fingerprint(&self.document) != fingerprint(file)
    }
}

/// Tells documents apart by all but their selection.
fn fingerprint(document: &Document) -> Digest {
    let mut snapshot = document.snapshot();
    snapshot.selection = Selection::default();
    snapshot.encode().checksum()
}
