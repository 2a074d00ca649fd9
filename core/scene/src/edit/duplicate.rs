use rustc_hash::FxHashMap;

use super::Edit;
use super::renumbering::with_refs;
use super::scope::Scope;
use crate::attribute::Ref;
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Holder, Instance, Instances, LinkPath};
use crate::model::{Link, LinkId};

/// What a duplicate has in common with its original.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Duplicate {
    /// It is another use of the same node, so an edit to that node shows in both.
    NewUse,
    /// It has copies of the node and of all below, which are shared among themselves as the originals are.
    /// Materials and meshes stay shared.
    Copy,
}

/// # Duplicating
impl Edit<'_> {
    /// Puts a duplicate right after each instance, in the same place and with the same look and attributes.
    /// Returns the duplicates. References in them to what was duplicated along lead to the duplicate.
    pub fn duplicate(
        &mut self,
        instances: impl Instances,
        kind: Duplicate,
        scope: Scope,
    ) -> Result<Vec<Instance>, SceneError> {
        let items = self.items(instances, scope)?;
        self.whole(|edit| {
            let placed = items.iter().map(|item| edit.placed(item, scope)).collect::<Result<Vec<_>, _>>()?;
            let nodes =
                placed.iter().map(|(_, link)| Ok(edit.graph.links[edit.graph.link_key(*link)?].child));
            let mut additions = match kind {
                Duplicate::NewUse => Vec::new(),
                Duplicate::Copy => edit.graph.contents_below(nodes.collect::<Result<Vec<_>, SceneError>>()?),
            };
            let copies = edit.renumber(&additions);
            let twins: FxHashMap<_, _> =
                placed.iter().map(|&(_, link)| (link, LinkId(edit.new_id()))).collect();
            let through_twin = |path: &LinkPath, at: usize| {
                LinkPath::joined(&[&path[..at], &[twins[&path[at]]], &copies.path(&path[at + 1..])])
            };
            let mut refer = |to: &Ref| match to {
                Ref::Node(id) => Ref::Node(copies.node(*id)),
                _ => to.rerouted(|path| {
                    path.iter()
                        .position(|link| twins.contains_key(link))
                        .map_or(path.clone(), |at| through_twin(path, at))
                }),
            };
            additions = additions.into_iter().map(|addition| copies.addition(addition, &mut refer)).collect();

            let graph = &edit.graph;
            for &(_, old) in &placed {
                let id = twins[&old];
                let link = graph.link(old)?.clone();
                let link = Link { child: copies.node(link.child), ..link };
                additions.push(Change::LinkAdded { id, link, next: graph.next_sibling(old)? });
                let mut side_tables = graph.attribute_additions(&Holder::Link(old), Holder::Link(id));
                for path in graph.side_tables.annotated_through.candidates(&[old]) {
                    let at = path.iter().take_while(|&&link| link != old).count();
                    side_tables.extend(graph.annotation_additions(&path, &through_twin(&path, at)));
                }
                additions.extend(side_tables.into_iter().map(|addition| with_refs(addition, &mut refer)));
            }
            edit.absorb(additions)?;
            placed.iter().map(|(parent, link)| edit.child(parent, twins[link])).collect()
        })
    }
}
