//! Compressed bytes that lie in a file, or wherever else a range of bytes can be read from.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};

use super::Digest;
use super::compression::{ArrayKind, compress, decompress};
use crate::error::GeometryError;

/// Anything from which a range of bytes can be read, such as a file or a URL. Several threads may read at once.
#[doc(alias("range request", "HTTP", "streaming"))]
pub trait ByteSource: Send + Sync + 'static {
    /// The number of bytes.
    fn size(&self) -> io::Result<u64>;

    /// Fills the buffer with the bytes from `offset` on. A range that ends past the last byte fails with
    /// [`UnexpectedEof`](io::ErrorKind::UnexpectedEof).
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl ByteSource for Vec<u8> {
    fn size(&self) -> io::Result<u64> {
        Ok(self.len() as u64)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut rest = &self[offset.min(self.len() as u64) as usize..];
        rest.read_exact(buffer)
    }
}

impl ByteSource for Mutex<File> {
    fn size(&self) -> io::Result<u64> {
        Ok(self.lock().unwrap_or_else(PoisonError::into_inner).metadata()?.len())
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = self.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}

/// Why a mesh or an image of a document's file cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AssetError {
    /// The bytes are not those that were saved.
    #[error("it is damaged, or its file has been overwritten since it was opened")]
    Damaged,
    /// The bytes are those that were saved, but break a rule of the format.
    #[error("it is invalid: {0}")]
    Invalid(String),
    /// The source of the bytes has failed. Another attempt may succeed.
    #[error("{0}")]
    Io(String),
}

impl From<GeometryError> for AssetError {
    fn from(error: GeometryError) -> Self {
        Self::Invalid(error.to_string())
    }
}

/// The compressed form of one asset: a range of a source.
#[derive(Clone)]
pub struct StoredBytes {
    /// Where the bytes lie.
    pub source: Arc<dyn ByteSource>,
    /// The first byte.
    pub offset: u64,
    /// The number of compressed bytes. The source had that many when it was opened.
    pub length: u64,
    /// The number of bytes that they unpack to.
    pub unpacked_length: u64,
    /// The first half of the digest of the compressed bytes.
    pub checksum: [u8; 8],
}

// Whatever a panic leaves in the source, each read is held against its checksum.
impl UnwindSafe for StoredBytes {}
impl RefUnwindSafe for StoredBytes {}

impl StoredBytes {
    /// Compresses arrays into memory.
    pub fn compress<B: AsRef<[u8]>>(arrays: impl IntoIterator<Item = (ArrayKind, B)>) -> Self {
        let mut unpacked_length = 0;
        let counted = arrays.into_iter().inspect(|(_, bytes)| unpacked_length += bytes.as_ref().len() as u64);
        let mut bytes = compress(counted);
        bytes.shrink_to_fit();
        let (length, checksum) = (bytes.len() as u64, Self::checksum_of(&bytes));
        Self { source: Arc::new(bytes), offset: 0, length, unpacked_length, checksum }
    }

    /// The checksum of compressed bytes.
    pub fn checksum_of(bytes: &[u8]) -> [u8; 8] {
        let Digest(digest) = Digest::of(bytes);
        std::array::from_fn(|index| digest[index])
    }

    /// The compressed bytes, unchecked. Bytes that the source has lost come as zeros, and so fail the checksum.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; usize::try_from(self.length).map_err(io::Error::other)?];
        match self.source.read_at(self.offset, &mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => bytes.fill(0),
            other => other?,
        }
        Ok(bytes)
    }

    /// The compressed bytes, checked.
    pub fn read_checked(&self) -> Result<Vec<u8>, AssetError> {
        let bytes = self.read().map_err(|error| AssetError::Io(error.to_string()))?;
        if Self::checksum_of(&bytes) == self.checksum { Ok(bytes) } else { Err(AssetError::Damaged) }
    }

    /// The unpacked bytes, which must have the digest if one is given.
    pub fn unpack(&self, digest: Option<Digest>) -> Result<Vec<u8>, AssetError> {
        decompress(&self.read_checked()?, self.unpacked_length)
            .filter(|bytes| digest.is_none_or(|digest| Digest::of(bytes) == digest))
            .ok_or_else(|| AssetError::Invalid("it does not unpack to what the index says".into()))
    }
}

impl fmt::Debug for StoredBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "StoredBytes({} at {})", self.length, self.offset)
    }
}
