//! The container of a `.pleach` file: a preamble, a section table and the sections, each with a checksum.

use std::borrow::Cow;
use std::io::{self, Read};

use pleach_geometry::{ArrayKind, Digest, MAX_UNPACKED_BYTES, compress, decompress};

use super::check_version;
use super::error::{FileError, FileErrorKind};

/// The first byte and the line feed reveal a transfer that treated the file as text.
const MAGIC: &[u8; 8] = b"\x89PLEACH\n";
const PREAMBLE_BYTES: usize = 24;
const ENTRY_BYTES: usize = 32;
const REQUIRED_FLAG: u32 = 1;
const COMPRESSED_FLAG: u32 = 2;

pub(super) type Tag = [u8; 4];

/// The section with the assets. It comes last and has no digest, since it is read piece by piece.
pub(super) const DATA: Tag = *b"DATA";

#[derive(Debug, Clone)]
pub(crate) struct Section {
    pub(crate) tag: Tag,
    pub(crate) flags: u32,
    /// As they lie in the file.
    pub(crate) bytes: Vec<u8>,
}

/// The head of a file.
pub(crate) struct Table {
    pub(super) version: u32,
    pub(crate) entries: Vec<TableEntry>,
    /// The preamble, the entries and the checksum of both.
    pub(super) bytes: Vec<u8>,
}

/// One entry of the section table.
pub(crate) struct TableEntry {
    pub(crate) tag: Tag,
    pub(crate) flags: u32,
    pub(super) length: u64,
    pub(super) digest: Digest,
}

impl Section {
    /// A required section with these contents.
    pub(super) fn compressed(tag: Tag, contents: &[u8]) -> Self {
        let length = (contents.len() as u64).to_le_bytes();
        let bytes = [&length[..], &compress([(ArrayKind::Bytes, contents)])].concat();
        Self { tag, flags: REQUIRED_FLAG | COMPRESSED_FLAG, bytes }
    }

    /// Version 1 had no compression, and ignored that flag.
    pub(crate) fn contents(&self, version: u32) -> Result<Cow<'_, [u8]>, FileError> {
        if version < 2 || self.flags & COMPRESSED_FLAG == 0 {
            return Ok(Cow::Borrowed(&self.bytes));
        }
        let unpacked =
            match self.bytes.split_first_chunk().map(|(length, rest)| (u64::from_le_bytes(*length), rest)) {
                Some((length, _)) if length > MAX_UNPACKED_BYTES => return Err(too_large()),
                parts => parts.and_then(|(length, compressed)| decompress(compressed, length)),
            };
        unpacked.map(Cow::Owned).ok_or_else(|| FileError::invalid("it does not unpack to its stated length"))
    }
}

pub(super) fn too_large() -> FileError {
    FileError::invalid("it unpacks to more than the limit of 4 GiB")
}

impl Table {
    /// The table of these sections and, after them, of `data_length` bytes of assets.
    pub(super) fn new(version: u32, sections: &[Section], data_length: Option<u64>) -> Self {
        let entry = |Section { tag, flags, bytes }: &Section| TableEntry {
            tag: *tag,
            flags: *flags,
            length: bytes.len() as u64,
            digest: Digest::of(bytes),
        };
        let data = |length| TableEntry { tag: DATA, flags: REQUIRED_FLAG, length, digest: Digest::default() };
        let entries = Vec::from_iter(sections.iter().map(entry).chain(data_length.map(data)));
        let mut bytes = preamble(version, entries.len() as u32);
        for TableEntry { tag, flags, length, digest } in &entries {
            bytes.extend([&tag[..], &flags.to_le_bytes(), &length.to_le_bytes(), &digest.0].concat());
        }
        bytes.extend(Digest::of(&bytes).0);
        Self { version, entries, bytes }
    }

    /// The checksum of the file. It covers the table, through the table's digests every section, and through the index
    /// every asset.
    pub(crate) fn checksum(&self) -> Digest {
        Digest(*self.bytes.last_chunk().expect("the table ends in its checksum"))
    }

    /// The length of the whole file.
    pub(super) fn file_length(&self) -> u64 {
        self.entries.iter().fold(self.bytes.len() as u64, |sum, entry| sum.saturating_add(entry.length))
    }

