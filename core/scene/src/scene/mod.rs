//! The scene: a graph with its selection and its listeners.

mod attributes;
mod budget;
mod instance_ids;
mod instances;
mod listener;
pub mod materials;
mod meshes;
mod name_path;
mod selection;

use std::borrow::Borrow;
use std::fmt;
use std::sync::{Arc, Mutex};

use pleach_geometry::{Bounds, Material, Stamp};

use crate::error::SceneError;
use crate::graph::{Change, ChangeBatch, Counts, Graph};
use crate::instance::{Instance, MAX_DEPTH};
use crate::model::{
    IdSource, Link, LinkId, MaterialId, Node, NodeId, NodeKey, SavedView, SavedViewId, Subset, Unit, UpAxis,
};

pub(crate) use budget::Budget;
pub use instance_ids::InstanceIds;
use listener::Listeners;
pub use listener::{Changes, Listener};
pub(crate) use materials::material_or_default;
pub(crate) use name_path::{PathWriter, display_name};
pub use selection::{Selection, SelectionIter, SelectionMut};
pub(crate) use selection::{SelectionHistory, SelectionTracker};

/// A scene graph of nodes and links with one root, with its materials, overrides, attributes, saved views and
/// selection.
///
/// A node may be linked any number of times, and all its uses share its cached data. Queries take `&Scene` and may run
/// on many threads at once. For undo, put the scene in a [`Document`](crate::Document).
///
/// ```
/// use pleach::glam::{DAffine3, DVec3};
/// use pleach::{Body, Scene, Unit, primitives};
///
/// let mut scene = Scene::new().with_unit(Unit::Millimeter);
/// scene.edit(|edit| {
///     let pin = edit.add_part("Pin", [Body::new(primitives::cylinder(4.0, 30.0, 32)?, None)])?;
///     edit.add_child(edit.root(), pin, DAffine3::IDENTITY)?;
///     edit.add_child(edit.root(), pin, DAffine3::from_translation(DVec3::X * 15.0))
/// })?;
/// assert_eq!(scene.world_transform(&scene.find("/Pin[2]")?)?.translation.x, 15.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Scene {
    pub(crate) graph: Graph,
    pub(crate) ids: IdSource,
    pub(crate) root_instance: Instance,
    pub(crate) selection: Selection,
    pub(crate) selection_history: SelectionHistory,
    pub(crate) listeners: Listeners,
    /// The root of the scene that this one was copied from.
    pub(crate) source: Option<Instance>,
    /// Differs for every state of every graph.
    pub(crate) revision: Stamp,
    /// Counts changes of the selection.
    pub(crate) selection_revision: u64,
    /// Tells a [`ShownScene`](crate::ShownScene)'s fork from its original, which has the same root instance.
    pub(crate) fork: Option<Stamp>,
    siblings: Mutex<name_path::SiblingCache>,
}

/// Identifies one state of one scene and its selection.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Revision(Stamp, u64);

impl Scene {
    /// The most links that a path down through the graph can have.
    pub const MAX_DEPTH: usize = MAX_DEPTH;

    /// A scene with an empty root group, no unit, and +z up.
    pub fn new() -> Self {
        Self {
            graph: Graph::new(),
            ids: IdSource { highest: NodeId::ROOT.0.get() },
            root_instance: Instance::root(),
            selection: Selection::default(),
            selection_history: SelectionHistory::default(),
            source: None,
            listeners: Listeners::default(),
            revision: Stamp::fresh(),
            selection_revision: 0,
            fork: None,
            siblings: Mutex::default(),
        }
    }

    /// Sets the unit of the coordinates. Nothing is rescaled.
    #[must_use]
    pub fn with_unit(mut self, unit: impl Into<Option<Unit>>) -> Self {
        self.graph.unit = unit.into();
        Self { revision: Stamp::fresh(), ..self }
    }

    /// Sets the up axis. Nothing is rotated.
    #[must_use]
    pub fn with_up_axis(mut self, up_axis: UpAxis) -> Self {
        self.graph.up_axis = up_axis;
        Self { revision: Stamp::fresh(), ..self }
    }

    /// The unit of length, if the scene has one.
    pub fn unit(&self) -> Option<Unit> {
        self.graph.unit
    }

    /// The axis that points up.
    pub fn up_axis(&self) -> UpAxis {
        self.graph.up_axis
    }

    /// The group whose space is the world. Only the nodes that can be reached from the root have instances.
    pub fn root(&self) -> NodeId {
        self.root_instance.node()
    }

    /// Looks up a node.
    pub fn node(&self, id: NodeId) -> Result<&Node, SceneError> {
        Ok(&self.graph.nodes[self.graph.node_key(id)?].node)
    }

    /// Looks up a link.
    pub fn link(&self, id: LinkId) -> Result<&Link, SceneError> {
        self.graph.link(id)
    }

    /// Looks up a material.
    pub fn material(&self, id: MaterialId) -> Result<&Arc<Material>, SceneError> {
        self.graph.material(id)
    }

