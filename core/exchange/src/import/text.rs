//! Lines, words and numbers. They stay bytes, so that names in an unknown encoding still match each other.

use std::borrow::Cow;

use encoding_rs::Encoding;

use super::Fault;
use crate::warnings::Warnings;

/// The bytes without a byte order mark, and as UTF-8 if that named another encoding.
pub(crate) fn unmarked(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding == encoding_rs::UTF_8 => bytes[mark..].into(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}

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

/// It may be infinite or NaN, also as C libraries print those.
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
    let has_comma = !text.ends_with(',') && text.replacen(',', ".", 1).parse::<f64>().is_ok();
    let cause =
        if has_comma { "has a decimal comma, where the format needs a point" } else { "is not a number" };
    Err(Fault::malformed(format!("{} {cause}", quoted(word))))
}

/// Some of the file's text, fit for a message.
pub(crate) fn quoted(text: &[u8]) -> String {
    const LONGEST: usize = 60;
    let more = if text.len() > LONGEST { "…" } else { "" };
    format!("{:?}{more}", String::from_utf8_lossy(&text[..text.len().min(LONGEST)]))
}

pub(crate) fn name(bytes: &[u8], warnings: &mut Warnings) -> String {
    let name = String::from_utf8_lossy(bytes);
    if matches!(name, Cow::Owned(_)) {
        warn_of_garbled(warnings);
    }
    name.into_owned()
}

/// A whole file as text, for formats that are defined on characters.
pub(crate) fn decoded<'a>(bytes: &'a [u8], warnings: &mut Warnings) -> Cow<'a, str> {
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
    if is_garbled {
        warn_of_garbled(warnings);
    }
    text
}

fn warn_of_garbled(warnings: &mut Warnings) {
    warnings.add("some text is not UTF-8, and has U+FFFD in place of what could not be read");
}
