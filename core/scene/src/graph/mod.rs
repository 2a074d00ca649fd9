//! The scene graph's storage: nodes, links, materials, side tables and caches, but not the selection.
//!
//! Callers hold persistent ids. Inside the graph, entries refer to each other by slot-map key, which is quicker to look
//! up but changes when undo restores an entry. Only [`Graph::apply`] changes the graph.

mod apply;
mod asset;
mod bit_eq;
mod cache;
mod change;
mod check;
mod contents;
mod fork;
mod heights;
mod inherited_look;
mod post_order;
mod side_tables;

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex, OnceLock};

use pleach_geometry::{Material, Stamp};
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SlotMap;
use smallvec::SmallVec;

use crate::error::SceneError;
use crate::instance::{Instance, RedirectTable};
use crate::model::{
    Link, LinkId, LinkKey, MaterialId, Node, NodeId, NodeKey, SavedView, SavedViewId, Unit, UpAxis,
};

pub(crate) use asset::{Asset, AssetDelta, AssetKey, AssetKind, AssetRefCounts};
pub use cache::Counts;
pub(crate) use cache::{
    BLOCK_SLOTS, Batch, BatchKey, ChildIndex, Chunk, ChunkBounds, ChunkLayout, Derived, FaceSplit, FlatChunk,
    ImpostorCache, MAX_NESTED_LEVEL, MergedImpostors, NodeCache, OverrideRanges, SlotOverride, SlotOverrides,
    Splat, UNMERGED_LEVEL,
};
pub(crate) use change::ChangeBatch;
pub use change::{Change, ChangeKind};
pub(crate) use inherited_look::InheritedLook;
use inherited_look::LinksToOverrides;
pub(crate) use post_order::post_order;
use side_tables::SideTables;

pub(crate) struct Graph {
    pub(crate) nodes: SlotMap<NodeKey, NodeEntry>,
    pub(crate) links: SlotMap<LinkKey, LinkEntry>,
    pub(crate) materials: FxHashMap<MaterialId, MaterialEntry>,
    pub(crate) saved_views: BTreeMap<SavedViewId, SavedView>,
    pub(crate) unit: Option<Unit>,
    pub(crate) up_axis: UpAxis,
    pub(crate) side_tables: SideTables,
    pub(crate) redirects: RedirectTable,
    pub(crate) root: NodeKey,
    /// [`BLOCK_SLOTS`]. Some tests lower it, so that small random graphs have chunks and nesting too.
    pub(crate) block_slots: u64,
    pub(crate) widest_stroke: OnceLock<f32>,
    /// Changes whenever a material does.
    pub(crate) materials_version: Stamp,
    /// By the path hash of a group's instance, since the last change.
    pub(crate) override_ranges: Mutex<FxHashMap<u64, Arc<OverrideRanges>>>,
    node_keys: FxHashMap<NodeId, NodeKey>,
    link_keys: FxHashMap<LinkId, LinkKey>,
    twins: Twins,
    /// In a fork, the links that a view displaces. They are ranked after their siblings, so that they share few blocks with those.
    moving: FxHashSet<LinkKey>,
    links_to_overrides: OnceLock<LinksToOverrides>,
    /// How many links have a role other than `Model`. If none has, the cached counts are the model's counts too.
    pub(crate) links_outside_model: usize,
    pub(crate) model_counts: OnceLock<FxHashMap<NodeKey, Counts>>,
}

/// In a [fork](Graph::fork), the copies of shared groups that single instances have got for themselves. A twin has the id
/// of its original, and so have its links. Ids lead to the originals.
#[derive(Default)]
struct Twins {
    nodes: FxHashMap<NodeId, Vec<NodeKey>>,
    links: FxHashMap<(NodeKey, LinkId), LinkKey>,
}

#[derive(Clone)]
pub(crate) struct MaterialEntry {
    pub(crate) material: Arc<Material>,
    /// How many bodies, nodes, links and overrides use the material.
    pub(crate) users: usize,
}

