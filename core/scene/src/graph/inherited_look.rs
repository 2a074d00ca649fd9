//! Computes effective looks from the root downward. Picking, measuring and drawing all use this.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::post_order::post_order;
use super::{Graph, LinkEntry};
use crate::error::SceneError;
use crate::instance::LinkPath;
use crate::model::{LinkId, LinkKey, Look, NodeKey, Override};

/// The effective look of one instance, and the overrides that apply further down.
#[derive(Debug, Clone, Default)]
pub(crate) struct InheritedLook {
    pub(crate) look: Look,
    /// Whether the material is from an override rather than from a link or a node.
    pub(crate) has_override_material: bool,
    /// One entry for each ancestor group that has overrides further down, outermost first: the path of one such
    /// override, and how many of that path's links have been matched so far.
    overrides_below: Vec<(LinkPath, usize)>,
}

/// For each group, the links at which or below which the path of an override starts.
pub(super) type LinksToOverrides = FxHashMap<NodeKey, Vec<LinkKey>>;

impl InheritedLook {
    pub(crate) fn root(graph: &Graph) -> Self {
        Self {
            look: graph.nodes[graph.root].node.look,
            has_override_material: false,
            overrides_below: Vec::new(),
        }
    }

    #[inline(always)]
    pub(crate) fn through(&self, graph: &Graph, link: &LinkEntry) -> Self {
        let own = link.look(graph);
        let has_override_material = self.has_override_material && own.material.is_none();
        let mut next =
            Self { look: own.inside(self.look), has_override_material, overrides_below: Vec::new() };
        if !graph.side_tables.overrides.is_empty() && graph.side_tables.paths_by_link.has(link.id) {
            next.apply_overrides(graph, self, link.id);
        }
        next
    }

    /// Whether all below the instance looks as it would in any other use of the node, since no override from above
    /// reaches into it.
    pub(crate) fn is_uniform_below(&self) -> bool {
        self.overrides_below.is_empty()
    }

    /// The node's links that have an override on or below them, each once.
    pub(crate) fn overridden_links(&self, graph: &Graph, node: NodeKey) -> Vec<LinkKey> {
        if graph.side_tables.overrides.is_empty() {
            return Vec::new();
        }
        let by_group = graph.links_to_overrides.get_or_init(|| links_to_overrides(graph));
        let mut links = by_group.get(&node).cloned().unwrap_or_default();
        for (path, matched) in &self.overrides_below {
            let onward = graph.side_tables.overrides.range(LinkPath::from(&path[..*matched])..);
            let below = onward.map_while(|(other, _)| other.strip_prefix(&path[..*matched]));
            links.extend(below.filter_map(|rest| graph.link_key_in(node, *rest.first()?).ok()));
        }
        links.sort_unstable();
        links.dedup();
        links
    }

    fn apply_overrides(&mut self, graph: &Graph, above: &Self, link: LinkId) {
        let mut merged = Override::default();
        for prefix in above.overrides_below.iter().map(|(path, matched)| &path[..*matched]).chain([&[][..]]) {
            let so_far: SmallVec<[_; 16]> = prefix.iter().copied().chain([link]).collect();
            let found = graph.side_tables.first_override_from(&so_far);
            if let Some((path, value)) = found.filter(|(path, _)| path.starts_with(&so_far)) {
                if path.len() == so_far.len() {
                    merged = merged.or(*value);
                }
                self.overrides_below.push((path.clone(), so_far.len()));
            }
        }
        self.look = merged.look().inside(self.look);
        self.has_override_material |= merged.material.is_some();
    }
}

fn links_to_overrides(graph: &Graph) -> LinksToOverrides {
    let starts = graph.side_tables.overrides.keys().flat_map(|path| graph.link_keys_with_twins(path[0]));
    let mut links: FxHashSet<_> = starts.collect();
    let groups: Vec<_> = links.iter().map(|&link| graph.links[link].parent).collect();
    links.extend(post_order(groups, |node| graph.parents(node)).flat_map(|node| &graph.nodes[node].uses));
    let mut by_group = LinksToOverrides::default();
    for link in links {
        by_group.entry(graph.links[link].parent).or_default().push(link);
    }
    by_group
}

impl LinkEntry {
    /// The link's look combined with its child's.
    #[inline]
    pub(crate) fn look(&self, graph: &Graph) -> Look {
        self.link.look.inside(graph.nodes[self.child].node.look)
    }
}

impl Graph {
    /// The link's look combined with its child's.
    pub(crate) fn look_through(&self, link: LinkId) -> Result<Look, SceneError> {
        Ok(self.links[self.link_key(link)?].look(self))
    }
}
