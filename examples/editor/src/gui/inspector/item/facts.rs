//! What an engineer asks first about a part or an assembly: its number, quantity, size, material and mass.

use anyhow::Result;
use egui::Ui;
use pleach::interop::own_size;
use pleach::metadata::PART_NUMBER;
use pleach::{Instance, Revision, Scene, SceneError, Unit, format_number};

use super::substance::{self, Substance};
use crate::common::messages::{counted, printable};
use crate::gui::inspector::measures::is_quick_to_measure;
use crate::gui::inspector::{fact, row};
use crate::gui::viewport::Settings;
use crate::gui::widgets::Field;
use crate::gui::workspace::Workspace;

#[derive(Default)]
pub(super) struct Facts {
    known: Option<(Revision, Known)>,
}

/// What costs too much to find in every pass.
struct Known {
    /// The selected items that lie in no other, or else the root.
    items: Vec<Instance>,
    substance: Substance,
    is_quick: bool,
    measured: Option<Measured>,
}

/// What reads the meshes.
struct Measured {
    /// Along the item's own axes. `None` for several items, or if nothing is visible.
    size: Option<[f64; 3]>,
    /// In kilograms with whether it is approximate, or else why there is none.
    mass: Result<(f64, bool), &'static str>,
}

impl Facts {
    /// A number and a material belong to the part, so they go to all its instances whatever the scope.
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, settings: &Settings) -> Result<()> {
        let (known, scene) = (self.known(workspace)?, workspace.scene());
        let mut number = None;
        if let [item] = &known.items[..] {
            let node = scene.node(item.node())?;
            if !node.name().is_empty() && node.name() != workspace.label(item) {
                fact(ui, if node.is_group() { "Assembly" } else { "Part" }, &printable(node.name()));
            }
            let shown = PART_NUMBER.get(scene, item.node()).ok().flatten().unwrap_or_default();
            let typed =
                row(ui, "Part number", 1, |ui, width| Field::new("Part number", width).show(ui, &shown));
            number = typed.map(|typed| (item.node(), typed));
            fact(ui, "Quantity", &scene.instance_count(item.node())?.to_string());
        } else {
            fact(ui, "Selected", &counted(known.items.len() as u64, "item"));
        }
        known.measure(ui, scene);
        show_size(ui, known.measured.as_ref(), scene, settings);
        let chosen = substance::show(ui, &known.substance);
        show_mass(ui, known.measured.as_ref(), settings);

        if let Some((node, number)) = number {
            workspace
                .edit("Set the part number", |edit, _| PART_NUMBER.set(edit, node, &number.trim().into()))?;
        }
        chosen?.map_or(Ok(()), |chosen| substance::assign(workspace, &known.items, chosen))
    }

    pub(super) fn show_of_model(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        settings: &Settings,
    ) -> Result<()> {
        let known = self.known(workspace)?;
        known.measure(ui, workspace.scene());
        show_size(ui, known.measured.as_ref(), workspace.scene(), settings);
        show_mass(ui, known.measured.as_ref().filter(|own| own.mass.is_ok()), settings);
        Ok(())
    }

    fn known(&mut self, workspace: &Workspace) -> Result<&mut Known> {
        let scene = workspace.scene();
        // A drag changes the scene in every frame.
        self.known
            .take_if(|(revision, _)| *revision != scene.revision() && !workspace.document.has_gesture());
        match &mut self.known {
            Some((_, known)) => Ok(known),
            none => Ok(&mut none.insert((scene.revision(), Known::of(scene)?)).1),
        }
    }
}

impl Known {
    fn of(scene: &Scene) -> Result<Self, SceneError> {
        let selection = scene.selection();
        let is_outermost =
            |item: &&Instance| !item.ancestors().skip(1).any(|above| selection.contains(above));
        let mut items = Vec::from_iter(selection.iter().filter(is_outermost).cloned());
        let substance = Substance::of(scene, &items)?;
        if items.is_empty() {
            items.push(scene.root_instance().clone());
        }
        Ok(Self { is_quick: is_quick_to_measure(scene, &items), items, substance, measured: None })
    }

    /// Large items are measured only when the user asks.
    fn measure(&mut self, ui: &mut Ui, scene: &Scene) {
        let is_asked = |ui: &mut Ui| row(ui, "Size, mass", 1, |ui, _| ui.button("Calculate").clicked());
        if self.measured.is_none() && (self.is_quick || is_asked(ui)) {
            let size = if let [item] = &self.items[..] { own_size(scene, item) } else { None };
            let add =
                |(sum, is_rough), item| mass_of(scene, item).map(|own| (sum + own.0, is_rough || own.1));
            self.measured = Some(Measured { size, mass: self.items.iter().try_fold((0.0, false), add) });
        }
    }
}

fn mass_of(scene: &Scene, item: &Instance) -> Result<(f64, bool), &'static str> {
    match scene.mass_properties(item) {
        Ok(own) if own.mass() > 0.0 => Ok((own.mass(), own.is_approximate())),
        _ if !scene.volume(item).is_ok_and(|volume| volume > 0.0) => Err("None, since it is no closed solid"),
        _ if scene.unit().is_none() => Err("The document needs a unit"),
        _ => Err("Choose a material"),
    }
}

fn show_size(ui: &mut Ui, measured: Option<&Measured>, scene: &Scene, settings: &Settings) {
    let Some(size) = measured.and_then(|own| own.size) else { return };
    let unit = scene.unit().map(|own| settings.unit.unwrap_or(own));
    let factor = scene.unit().zip(unit).map_or(1.0, |(own, shown): (Unit, Unit)| own.length_in(shown));
    // A box is measured on triangles, whose last digits mean nothing.
    let [x, y, z] = size.map(|length| format_number(length * factor, settings.digits.min(4)));
    fact(ui, "Size", &format!("{x} × {y} × {z}{}", unit.map(|unit| format!(" {unit}")).unwrap_or_default()));
}

fn show_mass(ui: &mut Ui, measured: Option<&Measured>, settings: &Settings) {
    match measured.map(|own| own.mass) {
        Some(Ok((kilograms, is_approximate))) => {
            let (value, unit) = if kilograms < 1.0 { (kilograms * 1e3, "g") } else { (kilograms, "kg") };
            let mark = if is_approximate { "≈ " } else { "" };
            fact(ui, "Mass", &format!("{mark}{} {unit}", format_number(value, settings.digits)));
        }
        Some(Err(reason)) => {
            _ = row(ui, "Mass", 1, |ui, _| {
                ui.add(egui::Label::new(egui::RichText::new(reason).weak()).wrap())
            })
        }
        None => {}
    }
}
