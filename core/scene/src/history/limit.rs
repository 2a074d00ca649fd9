/// How much history to keep, in a document or in its file. The farthest steps to redo go first, then the oldest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct HistoryLimit {
    steps: usize,
    bytes: usize,
}

impl HistoryLimit {
    /// Every step.
    pub const ALL: Self = Self { steps: usize::MAX, bytes: usize::MAX };
    /// No step.
    pub const NONE: Self = Self::ALL.with_steps(0);

    /// At most this many steps, to undo and to redo together.
    #[must_use]
    pub const fn with_steps(self, steps: usize) -> Self {
        Self { steps, ..self }
    }

    /// At most this much, as [`Step::bytes`](crate::Step::bytes) counts. A single step may be larger, so that the
    /// last edit can always be undone.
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
