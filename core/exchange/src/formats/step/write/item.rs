use super::part21::Id;

/// The representation item of one body.
pub(super) struct Item {
    pub(super) id: Id,
    pub(super) kind: ItemKind,
    /// The instance of each face, by the face's id.
    pub(super) faces: Vec<(u64, Id)>,
    /// How far apart its vertices, edges and faces lie where they should meet.
    pub(super) gap: f64,
}

/// Each kind of item has its own kind of representation.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ItemKind {
    Solid,
    Sheet,
    Tessellated,
    Wireframe,
}
