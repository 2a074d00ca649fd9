//! Changing the hierarchy.

use pleach::interop::{Result, guarded};
use pleach::{Duplicate, Scene, Scope};
use pyo3::prelude::*;

use super::Edit;
use crate::error::OrRaise;
use crate::handles::{Document, Instance, Owned};
use crate::values::Any;
use crate::values::names::named;
use crate::values::objects;

type Items = Vec<pleach::Instance>;

impl Edit {
    fn restructure(
        &self,
        instances: &Any<'_>,
        scope: &str,
        change: impl FnOnce(&mut pleach::Edit<'_>, Items, Scope) -> Result<Items> + Send,
    ) -> PyResult<Vec<Instance>> {
        let (py, all, scope) = (instances.py(), objects::instances(self, instances)?, named(scope)?);
        Ok(self.instances_of(py, self.edit(py, |edit| change(edit, all, scope))?))
    }

    fn bring_in<T: Send>(
        &self,
        py: Python<'_>,
        source: &Document,
        parent: Option<&Instance>,
        bring: impl FnOnce(&mut pleach::Edit<'_>, &Scene, &pleach::Instance) -> Result<T> + Send,
    ) -> PyResult<T> {
        let parent = parent.map(|own| self.own(own).map(|own| own.inner.clone())).transpose()?;
        // The library takes the two documents in an order of its own, so neither is held before.
        let edit = |edit: &mut pleach::Edit<'_>, scene: &Scene| {
            bring(edit, scene, &parent.unwrap_or(edit.root_instance()))
        };
        py.detach(|| guarded(|| self.transaction.edit_from(&source.shared, edit))).or_raise()
    }
}

#[pymethods]
impl Edit {
    /// Deletes instances, and each node that loses its last use.
    #[pyo3(signature = (instances, *, scope="this_instance"))]
    fn delete(&self, instances: &Any<'_>, scope: &str) -> PyResult<()> {
        self.restructure(instances, scope, |edit, all, scope| {
            Ok(edit.delete(all, scope).map(|()| Vec::new())?)
        })
        .map(drop)
    }

    /// Adds another use of each instance's node, in the same place. With `copy`, it adds a copy of the node.
    #[pyo3(signature = (instances, *, copy=false, scope="this_instance"))]
    fn duplicate(&self, instances: &Any<'_>, copy: bool, scope: &str) -> PyResult<Vec<Instance>> {
        let kind = if copy { Duplicate::Copy } else { Duplicate::NewUse };
        self.restructure(instances, scope, |edit, all, scope| Ok(edit.duplicate(all, kind, scope)?))
    }

    /// Puts instances into a new group, and returns that. Nothing moves.
    #[pyo3(signature = (instances, name, *, scope="this_instance"))]
    fn group(&self, instances: &Any<'_>, name: &str, scope: &str) -> PyResult<Instance> {
        Ok(self
            .restructure(instances, scope, |edit, all, scope| Ok(vec![edit.group(all, name, scope)?]))?
            .remove(0))
    }

    /// Replaces groups by their children, and returns those. Nothing moves.
    #[pyo3(signature = (groups, *, scope="this_instance"))]
    fn ungroup(&self, groups: &Any<'_>, scope: &str) -> PyResult<Vec<Instance>> {
        self.restructure(groups, scope, |edit, all, scope| Ok(edit.ungroup(all, scope)?))
    }

    /// Puts instances into another group. Nothing moves.
    #[pyo3(signature = (instances, parent, *, scope="this_instance"))]
    fn reparent(&self, instances: &Any<'_>, parent: &Instance, scope: &str) -> PyResult<()> {
        let parent = &self.own(parent)?.inner;
        self.restructure(instances, scope, |edit, all, scope| Ok(edit.reparent(all, parent, scope)?))
            .map(drop)
    }

    /// Puts instances before a sibling, or else last.
    #[pyo3(signature = (instances, before=None, *, scope="this_instance"))]
    fn reorder(&self, instances: &Any<'_>, before: Option<&Instance>, scope: &str) -> PyResult<()> {
        let before = before.map(|own| self.own(own).map(|own| &own.inner)).transpose()?;
        self.restructure(instances, scope, |edit, all, scope| {
            Ok(edit.reorder(all, before, scope).map(|()| Vec::new())?)
        })
        .map(drop)
    }

    /// Gives each instance a node of its own, so that edits of `instance.node` change it alone. Meshes stay shared.
    fn make_unique(&self, instances: &Any<'_>) -> PyResult<()> {
        self.restructure(instances, "this_instance", |edit, all, _| Ok(edit.make_unique(all)?)).map(drop)
    }

    /// Adds all of another document as one new group, converted to this document's unit and up axis.
    #[pyo3(signature = (source, parent=None, *, scope="this_instance"))]
    fn insert(
        &self,
        py: Python<'_>,
        source: &Document,
        parent: Option<&Instance>,
        scope: &str,
    ) -> PyResult<Instance> {
        let scope = named(scope)?;
        Ok(self.instance_of(
            py,
            self.bring_in(py, source, parent, |edit, scene, parent| Ok(edit.insert(scene, parent, scope)?))?,
        ))
    }

    /// Adds the top-level instances of another document, such as one from `Document.copy`.
    #[pyo3(signature = (source, parent=None, *, scope="this_instance"))]
    fn paste(
        &self,
        py: Python<'_>,
        source: &Document,
        parent: Option<&Instance>,
        scope: &str,
    ) -> PyResult<Vec<Instance>> {
        let scope = named(scope)?;
        Ok(self.instances_of(
            py,
            self.bring_in(py, source, parent, |edit, scene, parent| Ok(edit.paste(scene, parent, scope)?))?,
        ))
    }

    /// Removes the nodes that are not placed, and the materials that are not used.
    fn purge(&self, py: Python<'_>) -> PyResult<()> {
        self.edit(py, |edit| Ok(edit.purge()?))
    }
}
