//! Keeps the graph free of cycles and within the depth limit, by giving each node a height.
//!
//! Every parent is higher than its children, so a link from a higher node to a lower one needs no search. Removing
//! links leaves heights too large, which matters only when a height reaches the limit.

use smallvec::{SmallVec, smallvec};

use super::Graph;
use crate::error::SceneError;
use crate::instance::MAX_DEPTH;
use crate::model::NodeKey;

impl Graph {
    /// Checks that a link from `parent` to `child` makes no cycle and no path that is too long, and raises `parent`
    /// above `child`.
    pub(super) fn update_heights(&mut self, parent: NodeKey, child: NodeKey) -> Result<(), SceneError> {
        if self.raise_heights(parent, child).is_ok() {
            return Ok(());
        }
        if self.nodes_above(parent).any(|node| node == child) {
            return Err(SceneError::Cycle { parent: self.nodes[parent].id, child: self.nodes[child].id });
        }
        self.recompute_heights_below(child);
        self.raise_heights(parent, child).or(Err(SceneError::TooDeep))
    }

    /// Fails, and changes nothing, if a node would exceed the depth limit or the child would have to rise above itself.
    fn raise_heights(&mut self, parent: NodeKey, child: NodeKey) -> Result<(), ()> {
        let mut pending: SmallVec<[_; 8]> = smallvec![(parent, self.nodes[child].height + 1)];
        let mut raised = SmallVec::<[_; 8]>::new();
        while let Some((node, height)) = pending.pop() {
            if height > MAX_DEPTH || node == child {
                for (node, height) in raised.into_iter().rev() {
                    self.nodes[node].height = height;
                }
                return Err(());
            }
            let entry = &mut self.nodes[node];
            if entry.height < height {
                raised.push((node, std::mem::replace(&mut entry.height, height)));
                pending.extend(entry.uses.iter().map(|&link| (self.links[link].parent, height + 1)));
            }
        }
        Ok(())
    }

    fn recompute_heights_below(&mut self, top: NodeKey) {
        for node in self.nodes_below(top).collect::<Vec<_>>() {
            let height = self.children(node).map(|(_, link)| self.nodes[link.child].height + 1).max();
            self.nodes[node].height = height.unwrap_or(0);
        }
    }
}
