//! The dialog that lists the shortcuts.

use egui::{Context, Grid, Id, Modal, ScrollArea, TextWrapMode, Ui};

use super::menus::MENUS;

const WIDTH: f32 = 880.0;
const POINTER: [(&str, &str); 7] = [
    ("Orbit", "Right drag, Alt+drag"),
    ("Pan", "Middle drag, Shift+right"),
    ("Zoom", "Wheel"),
    ("Select; add; toggle", "Click; Shift; Ctrl"),
    ("Box; lasso", "Drag; L+drag"),
    ("Type a gizmo's value", "Click a handle first"),
    ("Snap a gizmo", "Hold Ctrl"),
];
const VIEWPORT: [(&str, &str); 9] = [
    ("Orbit; pan", "Arrows; with Shift"),
    ("Zoom", "=  -"),
    ("Fly", "W A S D Q E"),
    ("Front, right, top", "1 3 7; Ctrl: opposite"),
    ("Isometric", "0"),
    ("Switch the projection", "5"),
    ("Previous, next sibling", "[  ]"),
    ("Parent; child", "Page Up; Page Down"),
    ("Cancel, deselect", "Esc"),
];
const OUTLINER: [(&str, &str); 3] = [
    ("Select; extend", "Up, Down; Shift"),
    ("Fold, unfold", "Left, Right"),
    ("Move on, then toggle", "Ctrl+Up, Down; Space"),
];

/// Returns whether the dialog stays open.
pub(crate) fn show(context: &Context) -> bool {
    let menu_table = |ui: &mut Ui, index: usize| {
        let (name, groups) = MENUS[index];
        let keys = groups
            .iter()
            .copied()
            .flatten()
            .filter_map(|command| Some((command.label(), context.format_shortcut(command.shortcut()?))));
        table(ui, name, keys);
    };
    let modal = Modal::new(Id::unique("help")).show(context, |ui| {
        ui.set_width(WIDTH.min(context.content_rect().width() - 40.0));
        ui.spacing_mut().item_spacing.x = 28.0;
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        ui.heading("Keys");
        let height = context.content_rect().height() - 120.0;
        ScrollArea::both().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    for index in [0, 1, 5] {
                        menu_table(ui, index);
                    }
                });
                ui.vertical(|ui| {
                    for index in [2, 3, 4] {
                        menu_table(ui, index);
                    }
                });
                ui.vertical(|ui| {
                    table(ui, "Pointer", POINTER);
                    table(ui, "In the viewport", VIEWPORT);
                    table(ui, "In the outliner", OUTLINER);
                });
            });
        });
        let close = ui.button("Close");
        close.request_focus();
        close.clicked()
    });
    !(modal.inner || modal.should_close() || context.input(|input| input.key_pressed(egui::Key::F1)))
}

fn table(ui: &mut Ui, name: &str, rows: impl IntoIterator<Item = (&'static str, impl Into<String>)>) {
    ui.add_space(4.0);
    ui.strong(name);
    Grid::new(name).min_row_height(14.0).spacing([14.0, 2.0]).show(ui, |ui| {
        for (action, keys) in rows {
            ui.label(action);
            ui.weak(keys.into().replace("Ctrl", if cfg!(target_vendor = "apple") { "Cmd" } else { "Ctrl" }));
            ui.end_row();
        }
    });
}
