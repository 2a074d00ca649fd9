//! Reads and decompresses streams with progress and within limits.

use std::io::Read;

use super::Fault;

/// Reads to the end, and tells `watch` how many bytes it has after each few million.
pub(crate) fn read_all(
    mut source: impl Read,
    watch: impl Fn(usize) -> Result<(), Fault>,
    fail: fn(std::io::Error) -> Fault,
) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    while source.by_ref().take(1 << 22).read_to_end(&mut bytes).map_err(fail)? > 0 {
        watch(bytes.len())?;
    }
    Ok(bytes)
}

/// How far a compressed file of this size may unpack.
pub(crate) fn unpack_limit(packed: usize) -> u64 {
    ((64 << 20) + 200 * packed as u64).min(4 << 30)
}