    /// Every node, placed or not, in no particular order.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (NodeId, &Node)> {
        self.graph.nodes.values().map(|entry| (entry.id, &entry.node))
    }

    /// Every material, in no particular order.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = (MaterialId, &Arc<Material>)> {
        self.graph.materials.iter().map(|(&id, entry)| (id, &entry.material))
    }

    /// Looks up a saved view.
    pub fn saved_view(&self, id: SavedViewId) -> Result<&SavedView, SceneError> {
        self.graph.saved_view(id)
    }

    /// Every saved view, oldest first.
    pub fn saved_views(&self) -> impl ExactSizeIterator<Item = (SavedViewId, &SavedView)> {
        self.graph.saved_views.iter().map(|(&id, view)| (id, view))
    }

    /// The links that the node holds, in order. Only a group has any.
    pub fn children(&self, node: NodeId) -> Result<impl Iterator<Item = (LinkId, &Link)>, SceneError> {
        Ok(self.graph.children(self.graph.node_key(node)?).map(|(_, entry)| (entry.id, &entry.link)))
    }

    /// The links that place the node, in no particular order.
    pub fn uses(&self, node: NodeId) -> Result<impl ExactSizeIterator<Item = (LinkId, &Link)>, SceneError> {
        let uses = self.graph.nodes[self.graph.node_key(node)?].uses.iter();
        Ok(uses.map(|&key| &self.graph.links[key]).map(|entry| (entry.id, &entry.link)))
    }

    /// The node and every node below it, each once however often it is used, children before their parents.
    pub fn nodes_below(&self, node: NodeId) -> Result<impl Iterator<Item = (NodeId, &Node)>, SceneError> {
        let below = self.graph.nodes_below(self.graph.node_key(node)?);
        Ok(below.map(|key| &self.graph.nodes[key]).map(|entry| (entry.id, &entry.node)))
    }

    /// Counts the instances, parts, triangles and faces below the node, through links with
    /// [`Role::Model`](crate::Role::Model). The counts are cached, so the cost does not grow with the number of
    /// instances.
    pub fn counts(&self, node: NodeId) -> Result<Counts, SceneError> {
        self.counts_in(node, Subset::MODEL)
    }

    /// The [`counts`](Self::counts) for some layers and roles. The counts for [`Subset::ALL`] are cached too. Any other
    /// subset takes time in proportion to the links below the node.
    pub fn counts_in(&self, node: NodeId, subset: Subset) -> Result<Counts, SceneError> {
        Ok(self.graph.counts(self.graph.node_key(node)?, subset))
    }

    /// The bounds of the visible geometry in the node, in the node's own space. They are cached and may be loose: they
    /// include colliders, and instances that only an override hides. See [`tight_bounds`](Self::tight_bounds).
    pub fn bounds(&self, node: NodeId) -> Result<Bounds, SceneError> {
        self.bounds_of(self.graph.node_key(node)?)
    }

    pub(crate) fn bounds_of(&self, node: NodeKey) -> Result<Bounds, SceneError> {
        let derived = self.graph.derived(node);
        if derived.overflows { Err(SceneError::Overflow) } else { Ok(derived.bounds) }
    }

    /// A value that changes whenever the scene or its selection does. Comparing revisions is cheaper than reading a
    /// [`Listener`](crate::Listener).
    pub fn revision(&self) -> Revision {
        Revision(self.revision, self.selection_revision)
    }

    /// The selection.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Gives access to change the selection.
    pub fn selection_mut(&mut self) -> SelectionMut<'_> {
        SelectionMut { scene: self }
    }

    /// A copy in which the same instance handles are valid.
    pub(crate) fn forked(&self) -> Self {
        Self {
            graph: self.graph.fork(),
            root_instance: self.root_instance.clone(),
            selection: self.selection.clone(),
            selection_history: SelectionHistory::default(),
            listeners: Listeners::default(),
            source: None,
            revision: Stamp::fresh(),
            fork: Some(Stamp::fresh()),
            siblings: Mutex::default(),
            ..*self
        }
    }

    pub(crate) fn apply(&mut self, change: &Change) -> Result<(), SceneError> {
        self.graph.apply(change)?;
        self.revision = Stamp::fresh();
        Ok(())
    }

    /// Sends listeners these changes to the graph, and the difference between `selection_before` and the selection.
    pub(crate) fn notify_listeners(&mut self, changes: &ChangeBatch, selection_before: &Selection) {
        self.selection_revision += u64::from(self.selection != *selection_before);
        if self.listeners.is_listening() {
            self.listeners.notify(changes);
            self.listeners
                .notify(&Arc::new(self.selection.change_since(selection_before).into_iter().collect()));
        }
    }

    /// Applies changes that cannot fail, since they were recorded from the same state.
    pub(crate) fn apply_recorded(&mut self, changes: impl IntoIterator<Item: Borrow<Change>>) {
        for change in changes {
            self.apply(change.borrow()).expect("a recorded change fits the state that it was recorded in");
        }
    }

    /// Applies recorded changes, restores the selection that goes with them, and notifies listeners. Undo and redo use
    /// this.
    pub(crate) fn restore_state(&mut self, changes: &ChangeBatch, selection: &Selection) {
        self.apply_recorded(&**changes);
        let before = std::mem::replace(&mut self.selection, selection.clone());
        self.notify_listeners(changes, &before);
        SelectionHistory::record_replacement(self, &before);
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("nodes", &self.graph.nodes.len())
            .field("links", &self.graph.links.len())
            .field("selected", &self.selection.len())
            .finish_non_exhaustive()
    }
}
