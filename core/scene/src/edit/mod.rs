//! The editing API. This file has the edits that take nodes and links by id, and the other files build on those.

mod annotations;
mod attributes;
mod bodies;
mod copy_paste;
mod duplicate;
mod grouping;
mod looks;
mod pose;
mod redirects;
mod removal;
mod renumbering;
mod scope;
mod transaction;

use std::num::NonZeroU64;
use std::ops::Deref;

use pleach_geometry::Camera;
use pleach_geometry::glam::DAffine3;

use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Holder, Instance};
use crate::model::{
    Body, Content, Light, Link, LinkId, Node, NodeId, Role, SavedView, SavedViewId, Unit, UpAxis,
};
use crate::scene::{Scene, Selection, SelectionMut};

pub use duplicate::Duplicate;
pub use pose::Space;
pub use scope::Scope;
pub(crate) use transaction::Transaction;

/// Writes to a scene, inside [`Document::transaction`](crate::Document::transaction) or [`Scene::edit`].
///
/// An `Edit` dereferences to the [`Scene`], which shows its writes at once. Each call is atomic: it succeeds or changes
/// nothing. A change to a node or a link affects all of its instances, and a call that takes instances also takes a
/// [`Scope`]. An edit [follows](Scene::follow) any instance whose path has changed since the handle was made.
///
/// ```
/// use pleach::{Document, Duplicate, Scope};
///
/// let mut document = Document::new(pleach::sample::car());
/// document.transaction("Add an axle", |edit| {
///     let axles = edit.duplicate([edit.find("/Rear axle")?], Duplicate::NewUse, Scope::AllUses)?;
///     // The edit sees its own writes.
///     assert_eq!(edit.instance_count(axles[0].node())?, 3);
///     edit.selection_mut().set(axles)
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Edit<'a> {
    pub(crate) transaction: Transaction<'a>,
}

impl Scene {
    /// Edits the scene without history, as an importer or an augmentation does.
    ///
    /// Each call on the [`Edit`] is atomic, but an error does not roll back the calls before it.
    /// [`Document::transaction`](crate::Document::transaction) does roll them back.
    pub fn edit<T>(
        &mut self,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, SceneError>,
    ) -> Result<T, SceneError> {
        self.try_edit(edit)
    }

    /// An [`edit`](Self::edit) that can fail with an error of the application's own.
    pub fn try_edit<T, E>(&mut self, edit: impl FnOnce(&mut Edit<'_>) -> Result<T, E>) -> Result<T, E> {
        edit(&mut Edit { transaction: Transaction::without_history(self) })
    }
}

impl Deref for Edit<'_> {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        self.transaction.scene
    }
}

