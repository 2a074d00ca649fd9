use std::sync::Arc;

use pleach_geometry::Stamp;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Body, Change, Link, Node, Selection, Value};

/// What a selected item takes, with its handle.
const ITEM_BYTES: usize = 96;

/// One transaction or gesture in a document's history.
#[derive(Debug, Clone)]
pub struct Step {
    pub(crate) name: Arc<str>,
    pub(crate) changes: Arc<[Change]>,
    pub(crate) selection_before: Selection,
    pub(crate) selection_after: Selection,
    /// Names the state after it.
    pub(super) state: Stamp,
    pub(super) bytes: usize,
}

impl Step {
    /// `previous` is the selection with which the step before ended.
    pub(super) fn new(
        name: Arc<str>,
        changes: Arc<[Change]>,
        selections: [Selection; 2],
        previous: &Selection,
    ) -> Self {
        let [selection_before, selection_after] = selections;
        let mut step =
            Self { name, changes, selection_before, selection_after, state: Stamp::fresh(), bytes: 0 };
        step.weigh(previous);
        step
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it did to the graph, in order.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// About how much memory it keeps: its changes, its selections, and the meshes, textures and blobs that it
    /// took out of the scene.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn weigh(&mut self, previous: &Selection) {
        let (before, after) = (&self.selection_before, &self.selection_after);
        let items =
            [(before, previous), (after, before)].map(|(new, old)| if new == old { 0 } else { new.len() });
        let mut dropped = FxHashMap::default();
        for [before, after] in
            self.changes.iter().map(Change::assets).filter(|[before, _]| !before.is_empty())
        {
            let kept: FxHashSet<_> = after.iter().map(|asset| asset.key()).collect();
            dropped.extend(
                before
                    .iter()
                    .map(|asset| (asset.key(), asset.weight()))
                    .filter(|(key, _)| !kept.contains(key)),
            );
        }
        self.bytes = size_of::<Self>()
            + self.name.len()
            + (items[0] + items[1]) * ITEM_BYTES
            + self.changes.iter().map(|change| size_of::<Change>() + heap_bytes(change)).sum::<usize>()
            + dropped.values().sum::<usize>();
    }
}

fn heap_bytes(change: &Change) -> usize {
    let of_node = |node: &Node| node.name.len() + size_of_val::<[Body]>(node.bodies());
    let of_item = |(_, item): (_, &Value)| size_of::<Value>() + item.as_str().map_or(0, str::len);
    match change {
        Change::NodeAdded { node, .. } | Change::NodeRemoved { node, .. } => of_node(node),
        Change::NodeChanged { before, after, .. } => 2 * size_of::<Node>() + of_node(before) + of_node(after),
        Change::LinkAdded { link, .. } | Change::LinkRemoved { link, .. } => link.name.len(),
        Change::LinkChanged { before, after, .. } => {
            2 * size_of::<Link>() + before.name.len() + after.name.len()
        }
        Change::Redirected { redirects } => redirects.len() * ITEM_BYTES,
        Change::AttributeChanged { before, after, .. } => {
            before.iter().chain(after).flat_map(|value| value.walk()).map(of_item).sum()
        }
        _ => 0,
    }
}
