use std::sync::{Arc, Mutex, Weak};

use super::Scene;
use crate::graph::{Change, ChangeBatch, ChangeKind};
use crate::instance::Instance;
use crate::sync::lock;

/// How many records and selection items may wait for one listener, beyond those of the oldest edit.
const BACKLOG: usize = 1 << 18;

/// Reads what has changed in a scene since it last looked. Nothing is called back, and nothing is kept for a
/// scene that has no listener.
///
/// ```
/// use pleach::{ChangeKind, Listener};
///
/// let (mut car, mut listener) = (pleach::sample::car(), Listener::new());
/// assert!(listener.read(&car).needs_resync());
/// let axle = car.find("/Front axle")?;
/// car.selection_mut().set([axle])?;
/// assert!(listener.read(&car).includes(ChangeKind::Selection));
/// assert!(listener.read(&car).is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Listener {
    /// The root instance tells one scene from another.
    subscription: Option<(Instance, Arc<Inbox>)>,
}

/// What a [`Listener`] has read.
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
    /// While an edit is open the scene is ahead of what listeners have been told, and may yet go back.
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
        if let Some((root, inbox)) = &self.subscription
            && root == scene.root_instance()
        {
            return std::mem::take(&mut lock(inbox));
        }
        let inbox = Arc::default();
        let mut inboxes = lock(&scene.listeners.inboxes);
        inboxes.retain(|inbox| inbox.strong_count() > 0);
        inboxes.push(Arc::downgrade(&inbox));
        self.subscription = Some((scene.root_instance().clone(), inbox));
        Changes::resync()
    }
}

impl Changes {
    /// Whether the listener must read the scene afresh, since there are no records to tell it what happened.
    ///
    /// So it is on its first look at a scene, after it has fallen about 250,000 records behind, and when it
    /// looks, or last looked, from inside an edit.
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

    /// Whether anything may have moved, changed its shape or its look, come or gone.
    pub fn affect_geometry(&self) -> bool {
        [ChangeKind::Transform, ChangeKind::Structure, ChangeKind::Appearance]
            .into_iter()
            .any(|kind| self.includes(kind))
    }

    /// The records, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Change> {
        self.batches.iter().flat_map(|batch| batch.iter())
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
        if self.resync || self.backlog > BACKLOG {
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

    pub(crate) fn tell(&self, batch: &ChangeBatch) {
        if !batch.is_empty() {
            lock(&self.inboxes).iter().filter_map(Weak::upgrade).for_each(|inbox| lock(&inbox).push(batch));
        }
    }
}
