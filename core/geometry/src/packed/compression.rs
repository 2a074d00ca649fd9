//! Lossless compression: Deflate, after filters that suit the arrays of a mesh.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;

/// The most bytes that one section or asset may unpack to: 4 GiB.
pub const MAX_UNPACKED_BYTES: u64 = 1 << 32;

/// Higher levels take twice as long, and save 3%.
const LEVEL: u32 = 3;
/// A stream of at least this many bytes gets Huffman codes of its own.
const MIN_BLOCK_BYTES: usize = 512;
/// The size of the table that finds an earlier use of a float.
const MAX_HASH_BITS: u32 = 16;

/// What an array holds. The number of a kind is its code in the format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ArrayKind {
    /// Anything.
    Bytes = 0,
    /// 32-bit integers that lie near their predecessors, as indices do.
    Words = 1,
    /// Rows of two floats.
    Floats2 = 2,
    /// Rows of three floats.
    Floats3 = 3,
    /// Rows of four floats.
    Floats4 = 4,
}

/// Compresses the concatenation of the arrays.
pub fn compress<B: AsRef<[u8]>>(arrays: impl IntoIterator<Item = (ArrayKind, B)>) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(LEVEL));
    let mut put = |stream: &[u8]| {
        let written = encoder.write_all(stream);
        let flushed = if stream.len() >= MIN_BLOCK_BYTES { encoder.flush() } else { Ok(()) };
        written.and(flushed).expect("a Vec takes any bytes");
    };
    for (kind, bytes) in arrays {
        let bytes = bytes.as_ref();
        if bytes.is_empty() {
            continue;
        }
        let mut head = vec![kind as u8];
        put_varint(&mut head, bytes.len() as u64);
        put(&head);
        match kind {
            ArrayKind::Bytes => put(bytes),
            ArrayKind::Words => put(&differences(bytes.as_chunks().0)),
            _ => {
                for stream in float_streams(bytes.as_chunks().0, kind as usize) {
                    put(&stream);
                }
            }
        }
    }
    encoder.finish().expect("a Vec takes any bytes")
}

/// Unpacks exactly `length` bytes. Returns `None` if the input holds anything else, or `length` is over
/// [`MAX_UNPACKED_BYTES`]. Memory grows only with the bytes that come out, so a false length costs none.
pub fn decompress(compressed: &[u8], length: u64) -> Option<Vec<u8>> {
    if length > MAX_UNPACKED_BYTES {
        return None;
    }
    // No filter makes an array more than a quarter longer, and each array has at least one byte for its head of two.
    let limit = 3 * length;
    let mut filtered = Vec::with_capacity(length.min(16 * compressed.len() as u64) as usize + 32);
    let mut decoder = DeflateDecoder::new(compressed).take(limit + 1);
    decoder.read_to_end(&mut filtered).ok()?;
    if filtered.len() as u64 > limit || !decoder.into_inner().into_inner().is_empty() {
        return None;
    }

    let mut input = &filtered[..];
    let mut output = Vec::with_capacity(length.min(4 * filtered.len() as u64) as usize);
    while let Some(&kind) = input.split_off_first() {
        let bytes = take_varint(&mut input).filter(|&bytes| bytes <= length - output.len() as u64)? as usize;
        match kind {
            0 => output.extend_from_slice(input.split_off(..bytes)?),
            1 if bytes.is_multiple_of(4) => sum_differences(&mut input, bytes / 4, &mut output)?,
            2..=4 if bytes.is_multiple_of(4 * usize::from(kind)) => {
                restore_floats(&mut input, bytes / 4, kind.into(), &mut output)?
            }
            _ => return None,
        }
    }
    (output.len() as u64 == length).then_some(output)
}

fn differences(words: &[[u8; 4]]) -> Vec<u8> {
    let mut stream = Vec::with_capacity(words.len() * 5 / 4);
    let mut previous = 0;
    for &word in words {
        let word = u32::from_le_bytes(word);
        put_varint(&mut stream, zigzag(word.wrapping_sub(std::mem::replace(&mut previous, word))).into());
    }
    stream
}

fn sum_differences(input: &mut &[u8], count: usize, output: &mut Vec<u8>) -> Option<()> {
    let mut word = 0_u32;
    for _ in 0..count {
        word = word.wrapping_add(unzigzag(take_varint(input)?.try_into().ok()?));
        output.extend(word.to_le_bytes());
    }
    Some(())
}