pub(crate) struct NodeEntry {
    pub(crate) id: NodeId,
    pub(crate) node: Node,
    pub(crate) first_child: Option<LinkKey>,
    last_child: Option<LinkKey>,
    /// The links that place this node, in no order.
    pub(crate) uses: SmallVec<[LinkKey; 2]>,
    /// At least the number of links on the longest path down from the node, and greater than the height of every child.
    pub(crate) height: usize,
    pub(crate) cache: NodeCache,
}

/// Siblings form a doubly linked list, so that removing one of a million costs no more than adding one.
pub(crate) struct LinkEntry {
    pub(crate) id: LinkId,
    pub(crate) key: LinkKey,
    pub(crate) link: Link,
    pub(crate) parent: NodeKey,
    pub(crate) child: NodeKey,
    previous: Option<LinkKey>,
    pub(crate) next: Option<LinkKey>,
    /// The index of this link in the child's `uses`.
    use_index: u32,
    /// The link's position in the parent's [`ChildIndex`]. It is valid while the parent's cache is.
    pub(crate) rank: AtomicU32,
}

impl Graph {
    pub(crate) fn new() -> Self {
        let mut nodes = SlotMap::with_key();
        let root = nodes.insert(NodeEntry::new(NodeId::ROOT, Node::root()));
        Self {
            nodes,
            links: SlotMap::with_key(),
            materials: FxHashMap::default(),
            saved_views: BTreeMap::new(),
            unit: None,
            up_axis: UpAxis::default(),
            side_tables: SideTables::default(),
            redirects: RedirectTable::default(),
            root,
            node_keys: FxHashMap::from_iter([(NodeId::ROOT, root)]),
            link_keys: FxHashMap::default(),
            twins: Twins::default(),
            moving: FxHashSet::default(),
            block_slots: BLOCK_SLOTS,
            widest_stroke: OnceLock::new(),
            materials_version: Stamp::fresh(),
            override_ranges: Mutex::default(),
            links_to_overrides: OnceLock::new(),
            links_outside_model: 0,
            model_counts: OnceLock::new(),
        }
    }

