use std::collections::BTreeMap;
use std::sync::Arc;

use pleach_geometry::{Digest, Mesh, Packed};

use super::{Operation, run};
use crate::{Body, Change, Content, Document, Node, NodeId, SceneError};

/// A better mesh for the same shape.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Refinement {
    /// The part that has the mesh, or had it.
    pub part: NodeId,
    /// The mesh that was made first.
    pub coarse: Arc<Mesh>,
    /// The one to take its place.
    pub fine: Arc<Mesh>,
}

/// The new meshes, by part and by the digest of the old.
#[derive(Default)]
pub(crate) struct Substitutions(pub(crate) BTreeMap<(NodeId, Digest), Arc<Mesh>>);

impl Refinement {
    /// Says that `fine` is to replace `coarse` in the part.
    pub fn new(part: NodeId, coarse: Arc<Mesh>, fine: Arc<Mesh>) -> Self {
        Self { part, coarse, fine }
    }
}

impl Document {
    /// Replaces derived meshes by finer ones, in the scene and throughout the history, as if they had been there
    /// all along. It adds no step, keeps redo, and does not mark the document as modified.
    ///
    /// A result that arrives after its part has been edited again therefore does no harm. Each call looks through
    /// the whole history, so pass all that are ready at once.
    pub fn refine(&mut self, refinements: impl IntoIterator<Item = Refinement>) -> Result<(), SceneError> {
        self.require_no_gesture()?;
        let entry = |Refinement { part, coarse, fine }| ((part, coarse.digest()), fine);
        self.substitute(Substitutions(refinements.into_iter().map(entry).collect()))
    }

    pub(super) fn substitute(&mut self, substitutions: Substitutions) -> Result<(), SceneError> {
        let mut parts: Vec<_> = substitutions.0.keys().map(|&(part, _)| part).collect();
        parts.dedup();
        let ((), changes) = run(&mut self.scene, |edit| {
            parts.into_iter().try_for_each(|part| {
                match edit.node(part).ok().and_then(|node| substitutions.in_node(part, node)) {
                    Some(refined) => edit.set_bodies(part, refined.bodies().to_vec()),
                    None => Ok(()),
                }
            })
        })?;
        self.settle(&Operation::Refine(substitutions), &changes);
        Ok(())
    }
}

impl Substitutions {
    /// The change with the new meshes, if it has any of the old.
    pub(super) fn in_change(&self, change: &Change) -> Option<Change> {
        match *change {
            Change::NodeAdded { id, ref node } => {
                Some(Change::NodeAdded { id, node: self.in_node(id, node)? })
            }
            Change::NodeRemoved { id, ref node } => {
                Some(Change::NodeRemoved { id, node: self.in_node(id, node)? })
            }
            Change::NodeChanged { id, ref before, ref after } => {
                match [before, after].map(|node| self.in_node(id, node)) {
                    [None, None] => None,
                    [new_before, new_after] => Some(Change::NodeChanged {
                        id,
                        before: new_before.map_or_else(|| before.clone(), Box::new),
                        after: new_after.map_or_else(|| after.clone(), Box::new),
                    }),
                }
            }
            _ => None,
        }
    }

    fn in_node(&self, id: NodeId, node: &Node) -> Option<Node> {
        self.0.range((id, Digest::default())..).next().filter(|((part, _), _)| *part == id)?;
        let fine = |body: &Body| self.0.get(&(id, body.mesh.digest()));
        node.bodies().iter().find_map(fine)?;
        let bodies = node
            .bodies()
            .iter()
            .map(|body| Body { mesh: fine(body).unwrap_or(&body.mesh).clone(), ..body.clone() });
        Some(Node { name: node.name.clone(), content: Content::Part(bodies.collect()), look: node.look })
    }
}
