use std::sync::Arc;

use pleach_geometry::Stamp;

use crate::attribute::Value;
use crate::graph::{AssetDelta, Change, ChangeBatch};
use crate::model::{Body, Link, MaterialId, Node};
use crate::scene::Selection;

/// The estimated memory of a selected instance with its handle, and also of a redirect.
const BYTES_PER_INSTANCE: usize = 96;

/// Identifies a [`Step`] while its document is open. The id stays the same when the step is amended, undone or redone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct StepId(Stamp);

/// An undo step: one transaction or gesture in a document's history.
#[derive(Debug, Clone)]
pub struct Step {
    id: StepId,
    pub(crate) name: Arc<str>,
    pub(crate) changes: ChangeBatch,
    pub(crate) selection_before: Selection,
    pub(crate) selection_after: Selection,
    /// Identifies the document's state after this step.
    pub(super) state: Stamp,
    pub(crate) is_done: bool,
    /// The step's memory, without its assets and `selection_after`.
    pub(super) own_bytes: usize,
    pub(super) changes_selection: bool,
    pub(super) asset_delta: AssetDelta,
}

impl Step {
    /// `previous` is the selection at the end of the previous step.
    pub(super) fn new(
        name: Arc<str>,
        changes: ChangeBatch,
        [selection_before, selection_after]: [Selection; 2],
        asset_delta: AssetDelta,
        previous: &Selection,
    ) -> Self {
        let new_items = if selection_before == *previous { 0 } else { selection_before.len() };
        let own_bytes = size_of::<Self>()
            + name.len()
            + new_items * BYTES_PER_INSTANCE
            + changes.iter().map(change_bytes).sum::<usize>();
        let state = Stamp::fresh();
        let changes_selection = selection_before != selection_after;
        Self {
            id: StepId(state),
            name,
            changes,
            selection_before,
            selection_after,
            state,
            is_done: true,
            own_bytes,
            changes_selection,
            asset_delta,
        }
    }

    /// The id to pass to [`Document::amend_step`](crate::Document::amend_step).
    pub fn id(&self) -> StepId {
        self.id
    }

    /// The name of the transaction or gesture that made the step.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The step's changes to the graph, in order.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// An estimate of the memory that the step keeps alive: its changes, its selections, and the meshes, textures and
    /// blobs that undoing or redoing the step would bring back into the scene.
    pub fn bytes(&self) -> usize {
        let assets = if self.is_done { self.asset_delta.dropped_bytes } else { self.asset_delta.added_bytes };
        self.own_bytes
            + assets
            + if self.changes_selection { self.selection_after.len() * BYTES_PER_INSTANCE } else { 0 }
    }
}

/// An estimate of a change's memory, without its assets.
pub(super) fn change_bytes(change: &Change) -> usize {
    let body_bytes = |body: &Body| {
        size_of::<Body>()
            + body.face_materials.as_ref().map_or(0, |all| all.len() * size_of::<(u64, MaterialId)>())
    };
    let node_bytes = |node: &Node| node.name.len() + node.bodies().iter().map(body_bytes).sum::<usize>();
    let item_bytes = |(_, item): (_, &Value)| size_of::<Value>() + item.as_str().map_or(0, str::len);
    let heap_bytes = match change {
        Change::NodeAdded { node, .. } | Change::NodeRemoved { node, .. } => node_bytes(node),
        Change::NodeChanged { before, after, .. } => {
            2 * size_of::<Node>() + node_bytes(before) + node_bytes(after)
        }
        Change::LinkAdded { link, .. } | Change::LinkRemoved { link, .. } => link.name().len(),
        Change::LinkChanged { before, after, .. } => {
            2 * size_of::<Link>() + before.name().len() + after.name().len()
        }
        Change::Redirected { redirects } => redirects.len() * BYTES_PER_INSTANCE,
        Change::AttributeChanged { before, after, .. } => {
            before.iter().chain(after).flat_map(|value| value.depth_first()).map(item_bytes).sum()
        }
        _ => 0,
    };
    size_of::<Change>() + heap_bytes
}
