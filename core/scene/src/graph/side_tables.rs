//! Overrides and attributes, and an index of the links that they mention.
//!
//! A path's first link determines the group at which the path starts, so the overrides of all groups share one map. The
//! map is sorted, and so works as a trie: paths with the same prefix are adjacent.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Included, Unbounded};
use std::sync::Arc;

use pleach_geometry::SubshapeKind;
use rustc_hash::FxHashMap;

use crate::attribute::{Ref, Value};
use crate::instance::{Holder, LinkPath};
use crate::model::{LinkId, NodeId, Override, Subshape};

type Attributes = BTreeMap<Arc<str>, Arc<Value>>;

#[derive(Clone, Default)]
pub(crate) struct SideTables {
    pub(crate) overrides: BTreeMap<LinkPath, Override>,
    attributes: BTreeMap<Holder, Attributes>,
    /// The paths that have an override or an attribute.
    paths: BTreeSet<LinkPath>,
    pub(crate) paths_by_link: ByLink<LinkPath>,
    /// For each link, the attributes that refer to an instance whose path contains it. The link may have been removed
    /// since.
    pub(crate) refs_by_link: ByLink<(Holder, Arc<str>)>,
}

/// A set for each link.
#[derive(Clone)]
pub(crate) struct ByLink<T>(FxHashMap<LinkId, BTreeSet<T>>);

impl SideTables {
    pub(crate) fn override_of(&self, path: &[LinkId]) -> Override {
        self.overrides.get(path).copied().unwrap_or_default()
    }

    /// The overrides of all groups along the path, merged for the instance at its end. The outermost wins.
    pub(crate) fn merged_override(&self, path: &[LinkId]) -> Override {
        (0..path.len()).map(|start| self.override_of(&path[start..])).fold(Override::default(), Override::or)
    }

    /// The first override whose path is not less than this one.
    pub(crate) fn first_override_from(&self, path: &[LinkId]) -> Option<(&LinkPath, &Override)> {
        self.overrides.range::<[_], _>((Included(path), Unbounded)).next()
    }

    pub(crate) fn attribute(&self, holder: &Holder, key: &str) -> Option<&Value> {
        self.shared_attribute(holder, key).map(Arc::as_ref)
    }

    pub(crate) fn shared_attribute(&self, holder: &Holder, key: &str) -> Option<&Arc<Value>> {
        self.attributes.get(holder)?.get(key)
    }

    pub(crate) fn attributes_of(
        &self,
        holder: &Holder,
    ) -> impl Iterator<Item = (&Arc<str>, &Arc<Value>)> + use<'_> {
        self.attributes.get(holder).into_iter().flatten()
    }

    pub(crate) fn all_attributes(&self) -> impl Iterator<Item = (&Holder, &Arc<str>, &Arc<Value>)> {
        self.attributes
            .iter()
            .flat_map(|(holder, all)| all.iter().map(move |(key, value)| (holder, key, value)))
    }

    pub(crate) fn has_attributes(&self, holder: &Holder) -> bool {
        self.attributes.contains_key(holder)
    }

    /// Those that have attributes among the node, its bodies and their subshapes.
    pub(crate) fn holders_in(&self, node: NodeId) -> impl Iterator<Item = Holder> {
        let first = Subshape { body: 0, kind: SubshapeKind::Face, id: 0 };
        let last = Subshape { body: u64::MAX, kind: SubshapeKind::Vertex, id: u64::MAX };
        let ranges = [
            Holder::Node(node)..=Holder::Node(node),
            Holder::Body(node, first.body)..=Holder::Body(node, last.body),
            Holder::Subshape(node, first)..=Holder::Subshape(node, last),
        ];
        ranges.into_iter().flat_map(|range| self.attributes.range(range)).map(|(holder, _)| holder.clone())
    }

    pub(crate) fn paths_starting_with<'a>(
        &'a self,
        start: &'a [LinkId],
    ) -> impl Iterator<Item = &'a LinkPath> {
        let onward = self.paths.range::<[_], _>((Included(start), Unbounded));
        onward.take_while(|path| path.starts_with(start))
    }

    pub(super) fn set_override(&mut self, path: &LinkPath, value: Override) {
        if value == Override::default() {
            self.overrides.remove(path);
        } else {
            self.overrides.insert(path.clone(), value);
        }
        self.index(path);
    }

    pub(super) fn set_attribute(&mut self, holder: &Holder, key: &Arc<str>, value: Option<&Arc<Value>>) {
        let all = self.attributes.entry(holder.clone()).or_default();
        let old = match value {
            Some(value) => all.insert(Arc::clone(key), Arc::clone(value)),
            None => all.remove(key),
        };
        if all.is_empty() {
            self.attributes.remove(holder);
        }
        let referrer = (holder.clone(), Arc::clone(key));
        for (value, is_present) in [(old.as_ref(), false), (value, true)] {
            for path in value.iter().flat_map(|value| value.refs()).filter_map(Ref::path) {
                self.refs_by_link.set(path, &referrer, is_present);
            }
        }
        if let Holder::Instance(path) = holder {
            self.index(path);
        }
    }

    fn index(&mut self, path: &LinkPath) {
        let has_data =
            self.overrides.contains_key(path) || self.has_attributes(&Holder::Instance(path.clone()));
        let has_changed = if has_data { self.paths.insert(path.clone()) } else { self.paths.remove(path) };
        if has_changed {
            self.paths_by_link.set(path, path, has_data);
        }
    }
}

impl<T: Ord + Clone> ByLink<T> {
    pub(crate) fn has(&self, link: LinkId) -> bool {
        self.0.contains_key(&link)
    }

    /// A superset of the intersection of these links' sets: the smallest of the sets.
    pub(crate) fn candidates(&self, links: &[LinkId]) -> Vec<T> {
        let smallest = links.iter().map(|link| self.0.get(link)).min_by_key(|set| set.map(BTreeSet::len));
        smallest.flatten().into_iter().flatten().cloned().collect()
    }

    fn set(&mut self, links: &[LinkId], item: &T, is_present: bool) {
        for &link in links {
            let set = self.0.entry(link).or_default();
            if is_present {
                set.insert(item.clone());
            } else {
                set.remove(item);
            }
            if set.is_empty() {
                self.0.remove(&link);
            }
        }
    }
}

impl<T> Default for ByLink<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}
