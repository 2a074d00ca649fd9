//! What the selected parts are made of: the name and the density of a material, which give them a mass.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use egui::{ComboBox, Ui};
use pleach::metadata::{DENSITY, MATERIAL};
use pleach::{Instance, NodeId, Scene, SceneError, Target};

use crate::common::messages::printable;
use crate::gui::inspector::row;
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

/// The density of the heaviest metal in g/cm³. A lower number in kg/m³ is mostly a slip.
const MIN_USUAL_DENSITY: f64 = 23.0;

/// What all the parts have in common.
#[derive(Default)]
pub(super) struct Substance {
    name: Option<String>,
    density: Option<f64>,
    varies: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Choice {
    Listed(&'static str, f64),
    Density(f64),
    None,
}

impl Substance {
    pub(super) fn of(scene: &Scene, items: &[Instance]) -> Result<Self, SceneError> {
        let assigned = items.first().map(|item| scene.look(item)).transpose()?.and_then(|look| look.material);
        let of_part = |part: NodeId| {
            // In the order in which the mass looks for a density.
            let body = scene.node(part).ok().and_then(|node| node.bodies().first());
            let materials = [assigned, body.and_then(|body| body.material())].into_iter().flatten();
            let own = body.map(|body| Target::Body(part, body.id())).into_iter().chain([Target::Node(part)]);
            let holders = own.chain(materials.map(Target::Material));
            (
                holders.clone().find_map(|holder| MATERIAL.get(scene, holder).ok()?),
                holders.clone().find_map(|holder| DENSITY.get(scene, holder).ok()?),
            )
        };
        let mut all = parts_in(scene, items)?.into_iter().map(of_part);
        let first = all.next().unwrap_or_default();
        let varies = all.any(|other| other != first);
        let (name, density) = if varies { (None, None) } else { first };
        Ok(Self { name, density, varies })
    }
}

pub(super) fn show(ui: &mut Ui, present: &Substance) -> Result<Option<Choice>> {
    let mut chosen = None;
    row(ui, "Material", 1, |ui, width| {
        let unnamed = if present.varies { "Various" } else { "Not set" };
        let combo = ComboBox::from_id_salt("substance").width(width).height(400.0).truncate();
        let combo = combo.selected_text(present.name.as_deref().map_or(unnamed.into(), printable));
        let combo = combo.show_ui(ui, |ui| {
            let listed = MATERIALS.map(|(name, density)| (name, Choice::Listed(name, density)));
            for (name, choice) in [("None", Choice::None)].into_iter().chain(listed) {
                if ui.selectable_label(present.name.as_deref() == Some(name), name).clicked() {
                    chosen = Some(choice);
                    ui.close();
                }
            }
        });
        combo.response.accessible_name("Material of the part");
    });
    let typed = row(ui, "Density", 2, |ui, width| {
        let shown = present.density.map(|density| format_value(density, 0.0)).unwrap_or_default();
        let typed = Field::new("Density in kg/m³", width).show(ui, &shown);
        ui.weak("kg/m³");
        typed
    });
    let Some(text) = typed else { return Ok(chosen) };
    let may_be_thousands = text.trim().rsplit_once([',', '.']).is_some_and(|(_, digits)| digits.len() == 3);
    let density = Quantity::Plain.parse(&text)?;
    ensure!(density > 0.0, "A density must be above 0, so nothing was changed.");
    ensure!(
        density >= MIN_USUAL_DENSITY || !may_be_thousands,
        "Type a density without a thousands separator, as in 7850. Nothing was changed."
    );
    Ok(Some(Choice::Density(density)))
}

/// Changes every part in the items.
pub(super) fn assign(workspace: &mut Workspace, items: &[Instance], choice: Choice) -> Result<()> {
    if let Choice::Density(density @ ..MIN_USUAL_DENSITY) = choice {
        workspace
            .warnings
            .push(format!("{density} kg/m³ is as light as foam. Water has 1000, and steel 7850."));
    }
    workspace.edit("Set the material", |edit, _| {
        for part in parts_in(edit, items)? {
            // A body's own values would go before its part's.
            let bodies = edit.node(part)?.bodies().iter().map(|body| Target::Body(part, body.id()));
            for holder in Vec::from_iter(bodies.chain([Target::Node(part)])) {
                edit.remove_attribute(holder.clone(), DENSITY.key())?;
                if !matches!(choice, Choice::Density(_)) {
                    edit.remove_attribute(holder, MATERIAL.key())?;
                }
            }
            if let Choice::Listed(name, _) = choice {
                MATERIAL.set(edit, part, &name.into())?;
            }
            if let Choice::Listed(_, density) | Choice::Density(density) = choice {
                DENSITY.set(edit, part, &density)?;
            }
        }
        Ok(())
    })
}

/// Each part once, however often it is used.
fn parts_in(scene: &Scene, items: &[Instance]) -> Result<Vec<NodeId>, SceneError> {
    let (mut pending, mut seen) = (Vec::from_iter(items.iter().map(Instance::node)), HashSet::new());
    let mut parts = Vec::new();
    while let Some(node) = pending.pop() {
        if !seen.insert(node) {
            continue;
        }
        match scene.node(node)? {
            group if group.is_group() => pending.extend(scene.children(node)?.map(|(_, link)| link.child())),
            other => parts.extend((!other.bodies().is_empty()).then_some(node)),
        }
    }
    Ok(parts)
}
