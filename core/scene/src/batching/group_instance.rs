use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use pleach_geometry::glam::DAffine3;
use smallvec::SmallVec;

use crate::graph::{Graph, LinkEntry};
use crate::model::MaterialId;
use crate::query::{Traversal, TraversalState};

/// An instance of a group that is drawn from the group's own blocks: the root, or a nested child.
#[derive(Debug, Clone)]
pub(super) struct GroupInstance {
    /// The state carries the world transform.
    pub(super) state: TraversalState<DAffine3>,
    /// A hash of the path to the instance, which tells the uses of one block apart.
    pub(super) path_hash: u64,
    /// The path hashes of the group instances above this one, outermost first.
    pub(super) ancestors: SmallVec<[u64; 4]>,
}

impl GroupInstance {
    pub(super) fn root(graph: &Graph) -> Self {
        Self {
            state: Traversal::visible(graph).root(DAffine3::IDENTITY),
            path_hash: 0,
            ancestors: SmallVec::new(),
        }
    }

    /// `None` if an override hides the child.
    pub(super) fn nested(&self, graph: &Graph, link: &LinkEntry) -> Option<Self> {
        let state = Traversal::visible(graph).step_placed(&self.state, link)?;
        let mut ancestors = self.ancestors.clone();
        ancestors.push(self.path_hash);
        Some(Self { state, path_hash: strong_hash((self.path_hash, link.id)), ancestors })
    }

    pub(super) fn world(&self) -> &DAffine3 {
        &self.state.carried
    }

    /// The material that a link, a node or an override above the group assigns.
    pub(super) fn material(&self) -> Option<MaterialId> {
        self.state.inherited.look.material
    }
}

/// A hash that is good enough to stand for its value.
pub(super) fn strong_hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
