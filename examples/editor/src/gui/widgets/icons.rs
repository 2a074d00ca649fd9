//! Icons, and the buttons that run commands.

use egui::{Atom, AtomExt, Button, FontFamily, FontId, Response, RichText, Ui};
use lucide_icons::Icon;

use super::theme::ICON_FAMILY;
use crate::gui::command::Command;

pub(crate) fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(ICON_FAMILY.into()))
}

pub(crate) fn icon(icon: Icon, size: f32) -> RichText {
    RichText::new(char::from(icon)).font(icon_font(size))
}

/// A button with only an icon. `name` is what a screen reader says.
pub(crate) fn icon_button(ui: &mut Ui, shape: Icon, name: impl Into<String>) -> Response {
    let name = name.into();
    let button = ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 3.0;
        ui.add(Button::new(icon(shape, 14.0)).frame_when_inactive(false))
    });
    button.inner.accessible_name(&name).on_hover_text(name)
}

/// A command's button in a toolbar.
pub(crate) fn tool_button(ui: &mut Ui, command: Command, is_checked: bool, is_enabled: bool) -> Response {
    let shape = icon(command.icon().expect("a toolbar's commands have icons"), 18.0);
    let button = Button::selectable(is_checked, (Atom::grow(), shape, Atom::grow()))
        .gap(0.0)
        .min_size([29.0; 2].into());
    with_tooltip(ui.add_enabled(is_enabled, button).accessible_name(command.label()), command)
}

/// A command's row in a menu.
pub(crate) fn menu_button(ui: &mut Ui, command: Command, is_checked: bool, is_enabled: bool) -> Response {
    let shape = command.icon().or(is_checked.then_some(Icon::Check));
    let shape =
        shape.map_or(Atom::default(), |shape| icon(shape, 14.0).into()).atom_size([16.0, 14.0].into());
    let mut button = Button::selectable(is_checked, (shape, command.label(), Atom::grow()));
    if let Some(shortcut) = command.shortcut() {
        button = button.shortcut_text(ui.ctx().format_shortcut(shortcut));
    }
    ui.add_enabled(is_enabled, button).accessible_name(command.label())
}

/// Adds a tooltip with the command's label, its key and what it does.
pub(crate) fn with_tooltip(button: Response, command: Command) -> Response {
    let tooltip = |ui: &mut Ui| {
        ui.horizontal(|ui| {
            ui.strong(command.label());
            if let Some(shortcut) = command.shortcut() {
                ui.colored_label(ui.visuals().hyperlink_color, ui.ctx().format_shortcut(shortcut));
            }
        });
        if !command.help().is_empty() {
            ui.label(command.help());
        }
    };
    button.ctx.accesskit_node_builder(button.id, |node| node.set_description(command.help()));
    button.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip)
}
