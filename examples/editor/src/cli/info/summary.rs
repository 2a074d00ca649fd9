use std::collections::HashSet;
use std::fmt;

use pleach::{Document, Role, Scene, SceneError};
use serde::Serialize;

use super::annotations::PmiCounts;
use crate::common::messages::{counted, printable};

/// The counts and measures of a model. The fields are those of `info --json`.
#[derive(Serialize)]
pub(crate) struct Summary {
    unit: Option<String>,
    instances: u64,
    parts: usize,
    triangles: u64,
    area: Option<f64>,
    volume: Option<f64>,
    centroid: Option<[f64; 3]>,
    /// In kilograms, if every solid has a density.
    mass: Option<f64>,
    bbox: Option<[[f64; 3]; 2]>,
    faces: u64,
    pmi: PmiCounts,
    undo_steps: usize,
    redo_steps: usize,
    warnings: Vec<String>,
}

impl Summary {
    pub(crate) fn new(document: &Document, mut warnings: Vec<String>) -> Result<Self, SceneError> {
        let scene = document.scene();
        let root = scene.root_instance();
        let counts = scene.counts(scene.root())?;
        let bounds = within_budget(scene.tight_bounds(root), &mut warnings)?;
        let solids = within_budget(scene.volume_properties(root), &mut warnings)?;
        let mass = match scene.mass_properties(root) {
            Err(SceneError::NoDensity { .. } | SceneError::NoUnit) => None,
            mass => within_budget(mass, &mut warnings)?,
        };
        Ok(Self {
            unit: scene.unit().map(|unit| unit.to_string()),
            instances: counts.placed_parts,
            parts: distinct_parts(scene)?,
            triangles: counts.triangles,
            area: within_budget(scene.area(root), &mut warnings)?,
            volume: solids.map(|solids| solids.mass()),
            centroid: solids.and_then(|solids| solids.centroid()).map(Into::into),
            mass: mass.map(|mass| mass.mass()).filter(|&mass| mass > 0.0),
            bbox: bounds.filter(|aabb| !aabb.is_empty()).map(|aabb| [aabb.min.into(), aabb.max.into()]),
            faces: counts.faces,
            pmi: PmiCounts::of(scene)?,
            undo_steps: document.undo_steps().len(),
            redo_steps: document.redo_steps().len(),
            warnings,
        })
    }
}

/// Like the other totals, this count leaves out construction geometry and annotations.
fn distinct_parts(scene: &Scene) -> Result<usize, SceneError> {
    let mut pending = vec![scene.root()];
    let mut seen = HashSet::new();
    let mut parts = 0;
    while let Some(node) = pending.pop() {
        parts += usize::from(scene.node(node)?.is_part());
        let children = scene.children(node)?.filter(|(_, link)| link.role() == Role::Model);
        pending.extend(children.map(|(_, link)| link.child()).filter(|&child| seen.insert(child)));
    }
    Ok(parts)
}

/// A measure that is over budget is left out with a warning, since the others are still useful.
fn within_budget<T>(
    measure: Result<T, SceneError>,
    warnings: &mut Vec<String>,
) -> Result<Option<T>, SceneError> {
    match measure {
        Err(error @ SceneError::OverBudget { .. }) => {
            warnings.push(error.to_string());
            Ok(None)
        }
        other => other.map(Some),
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = |power| self.unit.as_ref().map(|unit| format!(" {unit}{power}")).unwrap_or_default();
        writeln!(f, "instances  {}", self.instances)?;
        writeln!(f, "parts      {}", self.parts)?;
        writeln!(f, "triangles  {}", self.triangles)?;
        if let Some([min, max]) = self.bbox {
            let [x, y, z] = [0, 1, 2].map(|axis| rounded(max[axis] - min[axis]));
            writeln!(f, "size       {x} × {y} × {z}{}", unit(""))?;
        }
        if let Some(area) = self.area {
            writeln!(f, "area       {}{}", rounded(area), unit("²"))?;
        }
        if let Some(volume) = self.volume {
            writeln!(f, "volume     {}{} in solids", rounded(volume), unit("³"))?;
        }
        if let Some(mass) = self.mass {
            writeln!(f, "mass       {} kg", rounded(mass))?;
        }
        if self.pmi != PmiCounts::default() {
            let PmiCounts { dimensions, tolerances, datums } = self.pmi;
            let counts = [(dimensions, "dimension"), (tolerances, "tolerance"), (datums, "datum")];
            writeln!(f, "PMI        {}", counts.map(|(count, noun)| counted(count, noun)).join(", "))?;
        }
        if self.undo_steps + self.redo_steps > 0 {
            writeln!(f, "history    {} to undo, {} to redo", self.undo_steps, self.redo_steps)?;
        }
        for warning in &self.warnings {
            writeln!(f, "warning    {}", printable(warning))?;
        }
        Ok(())
    }
}

/// Rounds to six digits, since meshes are accurate to about seven.
fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}
