//! Which bodies a tree lists, and under what names.

use pleach::{Body, Node};

/// The bodies that get rows under their part. A part's own row stands for a lone body that adds nothing to it.
pub(crate) fn listed(part: &Node) -> &[Body] {
    match part.bodies() {
        [only] if only.is_visible() && ["", part.name()].contains(&only.name()) => &[],
        bodies => bodies,
    }
}

pub(crate) fn label(body: &Body) -> String {
    match body.name() {
        "" => format!("Body {}", body.id() + 1),
        name => name.to_owned(),
    }
}
