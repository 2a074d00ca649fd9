//! Splits text into lines, words and numbers. The text stays bytes, which are quicker to scan, and binary PLY mixes
//! both.

use super::{ReadError, WithLocation};
use crate::warnings::Warnings;

/// A run of this many zero bytes means damage: no writer pads with so many, and a lost sector has more.
const MIN_ZERO_RUN: usize = 128;
/// More zero bytes than a string terminator or word alignment accounts for.
const MIN_ZERO_TAIL: usize = 8;

/// Concatenated files have a byte order mark at the start of a later line.
pub(crate) fn strip_line_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

/// Lines that end in LF, CRLF or CR.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    pub(crate) rest: &'a [u8],
    /// The number of the line that was returned last, counted from 1.
    pub(crate) number: usize,
}

/// Runs of bytes between spaces and control characters.
#[derive(Clone, Default)]
pub(crate) struct Words<'a>(pub(crate) &'a [u8]);

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a [u8]) -> Self {
        Self { rest: text, number: 0 }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        if self.rest.is_empty() {
            return None;
        }
        let (line, end) =
            self.rest.split_at(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
        self.rest = end.strip_prefix(b"\r\n").or(end.get(1..)).unwrap_or_default();
        self.number += 1;
        Some(line)
    }
}

impl<'a> Words<'a> {
    /// The remaining text, trimmed.
    pub(crate) fn rest(&self) -> &'a [u8] {
        let start = self.0.iter().position(|&byte| byte > b' ').unwrap_or(self.0.len());
        &self.0[start..self.0.iter().rposition(|&byte| byte > b' ').map_or(start, |last| last + 1)]
    }

    /// The next word, which must be a finite number.
    pub(crate) fn coordinate(&mut self) -> Result<f64, ReadError> {
        let word =
            self.next().ok_or_else(|| ReadError::malformed("a number is missing: the line is truncated"))?;
        finite(word)
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let from = &self.0[self.0.iter().position(|&byte| byte > b' ')?..];
        let word;
        (word, self.0) = from.split_at(from.iter().position(|&byte| byte <= b' ').unwrap_or(from.len()));
        Some(word)
    }
}

/// A keyword in lower case, for matching. A word longer than any format's keywords is truncated.
pub(crate) fn lowercase<'a>(word: &[u8], buffer: &'a mut [u8; 24]) -> &'a [u8] {
    let length = word.len().min(buffer.len());
    for (to, from) in buffer.iter_mut().zip(word) {
        *to = from.to_ascii_lowercase();
    }
    &buffer[..length]
}

/// Parses a number. It may have a decimal comma, or be infinite or NaN, also in the forms that C libraries print.
#[inline]
pub(crate) fn number(word: &[u8]) -> Result<f64, ReadError> {
    str::from_utf8(word).ok().and_then(|word| word.parse().ok()).map_or_else(|| unusual_number(word), Ok)
}

#[inline]
pub(crate) fn finite(word: &[u8]) -> Result<f64, ReadError> {
    let value = number(word)?;
    if value.is_finite() {
        Ok(value)
    } else {
        Err(ReadError::malformed(format!("{} is not finite", quoted(word))))
    }
}

#[cold]
fn unusual_number(word: &[u8]) -> Result<f64, ReadError> {
    let text = String::from_utf8_lossy(word).to_ascii_lowercase();
    if ["nan(", "1.#"].iter().any(|start| text.trim_start_matches(['+', '-']).starts_with(start)) {
        return Ok(f64::NAN);
    }
    let value = if text.ends_with(',') { None } else { text.replacen(',', ".", 1).parse().ok() };
    value.ok_or_else(|| ReadError::malformed(format!("{} is not a number", quoted(word))))
}

/// Rejects a text whose commas could all be thousands separators, as in `1,250`. A single number such as `0,5` proves
/// that they are decimal commas. `has_numbers` selects the lines to check by their first word.
pub(crate) fn check_commas(text: &[u8], has_numbers: fn(&[u8]) -> bool) -> Result<(), ReadError> {
    if memchr::memchr(b',', text).is_none() {
        return Ok(());
    }
    let mut lines = Lines::new(text);
    let mut ambiguous = None;
    while let Some(line) = lines.next() {
        if !(line.contains(&b',') && Words(line).next().is_some_and(has_numbers)) {
            continue;
        }
        let words = Words(line).take_while(|word| word[0] != b'#');
        for word in words.filter(|word| word.contains(&b',') && number(word).is_ok()) {
            let digits = word.strip_prefix(b"-").unwrap_or(word);
            match digits {
                [b'1'..=b'9', more @ .., b',', _, _, _]
                    if more.len() < 3 && !digits.iter().any(u8::is_ascii_alphabetic) =>
                {
                    ambiguous.get_or_insert((lines.number, word));
                }
                _ => return Ok(()),
            }
        }
    }
    let Some((line, word)) = ambiguous else { return Ok(()) };
    let cause =
        "has a comma that may part thousands or decimals. Write it with a point, or without the comma";
    Err(ReadError::malformed(format!("{} {cause}", quoted(word)))).at("line", line)
}

/// Rejects a text that has a long run of zero bytes in the middle, where data was lost.
pub(crate) fn check_zero_runs(text: &[u8]) -> Result<(), ReadError> {
    let text = &text[..text.len() - trailing_zeros(text)];
    let Some(at) = memchr::memmem::find(text, &[0; MIN_ZERO_RUN]) else { return Ok(()) };
    let error = ReadError::malformed("the file is damaged: it has a run of zero bytes in place of text");
    Err(error).at("line", Lines::new(&text[..=at]).count())
}

/// Removes the zero bytes that a crash or a broken transfer left in place of the text's end.
pub(crate) fn trim_zero_tail<'a>(text: &'a [u8], warnings: &mut Warnings) -> Result<&'a [u8], ReadError> {
    check_zero_runs(text)?;
    let zeros = trailing_zeros(text);
    let text = &text[..text.len() - zeros];
    let whole_lines = memchr::memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1);
    if zeros < 2 || (zeros < MIN_ZERO_TAIL && whole_lines == text.len()) {
        return Ok(text);
    }
    warnings.add(zero_tail_warning(zeros));
    // Drop the last line too, since its last number may have lost digits.
    Ok(&text[..whole_lines])
}

/// How many zero bytes there are at the end.
pub(crate) fn trailing_zeros(bytes: &[u8]) -> usize {
    bytes.iter().rev().take_while(|&&byte| byte == 0).count()
}

pub(crate) fn zero_tail_warning(zeros: usize) -> String {
    format!("the file is probably damaged: it ends in {zeros} zero bytes, and whatever was there is missing")
}

/// Quotes and shortens text from the file for a message.
pub(crate) fn quoted(text: &[u8]) -> String {
    const MAX_BYTES: usize = 60;
    let more = if text.len() > MAX_BYTES { "…" } else { "" };
    format!("{:?}{more}", String::from_utf8_lossy(&text[..text.len().min(MAX_BYTES)]))
}
