//! Recovers a document by replaying its journal, up to the first damaged record.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use pleach_geometry::Digest;

use super::Document;
use super::replica::AppliedRecord;
use super::storage::JournalFiles;
use crate::file::{EncodedFile, Envelope, FileError, JournalHeader};
use crate::scene::Selection;
use crate::sync::lock;

/// The result of replaying one journal.
#[derive(Debug)]
pub(super) struct Replay {
    pub(super) files: Arc<JournalFiles>,
    pub(super) work: Option<RecoveredWork>,
    /// The error that stopped the replay.
    pub(super) error: Option<FileError>,
    /// Whether the journal holds work that the replay could not reach. If so, the journal must be copied before it is
    /// removed.
    has_unread_records: bool,
}

/// A document that was recovered from a journal, and its relation to the document's file.
#[derive(Debug)]
pub(super) struct RecoveredWork {
    pub(super) document: Document,
    /// The checksum of the document's file when the journal began, or `None` for an untitled document.
    file: Option<Digest>,
    /// The checksums in the journal's `Saving` records. Each of those saves may or may not have completed.
    later_files: Vec<Digest>,
    /// Whether the base or the records may hold work that the file lacks.
    is_unsaved: bool,
    /// The path of the model that an untitled document was imported from.
    pub(super) source: Option<PathBuf>,
}

/// A journal file, split into its parts as far as any damage allows.
struct JournalParts<'a> {
    header: Result<JournalHeader, FileError>,
    /// The base that follows the header in a journal of Pleach 0.1.
    embedded_base: Option<Result<Document, FileError>>,
    records: &'a [u8],
}

impl<'a> JournalParts<'a> {
    fn split(bytes: &'a [u8]) -> Self {
        let mut records = bytes;
        let header = JournalHeader::read(&mut records);
        let embedded_base = match &header {
            Ok(JournalHeader { base: None, .. }) => Some(Document::read_prefix(&mut records)),
            _ => None,
        };
        if header.is_err() || matches!(embedded_base, Some(Err(_))) {
            // The search starts at the second byte, to skip the header's own envelope.
            records = Envelope::skip_to_valid(bytes.get(1..).unwrap_or_default());
        }
        Self { header, embedded_base, records }
    }

    /// The checksum of the base, from the header or else from the envelope of the first record.
    fn base_checksum(&self) -> Option<Digest> {
        let first_record = Envelope::read(&mut &self.records[..]).ok().flatten();
        let in_header = self.header.as_ref().ok().and_then(|header| header.base);
        in_header.or(first_record.map(|record| record.before.digest))
    }
}

impl Replay {
    /// Replays a journal, or returns `None` if the journal file does not exist.
    ///
    /// `is_beside` is true if the journal's stem is the path that is being opened. `saved` is the file at that path,
    /// which replaces a base that is damaged or was never written.
    pub(super) fn of(files: Arc<JournalFiles>, is_beside: bool, saved: Option<&EncodedFile>) -> Option<Self> {
        let mut replay = Self { files, work: None, error: None, has_unread_records: false };
        let read = match replay.files.read_journal() {
            Ok(bytes) => replay.read(&bytes, is_beside, saved),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
            Err(error) => Err(error.into()),
        };
        replay.error = read.err().map(|error| {
            let error = error.in_file(&replay.files.journal());
            if replay.has_unread_records {
                error.with_note(format_args!(
                    "The later steps are kept in {}",
                    replay.files.kept_path().display()
                ))
            } else {
                error
            }
        });
        Some(replay)
    }

    /// Replays the records onto the base. After an error, `self.work` holds everything that was recovered before it.
    fn read(&mut self, bytes: &[u8], is_beside: bool, saved: Option<&EncodedFile>) -> Result<(), FileError> {
        let parts = JournalParts::split(bytes);
        let base_checksum = parts.base_checksum();
        let JournalParts { header, embedded_base, mut records } = parts;
        self.has_unread_records = header.as_ref().is_ok_and(has_work_in_base) || has_valid_record(records);

        let base = match (embedded_base, base_checksum) {
            (Some(Ok(document)), _) => document,
            (_, Some(checksum)) => {
                self.read_base(checksum, saved).map_err(|error| header.clone().err().unwrap_or(error))?
            }
            (Some(Err(error)), None) => return Err(error),
            (None, None) => {
                // Only the base may be left. Offer the work in the base, and report the damaged header.
                self.work = self.salvage_base(saved);
                return header.map(drop);
            }
        };
        let work = self.work.insert(match header {
            Ok(header) => RecoveredWork::with_header(base, header, is_beside),
            Err(_) => {
                RecoveredWork::without_header(base, base_checksum.filter(|_| !is_beside || saved.is_some()))
            }
        });

        let replayed = work.apply_records(&mut records);
        self.has_unread_records = has_valid_record(records);
        replayed
    }

