//! Moves overrides, attributes and references to the new paths of instances whose paths change.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Edit;
use super::transaction::Savepoint;
use crate::attribute::Value;
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Holder, LinkPath, Redirect};
use crate::model::{Link, LinkId};

impl Edit<'_> {
    /// Adds a link with the attributes of the link `of`.
    pub(super) fn copy_link(
        &mut self,
        of: LinkId,
        link: Link,
        next: Option<LinkId>,
    ) -> Result<LinkId, SceneError> {
        let id = self.add_link(link, next)?;
        self.copy_attributes(&Holder::Link(of), Holder::Link(id))?;
        Ok(id)
    }

    /// Records the redirects, and moves overrides and attributes to the new paths. Both the old and the new links must
    /// be in the graph, and longer redirects must come first.
    pub(super) fn redirect(&mut self, redirects: Arc<[Redirect]>) -> Result<(), SceneError> {
        self.apply(Change::Redirected { redirects: Arc::clone(&redirects) })?;
        for redirect @ Redirect { from, to } in &*redirects {
            for path in self.graph.side_tables.paths_by_link.candidates(from) {
                if let Some(moved) = redirect.apply(&path) {
                    self.copy_instance_data(&path, &moved)?;
                    self.clear_instance_data(path)?;
                }
            }
            // Groups along the old links may have overrides and attributes for these instances too. Those are copied,
            // not moved, since the groups' other uses keep them.
            for start in 1..from.len() {
                let new_start = if start + 1 == from.len() { &to[to.len() - 1..] } else { to };
                let paths: Vec<_> =
                    self.graph.side_tables.paths_starting_with(&from[start..]).cloned().collect();
                for path in paths {
                    self.copy_instance_data(
                        &path,
                        &LinkPath::joined(&[new_start, &path[from.len() - start..]]),
                    )?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn copy_instance_data(&mut self, from: &LinkPath, to: &LinkPath) -> Result<(), SceneError> {
        self.apply_additions(self.graph.instance_data_additions(from, to))
    }

    /// Updates the references to redirected instances. This runs once for a whole edit, since one value may refer to
    /// thousands of the instances that the edit moves.
    pub(super) fn update_refs(&mut self, savepoint: &Savepoint) -> Result<(), SceneError> {
        let mut referrers = BTreeSet::new();
        for change in self.transaction.since(savepoint) {
            let Change::Redirected { redirects } = change else { continue };
            let through = &self.graph.side_tables.refs_by_link;
            referrers.extend(redirects.iter().flat_map(|redirect| through.candidates(&redirect.from)));
        }
        for (holder, key) in referrers {
            let value =
                self.graph.side_tables.attribute(&holder, &key).map(|old| self.with_refs_followed(old));
            self.put_attribute(holder, key, value.map(Arc::new))?;
        }
        Ok(())
    }

    pub(super) fn with_refs_followed(&self, value: &Value) -> Value {
        value.map_refs(&mut |to| to.map_path(|path| self.graph.redirects.follow(path)))
    }
}
