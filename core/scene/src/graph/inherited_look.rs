//! Works out looks on the way down through the instance tree. Picking, measuring and drawing all ask here.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::post_order::post_order;
use super::{Graph, LinkEntry};
use crate::error::SceneError;
use crate::instance::LinkPath;
use crate::model::{LinkId, LinkKey, Look, NodeKey, Override};

/// The look of one instance, and the overrides that are still to come below it.
#[derive(Debug, Clone, Default)]
pub(crate) struct InheritedLook {
    pub(crate) look: Look,
    /// Whether the material is from an override rather than from a link or a node.
    pub(crate) is_repainted: bool,
    /// For each group above that has overrides further down, outermost first: one of their paths, and how many
    /// of its links lie behind.
    open: Vec<(LinkPath, usize)>,
}

/// For each group, the links at which an override starts or below which one does.
pub(super) type TowardOverrides = FxHashMap<NodeKey, Vec<LinkKey>>;

impl InheritedLook {
    pub(crate) fn root(graph: &Graph) -> Self {
        Self { look: graph.nodes[graph.root].node.look, is_repainted: false, open: Vec::new() }
    }

    #[inline(always)]
    pub(crate) fn through(&self, graph: &Graph, link: &LinkEntry) -> Self {
        let own = link.look(graph);
        let is_repainted = self.is_repainted && own.material.is_none();
        let mut next = Self { look: own.inside(self.look), is_repainted, open: Vec::new() };
        if !graph.side_tables.overrides.is_empty() && graph.side_tables.annotated_through.has(link.id) {
            next.take_overrides(graph, self, link.id);
        }
        next
    }

    /// Whether all that is below looks as it would in any other use of the node.
    pub(crate) fn is_plain_below(&self) -> bool {
        self.open.is_empty()
    }

    /// The node's links that have an override on or below them, each once.
    pub(crate) fn overridden_links(&self, graph: &Graph, node: NodeKey) -> Vec<LinkKey> {
        if graph.side_tables.overrides.is_empty() {
            return Vec::new();
        }
        let toward = graph.toward_overrides.get_or_init(|| toward_overrides(graph));
        let mut links = toward.get(&node).cloned().unwrap_or_default();
        for (path, behind) in &self.open {
            let onward = graph.side_tables.overrides.range(LinkPath::from(&path[..*behind])..);
            let below = onward.map_while(|(other, _)| other.strip_prefix(&path[..*behind]));
            links.extend(below.filter_map(|rest| graph.link_key(*rest.first()?).ok()));
        }
        links.sort_unstable();
        links.dedup();
        links
    }

    fn take_overrides(&mut self, graph: &Graph, above: &Self, link: LinkId) {
        let mut merged = Override::default();
        for behind in above.open.iter().map(|(path, behind)| &path[..*behind]).chain([&[][..]]) {
            let here: SmallVec<[_; 16]> = behind.iter().copied().chain([link]).collect();
            let found = graph.side_tables.override_from(&here);
            if let Some((path, value)) = found.filter(|(path, _)| path.starts_with(&here)) {
                merged = if path.len() == here.len() { merged.or(*value) } else { merged };
                self.open.push((path.clone(), here.len()));
            }
        }
        self.look = merged.look().inside(self.look);
        self.is_repainted |= merged.material.is_some();
    }
}

fn toward_overrides(graph: &Graph) -> TowardOverrides {
    let starts = graph.side_tables.overrides.keys().filter_map(|path| graph.link_key(path[0]).ok());
    let mut links: FxHashSet<_> = starts.collect();
    let owners: Vec<_> = links.iter().map(|&link| graph.links[link].parent).collect();
    links.extend(post_order(owners, |node| graph.parents(node)).flat_map(|node| &graph.nodes[node].uses));
    let mut toward = TowardOverrides::default();
    links.into_iter().for_each(|link| toward.entry(graph.links[link].parent).or_default().push(link));
    toward
}

impl LinkEntry {
    /// What the link and its child say together.
    #[inline]
    pub(crate) fn look(&self, graph: &Graph) -> Look {
        self.link.look.inside(graph.nodes[self.child].node.look)
    }
}

impl Graph {
    /// What the link and its child say together.
    pub(crate) fn look_through(&self, link: LinkId) -> Result<Look, SceneError> {
        Ok(self.links[self.link_key(link)?].look(self))
    }
}
