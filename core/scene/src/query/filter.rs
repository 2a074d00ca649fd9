//! The filter that decides which instances a traversal enters.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::LinkEntry;
use crate::instance::Instance;
use crate::model::{LinkId, Look, Subset};

/// The links that a traversal goes through, and the look that an instance needs to be entered.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Filter {
    pub(super) needs: Needs,
    pub(super) subset: Subset,
    pub(super) left_out: Option<Arc<FxHashSet<LinkId>>>,
    /// Limits the traversal to some instances and all below them.
    pub(super) within: Option<Arc<PathTrie>>,
}

/// What a filter demands of an instance's look.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Needs {
    /// Any look. The traversal then does not compute looks.
    Nothing,
    Visible,
    /// Visible and pickable.
    Pickable,
}

/// The paths of some instances, as a tree of links.
#[derive(Debug, PartialEq)]
pub(crate) struct PathTrie {
    start: TrieNode,
    children: FxHashMap<(TrieNode, LinkId), TrieNode>,
}

/// A traversal's position in a [`PathTrie`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TrieNode(usize);

impl Filter {
    pub(crate) const fn new(needs: Needs, subset: Subset) -> Self {
        Self { needs, subset, left_out: None, within: None }
    }

    pub(super) fn start(&self) -> TrieNode {
        self.within.as_ref().map_or(TrieNode::INSIDE, |trie| trie.start)
    }

    /// `None` if the link is filtered out.
    #[inline]
    pub(super) fn through(&self, from: TrieNode, link: &LinkEntry) -> Option<TrieNode> {
        let is_left_out = self.left_out.as_ref().is_some_and(|links| links.contains(&link.id));
        if is_left_out || !self.subset.contains(&link.link) {
            return None;
        }
        if from == TrieNode::INSIDE {
            return Some(from);
        }
        self.within.as_ref()?.children.get(&(from, link.id)).copied()
    }

    #[inline]
    pub(super) fn admits(&self, look: Look) -> bool {
        match self.needs {
            Needs::Nothing => true,
            Needs::Visible => look.visible,
            Needs::Pickable => look.visible && look.pickable,
        }
    }
}

impl TrieNode {
    /// At or below one of the instances, where every link passes.
    pub(super) const INSIDE: Self = Self(usize::MAX);
}

impl PathTrie {
    pub(super) fn new<'a>(instances: impl IntoIterator<Item = &'a Instance>) -> Self {
        let mut trie = Self { start: TrieNode(0), children: FxHashMap::default() };
        for links in instances.into_iter().map(Instance::links) {
            let Some((&last, above)) = links.split_last() else {
                trie.start = TrieNode::INSIDE;
                continue;
            };
            let parent = above.iter().try_fold(TrieNode(0), |node, &link| {
                let new = TrieNode(trie.children.len() + 1);
                Some(*trie.children.entry((node, link)).or_insert(new))
                    .filter(|&next| next != TrieNode::INSIDE)
            });
            if let Some(parent) = parent {
                trie.children.insert((parent, last), TrieNode::INSIDE);
            }
        }
        trie
    }
}
