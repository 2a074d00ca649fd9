//! Searches for the smallest screen-space error at which a frame keeps to its budget.

use pleach_scene::batching::{DrawCost, LodParams, Run};
use pleach_scene::{Scene, SceneError};

use super::frame_budget::FrameBudget;
use super::level::{LodLevel, cull_shown};
use crate::camera::{Lens, ViewProjection};
use crate::display::{DisplayMode, EdgeLines};

/// The smallest error that is tried, apart from zero.
const MIN_ERROR: f64 = 0.25;
const ERROR_STEP: f64 = std::f64::consts::SQRT_2;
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
    pub(crate) projection: &'a ViewProjection<'a>,
    pub(crate) lens: &'a Lens,
    pub(crate) mode: DisplayMode,
    pub(crate) scene: &'a Scene,
}

impl LodSearch<'_> {
    /// Calls `make` with the finest level of detail that the budget allows, and with coarser ones while it is over the
    /// cost limit.
    pub(crate) fn run<T>(
        &self,
        mut make: impl FnMut(&LodLevel) -> Result<T, SceneError>,
    ) -> Result<T, SceneError> {
        let FrameBudget { min_error, max_work, .. } = self.budget;
        let limit = DrawCost::max_for(self.scene);
        let reduced = DrawCost {
            work: limit.work / OVER_LIMIT_DIVISORS.work,
            draws: limit.draws / OVER_LIMIT_DIVISORS.draws,
        };
        let mut error = max_work.map_or(Ok(min_error), |work| self.error_for_work(work, limit))?;
        loop {
            match make(&self.level(error, limit)?) {
                Err(over @ SceneError::OverBudget { .. }) => {
                    error = self
                        .min_error_within((error * ERROR_STEP).max(MIN_ERROR), MAX_ERROR, reduced)?
                        .ok_or(over)?;
                }
                made => return made,
            }
        }
    }

    /// The smallest error that keeps to `work`, or else the smallest beyond which little more would be saved.
    fn error_for_work(&self, work: u64, limit: DrawCost) -> Result<f64, SceneError> {
        let within = |work: u64| {
            self.min_error_within(
                self.budget.min_error,
                MAX_BUDGET_ERROR,
                DrawCost { work: work.min(limit.work), ..limit },
            )
        };
        if let Some(error) = within(work)? {
            return Ok(error);
        }
        let Some(min_work) = self.work_at(MAX_BUDGET_ERROR, limit)? else { return Ok(MAX_BUDGET_ERROR) };
        Ok(within(min_work + min_work / MIN_SAVING_DIVISOR)?.unwrap_or(MAX_BUDGET_ERROR))
    }

    /// The smallest error in a range at which the scene costs at most `max_cost`.
    fn min_error_within(
        &self,
        min_error: f64,
        max_error: f64,
        max_cost: DrawCost,
    ) -> Result<Option<f64>, SceneError> {
        let from = (self.budget.last_error / ERROR_STEP).max(min_error * ERROR_STEP).max(MIN_ERROR);
        let coarser = std::iter::successors(Some(from), |error| Some(error * ERROR_STEP));
        for error in [min_error].into_iter().chain(coarser).take_while(|&error| error <= max_error) {
            if self.work_at(error, max_cost)?.is_some() {
                return Ok(Some(error));
            }
        }
        Ok(None)
    }

    /// The work of a frame at this error, or `None` if it costs more than `max_cost`.
    fn work_at(&self, error: f64, max_cost: DrawCost) -> Result<Option<u64>, SceneError> {
        let mut culler = self.level(error, max_cost)?.culler(self.projection);
        let mut edge_work = 0;
        let visit =
            |run: Run<'_>| edge_work += EdgeLines::of(&run, self.projection, self.mode, error).work(&run);
        let filter = self.lens.appearance().instance_filter(self.scene);
        match cull_shown(&mut culler, self.scene, filter.as_deref(), visit) {
            Err(SceneError::OverBudget { .. }) => Ok(None),
            other => {
                other.map(|()| Some(culler.cost().work + edge_work).filter(|&work| work <= max_cost.work))
            }
        }
    }

    fn level(&self, error: f64, max_cost: DrawCost) -> Result<LodLevel, SceneError> {
        if error == 0.0 {
            return Ok(LodLevel { error, params: None, max_cost });
        }
        let scene = self.scene;
        let appearance = self.lens.appearance();
        let filter = appearance.instance_filter(scene);
        let colors = appearance.colors(scene)?;
        let unghosted =
            filter.iter().flat_map(|all| all.unghosted.iter().chain(&all.isolated)).map(|set| &set.ranges);
        let unmerged =
            unghosted.chain(colors.iter().flat_map(|all| &all.color_ranges).map(|(ranges, _)| ranges));
        let plain = LodParams::new(self.projection.screen_error(error), self.budget.on_missing);
        Ok(LodLevel {
            error,
            params: Some(unmerged.fold(plain, |all, ranges| all.keeping_unmerged(scene, ranges))),
            max_cost,
        })
    }
}
