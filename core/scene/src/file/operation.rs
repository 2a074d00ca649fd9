use std::collections::BTreeMap;
use std::sync::Arc;

use pleach_geometry::{Digest, MeshHandle};

use crate::graph::{Change, ChangeBatch};
use crate::model::{Body, Node, NodeId};
use crate::scene::Selection;

/// An operation on a document. Each operation is one record in the journal and in feeds.
pub(crate) enum Operation {
    /// Adds a step. For `Commit` and `Amend`, the selection after the step is the scene's current selection.
    Commit {
        name: Arc<str>,
        changes: ChangeBatch,
        selection_before: Selection,
    },
    Amend {
        changes: ChangeBatch,
    },
    Undo,
    Redo,
    /// Drops steps from the history, and keeps these numbers of undo steps and redo steps.
    Trim {
        done: usize,
        undone: usize,
    },
    Refine(MeshReplacements),
}

/// The fine meshes of a refinement, keyed by the part and the digest of the coarse mesh.
#[derive(Default)]
pub(crate) struct MeshReplacements(pub(crate) BTreeMap<(NodeId, Digest), MeshHandle>);

impl MeshReplacements {
    /// Returns the change with its meshes replaced, or `None` if it has no mesh to replace.
    pub(crate) fn apply_to_change(&self, change: &Change) -> Option<Change> {
        match *change {
            Change::NodeAdded { id, ref node } => {
                Some(Change::NodeAdded { id, node: self.apply_to_node(id, node)? })
            }
            Change::NodeRemoved { id, ref node } => {
                Some(Change::NodeRemoved { id, node: self.apply_to_node(id, node)? })
            }
            Change::NodeChanged { id, ref before, ref after } => {
                match [before, after].map(|node| self.apply_to_node(id, node)) {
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

    /// Returns the node with its meshes replaced, or `None` if it has no mesh to replace.
    pub(crate) fn apply_to_node(&self, id: NodeId, node: &Node) -> Option<Node> {
        let ((next_part, _), _) = self.0.range((id, Digest::default())..).next()?;
        if *next_part != id {
            return None;
        }
        let fine = |body: &Body| self.0.get(&(id, body.mesh.digest()));
        if node.bodies().iter().all(|body| fine(body).is_none()) {
            return None;
        }
        let mut refined = node.clone();
        for body in refined.bodies_mut() {
            if let Some(fine) = fine(body) {
                *body = body.clone().with_handle(fine.clone());
            }
        }
        Some(refined)
    }
}
