use std::time::Duration;

use pleach_frame::{DrawStats, Frame, Progression, Samples};
use pleach_geometry::{Waiting, WorkerProgress};
use pleach_scene::{Changes, Revision, Scene};
use web_time::Instant;

use super::View;
use super::completion::Completion;
use crate::augmentation::{Augmentation, Drawn, Output, Update};
use crate::camera::Lens;
use crate::compose::{ComposeCache, Composition};
use crate::display::SceneLights;
use crate::error::ViewError;
use crate::lod::{FrameBudget, FrameStats};

/// How many frames [`Update::drawn`] goes back.
const MAX_HISTORY_FRAMES: usize = 120;

/// Below this frame budget, drawing a part costs more than finding that it is hidden, even in a moving view.
const MAX_WORK_FOR_FINE_CULLING: u64 = 1 << 20;

/// The state of the last frame, and the input that waits for the next.
#[derive(Debug, Default)]
pub(super) struct FrameState {
    is_continuous: bool,
    /// The scene and the lens of the last frame, even if it failed, since trying again would fail again.
    attempted: Option<(Revision, Lens)>,
    pub(super) drawn: Option<Lens>,
    pub(super) output: Output,
    /// How many of the last frame's first passes show the world.
    pub(super) world_passes: usize,
    pub(super) oldest_input: Option<Instant>,
    latency: Option<Duration>,
    frame_stats: FrameStats,
    history: Vec<Drawn>,
    lights: SceneLights,
    compose_cache: ComposeCache,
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
                || self.completion.has_more_to_show()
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
    ///
    /// The frame waits for the meshes that it needs, unless the view moves or has a
    /// [frame time](crate::Detail::frame_time). A mesh that cannot be read is left out.
    pub fn frame(&mut self, scene: &Scene) -> Result<Frame, ViewError> {
        self.budgeted_frame(scene, !self.is_outdated(scene) && !self.is_busy())
    }

    /// As [`frame`](Self::frame), for a single picture such as a screenshot. The frame is exact and complete, even if the
    /// view moves or has a frame time.
    pub fn complete_frame(&mut self, scene: &Scene) -> Result<Frame, ViewError> {
        let frame = self.frame_within(scene, FrameBudget::COMPLETE);
        // This frame is not the one on the screen.
        self.is_stale = true;
        frame
    }

    /// `is_idle` says that there is time for an exact frame.
    pub(crate) fn budgeted_frame(&mut self, scene: &Scene, is_idle: bool) -> Result<Frame, ViewError> {
        if let Some(frame) =
            self.completion.progressive.as_ref().filter(|_| is_idle && self.completion.is_unfinished)
        {
            return Ok(frame.clone());
        }
        let budget = self.budget_controller.budget(scene, is_idle);
        self.completion.awaits_workers &= budget.prefers_speed && !is_idle;
        let mut frame =
            self.frame_within(scene, budget).inspect_err(|_| self.completion.awaits_workers = false)?;
        if budget.waiting != Waiting::Briefly {
            return Ok(frame);
        }
        self.completion.awaits_workers = self.frames.frame_stats.has_gaps;
        if self.completion.awaits_workers {
            // It would take long to draw, and would soon be drawn again.
            self.frames.oldest_input = frame.input_time;
            return self.frame_within(scene, self.budget_controller.budget(scene, false));
        }
        // Only a host that reports what its renderer has drawn would draw the frame to its end.
        if self.frames.history.last().is_some_and(|drawn| drawn.stats.number > 0) {
            frame.progression = self.budget_controller.triangles_per_call().map(Progression::new);
            self.completion.progressive = Some(frame.clone());
        }
        Ok(frame)
    }

