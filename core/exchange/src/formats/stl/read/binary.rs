use pleach_geometry::glam::Vec3;
use pleach_scene::{Scene, UpAxis};

use super::solids::{Solids, last_is_closed};
use super::{HEADER_BYTES, PREAMBLE_BYTES, RECORD_BYTES};
use crate::formats::header_comment;
use crate::reader::text::{Words, trailing_zeros, zero_tail_warning};
use crate::reader::{ImportJob, ReadError, WithLocation};

pub(super) fn read(bytes: &[u8], count: usize, job: &mut ImportJob) -> Result<Scene, ReadError> {
    let header = &bytes[..HEADER_BYTES];
    let body = &bytes[PREAMBLE_BYTES..];
    let records = triangle_records(body, count, job)?;
    let title = header.split(|&byte| byte < b' ').next().unwrap_or_default();
    let mut words = Words(title);
    let is_named = words.next().is_some_and(|word| word.eq_ignore_ascii_case(b"solid"));
    let default_color =
        memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk().copied());

    let mut solids = Solids::default();
    solids.begin(if is_named {
        job.decoder.decode(words.rest(), &mut job.warnings).into()
    } else {
        String::new()
    });
    for (index, record) in records.iter().enumerate() {
        job.progress.report(index, records.len())?;
        let color = color(u16::from_le_bytes([record[48], record[49]]), default_color);
        // The normal comes first. It is often zero or wrong, and the order of the vertices says the same.
        for vertex in record[12..48].as_chunks::<4>().0.as_chunks::<3>().0 {
            let position = Vec3::from(vertex.map(f32::from_le_bytes));
            if !position.is_finite() {
                return Err(ReadError::malformed("a vertex is not finite")).at("triangle", index);
            }
            solids.add_vertex(position.as_dvec3(), color);
        }
        solids.end_facet()?;
    }
    // Export writes neither colours nor another program's header, so such a file is not fully represented.
    let from_comment = header_comment::read(header);
    job.has_read_all = (from_comment.is_some() || header.iter().all(|&byte| byte <= b' '))
        && records.iter().all(|record| record[48..] == [0; 2]);
    let scene = solids.finish(from_comment.unwrap_or_else(|| Scene::new().with_up_axis(UpAxis::Z)), job)?;
    if records.len() < count && !last_is_closed(&scene)? {
        return Err(truncated(count, records.len()));
    }
    Ok(scene)
}

fn truncated(count: usize, found: usize) -> ReadError {
    ReadError::malformed(format!(
        "the file is truncated, or is not STL: it counts {count} triangles, and ends after {found}"
    ))
}

/// The triangle records, also where the header's count is wrong.
fn triangle_records<'a>(
    body: &'a [u8],
    count: usize,
    job: &mut ImportJob,
) -> Result<&'a [[u8; RECORD_BYTES]], ReadError> {
    let (records, rest) = body.as_chunks();
    let Some((counted, more)) = records.split_at_checked(count) else {
        if records.is_empty() || !rest.is_empty() || !records.iter().all(is_triangle) {
            return Err(truncated(count, records.len()));
        }
        job.warnings.add(format!(
            "the header counts {count} triangles, and {} follow, so solids may be missing",
            records.len()
        ));
        return Ok(records);
    };
    if counted.last() == Some(&[0; RECORD_BYTES]) {
        job.warnings.add(zero_tail_warning(trailing_zeros(body)));
    }
    let all = &records[..count + more.iter().take_while(|record| is_triangle(record)).count()];
    if all.len() > count {
        job.warnings
            .add(format!("the header counts {count} triangles, and all {} that follow are read", all.len()));
    }
    let extra = &body[all.len() * RECORD_BYTES..];
    if extra.iter().any(|&byte| byte > b' ') {
        if all.is_empty() {
            return Err(ReadError::malformed(format!(
                "it is not STL: it counts no triangles, and {} bytes follow",
                extra.len()
            )));
        }
        job.warnings.add(format!("{} bytes after the last triangle are left out", extra.len()));
    }
    Ok(all)
}

/// Distinguishes a triangle that the header does not count from trailing text or padding.
fn is_triangle(record: &[u8; RECORD_BYTES]) -> bool {
    let numbers = record[..48].as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
    let is_text =
        record.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace() || *byte == 0);
    let is_plausible = |number: f32| number == 0.0 || (1e-30..1e12).contains(&number.abs());
    // The bytes of small whole numbers, such as 2 and 8, also look like text.
    let has_whole_numbers = || numbers.clone().all(|number| number.fract() == 0.0 && number.abs() < 1e6);
    record[12..48] != [0; 36]
        && numbers.clone().skip(3).all(is_plausible)
        && (!is_text || has_whole_numbers())
}

/// Five bits a channel, in one of two conventions. Materialise's has a colour in the header, red lowest, and the top
/// bit clear. VisCAM's has blue lowest and the top bit set.
fn color(bits: u16, default_color: Option<[u8; 4]>) -> Option<[u8; 4]> {
    let [low, green, high] = [0, 5, 10].map(|shift| ((bits >> shift & 31) * 255 / 31) as u8);
    match (default_color, bits >> 15) {
        (Some(_), 0) if bits != 0 => Some([low, green, high, u8::MAX]),
        (None, 1) => Some([high, green, low, u8::MAX]),
        _ => default_color.map(|[red, green, blue, _]| [red, green, blue, u8::MAX]),
    }
}
