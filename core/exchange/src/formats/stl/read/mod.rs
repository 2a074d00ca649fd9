//! Tells ASCII from binary STL, and reads either.

mod ascii;
mod binary;
mod solids;

use pleach_scene::Scene;

use super::HEADER;
use crate::reader::{Fault, Job};

/// The header and the number of triangles.
const PREAMBLE: usize = HEADER + 4;
const RECORD: usize = 50;

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Scene, Fault> {
    // Many binary files begin with "solid" too, so the first word says nothing.
    let count =
        bytes.get(HEADER..).and_then(<[u8]>::first_chunk).map(|count| u32::from_le_bytes(*count) as usize);
    let has_its_size = count.is_some_and(|count| count.checked_mul(RECORD) == Some(bytes.len() - PREAMBLE));
    let is_binary =
        |text: &[u8]| text.trim_ascii_end().iter().skip(HEADER).take(1024).any(|&byte| byte < b'\t');
    match count {
        Some(count) if has_its_size => binary::read(bytes, count, job),
        _ => {
            let text = crate::reader::unmarked(bytes);
            match count.filter(|_| is_binary(&text) && !ascii::has_keywords(&text)) {
                Some(count) => binary::read(bytes, count, job),
                None => ascii::read(job.decoder.decode(bytes, &mut job.warnings).as_bytes(), job),
            }
        }
    }
}
