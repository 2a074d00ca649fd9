use egui::{Button, Id, MenuBar, Ui};

use super::Editor;
use crate::gui::command::Command::{self, *};
use crate::gui::viewport::{Emphasis, MODES, PICKINGS, Tool};
use crate::gui::widgets::choice;
use crate::gui::workspace::name_of;

/// Each with its groups of commands.
pub(crate) const MENUS: [(&str, &[&[Command]]); 6] = [
    (
        "File",
        &[
            &[New, Open, Insert],
            &[Save, SaveAs, ClearDeleted],
            &[ShareCopy, Export, ExportSelection, Screenshot],
            &[Quit],
        ],
    ),
    (
        "Edit",
        &[
            &[Undo, Redo],
            &[Cut, Copy, Paste, AddUse, Delete],
            &[Rename, Group, Ungroup],
            &[Hide, ShowAll],
            &[SwitchScope, MakeUnique],
        ],
    ),
    (
        "Select",
        &[
            &[SelectAll, SelectNone, SelectInverse, SelectUses, Find],
            &[NextPicking, NextSubshape, AddSubshape],
        ],
    ),
    ("Tools", &[&TOOLS, &[MoveBy, TurnBy, ScaleBy], &[Section, MeasureSelection, ClearMeasurements]]),
    (
        "View",
        &[
            &[FitAll, FitSelection],
            &[NextMode, Isolate, Ghost, LabelSelection],
            &[FourViews, NextView],
            &[Statistics, Vsync, SwapBackend],
        ],
    ),
    ("Help", &[&[Help, NextPanel, Menu, Dismiss, Cancel]]),
];
const TOOLS: [Command; 6] = [SelectTool, MoveTool, RotateTool, ScaleTool, DistanceTool, AngleTool];

impl Editor {
    /// Returns the id of the first menu.
    pub(super) fn show_menus(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) -> Id {
        let bar = MenuBar::new().ui(ui, |ui| {
            let menus = MENUS.map(|(name, groups)| {
                let menu = ui.menu_button(name, |ui| {
                    for (index, group) in groups.iter().enumerate() {
                        if index > 0 {
                            ui.separator();
                        }
                        commands.extend(group.iter().filter(|&&command| self.menu_item(ui, command)));
                        if group.contains(&Open) {
                            self.show_recent(ui);
                        }
                    }
                });
                menu.response.id
            });
            ui.separator();
            self.show_tools(ui, commands);
            menus[0]
        });
        bar.inner
    }

    fn show_tools(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        // These hide parts of the model, so they are in sight while they are on.
        let layers = [Isolate, Ghost].into_iter().filter(|&layer| self.is_on(layer));
        for command in TOOLS.into_iter().chain([Section, FourViews]).chain(layers) {
            if command == Section {
                ui.separator();
            }
            let mut button = ui.selectable_label(self.is_on(command), command.label());
            if let Some(shortcut) = command.shortcut() {
                button = button.on_hover_text(ui.ctx().format_shortcut(shortcut));
            }
            commands.extend(button.clicked().then_some(command));
        }
        ui.separator();
        choice(ui, "What a click selects", &mut self.viewport.settings.picking, &PICKINGS);
        choice(ui, "Display mode", &mut self.viewport.settings.mode, &MODES);
    }

    fn menu_item(&self, ui: &mut Ui, command: Command) -> bool {
        let mut button = Button::selectable(self.is_on(command), command.label());
        if let Some(shortcut) = command.shortcut() {
            button = button.shortcut_text(ui.ctx().format_shortcut(shortcut));
        }
        ui.add_enabled(self.is_possible(command), button).clicked()
    }

    fn show_recent(&mut self, ui: &mut Ui) {
        ui.add_enabled_ui(!self.files.recent.paths().is_empty(), |ui| {
            ui.menu_button("Open recent", |ui| {
                let mut is_chosen = |path: &&std::path::PathBuf| {
                    ui.button(name_of(path)).on_hover_text(path.display().to_string()).clicked()
                };
                let chosen = self
                    .files
                    .recent
                    .paths()
                    .iter()
                    .filter(|path| is_chosen(path))
                    .fold(None, |_, path| Some(path.clone()));
                chosen.into_iter().for_each(|path| self.files.open(path, &self.work, &mut self.notices));
            })
        });
    }

    fn is_on(&self, command: Command) -> bool {
        let settings = &self.viewport.settings;
        match command {
            Section => settings.section.is_some(),
            Isolate => matches!(settings.emphasis, Some((Emphasis::Isolated, _))),
            Ghost => matches!(settings.emphasis, Some((Emphasis::Solid, _))),
            LabelSelection => !settings.labelled.is_empty(),
            FourViews => self.viewport.is_split(),
            Statistics => settings.shows_statistics,
            Vsync => self.vsync,
            tool => Tool::of(tool) == Some(settings.tool),
        }
    }

    pub(crate) fn is_possible(&self, command: Command) -> bool {
        let document = &self.work.document;
        let has_selection = !self.work.scene().selection().is_empty();
        match command {
            Undo => document.undo_steps().len() > 0 || document.has_gesture(),
            Redo => document.redo_steps().len() > 0,
            Cancel => self.files.is_busy(),
            Paste => self.clipboard.is_some(),
            NextView => self.viewport.is_split(),
            Isolate | Ghost | LabelSelection => has_selection || self.is_on(command),
            ExportSelection | Cut | Copy | AddUse | MakeUnique | Delete | Rename | Group | Ungroup | Hide
            | SelectUses | NextSubshape | AddSubshape | MoveBy | TurnBy | ScaleBy | MeasureSelection => {
                has_selection
            }
            _ => true,
        }
    }
}
