use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, Weak};

use pleach_geometry::Stamp;

use super::Scene;
use crate::graph::{Change, ChangeBatch, ChangeKind};
use crate::instance::Instance;
use crate::model::{LinkId, NodeId};
use crate::sync::lock;

/// How many changes and selection items may wait for one listener, beyond those of the oldest edit.
const MAX_BACKLOG: usize = 1 << 18;

/// An observer that polls a scene for the changes since its last read. There are no callbacks, and a scene that has no
/// listener keeps no changes.
///
/// ```
/// use pleach::{ChangeKind, Listener};
///
/// let mut car = pleach::sample::car();
/// let mut listener = Listener::new();
/// assert!(listener.read(&car).needs_resync());
/// let axle = car.find("/Front axle")?;
/// car.selection_mut().set([axle])?;
/// assert!(listener.read(&car).includes(ChangeKind::Selection));
/// assert!(listener.read(&car).is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Listener {
    /// The root instance and the stamp of a fork identify the scene.
    subscription: Option<(Instance, Option<Stamp>, Arc<Inbox>)>,
}

/// The changes that one call of [`Listener::read`] returns.
#[derive(Debug, Clone, Default)]
pub struct Changes {
    batches: Vec<ChangeBatch>,
    backlog: usize,
    resync: bool,
}

type Inbox = Mutex<Changes>;

/// The listeners of one scene.
#[derive(Default)]
pub(crate) struct Listeners {
    inboxes: Mutex<Vec<Weak<Inbox>>>,
    /// While an edit is open, the scene has changes that listeners have not been sent, and that may yet be rolled back.
    pub(crate) edit_is_open: bool,
}

impl Listener {
    /// A listener that has seen nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the changes of all edits, undos and redos that have ended since the last call.
    pub fn read(&mut self, scene: &Scene) -> Changes {
        if scene.listeners.edit_is_open {
            self.subscription = None;
            return Changes::resync();
        }
        if let Some((root, fork, inbox)) = &self.subscription
            && (root, *fork) == (scene.root_instance(), scene.fork)
        {
            return std::mem::take(&mut lock(inbox));
        }
        let inbox = Arc::default();
        let mut inboxes = lock(&scene.listeners.inboxes);
        inboxes.retain(|inbox| inbox.strong_count() > 0);
        inboxes.push(Arc::downgrade(&inbox));
        self.subscription = Some((scene.root_instance().clone(), scene.fork, inbox));
        Changes::resync()
    }
}

impl Changes {
    /// Whether the caller must read the whole scene again, since there is no list of what changed.
    ///
    /// That happens on a listener's first read of a scene, after the listener has fallen about 250,000 changes behind,
    /// and when this read or the previous one was made inside an edit.
    pub fn needs_resync(&self) -> bool {
        self.resync
    }

    /// Whether nothing at all has changed.
    pub fn is_empty(&self) -> bool {
        !self.resync && self.batches.is_empty()
    }

    /// Whether anything of this kind may have changed. It is true for every kind when a resync is needed.
    pub fn includes(&self, kind: ChangeKind) -> bool {
        self.resync || self.iter().any(|change| change.is(kind))
    }

    /// Whether any object may have been moved, added or removed, or have changed its shape or its look.
    pub fn affect_geometry(&self) -> bool {
        [ChangeKind::Transform, ChangeKind::Structure, ChangeKind::Appearance]
            .into_iter()
            .any(|kind| self.includes(kind))
    }

    /// The changes, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Change> {
        self.batches.iter().flat_map(|batch| batch.iter())
    }

    /// The nodes that were added, changed or removed, each once.
    pub fn nodes(&self) -> Vec<NodeId> {
        let nodes = self.iter().filter_map(|change| match change {
            Change::NodeAdded { id, .. }
            | Change::NodeChanged { id, .. }
            | Change::NodeRemoved { id, .. } => Some(*id),
            _ => None,
        });
        Vec::from_iter(BTreeSet::from_iter(nodes))
    }

    /// The links that were added, changed, reordered or removed, each once.
    pub fn links(&self) -> Vec<LinkId> {
        let links = self.iter().filter_map(|change| match change {
            Change::LinkAdded { id, .. }
            | Change::LinkChanged { id, .. }
            | Change::LinkReordered { id, .. }
            | Change::LinkRemoved { id, .. } => Some(*id),
            _ => None,
        });
        Vec::from_iter(BTreeSet::from_iter(links))
    }

    pub(crate) fn batches(&self) -> &[ChangeBatch] {
        &self.batches
    }

    fn resync() -> Self {
        Self { resync: true, ..Self::default() }
    }

    fn push(&mut self, batch: &ChangeBatch) {
        let weight = |change: &Change| match change {
            Change::SelectionChanged { added, removed } => 1 + added.len() + removed.len(),
            _ => 1,
        };
        if !self.batches.is_empty() {
            self.backlog += batch.iter().map(weight).sum::<usize>();
        }
        if self.resync || self.backlog > MAX_BACKLOG {
            *self = Self::resync();
        } else {
            self.batches.push(Arc::clone(batch));
        }
    }
}

impl Listeners {
    pub(crate) fn is_listening(&self) -> bool {
        lock(&self.inboxes).iter().any(|inbox| inbox.strong_count() > 0)
    }

    pub(crate) fn notify(&self, batch: &ChangeBatch) {
        if !batch.is_empty() {
            for inbox in lock(&self.inboxes).iter().filter_map(Weak::upgrade) {
                lock(&inbox).push(batch);
            }
        }
    }
}
