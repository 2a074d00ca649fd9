//! The container of a `.pleach` file: a preamble, a section table and the sections, each with a checksum.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read, Write};

use pleach_geometry::Digest;

use super::check_version;
use super::error::{FileError, FileErrorKind};
use crate::graph::{Asset, AssetKind};

/// The first byte and the line feed reveal a transfer that treated the file as text.
const MAGIC: &[u8; 8] = b"\x89PLEACH\n";
const PREAMBLE_BYTES: usize = 24;
const ENTRY_BYTES: usize = 32;
const REQUIRED_FLAG: u32 = 1;

pub(super) type Tag = [u8; 4];

pub(super) const ASSET_TAGS: [(AssetKind, Tag); 4] = [
    (AssetKind::Exact, *b"XACT"),
    (AssetKind::Mesh, *b"MESH"),
    (AssetKind::Texture, *b"TXTR"),
    (AssetKind::Blob, *b"BLOB"),
];

#[derive(Debug, Clone)]
pub(crate) struct Section {
    pub(crate) tag: Tag,
    pub(crate) flags: u32,
    pub(crate) bytes: Vec<u8>,
}

/// A file that is ready to be written. It shares its assets with the scene, and copies their bytes only while writing.
pub(crate) struct EncodedFile {
    /// The preamble, the section table and the checksum of both.
    head: Vec<u8>,
    sections: Vec<Section>,
    assets: Vec<Asset>,
}

/// The head of a file.
pub(crate) struct Table {
    pub(super) version: u32,
    pub(crate) entries: Vec<TableEntry>,
    pub(crate) checksum: Digest,
}

/// One entry of the section table.
pub(crate) struct TableEntry {
    pub(crate) tag: Tag,
    pub(crate) flags: u32,
    length: u64,
    pub(super) digest: Digest,
}

impl Section {
    pub(super) fn required(tag: Tag, bytes: Vec<u8>) -> Self {
        Self { tag, flags: REQUIRED_FLAG, bytes }
    }
}

impl EncodedFile {
    pub(crate) fn new(version: u32, sections: Vec<Section>, assets: Vec<Asset>) -> Self {
        let mut head = preamble(version, (sections.len() + assets.len()) as u32);
        let mut add = |tag: Tag, flags: u32, length: usize, digest: Digest| {
            head.extend([&tag[..], &flags.to_le_bytes(), &(length as u64).to_le_bytes(), &digest.0].concat());
        };
        for Section { tag, flags, bytes } in &sections {
            add(*tag, *flags, bytes.len(), Digest::of(bytes));
        }
        for asset in &assets {
            let (kind, digest) = asset.key();
            add(
                ASSET_TAGS[kind as usize].1,
                REQUIRED_FLAG,
                asset.chunks().iter().map(|chunk| chunk.len()).sum(),
                digest,
            );
        }
        head.extend(Digest::of(&head).0);
        Self { head, sections, assets }
    }

    /// The checksum of the file. It covers the table, and through the table's digests every section.
    pub(crate) fn checksum(&self) -> Digest {
        Digest(*self.head.last_chunk().expect("the head ends in its checksum"))
    }

    pub(crate) fn write(&self, output: &mut dyn Write) -> io::Result<()> {
        self.chunks().try_for_each(|chunk| output.write_all(&chunk))
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.chunks().collect::<Vec<_>>().concat()
    }

    pub(crate) fn chunks(&self) -> impl Iterator<Item = Cow<'_, [u8]>> {
        let plain = [&self.head].into_iter().chain(self.sections.iter().map(|section| &section.bytes));
        plain.map(Cow::from).chain(self.assets.iter().flat_map(Asset::chunks))
    }
}

impl fmt::Debug for EncodedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoded").field("checksum", &self.checksum()).finish_non_exhaustive()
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
    let mut head = read_up_to(input, PREAMBLE_BYTES as u64)?;
    let foreign = |cause| FileError::new(FileErrorKind::Foreign, cause);
    let has_magic = head.iter().zip(MAGIC).all(|(found, expected)| found == expected);
    match head.len() {
        0 => return Err(FileError::new(FileErrorKind::Truncated, "it is empty")),
        PREAMBLE_BYTES => {}
        _ if has_magic => return Err(FileError::truncated()),
        _ => return Err(foreign("it is not a Pleach document")),
    }
    let version = u32::from_le_bytes(array_at(&head, 8));
    let count = u32::from_le_bytes(array_at(&head, 12));
    match (has_magic, head[MAGIC.len()..] == preamble(version, count)[MAGIC.len()..]) {
        (true, true) => check_version(version)?,
        (false, false) => return Err(foreign("it is not a Pleach document")),
        _ => return Err(FileError::damaged("its preamble")),
    }

    head.extend(read_exactly(input, u64::from(count) * ENTRY_BYTES as u64)?);
    let checksum = Digest::of(&head);
    if read_exactly(input, 16)? != checksum.0 {
        return Err(FileError::damaged("its table of sections"));
    }
    let entries = head[PREAMBLE_BYTES..].chunks_exact(ENTRY_BYTES).map(|row| TableEntry {
        tag: array_at(row, 0),
        flags: u32::from_le_bytes(array_at(row, 4)),
        length: u64::from_le_bytes(array_at(row, 8)),
        digest: Digest(array_at(row, 16)),
    });
    Ok(Table { version, entries: entries.collect(), checksum })
}

impl TableEntry {
    pub(super) fn is_required(&self) -> bool {
        self.flags & REQUIRED_FLAG != 0
    }

    /// The section's name for error messages. The tag is escaped, because a file can hold any bytes there.
    pub(super) fn name(&self) -> String {
        format!("section {}", self.tag.escape_ascii())
    }

    pub(crate) fn read(&self, input: &mut dyn Read) -> Result<Vec<u8>, FileError> {
        let bytes = read_exactly(input, self.length)?;
        if Digest::of(&bytes) == self.digest { Ok(bytes) } else { Err(FileError::damaged(self.name())) }
    }
}

pub(crate) fn expect_end(input: &mut dyn Read) -> Result<(), FileError> {
    match read_up_to(input, 1)?[..] {
        [] => Ok(()),
        _ => Err(FileError::new(FileErrorKind::Damaged, "it is damaged: it goes on after its last section")),
    }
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