/// A CAD mesh repeats its coordinates often, and from too far back for Deflate. The first stream therefore has, column
/// by column, the distance to an equal float, or 0 for a new one. The other four have the bytes of the new ones.
fn float_streams(floats: &[[u8; 4]], columns: usize) -> [Vec<u8>; 5] {
    let rows = floats.len() / columns;
    let bits = (rows.ilog2() + 3).min(MAX_HASH_BITS);
    let mut streams: [Vec<u8>; 5] = std::array::from_fn(|_| Vec::with_capacity(floats.len()));
    let mut last_rows = vec![0_u32; 1 << bits];
    for column in 0..columns {
        let at = |row: usize| u32::from_le_bytes(floats[row * columns + column]);
        let mut previous = 0;
        for row in 0..rows {
            let value = at(row);
            let slot = &mut last_rows[(value.wrapping_mul(0x9e37_79b1) >> (32 - bits)) as usize];
            let earlier = std::mem::replace(slot, row as u32) as usize;
            let is_repeat = earlier < row && at(earlier) == value;
            put_varint(&mut streams[0], if is_repeat { (row - earlier) as u64 } else { 0 });
            if !is_repeat {
                let bytes = zigzag(value.wrapping_sub(previous)).to_le_bytes();
                for (stream, byte) in streams[1..].iter_mut().zip(bytes) {
                    stream.push(byte);
                }
            }
            previous = value;
        }
    }
    streams
}

fn restore_floats(input: &mut &[u8], count: usize, columns: usize, output: &mut Vec<u8>) -> Option<()> {
    let mut distances = *input;
    let mut new = 0;
    for _ in 0..count {
        new += usize::from(take_varint(input)? == 0);
    }
    let planes = input.split_off(..4 * new)?;
    let start = output.len();
    output.resize(start + 4 * count, 0);
    let floats = output[start..].as_chunks_mut::<4>().0;
    let mut next_new = 0;
    for column in 0..columns {
        let mut value = 0_u32;
        for row in 0..count / columns {
            value = match usize::try_from(take_varint(&mut distances)?).ok()? {
                0 => {
                    let bytes = [0, 1, 2, 3].map(|plane| planes[plane * new + next_new]);
                    next_new += 1;
                    value.wrapping_add(unzigzag(u32::from_le_bytes(bytes)))
                }
                distance => u32::from_le_bytes(floats[row.checked_sub(distance)? * columns + column]),
            };
            floats[row * columns + column] = value.to_le_bytes();
        }
    }
    Some(())
}

fn zigzag(difference: u32) -> u32 {
    (difference << 1) ^ ((difference as i32 >> 31) as u32)
}

fn unzigzag(code: u32) -> u32 {
    (code >> 1) ^ (code & 1).wrapping_neg()
}

fn put_varint(stream: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        stream.push(value as u8 | 0x80);
        value >>= 7;
    }
    stream.push(value as u8);
}

#[inline]
fn take_varint(input: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *input.split_off_first()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use ArrayKind::{Bytes, Floats2, Floats3, Floats4, Words};

    fn random_arrays(rng: &mut fastrand::Rng) -> Vec<(ArrayKind, Vec<u8>)> {
        let array = |kind: ArrayKind| {
            let values = Vec::from_iter((0..rng.usize(1..40)).map(|_| rng.u32(..)));
            let words = (0..12 * rng.usize(..60)).map(|_| values[rng.usize(..values.len())]);
            (kind, words.flat_map(u32::to_le_bytes).collect())
        };
        [Floats3, Words, Bytes, Floats4, Floats2].map(array).into()
    }

    #[test]
    fn any_arrays_come_back_bit_for_bit_and_only_at_their_own_length() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let arrays = random_arrays(&mut rng);
            let whole = Vec::from_iter(arrays.iter().flat_map(|(_, bytes)| bytes).copied());
            let compressed = compress(arrays);
            let length = whole.len() as u64;
            assert_eq!(decompress(&compressed, length), Some(whole));
            for false_length in [length.wrapping_sub(1), length + 1, MAX_UNPACKED_BYTES, u64::MAX] {
                assert_eq!(decompress(&compressed, false_length), None);
            }
        }
        for short in [&[][..], &[7]] {
            assert_eq!(decompress(&compress([(Bytes, short)]), short.len() as u64).unwrap(), short);
        }
    }

    #[test]
    fn mutated_filters_give_nothing_or_the_declared_length() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let arrays = random_arrays(&mut rng);
            let length: usize = arrays.iter().map(|(_, bytes)| bytes.len()).sum();
            let mut filtered = Vec::new();
            DeflateDecoder::new(&compress(arrays)[..]).read_to_end(&mut filtered).unwrap();
            let at = rng.usize(..filtered.len());
            filtered[at] = rng.u8(..);
            let mut encoder = DeflateEncoder::new(Vec::new(), Compression::none());
            encoder.write_all(&filtered).unwrap();
            let unpacked = decompress(&encoder.finish().unwrap(), length as u64);
            assert!(unpacked.is_none_or(|bytes| bytes.len() == length));
        }
    }
}
