//! The GLB container.

use crate::reader::ReadError;

const HEADER_BYTES: usize = 12;

pub(super) struct Chunks<'a> {
    pub(super) json: &'a [u8],
    pub(super) binary: Option<&'a [u8]>,
}

/// Splits a GLB file into its chunks. Any other file is taken as JSON.
pub(super) fn split(bytes: &[u8]) -> Result<Chunks<'_>, ReadError> {
    if !bytes.starts_with(b"glTF") {
        return Ok(Chunks { json: bytes, binary: None });
    }
    let truncated = |needed: usize| {
        ReadError::malformed(format!("the file is truncated: it has {} of {needed} bytes", bytes.len()))
    };
    let (version, length) =
        read_u32(bytes, 4).zip(read_u32(bytes, 8)).ok_or_else(|| truncated(HEADER_BYTES))?;
    if version != 2 {
        return Err(ReadError::unsupported(format!("it is GLB version {version}, and only 2 can be read")));
    }
    let body = bytes.get(..length).ok_or_else(|| truncated(length))?.get(HEADER_BYTES..).unwrap_or_default();
    let (json, rest) = chunk(body, b"JSON")?;
    let json = json.ok_or_else(|| ReadError::malformed("the first chunk is not JSON"))?;
    let binary = if rest.is_empty() { None } else { chunk(rest, b"BIN\0")?.0 };
    Ok(Chunks { json, binary })
}

/// The first chunk, if it is of this kind, and what follows it.
fn chunk<'a>(bytes: &'a [u8], kind: &[u8; 4]) -> Result<(Option<&'a [u8]>, &'a [u8]), ReadError> {
    let parts = read_u32(bytes, 0).and_then(|length| bytes.get(8..)?.split_at_checked(length));
    let (contents, rest) =
        parts.ok_or_else(|| ReadError::malformed("a chunk is truncated: it runs past the end"))?;
    Ok(((&bytes[4..8] == kind).then_some(contents), rest))
}

fn read_u32(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}
