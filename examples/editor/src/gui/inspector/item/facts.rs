//! What an engineer asks first about a part or an assembly: its number, quantity, size, material and mass.

use anyhow::{Result, ensure};
use egui::{ComboBox, Ui};
use pleach::metadata::{DENSITY, MATERIAL, PART_NUMBER};
use pleach::{Instance, Revision, Scene, SceneError, Target, Unit, format_number};

use crate::common::messages::printable;
use crate::gui::inspector::measures::is_quick_to_measure;
use crate::gui::inspector::{fact, row};
use crate::gui::viewport::Settings;
use crate::gui::widgets::{Field, Quantity, format_value};
use crate::gui::workspace::Workspace;

/// Typical densities in kg/m³.
const MATERIALS: [(&str, f64); 12] = [
    ("Steel", 7850.0),
    ("Stainless steel", 8000.0),
    ("Cast iron", 7200.0),
    ("Aluminium", 2700.0),
    ("Titanium", 4430.0),
    ("Brass", 8500.0),
    ("Copper", 8960.0),
    ("ABS", 1050.0),
    ("PLA", 1240.0),
    ("Nylon", 1140.0),
    ("Polycarbonate", 1200.0),
    ("POM", 1410.0),
];

#[derive(Default)]
pub(super) struct Facts {
    measured: Option<(Revision, Measured)>,
}

/// What reads the meshes.
#[derive(Clone)]
struct Measured {
    quantity: u64,
    /// Along the item's own axes. `None` if nothing is visible.
    size: Option<[f64; 3]>,
    /// In kilograms with whether it is approximate, or else why there is none.
    mass: Result<(f64, bool), &'static str>,
}

impl Facts {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        item: &Instance,
        settings: &Settings,
    ) -> Result<()> {
        let scene = workspace.scene();
        let node = scene.node(item.node())?;
        let number = PART_NUMBER.get(scene, item.node()).ok().flatten().unwrap_or_default();
        if !node.name().is_empty() && node.name() != workspace.label(item) {
            fact(ui, if node.is_group() { "Assembly" } else { "Part" }, &printable(node.name()));
        }
        let typed = row(ui, "Part number", 1, |ui, width| Field::new("Part number", width).show(ui, &number));
        let is_part = !node.is_group();
        let measured = self.measured(ui, workspace, item)?;
        let quantity =
            measured.as_ref().map_or_else(|| scene.instance_count(item.node()), |own| Ok(own.quantity))?;
        fact(ui, "Quantity", &quantity.to_string());
        show_size(ui, measured.as_ref(), scene, settings);
        let material = if is_part { show_material(ui, scene, item) } else { Ok(None) };
        show_mass(ui, measured.as_ref(), settings);

        if let Some(number) = typed {
            workspace.edit_node(item, "Set the part number", |edit, node| {
                PART_NUMBER.set(edit, node, &number.trim().into())
            })?;
        }
        let Some((name, density)) = material? else { return Ok(()) };
        workspace.edit_node(item, "Set the material", |edit, node| {
            // A body's own values would go before its part's.
            for body in
                Vec::from_iter(edit.node(node)?.bodies().iter().map(|body| Target::Body(node, body.id())))
            {
                edit.remove_attribute(body.clone(), DENSITY.key())?;
                name.iter().try_for_each(|_| edit.remove_attribute(body.clone(), MATERIAL.key()))?;
            }
            name.iter().try_for_each(|&name| MATERIAL.set(edit, node, &name.into()))?;
            DENSITY.set(edit, node, &density)
        })
    }

    pub(super) fn show_of_model(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        settings: &Settings,
    ) -> Result<()> {
        let measured = self.measured(ui, workspace, workspace.scene().root_instance())?;
        show_size(ui, measured.as_ref(), workspace.scene(), settings);
        show_mass(ui, measured.filter(|own| own.mass.is_ok()).as_ref(), settings);
        Ok(())
    }

    /// A large item is measured only when the user asks.
    fn measured(&mut self, ui: &mut Ui, workspace: &Workspace, item: &Instance) -> Result<Option<Measured>> {
        let scene = workspace.scene();
        // A drag changes the scene in every frame.
        self.measured
            .take_if(|(revision, _)| *revision != scene.revision() && !workspace.document.has_gesture());
        let is_asked = |ui: &mut Ui| row(ui, "Size, mass", 1, |ui, _| ui.button("Calculate").clicked());
        if self.measured.is_none() && (is_quick_to_measure(scene, item) || is_asked(ui)) {
            self.measured = Some((scene.revision(), Measured::of(scene, item)?));
        }
        Ok(self.measured.as_ref().map(|(_, measured)| measured.clone()))
    }
}

impl Measured {
    fn of(scene: &Scene, item: &Instance) -> Result<Self, SceneError> {
        let axes = scene.world_transform(item)?.matrix3;
        let length = |axis: usize| {
            let along = axes.col(axis).normalize_or_zero();
            Some(scene.extent_along(item, along).ok()? + scene.extent_along(item, -along).ok()?)
                .filter(|own| own.is_finite())
        };
        let is_solid = || scene.volume(item).is_ok_and(|volume| volume > 0.0);
        let mass = match scene.mass_properties(item) {
            Ok(own) if own.mass() > 0.0 => Ok((own.mass(), own.is_approximate())),
            _ if !is_solid() => Err("None, since it is no closed solid"),
            _ if scene.unit().is_none() => Err("The document needs a unit"),
            _ if scene.node(item.node())?.is_group() => Err("Each part needs a material"),
            _ => Err("Choose a material"),
        };
        let size = (|| Some([length(0)?, length(1)?, length(2)?]))();
        Ok(Self { quantity: scene.instance_count(item.node())?, size, mass })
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

/// Returns a new density, with its name if it is from the list.
fn show_material(ui: &mut Ui, scene: &Scene, part: &Instance) -> Result<Option<(Option<&'static str>, f64)>> {
    // In the order in which the mass looks for a density.
    let body = scene.node(part.node())?.bodies().first();
    let materials = [scene.look(part)?.material, body.and_then(|body| body.material())];
    let holders =
        body.map(|body| Target::Body(part.node(), body.id())).into_iter().chain([Target::Node(part.node())]);
    let holders = Vec::from_iter(holders.chain(materials.into_iter().flatten().map(Target::Material)));
    let name = holders.iter().find_map(|holder| MATERIAL.get(scene, holder.clone()).ok()?);
    let density = holders.iter().find_map(|holder| DENSITY.get(scene, holder.clone()).ok()?);

    let mut chosen = None;
    row(ui, "Material", 1, |ui, width| {
        let combo = ComboBox::from_id_salt("substance").width(width).height(400.0).truncate();
        let combo =
            combo.selected_text(name.as_deref().map_or("Not set".into(), printable)).show_ui(ui, |ui| {
                for (own, density) in MATERIALS {
                    if ui.selectable_label(name.as_deref() == Some(own), own).clicked() {
                        chosen = Some((Some(own), density));
                        ui.close();
                    }
                }
            });
        combo.response.accessible_name("Material of the part");
    });
    let typed = row(ui, "Density", 2, |ui, width| {
        let shown = density.map(|density| format_value(density, 0.0)).unwrap_or_default();
        let typed = Field::new("Density in kg/m³", width).show(ui, &shown);
        ui.weak("kg/m³");
        typed
    });
    let Some(text) = typed else { return Ok(chosen) };
    let density = Quantity::Plain.parse(&text)?;
    ensure!(density > 0.0, "A density must be above 0, so nothing was changed.");
    Ok(Some((None, density)))
}
