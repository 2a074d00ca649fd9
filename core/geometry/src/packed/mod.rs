//! Serialisation of bulk data to the bytes that `docs/file-format.md` specifies, content hashes of those bytes, and
//! their compressed form in a file.

mod cache;
mod compression;
mod source;

use std::borrow::Cow;
use std::sync::OnceLock;

use bytemuck::Pod;
use twox_hash::XxHash3_128;

use crate::error::GeometryError;

pub use cache::AssetCache;
pub(crate) use cache::OnDemand;
pub use compression::{ArrayKind, MAX_UNPACKED_BYTES, compress, decompress};
pub use source::{AssetError, ByteSource, StoredBytes};

const _: () = assert!(cfg!(target_endian = "little"), "arrays are packed as they lie in memory");

/// The XXH3-128 hash of some bytes, least significant byte first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Digest(pub [u8; 16]);

impl Digest {
    /// The digest of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(XxHash3_128::oneshot(bytes).to_le_bytes())
    }

    /// The least significant half.
    pub fn short(self) -> u64 {
        u128::from_le_bytes(self.0) as u64
    }
}

/// An immutable value with exactly one serialised form.
pub trait Packed {
    /// The serialised bytes, in chunks so that large arrays need no copy.
    fn chunks(&self) -> Vec<Cow<'_, [u8]>>;

    /// What each of the first chunks holds, so that it compresses better.
    fn chunk_kinds(&self) -> &'static [ArrayKind] {
        &[]
    }

    /// The cache for [`stored`](Self::stored).
    fn known_storage(&self) -> &OnceLock<Box<StoredBytes>>;

    /// The cache for [`digest`](Self::digest).
    fn known_digest(&self) -> &OnceLock<Digest>;

    /// The approximate size of the value's arrays in memory, in bytes.
    fn weight(&self) -> usize;

    /// The digest of the serialised bytes.
    fn digest(&self) -> Digest {
        *self.known_digest().get_or_init(|| {
            let mut hasher = XxHash3_128::new();
            for chunk in &self.chunks() {
                hasher.write(chunk);
            }
            Digest(hasher.finish_128().to_le_bytes())
        })
    }

    /// The compressed bytes.
    fn compressed(&self) -> StoredBytes {
        StoredBytes::compress(labelled(self.chunks(), self.chunk_kinds()))
    }

    /// The compressed bytes, which are kept so that no later save compresses the value again.
    fn stored(&self) -> &StoredBytes {
        self.known_storage().get_or_init(|| Box::new(self.compressed()))
    }
}

/// Pairs each chunk with its kind.
pub(crate) fn labelled<'a>(
    chunks: Vec<Cow<'a, [u8]>>,
    kinds: &'static [ArrayKind],
) -> impl Iterator<Item = (ArrayKind, Cow<'a, [u8]>)> {
    kinds.iter().copied().chain(std::iter::repeat(ArrayKind::Bytes)).zip(chunks)
}

/// The bytes that are still to be read.
#[derive(Debug)]
pub struct Unpacker<'a>(pub &'a [u8]);

impl<'a> Unpacker<'a> {
    /// Reads one value.
    pub fn read<T: Pod>(&mut self) -> Result<T, GeometryError> {
        self.take(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    /// Reads this many values. A false count costs no memory.
    pub fn read_array<T: Pod>(&mut self, count: u32) -> Result<Vec<T>, GeometryError> {
        self.take(size_of::<T>().saturating_mul(count as usize)).map(bytemuck::pod_collect_to_vec)
    }

    pub(crate) fn take(&mut self, expected: usize) -> Result<&'a [u8], GeometryError> {
        let found = self.0.len();
        self.0.split_off(..expected).ok_or(GeometryError::WrongLength { what: "more bytes", expected, found })
    }
}

/// Decodes an enum from its index in `choices`.
pub(crate) fn decode_enum<T: Copy>(code: u32, choices: &[T], what: &'static str) -> Result<T, GeometryError> {
    choices.get(code as usize).copied().ok_or(GeometryError::OutOfRange { what, expected: "a known one" })
}
