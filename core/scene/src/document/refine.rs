use std::sync::Arc;

use pleach_geometry::{Mesh, Packed};

use super::{Document, run};
use crate::error::SceneError;
use crate::file::{Operation, Substitutions};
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
