use super::View;
use crate::error::ViewError;
use crate::lod::Detail;

/// # Detail
impl View {
    /// How much it gives up for speed.
    pub fn detail(&self) -> Detail {
        self.budget_controller.detail
    }

    /// Sets how much it gives up for speed.
    pub fn set_detail(&mut self, detail: Detail) -> Result<(), ViewError> {
        detail.validate()?;
        self.is_stale |= std::mem::replace(&mut self.budget_controller.detail, detail) != detail;
        self.budget_controller.is_slow &= detail.frame_time.is_some();
        Ok(())
    }

    /// Says that the host is moving the camera or the scene, so that frames may be [drafts](pleach_frame::Frame::is_interactive)
    /// until it says otherwise. The view knows by itself what input and flights move.
    pub fn set_moving(&mut self, is_moving: bool) {
        self.budget_controller.is_host_moving = is_moving;
    }

    /// How many logical pixels the last frame may be off by. It is 0 if that was exact.
    pub fn drawn_error(&self) -> f64 {
        self.budget_controller.last.map_or(0.0, |last| last.stats.error)
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.budget_controller.is_moving() || self.budget_controller.settling.is_some()
    }

    pub(crate) fn is_settling(&self) -> bool {
        self.budget_controller.is_settling()
    }

    pub(crate) fn owes_exact_frame(&self) -> bool {
        self.budget_controller.owes_exact_frame() && !self.lens.viewport().is_empty()
    }
}
