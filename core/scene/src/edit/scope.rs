use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::Edit;
use crate::error::SceneError;
use crate::instance::{Instance, Instances, Redirect};
use crate::model::{AnnotationId, Link, LinkId, NodeId};
use crate::scene::Scene;

/// Which instances an edit affects, when the edited instance lies inside a shared node.
///
/// ```
/// use pleach::{Document, Scope};
///
/// for (scope, left) in [(Scope::AllUses, 16), (Scope::ThisInstance, 19)] {
///     let mut document = Document::new(pleach::sample::car());
///     let bolt = document.scene().find("/Front axle/Right wheel/Bolt[2]")?;
///     document.transaction("Remove", |edit| edit.delete([&bolt], scope))?;
///     assert_eq!(document.scene().instance_count(bolt.node())?, left);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The shared link or node changes: moving one bolt of a wheel moves it on all four wheels.
    AllUses,
    /// Only this instance changes. The shared nodes on its path are made unique first.
    ThisInstance,
}

impl Scene {
    /// How many instances would be moved, deleted or reparented by an edit of these instances, themselves included. For
    /// an edit to a node, such as a new mesh, see [`instance_count`](Self::instance_count).
    pub fn affected_count(&self, instances: impl Instances, scope: Scope) -> Result<u64, SceneError> {
        let items = self.outermost_items(instances, scope)?;
        if scope == Scope::ThisInstance {
            return Ok(items.len() as u64);
        }
        let parents = items.iter().map(|item| self.graph.node_key(item.parent_and_link()?.0.node()));
        let parents = parents.collect::<Result<Vec<_>, _>>()?;
        let counts = self.instance_counts(parents.iter().copied());
        Ok(parents.iter().map(|parent| counts[parent]).fold(0, u64::saturating_add))
    }

    /// The instances that [`affected_count`](Self::affected_count) counts, within the limit of
    /// [`instances_of`](Self::instances_of) for each.
    pub fn affected_instances(
        &self,
        instances: impl Instances,
        scope: Scope,
    ) -> Result<Vec<Instance>, SceneError> {
        let items = self.outermost_items(instances, scope)?;
        if scope == Scope::ThisInstance {
            return Ok(items);
        }
        let mut affected = Vec::new();
        for item in &items {
            let (parent, link) = item.parent_and_link()?;
            let link = &self.graph.links[self.graph.link_key(link)?];
            affected.extend(self.instances_of(parent.node())?.iter().map(|parent| parent.through(link)));
        }
        Ok(affected)
    }

    /// The instances, in order, without those that an edit of another one already affects.
    pub(crate) fn outermost_items(
        &self,
        instances: impl Instances,
        scope: Scope,
    ) -> Result<Vec<Instance>, SceneError> {
        let instances = self.follow_all(instances)?;
        // Highest first, so that any instance that could contain another is decided before it.
        let height = |instance: &Instance| {
            instance
                .entry(&self.graph)
                .and_then(Result::ok)
                .map_or(usize::MAX, |link| self.graph.nodes[link.parent].height)
        };
        let mut order: Vec<_> = (0..instances.len()).collect();
        order.sort_by_cached_key(|&index| Reverse(height(&instances[index])));
        let mut links = FxHashSet::default();
        let mut edited = FxHashSet::default();
        order.retain(|&index| {
            let instance = &instances[index];
            let mut ancestors = instance.ancestors();
            match scope {
                Scope::AllUses => {
                    !ancestors.any(|each| links.contains(&each.link())) && links.insert(instance.link())
                }
                Scope::ThisInstance => {
                    !ancestors.any(|each| edited.contains(each)) && edited.insert(instance)
                }
            }
        });
        order.sort_unstable();
        Ok(order.into_iter().map(|index| instances[index].clone()).collect())
    }
}

