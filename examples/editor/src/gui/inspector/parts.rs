//! The inspector's tab for the parts list.

use anyhow::Result;
use egui::{Atom, AtomExt, RichText, ScrollArea, Ui};
use pleach::{
    ChangeKind, Instance, Listener, PartsLayout, PartsList, PartsRow, Scene, SceneError, format_number,
};

use crate::common::messages::{counted, printable, row_name};
use crate::gui::command::Command;
use crate::gui::widgets::list_row_of;
use crate::gui::workspace::Workspace;

/// The height of the facts of one row, in lines. It is fixed, so that the rows do not move under the pointer.
const FACT_LINES: f32 = 4.0;

#[derive(Default)]
pub(super) struct Parts {
    pub(super) layout: PartsLayout,
    listener: Listener,
    list: Option<(PartsLayout, Result<PartsList, SceneError>)>,
    /// For the instance that stands for a row. Measuring it may read its meshes.
    facts: Option<(Instance, String)>,
}

impl Parts {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.layout, PartsLayout::Flat, "Flat");
            ui.selectable_value(&mut self.layout, PartsLayout::Indented, "Indented");
            if ui.button("Export as CSV…").clicked() {
                commands.push(Command::ExportPartsList);
            }
        });
        let scene = workspace.scene();
        // A drag changes the scene in every frame.
        let is_outdated = !workspace.document.has_gesture() && {
            let changes = self.listener.read(scene);
            changes.affect_geometry() || changes.includes(ChangeKind::Attribute)
        };
        if self.list.take_if(|(layout, _)| is_outdated || *layout != self.layout).is_some() {
            self.facts = None;
        }
        let make = || (self.layout, scene.parts_list(scene.root_instance(), self.layout));
        let list = match &self.list.get_or_insert_with(make).1 {
            Ok(list) => list,
            Err(error) => {
                ui.label(format!("There is no list, since {error}."));
                return Ok(());
            }
        };

        let active = scene.selection().active().and_then(|active| list.row_of(active));
        self.facts.take_if(|(instance, _)| active.is_none_or(|row| row.instance != *instance));
        ui.scope(|ui| {
            ui.set_height(FACT_LINES * ui.spacing().interact_size.y);
            match active {
                Some(row) => {
                    ui.label(&self.facts.get_or_insert_with(|| (row.instance.clone(), facts(scene, row))).1)
                }
                None => ui.weak(format!(
                    "{}. A row selects its instances.",
                    counted(list.rows().len() as u64, "row")
                )),
            }
        });
        ui.separator();
        if let Some(row) = show_rows(ui, list, active) {
            let instances = list.instances(scene, row)?;
            workspace.document.selection_mut().set(instances)?;
        }
        Ok(())
    }
}

/// Returns the row that was clicked.
fn show_rows<'a>(ui: &mut Ui, list: &'a PartsList, active: Option<&PartsRow>) -> Option<&'a PartsRow> {
    let height = ui.spacing().interact_size.y;
    let area = ScrollArea::vertical().id_salt("parts").auto_shrink(false);
    let shown = area.show_rows(ui, height, list.rows().len(), |ui, range| {
        let mut clicked = None;
        for row in &list.rows()[range] {
            let item = RichText::new(format!("{}{}", "    ".repeat(row.level), row.item)).weak();
            let name = row_name(row).atom_shrink(true);
            let atoms = (item, name, Atom::grow(), format!("×{}", row.quantity));
            if list_row_of(ui, active.is_some_and(|active| std::ptr::eq(active, row)), atoms).clicked() {
                clicked = Some(row);
            }
        }
        clicked
    });
    shown.inner
}

fn facts(scene: &Scene, row: &PartsRow) -> String {
    let texts = [("Number", &row.number), ("Material", &row.material)].into_iter();
    let texts = texts
        .filter(|(_, text)| !text.is_empty())
        .map(|(title, text)| format!("{title}: {}", printable(text)));
    let mut lines = Vec::from_iter(texts);
    match row.measures(scene) {
        Ok(piece) => {
            let shown = |value| {
                format!("{}{}", if piece.is_approximate { "≈ " } else { "" }, format_number(value, 6))
            };
            let unit = scene.unit().map(|unit| format!(" {unit}³")).unwrap_or_default();
            let volume = piece.volume.map(|volume| format!("Volume of one: {}{unit}", shown(volume)));
            lines.push(volume.unwrap_or("It has no closed solid, and so no volume.".into()));
            lines.extend(piece.mass.map(|mass| format!("Mass of one: {} kg", shown(mass))));
        }
        Err(error) => lines.push(format!("It has no volume, since {error}.")),
    }
    lines.join("\n")
}
