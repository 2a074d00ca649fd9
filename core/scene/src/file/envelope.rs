//! The outside of a record. Each names the checksum of the one before it, and the first that of its file, so a
//! record fits only the state that it was made on.

use std::io::Read;

use pleach_geometry::Digest;

use super::container::{array_at, read_exactly, read_up_to};
use super::error::{FileError, FileErrorKind};
use super::{VERSION, check_version};

const MAGIC: &[u8; 4] = b"PLRC";
const HEAD: usize = 40;

/// A place in a chain of records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    /// How many records lie behind.
    pub(crate) sequence: u64,
    pub(crate) digest: Digest,
}

pub(crate) struct Envelope {
    pub(crate) before: Position,
    pub(crate) after: Position,
    pub(crate) body: Vec<u8>,
}

impl Position {
    pub(crate) fn after_file(checksum: Digest) -> Self {
        Self { sequence: 0, digest: checksum }
    }

    /// Makes the next record, and moves past it.
    pub(crate) fn frame(&mut self, body: &[u8]) -> Vec<u8> {
        let length = (body.len() as u64).to_le_bytes();
        let sequence = self.sequence.to_le_bytes();
        let mut record = Vec::with_capacity(HEAD + body.len() + 16);
        for part in [&MAGIC[..], &VERSION.to_le_bytes(), &length, &sequence, &self.digest.0, body] {
            record.extend_from_slice(part);
        }
        *self = Self { sequence: self.sequence + 1, digest: Digest::of(&record) };
        record.extend(self.digest.0);
        record
    }
}

impl Envelope {
    /// The bytes from the first sound frame on, or none.
    pub(crate) fn find(bytes: &[u8]) -> &[u8] {
        let mut starts = (0..bytes.len()).map(|at| &bytes[at..]).filter(|rest| rest.starts_with(MAGIC));
        starts.find(|rest| Self::read(&mut &**rest).is_ok()).unwrap_or_default()
    }

    /// `None` if the input ends before it.
    pub(crate) fn read(input: &mut dyn Read) -> Result<Option<Self>, FileError> {
        let mut record = read_up_to(input, HEAD as u64)?;
        if !record.iter().zip(MAGIC).all(|(found, expected)| found == expected) {
            return Err(FileError::new(
                FileErrorKind::Foreign,
                "something other than a record is in its place",
            ));
        }
        match record.len() {
            0 => return Ok(None),
            HEAD => {}
            _ => return Err(FileError::truncated()),
        }
        let [length, sequence] = [8, 16].map(|at| u64::from_le_bytes(array_at(&record, at)));
        let before = Position { sequence, digest: Digest(array_at(&record, 24)) };
        record.extend(read_exactly(input, length)?);
        let after = Position { sequence: sequence.saturating_add(1), digest: Digest::of(&record) };
        if read_exactly(input, 16)? != after.digest.0 {
            return Err(FileError::damaged("a record"));
        }
        check_version(u32::from_le_bytes(array_at(&record, 4)))?;
        Ok(Some(Self { before, after, body: record.split_off(HEAD) }))
    }
}
