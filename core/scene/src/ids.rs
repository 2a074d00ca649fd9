use std::fmt;
use std::num::NonZeroU64;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        ///
        /// It has a meaning only in the scene that gave it out, which never gives it to anything else, not
        /// even after undo.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) NonZeroU64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {}", $noun, self.0)
            }
        }
    };
}

id! {
    /// Names a [`Node`](crate::Node).
    NodeId, "node"
}
id! {
    /// Names a [`Link`](crate::Link).
    LinkId, "link"
}
id! {
    /// Names a material.
    MaterialId, "material"
}

/// Gives out the numbers of all three kinds of id. Undo and rollback leave it alone.
#[derive(Debug, Default)]
pub(crate) struct IdSource {
    given: u64,
}

impl IdSource {
    pub(crate) fn next(&mut self) -> NonZeroU64 {
        let number = NonZeroU64::MIN.saturating_add(self.given);
        self.given += 1;
        number
    }
}
