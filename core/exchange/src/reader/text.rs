//! Lines, words and numbers. They stay bytes, which are quicker to scan, and which binary PLY has among its text.

use super::{Fault, Locate};
use crate::warnings::Warnings;

/// No writer pads with so many zero bytes, and a lost sector has more.
const HOLE: usize = 128;
/// More zero bytes than end a string or fill a word.
const PADDING: usize = 8;

/// Files that were joined have a byte order mark at the start of a later line.
pub(crate) fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

/// Lines that end in LF, CRLF or CR.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    pub(crate) rest: &'a [u8],
    /// That of the line which was given last, from 1.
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
    /// All that is left, without space around it.
    pub(crate) fn rest(&self) -> &'a [u8] {
        let start = self.0.iter().position(|&byte| byte > b' ').unwrap_or(self.0.len());
        &self.0[start..self.0.iter().rposition(|&byte| byte > b' ').map_or(start, |last| last + 1)]
    }

    /// The next word, which must be a finite number.
    pub(crate) fn coordinate(&mut self) -> Result<f64, Fault> {
        let word =
            self.next().ok_or_else(|| Fault::malformed("a number is missing: the line is truncated"))?;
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

/// A keyword in lower case, to match on. One that is too long for any format is cut short.
pub(crate) fn lower<'a>(word: &[u8], buffer: &'a mut [u8; 24]) -> &'a [u8] {
    let length = word.len().min(buffer.len());
    buffer.iter_mut().zip(word).for_each(|(to, from)| *to = from.to_ascii_lowercase());
    &buffer[..length]
}

/// It may have a decimal comma, and be infinite or NaN, also as C libraries print those.
#[inline]
pub(crate) fn number(word: &[u8]) -> Result<f64, Fault> {
    str::from_utf8(word).ok().and_then(|word| word.parse().ok()).map_or_else(|| odd_number(word), Ok)
}

#[inline]
pub(crate) fn finite(word: &[u8]) -> Result<f64, Fault> {
    let value = number(word)?;
    if value.is_finite() {
        Ok(value)
    } else {
        Err(Fault::malformed(format!("{} is not finite", quoted(word))))
    }
}

#[cold]
fn odd_number(word: &[u8]) -> Result<f64, Fault> {
    let text = String::from_utf8_lossy(word).to_ascii_lowercase();
    if ["nan(", "1.#"].iter().any(|start| text.trim_start_matches(['+', '-']).starts_with(start)) {
        return Ok(f64::NAN);
    }
    let with_point = Some(&text).filter(|text| !text.ends_with(',')).map(|text| text.replacen(',', ".", 1));
    with_point
        .and_then(|text| text.parse().ok())
        .ok_or_else(|| Fault::malformed(format!("{} is not a number", quoted(word))))
}

/// Refuses a text whose commas may all part thousands, as in `1,250`. One number such as `0,5` shows that they are
/// decimal commas. `has_numbers` tells the lines that count by their first word.
pub(crate) fn check_commas(text: &[u8], has_numbers: fn(&[u8]) -> bool) -> Result<(), Fault> {
    if memchr::memchr(b',', text).is_none() {
        return Ok(());
    }
    let mut lines = Lines::new(text);
    let mut doubtful = None;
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
                    doubtful.get_or_insert((lines.number, word));
                }
                _ => return Ok(()),
            }
        }
    }
    let Some((line, word)) = doubtful else { return Ok(()) };
    let cause =
        "has a comma that may part thousands or decimals. Write it with a point, or without the comma";
    Err(Fault::malformed(format!("{} {cause}", quoted(word)))).at("line", line)
}

/// Refuses a text in the middle of which a stretch has been lost.
pub(crate) fn check_holes(text: &[u8]) -> Result<(), Fault> {
    let text = &text[..text.len() - trailing_zeros(text)];
    let Some(at) = memchr::memmem::find(text, &[0; HOLE]) else { return Ok(()) };
    let fault = Fault::malformed("the file is damaged: it has a run of zero bytes in place of text");
    Err(fault).at("line", Lines::new(&text[..=at]).count())
}

/// The text up to the zero bytes that a crash or a broken transfer has left in place of its end.
pub(crate) fn before_zeros<'a>(text: &'a [u8], warnings: &mut Warnings) -> Result<&'a [u8], Fault> {
    check_holes(text)?;
    let zeros = trailing_zeros(text);
    let text = &text[..text.len() - zeros];
    let whole_lines = memchr::memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1);
    if zeros < 2 || (zeros < PADDING && whole_lines == text.len()) {
        return Ok(text);
    }
    warnings.add(zero_tail(zeros));
    // Its last number may have lost digits.
    Ok(&text[..whole_lines])
}

/// How many zero bytes there are at the end.
pub(crate) fn trailing_zeros(bytes: &[u8]) -> usize {
    bytes.iter().rev().take_while(|&&byte| byte == 0).count()
}

pub(crate) fn zero_tail(zeros: usize) -> String {
    format!("the file is probably damaged: it ends in {zeros} zero bytes, and whatever was there is missing")
}

/// Some of the file's text, fit for a message.
pub(crate) fn quoted(text: &[u8]) -> String {
    const LONGEST: usize = 60;
    let more = if text.len() > LONGEST { "…" } else { "" };
    format!("{:?}{more}", String::from_utf8_lossy(&text[..text.len().min(LONGEST)]))
}
