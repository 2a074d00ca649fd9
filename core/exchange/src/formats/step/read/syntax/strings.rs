//! The escapes in the strings of ISO 10303-21.

use encoding_rs::{
    Encoding, ISO_8859_2, ISO_8859_3, ISO_8859_4, ISO_8859_5, ISO_8859_6, ISO_8859_7, ISO_8859_8,
    WINDOWS_1252, WINDOWS_1254,
};

/// Parts 1 to 9 of ISO 8859, which `\PA\` to `\PI\` select. The Windows code pages equal parts 1 and 9 in the range
/// that is used.
const CODE_PAGES: [&Encoding; 9] = [
    WINDOWS_1252,
    ISO_8859_2,
    ISO_8859_3,
    ISO_8859_4,
    ISO_8859_5,
    ISO_8859_6,
    ISO_8859_7,
    ISO_8859_8,
    WINDOWS_1254,
];

/// The text that is written between two apostrophes. A backslash that begins no escape stays, as in a Windows path.
pub(super) fn decode(written: &str) -> String {
    let joined = written.replace(['\r', '\n'], "").replace("''", "'");
    let mut rest = &joined[..];
    let mut decoded = String::new();
    let mut page = CODE_PAGES[0];
    while let Some(first) = rest.chars().next() {
        let length = match *rest.as_bytes() {
            [b'\\', b'\\', ..] => {
                decoded.push('\\');
                2
            }
            [b'\\', b'P', letter @ b'A'..=b'I', b'\\', ..] => {
                page = CODE_PAGES[usize::from(letter - b'A')];
                4
            }
            [b'\\', b'S', b'\\', low @ b' '..=b'~', ..] => {
                decoded += &page.decode_without_bom_handling(&[low + 128]).0;
                4
            }
            [b'\\', b'X', b'\\', ..]
                if let Some(code) = rest.get(3..5).and_then(|digits| hexadecimal(digits.as_bytes())) =>
            {
                decoded.push(char::from(code as u8));
                5
            }
            [b'\\', b'X', bytes @ (b'2' | b'4'), b'\\', ..]
                if let Some((text, length)) = wide(&rest[4..], bytes == b'4') =>
            {
                decoded += &text;
                4 + length
            }
            _ => {
                decoded.push(first);
                first.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    decoded
}

/// The UTF-16 or UTF-32 text at the start of `rest`, and the length of its digits with their terminator.
fn wide(rest: &str, is_utf32: bool) -> Option<(String, usize)> {
    const END: &str = "\\X0\\";
    let width = if is_utf32 { 8 } else { 4 };
    let length = rest.bytes().take_while(u8::is_ascii_hexdigit).count();
    let codes = rest.as_bytes()[..length].chunks(width).filter_map(hexadecimal);
    let text = if is_utf32 {
        codes.map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    } else {
        String::from_utf16_lossy(&Vec::from_iter(codes.map(|code| code as u16)))
    };
    (length.is_multiple_of(width) && rest[length..].starts_with(END)).then_some((text, length + END.len()))
}

fn hexadecimal(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |sum, &digit| Some(sum * 16 + char::from(digit).to_digit(16)?))
}

/// Texts that writers put where they have nothing to say.
const PLACEHOLDERS: [&str; 7] = ["", "NONE", "ANY", "NOT SPECIFIED", "UNKNOWN", "UNSPECIFIED", "*"];

pub(crate) fn unless_placeholder(text: &str) -> &str {
    if PLACEHOLDERS.iter().any(|placeholder| text.eq_ignore_ascii_case(placeholder)) { "" } else { text }
}
