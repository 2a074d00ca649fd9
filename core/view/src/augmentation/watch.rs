//! Change detection for augmentations.

use super::update::Update;

/// A change detector: remembers what an augmentation's segments were built from, so that the augmentation rebuilds them
/// only when that changes.
#[derive(Debug)]
pub struct Watch<T>(Option<T>);

impl<T: PartialEq> Watch<T> {
    /// Stores `value`. Returns true if it differs from the last value, or if the augmentation must resynchronise.
    pub fn has_changed(&mut self, update: &Update<'_>, value: T) -> bool {
        self.0.replace(value) != self.0 || update.changes.needs_resync()
    }
}

impl<T> Default for Watch<T> {
    fn default() -> Self {
        Self(None)
    }
}
