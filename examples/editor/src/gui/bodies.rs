//! Selects and edits single bodies. A body counts as selected when all its faces are.

use anyhow::Result;
use pleach::interop::outline::{faces_of, listed_bodies};
use pleach::{Body, BodyId, Edit, Instance, NodeId, Scene, SceneError, Scope, Target};

use super::workspace::Workspace;

/// One body in one use of its part.
pub(crate) type PlacedBody = (Instance, BodyId);

pub(crate) fn is_selected(scene: &Scene, part: &Instance, body: &Body) -> bool {
    let mut faces = faces_of(body).peekable();
    faces.peek().is_some() && faces.all(|face| scene.selection().contains_subshape(part, face))
}

/// The selected bodies that have rows in the outliner, or none if anything else is selected too.
pub(crate) fn selected(scene: &Scene) -> Vec<PlacedBody> {
    let mut all = Vec::new();
    for item in scene.selection() {
        let bodies = scene.node(item.node()).map_or(&[][..], listed_bodies);
        let bodies = Vec::from_iter(bodies.iter().filter(|body| is_selected(scene, item, body)));
        let faces: usize = bodies.iter().map(|body| faces_of(body).count()).sum();
        if faces == 0 || faces != scene.selection().subshapes(item).count() {
            return Vec::new();
        }
        all.extend(bodies.iter().map(|body| (item.clone(), body.id())));
    }
    all
}

pub(crate) fn find<'a>(scene: &'a Scene, (part, body): &PlacedBody) -> Option<&'a Body> {
    scene.node(part.node()).ok()?.body(*body)
}

impl Workspace {
    pub(crate) fn set_bodies_visible(&mut self, bodies: &[PlacedBody], is_visible: bool) -> Result<()> {
        self.edit(if is_visible { "Show" } else { "Hide" }, |edit, scope| {
            let targets =
                scoped(edit, bodies, scope)?.into_iter().map(|(part, body)| Target::Body(part, body));
            edit.set_visible(targets, is_visible)
        })
    }

    pub(crate) fn rename_body(&mut self, body: &PlacedBody, name: &str) -> Result<()> {
        self.edit("Rename", |edit, scope| {
            let bodies = scoped(edit, std::slice::from_ref(body), scope)?;
            bodies.into_iter().try_for_each(|(part, body)| edit.rename_body(part, body, name))
        })
    }

    pub(crate) fn delete_bodies(&mut self, bodies: &[PlacedBody]) -> Result<()> {
        self.edit(if bodies.len() == 1 { "Delete a body" } else { "Delete bodies" }, |edit, scope| {
            scoped(edit, bodies, scope)?.into_iter().try_for_each(|(part, body)| edit.remove_body(part, body))
        })
    }
}

/// Each body once, in a part that is ready for an edit with this scope.
fn scoped(
    edit: &mut Edit<'_>,
    bodies: &[PlacedBody],
    scope: Scope,
) -> Result<Vec<(NodeId, BodyId)>, SceneError> {
    let mut all = Vec::new();
    for (part, body) in bodies {
        all.extend(edit.scoped_nodes([part], scope)?.into_iter().map(|part| (part, *body)));
    }
    all.sort_unstable();
    all.dedup();
    Ok(all)
}
