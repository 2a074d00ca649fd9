use egui::{RichText, ScrollArea, Ui};
use pleach::Document;

use crate::editor::widgets::list_row;

/// The steps, oldest first. A click goes to the state after one.
pub(super) fn show(ui: &mut Ui, document: &mut Document) {
    let (done, count) =
        (document.undo_steps().len(), 1 + document.undo_steps().len() + document.redo_steps().len());
    let (height, key) = (ui.spacing().interact_size.y, ui.scope_id().with("done"));
    let mut area = ScrollArea::vertical().auto_shrink(false);
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(key, usize::MAX), done)) != done {
        area = area.vertical_scroll_offset(
            (done as f32 * (height + ui.spacing().item_spacing.y) - ui.available_height() / 2.0).max(0.0),
        );
    }
    let shown = area.show_rows(ui, height, count, |ui, rows| {
        let mut is_chosen = |row: usize| {
            let step = if row <= done {
                document.undo_steps().nth(done - row)
            } else {
                document.redo_steps().nth(row - done - 1)
            };
            let name = RichText::new(
                step.map_or("Start".into(), |step| format!("{row}  {}", crate::printable(step.name()))),
            );
            list_row(ui, row == done, if row > done { name.weak().italics() } else { name }).clicked()
        };
        rows.fold(None, |chosen, row| is_chosen(row).then_some(row).or(chosen))
    });
    shown.inner.into_iter().for_each(|row| document.jump_to(row));
}
