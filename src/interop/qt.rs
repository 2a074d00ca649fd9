use pleach_view::Key;

/// The key that a `Qt::Key` stands for. Modifiers give `None`, since Qt reports them with each event.
pub fn key_of_qt(key: i32) -> Option<Key> {
    const SPECIAL: i32 = 0x0100_0000;
    let code = match key {
        0x30..=0x39 => return Key::from_code(&format!("Digit{}", key as u8 as char)),
        0x41..=0x5a => return Key::from_code(&format!("Key{}", key as u8 as char)),
        0x20..=0x7e => match key as u8 {
            b' ' => "Space",
            b'\'' => "Quote",
            b',' => "Comma",
            b'-' => "Minus",
            b'.' => "Period",
            b'/' => "Slash",
            b';' => "Semicolon",
            b'=' | b'+' => "Equal",
            b'[' => "BracketLeft",
            b'\\' => "Backslash",
            b']' => "BracketRight",
            b'`' => "Backquote",
            _ => return None,
        },
        _ => match key.checked_sub(SPECIAL)? {
            0x00 => "Escape",
            0x01 | 0x02 => "Tab",
            0x03 => "Backspace",
            0x04 | 0x05 => "Enter",
            0x06 => "Insert",
            0x07 => "Delete",
            0x10 => "Home",
            0x11 => "End",
            0x12 => "ArrowLeft",
            0x13 => "ArrowUp",
            0x14 => "ArrowRight",
            0x15 => "ArrowDown",
            0x16 => "PageUp",
            0x17 => "PageDown",
            function @ 0x30..=0x47 => return Key::from_code(&format!("F{}", function - 0x2f)),
            _ => return None,
        },
    };
    Key::from_code(code)
}
