use std::time::{Duration, Instant};

use pleach_frame::{DrawStats, Frame, Samples};
use pleach_scene::{Revision, Scene};

use super::View;
use crate::augmentation::{Augmentation, Drawn, Update};
use crate::camera::Lens;
use crate::compose::Composition;
use crate::display::SceneLights;
use crate::error::ViewError;
use crate::lod::FrameStats;

/// How many frames [`Update::drawn`] goes back.
const MAX_HISTORY_FRAMES: usize = 120;

/// The state of the last frame, and the input that waits for the next.
#[derive(Debug, Default)]
pub(super) struct FrameState {
    is_continuous: bool,
    /// The scene and the lens of the last frame, even if it failed, since trying again would fail again.
    attempted: Option<(Revision, Lens)>,
    drawn: Option<Lens>,
    pub(super) oldest_input: Option<Instant>,
    latency: Option<Duration>,
    frame_stats: FrameStats,
    history: Vec<Drawn>,
    lights: SceneLights,
    /// Whether a button was held. Hover highlights are suppressed meanwhile.
    pub(super) was_pressed: bool,
}

/// # Frames
impl View {
    /// Whether the picture would differ from the last frame, or the camera is on the move. However many edits there
    /// were, one frame answers them all. After an interactive frame, the view needs an exact one once it rests. A view
    /// with no pixels needs none.
    pub fn needs_frame(&self, scene: &Scene) -> bool {
        self.is_outdated(scene) || (self.owes_exact_frame() && !self.is_busy())
    }

    pub(crate) fn is_outdated(&self, scene: &Scene) -> bool {
        let FrameState { is_continuous, attempted, .. } = &self.frames;
        let is_shown = attempted
            .as_ref()
            .is_some_and(|(revision, lens)| *revision == scene.revision() && *lens == self.lens);
        !self.lens.viewport().is_empty()
            && (*is_continuous
                || self.is_stale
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
    /// The cost depends on the blocks that survive culling, not on their instances. A picture of more than about a
    /// billion triangles is drawn at a lower [level of detail](crate::Detail), even at rest.
    pub fn frame(&mut self, scene: &Scene) -> Result<Frame, ViewError> {
        self.budgeted_frame(scene, !self.is_outdated(scene) && !self.is_busy())
    }

    /// `is_idle` says that there is time for an exact frame.
    pub(crate) fn budgeted_frame(&mut self, scene: &Scene, is_idle: bool) -> Result<Frame, ViewError> {
        let (budget, prefers_speed) = self.budget_controller.budget(scene, is_idle);
        self.budget_controller.forget_frame();
        if self.lens.viewport().is_empty() {
            return Err(ViewError::NoPixels(self.size()));
        }
        self.sync_lens();
        self.is_stale = false;
        self.frames.attempted = Some((scene.revision(), self.lens.clone()));
        self.frames.was_pressed = self.input.has_buttons_down();
        self.update_augmentations(scene)?;
        self.sync_lens();
        self.check_clip_planes(self.clip_planes.len())?;

        let lens = &self.lens;
        let view_lighting = &self.lighting;
        let display = &self.display;
        let background = &self.background;
        let scene_lighting = match display.scene_lights {
            Some(exposure) => self.frames.lights.lighting(scene, lens, exposure, view_lighting)?,
            None => None,
        };
        let lighting = scene_lighting.as_ref().unwrap_or(view_lighting);
        let composition =
            Composition { lens, lighting, view_lighting, display, background: *background, budget };
        let mut frame = Frame::new(lens.viewport().frame_size(), *background);
        let composed = composition.passes(scene, &Vec::from_iter(self.augmentations.visible_segments()))?;
        self.refiner.too_coarse = composed.too_coarse;
        // A view that is never ticked makes single pictures, and has no later frame to show a fine mesh in.
        if self.has_ticked() {
            self.poll_refiner();
        } else if self.refiner.finish(&mut self.lens.fine_meshes) {
            return self.budgeted_frame(scene, is_idle);
        }
        frame.passes = composed.passes;
        self.frames.frame_stats = composed.stats;
        let (is_interactive, skips_multisampling) =
            self.budget_controller.note_frame(self.frames.frame_stats, prefers_speed);
        frame.is_interactive = is_interactive;
        frame.input_time = self.frames.oldest_input.take();
        frame.samples = if skips_multisampling { Samples::One } else { self.samples };
        self.frames.drawn = Some(self.lens.clone());
        Ok(frame)
    }

    /// The lens of the last frame, which is what the user is looking at.
    pub fn drawn_lens(&self) -> Option<&Lens> {
        self.frames.drawn.as_ref()
    }

    /// Tells the view when one of its frames reached the screen, for [`input_latency`](Self::input_latency).
    pub fn note_shown(&mut self, frame: &Frame, time: Instant) {
        self.frames.latency =
            frame.input_time.map(|input| time.saturating_duration_since(input)).or(self.frames.latency);
    }

    /// Tells the view what its last frame took, for [`Update::drawn`] and its [frame time](crate::Detail::frame_time).
    /// This does not make the view need another frame.
    pub fn note_drawn(&mut self, stats: DrawStats, time: Duration) {
        self.budget_controller.note_time(time);
        let history = &mut self.frames.history;
        let FrameStats { parts, triangles, .. } = self.frames.frame_stats;
        history.drain(..history.len().saturating_sub(MAX_HISTORY_FRAMES - 1));
        history.push(Drawn { stats, time, placed_parts: parts, triangles });
    }

    /// The time from an input to the showing of its effect, for the last frame that had any.
    pub fn input_latency(&self) -> Option<Duration> {
        self.frames.latency
    }

    fn update_augmentations(&mut self, scene: &Scene) -> Result<(), ViewError> {
        let band = self.band();
        let snap = self.augmentations.visible().rev().find_map(Augmentation::snap).cloned();
        let Self { lens, pointer_tracker, input, frames, background, fonts, .. } = self;
        let hover = pointer_tracker.hover(scene);
        let hover_triggers = pointer_tracker.triggers(scene);
        self.augmentations.update(scene, |augmentation, changes| {
            augmentation.update(&Update {
                scene,
                changes,
                lens,
                hover,
                hover_triggers,
                band: band.as_ref(),
                snap: snap.as_ref(),
                input,
                drawn: &frames.history,
                input_latency: frames.latency,
                background: *background,
                fonts,
            })
        })
    }

    pub(super) fn is_continuous(&self) -> bool {
        self.frames.is_continuous
    }
}
