//! The augmentations of one view.

use std::any::{Any, type_name};
use std::fmt;
use std::marker::PhantomData;

use pleach_geometry::Stamp;
use pleach_scene::{Changes, Listener, Scene};

use super::Augmentation;
use super::context::{Context, Response};
use super::segment::{Placement, Segment};
use super::update::Output;
use crate::camera::Lens;
use crate::error::{AugmentationError, ViewError};
use crate::input::Signal;

/// The augmentations of one view, in the order in which they are updated and drawn.
#[derive(Default)]
pub struct Augmentations {
    entries: Vec<Entry>,
}

/// Identifies one augmentation in one view.
pub struct AugmentationId<A> {
    stamp: Stamp,
    kind: PhantomData<fn() -> A>,
}

struct Entry {
    stamp: Stamp,
    name: &'static str,
    listener: Listener,
    was_visible: bool,
    augmentation: Box<dyn Augmentation>,
}

impl Augmentations {
    /// Adds an augmentation after the others.
    pub fn add<A: Augmentation>(&mut self, augmentation: A) -> AugmentationId<A> {
        let stamp = Stamp::fresh();
        let augmentation = Box::new(augmentation);
        self.entries.push(Entry {
            stamp,
            name: type_name::<A>(),
            listener: Listener::new(),
            was_visible: false,
            augmentation,
        });
        AugmentationId { stamp, kind: PhantomData }
    }

    /// The augmentation, unless it was removed or belongs to another view.
    pub fn get<A: Augmentation>(&self, id: AugmentationId<A>) -> Option<&A> {
        let augmentation: &dyn Any = &*self.entries[self.index(id)?].augmentation;
        augmentation.downcast_ref()
    }

    /// As [`get`](Self::get), to change the augmentation.
    pub fn get_mut<A: Augmentation>(&mut self, id: AugmentationId<A>) -> Option<&mut A> {
        let index = self.index(id)?;
        let augmentation: &mut dyn Any = &mut *self.entries[index].augmentation;
        augmentation.downcast_mut()
    }

    /// Removes and returns the augmentation, if it is in this view. For a tool that may be dragging, call
    /// [`View::cancel`](crate::View::cancel) first.
    pub fn remove<A: Augmentation>(&mut self, id: AugmentationId<A>) -> Option<A> {
        let augmentation: Box<dyn Any> = self.entries.remove(self.index(id)?).augmentation;
        augmentation.downcast().ok().map(|augmentation| *augmentation)
    }

    /// Each augmentation's lens has the new proxy geometry of those before it, so that a label can point at a section's cap.
    pub(crate) fn update(
        &mut self,
        scene: &Scene,
        lens: &mut Lens,
        output: Output,
        update: impl Fn(&Lens, &mut dyn Augmentation, &Changes) -> Result<(), AugmentationError>,
    ) -> Result<(), ViewError> {
        for index in 0..self.entries.len() {
            let Entry { name, listener, augmentation, .. } = &mut self.entries[index];
            // The listener is put back only after a successful update. A failed or hidden augmentation has missed
            // changes, and must resynchronise.
            let mut taken = std::mem::take(listener);
            if augmentation.is_visible() {
                update(lens, &mut **augmentation, &taken.read(scene))
                    .map_err(|source| ViewError::Augmentation { name, source })?;
                *listener = taken;
                self.give_stand_ins(lens, output);
            }
        }
        Ok(())
    }

    pub(crate) fn give_stand_ins(&self, lens: &mut Lens, output: Output) {
        let all =
            || self.segments_for(output).map(|own| &own.stand_ins).filter(|own| !own.as_slice().is_empty());
        if !all().eq(lens.stand_ins.iter()) {
            lens.stand_ins = all().cloned().collect();
        }
    }

    pub(crate) fn handle(
        &mut self,
        stamp: Stamp,
        signal: &Signal,
        context: &mut Context<'_>,
    ) -> Result<Response, ViewError> {
        let entry = self.entries.iter_mut().find(|entry| entry.stamp == stamp);
        let entry =
            entry.filter(|entry| entry.augmentation.is_visible() || !matches!(signal, Signal::Press(_)));
        let Some(Entry { name, augmentation, .. }) = entry else { return Ok(Response::Pass) };
        augmentation.handle(signal, context).map_err(|source| ViewError::Augmentation { name, source })
    }

    pub(crate) fn stamps(&self) -> impl DoubleEndedIterator<Item = Stamp> {
        self.entries.iter().map(|entry| entry.stamp)
    }

    /// The augmentations that have been hidden since the last call.
    pub(crate) fn newly_hidden(&mut self) -> Vec<Stamp> {
        let mut hidden = Vec::new();
        for Entry { stamp, was_visible, augmentation, .. } in &mut self.entries {
            let is_visible = augmentation.is_visible();
            if *was_visible && !is_visible {
                hidden.push(*stamp);
            }
            *was_visible = is_visible;
        }
        hidden
    }

    /// Makes every augmentation resynchronise at its next update.
    pub(crate) fn force_resync(&mut self) {
        for entry in &mut self.entries {
            entry.listener = Listener::new();
        }
    }

    pub(crate) fn visible(&self) -> impl DoubleEndedIterator<Item = &dyn Augmentation> {
        self.all().filter(|augmentation| augmentation.is_visible())
    }

    pub(crate) fn need_frame(&self) -> bool {
        self.visible().any(Augmentation::needs_frame)
    }

    pub(crate) fn all(&self) -> impl DoubleEndedIterator<Item = &dyn Augmentation> {
        self.entries.iter().map(|entry| &*entry.augmentation)
    }

    pub(crate) fn all_mut(&mut self) -> impl Iterator<Item = &mut dyn Augmentation> {
        self.entries.iter_mut().map(|entry| &mut *entry.augmentation)
    }

    pub(crate) fn segments_for(&self, output: Output) -> impl Iterator<Item = &Segment> {
        self.visible().flat_map(
            move |own| if output == Output::Screen { own.segments() } else { own.report_segments() },
        )
    }

    /// The visible 2D segments, each with the stamp of its augmentation.
    pub(crate) fn screen_segments(&self) -> impl DoubleEndedIterator<Item = (Stamp, &Segment)> {
        let visible = self.entries.iter().filter(|entry| entry.augmentation.is_visible());
        let all = visible
            .flat_map(|entry| entry.augmentation.segments().iter().map(|segment| (entry.stamp, segment)));
        all.filter(|(_, segment)| segment.placement == Placement::Screen)
    }

    fn index<A>(&self, id: AugmentationId<A>) -> Option<usize> {
        self.entries.iter().position(|entry| entry.stamp == id.stamp)
    }
}

impl fmt::Debug for Augmentations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries.iter().map(|entry| entry.name)).finish()
    }
}

// Written out, since deriving these would demand them of `A` too.
impl<A> Copy for AugmentationId<A> {}

impl<A> Clone for AugmentationId<A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Eq for AugmentationId<A> {}

impl<A> PartialEq for AugmentationId<A> {
    fn eq(&self, other: &Self) -> bool {
        self.stamp == other.stamp
    }
}

impl<A> fmt::Debug for AugmentationId<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AugmentationId").field(&type_name::<A>()).field(&self.stamp).finish()
    }
}
