use std::ops::Deref;
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Camera, Material};

use crate::transaction::Transaction;
use crate::{
    Body, Change, Content, Light, Link, LinkId, MaterialId, Node, NodeId, Scene, SceneError, SelectionMut,
};

/// Writes to a scene, inside [`Document::transaction`](crate::Document::transaction) or [`Scene::edit`].
///
/// It dereferences to the [`Scene`], which shows its writes at once. A change to a node or a link is a change
/// to all of its instances.
#[derive(Debug)]
pub struct Edit<'a> {
    pub(crate) transaction: Transaction<'a>,
}

impl Deref for Edit<'_> {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        self.transaction.scene
    }
}

impl Edit<'_> {
    /// Makes an empty group. Like every new node, it appears once [`add_child`](Self::add_child) places it.
    pub fn add_group(&mut self, name: impl Into<String>) -> Result<NodeId, SceneError> {
        self.add_node(name.into(), Content::Group)
    }

    /// Makes a part.
    pub fn add_part(
        &mut self,
        name: impl Into<String>,
        bodies: impl IntoIterator<Item = Body>,
    ) -> Result<NodeId, SceneError> {
        self.add_node(name.into(), Content::Part(bodies.into_iter().collect()))
    }

    /// Makes a camera node.
    pub fn add_camera(&mut self, name: impl Into<String>, camera: Camera) -> Result<NodeId, SceneError> {
        self.add_node(name.into(), Content::Camera(camera))
    }

    /// Makes a light node.
    pub fn add_light(&mut self, name: impl Into<String>, light: Light) -> Result<NodeId, SceneError> {
        self.add_node(name.into(), Content::Light(light))
    }

    /// Removes a node and every link to and from it. Its children stay in the scene, placed or not.
    pub fn remove_node(&mut self, id: NodeId) -> Result<(), SceneError> {
        if id == self.root() {
            return Err(SceneError::RootIsFixed);
        }
        let links: Vec<_> = self.uses(id)?.chain(self.children(id)?).map(|(link, _)| link).collect();
        links.into_iter().try_for_each(|link| self.remove_link(link))?;
        self.transaction.apply(Change::NodeRemoved { id, node: self.node(id)?.clone() })
    }

    /// Renames a node.
    pub fn rename_node(&mut self, id: NodeId, name: impl Into<String>) -> Result<(), SceneError> {
        self.change_node(id, |node| node.name = name.into())
    }

    /// Replaces the bodies of a part.
    pub fn set_bodies(
        &mut self,
        part: NodeId,
        bodies: impl IntoIterator<Item = Body>,
    ) -> Result<(), SceneError> {
        if !self.node(part)?.is_part() {
            return Err(SceneError::NotAPart(part));
        }
        self.change_node(part, |node| node.content = Content::Part(bodies.into_iter().collect()))
    }

    /// Places `child` in `group`, after its other children. Placing a node again shares it.
    pub fn add_child(
        &mut self,
        group: NodeId,
        child: NodeId,
        transform: DAffine3,
    ) -> Result<LinkId, SceneError> {
        let id = LinkId(self.transaction.scene.ids.next());
        let link =
            Link { parent: group, child, transform, name: String::new(), visible: true, material: None };
        self.transaction.apply(Change::LinkAdded { id, link, next: None })?;
        Ok(id)
    }

    /// Removes a link. Its child stays in the scene, and its instances leave the selection when the edit ends.
    pub fn remove_link(&mut self, id: LinkId) -> Result<(), SceneError> {
        let links = &self.graph.links;
        let entry = &links[self.graph.link_key(id)?];
        let change =
            Change::LinkRemoved { id, link: entry.link.clone(), next: entry.next.map(|next| links[next].id) };
        self.transaction.apply(change)
    }

    /// Names one use of a node.
    pub fn rename_link(&mut self, id: LinkId, name: impl Into<String>) -> Result<(), SceneError> {
        self.change_link(id, |link| link.name = name.into())
    }

    /// Sets where a link places its child, in the space of its parent.
    pub fn set_transform(&mut self, id: LinkId, transform: DAffine3) -> Result<(), SceneError> {
        self.change_link(id, |link| link.transform = transform)
    }

    /// Shows or hides what a link places.
    pub fn set_visible(&mut self, id: LinkId, visible: bool) -> Result<(), SceneError> {
        self.change_link(id, |link| link.visible = visible)
    }

    /// Assigns a material to everything that a link places, or with `None` gives it back its own.
    pub fn assign_material(
        &mut self,
        id: LinkId,
        material: impl Into<Option<MaterialId>>,
    ) -> Result<(), SceneError> {
        self.change_link(id, |link| link.material = material.into())
    }

    /// Adds a material for bodies and links to use.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId, SceneError> {
        let id = MaterialId(self.transaction.scene.ids.next());
        self.transaction.apply(Change::MaterialAdded { id, material: Arc::new(material) })?;
        Ok(id)
    }

    /// Replaces a material wherever it is used.
    pub fn set_material(&mut self, id: MaterialId, material: Material) -> Result<(), SceneError> {
        let before = Arc::clone(self.material(id)?);
        if *before == material {
            return Ok(());
        }
        self.transaction.apply(Change::MaterialChanged { id, before, after: Arc::new(material) })
    }

    /// Changes what is selected, as part of this edit.
    pub fn selection_mut(&mut self) -> SelectionMut<'_> {
        self.transaction.scene.selection_mut()
    }

    fn add_node(&mut self, name: String, content: Content) -> Result<NodeId, SceneError> {
        let id = NodeId(self.transaction.scene.ids.next());
        self.transaction.apply(Change::NodeAdded { id, node: Node { name, content } })?;
        Ok(id)
    }

    fn change_node(&mut self, id: NodeId, change: impl FnOnce(&mut Node)) -> Result<(), SceneError> {
        let Some((before, after)) = changed(self.node(id)?, change) else { return Ok(()) };
        self.transaction.apply(Change::NodeChanged { id, before, after })
    }

    fn change_link(&mut self, id: LinkId, change: impl FnOnce(&mut Link)) -> Result<(), SceneError> {
        let Some((before, after)) = changed(self.link(id)?, change) else { return Ok(()) };
        self.transaction.apply(Change::LinkChanged { id, before, after })
    }
}

/// The value before and after the change, unless they are the same.
fn changed<T: Clone + PartialEq>(before: &T, change: impl FnOnce(&mut T)) -> Option<(T, T)> {
    let mut after = before.clone();
    change(&mut after);
    (*before != after).then(|| (before.clone(), after))
}
