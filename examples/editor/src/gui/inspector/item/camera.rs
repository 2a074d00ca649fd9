//! Adds and edits camera nodes.

use anyhow::{Result, ensure};
use egui::Ui;
use pleach::glam::{DAffine3, DQuat, DVec3};
use pleach::{Camera, GeometryError, Instance, Projection};

use crate::gui::inspector::row;
use crate::gui::viewport::Viewport;
use crate::gui::widgets::{Field, Quantity, combo_box, format_value};
use crate::gui::workspace::Workspace;

const PROJECTIONS: [(Projection, &str); 2] =
    [(Projection::Perspective, "Perspective"), (Projection::Orthographic, "Orthographic")];

/// Adds a camera that sees what the active view sees. Its origin is its eye, so that a gizmo turns it there.
pub(crate) fn add(workspace: &mut Workspace, viewport: &mut Viewport) -> Result<()> {
    let seen = viewport.active_view().camera();
    let own = seen.with_pose(DVec3::NEG_Z * seen.distance(), DQuat::IDENTITY, seen.distance())?;
    viewport.settings.shows_shapes = true;
    let pose = DAffine3::from_rotation_translation(seen.rotation(), seen.eye());
    workspace.add("Add a camera", pose, |edit| edit.add_camera("Camera", own))
}

pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    viewport: &mut Viewport,
    item: &Instance,
    before: Camera,
) -> Result<()> {
    let world = workspace.scene().world_transform(item)?;
    let mut projection = before.projection();
    row(ui, "Projection", 1, |ui, _| {
        combo_box(ui, "Projection of the camera", &mut projection, &PROJECTIONS)
    });
    let degrees = format_value(before.field_of_view().to_degrees(), 0.0);
    let typed =
        row(ui, "Field of view", 2, |ui, width| Field::new("Field of view", width).show(ui, &degrees));
    let [looks, takes] = ui
        .horizontal(|ui| ["Look through it", "Set from the view"].map(|label| ui.button(label).clicked()))
        .inner;

    let mut camera = before.with_projection(projection);
    if let Some(text) = typed {
        let degrees = Quantity::Angle.parse(&text)?;
        ensure!(
            (1.0..=150.0).contains(&degrees),
            "A field of view is from 1° to 150°, so nothing was changed."
        );
        camera = camera.with_field_of_view(degrees.to_radians())?;
    }
    if looks {
        viewport.look_through(item, transformed(camera, world)?.with_depth_range(None)?);
    }
    if takes {
        camera = transformed(viewport.active_view().camera(), world.inverse())?;
    }
    if camera == before {
        Ok(())
    } else {
        workspace.edit_node(item, "Change the camera", |edit, node| edit.set_camera(node, camera))
    }
}

fn transformed(camera: Camera, by: DAffine3) -> Result<Camera, GeometryError> {
    let [eye, target] = [camera.eye(), camera.target()].map(|point| by.transform_point3(point));
    camera.looking_at(eye, target, by.transform_vector3(camera.rotation() * DVec3::Y))
}
