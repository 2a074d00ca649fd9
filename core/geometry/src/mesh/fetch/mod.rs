//! Gets what a frame draws of a mesh: at once, or from worker threads for a later frame.

mod held;
mod worker;

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use super::Mesh;
use super::edges::LineKind;
use super::handle::{LazyMesh, Location, MeshHandle};
use super::lod::{CoarseLevels, Usage};
use crate::packed::OnDemand;
use held::{Arrivals, Values};

pub use held::HeldMeshes;
pub use worker::WorkerProgress;

/// How much a frame waits for what is not ready.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Waiting {
    /// The frame is complete.
    Always,
    /// The frame reads nothing, and derives data for at most a few tenths of a second.
    Briefly,
    /// The frame reads nothing, simplifies nothing, and traces edges for at most a few milliseconds.
    Never,
}

/// How often a [`Fetcher`] could not give what it was asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Shortfall {
    /// All such times, including those when a finer mesh served instead.
    pub misses: u64,
    /// The times that left something out of the picture, or coarser than it should be.
    pub gaps: u64,
}

/// Gets the meshes of one frame. A mesh that cannot be read is left out, and does not count as a shortfall.
#[derive(Debug)]
pub struct Fetcher {
    waiting: Waiting,
    /// How many more triangles may have their edges traced on this thread.
    allowance: Cell<usize>,
    urgency: Cell<f32>,
    shortfall: Cell<Shortfall>,
    used: RefCell<Values>,
    arrivals: Weak<Arrivals>,
}

/// The bits of [`Mesh::queued`], after those of the kinds of lines.
const LEVELS: u8 = LineKind::Wireframe as u8 + 1;
const PATCHES: u8 = LEVELS + 1;
const FITTED_LEVELS: u8 = LEVELS + 2;

/// What simplifying a triangle costs, where tracing its edges costs 1.
const SIMPLIFYING_COST: usize = 4;
const FITTING_COST: usize = 128;

impl Fetcher {
    /// A fetcher for one frame.
    pub fn new(waiting: Waiting) -> Self {
        let allowance = match waiting {
            Waiting::Always => usize::MAX,
            Waiting::Briefly => 1 << 19,
            Waiting::Never => 1 << 15,
        };
        Self {
            waiting,
            allowance: allowance.into(),
            urgency: 0.0.into(),
            shortfall: Cell::default(),
            used: RefCell::default(),
            arrivals: Weak::new(),
        }
    }

    /// How much the frame waits.
    pub fn waiting(&self) -> Waiting {
        self.waiting
    }

    /// Sets the size on the screen of what the next calls ask for. Workers take the largest first.
    pub fn set_urgency(&self, size: f64) {
        self.urgency.set((size as f32).max(0.0));
    }

    /// The shortfall so far.
    pub fn shortfall(&self) -> Shortfall {
        self.shortfall.get()
    }

    /// Counts a shortfall.
    pub fn note_miss(&self, leaves_gap: bool) {
        let Shortfall { misses, gaps } = self.shortfall.get();
        self.shortfall.set(Shortfall { misses: misses + 1, gaps: gaps + u64::from(leaves_gap) });
    }

    /// The full mesh.
    #[inline]
    pub fn mesh(&self, handle: &MeshHandle) -> Option<Arc<Mesh>> {
        match &handle.0 {
            Location::InMemory(mesh) => Some(Arc::clone(mesh)),
            Location::Stored(lazy) => self.read(lazy, |lazy| &lazy.mesh, |lazy| lazy.load().ok()),
        }
    }

    /// The coarsest version of a mesh whose geometric error is at most `error`. While that is being read, this is the
    /// best that there is.
    pub fn level(&self, handle: &MeshHandle, error: f64, usage: Usage) -> Option<Arc<Mesh>> {
        let lazy = match &handle.0 {
            Location::Stored(lazy)
                if lazy.stored.levels.is_some() && !usage.refines(handle.triangle_count()) =>
            {
                lazy
            }
            _ => return self.mesh(handle).map(|mesh| Arc::clone(self.simplified(&mesh, error, usage))),
        };
        let before = self.shortfall();
        let levels = self.read(lazy, |lazy| &lazy.levels, LazyMesh::load_levels);
        if self.shortfall() != before {
            return handle.in_memory();
        }
        if let Some(level) = levels.as_deref().and_then(|levels| levels.within(error)) {
            return Some(Arc::clone(level));
        }
        match self.mesh(handle) {
            Some(mesh) if CoarseLevels::are_enough_for(&mesh) => Some(mesh),
            Some(mesh) => Some(Arc::clone(self.simplified(&mesh, error, usage))),
            None if self.shortfall() == before => None,
            None => levels?.finest().cloned(),
        }
    }

