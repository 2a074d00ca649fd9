//! Which bodies a tree lists, and under what names.

use pleach_geometry::SubshapeKind;
use pleach_scene::{Body, Node, Subshape};

/// The bodies that get rows under their part. A part's own row stands for a lone body that adds nothing to it.
pub fn listed_bodies(part: &Node) -> &[Body] {
    match part.bodies() {
        [only] if only.is_visible() && ["", part.name()].contains(&only.name()) => &[],
        bodies => bodies,
    }
}

/// The body's name, or else its number.
pub fn body_label(body: &Body) -> String {
    match body.name() {
        "" => format!("Body {}", body.id() + 1),
        name => name.to_owned(),
    }
}

/// The faces by which a body is selected.
pub fn faces_of(body: &Body) -> impl Iterator<Item = Subshape> {
    let ids = body.mesh().into_iter().flat_map(|mesh| mesh.subshapes().face_ids());
    ids.map(|&id| Subshape { body: body.id(), kind: SubshapeKind::Face, id })
}
