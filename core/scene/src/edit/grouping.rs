use std::collections::{BTreeMap, BTreeSet};

use pleach_geometry::glam::DAffine3;

use super::Edit;
use super::pose::relative_to;
use super::scope::Scope;
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Instance, Instances, LinkPath, Redirect};
use crate::model::{Link, LinkId, Look, Override, Role};

/// # Hierarchy
///
/// The selection, overrides, attributes and references follow the instances that these edits move. Update any other
/// handle with [`Scene::follow`](crate::Scene::follow).
impl Edit<'_> {
    /// Moves the instances to the end of another group, and keeps them where they are in the world, shear included.
    /// Returns their new instances.
    ///
    /// With [`Scope::AllUses`] the instances leave every use of their old parent and appear in every use of the new
    /// one. If both parents are uses of one group, the link only gets the transform that it needs in the new parent,
    /// and no path changes.
    pub fn reparent(
        &mut self,
        instances: impl Instances,
        group: &Instance,
        scope: Scope,
    ) -> Result<Vec<Instance>, SceneError> {
        self.check_group(group)?;
        let group = &self.follow(group)?;
        let items = self.outermost_items(instances, scope)?;
        if let Some(item) = group.ancestors().find(|above| above.parent().is_some() && items.contains(above))
        {
            return Err(SceneError::Cycle { parent: group.node(), child: item.node() });
        }
        self.atomically(|edit| {
            // If every item is in the group already, nothing needs to be made unique.
            if items.iter().all(|item| item.parent() == Some(group)) {
                return Ok(items);
            }
            let group = edit.scoped_instance(group, scope)?;
            let moved = |item| {
                edit.scoped_parent_and_link(item, scope)
                    .and_then(|(parent, link)| edit.move_link(&parent, link, &group))
            };
            items.iter().map(moved).collect()
        })
    }

    /// Puts the instances in a new group, keeps them where they are in the world, and returns the group's instance.
    ///
    /// The new group goes in the instances' lowest common ancestor, at the position of the first instance. If there are
    /// no instances, an empty group is added to the root.
    pub fn group(
        &mut self,
        instances: impl Instances,
        name: impl Into<String>,
        scope: Scope,
    ) -> Result<Instance, SceneError> {
        let items = self.outermost_items(instances, scope)?;
        self.atomically(|edit| {
            let placed = items.iter().map(|item| edit.scoped_parent_and_link(item, scope));
            let mut placed = placed.collect::<Result<Vec<_>, _>>()?;
            // Links of one shared group stay in that group, whichever of its uses they were reached through.
            if let [(first, _), ..] = &placed[..]
                && placed.iter().all(|(parent, _)| parent.node() == first.node())
            {
                let first = first.clone();
                for (parent, _) in &mut placed {
                    parent.clone_from(&first);
                }
            }
            let first_path =
                placed.first().map_or(Vec::new(), |(parent, link)| [parent.links(), vec![*link]].concat());
            let depth = placed
                .iter()
                .map(|(parent, _)| common_length(&first_path, &parent.links()))
                .min()
                .unwrap_or(0);
            let holder = edit.instance(&first_path[..depth])?;

            let link = Link::new(holder.node(), edit.add_group(name)?, DAffine3::IDENTITY);
            let link = edit.add_link(link, first_path.get(depth).copied())?;
            let group = edit.child(&holder, link)?;
            placed.iter().try_for_each(|(parent, link)| edit.move_link(parent, *link, &group).map(drop))?;
            Ok(group)
        })
    }

    /// Replaces each group by its children, which keep their world transforms and their looks. Returns the children.
    pub fn ungroup(&mut self, groups: impl Instances, scope: Scope) -> Result<Vec<Instance>, SceneError> {
        let children = self.for_each_item(groups, scope, |edit, parent, link| {
            edit.ungroup_link(link)?
                .into_iter()
                .map(|child| edit.child(&parent, child))
                .collect::<Result<Vec<_>, _>>()
        });
        Ok(children?.concat())
    }

    /// Moves the instances, in the order given, in front of a sibling or with `None` to the end.
    pub fn reorder(
        &mut self,
        instances: impl Instances,
        before: Option<&Instance>,
        scope: Scope,
    ) -> Result<(), SceneError> {
        self.follow_all(before)?;
        let items = self.outermost_items(instances, scope)?;
        self.atomically(|edit| {
            let links = items.iter().map(|item| Ok(edit.scoped_parent_and_link(item, scope)?.1));
            let links = links.collect::<Result<Vec<_>, SceneError>>()?;
            let mut next = before
                .map(|sibling| Ok::<_, SceneError>(edit.follow(sibling)?.parent_and_link()?.1))
                .transpose()?;
            let moving: BTreeSet<_> = links.iter().collect();
            while let Some(sibling) = next.filter(|sibling| moving.contains(sibling)) {
                next = edit.graph.next_sibling(sibling)?;
            }
            // Back to front, so that links that are in order already stay untouched.
            let mut placed = BTreeMap::new();
            for &id in links.iter().rev() {
                let before = edit.graph.next_sibling(id)?;
                let after = placed.insert(edit.link(id)?.parent, id).or(next);
                if before != after {
                    edit.apply(Change::LinkReordered { id, before, after })?;
                }
            }
            Ok(())
        })
    }

    fn move_link(
        &mut self,
        parent: &Instance,
        old: LinkId,
        group: &Instance,
    ) -> Result<Instance, SceneError> {
        if parent == group {
            return self.child(parent, old);
        }
        // Measure from the lowest common ancestor, so that the transforms above it cost no precision.
        let mut from = parent.links();
        let mut to = group.links();
        let shared = common_length(&from, &to);
        from.push(old);
        let pose_along = |links: &[LinkId]| {
            links
                .iter()
                .try_fold(DAffine3::IDENTITY, |pose, &id| self.link(id).map(|link| pose * link.transform))
        };
        let transform =
            relative_to(&pose_along(&to[shared..])?, &pose_along(&from[shared..])?, group.node())?;
        if parent.node() == group.node() {
            self.set_transform(old, transform)?;
            return self.child(group, old);
        }
        let new =
            self.copy_link(old, Link { parent: group.node(), transform, ..self.link(old)?.clone() }, None)?;
        to.push(new);
        self.redirect([Redirect::new(&from[shared..], &to[shared..])].into())?;
        self.remove_link(old)?;
        self.child(group, new)
    }

    /// Ungroups one link, and returns the links that replace it.
    fn ungroup_link(&mut self, id: LinkId) -> Result<Vec<LinkId>, SceneError> {
        let group = self.link(id)?.clone();
        self.graph.check_group(group.child)?;
        let group_look = self.graph.look_through(id)?;
        let children: Vec<_> = self.children(group.child)?.map(|(id, link)| (id, link.clone())).collect();
        self.push_overrides_down(id, &children)?;
        self.pass_on_annotations(id)?;

        let mut redirects = Vec::new();
        for (child, link) in children {
            let material = group_look
                .material
                .filter(|_| self.node(link.child).is_ok_and(|node| node.look.material.is_none()));
            let mut lifted = Link {
                parent: group.parent,
                transform: group.transform * link.transform,
                look: link.look.inside(Look { material, ..group_look }),
                ..link
            };
            lifted.change_properties(|own| {
                if own.layers & group.layers() != 0 {
                    own.layers &= group.layers();
                }
                if own.role == Role::Model {
                    own.role = group.role();
                }
            });
            redirects.push(Redirect::new(&[id, child], &[self.copy_link(child, lifted, Some(id))?]));
        }
        let lifted = redirects.iter().map(|redirect| redirect.to[0]).collect();
        self.redirect(redirects.into())?;
        self.delete_link(id)?;
        Ok(lifted)
    }

    /// Merges the overrides of the group link's instances into the overrides of its children.
    fn push_overrides_down(&mut self, group: LinkId, children: &[(LinkId, Link)]) -> Result<(), SceneError> {
        let side_tables = &self.graph.side_tables;
        let up_to_group =
            |path: &LinkPath| Some(path[..=path.iter().position(|&link| link == group)?].into());
        let uses: BTreeSet<LinkPath> =
            side_tables.paths_by_link.candidates(&[group]).iter().filter_map(up_to_group).collect();
        let mut pushed = Vec::new();
        for path in uses {
            let above = side_tables.merged_override(&path);
            if above == Override::default() {
                continue;
            }
            for (child, _) in children {
                let path = LinkPath::joined(&[&path, &[*child]]);
                let own = side_tables.merged_override(&path);
                let both = |above: Option<bool>, own: Option<bool>| {
                    above.into_iter().chain(own).reduce(|a, b| a && b)
                };
                let has_material = self.graph.look_through(*child)?.material.is_some();
                pushed.push((
                    path,
                    Override {
                        visible: both(above.visible, own.visible),
                        pickable: both(above.pickable, own.pickable),
                        material: own.material.or(above.material.filter(|_| !has_material)),
                    },
                ));
            }
        }
        pushed.into_iter().try_for_each(|(path, value)| self.change_override(path, |_| value))
    }
}

fn common_length(a: &[LinkId], b: &[LinkId]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