    fn frame_within(&mut self, assembled: &Scene, budget: FrameBudget) -> Result<Frame, ViewError> {
        self.budget_controller.forget_frame();
        self.completion.progressive = None;
        self.completion.is_unfinished = false;
        self.completion.gaps_since = None;
        if self.lens.viewport().is_empty() {
            return Err(ViewError::NoPixels(self.size()));
        }
        self.sync_lens();
        self.is_stale = false;
        self.frames.attempted = Some((assembled.revision(), self.lens.clone()));
        self.lens.appearance().validate()?;
        let scene = &*self.lens.shown(assembled);
        self.frames.was_pressed = self.input.has_buttons_down();
        self.update_augmentations(
            assembled,
            scene,
            if budget.min_error > 0.0 { budget.min_error.max(budget.last_error) } else { 0.0 },
        )?;
        self.check_clip_planes(self.clip_planes.len())?;

        let lens = &self.lens;
        let view_lighting = &self.lighting;
        let display = &self.display;
        let scene_lighting = match display.scene_lights {
            Some(exposure) => self.frames.lights.lighting(scene, lens, exposure, view_lighting)?,
            None => None,
        };
        let is_camera_still = self.frames.drawn.as_ref().is_none_or(|drawn| drawn.camera() == lens.camera());
        let progress = WorkerProgress::now();
        let fetcher = self.completion.held.fetcher(budget.waiting);
        let composition = Composition {
            lens,
            lighting: scene_lighting.as_ref().unwrap_or(view_lighting),
            view_lighting,
            display,
            background: self.background,
            budget,
            fetcher: &fetcher,
            culls_occluded: self.detail().occlusion_culling,
            culls_finely: (is_camera_still && budget.min_error == 0.0)
                || budget.max_work.is_some_and(|work| work < MAX_WORK_FOR_FINE_CULLING),
        };
        let mut frame = Frame::new(lens.viewport().frame_size(), self.background);
        let segments = Vec::from_iter(self.augmentations.segments_for(self.frames.output));
        let composed = composition.passes(scene, &segments, &mut self.frames.compose_cache)?;
        self.completion.held.hold(fetcher);
        self.completion.gaps_since = composed.stats.has_gaps.then_some(progress);
        self.refiner.too_coarse = composed.too_coarse;
        // A view that is never ticked makes single pictures, and has no later frame to show a fine mesh in.
        if self.has_ticked() && !budget.is_complete {
            self.poll_refiner();
        } else if self.refiner.finish(&mut self.lens.fine_meshes) {
            return self.frame_within(assembled, budget);
        }
        self.frames.world_passes = composed.world_passes;
        frame.passes = composed.passes;
        self.frames.frame_stats = composed.stats;
        let (is_interactive, skips_multisampling) =
            self.budget_controller.note_frame(composed.stats, &budget, self.display.has_shadows());
        frame.is_interactive = is_interactive;
        frame.input_time = self.frames.oldest_input.take();
        frame.samples = if skips_multisampling { Samples::One } else { self.samples };
        // The frames of one picture fill its gaps together, and each needs all that has been read for the others.
        if self.frames.drawn.as_ref() != Some(&self.lens) || !(is_interactive || composed.stats.has_gaps) {
            self.completion.held.release_arrivals();
        }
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
    /// The view then needs another frame only if the renderer has left this one [unfinished](DrawStats::is_unfinished).
    pub fn note_drawn(&mut self, stats: DrawStats, time: Duration) {
        let Completion { progressive, is_unfinished, .. } = &mut self.completion;
        if progressive.is_some() && (stats.is_unfinished || *is_unfinished) {
            self.budget_controller.note_part_drawn();
        } else if stats.is_unfinished {
            self.is_stale = true;
        } else {
            self.budget_controller.note_drawn(stats, time);
        }
        progressive.take_if(|_| !stats.is_unfinished);
        *is_unfinished = progressive.is_some();
        let history = &mut self.frames.history;
        let FrameStats { parts, triangles, .. } = self.frames.frame_stats;
        history.drain(..history.len().saturating_sub(MAX_HISTORY_FRAMES - 1));
        history.push(Drawn { stats, time, placed_parts: parts, triangles });
    }

    /// The time from an input to the showing of its effect, for the last frame that had any.
    pub fn input_latency(&self) -> Option<Duration> {
        self.frames.latency
    }

    pub(super) fn update_augmentations(
        &mut self,
        assembled: &Scene,
        scene: &Scene,
        allowed_error: f64,
    ) -> Result<(), ViewError> {
        let band = self.band();
        let snap = self.augmentations.visible().rev().find_map(Augmentation::snap).cloned();
        let Self { lens, pointer_tracker, input, frames, background, fonts, .. } = self;
        let hover = pointer_tracker.hover(scene);
        let hover_triggers = pointer_tracker.triggers(scene);
        let update = |lens: &Lens, augmentation: &mut dyn Augmentation, changes: &Changes| {
            augmentation.update(&Update {
                scene,
                assembled,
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
                allowed_error,
                fonts,
                output: frames.output,
            })
        };
        self.augmentations.update(scene, lens, frames.output, update)?;
        self.sync_lens();
        Ok(())
    }

    pub(super) fn is_continuous(&self) -> bool {
        self.frames.is_continuous
    }
}
