//! The envelope around a record. Each envelope holds the digest of the previous envelope, and the first holds the
//! checksum of a file. This hash chain lets a record apply only to the state that it was made on.

use std::io::Read;

use pleach_geometry::Digest;

use super::container::{array_at, read_exactly, read_up_to};
use super::error::{FileError, FileErrorKind};
use super::{VERSION, check_version};

const MAGIC: &[u8; 4] = b"PLRC";
/// The length of the fields before the body.
const PREFIX_BYTES: usize = 40;

/// A position in a hash chain of records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ChainPosition {
    /// The number of earlier records.
    pub(crate) sequence: u64,
    /// The digest of the previous envelope or, at the start of the chain, the checksum of the file.
    pub(crate) digest: Digest,
}

pub(crate) struct Envelope {
    pub(crate) before: ChainPosition,
    pub(crate) after: ChainPosition,
    pub(crate) body: Vec<u8>,
}

impl ChainPosition {
    pub(crate) fn after_file(checksum: Digest) -> Self {
        Self { sequence: 0, digest: checksum }
    }

    /// Wraps a body in the next envelope of the chain, and advances the position past that envelope.
    pub(crate) fn wrap(&mut self, body: &[u8]) -> Vec<u8> {
        let length = (body.len() as u64).to_le_bytes();
        let sequence = self.sequence.to_le_bytes();
        let mut bytes = Vec::with_capacity(PREFIX_BYTES + body.len() + 16);
        for part in [&MAGIC[..], &VERSION.to_le_bytes(), &length, &sequence, &self.digest.0, body] {
            bytes.extend_from_slice(part);
        }
        *self = Self { sequence: self.sequence + 1, digest: Digest::of(&bytes) };
        bytes.extend(self.digest.0);
        bytes
    }
}

impl Envelope {
    /// Returns the bytes from the first valid envelope on, or an empty slice if there is no valid envelope.
    pub(crate) fn skip_to_valid(bytes: &[u8]) -> &[u8] {
        let mut starts = (0..bytes.len()).map(|at| &bytes[at..]).filter(|rest| rest.starts_with(MAGIC));
        starts.find(|rest| Self::read(&mut &**rest).is_ok()).unwrap_or_default()
    }

    /// Reads one envelope. Returns `None` at the end of the input.
    pub(crate) fn read(input: &mut dyn Read) -> Result<Option<Self>, FileError> {
        let mut bytes = read_up_to(input, PREFIX_BYTES as u64)?;
        if !bytes.iter().zip(MAGIC).all(|(found, expected)| found == expected) {
            return Err(FileError::new(
                FileErrorKind::Foreign,
                "something other than a record is in its place",
            ));
        }
        match bytes.len() {
            0 => return Ok(None),
            PREFIX_BYTES => {}
            _ => return Err(FileError::truncated()),
        }
        let length = u64::from_le_bytes(array_at(&bytes, 8));
        let sequence = u64::from_le_bytes(array_at(&bytes, 16));
        let before = ChainPosition { sequence, digest: Digest(array_at(&bytes, 24)) };
        bytes.extend(read_exactly(input, length)?);
        let after = ChainPosition { sequence: sequence.saturating_add(1), digest: Digest::of(&bytes) };
        if read_exactly(input, 16)? != after.digest.0 {
            return Err(FileError::damaged("a record"));
        }
        check_version(u32::from_le_bytes(array_at(&bytes, 4)))?;
        Ok(Some(Self { before, after, body: bytes.split_off(PREFIX_BYTES) }))
    }
}
