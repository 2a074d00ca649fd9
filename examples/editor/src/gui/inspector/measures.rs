//! The inspector's section for the measures of one or two selected things.

use anyhow::{Result, bail};
use egui::{Grid, Label, Ui};
use pleach::glam::DVec3;
use pleach::{
    Anchor, Element, Instance, Measurement, Reading, Revision, Scene, SceneError, SubshapeKind, Unit,
};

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

pub(crate) struct Measures {
    unit: Option<Unit>,
    digits: usize,
    readings: Option<(Revision, Result<Vec<Reading>, SceneError>)>,
}

impl Default for Measures {
    fn default() -> Self {
        Self { unit: None, digits: 6, readings: None }
    }
}

impl Measures {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &Workspace) -> Result<()> {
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
                        ui.add(Label::new(self.text_of(scene, reading)).selectable(true));
                        ui.end_row();
                    }
                });
            }
            Err(error) => _ = ui.label(format!("There are none, since {error}.")),
        }
        ui.horizontal(|ui| {
            ui.add_enabled_ui(scene.unit().is_some(), |ui| {
                combo_box(ui, "Unit shown", &mut self.unit, &UNITS)
            });
            combo_box(ui, "Digits shown", &mut self.digits, &DIGITS);
        });
        Ok(())
    }

    /// The chief fact of the selection as a sentence, and a dimension for it if it has one.
    pub(crate) fn of_selection(&self, scene: &Scene) -> Result<(String, Option<Measurement>)> {
        let elements = selected_elements(scene);
        if let [a, b, c] = &elements[..] {
            let angle =
                Measurement::Angle([anchor_of(scene, a)?, anchor_of(scene, b)?, anchor_of(scene, c)?]);
            let degrees = angle.value(scene).unwrap_or_default().to_degrees();
            return Ok((format!("Angle: {}°.", pleach::format_number(degrees, self.digits)), Some(angle)));
        }
        let Some(reading) = readings_of(scene, &elements)?.into_iter().next() else {
            bail!("Select one thing for its size, two for their distance, or three vertices for an angle.");
        };
        let measurement = match (&elements[..], reading.points) {
            ([a, b], _) if is_vertex(a) && is_vertex(b) => {
                Some(Measurement::Distance([anchor_of(scene, a)?, anchor_of(scene, b)?]))
            }
            ([a, b], Some(points)) => Some(dimension(scene, [&a.instance, &b.instance], points)?),
            _ => None,
        };
        Ok((format!("{}: {}.", reading.kind, self.text_of(scene, &reading)), measurement))
    }

    fn text_of(&self, scene: &Scene, reading: &Reading) -> String {
        reading.format(scene.unit(), self.unit, self.digits)
    }
}

/// A dimension between two points of the world, which move with their instances.
pub(super) fn dimension(scene: &Scene, instances: [&Instance; 2], points: [DVec3; 2]) -> Result<Measurement> {
    let anchor = |end: usize| {
        let world = scene.world_transform(instances[end])?;
        anyhow::Ok(Anchor::new(
            instances[end].clone(),
            world.matrix3.inverse() * (points[end] - world.translation),
        ))
    };
    Ok(Measurement::Distance([anchor(0)?, anchor(1)?]))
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

fn is_vertex(element: &Element) -> bool {
    element.subshape.is_some_and(|subshape| subshape.kind == SubshapeKind::Vertex)
}

/// Anything but a vertex stands for its instance's origin.
fn anchor_of(scene: &Scene, element: &Element) -> Result<Anchor> {
    Ok(match element.subshape.filter(|_| is_vertex(element)) {
        Some(vertex) => Anchor::on(scene, element.instance.clone(), vertex, DVec3::ZERO)?,
        None => Anchor::new(element.instance.clone(), DVec3::ZERO),
    })
}
