//! Decides how much each frame may take: little while the view is busy, and what the exact picture needs once it rests.

use std::time::{Duration, Instant};

use pleach_geometry::OnMissingLod;
use pleach_scene::{Scene, Subset};

use super::detail::Detail;

/// A view is still busy for this long, so that a slow frame does not come between two clicks of a wheel.
const SETTLE_TIME: Duration = Duration::from_millis(200);
/// A scene of no more triangles is not worth simplifying, unless time runs short.
const MAX_SMALL_SCENE_TRIANGLES: u64 = 1 << 16;
/// Below this much work, a frame's time goes into its pixels, which no error saves.
const MIN_WORK: f64 = 20_000.0;
/// A frame aims at this share of its time, so that few take more than all of it.
const TARGET_TIME_FRACTION: f64 = 0.85;
/// About how many times as long the same triangles take with multisampling and light for each pixel.
const FULL_QUALITY_COST: f64 = 2.5;

/// What is asked of one frame.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FrameBudget {
    /// In pixels.
    pub(crate) min_error: f64,
    /// The error of the frame before, if this one is to be like it.
    pub(crate) last_error: f64,
    /// As [`DrawCost::work`], if time is short.
    pub(crate) max_work: Option<u64>,
    pub(crate) on_missing: OnMissingLod,
}

/// The frame budget of one view, learnt from the times that its frames take.
#[derive(Debug)]
pub(crate) struct BudgetController {
    pub(crate) detail: Detail,
    pub(crate) is_host_moving: bool,
    /// Until then, it is busy with the last input. With it, whether that has moved anything.
    pub(crate) settling: Option<(Instant, bool)>,
    /// Whether a drag that has moved something is still held.
    is_held: bool,
    /// How much work fits into the frame time.
    affordable_work: f64,
    /// The work of the last draft that took too long. It is forgotten over some hundred frames.
    excessive_work: f64,
    /// Whether frames in full quality have been taking too long.
    pub(crate) is_slow: bool,
    pub(crate) last: Option<LastFrame>,
}

/// How much of the view's scene a frame draws.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct FrameStats {
    pub(crate) parts: u64,
    pub(crate) triangles: u64,
    /// As [`DrawCost::work`](pleach_scene::batching::DrawCost::work).
    pub(crate) work: u64,
    /// In pixels.
    pub(crate) error: f64,
}

/// What a frame was like.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LastFrame {
    pub(crate) stats: FrameStats,
    prefers_speed: bool,
    is_interactive: bool,
}

impl Default for BudgetController {
    fn default() -> Self {
        Self {
            detail: Detail::default(),
            is_host_moving: false,
            settling: None,
            is_held: false,
            affordable_work: 250_000.0,
            excessive_work: f64::INFINITY,
            is_slow: false,
            last: None,
        }
    }
}

impl BudgetController {
    /// `has_moved` is about the camera and what is being dragged.
    pub(crate) fn note_tick(&mut self, now: Instant, had_input: bool, has_moved: bool, is_pressed: bool) {
        let earlier = self.settling.filter(|&(end, _)| now < end);
        let is_active = has_moved || (had_input && self.detail.frame_time.is_some());
        let was_moving = earlier.is_some_and(|(_, was_moving)| was_moving);
        self.settling = if is_active { Some((now + SETTLE_TIME, has_moved || was_moving)) } else { earlier };
        self.is_held = is_pressed && (self.is_held || has_moved);
    }

    /// Whether only the passing of time keeps it from a better picture.
    pub(crate) fn is_waiting(&self) -> bool {
        self.owes_exact_frame() && self.is_settling()
    }

    pub(crate) fn is_settling(&self) -> bool {
        self.settling.is_some() && !self.is_held && !self.is_host_moving
    }

    pub(crate) fn owes_exact_frame(&self) -> bool {
        self.last.is_some_and(|last| last.is_interactive)
    }

    pub(crate) fn is_moving(&self) -> bool {
        self.is_host_moving || self.is_held || self.settling.is_some_and(|(_, has_moved)| has_moved)
    }

    /// `is_due` says that nothing but the better picture calls for the frame.
    pub(crate) fn budget(&self, scene: &Scene, is_idle: bool) -> (FrameBudget, bool) {
        let Detail { moving_error, frame_time, resting_time } = self.detail;
        let prefers_speed = self.is_moving() || (frame_time.is_some() && !is_idle);
        let is_small = scene.counts_in(scene.root(), Subset::ALL).is_ok_and(|counts| {
            counts.triangles <= MAX_SMALL_SCENE_TRIANGLES && counts.placed_parts <= MAX_SMALL_SCENE_TRIANGLES
        });
        let time_factor = |time: Duration| {
            if prefers_speed {
                1.0
            } else {
                (resting_time.div_duration_f64(time) / FULL_QUALITY_COST).max(1.0)
            }
        };
        let budget = FrameBudget {
            min_error: if self.is_moving() && !is_small { moving_error } else { 0.0 },
            last_error: self
                .last
                .filter(|last| last.prefers_speed && prefers_speed)
                .map_or(0.0, |last| last.stats.error),
            max_work: frame_time.map(|time| (self.affordable_work * time_factor(time)) as u64),
            on_missing: if prefers_speed { OnMissingLod::Defer } else { OnMissingLod::Wait },
        };
        (budget, prefers_speed)
    }

    /// Says whether the frame is a draft, and whether it must go without multisampling.
    pub(crate) fn note_frame(&mut self, stats: FrameStats, prefers_speed: bool) -> (bool, bool) {
        let skips_multisampling = prefers_speed && self.is_slow;
        let is_interactive = skips_multisampling || (prefers_speed && stats.error > 0.0);
        self.last = Some(LastFrame { stats, prefers_speed, is_interactive });
        (is_interactive, skips_multisampling)
    }

    /// A frame that has failed would fail again.
    pub(crate) fn forget_frame(&mut self) {
        self.last = None;
    }

    pub(crate) fn note_time(&mut self, time: Duration) {
        let Some((LastFrame { stats, is_interactive, .. }, frame_time)) =
            self.last.zip(self.detail.frame_time)
        else {
            return;
        };
        let headroom = frame_time.div_duration_f64(time.max(Duration::from_micros(1)));
        // Some of the time does not depend on the work, so this errs towards less.
        let fitting = stats.work as f64 * headroom * TARGET_TIME_FRACTION;
        // One slow frame may be an upload, or a shader being compiled.
        let lowered = if is_interactive && headroom * TARGET_TIME_FRACTION < 1.0 {
            fitting.clamp(self.affordable_work * 0.6, self.affordable_work)
        } else {
            self.affordable_work
        };
        // So it must also feel its way upward, or waiting for the display could keep a fast device coarse for good.
        let has_room = headroom * TARGET_TIME_FRACTION > 1.3 && stats.error > self.detail.moving_error;
        let probing =
            if has_room { (self.affordable_work * 1.15).min(self.excessive_work * 0.9) } else { 0.0 };
        self.affordable_work = lowered.max(fitting).max(probing).max(MIN_WORK);
        self.excessive_work =
            if is_interactive && headroom < 1.0 { stats.work as f64 } else { self.excessive_work * 1.004 };
        self.is_slow = headroom < 1.0 || (self.is_slow && is_interactive);
    }
}
