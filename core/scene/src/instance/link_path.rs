use std::borrow::Borrow;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Instance;
use crate::model::LinkId;

/// The most links on any path through the graph.
pub(crate) const MAX_DEPTH: usize = 1024;

/// A path down through the graph, as link ids. A document stores an instance in this form.
///
/// [`Scene::instance`](crate::Scene::instance) turns a path that starts at the root back into an [`Instance`].
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LinkPath(Arc<[LinkId]>);

impl LinkPath {
    pub(crate) fn joined(parts: &[&[LinkId]]) -> Self {
        Self(parts.concat().into())
    }
}

impl Deref for LinkPath {
    type Target = [LinkId];

    fn deref(&self) -> &[LinkId] {
        &self.0
    }
}

impl Borrow<[LinkId]> for LinkPath {
    fn borrow(&self) -> &[LinkId] {
        self
    }
}

impl From<&[LinkId]> for LinkPath {
    fn from(links: &[LinkId]) -> Self {
        Self(links.into())
    }
}

impl From<&Instance> for LinkPath {
    fn from(instance: &Instance) -> Self {
        Self(instance.links().into())
    }
}

impl FromIterator<LinkId> for LinkPath {
    fn from_iter<I: IntoIterator<Item = LinkId>>(links: I) -> Self {
        Self(links.into_iter().collect())
    }
}
