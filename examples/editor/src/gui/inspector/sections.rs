//! The inspector's tab for section planes.

use anyhow::Result;
use egui::Ui;
use pleach::glam::DVec3;
use pleach::{Plane, Scene};

use super::row;
use crate::gui::command::Command;
use crate::gui::viewport::{Settings, Viewport};
use crate::gui::widgets::{Field, Quantity, command_buttons, format_value};

pub(super) fn show(
    ui: &mut Ui,
    scene: &Scene,
    viewport: &mut Viewport,
    commands: &mut Vec<Command>,
) -> Result<()> {
    let buttons = [
        (Command::AddSection, "Add a plane"),
        (Command::SectionAtSelection, "On a face"),
        (Command::SectionBox, "Box"),
    ];
    command_buttons(ui, commands, &buttons);
    let sight = viewport.active_view().camera().rotation() * DVec3::NEG_Z;
    let Settings { sections, active_section, shows_section_handles, is_hatched, .. } = &mut viewport.settings;
    let Some(last) = sections.len().checked_sub(1) else {
        ui.weak("A plane cuts through the middle of the selection. For a plane through a hole, select its face first.");
        return Ok(());
    };
    *active_section = last.min(*active_section);
    let is_removed = row(ui, "Plane", 1, |ui, _| {
        for index in 0..=last {
            ui.selectable_value(active_section, index, (index + 1).to_string())
                .accessible_name(format!("Plane {}", index + 1));
        }
        ui.button("×").accessible_name("Remove the plane").clicked()
    });
    let (index, plane) = (*active_section, sections[*active_section]);
    let (mut point, mut normal) = (plane.point(), plane.normal());
    row(ui, "Across", 1, |ui, _| {
        for (axis, name) in DVec3::AXES.into_iter().zip(["X", "Y", "Z"]) {
            if ui.selectable_label(normal.abs() == axis, name).clicked() {
                // The near half goes, so that the cut shows.
                normal = if sight.dot(axis) > 1e-9 { axis } else { -axis };
            }
        }
        if ui.button("Flip").clicked() {
            normal = -normal;
        }
    });
    // Along an axis, the field shows a coordinate, whichever side is kept.
    let along = normal * normal[normal.abs().max_position()].signum();
    let (typed, is_center_clicked) = row(ui, "At", 2, |ui, width| {
        let typed = Field::new("Section at", width).show(ui, &format_value(point.dot(along), point.length()));
        (typed, ui.button("Centre").on_hover_text("Cut through the middle of the active item").clicked())
    });
    row(ui, "", 1, |ui, _| {
        ui.checkbox(shows_section_handles, "Handles");
        ui.checkbox(is_hatched, "Hatch");
    });
    if let Some(text) = typed {
        point += along * (Quantity::Length(scene.unit()).parse(&text)? - point.dot(along));
    }
    if is_center_clicked {
        point = viewport.active_center(scene)?;
    }
    if is_removed {
        viewport.settings.sections.remove(index);
    } else if (point, normal) != (plane.point(), plane.normal()) {
        viewport.settings.sections[index] = Plane::new(point, normal)?;
    }
    Ok(())
}
