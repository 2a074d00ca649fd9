//! Widgets and the theme that the panels share.

mod field;
mod icons;
mod numbers;
pub(crate) mod theme;

use egui::{Atom, Button, ComboBox, Context, Id, IntoAtoms, Modal, Response, Ui, WidgetText};

use super::command::Command;
pub(crate) use field::Field;
pub(crate) use icons::{icon, icon_button, icon_font, menu_button, tool_button, with_tooltip};
pub(crate) use numbers::{Quantity, format_value};

/// A combo box that chooses one of some named values.
pub(crate) fn combo_box<T: PartialEq + Copy>(ui: &mut Ui, name: &str, value: &mut T, options: &[(T, &str)]) {
    let current = options.iter().find(|(option, _)| option == value).map_or("", |(_, name)| name);
    let combo = ComboBox::from_id_salt(name).selected_text(current).width(70.0).show_ui(ui, |ui| {
        for &(option, name) in options {
            if ui.selectable_value(value, option, name).clicked() {
                ui.close();
            }
        }
    });
    combo.response.accessible_name(name).on_hover_text(name);
}

/// Makes a screen reader say something else for a label than its text.
pub(crate) fn read_as(label: &Response, text: String) {
    label.ctx.accesskit_node_builder(label.id, |node| node.set_value(text));
}

pub(crate) fn text_width(ui: &Ui, text: &str) -> f32 {
    let font = egui::TextStyle::Body.resolve(ui.style());
    ui.painter().layout_no_wrap(text.into(), font, egui::Color32::WHITE).size().x
}

/// A name that is cut in its middle to fit, since siblings mostly differ at the end.
pub(crate) fn cut_to_fit(ui: &Ui, name: &str, width: f32) -> String {
    if text_width(ui, name) <= width {
        return name.to_owned();
    }
    let (head, tail) = name.split_at(name.char_indices().nth_back(2).map_or(0, |(at, _)| at));
    let cut = |end: usize| format!("{}…{tail}", &head[..end]);
    let ends = Vec::from_iter(head.char_indices().map(|(at, _)| at).take(200));
    let fitting = ends.partition_point(|&end| text_width(ui, &cut(end)) <= width);
    if fitting > 1 { cut(ends[fitting - 1]) } else { name.to_owned() }
}

/// A text that names keys, as this system writes them.
pub(crate) fn keys_text(keys: &str) -> String {
    keys.replace("Ctrl", if cfg!(target_vendor = "apple") { "Cmd" } else { "Ctrl" })
}

/// A row of buttons that run commands.
pub(crate) fn command_buttons(ui: &mut Ui, commands: &mut Vec<Command>, buttons: &[(Command, &str)]) {
    ui.horizontal_wrapped(|ui| {
        for &(command, label) in buttons {
            commands.extend(with_tooltip(ui.button(label), command).clicked().then_some(command));
        }
    });
}

/// A selectable row that is as wide as its list, with the text on the left.
pub(crate) fn list_row(ui: &mut Ui, is_chosen: bool, text: impl Into<WidgetText>) -> Response {
    list_row_of(ui, is_chosen, (text.into(), Atom::grow()))
}

/// The same with several texts, such as one at each end.
pub(crate) fn list_row_of<'a>(ui: &mut Ui, is_chosen: bool, atoms: impl IntoAtoms<'a>) -> Response {
    let size = [ui.available_width(), ui.spacing().interact_size.y];
    ui.add(Button::selectable(is_chosen, atoms).truncate().min_size(size.into()))
}

/// Steps to the next of some values, and returns its name.
pub(crate) fn cycle<T: PartialEq + Copy>(value: &mut T, options: &[(T, &'static str)]) -> &'static str {
    let next =
        options.iter().position(|(option, _)| option == value).map_or(0, |index| (index + 1) % options.len());
    *value = options[next].0;
    options[next].1
}

/// A modal question. Enter gives the first answer, and Esc the last.
pub(crate) fn prompt<T: Copy>(
    context: &Context,
    question: &str,
    detail: &str,
    answers: &[(T, &str)],
) -> Option<T> {
    let modal = Modal::new(Id::unique(("prompt", question))).show(context, |ui| {
        ui.set_width(420.0);
        ui.heading(question);
        ui.label(detail);
        ui.add_space(8.0);
        let buttons =
            ui.horizontal(|ui| Vec::from_iter(answers.iter().map(|(_, name)| ui.button(*name)))).inner;
        if !buttons.iter().any(|button| context.memory(|memory| memory.has_focus(button.id))) {
            buttons[0].request_focus();
        }
        buttons.iter().position(|button| button.clicked())
    });
    let escapes = context.input(|input| input.key_pressed(egui::Key::Escape));
    modal.inner.or(escapes.then_some(answers.len() - 1)).map(|index| answers[index].0)
}