/// # Scope
///
/// An edit that takes instances changes each of them once. It skips an instance that lies inside another, and with
/// [`Scope::AllUses`] it skips a second instance of the same link.
impl Edit<'_> {
    /// Gives each instance, and every group on its path, a node of its own. The nodes below the instance stay shared,
    /// and so do meshes. Returns the new instances.
    pub fn make_unique(&mut self, instances: impl Instances) -> Result<Vec<Instance>, SceneError> {
        let instances = self.follow_all(instances)?;
        self.atomically(|edit| {
            instances.iter().map(|instance| edit.scoped_instance(instance, Scope::ThisInstance)).collect()
        })
    }

    /// The link of each instance, ready for an edit by `LinkId` with this scope. For [`Scope::ThisInstance`], the
    /// groups on its path are made unique first.
    pub fn scoped_links(
        &mut self,
        instances: impl Instances,
        scope: Scope,
    ) -> Result<Vec<LinkId>, SceneError> {
        let instances = self.follow_all(instances)?;
        self.atomically(|edit| {
            // One instance may lie inside another. Making the inner one's path unique replaces the outer one's link, so
            // the links are read afterward.
            instances
                .iter()
                .try_for_each(|instance| edit.scoped_parent_and_link(instance, scope).map(drop))?;
            instances.iter().map(|instance| Ok(edit.follow(instance)?.parent_and_link()?.1)).collect()
        })
    }

    /// The node of each instance, ready for an edit by `NodeId` with this scope. For [`Scope::ThisInstance`], the node
    /// is [made unique](Self::make_unique) first.
    pub fn scoped_nodes(
        &mut self,
        instances: impl Instances,
        scope: Scope,
    ) -> Result<Vec<NodeId>, SceneError> {
        let instances = self.follow_all(instances)?;
        self.atomically(|edit| {
            instances.iter().map(|instance| Ok(edit.scoped_instance(instance, scope)?.node())).collect()
        })
    }

    /// The instance's node, ready for edits with this scope of that node and of any node below it, as when a
    /// subassembly is regenerated.
    ///
    /// For [`Scope::ThisInstance`], each of those nodes that is also used elsewhere is copied first, once. So two
    /// brackets in the subtree that shared a node still share one.
    pub fn scoped_subtree(&mut self, instance: &Instance, scope: Scope) -> Result<NodeId, SceneError> {
        self.atomically(|edit| {
            let top = edit.scoped_instance(instance, scope)?.node();
            if scope == Scope::AllUses {
                return Ok(top);
            }
            let below = Vec::from_iter(edit.nodes_below(top)?.map(|(id, _)| id).filter(|&id| id != top));
            let mut own = FxHashSet::from_iter([top]);
            // Parents first, so that all the subtree's own links to a node are known when its turn comes.
            for node in below.into_iter().rev() {
                let inner = edit.uses(node)?.filter(|(_, link)| own.contains(&link.parent));
                let inner = Vec::from_iter(inner.map(|(id, _)| id));
                own.insert(if inner.len() < edit.uses(node)?.len() {
                    edit.unshare(node, &inner)?
                } else {
                    node
                });
            }
            Ok(top)
        })
    }

    /// Calls `action` with the parent and the link of each item, after making the parent unique if the scope requires
    /// it.
    pub(super) fn for_each_item<T>(
        &mut self,
        instances: impl Instances,
        scope: Scope,
        mut action: impl FnMut(&mut Self, Instance, LinkId) -> Result<T, SceneError>,
    ) -> Result<Vec<T>, SceneError> {
        let items = self.outermost_items(instances, scope)?;
        self.atomically(|edit| {
            let act = |item| {
                edit.scoped_parent_and_link(item, scope).and_then(|(parent, link)| action(edit, parent, link))
            };
            items.iter().map(act).collect()
        })
    }

    /// The parent and the link of the instance, after making the parent unique if the scope requires it.
    pub(super) fn scoped_parent_and_link(
        &mut self,
        instance: &Instance,
        scope: Scope,
    ) -> Result<(Instance, LinkId), SceneError> {
        let parent = self.scoped_instance(self.follow(instance)?.parent_and_link()?.0, scope)?;
        Ok((parent, self.follow(instance)?.parent_and_link()?.1))
    }

    /// The instance, after making it unique if the scope requires it.
    pub(super) fn scoped_instance(
        &mut self,
        instance: &Instance,
        scope: Scope,
    ) -> Result<Instance, SceneError> {
        let mut instance = self.follow(instance)?;
        while scope == Scope::ThisInstance
            && let Some(shared) = self.outermost_shared(&instance)
        {
            self.unshare(self.link(shared)?.child, &[shared])?;
            instance = self.follow(&instance)?;
        }
        Ok(instance)
    }

    /// Called before anything is made unique, so that an error names the node that the caller knows.
    pub(super) fn check_group(&self, instance: &Instance) -> Result<(), SceneError> {
        self.graph.check_group(self.follow(instance)?.node())
    }

    fn outermost_shared(&self, instance: &Instance) -> Option<LinkId> {
        let is_shared = |each: &&Instance| self.uses(each.node()).is_ok_and(|uses| uses.len() > 1);
        instance.ancestors().filter(is_shared).last()?.link()
    }

    /// Copies a node, replaces these links by links to the copy, and returns the copy.
    fn unshare(&mut self, original: NodeId, links: &[LinkId]) -> Result<NodeId, SceneError> {
        let copy = self.add_node(self.node(original)?.clone())?;
        self.apply_additions(self.graph.node_attribute_additions(original, copy))?;
        let annotations = self.annotations_of(original).into_iter();
        self.show_copies(&annotations.map(|id| (id, AnnotationId { owner: copy, ..id })).collect())?;
        let children: Vec<_> = self.children(original)?.map(|(id, link)| (id, link.clone())).collect();
        let children = children.into_iter().map(|(id, link)| {
            self.copy_link(id, Link { parent: copy, ..link }, None).map(|copied| (id, copied))
        });
        let children = children.collect::<Result<Vec<_>, _>>()?;

        for &old in links {
            let new = self.copy_link(old, Link { child: copy, ..self.link(old)?.clone() }, Some(old))?;
            let below = children.iter().map(|&(child, copied)| Redirect::new(&[old, child], &[new, copied]));
            self.redirect(below.chain([Redirect::new(&[old], &[new])]).collect())?;
            self.remove_link(old)?;
        }
        Ok(copy)
    }
}
