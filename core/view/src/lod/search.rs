//! Finds the least error at which a frame keeps to its budgets.

use pleach_geometry::OnMissingLod;
use pleach_scene::batching::{DrawCost, LodParams, Run};
use pleach_scene::{Scene, SceneError};

use super::level::{Fineness, visit_shown};
use crate::camera::{Lens, Optics};
use crate::display::{DisplayMode, Inking};

/// The least error that is tried, apart from none.
const FINEST: f64 = 0.25;
const STEP: f64 = std::f64::consts::SQRT_2;
/// No time is worth an error of more pixels.
const COARSEST: f64 = 64.0;
/// One part in so many of the work. What cannot be simplified, such as a point cloud, must not ruin all else.
const NOT_WORTH_SAVING: u64 = 10;
/// Only coincident uses around the eye can need more, and nothing is left of the picture by then.
const HOPELESS: f64 = 1e12;
/// A frame that is past the limit cannot be exact anyway, so it gets only a share of that, and stays quick.
const PAST_THE_LIMIT: DrawCost = DrawCost { work: 32, draws: 8 };

/// What is asked of one frame.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Effort {
    /// In pixels.
    pub(crate) least_error: f64,
    /// The error of the frame before, if this one is to be like it.
    pub(crate) last_error: f64,
    /// As [`DrawCost::work`], if time is short.
    pub(crate) most_work: Option<u64>,
    pub(crate) on_missing: OnMissingLod,
}

pub(crate) struct Search<'a> {
    pub(crate) effort: Effort,
    pub(crate) optics: &'a Optics<'a>,
    pub(crate) lens: &'a Lens,
    pub(crate) mode: DisplayMode,
    pub(crate) scene: &'a Scene,
}

impl Search<'_> {
    /// Makes something of the scene, as finely as the effort allows.
    pub(crate) fn run<T>(
        &self,
        mut make: impl FnMut(&Fineness) -> Result<T, SceneError>,
    ) -> Result<T, SceneError> {
        let Effort { least_error, most_work, .. } = self.effort;
        let whole = DrawCost::max_for(self.scene);
        let share =
            DrawCost { work: whole.work / PAST_THE_LIMIT.work, draws: whole.draws / PAST_THE_LIMIT.draws };
        let mut error = most_work.map_or(Ok(least_error), |work| self.timely(work, whole))?;
        loop {
            match make(&self.fineness(error, whole)?) {
                Err(over @ SceneError::OverBudget { .. }) => {
                    error = self.first_within((error * STEP).max(FINEST), HOPELESS, share)?.ok_or(over)?;
                }
                made => return made,
            }
        }
    }

    /// The least error that keeps to this work, or else the least beyond which little more would be saved.
    fn timely(&self, work: u64, whole: DrawCost) -> Result<f64, SceneError> {
        let within = |work: u64| {
            self.first_within(
                self.effort.least_error,
                COARSEST,
                DrawCost { work: work.min(whole.work), ..whole },
            )
        };
        if let Some(error) = within(work)? {
            return Ok(error);
        }
        let nearly_least =
            self.work_at(COARSEST, whole)?.map(|least| within(least + least / NOT_WORTH_SAVING));
        Ok(nearly_least.transpose()?.flatten().unwrap_or(COARSEST))
    }

    /// The least error between two at which the scene is no more than a load.
    fn first_within(&self, least: f64, coarsest: f64, most: DrawCost) -> Result<Option<f64>, SceneError> {
        let from = (self.effort.last_error / STEP).max(least * STEP).max(FINEST);
        let coarser = std::iter::successors(Some(from), |error| Some(error * STEP));
        for error in [least].into_iter().chain(coarser).take_while(|&error| error <= coarsest) {
            if self.work_at(error, most)?.is_some() {
                return Ok(Some(error));
            }
        }
        Ok(None)
    }

    /// `None` if it is more than a load.
    fn work_at(&self, error: f64, most: DrawCost) -> Result<Option<u64>, SceneError> {
        let mut visitor = self.fineness(error, most)?.visitor(self.optics);
        let mut of_lines = 0;
        let visit = |run: Run<'_>| of_lines += Inking::of(&run, self.optics, self.mode, error).work(&run);
        let layers = self.lens.appearance().layers(self.scene);
        match visit_shown(&mut visitor, self.scene, layers.as_deref(), visit) {
            Err(SceneError::OverBudget { .. }) => Ok(None),
            other => other.map(|()| Some(visitor.cost().work + of_lines).filter(|&work| work <= most.work)),
        }
    }

    fn fineness(&self, error: f64, most: DrawCost) -> Result<Fineness, SceneError> {
        if error == 0.0 {
            return Ok(Fineness { error, coarsening: None, most });
        }
        let scene = self.scene;
        let appearance = self.lens.appearance();
        let layers = appearance.layers(scene);
        let colors = appearance.colors(scene)?;
        let focused = layers
            .iter()
            .flat_map(|all| all.focused.iter().chain(&all.isolated))
            .map(|layer| &layer.coverage);
        let marked = focused.chain(colors.iter().flat_map(|all| &all.coats).map(|(coverage, _)| coverage));
        let plain = LodParams::new(self.optics.screen_error(error), self.effort.on_missing);
        Ok(Fineness {
            error,
            coarsening: Some(marked.fold(plain, |all, coverage| all.keeping_unmerged(scene, coverage))),
            most,
        })
    }
}
