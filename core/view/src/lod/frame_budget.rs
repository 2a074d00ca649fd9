//! The frame budget: how much each frame may cost. Interactive frames get little, and the frame at rest gets what it
//! needs to be exact.

use std::collections::VecDeque;
use std::time::Duration;

use pleach_frame::{DeviceTime, DrawStats};
use pleach_geometry::Waiting;
use pleach_scene::{Scene, Subset};
use web_time::Instant;

use super::detail::Detail;

/// A view stays busy for this long after input, so that a slow exact frame does not come between two notches of the
/// wheel.
const SETTLE_TIME: Duration = Duration::from_millis(200);
/// A scene with at most this many triangles and parts is not worth simplifying, unless time runs short.
const MAX_SMALL_SCENE_COUNT: u64 = 1 << 16;
/// Below this much work, a frame's time goes into its pixels, which no level of detail saves.
const MIN_WORK: f64 = 20_000.0;
/// A frame aims at this fraction of its time, so that few take more than all of it.
const TARGET_TIME_FRACTION: f64 = 0.85;
/// About how many times as long the same triangles take with multisampling and per-pixel lighting.
const FULL_QUALITY_COST: f64 = 2.5;
/// About how many times as long a frame takes with shadows, which a moving view goes without anyway.
const SHADOW_COST: f64 = 1.5;
/// The frame at rest is drawn in parts of about this time, between which the host handles input.
const PROGRESSIVE_CALL_TIME: Duration = Duration::from_millis(100);
/// The first frame of a large scene starts its search at this error, so that it reads the coarse meshes first.
const FIRST_ERROR: f64 = 8.0;
/// How many frames may wait for their device's time.
const MAX_UNTIMED_FRAMES: usize = 8;

/// The limits within which the level of detail of one frame is chosen.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FrameBudget {
    /// The smallest screen-space error to try, in pixels.
    pub(crate) min_error: f64,
    /// The error at which the search starts.
    pub(crate) last_error: f64,
    /// As [`DrawCost::work`](pleach_scene::batching::DrawCost::work). `None` if the view has no frame time.
    pub(crate) max_work: Option<u64>,
    pub(crate) waiting: Waiting,
    pub(crate) prefers_speed: bool,
    /// Whether there is time for ambient occlusion and the contact shadow.
    pub(crate) has_shadows: bool,
    /// Whether the frame also waits for the fine meshes of a close-up.
    pub(crate) is_complete: bool,
}

/// Sets the budget of each frame of one view, and learns from the times that the frames take.
#[derive(Debug)]
pub(crate) struct BudgetController {
    detail: Detail,
    pub(crate) is_host_moving: bool,
    /// Until when the view is busy with the last input, and whether that input has moved anything.
    settling: Option<(Instant, bool)>,
    /// Whether a drag that has moved something is still held.
    is_held: bool,
    /// How much work fits into the frame time.
    affordable_work: f64,
    /// The work of the last interactive frame that took too long. This ceiling rises again over some hundred frames.
    excessive_work: f64,
    /// Whether frames in full quality have been taking too long.
    is_slow: bool,
    /// Whether the last frame with shadows has kept to the frame time.
    are_shadows_quick: bool,
    last: Option<LastFrame>,
    /// The error of the last frame that preferred speed.
    last_quick_error: Option<f64>,
    /// The frames that have been drawn and not yet timed by the device, each with the renderer's number for it.
    untimed: VecDeque<(u64, LastFrame)>,
}

/// How much of the view's scene a frame draws.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct FrameStats {
    pub(crate) parts: u64,
    pub(crate) triangles: u64,
    /// As [`DrawCost::work`](pleach_scene::batching::DrawCost::work).
    pub(crate) work: u64,
    /// The screen-space error, in pixels.
    pub(crate) error: f64,
    /// Whether anything is left out, or coarser than the error, because it was not at hand.
    pub(crate) has_gaps: bool,
}

