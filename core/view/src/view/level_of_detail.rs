use super::View;
use crate::error::ViewError;
use crate::lod::Detail;

/// # Detail
impl View {
    /// How much it gives up for speed.
    pub fn detail(&self) -> Detail {
        self.pacing.detail
    }

    /// Sets how much it gives up for speed.
    pub fn set_detail(&mut self, detail: Detail) -> Result<(), ViewError> {
        detail.validate()?;
        self.is_stale |= std::mem::replace(&mut self.pacing.detail, detail) != detail;
        self.pacing.is_slow &= detail.frame_time.is_some();
        Ok(())
    }

    /// Says that the host is moving the camera or the scene, so that frames may be [drafts](pleach_frame::Frame::is_interactive)
    /// until it says otherwise. The view knows by itself what input and flights move.
    pub fn set_moving(&mut self, is_moving: bool) {
        self.pacing.is_told_to_move = is_moving;
    }

    /// How many logical pixels the last frame may be off by. It is 0 if that was exact.
    pub fn drawn_error(&self) -> f64 {
        self.pacing.last.map_or(0.0, |last| last.tally.error)
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.pacing.is_moving() || self.pacing.lull.is_some()
    }

    pub(crate) fn is_in_lull(&self) -> bool {
        self.pacing.is_in_lull()
    }

    pub(crate) fn is_rough(&self) -> bool {
        self.pacing.is_rough() && !self.lens.pane().is_empty()
    }
}
