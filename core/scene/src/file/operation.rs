use std::collections::BTreeMap;
use std::sync::Arc;

use pleach_geometry::{Digest, Mesh, Packed};

use crate::graph::{Change, ChangeBatch};
use crate::model::{Body, Content, Node, NodeId};
use crate::scene::Selection;

/// All that can happen to a document. Each is one record in the journal and in feeds.
pub(crate) enum Operation {
    /// It ends with the scene's selection, as the next does.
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
    /// The numbers of steps that stay.
    Trim {
        done: usize,
        undone: usize,
    },
    Refine(MeshReplacements),
}

/// The new meshes, by part and by the digest of the old.
#[derive(Default)]
pub(crate) struct MeshReplacements(pub(crate) BTreeMap<(NodeId, Digest), Arc<Mesh>>);

impl MeshReplacements {
    /// The change with the new meshes, if it has any of the old.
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

    pub(crate) fn apply_to_node(&self, id: NodeId, node: &Node) -> Option<Node> {
        let ((next_part, _), _) = self.0.range((id, Digest::default())..).next()?;
        if *next_part != id {
            return None;
        }
        let fine = |body: &Body| self.0.get(&(id, body.mesh.digest()));
        if node.bodies().iter().all(|body| fine(body).is_none()) {
            return None;
        }
        let bodies = node
            .bodies()
            .iter()
            .map(|body| Body { mesh: fine(body).unwrap_or(&body.mesh).clone(), ..body.clone() });
        Some(Node { name: node.name.clone(), content: Content::Part(bodies.collect()), look: node.look })
    }
}
