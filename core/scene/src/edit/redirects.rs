//! Takes overrides, attributes and references along when instances get other paths.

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
    /// Adds a link with the attributes of another.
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

    /// Call it while both the old and the new links are there. Longer redirects must come first.
    pub(super) fn redirect(&mut self, redirects: Arc<[Redirect]>) -> Result<(), SceneError> {
        self.apply(Change::Redirected { redirects: Arc::clone(&redirects) })?;
        for redirect @ Redirect { from, to } in &*redirects {
            for path in self.graph.side_tables.annotated_through.candidates(from) {
                if let Some(moved) = redirect.apply(&path) {
                    self.copy_annotations(&path, &moved)?;
                    self.clear_annotations(path)?;
                }
            }
            // Groups along the old links have a say too. They keep it for their other uses.
            for start in 1..from.len() {
                let new_start = if start + 1 == from.len() { &to[to.len() - 1..] } else { to };
                let paths: Vec<_> =
                    self.graph.side_tables.annotated_starting_with(&from[start..]).cloned().collect();
                for path in paths {
                    self.copy_annotations(
                        &path,
                        &LinkPath::joined(&[new_start, &path[from.len() - start..]]),
                    )?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn copy_annotations(&mut self, from: &LinkPath, to: &LinkPath) -> Result<(), SceneError> {
        self.absorb(self.graph.annotation_additions(from, to))
    }

    /// Done once for a whole edit, since one value may refer to thousands of the instances that it moves.
    pub(super) fn update_refs(&mut self, savepoint: &Savepoint) -> Result<(), SceneError> {
        let mut referrers = BTreeSet::new();
        for change in self.transaction.since(savepoint) {
            let Change::Redirected { redirects } = change else { continue };
            let through = &self.graph.side_tables.referring_through;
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
        value.with_refs(&mut |to| to.rerouted(|path| self.graph.forwarding.follow(path)))
    }
}
