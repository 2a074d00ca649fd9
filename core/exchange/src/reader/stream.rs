//! Reads and decompresses streams with progress and within limits.

use std::io::Read;

use super::ReadError;

/// Reads to the end, and reports the number of bytes read after every 4 MiB.
pub(crate) fn read_all(
    mut source: impl Read,
    on_progress: impl Fn(usize) -> Result<(), ReadError>,
    map_error: fn(std::io::Error) -> ReadError,
) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    while source.by_ref().take(1 << 22).read_to_end(&mut bytes).map_err(map_error)? > 0 {
        on_progress(bytes.len())?;
    }
    Ok(bytes)
}

/// The largest size to which a compressed file of this size may unpack.
pub(crate) fn unpack_limit(packed: usize) -> u64 {
    ((64 << 20) + 200 * packed as u64).min(4 << 30)
}
