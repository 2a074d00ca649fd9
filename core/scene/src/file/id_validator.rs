use std::num::NonZeroU64;

use rustc_hash::FxHashSet;

use super::error::FileError;
use crate::model::IdSource;

/// Checks that a file or a record issues each id only once. Otherwise a handle could come to refer to another object.
pub(crate) struct IdValidator {
    above: u64,
    highest: u64,
    seen: FxHashSet<NonZeroU64>,
}

impl IdValidator {
    /// Accepts ids that are greater than `above` and at most `highest`.
    pub(crate) fn new(above: u64, highest: u64) -> Result<Self, FileError> {
        if !(above..=IdSource::MAX_ID).contains(&highest) {
            return Err(FileError::invalid(format_args!("{highest} cannot be its highest id")));
        }
        Ok(Self { above, highest, seen: FxHashSet::default() })
    }

    /// Marks the ids as used. Fails if an id is out of range or was registered before.
    pub(crate) fn register(&mut self, ids: impl IntoIterator<Item = NonZeroU64>) -> Result<(), FileError> {
        let is_invalid =
            |&id: &NonZeroU64| id.get() <= self.above || id.get() > self.highest || !self.seen.insert(id);
        match ids.into_iter().find(is_invalid) {
            Some(id) => Err(FileError::invalid(format_args!("id {id} is used twice or out of turn"))),
            None => Ok(()),
        }
    }
}
