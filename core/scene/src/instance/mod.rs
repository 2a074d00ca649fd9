//! Instance handles, paths of links, and targets of edits. None of them borrows a scene.

mod link_path;
mod redirect;
mod target;

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use pleach_geometry::Stamp;
use rustc_hash::FxBuildHasher;

use crate::error::SceneError;
use crate::model::{LinkId, LinkKey, NodeId};

pub use link_path::LinkPath;
pub(crate) use link_path::MAX_DEPTH;
pub use redirect::Redirect;
pub(crate) use redirect::RedirectTable;
pub use target::{Holder, Target};

/// An occurrence of a node: one path of links from the root to the node.
///
/// Instances are made on demand and are cheap to clone, hash and compare. Two instances with the same path are equal.
/// An instance is alive while every link on its path is in the scene, so undoing a removal revives it. Reparenting and
/// making unique give an instance another path, which [`Scene::follow`](crate::Scene::follow) finds.
///
/// ```
/// let car = pleach::sample::car();
/// let [front, rear] = [car.find("/Front axle/Left wheel")?, car.find("/Rear axle/Left wheel")?];
/// assert!(front != rear && front.node() == rear.node() && front.link() == rear.link());
/// assert_eq!(front.parent(), Some(&car.find("/Front axle")?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Instance(Arc<InstanceData>);

struct InstanceData {
    /// `None` for the root.
    parent_and_link: Option<(Instance, LinkId)>,
    /// The link's key when the handle was made. It saves a lookup by id, unless undo has since restored the link under
    /// another key.
    link_hint: LinkKey,
    node: NodeId,
    scene: Stamp,
    hash: u64,
}

impl Instance {
    pub(crate) fn root() -> Self {
        let scene = Stamp::fresh();
        Self(Arc::new(InstanceData {
            parent_and_link: None,
            link_hint: LinkKey::default(),
            node: NodeId::ROOT,
            scene,
            hash: FxBuildHasher.hash_one(scene),
        }))
    }

    pub(crate) fn child(&self, link: LinkId, link_hint: LinkKey, node: NodeId) -> Self {
        Self(Arc::new(InstanceData {
            parent_and_link: Some((self.clone(), link)),
            link_hint,
            node,
            scene: self.0.scene,
            hash: FxBuildHasher.hash_one((self.0.hash, link)),
        }))
    }

    pub(crate) fn link_hint(&self) -> LinkKey {
        self.0.link_hint
    }

    pub(crate) fn is_of_same_scene(&self, other: &Self) -> bool {
        self.0.scene == other.0.scene
    }

    /// The node of which this is an occurrence.
    pub fn node(&self) -> NodeId {
        self.0.node
    }

    /// The last link on the path. The root has none.
    pub fn link(&self) -> Option<LinkId> {
        self.0.parent_and_link.as_ref().map(|&(_, link)| link)
    }

    /// The instance that contains this one. The root has none.
    pub fn parent(&self) -> Option<&Self> {
        self.0.parent_and_link.as_ref().map(|(parent, _)| parent)
    }

    /// This instance, its parent, and so on up to the root.
    pub fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |instance| instance.parent())
    }

    /// The links on the path, starting at the root.
    pub fn links(&self) -> Vec<LinkId> {
        let mut links: Vec<_> = self.links_upward().collect();
        links.reverse();
        links
    }

    /// The parent instance and the last link. The root gives an error.
    pub(crate) fn parent_and_link(&self) -> Result<(&Self, LinkId), SceneError> {
        self.0.parent_and_link.as_ref().map(|(parent, link)| (parent, *link)).ok_or(SceneError::RootIsFixed)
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
