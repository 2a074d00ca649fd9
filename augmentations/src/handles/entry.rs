use pleach_view::Key;

const LONGEST: usize = 16;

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

    /// `None` for a field that is no number yet.
    pub(super) fn value(&self, field: usize) -> Option<f64> {
        self.fields[field].parse().ok()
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
            Key::Minus | Key::NumpadSubtract | Key::Slash => {
                *field = field.strip_prefix('-').map_or_else(|| format!("-{field}"), str::to_owned)
            }
            Key::Period | Key::Comma | Key::NumpadDecimal | Key::NumpadComma => {
                field.extend((!field.contains('.')).then_some('.'))
            }
            _ => match digit.filter(|digit| digit.len() == 1) {
                Some(digit) => field.extend((field.len() < LONGEST).then_some(digit)),
                None => return false,
            },
        }
        true
    }
}
