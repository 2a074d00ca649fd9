//! The `\P` and `\S` directives in strings, which the parser leaves as they were written.

use encoding_rs::{
    Encoding, ISO_8859_2, ISO_8859_3, ISO_8859_4, ISO_8859_5, ISO_8859_6, ISO_8859_7, ISO_8859_8,
    WINDOWS_1254,
};
use step_io::parser::Attribute;

/// Parts 2 to 9 of ISO 8859, which `\PB\` to `\PI\` select. Windows-1254 equals part 9 in the range that is used.
const CODE_PAGES: [&Encoding; 8] =
    [ISO_8859_2, ISO_8859_3, ISO_8859_4, ISO_8859_5, ISO_8859_6, ISO_8859_7, ISO_8859_8, WINDOWS_1254];

pub(super) fn decode_strings(attribute: &mut Attribute) {
    match attribute {
        Attribute::String(text) => *text = decode_pages(text),
        Attribute::List(items) => {
            for item in items {
                decode_strings(item);
            }
        }
        Attribute::Typed { value, .. } => decode_strings(value),
        _ => {}
    }
}

/// `\S\` and a character encode that character's byte plus 128, in the code page that was last selected.
fn decode_pages(mut text: &str) -> String {
    let mut decoded = String::new();
    let mut page = None;
    while let Some(first) = text.chars().next() {
        let length = match (text.as_bytes(), page) {
            ([b'\\', b'P', letter @ b'B'..=b'I', b'\\', ..], _) => {
                page = Some(CODE_PAGES[usize::from(letter - b'B')]);
                4
            }
            (&[b'\\', b'S', b'\\', low @ b' '..=b'~', ..], Some(page)) => {
                decoded += &page.decode_without_bom_handling(&[low + 128]).0;
                4
            }
            _ => {
                decoded.push(first);
                first.len_utf8()
            }
        };
        text = &text[length..];
    }
    decoded
}