    /// Makes room for so many more nodes, and as many links.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.nodes.reserve(count);
        self.links.reserve(count);
        self.node_keys.reserve(count);
        self.link_keys.reserve(count);
    }

    #[inline]
    pub(crate) fn node_key(&self, id: NodeId) -> Result<NodeKey, SceneError> {
        self.node_keys.get(&id).copied().ok_or(SceneError::UnknownNode(id))
    }

    #[inline]
    pub(crate) fn link_key(&self, id: LinkId) -> Result<LinkKey, SceneError> {
        self.link_keys.get(&id).copied().ok_or(SceneError::UnknownLink(id))
    }

    /// The key of a link in one group, which may be a twin.
    #[inline]
    pub(crate) fn link_key_in(&self, group: NodeKey, id: LinkId) -> Result<LinkKey, SceneError> {
        self.twins.links.get(&(group, id)).copied().map_or_else(|| self.link_key(id), Ok)
    }

    pub(crate) fn node_keys_with_twins(
        &self,
        id: NodeId,
    ) -> Result<impl Iterator<Item = NodeKey>, SceneError> {
        Ok([self.node_key(id)?].into_iter().chain(self.twins.nodes.get(&id).into_iter().flatten().copied()))
    }

    /// The keys of a link in its group and in each twin of that.
    pub(crate) fn link_keys_with_twins(&self, id: LinkId) -> impl Iterator<Item = LinkKey> {
        let original = self.link_keys.get(&id).copied();
        let twins = original.and_then(|key| self.twins.nodes.get(&self.links[key].link.parent));
        original
            .into_iter()
            .chain(twins.into_iter().flatten().map(move |&group| self.twins.links[&(group, id)]))
    }

    #[inline]
    pub(crate) fn has_twins(&self) -> bool {
        !self.twins.nodes.is_empty()
    }

    pub(crate) fn link(&self, id: LinkId) -> Result<&Link, SceneError> {
        Ok(&self.links[self.link_key(id)?].link)
    }

    pub(crate) fn next_sibling(&self, id: LinkId) -> Result<Option<LinkId>, SceneError> {
        Ok(self.links[self.link_key(id)?].next.map(|next| self.links[next].id))
    }

    pub(crate) fn material(&self, id: MaterialId) -> Result<&Arc<Material>, SceneError> {
        self.materials.get(&id).map(|entry| &entry.material).ok_or(SceneError::UnknownMaterial(id))
    }

    pub(crate) fn saved_view(&self, id: SavedViewId) -> Result<&SavedView, SceneError> {
        self.saved_views.get(&id).ok_or(SceneError::UnknownSavedView(id))
    }

    /// The numbers of all ids that are in use.
    pub(crate) fn ids(&self) -> impl Iterator<Item = NonZeroU64> {
        let nodes = self.nodes.values().map(|node| node.id.0);
        let links = self.links.values().map(|link| link.id.0);
        nodes
            .chain(links)
            .chain(self.materials.keys().map(|id| id.0))
            .chain(self.saved_views.keys().map(|id| id.0))
    }

    /// The group of each link that places the node.
    pub(crate) fn parents(&self, node: NodeKey) -> impl Iterator<Item = NodeKey> {
        self.nodes[node].uses.iter().map(|&link| self.links[link].parent)
    }

    /// The links that the node holds, in order.
    pub(crate) fn children(&self, node: NodeKey) -> impl Iterator<Item = (LinkKey, &LinkEntry)> {
        let entry = |key: LinkKey| (key, &self.links[key]);
        std::iter::successors(self.nodes[node].first_child.map(entry), move |(_, link)| link.next.map(entry))
    }

    /// The node and every node below it, each once, children before their parents.
    pub(crate) fn nodes_below(&self, node: NodeKey) -> impl Iterator<Item = NodeKey> {
        post_order([node], |node| self.children(node).map(|(_, link)| link.child))
    }

    /// The node and every node above it, each once, parents before their children.
    pub(crate) fn nodes_above(&self, node: NodeKey) -> impl Iterator<Item = NodeKey> {
        post_order([node], |node| self.parents(node))
    }
}

impl NodeEntry {
    fn new(id: NodeId, node: Node) -> Self {
        Self {
            id,
            node,
            first_child: None,
            last_child: None,
            uses: SmallVec::new(),
            height: 0,
            cache: NodeCache::default(),
        }
    }
}

impl Instance {
    #[inline]
    pub(crate) fn through(&self, link: &LinkEntry) -> Self {
        self.child(link.id, link.key, link.link.child)
    }

    /// The last link on the path, or `None` for the root.
    #[inline]
    pub(crate) fn entry<'a>(&self, graph: &'a Graph) -> Option<Result<&'a LinkEntry, SceneError>> {
        if graph.has_twins() { self.entries_from_root(graph).last() } else { self.any_entry(graph) }
    }

    /// The links on the path. Only the way down tells a twin's link from its original.
    pub(crate) fn entries_from_root<'a>(
        &self,
        graph: &'a Graph,
    ) -> impl Iterator<Item = Result<&'a LinkEntry, SceneError>> + use<'a> {
        let mut group = graph.root;
        SmallVec::<[LinkId; 16]>::from_iter(self.links_upward()).into_iter().rev().map(move |id| {
            let entry = &graph.links[graph.link_key_in(group, id).or(Err(SceneError::DeadInstance(id)))?];
            group = entry.child;
            Ok(entry)
        })
    }

    /// As [`entry`](Self::entry), but it may be that of another twin.
    #[inline]
    pub(crate) fn any_entry<'a>(&self, graph: &'a Graph) -> Option<Result<&'a LinkEntry, SceneError>> {
        let id = self.link()?;
        Some(match graph.links.get(self.link_hint()) {
            Some(entry) if entry.id == id => Ok(entry),
            _ => graph.link_key(id).map(|key| &graph.links[key]).or(Err(SceneError::DeadInstance(id))),
        })
    }
}
