//! Doubles the lone apostrophes in strings, where they can mean only one thing. It runs only after parsing has failed,
//! so a valid file is never changed. Line numbers are preserved.

pub(crate) fn repaired(text: &str) -> String {
    let mut rest = text.as_bytes();
    let mut repaired = Vec::with_capacity(text.len());
    while !rest.is_empty() {
        let length = match rest {
            [b'\'', ..] => push_string(rest, &mut repaired),
            _ => {
                let length = match rest {
                    [b'/', b'*', inside @ ..] => {
                        memchr::memmem::find(inside, b"*/").map_or(rest.len(), |end| end + 4)
                    }
                    _ => 1,
                };
                repaired.extend(&rest[..length]);
                length
            }
        };
        rest = &rest[length..];
    }
    String::from_utf8(repaired).expect("only apostrophes were added")
}

/// Copies the string that the text begins with, and returns how long it was.
fn push_string(text: &[u8], repaired: &mut Vec<u8>) -> usize {
    let start = repaired.len();
    let mut at = 1;
    let mut has_lone_quotes = false;
    repaired.push(b'\'');
    while let Some(found) = memchr::memchr(b'\'', &text[at..]) {
        let before = &text[at..at + found];
        let run = text[at + found..].iter().take_while(|&&byte| byte == b'\'').count();
        at += found + run;
        let is_end = is_followed_by_value(&text[at..]);
        // Unless it ends the string, an apostrophe after `\S\` encodes a character such as §, and need not be doubled.
        let is_escaped = before.ends_with(b"\\S\\") && !(is_end && run == 1);
        let inside = run - usize::from(is_end);
        // A lone apostrophe here opens the next string, so this string is unterminated. Continuing would swallow
        // attributes.
        let opens = inside % 2 == 1 && !is_escaped && matches!(before.trim_ascii_end(), [.., b',' | b'(']);
        has_lone_quotes |= inside % 2 == 1;
        if opens || (has_lone_quotes && memchr::memmem::find(before, b");").is_some()) {
            break;
        }
        repaired.extend(before);
        repaired.extend(std::iter::repeat_n(b'\'', inside.next_multiple_of(2) + usize::from(is_end)));
        if is_end {
            return at;
        }
    }
    // The parser will report this error, so the rest needs no repair.
    repaired.truncate(start);
    repaired.extend(text);
    text.len()
}

/// Whether the text continues as it would after an attribute.
fn is_followed_by_value(text: &[u8]) -> bool {
    match text.trim_ascii_start() {
        [b'/', b'*', ..] => true,
        [b')', rest @ ..] => {
            let rest = rest.trim_ascii_start();
            matches!(rest, [b')' | b',' | b';' | b'/', ..]) || is_keyword(rest)
        }
        [b',', rest @ ..] => {
            let rest = rest.trim_ascii_start();
            rest.first().is_some_and(|first| b"'\"#$*(.+-/0123456789".contains(first)) || is_keyword(rest)
        }
        _ => false,
    }
}

/// Whether the text begins with a keyword and a parenthesis, such as `LENGTH_MEASURE(`.
fn is_keyword(text: &[u8]) -> bool {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
    length > 0 && text[length..].trim_ascii_start().starts_with(b"(")
}
