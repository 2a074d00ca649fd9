//! `EXT_meshopt_compression` and its successor from Khronos.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};

use super::json::{Int, Meshopt};
use crate::reader::ReadError;

/// The meshopt library takes the stride from the element type.
#[derive(Clone)]
struct Element<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Element<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

/// Validates the parameters before decoding, since the meshopt library aborts the process on invalid ones.
pub(super) fn decode(view: &Meshopt, bytes: &[u8]) -> Result<Vec<u8>, ReadError> {
    let Int(count) = view.count;
    let Int(stride) = view.byte_stride;
    let decoded = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => attributes(bytes, count, stride / 4),
        ("TRIANGLES", 2) if count % 3 == 0 => meshopt::decode_index_buffer::<u16>(bytes, count).map(as_bytes),
        ("TRIANGLES", 4) if count % 3 == 0 => meshopt::decode_index_buffer::<u32>(bytes, count).map(as_bytes),
        ("INDICES", 2) => meshopt::decode_index_sequence::<u16>(bytes, count).map(as_bytes),
        ("INDICES", 4) => meshopt::decode_index_sequence::<u32>(bytes, count).map(as_bytes),
        (mode, _) => {
            return Err(ReadError::malformed(format!(
                "the mode {mode:?} does not fit {count} elements of {stride} bytes"
            )));
        }
    };
    let bytes = decoded.map_err(|_| ReadError::malformed("its meshopt stream is damaged"))?;
    Ok(match (view.filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => bytes,
        ("OCTAHEDRAL", 4) => filtered(&bytes, meshopt::decode_filter_oct::<i8>),
        ("OCTAHEDRAL", 8) => filtered(&bytes, meshopt::decode_filter_oct::<i16>),
        ("QUATERNION", 8) => filtered(&bytes, meshopt::decode_filter_quat),
        ("COLOR", 4) => filtered(&bytes, meshopt::decode_filter_color::<u8>),
        ("COLOR", 8) => filtered(&bytes, meshopt::decode_filter_color::<u16>),
        ("EXPONENTIAL", 4..) => filtered(&bytes, meshopt::decode_filter_exp::<1>),
        (filter, _) => {
            return Err(ReadError::malformed(format!(
                "the filter {filter:?} does not fit elements of {stride} bytes"
            )));
        }
    })
}

fn attributes(bytes: &[u8], count: usize, words: usize) -> meshopt::Result<Vec<u8>> {
    fn of<const WORDS: usize>(bytes: &[u8], count: usize) -> meshopt::Result<Vec<u8>> {
        let elements = meshopt::decode_vertex_buffer::<Element<WORDS>>(bytes, count)?;
        Ok(as_bytes(elements.into_iter().flat_map(|element| element.0).collect()))
    }
    macro_rules! by_words {
        ($($words:literal)*) => { [$(of::<$words>),*] };
    }
    let all = by_words!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    );
    all[words - 1](bytes, count)
}

fn filtered<T: Pod>(bytes: &[u8], filter: fn(&mut [T])) -> Vec<u8> {
    let mut elements = pod_collect_to_vec(bytes);
    filter(&mut elements);
    as_bytes(elements)
}

fn as_bytes<T: Pod>(elements: Vec<T>) -> Vec<u8> {
    cast_slice(&elements).to_vec()
}
