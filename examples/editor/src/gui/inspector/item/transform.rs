//! The inspector's section for the transform.

use anyhow::{Result, ensure};
use egui::{CollapsingHeader, Label, RichText, Ui};
use pleach::glam::{DAffine3, DVec3};
use pleach::{Instance, Space};

use super::pose::{Pose, rotation};
use crate::gui::inspector::row;
use crate::gui::widgets::{Field, Quantity, format_value};
use crate::gui::workspace::Workspace;

/// A relative transform of the whole selection, along the world's axes and about the active item's origin.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TransformKind {
    Move,
    Rotate,
    Scale,
}

impl TransformKind {
    fn name(self) -> &'static str {
        match self {
            Self::Move => "Move",
            Self::Rotate => "Rotate",
            Self::Scale => "Scale",
        }
    }

    pub(crate) fn field_name(self, axis: usize) -> String {
        if self == Self::Scale { "Scale by".into() } else { field_name(&format!("{} by", self.name()), axis) }
    }
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, shows_world: &mut bool) -> Result<()> {
    let Some(active) = workspace.active() else { return Ok(()) };
    ui.weak(&workspace.sharing().of_move);
    row(ui, "", 3, |ui, width| {
        let size = [width, ui.spacing().interact_size.y];
        ["X", "Y", "Z"].map(|axis| ui.add_sized(size, Label::new(RichText::new(axis).weak())))
    });
    let results = [TransformKind::Move, TransformKind::Rotate, TransformKind::Scale]
        .map(|kind| show_relative_transform(ui, workspace, kind));
    ui.add_space(4.0);
    row(ui, if workspace.scene().selection().len() > 1 { "Active, in" } else { "In" }, 1, |ui, _| {
        ui.selectable_value(shows_world, false, "Parent");
        ui.selectable_value(shows_world, true, "World");
    });
    // A relative transform may have given the active item another path.
    let active = workspace.scene().follow(&active)?;
    results.into_iter().chain([show_pose(ui, workspace, &active, *shows_world)]).collect()
}

fn show_relative_transform(ui: &mut Ui, workspace: &mut Workspace, kind: TransformKind) -> Result<()> {
    let label = format!("{} by", kind.name());
    let active = workspace.active();
    let typed = match kind {
        TransformKind::Scale => {
            row(ui, &label, 3, |ui, width| Field::numeric(&label, width).show(ui, "1")).map(|text| (0, text))
        }
        _ => xyz_fields(ui, &label, DVec3::ZERO, 1.0),
    };
    let Some(((axis, text), active)) = typed.zip(active) else { return Ok(()) };
    let pivot = DAffine3::from_translation(workspace.scene().world_transform(&active)?.translation);
    let by = match kind {
        TransformKind::Move => DAffine3::from_translation(
            DVec3::AXES[axis] * Quantity::Length(workspace.scene().unit()).parse(&text)?,
        ),
        TransformKind::Rotate => {
            pivot
                * DAffine3::from_mat3(rotation(DVec3::AXES[axis] * Quantity::Angle.parse(&text)?))
                * pivot.inverse()
        }
        TransformKind::Scale => {
            pivot * DAffine3::from_scale(DVec3::splat(parse_scale(&text)?)) * pivot.inverse()
        }
    };
    let name = workspace.scene().describe_transform(workspace.scene().selection(), by);
    workspace.edit(&name, |edit, scope| edit.transform(&edit.selection(), by, Space::World, scope))
}

fn show_pose(ui: &mut Ui, workspace: &mut Workspace, active: &Instance, shows_world: bool) -> Result<()> {
    let scene = workspace.scene();
    let length = Quantity::Length(workspace.scene().unit());
    let (space, pose) = match active.link().filter(|_| !shows_world) {
        Some(link) => (Space::Parent, Pose::new(scene.link(link)?.transform())),
        None => (Space::World, Pose::new(scene.world_transform(active)?)),
    };
    let mut transform = pose.transform;
    let position = pose.transform.translation;
    let magnitude = position.abs().max_element().max(1.0);
    let size = pose.scale().abs().max_element();
    let typed = [
        ("Position", position, magnitude),
        ("Rotation", pose.degrees(), 360.0),
        ("Scale", pose.scale(), 0.0),
    ]
    .map(|(label, values, noise)| xyz_fields(ui, label, values, noise));
    let matrix = CollapsingHeader::new(if pose.has_shear() { "Matrix, which has a shear" } else { "Matrix" })
        .id_salt("matrix");
    let matrix_fields = matrix.show_unindented(ui, |ui| {
        let columns = ["X axis", "Y axis", "Z axis", "Origin"]
            .into_iter()
            .zip(transform.to_cols_array_2d())
            .enumerate();
        columns
            .filter_map(|(index, (label, column))| {
                Some((index, xyz_fields(ui, label, column.into(), if index < 3 { size } else { magnitude })?))
            })
            .fold(None, |_, typed| Some(typed))
    });

    let label = workspace.label(active);
    let name = match (typed, matrix_fields.body_returned.flatten()) {
        ([Some((axis, text)), ..], _) | (_, Some((3, (axis, text)))) => {
            transform.translation[axis] = length.parse(&text)?;
            let to_world = scene.world_transform(active)?.matrix3 * pose.transform.matrix3.inverse();
            let motion = transform.translation - position;
            let motion = Some(to_world * motion).filter(|own| own.is_finite()).unwrap_or(motion);
            scene.describe_transform([active], DAffine3::from_translation(motion))
        }
        ([_, Some((axis, text)), _], _) => {
            let mut degrees = pose.degrees();
            degrees[axis] = Quantity::Angle.parse(&text)?;
            transform = pose.with_degrees(degrees);
            format!("Set the rotation of {label}")
        }
        ([.., Some((axis, text))], _) => {
            transform = pose.with_scale(axis, parse_scale(&text)?);
            format!("Set the scale of {label}")
        }
        (_, Some((column, (axis, text)))) => {
            transform.matrix3.col_mut(column)[axis] = Quantity::Plain.parse(&text)?;
            format!("Set the matrix of {label}")
        }
        _ => return Ok(()),
    };
    workspace.edit(&name, |edit, scope| edit.set_pose([active], transform, space, scope))
}

/// Shows fields for x, y and z. Returns the axis that was typed in, and the text.
fn xyz_fields(ui: &mut Ui, label: &str, values: DVec3, scale: f64) -> Option<(usize, String)> {
    let typed = row(ui, label, 3, |ui, width| {
        [0, 1, 2].map(|axis| {
            Field::numeric(&field_name(label, axis), width).show(ui, &format_value(values[axis], scale))
        })
    });
    typed.into_iter().enumerate().find_map(|(axis, text)| Some((axis, text?)))
}

fn field_name(label: &str, axis: usize) -> String {
    format!("{label} {}", ["X", "Y", "Z"][axis])
}

fn parse_scale(text: &str) -> Result<f64> {
    let scale = Quantity::Plain.parse(text)?;
    ensure!(scale != 0.0, "A scale of 0 would flatten it, so nothing was changed.");
    Ok(scale)
}
