//! A file that is ready to be written.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use pleach_geometry::{Digest, MAX_UNPACKED_BYTES, StoredBytes};

use super::container::{Section, Table};
use super::error::FileError;
use crate::graph::Asset;

/// A file that is ready to be written. It shares its assets with the scene, and gets their bytes only while writing.
pub(crate) struct EncodedFile {
    pub(super) table: Table,
    pub(super) pieces: Vec<Piece>,
    /// Whether a section is too large to be read back.
    pub(super) is_too_large: bool,
}

/// Some of the bytes after the table.
pub(super) enum Piece {
    Bytes(Vec<u8>),
    /// An asset as version 1 stores it.
    Plain(Asset),
    Compressed(Asset),
    /// The coarse levels of a mesh.
    Levels(Box<StoredBytes>),
}

impl EncodedFile {
    /// `data` are the pieces of the section with the assets, if that is not among the sections.
    pub(super) fn new(version: u32, sections: Vec<Section>, data: Option<Vec<Piece>>) -> Self {
        let stored = || data.iter().flatten().filter_map(Piece::stored);
        let data_length = data.as_ref().map(|_| stored().map(|bytes| bytes.length).sum());
        let is_too_large = stored().any(|bytes| bytes.unpacked_length > MAX_UNPACKED_BYTES);
        let table = Table::new(version, &sections, data_length);
        let sections = sections.into_iter().map(|section| Piece::Bytes(section.bytes));
        Self { table, pieces: sections.chain(data.into_iter().flatten()).collect(), is_too_large }
    }

    #[cfg(test)]
    pub(crate) fn of_sections(version: u32, sections: Vec<Section>) -> Self {
        Self::new(version, sections, None)
    }

    #[cfg(test)]
    pub(crate) fn assets(&self) -> impl Iterator<Item = &Asset> {
        self.pieces
            .iter()
            .filter_map(|piece| if let Piece::Compressed(asset) = piece { Some(asset) } else { None })
    }

    #[cfg(test)]
    pub(crate) fn stored_assets(&self) -> impl Iterator<Item = &StoredBytes> {
        self.pieces.iter().filter_map(Piece::stored)
    }

    pub(crate) fn checksum(&self) -> Digest {
        self.table.checksum()
    }

    pub(crate) fn write(&self, output: &mut dyn Write) -> io::Result<()> {
        self.chunks().try_for_each(|chunk| output.write_all(&chunk?))
    }

    /// An asset whose source fails is damaged in the result.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.table.bytes.clone();
        for piece in &self.pieces {
            match piece.bytes() {
                Ok(own) => bytes.extend_from_slice(&own),
                Err(_) => {
                    bytes.resize(bytes.len() + piece.stored().map_or(0, |stored| stored.length as usize), 0)
                }
            }
        }
        bytes
    }

    pub(crate) fn chunks(&self) -> impl Iterator<Item = io::Result<Cow<'_, [u8]>>> {
        let table = if self.is_too_large {
            Err(io::Error::new(io::ErrorKind::FileTooLarge, "a mesh or the graph is over the limit of 4 GiB"))
        } else {
            Ok(Cow::from(&self.table.bytes))
        };
        [table].into_iter().chain(self.pieces.iter().map(Piece::bytes))
    }

    /// Reads every asset, and fails if one is not as it was written.
    pub(crate) fn check_assets(&self) -> Result<(), FileError> {
        let is_sound = |stored: &StoredBytes| stored.read_checked().is_ok();
        let are_sound = self.pieces.iter().filter_map(Piece::stored).all(is_sound);
        if are_sound { Ok(()) } else { Err(FileError::damaged("an asset")) }
    }
}

impl Piece {
    fn stored(&self) -> Option<&StoredBytes> {
        match self {
            Self::Bytes(_) | Self::Plain(_) => None,
            Self::Compressed(asset) => Some(asset.stored()),
            Self::Levels(levels) => Some(levels),
        }
    }

    fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        Ok(match self {
            Self::Bytes(bytes) => bytes.into(),
            Self::Plain(asset) => asset.load().map_err(io::Error::other)?.chunks().concat().into(),
            Self::Compressed(asset) => compressed_bytes(asset)?.into(),
            Self::Levels(levels) => levels.read()?.into(),
        })
    }
}

/// The bytes from the asset's source, even if they are damaged. If the source has been overwritten, an asset that is
/// still in memory is compressed again.
fn compressed_bytes(asset: &Asset) -> io::Result<Vec<u8>> {
    let stored = asset.stored();
    let found = stored.read();
    if found.as_ref().is_ok_and(|bytes| StoredBytes::checksum_of(bytes) == stored.checksum) {
        return found;
    }
    let again = asset.in_memory().map(|value| value.compressed());
    again.filter(|again| again.checksum == stored.checksum).map_or(found, |again| again.read())
}

impl fmt::Debug for EncodedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoded").field("checksum", &self.checksum()).finish_non_exhaustive()
    }
}
