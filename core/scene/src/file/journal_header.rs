//! The header of a journal file. It has an envelope, but is not part of the hash chain of records.

use std::io::Read;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use pleach_geometry::Digest;

use super::codec;
use super::envelope::{ChainPosition, Envelope};
use super::error::FileError;

/// Identifies a journal's base and its document.
#[derive(Debug, Clone)]
pub(crate) struct JournalHeader {
    /// The checksum of the document's file, or `None` for an untitled document.
    pub(crate) file: Option<Digest>,
    /// Whether the base may hold work that the file lacks, even before any record.
    pub(crate) is_unsaved: bool,
    /// The checksum of the base. It is `None` in a journal of Pleach 0.1, where the base itself follows the header.
    pub(crate) base: Option<Digest>,
    /// The path of the document's file, or of the model that an untitled document was imported from.
    pub(crate) path: Option<PathBuf>,
    /// The modification time of the document's file.
    pub(crate) modified: Option<SystemTime>,
}

/// The fields that Pleach 0.1 did not write: the base's checksum, the path, and the modification time in nanoseconds
/// since 1970.
type Details<'a> = ([u8; 16], Option<&'a str>, Option<u64>);

impl JournalHeader {
    pub(crate) fn read(input: &mut dyn Read) -> Result<Self, FileError> {
        let envelope = Envelope::read(input)?.ok_or_else(FileError::truncated)?;
        let mut body = &envelope.body[..];
        let mut decode = || {
            let (has_file, is_unsaved): (bool, bool) = codec::take(&mut body)?;
            let file = has_file.then_some(envelope.before.digest);
            if body.is_empty() {
                return Ok(Self { file, is_unsaved, base: None, path: None, modified: None });
            }
            let (base, path, modified): Details<'_> = codec::take(&mut body)?;
            codec::expect_no_more(body)?;
            let modified =
                modified.map(|nanoseconds| SystemTime::UNIX_EPOCH + Duration::from_nanos(nanoseconds));
            Ok(Self { file, is_unsaved, base: Some(Digest(base)), path: path.map(PathBuf::from), modified })
        };
        decode().map_err(|_: FileError| FileError::invalid("it does not start as a journal does"))
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let path = self.path.as_ref().map(|path| path.to_string_lossy());
        let since_1970 = self.modified.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        let modified = since_1970.and_then(|time| u64::try_from(time.as_nanos()).ok());
        let details: Details<'_> = (self.start().digest.0, path.as_deref(), modified);
        let mut body = Vec::new();
        codec::put(&mut body, &(self.file.is_some(), self.is_unsaved, details));
        ChainPosition::after_file(self.file.unwrap_or_default()).wrap(&body)
    }

    /// The position in the hash chain before the journal's first record.
    pub(crate) fn start(&self) -> ChainPosition {
        ChainPosition::after_file(self.base.unwrap_or_default())
    }
}
