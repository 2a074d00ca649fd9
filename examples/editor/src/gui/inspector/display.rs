//! The inspector's tab for the section, measurements, the gizmo, display settings and saved views.

use anyhow::{Result, ensure};
use egui::Ui;
use pleach::glam::DVec3;
use pleach::metadata::SHOWN_ANNOTATIONS;
use pleach::{GizmoOrientation, GizmoPivot, Orbit, Plane, SavedView, Scene, Target};

use super::measures::Measures;
use super::{row, section};
use crate::common::messages::printable;
use crate::gui::viewport::{Settings, Viewport, active_center};
use crate::gui::widgets::{Field, Quantity, combo_box, format_value};
use crate::gui::workspace::Workspace;

pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    viewport: &mut Viewport,
    measures: &mut Measures,
) -> Result<()> {
    let results = [
        show_section(ui, workspace.scene(), viewport),
        section(ui, "Measurements", |ui| measures.show_measurements(ui, workspace, &mut viewport.settings)),
        section(ui, "Gizmo", |ui| show_gizmo(ui, workspace.scene(), &mut viewport.settings)),
        section(ui, "Viewport", |ui| show_switches(ui, &mut viewport.settings)),
        section(ui, "Saved views", |ui| show_saved_views(ui, workspace, viewport)),
    ];
    results.into_iter().collect()
}

fn show_section(ui: &mut Ui, scene: &Scene, viewport: &mut Viewport) -> Result<()> {
    if ui.checkbox(&mut viewport.settings.section.is_some(), "Cut a section").clicked() {
        viewport.toggle_section(scene)?;
    }
    let Settings { section: Some(plane), shows_section_handles, .. } = &mut viewport.settings else {
        return Ok(());
    };
    let mut point = plane.point();
    let mut normal = plane.normal();
    row(ui, "Across", 1, |ui, _| {
        for (axis, name) in DVec3::AXES.into_iter().zip(["X", "Y", "Z"]) {
            if ui.selectable_label(normal.abs() == axis, name).clicked() {
                normal = -axis;
            }
        }
        if ui.button("Flip").clicked() {
            normal = -normal;
        }
        ui.checkbox(shows_section_handles, "Handles");
    });
    // Along an axis, the field shows a coordinate, whichever side is kept.
    let along = normal * normal[normal.abs().max_position()].signum();
    let (typed, is_center_clicked) = row(ui, "At", 2, |ui, width| {
        let typed = Field::new("Section at", width).show(ui, &format_value(point.dot(along), point.length()));
        (typed, ui.button("Centre").on_hover_text("Cut through the middle of the active item").clicked())
    });
    if let Some(text) = typed {
        point += along * (Quantity::Length(scene.unit()).parse(&text)? - point.dot(along));
    }
    if is_center_clicked {
        point = active_center(scene)?;
    }
    if (point, normal) != (plane.point(), plane.normal()) {
        *plane = Plane::new(point, normal)?;
    }
    Ok(())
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
    if let Some(key) = row(ui, "Colour by", 1, |ui, width| {
        Field::new("Colour by this attribute", width).show(ui, &settings.coloring)
    }) {
        settings.coloring =
            if key.trim().is_empty() { String::new() } else { super::attributes::full_key(&key) };
    }
    Ok(())
}

fn show_saved_views(ui: &mut Ui, workspace: &mut Workspace, viewport: &mut Viewport) -> Result<()> {
    let (mut removed, mut chosen) = (None, None);
    for (id, view) in workspace.scene().saved_views() {
        let name = printable(&view.name);
        ui.horizontal(|ui| {
            if ui.button("×").accessible_name(format!("Remove {name}")).clicked() {
                removed = Some(id);
            }
            if ui.button(&name).clicked() {
                chosen = Some(id);
            }
        });
    }
    if let Some(id) = chosen {
        viewport.fly_to_saved(workspace.scene(), id)?;
    }
    if ui.button("Keep this view").clicked() {
        let view = SavedView::new(
            format!("View {}", workspace.scene().saved_views().len() + 1),
            viewport.active_view().camera(),
        );
        workspace.edit("Keep a view", |edit, _| {
            let saved = Target::SavedView(edit.add_saved_view(view)?);
            let shown = viewport.settings.only_annotations.as_ref();
            shown.map_or(Ok(()), |shown| SHOWN_ANNOTATIONS.set(edit, saved, &shown.iter().copied().collect()))
        })?;
    }
    removed.map_or(Ok(()), |id| workspace.edit("Remove a view", |edit, _| edit.remove_saved_view(id)))
}
