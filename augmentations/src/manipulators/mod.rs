//! The gizmo, and the handles that it shares with section planes.

pub(crate) mod explode;
pub(crate) mod gizmo;
pub(crate) mod handles;
pub(crate) mod mate;
