use std::ops::Range;

use egui::{Rect, Sense, Ui};

pub(super) const ROW_HEIGHT: f32 = 22.0;
const BAR_WIDTH: f32 = 10.0;

/// Scrolls by rows. egui counts pixels in f32, which cannot tell a million rows apart.
#[derive(Default)]
pub(super) struct Scroll {
    top: f64,
    /// How many whole rows fit.
    pub(super) page: usize,
}

impl Scroll {
    pub(super) fn reveal(&mut self, row: usize) {
        self.top = self.top.max((row + 1).saturating_sub(self.page.max(1)) as f64).min(row as f64);
    }

    /// Returns the rectangle that the scroll bar leaves, and the rows that are visible in it.
    pub(super) fn show(&mut self, ui: &mut Ui, rect: Rect, count: usize) -> (Rect, Range<usize>) {
        self.page = (rect.height() / ROW_HEIGHT) as usize;
        let last_top = count.saturating_sub(self.page) as f64;
        if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(rect)) {
            self.top -= f64::from(ui.input(|input| input.smooth_scroll_delta.y) / ROW_HEIGHT);
            let toward_edge = f64::from(pointer.y > rect.bottom() - ROW_HEIGHT)
                - f64::from(pointer.y < rect.top() + ROW_HEIGHT / 2.0);
            if egui::DragAndDrop::has_any_payload(ui.ctx()) && toward_edge != 0.0 {
                self.top += toward_edge * 15.0 * f64::from(ui.input(|input| input.stable_dt.min(0.1)));
                ui.ctx().request_repaint_after_secs(0.05);
            }
        }
        let (rows, bar) =
            rect.split_left_right_at_x(rect.right() - if last_top > 0.0 { BAR_WIDTH } else { 0.0 });
        let length = (bar.height() * self.page as f32 / count.max(1) as f32).max(ROW_HEIGHT);
        let travel = (bar.height() - length).max(1.0);
        if let Some(pointer) =
            ui.interact(bar, ui.scope_id().with("bar"), Sense::CLICK | Sense::DRAG).interact_pointer_pos()
        {
            self.top = f64::from((pointer.y - bar.top() - length / 2.0) / travel) * last_top;
        }
        self.top = self.top.clamp(0.0, last_top);
        if last_top > 0.0 {
            let thumb = Rect::from_min_size(
                bar.min + [0.0, (self.top / last_top) as f32 * travel].into(),
                [BAR_WIDTH, length].into(),
            );
            ui.painter().rect_filled(thumb.shrink(2.0), 3.0, ui.visuals().weak_text_color());
        }
        let first = self.top.round() as usize;
        (rows, first..count.min(first + self.page + 1))
    }
}
