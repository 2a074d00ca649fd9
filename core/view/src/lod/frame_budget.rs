//! Decides how much each frame may take: little while the view is busy, and what the exact picture needs once it rests.

use std::time::{Duration, Instant};

use pleach_geometry::OnMissingLod;
use pleach_scene::{Scene, Subset};

use super::detail::Detail;
use super::search::Effort;

/// A view is still busy for this long, so that a slow frame does not come between two clicks of a wheel.
const LULL: Duration = Duration::from_millis(200);
/// A scene of no more triangles is not worth simplifying, unless time runs short.
const LIGHT: u64 = 1 << 16;
/// Below this much work, a frame's time goes into its pixels, which no error saves.
const MIN_WORK: f64 = 20_000.0;
/// A frame aims at this share of its time, so that few take more than all of it.
const AIM: f64 = 0.85;
/// About how many times as long the same triangles take with multisampling and light for each pixel.
const FULL_QUALITY: f64 = 2.5;

/// The frame budget of one view, learnt from the times that its frames take.
#[derive(Debug)]
pub(crate) struct Pacing {
    pub(crate) detail: Detail,
    pub(crate) is_told_to_move: bool,
    /// Until then, it is busy with the last input. With it, whether that has moved anything.
    pub(crate) lull: Option<(Instant, bool)>,
    /// Whether a drag that has moved something is still held.
    is_held: bool,
    /// How much work fits into the frame time.
    affordable: f64,
    /// The work of the last draft that took too long. It is forgotten over some hundred frames.
    too_much: f64,
    /// Whether frames in full quality have been taking too long.
    pub(crate) is_slow: bool,
    pub(crate) last: Option<Paced>,
}

/// How much of the view's scene a frame draws.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) parts: u64,
    pub(crate) triangles: u64,
    /// As [`DrawCost::work`](pleach_scene::batching::DrawCost::work).
    pub(crate) work: u64,
    /// In pixels.
    pub(crate) error: f64,
}

/// What a frame was like.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Paced {
    pub(crate) tally: Tally,
    is_hurried: bool,
    is_interactive: bool,
}

impl Default for Pacing {
    fn default() -> Self {
        Self {
            detail: Detail::default(),
            is_told_to_move: false,
            lull: None,
            is_held: false,
            affordable: 250_000.0,
            too_much: f64::INFINITY,
            is_slow: false,
            last: None,
        }
    }
}

impl Pacing {
    /// `has_moved` is about the camera and what is being dragged.
    pub(crate) fn note_tick(&mut self, now: Instant, had_input: bool, has_moved: bool, is_pressed: bool) {
        let earlier = self.lull.filter(|&(end, _)| now < end);
        let is_active = has_moved || (had_input && self.detail.frame_time.is_some());
        let was_moving = earlier.is_some_and(|(_, was_moving)| was_moving);
        self.lull = if is_active { Some((now + LULL, has_moved || was_moving)) } else { earlier };
        self.is_held = is_pressed && (self.is_held || has_moved);
    }

    /// Whether only the passing of time keeps it from a better picture.
    pub(crate) fn is_waiting(&self) -> bool {
        self.is_rough() && self.is_in_lull()
    }

    pub(crate) fn is_in_lull(&self) -> bool {
        self.lull.is_some() && !self.is_held && !self.is_told_to_move
    }

    pub(crate) fn is_rough(&self) -> bool {
        self.last.is_some_and(|last| last.is_interactive)
    }

    pub(crate) fn is_moving(&self) -> bool {
        self.is_told_to_move || self.is_held || self.lull.is_some_and(|(_, has_moved)| has_moved)
    }

    /// `is_due` says that nothing but the better picture calls for the frame.
    pub(crate) fn effort(&self, scene: &Scene, is_due: bool) -> (Effort, bool) {
        let Detail { moving_error, frame_time, resting_time } = self.detail;
        let is_hurried = self.is_moving() || (frame_time.is_some() && !is_due);
        let is_light = scene
            .counts_in(scene.root(), Subset::ALL)
            .is_ok_and(|counts| counts.triangles <= LIGHT && counts.placed_parts <= LIGHT);
        let patience = |time: Duration| {
            if is_hurried { 1.0 } else { (resting_time.div_duration_f64(time) / FULL_QUALITY).max(1.0) }
        };
        let effort = Effort {
            least_error: if self.is_moving() && !is_light { moving_error } else { 0.0 },
            last_error: self
                .last
                .filter(|last| last.is_hurried && is_hurried)
                .map_or(0.0, |last| last.tally.error),
            most_work: frame_time.map(|time| (self.affordable * patience(time)) as u64),
            on_missing: if is_hurried { OnMissingLod::Defer } else { OnMissingLod::Wait },
        };
        (effort, is_hurried)
    }

    /// Says whether the frame is a draft, and whether it must go without multisampling.
    pub(crate) fn note_frame(&mut self, tally: Tally, is_hurried: bool) -> (bool, bool) {
        let is_short_of_time = is_hurried && self.is_slow;
        let is_interactive = is_short_of_time || (is_hurried && tally.error > 0.0);
        self.last = Some(Paced { tally, is_hurried, is_interactive });
        (is_interactive, is_short_of_time)
    }

    /// A frame that has failed would fail again.
    pub(crate) fn forget_frame(&mut self) {
        self.last = None;
    }

    pub(crate) fn note_time(&mut self, time: Duration) {
        let Some((Paced { tally, is_interactive, .. }, budget)) = self.last.zip(self.detail.frame_time)
        else {
            return;
        };
        let spare = budget.div_duration_f64(time.max(Duration::from_micros(1)));
        // Some of the time does not depend on the work, so this errs towards less.
        let fitting = tally.work as f64 * spare * AIM;
        // One slow frame may be an upload, or a shader being compiled.
        let lowered = if is_interactive && spare * AIM < 1.0 {
            fitting.clamp(self.affordable * 0.6, self.affordable)
        } else {
            self.affordable
        };
        // So it must also feel its way upward, or waiting for the display could keep a fast device coarse for good.
        let has_room = spare * AIM > 1.3 && tally.error > self.detail.moving_error;
        let probing = if has_room { (self.affordable * 1.15).min(self.too_much * 0.9) } else { 0.0 };
        self.affordable = lowered.max(fitting).max(probing).max(MIN_WORK);
        self.too_much = if is_interactive && spare < 1.0 { tally.work as f64 } else { self.too_much * 1.004 };
        self.is_slow = spare < 1.0 || (self.is_slow && is_interactive);
    }
}
