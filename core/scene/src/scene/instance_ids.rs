use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::{Listener, Scene};
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Instance, LinkPath};
use crate::model::LinkId;

/// The low bits of an id count the instances, and the high bits tell the tables apart.
const INDEX_BITS: u32 = 32;

/// Numbers the instances of one scene, for a tree widget or for another language.
///
/// An instance keeps its id through every edit that [`Scene::follow`] can follow, so two ids are equal if they mean the
/// same instance. An id is never 0, and means nothing to another table. The table grows with each instance that it is
/// asked for.
///
/// ```
/// let mut document = pleach::Document::new(pleach::sample::car());
/// let mut ids = pleach::InstanceIds::default();
/// let bolt = document.scene().find("/Front axle/Left wheel/Bolt[2]")?;
/// let id = ids.id_of(document.scene(), &bolt)?;
///
/// let unique = document.transaction("Make unique", |edit| edit.make_unique([&bolt]))?.remove(0);
/// assert!(unique != bolt && ids.id_of(document.scene(), &unique)? == id);
/// assert_eq!(ids.instance(document.scene(), id)?, unique);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct InstanceIds {
    first: u64,
    paths: Vec<LinkPath>,
    by_path: FxHashMap<LinkPath, usize>,
    /// The entries whose path holds the link, or once did.
    by_link: FxHashMap<LinkId, Vec<usize>>,
    listener: Listener,
}

impl Default for InstanceIds {
    fn default() -> Self {
        static TABLES: AtomicU64 = AtomicU64::new(1);
        Self {
            first: TABLES.fetch_add(1, Relaxed) << INDEX_BITS,
            paths: Vec::new(),
            by_path: FxHashMap::default(),
            by_link: FxHashMap::default(),
            listener: Listener::new(),
        }
    }
}

impl InstanceIds {
    /// The id of an instance, which may be dead.
    pub fn id_of(&mut self, scene: &Scene, instance: &Instance) -> Result<u64, SceneError> {
        if !instance.is_of_same_scene(scene.root_instance()) {
            return Err(SceneError::ForeignInstance);
        }
        self.catch_up(scene);
        let path = LinkPath::from(instance);
        let path = if scene.is_alive(instance) { path } else { scene.graph.redirects.follow(&path) };
        let index = self.by_path.get(&path).copied().unwrap_or_else(|| {
            self.paths.push(path.clone());
            self.enter(self.paths.len() - 1, &[]);
            self.paths.len() - 1
        });
        Ok(self.first + index as u64)
    }

    /// The instance that has this id. Fails if it is dead, or if the id is not from this table.
    pub fn instance(&mut self, scene: &Scene, id: u64) -> Result<Instance, SceneError> {
        self.catch_up(scene);
        let index = id.checked_sub(self.first).and_then(|index| usize::try_from(index).ok());
        let path = index.and_then(|index| self.paths.get(index)).ok_or(SceneError::ForeignInstance)?;
        scene.instance(&**path).map_err(|error| match error {
            SceneError::UnknownLink(link) | SceneError::NotAChild { link, .. } => {
                SceneError::DeadInstance(link)
            }
            other => other,
        })
    }

    /// Gives each entry that was redirected its new path.
    fn catch_up(&mut self, scene: &Scene) {
        let changes = self.listener.read(scene);
        let mut moved = Vec::from_iter(if changes.needs_resync() { 0..self.paths.len() } else { 0..0 });
        let mut links = Vec::new();
        for change in changes.iter() {
            if let Change::Redirected { redirects } = change {
                links.extend(redirects.iter().filter_map(|redirect| self.rarest(&redirect.from)));
            }
        }
        links.sort_unstable();
        links.dedup();
        moved.extend(links.iter().flat_map(|link| &self.by_link[link]));
        for index in moved {
            let old = self.paths[index].clone();
            if scene.instance(&*old).is_err() {
                if self.by_path.get(&old) == Some(&index) {
                    self.by_path.remove(&old);
                }
                self.paths[index] = scene.graph.redirects.follow(&old);
                self.enter(index, &old);
            }
        }
    }

    /// Of links that are all on some path, the one that is on the fewest.
    fn rarest(&self, links: &[LinkId]) -> Option<LinkId> {
        let rarest = links.iter().min_by_key(|link| self.by_link.get(link).map_or(0, Vec::len))?;
        self.by_link.contains_key(rarest).then_some(*rarest)
    }

    fn enter(&mut self, index: usize, known: &[LinkId]) {
        let path = &self.paths[index];
        self.by_path.entry(path.clone()).or_insert(index);
        for link in path.iter().filter(|link| !known.contains(link)) {
            self.by_link.entry(*link).or_default().push(index);
        }
    }
}
