//! Searches for the smallest screen-space error at which a frame keeps to its budget.
//!
//! The errors that are tried form a *ladder*, so that bundles from earlier frames serve again. Each try composes the
//! frame, and stops as soon as it is over the budget.

use pleach_scene::batching::{DrawCost, LodParams};
use pleach_scene::{Scene, SceneError};

use super::frame_budget::{FrameBudget, FrameStats};
use super::level::LodLevel;
use crate::camera::{Lens, ViewProjection};

/// The smallest error that is tried, apart from zero.
const MIN_ERROR: f64 = 0.25;
/// Above this error in pixels, a picture soon becomes hard to read.
const FAIR_ERROR: f64 = 4.0;
/// The frame budget never raises the error above this many pixels.
const MAX_BUDGET_ERROR: f64 = 64.0;
/// A larger error must save more than 1 / this of the work. Otherwise geometry that cannot be simplified, such as a
/// point cloud, would ruin all else.
const MIN_SAVING_DIVISOR: u64 = 10;
/// Only coincident instances around the eye can need a larger error, and nothing is left of the picture by then.
const MAX_ERROR: f64 = 1e12;
/// A frame that is over the scene's cost limit cannot be exact anyway. It gets the limit divided by these, and stays
/// quick.
const OVER_LIMIT_DIVISORS: DrawCost = DrawCost { work: 32, draws: 8 };

pub(crate) struct LodSearch<'a> {
    pub(crate) budget: FrameBudget,
    /// What pixels and occlusion culling take at any level of detail. To spend much less than that on the parts would gain
    /// little, so a frame may always take this much for an error of [`FAIR_ERROR`] or more.
    pub(crate) fixed_work: u64,
    pub(crate) projection: &'a ViewProjection<'a>,
    pub(crate) lens: &'a Lens,
    pub(crate) scene: &'a Scene,
}

/// What the search of one frame tells the next.
#[derive(Debug, Default)]
pub(crate) struct SearchMemory {
    /// The last rung whose next finer one was over the budget, and the share of the budget that it took then. The finer
    /// one is tried again once that share has fallen.
    blocked: Option<(u32, f64)>,
    /// The work of the coarsest frame, when even that was last over the budget. It shrinks with each frame, so that it
    /// is found again now and then.
    least_work: u64,
}

type Composed<T> = (T, FrameStats);

