//! What the Item tab shows while nothing is selected: the whole model, with its unit and its up axis.

use anyhow::Result;
use egui::{Label, RichText, Ui};
use pleach::UpAxis;

use super::facts::Facts;
use crate::gui::inspector::{fact, row};
use crate::gui::viewport::{Settings, units};
use crate::gui::widgets::combo_box;
use crate::gui::workspace::Workspace;

pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    settings: &Settings,
    facts: &mut Facts,
) -> Result<()> {
    let scene = workspace.scene();
    ui.add(Label::new(RichText::new(workspace.name()).size(14.0).strong()).truncate());
    ui.weak("Click a part for its size, material and mass.");
    let counts = scene.counts(scene.root())?;
    fact(ui, "Parts", &counts.placed_parts.to_string());
    fact(ui, "Triangles", &counts.triangles.to_string());
    let measured = facts.show_of_model(ui, workspace, settings);
    ui.separator();
    let (mut unit, mut up_axis) = (scene.unit(), scene.up_axis());
    row(ui, "Unit", 1, |ui, _| combo_box(ui, "Unit of the document", &mut unit, &units("Not known")));
    row(ui, "Up axis", 1, |ui, _| {
        combo_box(ui, "Up axis of the document", &mut up_axis, &[(UpAxis::Z, "Z"), (UpAxis::Y, "Y")])
    });
    ui.weak("These correct how the file's numbers are read. No number changes.");
    if unit != scene.unit() {
        let name = unit.map_or("Remove the unit".into(), |unit| format!("Set the unit to {unit}"));
        workspace.edit(&name, |edit, _| edit.set_unit(unit))?;
    } else if up_axis != scene.up_axis() {
        workspace.edit(&format!("Make {up_axis:?} the up axis"), |edit, _| edit.set_up_axis(up_axis))?;
    }
    measured
}
