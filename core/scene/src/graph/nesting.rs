//! Keeps the graph free of cycles and within the nesting limit.
//!
//! Every parent is higher than its children, so a link from a higher node to a lower one needs no search.
//! Removing links leaves heights too great, which matters only once one reaches the limit.

use super::{Graph, NodeKey, post_order};
use crate::SceneError;

pub(crate) const MAX_DEPTH: usize = 1024;

impl Graph {
    /// Checks that `parent` may hold `child`, and makes it the higher of the two.
    pub(super) fn make_room(&mut self, parent: NodeKey, child: NodeKey) -> Result<(), SceneError> {
        if self.nodes[parent].height > self.nodes[child].height {
            return Ok(());
        }
        let has_children = self.nodes[child].first_child.is_some();
        if parent == child || (has_children && self.nodes_above(parent).any(|node| node == child)) {
            return Err(SceneError::Cycle { parent: self.nodes[parent].id, child: self.nodes[child].id });
        }
        // The first attempt may fail on heights that are too great. The second has exact ones.
        for _ in 0..2 {
            if self.raise(parent, self.nodes[child].height + 1) {
                return Ok(());
            }
            self.recompute_heights();
        }
        Err(SceneError::TooDeep)
    }

    /// Returns false, with the work half done, if a node would pass the limit.
    fn raise(&mut self, node: NodeKey, height: usize) -> bool {
        let mut pending = vec![(node, height)];
        while let Some((node, height)) = pending.pop() {
            if height > MAX_DEPTH {
                return false;
            }
            let entry = &mut self.nodes[node];
            if entry.height < height {
                entry.height = height;
                pending.extend(entry.uses.iter().map(|&link| (self.links[link].parent, height + 1)));
            }
        }
        true
    }

    fn recompute_heights(&mut self) {
        let children = |node| self.children(node).map(|(_, link)| link.child);
        for node in post_order(self.nodes.keys(), children).collect::<Vec<_>>() {
            let height = self.children(node).map(|(_, link)| self.nodes[link.child].height + 1).max();
            self.nodes[node].height = height.unwrap_or(0);
        }
    }
}
