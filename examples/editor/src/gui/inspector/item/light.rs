//! Adds and edits light nodes.

use anyhow::{Result, ensure};
use egui::Ui;
use pleach::glam::DAffine3;
use pleach::{Color, Instance, Light, LightKind};

use crate::gui::inspector::row;
use crate::gui::viewport::Viewport;
use crate::gui::widgets::{Field, Quantity, combo_box, format_value};
use crate::gui::workspace::Workspace;

/// Adds a point light halfway between the eye and the target, and lights the views with it.
pub(crate) fn add(workspace: &mut Workspace, viewport: &mut Viewport) -> Result<()> {
    let camera = viewport.active_view().camera();
    let above = camera.rotation() * pleach::glam::DVec3::Y * camera.height() * 0.15;
    let pose = DAffine3::from_rotation_translation(
        camera.rotation(),
        camera.eye().midpoint(camera.target()) + above,
    );
    (viewport.settings.shows_shapes, viewport.settings.uses_scene_lights) = (true, true);
    workspace.add("Add a light", pose, |edit| edit.add_light("Light", Light::new(LightKind::Point)))
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, item: &Instance, before: Light) -> Result<()> {
    let mut light = before;
    let is_spot = matches!(light.kind, LightKind::Spot { .. });
    let spot = if is_spot {
        light.kind
    } else {
        LightKind::Spot { inner: 20_f64.to_radians(), outer: 30_f64.to_radians() }
    };
    let kinds = [(LightKind::Point, "Point"), (spot, "Spot"), (LightKind::Directional, "Directional")];
    row(ui, "Kind", 1, |ui, _| combo_box(ui, "Kind of light", &mut light.kind, &kinds));
    let color = row(ui, "Colour", 2, |ui, width| {
        Field::new("Colour of the light", width).show(ui, &super::material::hex(light.color))
    });
    let mut number = |label: &str, value: Option<f64>, unit: &str| {
        row(ui, label, 2, |ui, width| {
            let typed = Field::new(label, width)
                .show(ui, &value.map_or("none".into(), |value| format_value(value, 0.0)));
            ui.weak(unit);
            typed
        })
    };
    let (unit, is_lamp) = (workspace.scene().unit(), light.kind != LightKind::Directional);
    let intensity = number("Intensity", Some(light.intensity), if is_lamp { "cd" } else { "lx" });
    let range = is_lamp
        .then(|| number("Range", light.range, &unit.map(|unit| unit.to_string()).unwrap_or_default()))
        .flatten();
    if let LightKind::Spot { inner, outer } = &mut light.kind {
        let typed = [("Inner angle", inner), ("Outer angle", outer)]
            .map(|(label, angle)| (number(label, Some(angle.to_degrees()), "°"), angle));
        for (text, angle) in typed {
            *angle = text.map_or(Ok(*angle), |text| Quantity::Angle.parse(&text).map(f64::to_radians))?;
        }
    }
    ui.weak("The exposure adapts, so an intensity counts only against the other lights.");
    if let Some(text) = color {
        light.color = Color::hex(super::material::parse_rgb(&text)?);
    }
    if let Some(text) = intensity {
        light.intensity = Quantity::Plain.parse(&text)?;
        ensure!(light.intensity >= 0.0, "An intensity cannot be negative, so nothing was changed.");
    }
    if let Some(text) = range {
        light.range = (!["", "none"].contains(&text.trim()))
            .then(|| Quantity::Length(unit).parse(&text))
            .transpose()?;
    }
    if light == before {
        Ok(())
    } else {
        workspace.edit_node(item, "Change the light", |edit, node| edit.set_light(node, light))
    }
}
