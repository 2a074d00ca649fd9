//! The step from an instance down to its child, which picks, measures, cursors and the culler share.
//!
//! A step applies the filter, inherits looks and overrides, and hands the link's transform to the caller. Queries
//! differ only in the order of their steps, and in the value that they carry into each node's space: a world transform,
//! a ray, some planes or a direction.

use pleach_geometry::glam::DAffine3;

use super::filter::{Filter, Needs, TrieNode};
use crate::graph::{Graph, InheritedLook, LinkEntry};
use crate::model::{NodeKey, Subset};

/// Steps through the instances of a graph that a filter admits.
#[derive(Clone, Copy)]
pub(crate) struct Traversal<'a> {
    pub(crate) graph: &'a Graph,
    filter: &'a Filter,
}

/// The state of a traversal at one instance.
#[derive(Debug, Clone)]
pub(crate) struct TraversalState<T> {
    pub(crate) node: NodeKey,
    /// Not computed if the filter has [`Needs::Nothing`].
    pub(crate) inherited: InheritedLook,
    /// The query's own value, in the node's space.
    pub(crate) carried: T,
    trie_node: TrieNode,
}

impl<'a> Traversal<'a> {
    pub(crate) fn new(graph: &'a Graph, filter: &'a Filter) -> Self {
        Self { graph, filter }
    }

    /// A traversal of every visible instance.
    pub(crate) fn visible(graph: &'a Graph) -> Self {
        static VISIBLE: Filter = Filter::new(Needs::Visible, Subset::ALL);
        Self::new(graph, &VISIBLE)
    }

    /// The state at the root, whether or not the filter [`admits`](Self::admits) the root's look.
    pub(crate) fn root<T>(self, carried: T) -> TraversalState<T> {
        self.start(self.graph.root, InheritedLook::root(self.graph), carried)
    }

    /// The state at a node that the traversal treats as its root.
    pub(crate) fn start<T>(self, node: NodeKey, inherited: InheritedLook, carried: T) -> TraversalState<T> {
        TraversalState { node, inherited, carried, trie_node: self.filter.start() }
    }

    pub(crate) fn admits<T>(self, state: &TraversalState<T>) -> bool {
        self.filter.admits(state.inherited.look)
    }

    /// Steps through a link of the state's node, unless the filter or `carry` rules the child out. `carry` is given the
    /// link's transform.
    #[inline(always)]
    pub(crate) fn step<T, U>(
        self,
        from: &TraversalState<T>,
        link: &'a LinkEntry,
        carry: impl FnOnce(&T, &DAffine3) -> Option<U>,
    ) -> Option<TraversalState<U>> {
        let trie_node = self.filter.through(from.trie_node, link)?;
        let carried = carry(&from.carried, self.transform(link))?;
        let inherited = match self.filter.needs {
            Needs::Nothing => InheritedLook::default(),
            _ => from.inherited.through(self.graph, link),
        };
        self.filter.admits(inherited.look).then_some(TraversalState {
            node: link.child,
            inherited,
            carried,
            trie_node,
        })
    }

    /// A [`step`](Self::step) that accumulates transforms.
    #[inline]
    pub(crate) fn step_placed(
        self,
        from: &TraversalState<DAffine3>,
        link: &'a LinkEntry,
    ) -> Option<TraversalState<DAffine3>> {
        self.step(from, link, |outer, transform| Some(*outer * *transform))
    }

    /// The transform from the space of the link's child to that of its parent.
    #[inline(always)]
    pub(crate) fn transform(self, link: &'a LinkEntry) -> &'a DAffine3 {
        &link.link.transform
    }
}

impl<T> TraversalState<T> {
    /// The same state with another value.
    pub(crate) fn carrying<U>(&self, carried: U) -> TraversalState<U> {
        TraversalState {
            node: self.node,
            inherited: self.inherited.clone(),
            carried,
            trie_node: self.trie_node,
        }
    }

    /// Whether the traversal finds the same below this instance as below any other use of the node that has this look.
    pub(crate) fn is_uniform_below(&self) -> bool {
        self.inherited.is_uniform_below() && self.trie_node == TrieNode::INSIDE
    }
}
