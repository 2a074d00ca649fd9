//! The dialog that lists the shortcuts.

use egui::{Align, Context, Id, Label, Layout, Modal, ScrollArea, Ui};

use super::menus::MENUS;
use crate::gui::viewport::Mouse;
use crate::gui::widgets::keys_text;

const COLUMN_WIDTH: f32 = 350.0;
const POINTER: [(&str, &str); 4] = [
    ("Select; add; toggle", "Click; Shift; Ctrl"),
    ("Box; lasso", "Drag; L+drag"),
    ("Type a gizmo's value", "Click a handle first"),
    ("Snap a gizmo", "Hold Ctrl"),
];
const VIEWPORT: [(&str, &str); 6] = [
    ("Orbit; pan", "Arrows; with Shift"),
    ("Zoom", "=  -"),
    ("Fly", "W A S D Q E"),
    ("Previous, next sibling", "[  ]"),
    ("Parent; child", "Page Up; Page Down"),
    ("Cancel, deselect", "Esc"),
];
const OUTLINER: [(&str, &str); 3] = [
    ("Select; extend", "Up, Down; Shift"),
    ("Fold, unfold", "Left, Right"),
    ("Move on, then toggle", "Ctrl+Up, Down; Space"),
];

type Table = (&'static str, Vec<(&'static str, String)>);

/// Returns whether the dialog stays open.
pub(crate) fn show(context: &Context, mouse: Mouse) -> bool {
    let fixed = |name, rows: &[(&'static str, &str)]| {
        (name, rows.iter().map(|&(action, keys)| (action, keys_text(keys))).collect())
    };
    let mut tables: Vec<Table> = vec![
        fixed("Pointer", &[&mouse.help()[..], &POINTER].concat()),
        fixed("In the viewport", &VIEWPORT),
        fixed("In the outliner", &OUTLINER),
    ];
    tables.extend(MENUS.map(|(name, groups)| {
        let commands = groups.iter().copied().flatten();
        (
            name,
            commands
                .filter_map(|each| Some((each.label(), context.format_shortcut(each.shortcut()?))))
                .collect(),
        )
    }));
    let room = context.content_rect().size() - [60.0, 130.0].into();
    let columns = ((room.x / COLUMN_WIDTH) as usize).clamp(1, 3);
    let modal = Modal::new(Id::unique("help")).show(context, |ui| {
        ui.set_width(room.x.min(columns as f32 * (COLUMN_WIDTH + 20.0)));
        ui.heading("Keys");
        ScrollArea::vertical().max_height(room.y).show(ui, |ui| {
            let scrolled = ui.input(|input| {
                let count = |keys: [egui::Key; 2]| keys.map(|key| input.num_presses(key) as f32);
                let ([up, down], [page_up, page_down]) = (
                    count([egui::Key::ArrowUp, egui::Key::ArrowDown]),
                    count([egui::Key::PageUp, egui::Key::PageDown]),
                );
                (up - down) * 40.0 + (page_up - page_down) * room.y
            });
            ui.scroll_with_delta([0.0, scrolled].into());
            ui.spacing_mut().item_spacing = [24.0, 0.0].into();
            ui.spacing_mut().interact_size.y = 17.0;
            ui.columns(columns, |columns| {
                for table in &tables {
                    let shortest = columns.iter_mut().min_by_key(|column| column.min_rect().height() as u32);
                    show_table(shortest.expect("there is a column"), table);
                }
            });
        });
        let close = ui.button("Close");
        close.request_focus();
        close.clicked()
    });
    !(modal.inner || modal.should_close() || context.input(|input| input.key_pressed(egui::Key::F1)))
}

fn show_table(ui: &mut Ui, (name, rows): &Table) {
    ui.add_space(8.0);
    ui.strong(*name);
    for (action, keys) in rows {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.add(Label::new(*action));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.weak(keys));
        });
    }
}
