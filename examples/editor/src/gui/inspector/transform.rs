use anyhow::{Result, ensure};
use egui::{CollapsingHeader, Label, RichText, Ui};
use pleach::glam::{DAffine3, DVec3};
use pleach::{Instance, Space};

use super::pose::{Pose, rotation};
use super::row;
use crate::gui::widgets::{Field, Quantity, shown};
use crate::gui::workspace::Work;

/// A change to the whole selection, along the world's axes and about the active item's origin.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    Move,
    Turn,
    Scale,
}

impl Step {
    fn name(self) -> &'static str {
        match self {
            Self::Move => "Move",
            Self::Turn => "Rotate",
            Self::Scale => "Scale",
        }
    }

    pub(super) fn field_name(self, axis: usize) -> String {
        if self == Self::Scale { "Scale by".into() } else { field_name(&format!("{} by", self.name()), axis) }
    }
}

pub(super) fn show(ui: &mut Ui, work: &mut Work, shows_world: &mut bool) -> Result<()> {
    let Some(active) = work.active() else { return Ok(()) };
    row(ui, "", 3, |ui, width| {
        let size = [width, ui.spacing().interact_size.y];
        ["X", "Y", "Z"].map(|axis| ui.add_sized(size, Label::new(RichText::new(axis).weak())))
    });
    let steps = [Step::Move, Step::Turn, Step::Scale].map(|step| show_step(ui, work, step));
    ui.add_space(4.0);
    row(ui, if work.scene().selection().len() > 1 { "Active, in" } else { "In" }, 1, |ui, _| {
        ui.selectable_value(shows_world, false, "Parent");
        ui.selectable_value(shows_world, true, "World");
    });
    // A step may have given it another path.
    let active = work.scene().follow(&active)?;
    steps.into_iter().chain([show_pose(ui, work, &active, *shows_world)]).collect()
}

fn show_step(ui: &mut Ui, work: &mut Work, step: Step) -> Result<()> {
    let label = format!("{} by", step.name());
    let active = work.active();
    let typed = match step {
        Step::Scale => {
            row(ui, &label, 3, |ui, width| Field::new(&label, width).show(ui, "1")).map(|text| (0, text))
        }
        _ => fields(ui, &label, DVec3::ZERO, 1.0),
    };
    let Some(((axis, text), active)) = typed.zip(active) else { return Ok(()) };
    let pivot = DAffine3::from_translation(work.scene().world_transform(&active)?.translation);
    let by = match step {
        Step::Move => DAffine3::from_translation(
            DVec3::AXES[axis] * Quantity::Length(work.scene().unit()).parse(&text)?,
        ),
        Step::Turn => {
            pivot
                * DAffine3::from_mat3(rotation(DVec3::AXES[axis] * Quantity::Angle.parse(&text)?))
                * pivot.inverse()
        }
        Step::Scale => pivot * DAffine3::from_scale(DVec3::splat(scale(&text)?)) * pivot.inverse(),
    };
    work.edit(step.name(), |edit, scope| edit.transform(&edit.selection(), by, Space::World, scope))
}

fn show_pose(ui: &mut Ui, work: &mut Work, active: &Instance, shows_world: bool) -> Result<()> {
    let scene = work.scene();
    let length = Quantity::Length(work.scene().unit());
    let (space, pose) = match active.link().filter(|_| !shows_world) {
        Some(link) => (Space::Parent, Pose::new(scene.link(link)?.transform())),
        None => (Space::World, Pose::new(scene.world_transform(active)?)),
    };
    let mut transform = pose.transform;
    let position = pose.transform.translation;
    let reach = position.abs().max_element().max(1.0);
    let size = pose.scale().abs().max_element();
    let typed =
        [("Position", position, reach), ("Rotation", pose.degrees(), 360.0), ("Scale", pose.scale(), 0.0)]
            .map(|(label, values, noise)| fields(ui, label, values, noise));
    let matrix = CollapsingHeader::new(if pose.has_shear() { "Matrix, which has a shear" } else { "Matrix" })
        .id_salt("matrix");
    let entry = matrix.show_unindented(ui, |ui| {
        let columns = ["X axis", "Y axis", "Z axis", "Origin"]
            .into_iter()
            .zip(transform.to_cols_array_2d())
            .enumerate();
        columns
            .filter_map(|(index, (label, column))| {
                Some((index, fields(ui, label, column.into(), if index < 3 { size } else { reach })?))
            })
            .fold(None, |_, typed| Some(typed))
    });

    let name = match (typed, entry.body_returned.flatten()) {
        ([Some((axis, text)), ..], _) | (_, Some((3, (axis, text)))) => {
            transform.translation[axis] = length.parse(&text)?;
            Step::Move.name()
        }
        ([_, Some((axis, text)), _], _) => {
            let mut degrees = pose.degrees();
            degrees[axis] = Quantity::Angle.parse(&text)?;
            transform = pose.with_degrees(degrees);
            Step::Turn.name()
        }
        ([.., Some((axis, text))], _) => {
            transform = pose.with_scale(axis, scale(&text)?);
            Step::Scale.name()
        }
        (_, Some((column, (axis, text)))) => {
            transform.matrix3.col_mut(column)[axis] = Quantity::Plain.parse(&text)?;
            "Set the matrix"
        }
        _ => return Ok(()),
    };
    work.edit(name, |edit, scope| edit.set_pose([active], transform, space, scope))
}

/// Returns which of the three was typed in, and what.
fn fields(ui: &mut Ui, label: &str, values: DVec3, scale: f64) -> Option<(usize, String)> {
    let typed = row(ui, label, 3, |ui, width| {
        [0, 1, 2]
            .map(|axis| Field::new(&field_name(label, axis), width).show(ui, &shown(values[axis], scale)))
    });
    typed.into_iter().enumerate().find_map(|(axis, text)| Some((axis, text?)))
}

fn field_name(label: &str, axis: usize) -> String {
    format!("{label} {}", ["X", "Y", "Z"][axis])
}

fn scale(text: &str) -> Result<f64> {
    let scale = Quantity::Plain.parse(text)?;
    ensure!(scale != 0.0, "A scale of 0 would flatten it, so nothing was changed.");
    Ok(scale)
}