/// What the controller remembers of the previous frame.
#[derive(Debug, Clone, Copy)]
struct LastFrame {
    stats: FrameStats,
    is_interactive: bool,
    has_shadows: bool,
    /// Whether the view's style has shadows that the frame has left out.
    lacks_shadows: bool,
}

impl FrameBudget {
    /// For a single picture, which waits for all that it needs.
    pub(crate) const COMPLETE: Self = Self {
        min_error: 0.0,
        last_error: 0.0,
        max_work: None,
        waiting: Waiting::Always,
        prefers_speed: false,
        has_shadows: true,
        is_complete: true,
    };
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
            are_shadows_quick: false,
            last: None,
            last_quick_error: None,
            untimed: VecDeque::new(),
        }
    }
}

impl BudgetController {
    pub(crate) fn detail(&self) -> Detail {
        self.detail
    }

    pub(crate) fn set_detail(&mut self, detail: Detail) {
        self.detail = detail;
        self.is_slow &= detail.frame_time.is_some();
    }

    pub(crate) fn last_error(&self) -> f64 {
        self.last.map_or(0.0, |last| last.stats.error)
    }

    /// `has_moved` says whether the camera or a dragged object has moved.
    pub(crate) fn note_tick(&mut self, now: Instant, had_input: bool, has_moved: bool, is_pressed: bool) {
        let earlier = self.settling.filter(|&(end, _)| now < end);
        let is_active = has_moved || (had_input && self.detail.frame_time.is_some());
        let was_moving = earlier.is_some_and(|(_, was_moving)| was_moving);
        self.settling = if is_active { Some((now + SETTLE_TIME, has_moved || was_moving)) } else { earlier };
        self.is_held = is_pressed && (self.is_held || has_moved);
    }

    /// Whether an exact frame is due as soon as the settle time has passed.
    pub(crate) fn is_waiting(&self) -> bool {
        self.owes_exact_frame() && self.is_settling()
    }

    pub(crate) fn is_settling(&self) -> bool {
        self.settling.is_some() && !self.is_held && !self.is_host_moving
    }

    pub(crate) fn owes_exact_frame(&self) -> bool {
        self.last.is_some_and(|last| last.is_interactive || last.lacks_shadows)
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_moving() || self.settling.is_some()
    }

    fn is_moving(&self) -> bool {
        self.is_host_moving || self.is_held || self.settling.is_some_and(|(_, has_moved)| has_moved)
    }

    /// The next frame's budget. `is_idle` says that the frame is
    /// needed only to replace an interactive one.
    pub(crate) fn budget(&self, scene: &Scene, is_idle: bool) -> FrameBudget {
        let Detail { moving_error, frame_time, resting_time, .. } = self.detail;
        let prefers_speed = self.is_moving() || (frame_time.is_some() && !is_idle);
        let is_small = scene.counts_in(scene.root(), Subset::ALL).is_ok_and(|counts| {
            counts.triangles <= MAX_SMALL_SCENE_COUNT && counts.placed_parts <= MAX_SMALL_SCENE_COUNT
        });
        let time_factor = |time: Duration| {
            if prefers_speed {
                1.0
            } else {
                (resting_time.div_duration_f64(time) / FULL_QUALITY_COST).max(1.0)
            }
        };
        let resumes = prefers_speed || frame_time.is_some();
        let first_error = if frame_time.is_some() && !is_small { FIRST_ERROR } else { 0.0 };
        FrameBudget {
            min_error: if self.is_moving() && !is_small { moving_error } else { 0.0 },
            last_error: if resumes { self.last_quick_error.unwrap_or(first_error) } else { 0.0 },
            max_work: frame_time.map(|time| (self.affordable_work * time_factor(time)) as u64),
            waiting: match frame_time {
                _ if prefers_speed => Waiting::Never,
                Some(_) => Waiting::Briefly,
                None => Waiting::Always,
            },
            prefers_speed,
            has_shadows: !prefers_speed || (self.are_shadows_quick && !self.is_moving()),
            is_complete: false,
        }
    }

