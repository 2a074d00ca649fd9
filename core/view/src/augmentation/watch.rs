use super::update::Update;

/// Remembers what an augmentation's segments were built from, so that it builds them only when that changes.
#[derive(Debug)]
pub struct Watch<T>(Option<T>);

impl<T: PartialEq> Watch<T> {
    /// Keeps this value. Returns whether it differs from the last, or the augmentation must resynchronise.
    pub fn has_changed(&mut self, update: &Update<'_>, value: T) -> bool {
        self.0.replace(value) != self.0 || update.changes.needs_resync()
    }
}

impl<T> Default for Watch<T> {
    fn default() -> Self {
        Self(None)
    }
}
