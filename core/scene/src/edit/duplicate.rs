use rustc_hash::FxHashMap;

use super::Edit;
use super::renumbering::map_refs;
use super::scope::Scope;
use crate::attribute::Ref;
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Holder, Instance, Instances, LinkPath};
use crate::model::{Link, LinkId};

/// Whether a duplicate shares its original's node, or gets a copy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Duplicate {
    /// The duplicate is another use of the same node, so an edit to that node shows in both.
    NewUse,
    /// The duplicate has copies of the node and of all nodes below it. The copies are shared among themselves as the
    /// originals are. Materials and meshes stay shared.
    Copy,
}

/// # Duplicating
impl Edit<'_> {
    /// Puts a duplicate right after each instance, in the same place and with the same look and attributes. Returns the
    /// duplicates. A reference from one duplicated object to another is redirected to the duplicate.
    pub fn duplicate(
        &mut self,
        instances: impl Instances,
        kind: Duplicate,
        scope: Scope,
    ) -> Result<Vec<Instance>, SceneError> {
        let items = self.outermost_items(instances, scope)?;
        self.atomically(|edit| {
            let placed = items
                .iter()
                .map(|item| edit.scoped_parent_and_link(item, scope))
                .collect::<Result<Vec<_>, _>>()?;
            let nodes =
                placed.iter().map(|(_, link)| Ok(edit.graph.links[edit.graph.link_key(*link)?].child));
            let mut additions = match kind {
                Duplicate::NewUse => Vec::new(),
                Duplicate::Copy => edit.graph.contents_below(nodes.collect::<Result<Vec<_>, SceneError>>()?),
            };
            let copies = edit.renumber(&additions);
            let new_links: FxHashMap<_, _> =
                placed.iter().map(|&(_, link)| (link, LinkId(edit.new_id()))).collect();
            let through_new_link = |path: &LinkPath, at: usize| {
                LinkPath::joined(&[&path[..at], &[new_links[&path[at]]], &copies.path(&path[at + 1..])])
            };
            let mut map_ref = |to: &Ref| match to {
                Ref::Node(id) => Ref::Node(copies.node(*id)),
                _ => to.map_path(|path| {
                    path.iter()
                        .position(|link| new_links.contains_key(link))
                        .map_or(path.clone(), |at| through_new_link(path, at))
                }),
            };
            additions =
                additions.into_iter().map(|addition| copies.addition(addition, &mut map_ref)).collect();

            let graph = &edit.graph;
            for &(_, old) in &placed {
                let id = new_links[&old];
                let link = graph.link(old)?.clone();
                let link = Link { child: copies.node(link.child), ..link };
                additions.push(Change::LinkAdded { id, link, next: graph.next_sibling(old)? });
                let mut data = graph.attribute_additions(&Holder::Link(old), Holder::Link(id));
                for path in graph.side_tables.paths_by_link.candidates(&[old]) {
                    let at = path.iter().take_while(|&&link| link != old).count();
                    data.extend(graph.instance_data_additions(&path, &through_new_link(&path, at)));
                }
                additions.extend(data.into_iter().map(|addition| map_refs(addition, &mut map_ref)));
            }
            edit.apply_additions(additions)?;
            placed.iter().map(|(parent, link)| edit.child(parent, new_links[link])).collect()
        })
    }
}
