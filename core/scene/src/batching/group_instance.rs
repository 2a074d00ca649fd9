use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use pleach_geometry::glam::DAffine3;

use crate::graph::{Graph, LinkEntry};
use crate::model::MaterialId;
use crate::query::{Traversal, TraversalState};

/// An instance of a group that is drawn from the group's own blocks: the root, or a nested child.
#[derive(Debug, Clone)]
pub(super) struct GroupInstance {
    /// The state carries the world transform.
    pub(super) state: TraversalState<DAffine3>,
    pub(super) path_hash: u64,
}

impl GroupInstance {
    pub(super) fn root(graph: &Graph) -> Self {
        Self { state: Traversal::visible(graph).root(DAffine3::IDENTITY), path_hash: 0 }
    }

    /// `None` if an override hides the child.
    pub(super) fn nested(&self, graph: &Graph, link: &LinkEntry) -> Option<Self> {
        let state = Traversal::visible(graph).step_placed(&self.state, link)?;
        let path_hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((self.path_hash, link.id));
        Some(Self { state, path_hash })
    }

    pub(super) fn world(&self) -> &DAffine3 {
        &self.state.carried
    }

    /// The material that a link, a node or an override above the group assigns.
    pub(super) fn material(&self) -> Option<MaterialId> {
        self.state.inherited.look.material
    }
}
