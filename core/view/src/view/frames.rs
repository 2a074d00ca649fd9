use std::time::{Duration, Instant};

use pleach_frame::Frame;
use pleach_scene::{Revision, Scene};

use crate::compose::compose;
use crate::{Lens, Update, View, ViewError};

/// What the last frame showed, and what has waited for the next.
#[derive(Debug, Default)]
pub(super) struct Frames {
    is_continuous: bool,
    /// Something has changed that neither the scene nor the lens tells of.
    pub(super) is_stale: bool,
    /// Also if it failed, since trying again would fail again.
    attempted: Option<(Revision, Lens)>,
    drawn: Option<Lens>,
    pub(super) oldest_input: Option<Instant>,
    latency: Option<Duration>,
}

/// # Frames
impl View {
    /// Whether the picture would differ from the last frame, or the camera is on the move. However many edits there
    /// were, one frame answers them all. A view with no pixels needs none.
    pub fn needs_frame(&self, scene: &Scene) -> bool {
        let Frames { is_continuous, is_stale, attempted, .. } = &self.frames;
        let is_shown = attempted
            .as_ref()
            .is_some_and(|(revision, lens)| *revision == scene.revision() && *lens == self.lens);
        !self.lens.pane().is_empty()
            && (*is_continuous
                || *is_stale
                || !is_shown
                || self.is_moving()
                || self.augmentations.need_frame())
    }

    /// Makes the view need every tick and every frame, as a game or a simulation does.
    pub fn set_continuous(&mut self, is_continuous: bool) {
        self.frames.is_continuous = is_continuous;
    }

    /// Updates the augmentations, and describes the picture for a renderer on any thread.
    ///
    /// It costs what the blocks in sight cost, not their instances. It refuses a picture of more than about a
    /// billion triangles, 16 million instances or a million draws.
    pub fn frame(&mut self, scene: &Scene) -> Result<Frame, ViewError> {
        if self.lens.pane().is_empty() {
            return Err(ViewError::NoPixels(self.size()));
        }
        (self.frames.is_stale, self.frames.attempted) = (false, Some((scene.revision(), self.lens.clone())));
        let band = self.band();
        let (lens, band, hover, hover_triggers) =
            (&self.lens, band.as_ref(), self.tracker.hover(scene), self.tracker.triggers(scene));
        self.augmentations.update(scene, |augmentation, changes| {
            augmentation.update(&Update { scene, changes, lens, hover, hover_triggers, band })
        })?;

        let mut frame = Frame::new(lens.pane().frame_size(), self.background);
        frame.passes = compose(lens, &self.lighting, scene, self.augmentations.visible_segments())?;
        (frame.samples, frame.input_time) = (self.samples, self.frames.oldest_input.take());
        self.frames.drawn = Some(lens.clone());
        Ok(frame)
    }

    /// How it saw the world in its last frame, which is what the user is looking at.
    pub fn drawn_lens(&self) -> Option<&Lens> {
        self.frames.drawn.as_ref()
    }

    /// Tells the view when one of its frames reached the screen, for [`input_latency`](Self::input_latency).
    pub fn note_shown(&mut self, frame: &Frame, time: Instant) {
        self.frames.latency =
            frame.input_time.map(|input| time.saturating_duration_since(input)).or(self.frames.latency);
    }

    /// The time from an input to the showing of its effect, for the last frame that had any.
    pub fn input_latency(&self) -> Option<Duration> {
        self.frames.latency
    }

    pub(super) fn is_continuous(&self) -> bool {
        self.frames.is_continuous
    }

    /// Segments on the screen may change, so hover is in doubt too.
    pub(super) fn outdate(&mut self) {
        (self.frames.is_stale, self.ticks.aim) = (true, None);
    }
}
