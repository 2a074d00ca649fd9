use pleach_view::Key;

const LONGEST: usize = 24;

/// Numbers that are being typed.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Entry {
    pub(super) fields: Vec<String>,
    pub(super) active: usize,
}

impl Entry {
    pub(super) fn new(fields: usize) -> Self {
        Self { fields: vec![String::new(); fields], active: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fields.iter().all(String::is_empty)
    }

    /// `None` for a field that is no number and no fraction.
    pub(super) fn value(&self, field: usize) -> Option<f64> {
        let text = self.fields[field].trim_end_matches('/');
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|value| value.is_finite())
    }

    /// Returns whether the key is one that numbers are typed with.
    pub(super) fn take(&mut self, key: Key) -> bool {
        let count = self.fields.len();
        let Some(field) = self.fields.get_mut(self.active) else { return false };
        let digit = key.code().strip_prefix("Digit").or_else(|| key.code().strip_prefix("Numpad"));
        match key {
            Key::Tab => self.active = (self.active + 1) % count,
            Key::Backspace => _ = field.pop(),
            // A German keyboard has its minus where a US one has the slash.
            Key::Slash | Key::NumpadDivide if !field.trim_start_matches('-').is_empty() => field.push('/'),
            Key::Minus | Key::NumpadSubtract | Key::Slash => {
                *field = field.strip_prefix('-').map_or_else(|| format!("-{field}"), str::to_owned)
            }
            Key::Period | Key::Comma | Key::NumpadDecimal | Key::NumpadComma => field.push('.'),
            _ => match digit.filter(|digit| digit.len() == 1) {
                Some(digit) => field.push_str(digit),
                // "2cm" or "1e-3" must not pass for another number.
                None if !field.is_empty() && is_typed(key) => field.push('?'),
                None => return false,
            },
        }
        field.truncate(LONGEST);
        true
    }
}

fn is_typed(key: Key) -> bool {
    use Key::{Equal, NumpadAdd, NumpadMultiply, Quote, Space};
    key.code().starts_with("Key") || matches!(key, Equal | NumpadAdd | NumpadMultiply | Quote | Space)
}
