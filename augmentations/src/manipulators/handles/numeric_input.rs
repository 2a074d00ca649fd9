//! Typing a value for a held handle.

use pleach_view::Key;

const MAX_FIELD_LENGTH: usize = 24;

/// The numbers that the user is typing, one field for each value of the handle.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct NumericInput {
    pub(super) fields: Vec<String>,
    pub(super) focused: usize,
}

impl NumericInput {
    pub(super) fn new(fields: usize) -> Self {
        Self { fields: vec![String::new(); fields], focused: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fields.iter().all(String::is_empty)
    }

    /// The value of a field, or `None` if its text is neither a number nor a fraction.
    pub(super) fn value(&self, field: usize) -> Option<f64> {
        let text = self.fields[field].trim_end_matches('/');
        let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
        Some(numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?)
            .filter(|value| value.is_finite())
    }

    /// Applies a key, and returns whether the key is used for typing numbers.
    pub(super) fn press_key(&mut self, key: Key) -> bool {
        let count = self.fields.len();
        let Some(field) = self.fields.get_mut(self.focused) else { return false };
        let digit = key.code().strip_prefix("Digit").or_else(|| key.code().strip_prefix("Numpad"));
        match key {
            Key::Tab => self.focused = (self.focused + 1) % count,
            Key::Backspace => _ = field.pop(),
            // A German keyboard has its minus where a US one has the slash.
            Key::Slash | Key::NumpadDivide if !field.trim_start_matches('-').is_empty() => field.push('/'),
            Key::Minus | Key::NumpadSubtract | Key::Slash => {
                *field = field.strip_prefix('-').map_or_else(|| format!("-{field}"), str::to_owned)
            }
            Key::Period | Key::Comma | Key::NumpadDecimal | Key::NumpadComma => field.push('.'),
            _ => match digit.filter(|digit| digit.len() == 1) {
                Some(digit) => field.push_str(digit),
                // The mark makes the field invalid, so that "2cm" or "1e-3" is not read as another number.
                None if !field.is_empty() && is_character(key) => field.push('?'),
                None => return false,
            },
        }
        field.truncate(MAX_FIELD_LENGTH);
        true
    }
}

fn is_character(key: Key) -> bool {
    use Key::{Equal, NumpadAdd, NumpadMultiply, Quote, Space};
    key.code().starts_with("Key") || matches!(key, Equal | NumpadAdd | NumpadMultiply | Quote | Space)
}
