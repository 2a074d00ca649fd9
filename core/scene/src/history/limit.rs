/// A limit on the size of the undo history, in a document or in its file.
///
/// Steps beyond the limit are dropped: first the redo steps that are farthest from the current state, and then the
/// oldest undo steps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct HistoryLimit {
    steps: usize,
    bytes: usize,
}

impl HistoryLimit {
    /// Keeps every step.
    pub const ALL: Self = Self { steps: usize::MAX, bytes: usize::MAX };
    /// Keeps no step.
    pub const NONE: Self = Self::ALL.with_steps(0);

    /// Limits the number of steps, counting undo steps and redo steps together.
    #[must_use]
    pub const fn with_steps(self, steps: usize) -> Self {
        Self { steps, ..self }
    }

    /// Limits the history's memory, as [`Step::bytes`](crate::Step::bytes) counts it. A single step may exceed the
    /// limit, so that the last edit can always be undone.
    #[must_use]
    pub const fn with_bytes(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    pub(super) fn allows(self, steps: usize, bytes: usize) -> bool {
        steps <= self.steps && (bytes <= self.bytes || steps <= 1)
    }
}

impl Default for HistoryLimit {
    /// Any number of steps, within 1 GiB.
    fn default() -> Self {
        Self::ALL.with_bytes(1 << 30)
    }
}
