use petgraph::visit::{DfsPostOrder, GraphBase, GraphRef, IntoNeighbors, Visitable};
use rustc_hash::FxHashSet;

use crate::model::NodeKey;

/// Every node that can be reached from `starts` through `neighbors`, once, and after all the nodes that can be reached
/// from it.
pub(crate) fn post_order<I: Iterator<Item = NodeKey>>(
    starts: impl IntoIterator<Item = NodeKey>,
    neighbors: impl Fn(NodeKey) -> I + Copy,
) -> impl Iterator<Item = NodeKey> {
    let graph = Adjacency(neighbors);
    let mut search = DfsPostOrder::empty(graph);
    search.stack.extend(starts);
    std::iter::from_fn(move || search.next(graph))
}

/// Adapts a neighbour function to petgraph, so that it can search the graph upward, downward or in part without a copy.
#[derive(Clone, Copy)]
struct Adjacency<F>(F);

impl<F> GraphBase for Adjacency<F> {
    type NodeId = NodeKey;
    type EdgeId = ();
}

impl<F: Copy> GraphRef for Adjacency<F> {}

impl<F: Fn(NodeKey) -> I + Copy, I: Iterator<Item = NodeKey>> IntoNeighbors for Adjacency<F> {
    type Neighbors = I;

    fn neighbors(self, node: NodeKey) -> I {
        self.0(node)
    }
}

impl<F> Visitable for Adjacency<F> {
    type Map = FxHashSet<NodeKey>;

    fn visit_map(&self) -> Self::Map {
        FxHashSet::default()
    }

    fn reset_map(&self, map: &mut Self::Map) {
        map.clear();
    }
}
