use std::sync::Arc;

use pleach_geometry::{Mesh, Packed};

use super::{Document, run_atomically};
use crate::error::SceneError;
use crate::file::{MeshReplacements, Operation};
use crate::model::NodeId;

/// The replacement of a part's coarse mesh by a finer mesh of the same shape, for [`Document::refine`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Refinement {
    /// The part that has the coarse mesh, or had it in an earlier or later step.
    pub part: NodeId,
    /// The mesh to replace.
    pub coarse: Arc<Mesh>,
    /// The mesh that replaces `coarse`.
    pub fine: Arc<Mesh>,
}

impl Refinement {
    /// Creates a refinement that replaces `coarse` by `fine` in `part`.
    pub fn new(part: NodeId, coarse: Arc<Mesh>, fine: Arc<Mesh>) -> Self {
        Self { part, coarse, fine }
    }
}

impl Document {
    /// Replaces coarse meshes by finer meshes, both in the scene and in every step of the history. This adds no undo
    /// step, keeps the redo steps, and does not mark the document as modified.
    ///
    /// A fine mesh may therefore arrive after its part has been edited again. Each call scans the whole history, so
    /// pass all refinements that are ready in one call.
    pub fn refine(&mut self, refinements: impl IntoIterator<Item = Refinement>) -> Result<(), SceneError> {
        self.require_no_gesture()?;
        let entry = |Refinement { part, coarse, fine }| ((part, coarse.digest()), fine.into());
        self.replace_meshes(MeshReplacements(refinements.into_iter().map(entry).collect()))
    }

    pub(super) fn replace_meshes(&mut self, replacements: MeshReplacements) -> Result<(), SceneError> {
        let mut parts: Vec<_> = replacements.0.keys().map(|&(part, _)| part).collect();
        parts.dedup();
        let ((), changes) = run_atomically(&mut self.scene, |edit| {
            for part in parts {
                if let Some(refined) =
                    edit.node(part).ok().and_then(|node| replacements.apply_to_node(part, node))
                {
                    edit.change_node(part, |node| *node = refined)?;
                }
            }
            Ok::<_, SceneError>(())
        })?;
        self.record_operation(&Operation::Refine(replacements), &changes);
        Ok(())
    }
}
