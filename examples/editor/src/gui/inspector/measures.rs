//! The inspector's sections for the measures of the selection, and for the measurements in the viewport.

use anyhow::{Context, Result};
use egui::{Grid, Label, Ui};
use pleach::{Element, Instance, Measurement, Reading, Revision, Scene, SceneError, Unit};

use super::annotations;
use crate::gui::viewport::Settings;
use crate::gui::widgets::combo_box;
use crate::gui::workspace::Workspace;

/// A larger selection is measured only when the user asks, since that reads all its meshes.
const MAX_PROMPT_TRIANGLES: u64 = 200_000;
const UNITS: [(Option<Unit>, &str); 7] = [
    (None, "Own unit"),
    (Some(Unit::Micrometer), "µm"),
    (Some(Unit::Millimeter), "mm"),
    (Some(Unit::Centimeter), "cm"),
    (Some(Unit::Meter), "m"),
    (Some(Unit::Inch), "in"),
    (Some(Unit::Foot), "ft"),
];
const DIGITS: [(usize, &str); 5] =
    [(3, "3 digits"), (4, "4 digits"), (5, "5 digits"), (6, "6 digits"), (7, "7 digits")];

#[derive(Default)]
pub(super) struct Measures {
    readings: Option<(Revision, Result<Vec<Reading>, SceneError>)>,
    /// The text of each measurement, with the state that it is for.
    texts: Option<(Revision, Settings, Vec<String>)>,
}

impl Measures {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &Workspace, settings: &mut Settings) -> Result<()> {
        let scene = workspace.scene();
        let elements = selected_elements(scene);
        if elements.len() > 2 {
            ui.weak("Select one thing or two.");
            return Ok(());
        }
        self.readings.take_if(|(revision, _)| *revision != scene.revision());
        if self.readings.is_none() {
            let triangles = elements.iter().map(|each| Ok(scene.counts(each.instance.node())?.triangles));
            let is_small =
                triangles.collect::<Result<Vec<_>>>()?.iter().all(|&count| count <= MAX_PROMPT_TRIANGLES);
            // A drag changes the scene in every frame.
            if !(is_small && !workspace.document.has_gesture() || ui.button("Measure").clicked()) {
                return Ok(());
            }
        }
        let (_, readings) =
            &*self.readings.get_or_insert_with(|| (scene.revision(), readings_of(scene, &elements)));
        match readings.clone() {
            Ok(readings) => {
                Grid::new("readings").show(ui, |ui| {
                    for reading in &readings {
                        ui.label(reading.kind.to_string());
                        ui.add(
                            Label::new(reading.format(scene.unit(), settings.unit, settings.digits))
                                .selectable(true),
                        );
                        ui.end_row();
                    }
                });
            }
            Err(error) => _ = ui.label(format!("There are none, since {error}.")),
        }
        show_format(ui, scene, settings);
        Ok(())
    }

    pub(super) fn show_measurements(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        settings: &mut Settings,
    ) -> Result<()> {
        let scene = workspace.scene();
        if settings.measurements.is_empty() {
            ui.weak("None. The tools Distance, Angle and Wall thickness add them.");
        }
        // A drag changes the scene in every frame.
        let is_settled = !workspace.document.has_gesture();
        self.texts
            .take_if(|(revision, then, _)| then != settings || (is_settled && *revision != scene.revision()));
        let text_of = |measurement: &Measurement| match measurement.measure(scene) {
            Some(measured) => measured.format(scene.unit(), settings.unit, settings.digits),
            None => "broken".into(),
        };
        let texts =
            || (scene.revision(), settings.clone(), settings.measurements.iter().map(text_of).collect());
        let (.., texts) = self.texts.get_or_insert_with(texts);
        let mut ended = None;
        for (index, text) in texts.iter().enumerate() {
            ui.horizontal(|ui| {
                let is_removed = ui.button("×").accessible_name(format!("Remove {text}")).clicked();
                let keep = ui.button("Keep").accessible_name(format!("Keep {text}"));
                let is_kept = keep.on_hover_text("Make it a dimension of the document").clicked();
                ui.label(text);
                ended = ended.or((is_removed || is_kept).then_some((index, is_kept)));
            });
        }
        show_format(ui, scene, settings);
        let Some((index, is_kept)) = ended else { return Ok(()) };
        if is_kept {
            annotations::add(workspace, settings, &settings.measurements[index].clone().into())?;
        }
        settings.measurements.remove(index);
        Ok(())
    }
}

fn show_format(ui: &mut Ui, scene: &Scene, settings: &mut Settings) {
    ui.horizontal(|ui| {
        ui.add_enabled_ui(scene.unit().is_some(), |ui| {
            combo_box(ui, "Unit shown", &mut settings.unit, &UNITS)
        });
        combo_box(ui, "Digits shown", &mut settings.digits, &DIGITS);
    });
}

/// The chief fact of the selection as a sentence, and a dimension for it if it has one.
pub(crate) fn of_selection(scene: &Scene, settings: &Settings) -> Result<(String, Option<Measurement>)> {
    let elements = selected_elements(scene);
    let measurement = Measurement::of(scene, &elements)?;
    let reading = match measurement.as_ref().and_then(|own| own.measure(scene)) {
        Some(measured) => Some(measured.reading),
        None => readings_of(scene, &elements)?.first().copied(),
    };
    let reading = reading
        .context("Select one thing for its size, two for their distance, or three vertices for an angle.")?;
    Ok((
        format!("{}: {}.", reading.kind, reading.format(scene.unit(), settings.unit, settings.digits)),
        measurement,
    ))
}

pub(crate) fn dimension_of_selection(scene: &Scene) -> Result<Measurement> {
    Measurement::of(scene, &selected_elements(scene))?
        .context("Select an edge or a round face for its size, two things for their distance, or three vertices for an angle.")
}

/// The first four of the selected faces, edges, vertices and whole items.
fn selected_elements(scene: &Scene) -> Vec<Element> {
    let of_item = |item: &Instance| {
        let subshapes =
            Vec::from_iter(scene.selection().subshapes(item).take(4).map(|each| (item, each).into()));
        if subshapes.is_empty() { vec![item.into()] } else { subshapes }
    };
    scene.selection().iter().flat_map(of_item).take(4).collect()
}

fn readings_of(scene: &Scene, elements: &[Element]) -> Result<Vec<Reading>, SceneError> {
    match elements {
        [one] => pleach::measure(scene, one.clone()),
        [first, second] => pleach::measure_between(scene, first.clone(), second.clone()),
        _ => Ok(Vec::new()),
    }
}
