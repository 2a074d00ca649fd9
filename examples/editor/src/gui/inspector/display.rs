//! The inspector's tab for measurements, the gizmo and display settings.

use anyhow::{Result, ensure};
use egui::Ui;
use pleach::{GizmoOrientation, GizmoPivot, Orbit, Scene};

use super::measures::Measures;
use super::{row, section};
use crate::gui::viewport::{Settings, Viewport};
use crate::gui::widgets::{Field, Quantity, combo_box, format_value};
use crate::gui::workspace::Workspace;

pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    viewport: &mut Viewport,
    measures: &mut Measures,
) -> Result<()> {
    let results = [
        section(ui, "Measurements", |ui| measures.show_measurements(ui, workspace, &mut viewport.settings)),
        section(ui, "Gizmo", |ui| show_gizmo(ui, workspace.scene(), &mut viewport.settings)),
        section(ui, "Viewport", |ui| show_switches(ui, &mut viewport.settings)),
    ];
    results.into_iter().collect()
}

fn show_gizmo(
    ui: &mut Ui,
    scene: &Scene,
    Settings { orientation, pivot, steps, .. }: &mut Settings,
) -> Result<()> {
    row(ui, "Axes", 1, |ui, _| {
        combo_box(
            ui,
            "Gizmo axes",
            orientation,
            &[(GizmoOrientation::World, "World"), (GizmoOrientation::Local, "The item's own")],
        )
    });
    let pivots =
        [(GizmoPivot::Center, "Middle"), (GizmoPivot::Origin, "Origin"), (GizmoPivot::Active, "Active item")];
    row(ui, "Pivot", 1, |ui, _| combo_box(ui, "Gizmo pivot", pivot, &pivots));
    for (step, (name, quantity)) in
        steps.iter_mut().zip([("Step", Quantity::Length(scene.unit())), ("Angle step", Quantity::Angle)])
    {
        if let Some(text) =
            row(ui, name, 2, |ui, width| Field::new(name, width).show(ui, &format_value(*step, 0.0)))
        {
            let value = quantity.parse(&text)?;
            ensure!(value >= 0.0, "A step cannot be negative. With 0, the gizmo moves freely.");
            *step = value;
        }
    }
    Ok(())
}

fn show_switches(ui: &mut Ui, settings: &mut Settings) -> Result<()> {
    ui.checkbox(&mut settings.shows_grid, "Grid");
    ui.checkbox(&mut settings.shows_shapes, "Shapes of cameras and lights");
    ui.checkbox(&mut settings.uses_scene_lights, "Light with the document's lights");
    ui.checkbox(&mut settings.selects_through, "A box selects through parts");
    ui.checkbox(&mut settings.has_blender_mouse, "Orbit with the middle button");
    row(ui, "Orbit", 1, |ui, _| {
        combo_box(
            ui,
            "Orbit",
            &mut settings.orbit,
            &[(Orbit::Turntable, "Turntable"), (Orbit::Arcball, "Arcball")],
        )
    });
    Ok(())
}