    /// How much of a frame at rest one call of the renderer should draw. `None` for all of it.
    pub(crate) fn triangles_per_call(&self) -> Option<u64> {
        let frames_per_call = PROGRESSIVE_CALL_TIME.div_duration_f64(self.detail.frame_time?);
        Some((self.affordable_work * (frames_per_call / FULL_QUALITY_COST).max(1.0)) as u64)
    }

    /// Returns whether the frame is interactive, and whether it must go without multisampling.
    pub(crate) fn note_frame(
        &mut self,
        stats: FrameStats,
        budget: &FrameBudget,
        wants_shadows: bool,
    ) -> (bool, bool) {
        let prefers_speed = budget.prefers_speed;
        let skips_multisampling = prefers_speed && self.is_slow;
        let is_interactive = skips_multisampling || (prefers_speed && (stats.error > 0.0 || stats.has_gaps));
        self.last_quick_error = if prefers_speed { Some(stats.error) } else { self.last_quick_error };
        self.last = Some(LastFrame {
            stats,
            is_interactive,
            has_shadows: wants_shadows && budget.has_shadows,
            lacks_shadows: wants_shadows && !budget.has_shadows,
        });
        (is_interactive, skips_multisampling)
    }

    /// Keeps a frame that fails from being tried again, since it would fail again.
    pub(crate) fn forget_frame(&mut self) {
        self.last = None;
    }

    /// Learns from the device's own time where there is one. The host's time includes waiting for the display, and may
    /// be that of the frame before.
    pub(crate) fn note_drawn(&mut self, drawn: DrawStats, time: Duration) {
        let Some(last) = self.last else { return };
        self.untimed.drain(..self.untimed.len().saturating_sub(MAX_UNTIMED_FRAMES));
        self.untimed.retain(|&(number, _)| number < drawn.number);
        self.untimed.push_back((drawn.number, last));
        let DeviceTime { number, time } =
            drawn.device_time.unwrap_or(DeviceTime { number: drawn.number, time });
        if let Some(place) = self.untimed.iter().position(|&(own, _)| own == number) {
            self.learn(self.untimed[place].1, time);
            self.untimed.drain(..=place);
        }
    }

    /// A frame at rest has taken several calls, so it is slow, and no one call tells its time.
    pub(crate) fn note_part_drawn(&mut self) {
        self.is_slow = true;
        self.are_shadows_quick = false;
    }

    fn learn(&mut self, LastFrame { stats, is_interactive, has_shadows, .. }: LastFrame, time: Duration) {
        let Some(frame_time) = self.detail.frame_time else { return };
        let headroom = frame_time.div_duration_f64(time.max(Duration::from_micros(1)));
        // Some of the time does not depend on the work, so this estimate is low.
        let fitting = stats.work as f64 * headroom * TARGET_TIME_FRACTION;
        // One slow frame may be an upload, or a shader being compiled.
        let lowered = if is_interactive && headroom * TARGET_TIME_FRACTION < 1.0 {
            fitting.clamp(self.affordable_work * 0.6, self.affordable_work)
        } else {
            self.affordable_work
        };
        // The budget must also probe upward, or waiting for vertical sync could keep a fast device coarse for good.
        let has_room = headroom * TARGET_TIME_FRACTION > 1.3 && stats.error > self.detail.moving_error;
        let probing =
            if has_room { (self.affordable_work * 1.15).min(self.excessive_work * 0.9) } else { 0.0 };
        self.affordable_work = lowered.max(fitting).max(probing).max(MIN_WORK);
        self.excessive_work =
            if is_interactive && headroom < 1.0 { stats.work as f64 } else { self.excessive_work * 1.004 };
        self.are_shadows_quick =
            if has_shadows { headroom >= 1.0 } else { self.are_shadows_quick && headroom >= 1.0 };
        self.is_slow =
            headroom * if has_shadows { SHADOW_COST } else { 1.0 } < 1.0 || (self.is_slow && is_interactive);
    }
}
