//! Mends the slips in syntax that writers make and that can mean only one thing. It is tried when parsing has failed,
//! so a sound file never comes here. Lines keep their numbers.

/// The text with lone apostrophes in strings doubled, and with reals such as `1E-07` and `.5` spelled in full.
pub(crate) fn mended(text: &str) -> Vec<u8> {
    let mut rest = text.as_bytes();
    let mut mended = Vec::with_capacity(text.len());
    while let Some(&first) = rest.first() {
        let is_value = matches!(mended.trim_ascii_end().last(), Some(b'(' | b',' | b'+' | b'-' | b'/'));
        let digits = if is_value { rest.iter().take_while(|byte| byte.is_ascii_digit()).count() } else { 0 };
        let taken = match (first, &rest[digits..]) {
            (b'\'', _) => {
                let length = push_string(rest, &mut mended);
                rest = &rest[length..];
                continue;
            }
            (b'/', [_, b'*', inside @ ..]) => {
                memchr::memmem::find(inside, b"*/").map_or(rest.len(), |end| end + 4)
            }
            (b'0'..=b'9', [b'E' | b'e', b'+' | b'-' | b'0'..=b'9', ..]) if is_value => {
                mended.extend([&rest[..digits], b"."].concat());
                rest = &rest[digits..];
                continue;
            }
            (b'.', [_, b'0'..=b'9', ..]) if is_value => {
                mended.push(b'0');
                1
            }
            // A whole run of space at once, or the look back would be quadratic.
            _ => rest.iter().take_while(|byte| byte.is_ascii_whitespace()).count().max(1),
        };
        mended.extend(&rest[..taken]);
        rest = &rest[taken..];
    }
    mended
}

/// Copies the string that the text begins with, and returns how long it was.
fn push_string(text: &[u8], mended: &mut Vec<u8>) -> usize {
    let start = mended.len();
    let mut at = 1;
    let mut has_strays = false;
    mended.push(b'\'');
    while let Some(found) = memchr::memchr(b'\'', &text[at..]) {
        let before = &text[at..at + found];
        let run = text[at + found..].iter().take_while(|&&byte| byte == b'\'').count();
        at += found + run;
        let is_end = is_followed_by_value(&text[at..]);
        // Unless it is the end, this is the character § or its like, which the standard lets stand alone.
        let is_escaped = before.ends_with(b"\\S\\") && !(is_end && run == 1);
        let inside = run - usize::from(is_end);
        // A lone one here begins the next string, so this one has lost its end. To go on would swallow attributes.
        let opens = inside % 2 == 1 && !is_escaped && matches!(before.trim_ascii_end(), [.., b',' | b'(']);
        has_strays |= inside % 2 == 1;
        if opens || (has_strays && memchr::memmem::find(before, b");").is_some()) {
            break;
        }
        mended.extend(before);
        mended.extend(std::iter::repeat_n(b'\'', inside.next_multiple_of(2) + usize::from(is_end)));
        if is_end {
            return at;
        }
    }
    // The parser will say what is wrong here, so nothing further needs mending.
    mended.truncate(start);
    mended.extend(text);
    text.len()
}

/// Whether the text goes on as it does after an attribute.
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

/// Whether it begins as `LENGTH_MEASURE(` does.
fn is_keyword(text: &[u8]) -> bool {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
    length > 0 && text[length..].trim_ascii_start().starts_with(b"(")
}
