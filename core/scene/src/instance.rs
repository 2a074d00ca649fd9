use std::borrow::Borrow;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Bounds, Stamp};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::budget::Budget;
use crate::graph::{Graph, LinkEntry, LinkKey, NodeKey, post_order};
use crate::{LinkId, NodeId, Scene, SceneError};

/// One use of a node: the way to it from the root, link by link.
///
/// Instances are made on demand and are cheap to clone, hash and compare; two with the same way are equal.
/// One is alive while every link on its way is in the scene, so undoing a removal revives it. Reparenting and
/// making unique give it another way, which [`Scene::follow`] finds.
///
/// ```
/// let car = pleach::sample::car();
/// let [front, rear] = [car.find("/Front axle/Left wheel")?, car.find("/Rear axle/Left wheel")?];
/// assert!(front != rear && front.node() == rear.node() && front.link() == rear.link());
/// assert_eq!(front.parent(), Some(&car.find("/Front axle")?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Instance(Arc<Chain>);

struct Chain {
    /// `None` for the root.
    from: Option<(Instance, LinkId)>,
    /// Where the link was stored, which spares a lookup by id unless undo has since brought it back elsewhere.
    link_hint: LinkKey,
    node: NodeId,
    scene: Stamp,
    hash: u64,
}

impl Instance {
    pub(crate) fn root() -> Self {
        let scene = Stamp::fresh();
        Self(Arc::new(Chain {
            from: None,
            link_hint: LinkKey::default(),
            node: NodeId::ROOT,
            scene,
            hash: FxBuildHasher.hash_one(scene),
        }))
    }

    pub(crate) fn through(&self, link: &LinkEntry) -> Self {
        Self(Arc::new(Chain {
            from: Some((self.clone(), link.id)),
            link_hint: link.key,
            node: link.link.child,
            scene: self.0.scene,
            hash: FxBuildHasher.hash_one((self.0.hash, link.id)),
        }))
    }

    /// The node of which this is a use.
    pub fn node(&self) -> NodeId {
        self.0.node
    }

    /// The last link on the way. The root has none.
    pub fn link(&self) -> Option<LinkId> {
        self.0.from.as_ref().map(|&(_, link)| link)
    }

    /// The instance that contains this one. The root has none.
    pub fn parent(&self) -> Option<&Self> {
        self.0.from.as_ref().map(|(parent, _)| parent)
    }

    /// This instance, its parent, and so on up to the root.
    pub fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |instance| instance.parent())
    }

    /// The links on the way, starting at the root.
    pub fn links(&self) -> Vec<LinkId> {
        let mut links: Vec<_> = self.links_upward().collect();
        links.reverse();
        links
    }

    /// The last link on the way, or `None` for the root.
    #[inline]
    pub(crate) fn entry<'a>(&self, graph: &'a Graph) -> Option<Result<&'a LinkEntry, SceneError>> {
        let id = self.link()?;
        Some(match graph.links.get(self.0.link_hint) {
            Some(entry) if entry.id == id => Ok(entry),
            _ => graph.link_key(id).map(|key| &graph.links[key]).or(Err(SceneError::DeadInstance(id))),
        })
    }

    /// The link that places it, and the instance that holds that link.
    pub(crate) fn placement(&self) -> Result<(&Self, LinkId), SceneError> {
        self.0.from.as_ref().map(|(parent, link)| (parent, *link)).ok_or(SceneError::RootIsFixed)
    }

    pub(crate) fn links_upward(&self) -> impl Iterator<Item = LinkId> {
        self.ancestors().filter_map(Self::link)
    }
}

/// Any number of instances, owned or borrowed: an array, a `Vec`, an iterator or a
/// [`&Selection`](crate::Selection).
pub trait Instances: IntoIterator<Item: Into<Instance>> {}

impl<T: IntoIterator<Item: Into<Instance>>> Instances for T {}

impl From<&Self> for Instance {
    fn from(instance: &Self) -> Self {
        instance.clone()
    }
}