    /// Reads whichever base file exists, for a journal in which neither the header nor a record names the base.
    fn salvage_base(&self, saved: Option<&EncodedFile>) -> Option<RecoveredWork> {
        let base = self.read_base(self.files.any_base()?, saved).ok()?;
        Some(RecoveredWork::without_header(base, saved.map(EncodedFile::checksum)))
    }

    /// Reads the base file. If that fails, falls back on the document's file, provided that it has the same checksum.
    /// A base in which only assets are damaged serves if nothing better does.
    fn read_base(&self, checksum: Digest, saved: Option<&EncodedFile>) -> Result<Document, FileError> {
        let copy = self.files.open_base(checksum).map_err(FileError::from).and_then(Document::read_with_file);
        match (copy, saved.filter(|saved| saved.checksum() == checksum)) {
            (Ok((document, file)), Some(saved))
                if file.check_assets().is_ok() || saved.check_assets().is_err() =>
            {
                Ok(document)
            }
            (_, Some(saved)) => Document::read(&saved.to_bytes()[..]),
            (Err(error), None) if error.is_not_found() => {
                Err(FileError::invalid("the document that its steps build on is gone"))
            }
            (copy, None) => copy
                .map(|(document, _)| document)
                .map_err(|error| error.context("the document that its steps build on")),
        }
    }

    /// Copies the journal if it holds work that could not be replayed. Returns whether the journal may be removed.
    pub(super) fn back_up_unread_records(&self) -> bool {
        !self.has_unread_records || self.files.keep_copy().is_ok()
    }

    pub(super) fn remove(self) {
        if self.back_up_unread_records() {
            self.files.remove();
        }
    }
}

impl RecoveredWork {
    fn with_header(base: Document, header: JournalHeader, is_beside: bool) -> Self {
        if has_work_in_base(&header) {
            lock(&base.binding).forget_saved_state();
        }
        // A journal in the recovery folder can be opened by its own stem. That path is not the document's file.
        let file = header.file.filter(|_| !is_beside || header.base.is_none());
        let source = header.path.filter(|_| file.is_none());
        Self { document: base, file, later_files: Vec::new(), is_unsaved: header.is_unsaved, source }
    }

    /// Assumes that the base holds unsaved work, because no header says otherwise.
    fn without_header(base: Document, file: Option<Digest>) -> Self {
        Self { document: base, file, later_files: Vec::new(), is_unsaved: true, source: None }
    }

    /// Applies records until the end or the first error, and leaves `records` at the first record that was not applied.
    fn apply_records(&mut self, records: &mut &[u8]) -> Result<(), FileError> {
        let mut input = *records;
        while let Some(applied) = self.document.apply_next(&mut input)? {
            *records = input;
            match applied {
                AppliedRecord::Operation => self.is_unsaved = true,
                AppliedRecord::Saving(checksum) => self.later_files.push(checksum),
            }
        }
        Ok(())
    }

    /// The checksum that the recovered document expects its file to have, or `None` for an untitled document. That is
    /// the actual checksum `file` if the journal recorded a save of that file, and otherwise the checksum at the
    /// journal's start.
    pub(super) fn expected_file(&self, file: Option<Digest>) -> Option<Digest> {
        self.file.map(|first| file.filter(|file| self.later_files.contains(file)).unwrap_or(first))
    }

    /// Whether the work is unsaved and differs from the document in the file.
    pub(super) fn adds_to(&self, file: &Document) -> bool {
        self.is_unsaved && fingerprint(&self.document) != fingerprint(file)
    }
}

/// Whether the base itself holds unsaved work, as it does after a recovery. Pleach 0.1, which has no base file, marked
/// every untitled document as unsaved, so its flag does not count.
fn has_work_in_base(header: &JournalHeader) -> bool {
    header.is_unsaved && header.base.is_some()
}

fn has_valid_record(bytes: &[u8]) -> bool {
    !Envelope::skip_to_valid(bytes).is_empty()
}

/// A checksum of everything in a document except its selection.
fn fingerprint(document: &Document) -> Digest {
    let mut snapshot = document.snapshot();
    snapshot.selection = Selection::default();
    snapshot.fingerprint()
}
