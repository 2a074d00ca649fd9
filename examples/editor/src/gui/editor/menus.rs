//! The menu bar, the viewport's context menu, and the state of their commands.

use egui::{Id, MenuBar, Response, ScrollArea, Ui};

use super::Editor;
use crate::gui::command::Command::{self, *};
use crate::gui::viewport::{DISPLAY_MODES, Mouse, Tool};
use crate::gui::widgets::menu_button;
use crate::gui::workspace::display_name;

/// The name of each menu, and its groups of commands.
pub(crate) const MENUS: [(&str, &[&[Command]]); 7] = [
    (
        "File",
        &[
            &[New, Open, Insert],
            &[Save, SaveAs, ClearDeleted],
            &[ShareCopy, Export, ExportSelection, ExportPartsList],
            &[ExportPicture, ExportDrawing, Screenshot],
            &[SettingsTab, Quit],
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
            &[Conventions, AddLight, AddCamera],
        ],
    ),
    (
        "Selection",
        &[
            &[SelectAll, SelectNone, SelectInverse, SelectUses, Find],
            &[NextPicking, NextSubshape, AddSubshape],
        ],
    ),
    (
        "Tools",
        &[
            &[SelectTool, MoveTool, RotateTool, ScaleTool, MateTool],
            &[MoveBy, TurnBy, ScaleBy, Mate],
            &[Deform],
        ],
    ),
    (
        "Inspect",
        &[
            &[DistanceTool, DiameterTool, AngleTool, ThicknessTool, MeasureSelection, ClearMeasurements],
            &[Section, AddSection, SectionAtSelection, SectionBox],
            &[AddDimension, AddNote],
            &[ItemTab, PartsTab, PmiTab, ClashesTab],
        ],
    ),
    (
        "View",
        &[
            &[FitAll, FitSelection],
            SIDES,
            &[NextMode, Isolate, Ghost, EndIsolation, HideInView],
            &[Explode, ExplodeTool, Balloons, LabelSelection, ShowAnnotations, KeepView],
            &[FourViews, NextView, SwitchTheme],
        ],
    ),
    (
        "Help",
        &[
            &[SearchCommands, Help, StartScreen],
            &[NextPanel, Menu, Dismiss, Cancel],
            &[Statistics, Vsync, SwapBackend],
        ],
    ),
];
/// This group is a submenu.
const SIDES: &[Command] = &[Front, Back, Right, Left, Top, Bottom, Isometric, Orthographic];
const ON_SELECTION: &[&[Command]] = &[
    &[FitSelection, Isolate, Ghost, Hide, ShowAll],
    &[ItemTab, MeasureSelection, Section, MoveBy],
    &[SelectUses, MakeUnique, AddUse, ExportSelection, Delete],
];
const ON_BACKGROUND: &[&[Command]] =
    &[&[FitAll, ShowAll], SIDES, &[Section, Explode, Balloons], &[Paste, Insert, ExportPicture]];

impl Editor {
    /// Returns the id of the first menu.
    pub(super) fn show_menus(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) -> Id {
        let bar = MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            ui.spacing_mut().item_spacing.x = 2.0;
            let menus = MENUS.map(|(name, groups)| {
                ui.menu_button(name, |ui| self.show_groups(ui, groups, commands)).response.id
            });
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                self.show_corner(ui, commands)
            });
            menus[0]
        });
        bar.inner
    }

    /// A click with the secondary button selects what it hits, and offers the commands for that.
    pub(super) fn show_context_menu(
        &mut self,
        viewport: &Response,
        commands: &mut Vec<Command>,
    ) -> anyhow::Result<()> {
        if let Some(point) = viewport.interact_pointer_pos().filter(|_| viewport.secondary_clicked()) {
            let hit = self.viewport.pick(self.workspace.scene(), point, viewport.ctx.viewport_rect())?;
            self.is_menu_on_part = hit.is_some();
            let selection = self.workspace.scene().selection();
            if let Some(hit) =
                hit.filter(|hit| !hit.instance.ancestors().any(|each| selection.contains(each)))
            {
                let mut selection = self.workspace.document.selection_mut();
                match hit.subshape {
                    Some(subshape) => selection.set_subshapes([(hit.instance, subshape)]),
                    None => selection.set([hit.instance]),
                }?;
            }
        }
        let groups = if self.is_menu_on_part { ON_SELECTION } else { ON_BACKGROUND };
        viewport.context_menu(|ui| self.show_groups(ui, groups, commands));
        Ok(())
    }

    fn show_groups(&mut self, ui: &mut Ui, groups: &[&[Command]], commands: &mut Vec<Command>) {
        ui.spacing_mut().item_spacing.y = 1.0;
        let height = ui.ctx().content_rect().height() - 50.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for (index, &group) in groups.iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                if group == SIDES {
                    ui.menu_button(indented("Standard views"), |ui| self.show_commands(ui, group, commands));
                    self.show_choices(ui);
                } else {
                    self.show_commands(ui, group, commands);
                }
                if group.contains(&Open) {
                    self.show_recent(ui);
                }
            }
        });
    }

    fn show_commands(&self, ui: &mut Ui, group: &[Command], commands: &mut Vec<Command>) {
        ui.spacing_mut().item_spacing.y = 1.0;
        commands.extend(
            group.iter().filter(|&&each| {
                menu_button(ui, each, self.is_checked(each), self.is_enabled(each)).clicked()
            }),
        );
    }

    fn show_choices(&mut self, ui: &mut Ui) {
        let settings = &mut self.viewport.settings;
        ui.menu_button(indented("Display modes"), |ui| {
            DISPLAY_MODES.map(|(mode, name)| ui.selectable_value(&mut settings.mode, mode, name))
        });
        ui.menu_button(indented("Mouse as in"), |ui| {
            Mouse::ALL.map(|(mouse, name)| ui.selectable_value(&mut settings.mouse, mouse, name))
        });
    }

    fn show_recent(&mut self, ui: &mut Ui) {
        ui.add_enabled_ui(!self.files.recent.paths().is_empty(), |ui| {
            ui.menu_button(indented("Open recent"), |ui| {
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

    pub(super) fn is_checked(&self, command: Command) -> bool {
        let settings = &self.viewport.settings;
        match command {
            Section => !settings.sections.is_empty(),
            Explode => self.viewport.is_exploded(),
            Balloons => settings.shows_balloons,
            Isolate => settings.appearance.isolated().is_some(),
            Ghost => settings.appearance.unghosted().is_some(),
            LabelSelection => !settings.labelled.is_empty(),
            Orthographic => self.viewport.is_orthographic(),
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
            EndIsolation => self.is_checked(Isolate) || self.is_checked(Ghost),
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

/// The label of a submenu, in line with those that have icons.
fn indented(label: &str) -> (egui::Atom<'_>, &str) {
    (egui::AtomExt::atom_size(egui::Atom::default(), [16.0, 14.0].into()), label)
}
