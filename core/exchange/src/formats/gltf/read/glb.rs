use crate::reader::Fault;

const HEADER: usize = 12;

pub(super) struct Chunks<'a> {
    pub(super) json: &'a [u8],
    pub(super) binary: Option<&'a [u8]>,
}

/// Takes a GLB file apart. Anything else is all JSON.
pub(super) fn split(bytes: &[u8]) -> Result<Chunks<'_>, Fault> {
    if !bytes.starts_with(b"glTF") {
        return Ok(Chunks { json: bytes, binary: None });
    }
    let truncated = |needed: usize| {
        Fault::malformed(format!("the file is truncated: it has {} of {needed} bytes", bytes.len()))
    };
    let (version, length) = number(bytes, 4).zip(number(bytes, 8)).ok_or_else(|| truncated(HEADER))?;
    if version != 2 {
        return Err(Fault::unsupported(format!("it is GLB version {version}, and only 2 can be read")));
    }
    let body = bytes.get(..length).ok_or_else(|| truncated(length))?.get(HEADER..).unwrap_or_default();
    let (json, rest) = chunk(body, b"JSON")?;
    let json = json.ok_or_else(|| Fault::malformed("the first chunk is not JSON"))?;
    let binary = if rest.is_empty() { None } else { chunk(rest, b"BIN\0")?.0 };
    Ok(Chunks { json, binary })
}

/// The first chunk, if it is of this kind, and what follows it.
fn chunk<'a>(bytes: &'a [u8], kind: &[u8; 4]) -> Result<(Option<&'a [u8]>, &'a [u8]), Fault> {
    let parts = number(bytes, 0).and_then(|length| bytes.get(8..)?.split_at_checked(length));
    let (contents, rest) =
        parts.ok_or_else(|| Fault::malformed("a chunk is truncated: it runs past the end"))?;
    Ok(((&bytes[4..8] == kind).then_some(contents), rest))
}

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}
