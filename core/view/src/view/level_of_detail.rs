use super::View;
use super::completion::Completion;
use crate::error::ViewError;
use crate::lod::Detail;

/// # Level of detail
impl View {
    /// The level of detail settings.
    pub fn detail(&self) -> Detail {
        self.budget_controller.detail()
    }

    /// Sets the level of detail and the frame budget.
    pub fn set_detail(&mut self, detail: Detail) -> Result<(), ViewError> {
        detail.validate()?;
        self.is_stale |= self.detail() != detail;
        self.budget_controller.set_detail(detail);
        Ok(())
    }

    /// Says that the host is moving the camera or the scene, so that frames may be
    /// [interactive](pleach_frame::Frame::is_interactive) until the host says otherwise. The view knows by itself what
    /// input and flights move.
    pub fn set_moving(&mut self, is_moving: bool) {
        self.budget_controller.is_host_moving = is_moving;
    }

    /// The screen-space error of the last frame, in logical pixels. It is 0 after an exact frame.
    pub fn drawn_error(&self) -> f64 {
        self.budget_controller.last_error()
    }

    /// Whether the picture still lacks meshes or edges that other threads are reading or deriving.
    pub fn is_loading(&self) -> bool {
        self.completion.is_loading()
    }

    /// Takes over the fine meshes that are ready, and asks for those that the last frame lacked.
    pub(super) fn poll_refiner(&mut self) {
        let before = self.lens.fine_meshes.stamp;
        self.refiner.poll(&mut self.lens.fine_meshes);
        self.is_stale |= self.lens.fine_meshes.stamp != before;
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.budget_controller.is_busy() || self.completion.is_loading()
    }

    pub(crate) fn is_settling(&self) -> bool {
        self.budget_controller.is_settling()
    }

    pub(crate) fn owes_exact_frame(&self) -> bool {
        let Completion { is_unfinished, awaits_workers, .. } = self.completion;
        (self.budget_controller.owes_exact_frame() || is_unfinished || awaits_workers)
            && !self.lens.viewport().is_empty()
    }
}