    /// The coarsest LOD mesh whose geometric error is at most `error`, or else the mesh itself.
    #[inline]
    pub fn simplified<'a>(&self, mesh: &'a Arc<Mesh>, error: f64, usage: Usage) -> &'a Arc<Mesh> {
        if !mesh.may_simplify_to(error) {
            return mesh;
        }
        let is_fitted = usage.refines(mesh.triangle_count())
            && (mesh.may_fit_at_once() || self.derive(mesh, FITTED_LEVELS, |mesh| _ = mesh.fitted_levels()));
        let levels = if is_fitted {
            mesh.fitted_levels()
        } else if mesh.has_levels() || self.derive(mesh, LEVELS, |mesh| _ = mesh.levels()) {
            mesh.levels()
        } else {
            &[]
        };
        levels.iter().rev().find(|level| level.error <= error).map_or(mesh, |level| &level.mesh)
    }

    /// The patches into which a large mesh is split. A small mesh has none.
    #[inline]
    pub fn patches<'a>(&self, mesh: &'a Arc<Mesh>) -> &'a [Arc<Mesh>] {
        let is_ready = mesh.needs_patches()
            && (mesh.has_patches() || self.derive(mesh, PATCHES, |mesh| _ = mesh.patches()));
        if is_ready { mesh.patches() } else { &[] }
    }

    /// As [`LineKind::of`].
    #[inline]
    pub fn lines<'a>(&self, mesh: &'a Arc<Mesh>, kind: LineKind) -> Option<&'a Arc<Mesh>> {
        if kind.is_ready(mesh) || self.spend(mesh.triangle_count()) {
            return kind.of(mesh);
        }
        self.enqueue(mesh, kind as u8, move |mesh| _ = kind.of(mesh));
        self.note_miss(true);
        None
    }

    fn read<T: Send + Sync + 'static>(
        &self,
        lazy: &Arc<LazyMesh>,
        value_of: fn(&LazyMesh) -> &OnDemand<T>,
        load: fn(&LazyMesh) -> Option<Arc<T>>,
    ) -> Option<Arc<T>> {
        let value = value_of(lazy);
        let ready = if self.waiting == Waiting::Always { load(lazy) } else { value.get() };
        if ready.is_some() || self.waiting == Waiting::Always || value.failure().is_some() {
            return ready.inspect(|ready| self.used.borrow_mut().push(Arc::clone(ready) as _));
        }
        if value.mark_queued() {
            let (lazy, arrivals) = (Arc::downgrade(lazy), self.arrivals.clone());
            worker::enqueue(self.urgency.get(), move || {
                let Some(lazy) = lazy.upgrade() else { return };
                if let Some((value, arrivals)) = load(&lazy).zip(arrivals.upgrade()) {
                    arrivals.add(value);
                }
                value_of(&lazy).unmark_queued();
            });
        }
        self.note_miss(true);
        None
    }

    /// Returns whether the caller may derive the data now. If not, a worker will.
    fn derive(&self, mesh: &Arc<Mesh>, bit: u8, build: fn(&Mesh)) -> bool {
        let cost = if bit == FITTED_LEVELS { FITTING_COST } else { SIMPLIFYING_COST };
        if self.waiting != Waiting::Never && self.spend(mesh.triangle_count() * cost) {
            return true;
        }
        self.enqueue(mesh, bit, build);
        self.note_miss(false);
        false
    }

    fn spend(&self, cost: usize) -> bool {
        self.allowance.get().checked_sub(cost).map(|left| self.allowance.set(left)).is_some()
    }

    fn enqueue(&self, mesh: &Arc<Mesh>, bit: u8, build: impl FnOnce(&Mesh) + Send + 'static) {
        if mesh.queued.fetch_or(1 << bit, Relaxed) & 1 << bit == 0 {
            let mesh = Arc::downgrade(mesh);
            worker::enqueue(self.urgency.get(), move || _ = mesh.upgrade().map(|mesh| build(&mesh)));
        }
    }
}
