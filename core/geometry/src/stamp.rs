use std::sync::atomic::{AtomicU64, Ordering};

/// A cache key: the identity of one immutable value, unique in this process. Backends key their caches by it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stamp(u64);

impl Stamp {
    /// A stamp that differs from every earlier one.
    #[doc(hidden)]
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
