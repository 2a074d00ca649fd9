//! A journal is a note of its origin, a whole document, and the records of all that happened since. It needs no
//! other file, so it is of use even when the document's own is damaged.

use std::io::{self, Read, Write};
use std::sync::Arc;

use pleach_geometry::Digest;

use super::seat::Staged;
use super::{Output, Seat};
use crate::FileError;
use crate::file::{Encoded, Frame, Position};

/// How a journal's document relates to the file beside it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Origin {
    /// The checksum of that file, unless the document is untitled.
    pub(crate) file: Option<Digest>,
    /// Whether the document holds work that the file lacks, even before any record.
    pub(crate) is_unsaved: bool,
}

#[derive(Debug)]
pub(crate) struct Journal {
    output: Box<dyn Output>,
    position: Position,
}

/// A journal that has not replaced the old one yet.
#[derive(Debug)]
pub(crate) struct PreparedJournal {
    staged: Staged,
    position: Position,
}

impl Origin {
    pub(crate) const UNTITLED: Self = Self { file: None, is_unsaved: true };

    pub(crate) fn saved_as(file: Digest) -> Self {
        Self { file: Some(file), is_unsaved: false }
    }

    pub(crate) fn read(input: &mut dyn Read) -> Result<Self, FileError> {
        let frame = Frame::read(input)?.ok_or_else(FileError::truncated)?;
        match frame.body[..] {
            [is_titled @ 0..=1, is_unsaved @ 0..=1] => Ok(Self {
                file: (is_titled == 1).then_some(frame.before.digest),
                is_unsaved: is_unsaved == 1,
            }),
            _ => Err(FileError::invalid("it does not start as a journal does")),
        }
    }

    fn to_bytes(self) -> Vec<u8> {
        Position::after_file(self.file.unwrap_or_default())
            .frame(&[self.file.is_some().into(), self.is_unsaved.into()])
    }
}

impl Journal {
    pub(crate) fn start(seat: &Arc<Seat>, origin: Origin, start: &Encoded) -> Result<Self, FileError> {
        Self::prepare(seat, origin, start)
            .and_then(|new| new.publish(&[]))
            .map_err(|error| seat.journal_error(error))
    }

    pub(crate) fn prepare(seat: &Arc<Seat>, origin: Origin, start: &Encoded) -> io::Result<PreparedJournal> {
        let staged = seat.stage(seat.journal_path(), &origin.to_bytes(), start)?;
        Ok(PreparedJournal { staged, position: Position::after_file(start.checksum()) })
    }

    pub(super) fn append(&mut self, body: &[u8]) -> io::Result<()> {
        self.output.write_all(&self.position.frame(body))
    }

    pub(super) fn sync(&mut self) -> io::Result<()> {
        self.output.sync()
    }
}

impl PreparedJournal {
    /// Adds the records that came after its document, and puts it in place of the old journal.
    pub(crate) fn publish(mut self, bodies: &[Arc<[u8]>]) -> io::Result<Journal> {
        if !bodies.is_empty() {
            bodies.iter().try_for_each(|body| self.staged.output.write_all(&self.position.frame(body)))?;
            // The old journal may have had them safe already.
            self.staged.output.sync()?;
        }
        Ok(Journal { output: self.staged.publish()?, position: self.position })
    }
}
