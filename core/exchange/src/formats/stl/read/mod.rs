//! Tells ASCII from binary STL, and reads either.

mod ascii;
mod binary;
mod solids;

use pleach_scene::Scene;

use super::HEADER_BYTES;
use crate::reader::{ImportJob, ReadError};

/// The header and the number of triangles.
const PREAMBLE_BYTES: usize = HEADER_BYTES + 4;
const RECORD_BYTES: usize = 50;

pub(crate) fn read(bytes: &[u8], job: &mut ImportJob) -> Result<Scene, ReadError> {
    // Many binary files begin with "solid" too, so the first word says nothing.
    let count = bytes
        .get(HEADER_BYTES..)
        .and_then(<[u8]>::first_chunk)
        .map(|count| u32::from_le_bytes(*count) as usize);
    let size_matches =
        count.is_some_and(|count| count.checked_mul(RECORD_BYTES) == Some(bytes.len() - PREAMBLE_BYTES));
    let is_binary =
        |text: &[u8]| text.trim_ascii_end().iter().skip(HEADER_BYTES).take(1024).any(|&byte| byte < b'\t');
    match count {
        Some(count) if size_matches => binary::read(bytes, count, job),
        _ => {
            let text = crate::reader::strip_bom(bytes);
            match count {
                Some(count) if is_binary(&text) && !ascii::has_keywords(&text) => {
                    binary::read(bytes, count, job)
                }
                _ => ascii::read(job.decoder.decode(bytes, &mut job.warnings).as_bytes(), job),
            }
        }
    }
}