/// # Nodes and links
impl Edit<'_> {
    /// Makes an empty group. Like every new node, it appears once [`add_child`](Self::add_child) places it.
    pub fn add_group(&mut self, name: impl Into<String>) -> Result<NodeId, SceneError> {
        self.add_content(name.into(), Content::Group)
    }

    /// Makes a part.
    pub fn add_part(
        &mut self,
        name: impl Into<String>,
        bodies: impl IntoIterator<Item = Body>,
    ) -> Result<NodeId, SceneError> {
        let mut part = Node::new(name.into(), Content::Part(Vec::new()));
        part.set_bodies(bodies.into_iter().collect());
        self.add_node(part)
    }

    /// Makes a camera node.
    pub fn add_camera(&mut self, name: impl Into<String>, camera: Camera) -> Result<NodeId, SceneError> {
        self.add_content(name.into(), Content::Camera(camera))
    }

    /// Makes a light node.
    pub fn add_light(&mut self, name: impl Into<String>, light: Light) -> Result<NodeId, SceneError> {
        self.add_content(name.into(), Content::Light(light))
    }

    /// Replaces the camera of a camera node.
    pub fn set_camera(&mut self, id: NodeId, camera: Camera) -> Result<(), SceneError> {
        self.set_content(id, Content::Camera(camera))
    }

    /// Replaces the light of a light node.
    pub fn set_light(&mut self, id: NodeId, light: Light) -> Result<(), SceneError> {
        self.set_content(id, Content::Light(light))
    }

    fn set_content(&mut self, id: NodeId, content: Content) -> Result<(), SceneError> {
        let is_alike = std::mem::discriminant(self.node(id)?.content()) == std::mem::discriminant(&content);
        pleach_geometry::require(is_alike, "a node's new content", "of the node's own kind")?;
        self.change_node(id, |node| node.content = content)
    }

    /// Corrects what the scene's numbers measure. The numbers stay, so a part of 10 mm becomes one of 10 in.
    pub fn set_unit(&mut self, unit: impl Into<Option<Unit>>) -> Result<(), SceneError> {
        self.set_conventions((unit.into(), self.up_axis()))
    }

    /// Corrects which axis points up. The coordinates stay, so views and exports show the model turned.
    pub fn set_up_axis(&mut self, up_axis: UpAxis) -> Result<(), SceneError> {
        self.set_conventions((self.unit(), up_axis))
    }

    fn set_conventions(&mut self, after: (Option<Unit>, UpAxis)) -> Result<(), SceneError> {
        let before = (self.unit(), self.up_axis());
        if before == after { Ok(()) } else { self.apply(Change::ConventionsChanged { before, after }) }
    }

    /// Renames a node.
    pub fn rename_node(&mut self, id: NodeId, name: impl Into<String>) -> Result<(), SceneError> {
        self.change_node(id, |node| node.name = name.into())
    }

    /// Places `child` in `group`, after its other children. Placing a node a second time shares the node.
    pub fn add_child(
        &mut self,
        group: NodeId,
        child: NodeId,
        transform: DAffine3,
    ) -> Result<LinkId, SceneError> {
        self.add_link(Link::new(group, child, transform), None)
    }

    /// Renames a link, which is one use of a node.
    pub fn rename_link(&mut self, id: LinkId, name: impl Into<String>) -> Result<(), SceneError> {
        self.change_link(id, |link| link.change_properties(|properties| properties.name = name.into()))
    }

    /// Renames an instance: its link, or the node of the root.
    pub fn rename(
        &mut self,
        instance: &Instance,
        name: impl Into<String>,
        scope: Scope,
    ) -> Result<(), SceneError> {
        if self.follow(instance)?.link().is_none() {
            return self.rename_node(self.root(), name);
        }
        self.atomically(|edit| {
            let (_, link) = edit.scoped_parent_and_link(instance, scope)?;
            edit.rename_link(link, name)
        })
    }

    /// Sets a link's transform, which places the child in the space of the parent.
    pub fn set_transform(&mut self, id: LinkId, transform: DAffine3) -> Result<(), SceneError> {
        self.change_link(id, |link| link.transform = transform)
    }

    /// Sets the layer mask of links. The mask has one bit for each layer.
    pub fn set_layers(
        &mut self,
        links: impl IntoIterator<Item = LinkId>,
        layers: u64,
    ) -> Result<(), SceneError> {
        self.atomically(|edit| {
            links.into_iter().try_for_each(|id| {
                edit.change_link(id, |link| link.change_properties(|properties| properties.layers = layers))
            })
        })
    }

    /// Sets the role of links.
    pub fn set_role(
        &mut self,
        links: impl IntoIterator<Item = LinkId>,
        role: Role,
    ) -> Result<(), SceneError> {
        self.atomically(|edit| {
            links.into_iter().try_for_each(|id| {
                edit.change_link(id, |link| link.change_properties(|properties| properties.role = role))
            })
        })
    }

    /// Adds a saved view to the document.
    pub fn add_saved_view(&mut self, view: SavedView) -> Result<SavedViewId, SceneError> {
        let id = SavedViewId(self.new_id());
        self.apply(Change::SavedViewChanged { id, before: None, after: Some(view.into()) })?;
        Ok(id)
    }

    /// Replaces a saved view.
    pub fn set_saved_view(&mut self, id: SavedViewId, view: SavedView) -> Result<(), SceneError> {
        let Some((before, after)) = changed(self.saved_view(id)?, |old| *old = view) else { return Ok(()) };
        self.apply(Change::SavedViewChanged { id, before: Some(before), after: Some(after) })
    }

    /// Removes a saved view.
    pub fn remove_saved_view(&mut self, id: SavedViewId) -> Result<(), SceneError> {
        let before = Some(self.saved_view(id)?.clone().into());
        self.clear_attributes(&Holder::SavedView(id))?;
        self.apply(Change::SavedViewChanged { id, before, after: None })
    }

    /// The current selection. Unlike [`Scene::selection`], this returns an owned value, which can be passed to an edit.
    pub fn selection(&self) -> Selection {
        self.selection.clone()
    }

    /// The instance of the root. Unlike [`Scene::root_instance`], this returns an owned value, which can be passed to
    /// an edit.
    pub fn root_instance(&self) -> Instance {
        self.root_instance.clone()
    }

    /// Gives access to change the selection, as part of this edit.
    pub fn selection_mut(&mut self) -> SelectionMut<'_> {
        self.transaction.selection_mut()
    }

    /// Runs an edit of many changes, and rolls all of them back on an error. Afterward, references and the selection
    /// follow the instances that the edit moved.
    fn atomically<T>(
        &mut self,
        edit: impl FnOnce(&mut Self) -> Result<T, SceneError>,
    ) -> Result<T, SceneError> {
        let savepoint = self.transaction.savepoint();
        let outcome = edit(self).and_then(|value| self.update_refs(&savepoint).map(|()| value));
        self.transaction.release(savepoint, outcome.is_ok());
        self.transaction.update_selection();
        outcome
    }

    fn apply(&mut self, mut change: Change) -> Result<(), SceneError> {
        // Adding zero turns −0 into 0, so that a drag that comes back to its start leaves the transform bit for bit the
        // same.
        let clear_negative_zeros = |link: &mut Link| {
            link.transform =
                DAffine3::from_cols_array(&link.transform.to_cols_array().map(|entry| entry + 0.0))
        };
        match &mut change {
            Change::LinkAdded { link, .. } => clear_negative_zeros(link),
            Change::LinkChanged { after, .. } => clear_negative_zeros(after),
            _ => {}
        }
        self.transaction.apply(change)
    }

    fn new_id(&mut self) -> NonZeroU64 {
        self.transaction.scene.ids.next()
    }

    fn add_content(&mut self, name: String, content: Content) -> Result<NodeId, SceneError> {
        self.add_node(Node::new(name, content))
    }

    fn add_node(&mut self, node: Node) -> Result<NodeId, SceneError> {
        let id = NodeId(self.new_id());
        self.apply(Change::NodeAdded { id, node })?;
        Ok(id)
    }

    fn add_link(&mut self, link: Link, next: Option<LinkId>) -> Result<LinkId, SceneError> {
        let id = LinkId(self.new_id());
        self.apply(Change::LinkAdded { id, link, next })?;
        Ok(id)
    }

    pub(crate) fn change_node(
        &mut self,
        id: NodeId,
        change: impl FnOnce(&mut Node),
    ) -> Result<(), SceneError> {
        let Some((before, after)) = changed(self.node(id)?, change) else { return Ok(()) };
        self.apply(Change::NodeChanged { id, before, after })
    }

    fn change_link(&mut self, id: LinkId, change: impl FnOnce(&mut Link)) -> Result<(), SceneError> {
        let Some((before, after)) = changed(self.link(id)?, change) else { return Ok(()) };
        self.apply(Change::LinkChanged { id, before, after })
    }
}

/// The value before and after the change, unless they are the same.
fn changed<T: Clone + PartialEq>(before: &T, change: impl FnOnce(&mut T)) -> Option<(Box<T>, Box<T>)> {
    let mut after = before.clone();
    change(&mut after);
    (*before != after).then(|| (before.clone().into(), after.into()))
}
