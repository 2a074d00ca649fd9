//! The menu bar and the toolbar.

use egui::{Button, Id, MenuBar, Ui};

use super::Editor;
use crate::gui::command::Command::{self, *};
use crate::gui::viewport::{DISPLAY_MODES, PICK_MODES, Tool};
use crate::gui::widgets::combo_box;
use crate::gui::workspace::display_name;

/// The name of each menu, and its groups of commands.
pub(crate) const MENUS: [(&str, &[&[Command]]); 6] = [
    (
        "File",
        &[
            &[New, Open, Insert],
            &[Save, SaveAs, ClearDeleted],
            &[ShareCopy, Export, ExportSelection, ExportPartsList],
            &[ExportPicture, ExportDrawing, Screenshot],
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
    (
        "Tools",
        &[
            &TOOLS,
            &[ThicknessTool, MateTool, ExplodeTool],
            &[MoveBy, TurnBy, ScaleBy, Mate, Deform],
            &[Section, AddSection, SectionAtSelection, SectionBox],
            &[MeasureSelection, ClearMeasurements],
            &[AddDimension, AddNote],
        ],
    ),
    (
        "View",
        &[
            &[FitAll, FitSelection],
            &[NextMode, Isolate, Ghost, HideInView],
            &[Explode, Balloons, LabelSelection, ShowAnnotations, KeepView],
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
                        for &command in *group {
                            if self.menu_item(ui, command) {
                                commands.push(command);
                            }
                        }
                        if group.contains(&Open) {
                            self.show_recent(ui);
                        }
                    }
                });
                menu.response.id
            });
            ui.separator();
            self.show_toolbar(ui, commands);
            menus[0]
        });
        bar.inner
    }

    fn show_toolbar(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        // These modes are easily forgotten, so the toolbar shows them while they are on.
        let modes = [ThicknessTool, MateTool, ExplodeTool, Isolate, Ghost, Explode, Deform]
            .into_iter()
            .filter(|&command| self.is_checked(command));
        for command in TOOLS.into_iter().chain([Section, FourViews]).chain(modes) {
            if command == Section {
                ui.separator();
            }
            let mut button = ui.selectable_label(self.is_checked(command), command.label());
            if let Some(shortcut) = command.shortcut() {
                button = button.on_hover_text(ui.ctx().format_shortcut(shortcut));
            }
            if button.clicked() {
                commands.push(command);
            }
        }
        ui.separator();
        combo_box(ui, "What a click selects", &mut self.viewport.settings.picking, &PICK_MODES);
        combo_box(ui, "Display mode", &mut self.viewport.settings.mode, &DISPLAY_MODES);
    }

    fn menu_item(&self, ui: &mut Ui, command: Command) -> bool {
        let mut button = Button::selectable(self.is_checked(command), command.label());
        if let Some(shortcut) = command.shortcut() {
            button = button.shortcut_text(ui.ctx().format_shortcut(shortcut));
        }
        ui.add_enabled(self.is_enabled(command), button).clicked()
    }

    fn show_recent(&mut self, ui: &mut Ui) {
        ui.add_enabled_ui(!self.files.recent.paths().is_empty(), |ui| {
            ui.menu_button("Open recent", |ui| {
                let mut chosen = None;
                for path in self.files.recent.paths() {
                    if ui.button(display_name(path)).on_hover_text(path.display().to_string()).clicked() {
                        chosen = Some(path.clone());
                    }
                }
                if let Some(path) = chosen {
                    self.files.open(path, &self.workspace, &mut self.notifications);
                }
            })
        });
    }

    fn is_checked(&self, command: Command) -> bool {
        let settings = &self.viewport.settings;
        match command {
            Section => !settings.sections.is_empty(),
            Explode => self.viewport.is_exploded(),
            Balloons => settings.shows_balloons,
            Isolate => settings.appearance.isolated().is_some(),
            Ghost => settings.appearance.unghosted().is_some(),
            LabelSelection => !settings.labelled.is_empty(),
            FourViews => self.viewport.is_split(),
            ShowAnnotations => settings.shows_annotations,
            Deform => settings.deforms,
            Statistics => settings.shows_statistics,
            Vsync => self.vsync,
            tool => Tool::of(tool) == Some(settings.tool),
        }
    }

    pub(crate) fn is_enabled(&self, command: Command) -> bool {
        let document = &self.workspace.document;
        let has_selection = !self.workspace.scene().selection().is_empty();
        match command {
            Undo => document.undo_steps().len() > 0 || document.has_gesture(),
            Redo => document.redo_steps().len() > 0,
            Cancel => self.files.is_busy(),
            Paste => self.clipboard.is_some(),
            NextView => self.viewport.is_split(),
            Isolate | Ghost | LabelSelection => has_selection || self.is_checked(command),
            Delete => has_selection || self.viewport.settings.selected_annotation.is_some(),
            HideInView | SectionAtSelection | ExportSelection | Cut | Copy | AddUse | MakeUnique
            | AddDimension | AddNote | Rename | Group | Ungroup | Hide | SelectUses | NextSubshape
            | AddSubshape | MoveBy | TurnBy | ScaleBy | Mate | MeasureSelection => has_selection,
            _ => true,
        }
    }
}
