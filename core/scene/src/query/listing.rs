use pleach_geometry::SubshapeKind;

use crate::error::SceneError;
use crate::instance::Instance;
use crate::model::{NodeId, Subset, Subshape};
use crate::scene::Scene;

/// A list of more instances would take gigabytes.
const MAX_LISTED: u64 = 10_000_000;

/// # Lists
///
/// A list of instances is in the order of the tree, and has hidden instances too. More than ten million are refused.
impl Scene {
    /// An instance and all inside it.
    pub fn instances_in(&self, instance: &Instance) -> Result<Vec<Instance>, SceneError> {
        self.list(instance, Subset::ALL, false)
    }

    /// The instances of parts in an instance, without construction geometry.
    pub fn parts_in(&self, instance: &Instance) -> Result<Vec<Instance>, SceneError> {
        self.list(instance, Subset::MODEL, true)
    }

    /// The faces, the edges or the vertices of all bodies of a part.
    pub fn subshapes_of(&self, part: NodeId, kind: SubshapeKind) -> Result<Vec<Subshape>, SceneError> {
        let mut all = Vec::new();
        for (index, body) in self.node(part)?.bodies().iter().enumerate() {
            let mesh = self.load_mesh(part, index)?;
            let of = |id| Subshape { body: body.id(), kind, id };
            match kind {
                SubshapeKind::Face => all.extend(mesh.subshapes().face_ids().iter().copied().map(of)),
                SubshapeKind::Edge => all.extend(mesh.subshapes().edges().iter().map(|edge| of(edge.id))),
                SubshapeKind::Vertex => {
                    all.extend(mesh.subshapes().vertices().iter().map(|vertex| of(vertex.id)))
                }
            }
        }
        Ok(all)
    }

    fn list(&self, start: &Instance, subset: Subset, are_parts: bool) -> Result<Vec<Instance>, SceneError> {
        let (mut cursor, mut found) = (self.walk(start)?, Vec::new());
        if self.counts_in(start.node(), subset)?.instances > MAX_LISTED {
            return Err(SceneError::OverBudget { what: "a list" });
        }
        while cursor.advance() {
            if let Some(link) = cursor.link_id().filter(|link| Some(*link) != start.link())
                && subset != Subset::ALL
                && !subset.contains(self.link(link)?)
            {
                cursor.skip_children();
            } else if !are_parts || cursor.node().is_part() {
                found.push(cursor.instance());
            }
        }
        Ok(found)
    }
}
