//! The inspector's tab for undo steps and deleted parts.

use egui::{RichText, ScrollArea, Ui};
use pleach::{Deleted, Document, Revision};

use crate::common::messages::printable;
use crate::gui::command::Command;
use crate::gui::widgets::list_row;

/// At most this many deleted parts or materials are listed by name.
const MAX_LISTED_NAMES: usize = 8;

#[derive(Default)]
pub(super) struct History {
    /// Cached for a revision and a number of steps, since finding the deleted parts costs too much for every pass.
    deleted: Option<((Revision, usize), Deleted)>,
}

impl History {
    pub(super) fn show(&mut self, ui: &mut Ui, document: &mut Document, commands: &mut Vec<Command>) {
        let state = (document.scene().revision(), document.undo_steps().len() + document.redo_steps().len());
        self.deleted.take_if(|(cached_state, _)| *cached_state != state && !document.has_gesture());
        let (_, deleted) = self.deleted.get_or_insert_with(|| (state, document.deleted()));
        if *deleted != Deleted::default() {
            ui.label("The document still holds these, and saves them:");
            ui.weak(
                [
                    list_names("Deleted parts", &deleted.parts),
                    list_names("Unused materials", &deleted.materials),
                ]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("\n"),
            );
            ui.horizontal_wrapped(|ui| {
                if ui.button("Clear them…").clicked() {
                    commands.push(Command::ClearDeleted);
                }
                if ui.button("Share a copy without…").clicked() {
                    commands.push(Command::ShareCopy);
                }
            });
            ui.separator();
        }
        show_steps(ui, document);
    }
}

fn list_names(kind: &str, names: &[String]) -> Option<String> {
    let name = |name: &String| if name.is_empty() { "(no name)".into() } else { printable(name) };
    let named = names.iter().rev().take(MAX_LISTED_NAMES).map(name).collect::<Vec<_>>().join(", ");
    match names.len() {
        0 => None,
        1..=MAX_LISTED_NAMES => Some(format!("{kind}: {named}")),
        count => Some(format!("{kind}: {named} and {} more", count - MAX_LISTED_NAMES)),
    }
}

/// Lists the undo steps, oldest first. A click on a step goes to the state after it.
fn show_steps(ui: &mut Ui, document: &mut Document) {
    let done = document.undo_steps().len();
    let count = 1 + document.undo_steps().len() + document.redo_steps().len();
    let height = ui.spacing().interact_size.y;
    let key = ui.scope_id().with("done");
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
                step.map_or("Start".into(), |step| format!("{row}  {}", printable(step.name()))),
            );
            list_row(ui, row == done, if row > done { name.weak().italics() } else { name }).clicked()
        };
        let mut chosen = None;
        for row in rows {
            if is_chosen(row) {
                chosen = Some(row);
            }
        }
        chosen
    });
    if let Some(row) = shown.inner {
        document.jump_to(row);
    }
}