    /// The entry of the section with the assets, which a file of version 1 lacks.
    pub(super) fn data(&self) -> Option<&TableEntry> {
        self.entries.last().filter(|entry| entry.tag == DATA && self.version >= 2)
    }
}

/// Encodes the preamble. The preamble has its own checksum, so that a damaged version or section count is not mistaken
/// for a newer or a truncated file.
pub(crate) fn preamble(version: u32, sections: u32) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &version.to_le_bytes(), &sections.to_le_bytes()].concat();
    bytes.extend_from_slice(&Digest::of(&bytes).0[..8]);
    bytes
}

/// Reads the preamble and the section table.
pub(crate) fn read_table(input: &mut dyn Read) -> Result<Table, FileError> {
    let mut bytes = read_up_to(input, PREAMBLE_BYTES as u64)?;
    let foreign = |cause| FileError::new(FileErrorKind::Foreign, cause);
    let has_magic = bytes.iter().zip(MAGIC).all(|(found, expected)| found == expected);
    match bytes.len() {
        0 => return Err(FileError::new(FileErrorKind::Truncated, "it is empty")),
        PREAMBLE_BYTES => {}
        _ if has_magic => return Err(FileError::truncated()),
        _ => return Err(foreign("it is not a Pleach document")),
    }
    let version = u32::from_le_bytes(array_at(&bytes, 8));
    let count = u32::from_le_bytes(array_at(&bytes, 12));
    match (has_magic, bytes[MAGIC.len()..] == preamble(version, count)[MAGIC.len()..]) {
        (true, true) => check_version(version)?,
        (false, false) => return Err(foreign("it is not a Pleach document")),
        _ => return Err(FileError::damaged("its preamble")),
    }

    bytes.extend(read_exactly(input, u64::from(count) * ENTRY_BYTES as u64 + 16)?);
    let (covered, checksum) = bytes.split_at(bytes.len() - 16);
    if checksum != Digest::of(covered).0 {
        return Err(FileError::damaged("its table of sections"));
    }
    let entries = covered[PREAMBLE_BYTES..].chunks_exact(ENTRY_BYTES).map(|row| TableEntry {
        tag: array_at(row, 0),
        flags: u32::from_le_bytes(array_at(row, 4)),
        length: u64::from_le_bytes(array_at(row, 8)),
        digest: Digest(array_at(row, 16)),
    });
    Ok(Table { version, entries: entries.collect(), bytes })
}

impl TableEntry {
    pub(super) fn is_required(&self) -> bool {
        self.flags & REQUIRED_FLAG != 0
    }

    /// The section's name for error messages. The tag is escaped, because a file can hold any bytes there.
    pub(super) fn name(&self) -> String {
        format!("section {}", self.tag.escape_ascii())
    }

    pub(crate) fn read_unchecked(&self, input: &mut dyn Read) -> Result<Vec<u8>, FileError> {
        read_exactly(input, self.length)
    }

    pub(crate) fn read(&self, input: &mut dyn Read) -> Result<Vec<u8>, FileError> {
        let bytes = self.read_unchecked(input)?;
        if Digest::of(&bytes) == self.digest { Ok(bytes) } else { Err(FileError::damaged(self.name())) }
    }
}

pub(crate) fn expect_end(input: &mut dyn Read) -> Result<(), FileError> {
    if read_up_to(input, 1)?.is_empty() { Ok(()) } else { Err(goes_on()) }
}

pub(super) fn goes_on() -> FileError {
    FileError::new(FileErrorKind::Damaged, "it is damaged: it goes on after its last section")
}

pub(super) fn read_exactly(input: &mut dyn Read, length: u64) -> Result<Vec<u8>, FileError> {
    let bytes = read_up_to(input, length)?;
    if bytes.len() as u64 == length { Ok(bytes) } else { Err(FileError::truncated()) }
}

/// Reads at most `length` bytes. The buffer grows with the bytes that arrive, so a false length cannot cause a large
/// allocation.
pub(super) fn read_up_to(input: &mut dyn Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(1 << 16) as usize);
    input.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn array_at<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    std::array::from_fn(|index| bytes[at + index])
}
