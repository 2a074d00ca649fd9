use std::borrow::Borrow;

use pleach_geometry::Bounds;
use pleach_geometry::glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Scene;
use super::budget::Budget;
use crate::error::SceneError;
use crate::graph::{InheritedLook, LinkEntry, post_order};
use crate::instance::{Instance, Instances, LinkPath};
use crate::model::{LinkId, Look, NodeId, NodeKey};

/// # Instances
///
/// Unless stated otherwise, these methods take time in proportion to the depth of the instance. They refuse an instance
/// that is dead or belongs to another scene.
impl Scene {
    /// The only instance of the root.
    pub fn root_instance(&self) -> &Instance {
        &self.root_instance
    }

    /// Whether the instance belongs to this scene and all its links are in it.
    pub fn is_alive(&self, instance: &Instance) -> bool {
        self.check_alive(instance).is_ok()
    }

    /// The instance at the end of these links, starting at the root.
    pub fn instance(&self, links: impl IntoIterator<Item: Borrow<LinkId>>) -> Result<Instance, SceneError> {
        links
            .into_iter()
            .try_fold(self.root_instance.clone(), |parent, link| self.child(&parent, *link.borrow()))
    }

    /// The instances directly inside this one, in order.
    pub fn child_instances(
        &self,
        instance: &Instance,
    ) -> Result<impl Iterator<Item = Instance> + use<'_>, SceneError> {
        let node = self.node_of(instance)?;
        let parent = instance.clone();
        Ok(self.graph.children(node).map(move |(_, link)| parent.through(link)))
    }

    /// Every instance of the node, ordered by when the links on its path were made. The method refuses to list more
    /// than about a million instances, counting their ancestors.
    pub fn instances_of(&self, node: NodeId) -> Result<Vec<Instance>, SceneError> {
        self.instances_among([node])
    }

    /// The instances that a link places: one for each instance of its group.
    pub fn instances_through(&self, link: LinkId) -> Result<Vec<Instance>, SceneError> {
        self.instances_of(self.link(link)?.parent())?.iter().map(|parent| self.child(parent, link)).collect()
    }

    pub(crate) fn instances_among(
        &self,
        nodes: impl IntoIterator<Item = NodeId>,
    ) -> Result<Vec<Instance>, SceneError> {
        let graph = &self.graph;
        let mut targets = FxHashSet::default();
        for node in nodes {
            targets.extend(graph.node_keys_with_twins(node)?);
        }
        let above = post_order(targets.iter().copied(), |node| graph.parents(node));
        let mut toward_target = FxHashMap::<NodeKey, Vec<&LinkEntry>>::default();
        for link in above.flat_map(|node| &graph.nodes[node].uses) {
            toward_target.entry(graph.links[*link].parent).or_default().push(&graph.links[*link]);
        }
        for links in toward_target.values_mut() {
            links.sort_unstable_by_key(|link| link.id);
        }

        let mut budget = Budget::new("a list of instances");
        let mut found = Vec::new();
        let mut pending = vec![(graph.root, self.root_instance.clone())];
        while let Some((node, instance)) = pending.pop() {
            if let Some(links) = toward_target.get(&node) {
                budget.spend(links.len(), Budget::ALLOCATION)?;
                pending.extend(links.iter().rev().map(|link| (link.child, instance.through(link))));
            }
            if targets.contains(&node) {
                found.push(instance);
            }
        }
        Ok(found)
    }

    /// The transform from the space of the instance's node to the world.
    pub fn world_transform(&self, instance: &Instance) -> Result<DAffine3, SceneError> {
        // Multiply from the root downward, so that the result is bit for bit what a cursor reports.
        let links = self.entries_of(instance)?;
        let world = links.iter().fold(DAffine3::IDENTITY, |world, entry| world * entry.link.transform);
        world.is_finite().then_some(world).ok_or(SceneError::Overflow)
    }

    /// The world-space bounds of the visible geometry inside the instance. They are cached and may be loose.
    pub fn world_bounds(&self, instance: &Instance) -> Result<Bounds, SceneError> {
        let world = self.world_transform(instance)?;
        Ok(self.local_bounds(instance)?.transformed(&world))
    }

    /// The [`world_bounds`](Self::world_bounds) in the space of the instance's node. They differ from the node's
    /// [`bounds`](Self::bounds) only where a view has displaced or hidden something inside the instance.
    pub fn local_bounds(&self, instance: &Instance) -> Result<Bounds, SceneError> {
        self.bounds_of(self.node_of(instance)?)
    }

    /// The effective look of the instance, from every node, link and override on its path.
    ///
    /// A hidden or unpickable instance makes all below it hidden or unpickable. The material comes from the deepest
    /// instance on the path that has one: from that instance's override, or else its link, or else its node.
    pub fn look(&self, instance: &Instance) -> Result<Look, SceneError> {
        Ok(self.inherited_look_of(instance)?.look)
    }

    /// Updates a handle after the instance was reparented, grouped, ungrouped or made unique, or after any of these was
    /// undone. A living instance is returned as it is, and a deleted instance gives an error.
    ///
    /// The selection, overrides and attributes are updated automatically, and so are the instances that are given to an
    /// edit or to the selection. Call this method before any other use of a handle that you have kept, however old it
    /// is.
    pub fn follow(&self, instance: &Instance) -> Result<Instance, SceneError> {
        match self.check_alive(instance) {
            Ok(()) => Ok(instance.clone()),
            Err(dead @ SceneError::DeadInstance(_)) => {
                self.instance(&*self.graph.redirects.follow(&instance.into())).or(Err(dead))
            }
            Err(other) => Err(other),
        }
    }

    /// The instance that a path led to when it was taken, as [`follow`](Self::follow) finds it for a handle.
    pub fn follow_path(&self, path: &LinkPath) -> Result<Instance, SceneError> {
        self.instance(&**path).or_else(|_| self.instance(&*self.graph.redirects.follow(path)))
    }

    /// How many instances the node has, without listing them. The count saturates at `u64::MAX`.
    pub fn instance_count(&self, node: NodeId) -> Result<u64, SceneError> {
        let keys = Vec::from_iter(self.graph.node_keys_with_twins(node)?);
        let counts = self.instance_counts(keys.iter().copied());
        Ok(keys.iter().map(|key| counts[key]).fold(0, u64::saturating_add))
    }

    /// The number of instances of these nodes and of all above them.
    pub(crate) fn instance_counts(
        &self,
        nodes: impl IntoIterator<Item = NodeKey>,
    ) -> FxHashMap<NodeKey, u64> {
        let mut counts = FxHashMap::default();
        for node in post_order(nodes, |node| self.graph.parents(node)) {
            let above = self.graph.parents(node).map(|parent| counts[&parent]);
            counts.insert(node, above.fold(u64::from(node == self.graph.root), u64::saturating_add));
        }
        counts
    }

    pub(crate) fn child(&self, parent: &Instance, link: LinkId) -> Result<Instance, SceneError> {
        let entry = &self.graph.links[self.graph.link_key(link)?];
        if entry.link.parent != parent.node() {
            return Err(SceneError::NotAChild { link, node: parent.node() });
        }
        Ok(parent.through(entry))
    }

    /// Follows each instance. It fails if any of them was deleted.
    pub(crate) fn follow_all(&self, instances: impl Instances) -> Result<Vec<Instance>, SceneError> {
        let mut instances: Vec<Instance> = instances.into_iter().map(Into::into).collect();
        for instance in instances.iter_mut().filter(|instance| !self.is_alive(instance)) {
            *instance = self.follow(instance)?;
        }
        Ok(instances)
    }

    pub(crate) fn inherited_look_of(&self, instance: &Instance) -> Result<InheritedLook, SceneError> {
        let links = self.entries_of(instance)?.into_iter();
        Ok(links.fold(InheritedLook::root(&self.graph), |above, link| above.through(&self.graph, link)))
    }

    pub(crate) fn check_alive(&self, instance: &Instance) -> Result<(), SceneError> {
        self.entries_upward(instance)?.try_for_each(|entry| entry.map(drop))
    }

    pub(crate) fn node_of(&self, instance: &Instance) -> Result<NodeKey, SceneError> {
        self.check_alive(instance)?;
        instance.entry(&self.graph).map_or(Ok(self.graph.root), |entry| Ok(entry?.child))
    }

    /// The links on the instance's path, starting at the root.
    pub(crate) fn entries_of(&self, instance: &Instance) -> Result<Entries<'_>, SceneError> {
        if self.graph.has_twins() {
            self.check_alive(instance)?;
            return instance.entries_from_root(&self.graph).collect();
        }
        let mut entries: Entries<'_> = self.entries_upward(instance)?.collect::<Result<_, _>>()?;
        entries.reverse();
        Ok(entries)
    }

    fn entries_upward(
        &self,
        instance: &Instance,
    ) -> Result<impl Iterator<Item = Result<&LinkEntry, SceneError>>, SceneError> {
        if !instance.is_of_same_scene(&self.root_instance) {
            return Err(SceneError::ForeignInstance);
        }
        Ok(instance.ancestors().filter_map(|ancestor| ancestor.any_entry(&self.graph)))
    }
}

type Entries<'a> = smallvec::SmallVec<[&'a LinkEntry; 16]>;
