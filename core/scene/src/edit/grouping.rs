use std::collections::{BTreeMap, BTreeSet};

use pleach_geometry::glam::DAffine3;

use super::Edit;
use super::pose::seen_from;
use super::scope::Scope;
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Instance, Instances, LinkPath, Redirect};
use crate::model::{Link, LinkId, Look, Override, Role};

/// # Hierarchy
///
/// The selection, overrides, attributes and references follow the instances that these move. Handles held elsewhere
/// follow through [`Scene::follow`](crate::Scene::follow).
impl Edit<'_> {
    /// Moves the instances to the end of another group, and keeps them where they are in the world, shear included.
    /// Returns what they have become.
    ///
    /// With [`Scope::AllUses`] they leave every use of their old parent and appear in every use of the new one.
    /// If both are uses of one group, the link only gets the transform that the new one needs, and no path changes.
    pub fn reparent(
        &mut self,
        instances: impl Instances,
        group: &Instance,
        scope: Scope,
    ) -> Result<Vec<Instance>, SceneError> {
        self.check_group(group)?;
        let group = &self.follow(group)?;
        let items = self.items(instances, scope)?;
        if let Some(item) = group.ancestors().find(|above| above.parent().is_some() && items.contains(above))
        {
            return Err(SceneError::Cycle { parent: group.node(), child: item.node() });
        }
        self.whole(|edit| {
            // What is there already needs nothing made unique.
            if items.iter().all(|item| item.parent() == Some(group)) {
                return Ok(items);
            }
            let group = edit.scoped(group, scope)?;
            let moved = |item| {
                edit.placed(item, scope).and_then(|(parent, link)| edit.move_link(&parent, link, &group))
            };
            items.iter().map(moved).collect()
        })
    }

    /// Puts the instances in a new group, and keeps them where they are in the world. It takes the place of the
    /// first in the lowest group that holds them all, or without any lies empty in the root. Returns its instance.
    pub fn group(
        &mut self,
        instances: impl Instances,
        name: impl Into<String>,
        scope: Scope,
    ) -> Result<Instance, SceneError> {
        let items = self.items(instances, scope)?;
        self.whole(|edit| {
            let placed = items.iter().map(|item| edit.placed(item, scope));
            let mut placed = placed.collect::<Result<Vec<_>, _>>()?;
            // Links of one shared group stay in it, through whichever of its uses they were named.
            if let [(first, _), ..] = &placed[..]
                && placed.iter().all(|(parent, _)| parent.node() == first.node())
            {
                let first = first.clone();
                placed.iter_mut().for_each(|(parent, _)| parent.clone_from(&first));
            }
            let way =
                placed.first().map_or(Vec::new(), |(parent, link)| [parent.links(), vec![*link]].concat());
            let depth =
                placed.iter().map(|(parent, _)| common_length(&way, &parent.links())).min().unwrap_or(0);
            let holder = edit.instance(&way[..depth])?;

            let link = Link::new(holder.node(), edit.add_group(name)?, DAffine3::IDENTITY);
            let link = edit.add_link(link, way.get(depth).copied())?;
            let group = edit.child(&holder, link)?;
            placed.iter().try_for_each(|(parent, link)| edit.move_link(parent, *link, &group).map(drop))?;
            Ok(group)
        })
    }

    /// Replaces each group by its children, which keep their places in the world and their looks. Returns them.
    pub fn ungroup(&mut self, groups: impl Instances, scope: Scope) -> Result<Vec<Instance>, SceneError> {
        let children = self.each_item(groups, scope, |edit, parent, link| {
            edit.dissolve(link)?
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
        self.followed(before)?;
        let items = self.items(instances, scope)?;
        self.whole(|edit| {
            let links = items.iter().map(|item| Ok(edit.placed(item, scope)?.1));
            let links = links.collect::<Result<Vec<_>, SceneError>>()?;
            let mut next = before
                .map(|sibling| Ok::<_, SceneError>(edit.follow(sibling)?.placement()?.1))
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
        // Measured from the lowest group that holds both, which loses no precision to what lies above it.
        let mut from = parent.links();
        let mut to = group.links();
        let shared = common_length(&from, &to);
        from.push(old);
        let pose_along = |links: &[LinkId]| {
            links
                .iter()
                .try_fold(DAffine3::IDENTITY, |pose, &id| self.link(id).map(|link| pose * link.transform))
        };
        let transform = seen_from(&pose_along(&to[shared..])?, &pose_along(&from[shared..])?, group.node())?;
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

    /// Returns the links that take the place of the group's.
    fn dissolve(&mut self, id: LinkId) -> Result<Vec<LinkId>, SceneError> {
        let group = self.link(id)?.clone();
        self.graph.check_group(group.child)?;
        let group_look = self.graph.look_through(id)?;
        let children: Vec<_> = self.children(group.child)?.map(|(id, link)| (id, link.clone())).collect();
        self.hand_overrides_down(id, &children)?;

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
            lifted.relabel(|own| {
                own.layers =
                    Some(own.layers & group.layers()).filter(|&both| both != 0).unwrap_or(own.layers);
                own.role = if own.role == Role::Model { group.role() } else { own.role };
            });
            redirects.push(Redirect::new(&[id, child], &[self.copy_link(child, lifted, Some(id))?]));
        }
        let lifted = redirects.iter().map(|redirect| redirect.to[0]).collect();
        self.redirect(redirects.into())?;
        self.delete_link(id)?;
        Ok(lifted)
    }

    /// Gives the children what overrides say about the instances of their group's link.
    fn hand_overrides_down(&mut self, group: LinkId, children: &[(LinkId, Link)]) -> Result<(), SceneError> {
        let side_tables = &self.graph.side_tables;
        let up_to_group =
            |path: &LinkPath| Some(path[..=path.iter().position(|&link| link == group)?].into());
        let uses: BTreeSet<LinkPath> =
            side_tables.annotated_through.candidates(&[group]).iter().filter_map(up_to_group).collect();
        let mut handed = Vec::new();
        for path in uses {
            let above = side_tables.merged_override(&path);
            for (child, _) in children.iter().filter(|_| above != Override::default()) {
                let path = LinkPath::joined(&[&path, &[*child]]);
                let own = side_tables.merged_override(&path);
                let both = |above: Option<bool>, own: Option<bool>| {
                    above.into_iter().chain(own).reduce(|a, b| a && b)
                };
                let has_material = self.graph.look_through(*child)?.material.is_some();
                handed.push((
                    path,
                    Override {
                        visible: both(above.visible, own.visible),
                        pickable: both(above.pickable, own.pickable),
                        material: own.material.or(above.material.filter(|_| !has_material)),
                    },
                ));
            }
        }
        handed.into_iter().try_for_each(|(path, value)| self.change_override(path, |_| value))
    }
}

fn common_length(a: &[LinkId], b: &[LinkId]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