impl PartialEq for Instance {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.hash == other.0.hash
                && self.0.scene == other.0.scene
                && self.links_upward().eq(other.links_upward()))
    }
}

impl Eq for Instance {}

impl Hash for Instance {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance").field("links", &self.links()).field("node", &self.node()).finish()
    }
}

/// # Instances
///
/// Unless stated, these cost as much as the instance is deep. They refuse one that is dead or belongs to
/// another scene.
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

    /// Every instance of the node, ordered by when the links on its way were made. More than about a million,
    /// counting their ancestors, are refused.
    pub fn instances_of(&self, node: NodeId) -> Result<Vec<Instance>, SceneError> {
        self.instances_among([node])
    }

    pub(crate) fn instances_among(
        &self,
        nodes: impl IntoIterator<Item = NodeId>,
    ) -> Result<Vec<Instance>, SceneError> {
        let graph = &self.graph;
        let targets =
            nodes.into_iter().map(|node| graph.node_key(node)).collect::<Result<FxHashSet<_>, _>>()?;
        let above = post_order(targets.iter().copied(), |node| graph.parents(node));
        let mut toward_target = FxHashMap::<NodeKey, Vec<&LinkEntry>>::default();
        for link in above.flat_map(|node| &graph.nodes[node].uses) {
            toward_target.entry(graph.links[*link].parent).or_default().push(&graph.links[*link]);
        }
        toward_target.values_mut().for_each(|links| links.sort_unstable_by_key(|link| link.id));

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
        // From the root downward, so that it agrees to the bit with what a cursor reports.
        let links = self.entries_of(instance)?;
        let world = links.iter().fold(DAffine3::IDENTITY, |world, entry| world * entry.link.transform);
        world.is_finite().then_some(world).ok_or(SceneError::Overflow)
    }

    /// Bounds in the world around what is visible inside the instance. They are cached and may be loose.
    pub fn world_bounds(&self, instance: &Instance) -> Result<Bounds, SceneError> {
        let world = self.world_transform(instance)?;
        Ok(self.bounds(instance.node())?.transformed(&world))
    }

    /// How many instances the node has, without listing them. The count stops at `u64::MAX`.
    pub fn instance_count(&self, node: NodeId) -> Result<u64, SceneError> {
        let key = self.graph.node_key(node)?;
        Ok(self.instance_counts([key])[&key])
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

    /// What the instances have become, if all are alive.
    pub(crate) fn followed(&self, instances: impl Instances) -> Result<Vec<Instance>, SceneError> {
        let mut instances: Vec<Instance> = instances.into_iter().map(Into::into).collect();
        for instance in instances.iter_mut().filter(|instance| !self.is_alive(instance)) {
            *instance = self.follow(instance)?;
        }
        Ok(instances)
    }

    pub(crate) fn check_alive(&self, instance: &Instance) -> Result<(), SceneError> {
        self.entries_upward(instance)?.try_for_each(|entry| entry.map(drop))
    }

    pub(crate) fn node_of(&self, instance: &Instance) -> Result<NodeKey, SceneError> {
        self.check_alive(instance)?;
        self.graph.node_key(instance.node())
    }

    /// The links on the instance's way, starting at the root.
    pub(crate) fn entries_of(&self, instance: &Instance) -> Result<Entries<'_>, SceneError> {
        let mut entries: Entries<'_> = self.entries_upward(instance)?.collect::<Result<_, _>>()?;
        entries.reverse();
        Ok(entries)
    }

    fn entries_upward(
        &self,
        instance: &Instance,
    ) -> Result<impl Iterator<Item = Result<&LinkEntry, SceneError>>, SceneError> {
        if instance.0.scene != self.root_instance.0.scene {
            return Err(SceneError::ForeignInstance);
        }
        Ok(instance.ancestors().filter_map(|ancestor| ancestor.entry(&self.graph)))
    }
}

type Entries<'a> = smallvec::SmallVec<[&'a LinkEntry; 16]>;
