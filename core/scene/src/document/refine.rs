use std::sync::Arc;

use pleach_geometry::{Mesh, Packed};

use super::{Document, run_atomically};
use crate::error::SceneError;
use crate::file::{MeshReplacements, Operation};
use crate::model::NodeId;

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
                    edit.set_bodies(part, refined.bodies().to_vec())?;
                }
            }
            Ok::<_, SceneError>(())
        })?;
        self.record_operation(&Operation::Refine(replacements), &changes);
        Ok(())
    }
}
