use pleach_geometry::glam::Vec3;
use pleach_scene::{Scene, UpAxis};

use super::solids::Solids;
use super::{HEADER, PREAMBLE, RECORD};
use crate::import::text::{Words, name};
use crate::import::{Fault, Job, Locate};
use crate::space_note;

pub(super) fn read(bytes: &[u8], count: usize, job: &mut Job) -> Result<Scene, Fault> {
    let (header, body) = (&bytes[..HEADER], &bytes[PREAMBLE..]);
    let records = counted(body, count, job)?;
    let title = header.split(|&byte| byte < b' ').next().unwrap_or_default();
    let mut words = Words(title);
    let is_named = words.next().is_some_and(|word| word.eq_ignore_ascii_case(b"solid"));
    let usual =
        memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk().copied());

    let mut solids = Solids::default();
    solids.begin(if is_named { name(words.rest(), &mut job.warnings) } else { String::new() });
    for (index, record) in records.iter().enumerate() {
        job.progress.step(index, records.len())?;
        let color = color(u16::from_le_bytes([record[48], record[49]]), usual);
        // The normal comes first. It is often zero or wrong, and the order of the vertices says the same.
        for vertex in record[12..48].as_chunks::<4>().0.as_chunks::<3>().0 {
            let position = Vec3::from(vertex.map(f32::from_le_bytes));
            if !position.is_finite() {
                return Err(Fault::malformed("a vertex is not finite")).at("triangle", index);
            }
            solids.add_vertex(position.as_dvec3(), color);
        }
        solids.end_facet()?;
    }
    solids.finish(space_note::scene(header, UpAxis::Z), job)
}

fn counted<'a>(body: &'a [u8], count: usize, job: &mut Job) -> Result<&'a [[u8; RECORD]], Fault> {
    let (records, rest) = body.as_chunks();
    if count == 0 && rest.is_empty() && body.iter().any(|&byte| byte != 0) {
        job.warnings
            .add(format!("the header counts no triangles, and the {} that follow are read", records.len()));
        return Ok(records);
    }
    let Some(counted) = records.get(..count) else {
        return Err(Fault::malformed(format!(
            "the file is truncated, or is not STL: it counts {count} triangles, and ends after {}",
            records.len()
        )));
    };
    let extra = &body[count * RECORD..];
    if extra.len() >= RECORD && extra.iter().any(|&byte| byte > b' ') {
        let bytes = extra.len();
        return Err(Fault::malformed(format!(
            "it counts {count} triangles, but {bytes} more bytes follow them"
        )));
    }
    if !extra.is_empty() {
        job.warnings.add(format!("{} bytes after the last triangle are left out", extra.len()));
    }
    Ok(counted)
}

/// Five bits a channel, in one of two conventions. Materialise's has a colour in the header, red lowest, and the top
/// bit clear. VisCAM's has blue lowest and the top bit set.
fn color(bits: u16, usual: Option<[u8; 4]>) -> Option<[u8; 4]> {
    let [low, green, high] = [0, 5, 10].map(|shift| ((bits >> shift & 31) * 255 / 31) as u8);
    match (usual, bits >> 15) {
        (Some(_), 0) if bits != 0 => Some([low, green, high, u8::MAX]),
        (None, 1) => Some([high, green, low, u8::MAX]),
        _ => usual.map(|[red, green, blue, _]| [red, green, blue, u8::MAX]),
    }
}