impl LodSearch<'_> {
    /// The result of `compose` at the finest level of detail that the budget allows, or else at the finest within the
    /// cost limit.
    pub(crate) fn run<T>(
        &self,
        memory: &mut SearchMemory,
        mut compose: impl FnMut(&LodLevel) -> Result<Composed<T>, SceneError>,
    ) -> Result<T, SceneError> {
        let limit = DrawCost::max_for(self.scene);
        let mut attempt = |rung: u32, max_cost: DrawCost, max_work: u64| {
            let max_work =
                if rung >= self.rung_of(FAIR_ERROR) { max_work.max(self.fixed_work) } else { max_work };
            match compose(&self.level(self.error_of(rung), max_cost, max_work)?) {
                Err(SceneError::OverBudget { .. }) => Ok(None),
                other => other.map(|composed| Some((rung, composed))),
            }
        };
        let (found, next) = match self.budget.max_work {
            None => (attempt(0, limit, u64::MAX)?, 1),
            Some(max_work) => {
                let last = self.rung_of(MAX_BUDGET_ERROR);
                let with_least = |least: u64| max_work.max(least + least / MIN_SAVING_DIVISOR);
                memory.least_work -= memory.least_work / 128;
                let max_work = with_least(memory.least_work);
                let mut found =
                    self.descend(memory, max_work, last, |rung| attempt(rung, limit, max_work))?;
                if found.is_none()
                    && let Some((_, (_, coarsest))) = attempt(last, limit, u64::MAX)?
                {
                    memory.least_work = coarsest.work;
                    let max_work = with_least(coarsest.work);
                    found = self.descend(memory, max_work, last, |rung| attempt(rung, limit, max_work))?;
                }
                (found, last + 1)
            }
        };
        if let Some((_, (composed, _))) = found {
            return Ok(composed);
        }
        let reduced = DrawCost {
            work: limit.work / OVER_LIMIT_DIVISORS.work,
            draws: limit.draws / OVER_LIMIT_DIVISORS.draws,
        };
        let first = next.max(self.rung_of(self.budget.last_error).saturating_sub(1));
        let found = first_found(first..=self.rung_of(MAX_ERROR), |rung| attempt(rung, reduced, u64::MAX))?;
        found.map(|(_, (composed, _))| composed).ok_or(SceneError::OverBudget { what: "one frame" })
    }

    /// Climbs from the last frame's rung until a frame fits, or descends for as long as frames do.
    fn descend<T>(
        &self,
        SearchMemory { blocked, .. }: &mut SearchMemory,
        max_work: u64,
        last: u32,
        mut attempt: impl FnMut(u32) -> Result<Option<(u32, Composed<T>)>, SceneError>,
    ) -> Result<Option<(u32, Composed<T>)>, SceneError> {
        let start = self.rung_of(self.budget.last_error).min(last);
        let Some(mut best) = first_found(start..=last, &mut attempt)? else { return Ok(None) };
        // The rungs below this one are known to be over the budget.
        let mut finest = if best.0 > start { best.0 } else { 0 };
        loop {
            let (rung, (_, FrameStats { work, has_gaps, .. })) = best;
            let share = work as f64 / max_work as f64;
            if rung == finest {
                *blocked = (rung > 0).then_some((rung, share));
                return Ok(Some(best));
            }
            if let Some((_, known)) =
                blocked.as_mut().filter(|(own, known)| *own == rung && share > *known * 0.9)
            {
                *known *= 1.005;
                return Ok(Some(best));
            }
            // The work of a frame with gaps is not known yet, and a finer one would only ask for more.
            if has_gaps {
                return Ok(Some(best));
            }
            // One rung at most doubles the work.
            let finer = rung.saturating_sub(((-share.log2()) as u32).max(1)).max(finest);
            match attempt(finer)? {
                Some(found) => best = found,
                None => finest = finer + 1,
            }
        }
    }

    /// Rung 0 is the smallest error that the budget allows. Each rung has √2 times the error of the one before.
    fn error_of(&self, rung: u32) -> f64 {
        let min_error = self.budget.min_error;
        let base = min_error.max(MIN_ERROR / 2.0);
        let steps = f64::from(rung) + if base > min_error { 1.0 } else { 0.0 };
        if rung == 0 { min_error } else { base * (steps / 2.0).exp2() }
    }

    /// The highest rung whose error is not larger.
    fn rung_of(&self, error: f64) -> u32 {
        (1..).take_while(|&rung| self.error_of(rung) <= error * 1.001).count() as u32
    }

    fn level(&self, error: f64, max_cost: DrawCost, max_work: u64) -> Result<LodLevel, SceneError> {
        if error == 0.0 {
            return Ok(LodLevel { error, params: None, max_cost, max_work });
        }
        let scene = self.scene;
        let mut params = LodParams::new(self.projection.screen_error(error), error);
        if let Some(filter) = self.lens.instance_filter(scene) {
            filter.unghosted.iter().for_each(|set| params.keep_labels(&set.labels.resolve(scene)));
            filter.isolated.iter().for_each(|set| params.keep_unmerged(scene, &set.ranges));
        }
        if let Some(colors) = self.lens.instance_colors(scene)? {
            params.keep_labels(&colors.labels.resolve(scene));
        }
        Ok(LodLevel { error, params: Some(params), max_cost, max_work })
    }
}

fn first_found<T>(
    rungs: impl Iterator<Item = u32>,
    attempt: impl FnMut(u32) -> Result<Option<T>, SceneError>,
) -> Result<Option<T>, SceneError> {
    rungs.map(attempt).find_map(Result::transpose).transpose()
}
