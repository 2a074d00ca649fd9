//! The toolbar, and the card in the viewport that says what the present tool does.

use egui::{Align2, Area, Atom, Button, Frame, Id, Label, Order, Rect, Ui};
use lucide_icons::Icon;

use super::Editor;
use crate::gui::command::Command::{self, *};
use crate::gui::inspector::scope_buttons;
use crate::gui::viewport::{DISPLAY_MODES, PICK_MODES, Tool};
use crate::gui::widgets::{combo_box, icon, icon_button, tool_button, with_tooltip};

const GROUPS: [&[Command]; 6] = [
    &[Open, Insert, Save],
    &[Undo, Redo],
    &[SelectTool, MoveTool, RotateTool, ScaleTool, MateTool],
    &[DistanceTool, DiameterTool, AngleTool, ThicknessTool],
    &[Section, Explode, Balloons, ExportPicture],
    &[Isolate, Hide, ShowAll, FitAll],
];
/// A narrower toolbar leaves the display mode to the View menu.
const MIN_WIDTH_FOR_MODE: f32 = 150.0;

impl Editor {
    pub(super) fn show_toolbar(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ui.horizontal_wrapped(|ui| {
            ui.set_row_height(29.0);
            ui.spacing_mut().item_spacing.x = 2.0;
            for group in GROUPS {
                ui.spacing_mut().button_padding.x = 2.0;
                commands.extend(group.iter().filter(|&&each| {
                    tool_button(ui, each, self.is_checked(each), self.is_enabled(each)).clicked()
                }));
                ui.add(egui::Separator::default().spacing(9.0).shrink(4.0));
            }
            ui.spacing_mut().button_padding = [7.0, 6.0].into();
            ui.spacing_mut().item_spacing.x = 6.0;
            combo_box(ui, "What a click selects", &mut self.viewport.settings.picking, &PICK_MODES);
            if ui.available_size_before_wrap().x >= MIN_WIDTH_FOR_MODE {
                combo_box(ui, "Display mode", &mut self.viewport.settings.mode, &DISPLAY_MODES);
            }
        });
    }

    /// The right end of the menu bar, from right to left.
    pub(super) fn show_corner(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let shape = if ui.visuals().dark_mode { Icon::Sun } else { Icon::Moon };
        commands.extend(icon_button(ui, shape, SwitchTheme.label()).clicked().then_some(SwitchTheme));
        ui.add_space(6.0);
        let key = SearchCommands.shortcut().map(|key| ui.ctx().format_shortcut(key)).unwrap_or_default();
        let weak = ui.visuals().weak_text_color();
        let atoms = (
            icon(Icon::Search, 13.0).color(weak),
            egui::RichText::new("Search commands").color(weak),
            Atom::grow(),
        );
        let search = Button::new(atoms)
            .shortcut_text(key)
            .fill(ui.visuals().extreme_bg_color)
            .min_size([220.0, 0.0].into());
        let search = ui.with_layout(egui::Layout::top_down(egui::Align::Max), |ui| ui.add(search)).inner;
        commands.extend(
            with_tooltip(search.accessible_name("Search commands"), SearchCommands)
                .clicked()
                .then_some(SearchCommands),
        );
    }

    /// Says what a click does, which instances an edit changes, and which modes are easily forgotten.
    pub(super) fn show_hints(
        &mut self,
        context: &egui::Context,
        viewport: Rect,
        commands: &mut Vec<Command>,
    ) {
        let (tool, sharing) = (self.viewport.settings.tool, self.workspace.sharing());
        let is_clicking = matches!(tool, Tool::Measure(_) | Tool::Mate | Tool::Explode);
        let modes = [(Isolate, "Isolated"), (Ghost, "Ghosted"), (Deform, "Deforming meshes")];
        let modes = Vec::from_iter(modes.into_iter().filter(|&(command, _)| self.is_checked(command)));
        let tells_sharing = sharing.is_shared && !is_clicking;
        if !is_clicking && !tells_sharing && modes.is_empty() {
            return;
        }
        // The view cube has the other corner.
        let width = (viewport.width() - 170.0).clamp(120.0, 430.0);
        overlay(context, "tool", viewport.left_top() + [8.0, 8.0].into(), Align2::LEFT_TOP, |ui| {
            ui.set_max_width(width);
            if is_clicking {
                ui.add(Label::new(tool.hint()).wrap());
            } else if tells_sharing {
                ui.add(Label::new(&sharing.of_move).wrap());
            }
            ui.horizontal_wrapped(|ui| {
                if is_clicking {
                    commands.extend(
                        ui.add(Button::new("Done").shortcut_text("V")).clicked().then_some(SelectTool),
                    );
                } else if tells_sharing {
                    scope_buttons(ui, &mut self.workspace.scope, ["All of them", "Only the selection"]);
                }
                for (command, name) in modes {
                    let end = ui.button((name, icon(Icon::X, 12.0))).accessible_name(format!("{name}: end"));
                    commands.extend(end.clicked().then_some(if command == Deform {
                        Deform
                    } else {
                        EndIsolation
                    }));
                }
            });
        });
    }
}

/// A card over the viewport, which leaves the viewport's size alone.
pub(super) fn overlay(
    context: &egui::Context,
    name: &str,
    at: egui::Pos2,
    pivot: Align2,
    show: impl FnOnce(&mut Ui),
) {
    let area = Area::new(Id::unique(("overlay", name))).order(Order::Middle).pivot(pivot).fixed_pos(at);
    area.show(context, |ui| Frame::popup(ui.style()).inner_margin(8.0).show(ui, show));
}
