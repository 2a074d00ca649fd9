//! The panel that stands beside the sample until the user opens something or starts to work.

use egui::{Atom, AtomExt, Button, Grid, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::Editor;
use crate::common::messages::printable;
use crate::gui::command::Command;
use crate::gui::viewport::Mouse;
use crate::gui::widgets::{combo_box, icon, keys_text, list_row_of};
use crate::gui::workspace::display_name;

const MAX_RECENT: usize = 6;

impl Editor {
    pub(super) fn show_start_screen(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.label(RichText::new("Pleach").size(28.0).strong());
            ui.weak("Open a STEP, glTF, 3MF, STL, OBJ or PLY file, or drop one on this window.");
            ui.add_space(10.0);
            let button = |ui: &mut Ui, shape, label: &str, is_chief| {
                let button =
                    Button::new((icon(shape, 17.0), label, Atom::grow())).gap(10.0).selected(is_chief);
                ui.add(button.min_size([ui.available_width(), 34.0].into())).accessible_name(label).clicked()
            };
            commands.extend(button(ui, Icon::FolderOpen, "Open a model…", true).then_some(Command::Open));
            let is_sample = self.workspace.file().is_none() && !self.workspace.document.is_modified();
            if button(
                ui,
                Icon::Car,
                if is_sample { "Explore the sample" } else { "Back to the document" },
                false,
            ) {
                self.shows_start_screen = false;
            }
            commands
                .extend(button(ui, Icon::FilePlus, "Start an empty document", false).then_some(Command::New));
            self.show_recent_files(ui);
            heading(ui, "Look around");
            let mouse = &mut self.viewport.settings.mouse;
            Grid::new("mouse").spacing([18.0, 4.0]).show(ui, |ui| {
                for (action, how) in mouse.help().into_iter().chain([("Any command", "Ctrl+P")]) {
                    ui.weak(action);
                    ui.label(keys_text(how));
                    ui.end_row();
                }
                ui.weak("Mouse as in");
                combo_box(ui, "Mouse as in", mouse, &Mouse::ALL);
            });
        });
    }

    fn show_recent_files(&mut self, ui: &mut Ui) {
        let recent = Vec::from_iter(self.files.recent.paths().iter().take(MAX_RECENT).cloned());
        if !recent.is_empty() {
            heading(ui, "Recent files");
        }
        for path in recent {
            let (name, folder) = (display_name(&path), path.parent().map(display_name).unwrap_or_default());
            let atoms = (
                icon(Icon::File, 14.0),
                name.clone().atom_shrink(true),
                Atom::grow(),
                RichText::new(folder).weak().atom_max_width(100.0),
            );
            let row = list_row_of(ui, false, atoms).accessible_name(name);
            if row.on_hover_text(printable(&path.to_string_lossy())).clicked() {
                self.files.open(path, &self.workspace, &mut self.notifications);
            }
        }
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(14.0);
    ui.strong(text);
}
