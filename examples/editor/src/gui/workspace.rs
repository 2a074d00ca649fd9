use std::path::{Path, PathBuf};

use anyhow::Result;
use pleach::{Document, Edit, Instance, Scene, SceneError, Scope};

use crate::common::messages::printable;

/// The open document, and the scope in which the user edits it.
pub(crate) struct Workspace {
    pub(crate) document: Document,
    pub(crate) scope: Scope,
    /// A warning about the user's last action, until the editor has shown it.
    pub(crate) warning: Option<String>,
}

impl Workspace {
    pub(crate) fn new(document: Document) -> Self {
        Self { document, scope: Scope::AllUses, warning: None }
    }

    pub(crate) fn scene(&self) -> &Scene {
        self.document.scene()
    }

    pub(crate) fn active(&self) -> Option<Instance> {
        self.scene().selection().active().cloned()
    }

    pub(crate) fn file(&self) -> Option<PathBuf> {
        self.document.path().or_else(|| self.document.source())
    }

    pub(crate) fn is_saved_at(&self, path: &Path) -> bool {
        self.document
            .path()
            .is_some_and(|own| own == path || dunce::canonicalize(path).is_ok_and(|path| path == own))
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
        self.warning = (after != before).then(|| {
            format!(
                "That has changed all uses of a shared group, and so the number of parts from {before} to {after}. \
                 To move just this instance, undo and press U."
            )
        });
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
