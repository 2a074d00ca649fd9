//! The inspector's tab for the settings.

use anyhow::{Result, ensure};
use egui::Ui;
use pleach::Scene;

use super::{row, section};
use crate::gui::files::ImportChoices;
use crate::gui::viewport::{GIZMO_AXES, GIZMO_PIVOTS, Mouse, ORBITS, Settings, THEMES};
use crate::gui::widgets::{Field, Quantity, combo_box, format_value, keys_text};

pub(super) fn show(
    ui: &mut Ui,
    scene: &Scene,
    settings: &mut Settings,
    import: &mut ImportChoices,
) -> Result<()> {
    row(ui, "Theme", 1, |ui, _| {
        THEMES.map(|(theme, name)| ui.selectable_value(&mut settings.theme, theme, name))
    });
    ui.checkbox(&mut settings.shows_grid, "Grid");
    ui.checkbox(&mut settings.has_shadows, "Shadows");
    ui.checkbox(&mut settings.shows_shapes, "Shapes of cameras and lights");
    ui.checkbox(&mut settings.uses_scene_lights, "Light with the document's lights");
    let results = [
        section(ui, "Mouse", |ui| show_mouse(ui, settings)),
        section(ui, "Gizmo", |ui| show_gizmo(ui, scene, settings)),
        section(ui, "Reading files", |ui| {
            import.show(ui, |ui, name, choice| {
                ui.horizontal(|ui| {
                    ui.weak(name);
                    choice(ui);
                });
            });
            Ok(())
        }),
    ];
    results.into_iter().collect()
}

fn show_mouse(ui: &mut Ui, settings: &mut Settings) -> Result<()> {
    row(ui, "As in", 1, |ui, _| combo_box(ui, "Mouse as in", &mut settings.mouse, &Mouse::ALL));
    for (action, how) in settings.mouse.help() {
        super::fact(ui, action, &keys_text(how));
    }
    row(ui, "Orbit as", 1, |ui, _| combo_box(ui, "Kind of orbit", &mut settings.orbit, &ORBITS));
    ui.checkbox(&mut settings.selects_through, "A box selects through parts");
    Ok(())
}

fn show_gizmo(
    ui: &mut Ui,
    scene: &Scene,
    Settings { orientation, pivot, steps, .. }: &mut Settings,
) -> Result<()> {
    row(ui, "Axes", 1, |ui, _| combo_box(ui, "Gizmo axes", orientation, &GIZMO_AXES));
    row(ui, "Pivot", 1, |ui, _| combo_box(ui, "Gizmo pivot", pivot, &GIZMO_PIVOTS));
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
