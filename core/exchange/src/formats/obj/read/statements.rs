//! The syntax that OBJ and MTL share.

use crate::reader::text::{Lines, Words, lowercase, strip_line_bom};
use crate::reader::{ReadError, WithLocation};

pub(super) struct Statement<'a> {
    /// In lower case.
    pub(super) keyword: &'a [u8],
    rest: &'a [u8],
    pub(super) line: usize,
    /// The byte offset of the statement's end.
    pub(super) end: usize,
    /// Whether the file ends on this line, without a line break.
    pub(super) is_unterminated: bool,
}

/// Visits each statement, with continued lines joined, and adds the line number to errors.
pub(super) fn for_each(
    text: &[u8],
    mut visit: impl FnMut(Statement<'_>) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let mut lines = Lines::new(text);
    let mut joined = Vec::new();
    let mut buffer = Default::default();
    while let Some(mut whole) = lines.next() {
        let line = lines.number;
        // A comment may end in the backslash of a Windows folder.
        if strip_continuation(whole).is_some() && !whole.contains(&b'#') {
            joined.clear();
            while let Some(start) = strip_continuation(whole) {
                joined.extend([start, b" "].concat());
                whole = lines.next().unwrap_or_default();
            }
            joined.extend(whole);
            whole = &joined;
        }
        let mut words = Words(strip_line_bom(whole));
        if let Some(word) = words.next().filter(|word| word[0] != b'#') {
            let keyword = lowercase(word, &mut buffer);
            let end = text.len() - lines.rest.len();
            let is_unterminated = lines.rest.is_empty() && !matches!(text.last(), Some(b'\n' | b'\r'));
            visit(Statement { keyword, rest: words.0, line, end, is_unterminated }).at("line", line)?;
        }
    }
    Ok(())
}

/// The line without the backslash that continues it.
fn strip_continuation(line: &[u8]) -> Option<&[u8]> {
    line.trim_ascii_end().strip_suffix(b"\\")
}

impl<'a> Statement<'a> {
    /// The words up to any comment.
    pub(super) fn values(&self) -> Words<'a> {
        Words(&self.rest[..memchr::memchr(b'#', self.rest).unwrap_or(self.rest.len())])
    }

    /// The rest of the statement as one name. Names such as "Material #25" are common, so a comment needs a space after
    /// its `#`.
    pub(super) fn name(&self) -> &'a [u8] {
        let is_comment =
            |at: &usize| self.rest[at - 1] <= b' ' && self.rest.get(at + 1).is_none_or(|&next| next <= b' ');
        let end = memchr::memchr_iter(b'#', self.rest).find(is_comment);
        Words(&self.rest[..end.unwrap_or(self.rest.len())]).rest()
    }
}

/// A name without a possible trailing comment. A `#` followed by a digit is part of the name.
pub(super) fn strip_comment(name: &[u8]) -> &[u8] {
    let is_comment =
        |&[before, sign, next]: &[u8; 3]| before <= b' ' && sign == b'#' && !next.is_ascii_digit();
    Words(&name[..name.array_windows().position(is_comment).unwrap_or(name.len())]).rest()
}

pub(super) fn strip_quotes(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\"")).unwrap_or(name)
}
