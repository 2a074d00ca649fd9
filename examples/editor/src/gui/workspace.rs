use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use pleach::{Document, Edit, Instance, NodeId, Revision, Scene, SceneError, Scope};

use super::sharing::Sharing;
use crate::common::messages::printable;

/// The open document, and the scope in which the user edits it.
pub(crate) struct Workspace {
    pub(crate) document: Document,
    pub(crate) scope: Scope,
    /// The warnings about the document or the user's last action, until the editor has shown them.
    pub(crate) warnings: Vec<String>,
    sharing: Option<((Revision, Scope), Arc<Sharing>)>,
}

impl Workspace {
    pub(crate) fn new(document: Document) -> Self {
        Self { document, scope: Scope::AllUses, warnings: Vec::new(), sharing: None }
    }

    pub(crate) fn scene(&self) -> &Scene {
        self.document.scene()
    }

    pub(crate) fn active(&self) -> Option<Instance> {
        self.scene().selection().active().cloned()
    }

    /// What an edit of the selection would change.
    pub(crate) fn sharing(&mut self) -> Arc<Sharing> {
        let state = (self.scene().revision(), self.scope);
        // A drag changes the scene in every frame, but not what it moves.
        self.sharing.take_if(|(known, _)| *known != state && !self.document.has_gesture());
        let find = || Sharing::of_selection(self.document.scene(), self.scope).unwrap_or_default();
        Arc::clone(&self.sharing.get_or_insert_with(|| (state, find().into())).1)
    }

    pub(crate) fn file(&self) -> Option<PathBuf> {
        self.document.path().or_else(|| self.document.source())
    }

    pub(crate) fn is_saved_at(&self, path: &Path) -> bool {
        self.document
            .path()
            .is_some_and(|own| own == path || dunce::canonicalize(path).is_ok_and(|path| path == own))
    }

    /// Whether the document was imported from this file.
    pub(crate) fn is_read_from(&self, path: &Path) -> bool {
        self.document.source().is_some_and(|source| same_file::is_same_file(source, path).unwrap_or(false))
    }

    pub(crate) fn name(&self) -> String {
        self.file().map_or("Untitled".into(), |file| display_name(&file))
    }

    /// Makes an edit as one undo step, in the scope that the user has chosen.
    pub(crate) fn edit<T>(
        &mut self,
        name: &str,
        edit: impl FnOnce(&mut Edit<'_>, Scope) -> Result<T, SceneError>,
    ) -> Result<T> {
        Ok(self.document.transaction(name, |transaction| edit(transaction, self.scope))?)
    }

    /// Edits an item's node, which is first made unique if the scope asks for that.
    pub(crate) fn edit_node(
        &mut self,
        item: &Instance,
        name: &str,
        change: impl Fn(&mut Edit<'_>, NodeId) -> Result<(), SceneError>,
    ) -> Result<()> {
        self.edit(name, |edit, scope| {
            edit.scoped_nodes([item], scope)?.into_iter().try_for_each(|node| change(edit, node))
        })
    }

    /// Adds a new node to the root, and selects it.
    pub(crate) fn add(
        &mut self,
        name: &str,
        transform: pleach::glam::DAffine3,
        make: impl FnOnce(&mut Edit<'_>) -> Result<NodeId, SceneError>,
    ) -> Result<()> {
        self.edit(name, |edit, _| {
            let node = make(edit)?;
            let link = edit.add_child(edit.root(), node, transform)?;
            let added = edit.instance([link])?;
            edit.selection_mut().set([added])
        })
    }

    /// Hiding affects only these instances. Showing also shows their ancestors, links and nodes, any of which could
    /// hide them.
    pub(crate) fn set_visible(&mut self, instances: &[Instance], is_visible: bool) -> Result<()> {
        self.edit(if is_visible { "Show" } else { "Hide" }, |edit, _| {
            if !is_visible {
                return edit.set_visible(instances, false);
            }
            let ancestors = || {
                instances.iter().flat_map(Instance::ancestors).filter(|instance| instance.link().is_some())
            };
            edit.set_visible(ancestors().map(Instance::node), true)?;
            edit.set_visible(ancestors().filter_map(Instance::link), true)?;
            edit.set_visible(ancestors(), true)
        })
    }

    /// Moves instances into `onto` if that is a group, or else into its parent.
    pub(crate) fn reparent(&mut self, instances: &[Instance], onto: &Instance) -> Result<()> {
        let part_count = |scene: &Scene| scene.counts(scene.root()).map(|counts| counts.placed_parts);
        let group = self.group_at(onto);
        let before = part_count(self.scene())?;
        self.edit("Reparent", |edit, scope| {
            let moved = edit.reparent(instances, &group, scope)?;
            edit.selection_mut().set(moved)
        })?;
        let after = part_count(self.scene())?;
        self.warnings.extend((after != before).then(|| {
            format!(
                "That has changed all uses of a shared group, and so the number of parts from {before} to {after}. \
                 To move just this instance, undo and press U."
            )
        }));
        Ok(())
    }

    pub(crate) fn group_at(&self, instance: &Instance) -> Instance {
        let is_group = self.scene().node(instance.node()).is_ok_and(|node| node.is_group());
        instance.parent().filter(|_| !is_group).unwrap_or(instance).clone()
    }

    /// A node with several uses keeps its name, and this use gets a name of its own.
    pub(crate) fn rename(&mut self, instance: &Instance, name: &str) -> Result<()> {
        self.edit("Rename", |edit, scope| {
            let is_named_by_node = edit.uses(instance.node())?.map(|(_, link)| link.name()).eq([""]);
            if is_named_by_node {
                for node in edit.scoped_nodes([instance], scope)? {
                    edit.rename_node(node, name)?;
                }
            } else {
                for link in edit.scoped_links([instance], scope)? {
                    edit.rename_link(link, name)?;
                }
            }
            Ok(())
        })
    }

    pub(crate) fn label(&self, instance: &Instance) -> &str {
        instance.link().and_then(|link| self.scene().name_of(link).ok()).unwrap_or("The whole model")
    }
}

pub(crate) fn display_name(file: &Path) -> String {
    printable(&file.file_name().unwrap_or(file.as_os_str()).to_string_lossy())
}
