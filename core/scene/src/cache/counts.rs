/// What a node expands to, hidden things included. Every count stops at `u64::MAX`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Counts {
    /// Instances of all kinds of node, with that of the node itself.
    pub instances: u64,
    /// Instances of parts.
    pub placed_parts: u64,
    /// Triangles of those parts.
    pub triangles: u64,
    /// Faces of those parts, where their meshes have them.
    pub faces: u64,
}

/// A sum with one of its terms replaced, unless it has stopped at its limit and so forgotten them.
pub(super) fn replaced(sum: u64, old: u64, new: u64) -> Option<u64> {
    (sum < u64::MAX).then(|| (sum - old).saturating_add(new))
}

impl Counts {
    pub(super) fn replace(&mut self, old: Self, new: Self) -> Option<()> {
        self.instances = replaced(self.instances, old.instances, new.instances)?;
        self.placed_parts = replaced(self.placed_parts, old.placed_parts, new.placed_parts)?;
        self.triangles = replaced(self.triangles, old.triangles, new.triangles)?;
        self.faces = replaced(self.faces, old.faces, new.faces)?;
        Some(())
    }

    pub(super) fn add(&mut self, other: Self) {
        self.instances = self.instances.saturating_add(other.instances);
        self.placed_parts = self.placed_parts.saturating_add(other.placed_parts);
        self.triangles = self.triangles.saturating_add(other.triangles);
        self.faces = self.faces.saturating_add(other.faces);
    }
}
