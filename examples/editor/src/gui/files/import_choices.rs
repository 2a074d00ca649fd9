use egui::Ui;
use pleach::nurbs::Tolerance;
use pleach::{ImportOptions, Unit};

use crate::gui::viewport::units;
use crate::gui::widgets::combo_box;

pub(crate) const QUALITIES: [(Option<[f64; 2]>, &str); 3] =
    [(Some([5e-3, 30.0]), "Coarse"), (None, "Default"), (Some([1e-4, 6.0]), "Fine")];

/// What the user has chosen about reading models.
#[derive(Default)]
pub(crate) struct ImportChoices {
    /// The unit for formats that have none.
    unit: Option<Unit>,
    /// The tessellation of STEP: the tolerance as a fraction of a solid's size, and the angle in degrees.
    pub(crate) quality: Option<[f64; 2]>,
}

impl ImportChoices {
    /// The options, overridden by the choices.
    pub(super) fn applied_to(&self, mut options: ImportOptions) -> ImportOptions {
        if let Some(unit) = self.unit {
            options = options.with_unit(unit);
        }
        let tolerance = |[fraction, degrees]: [f64; 2]| {
            Tolerance::relative(fraction).ok()?.with_angle(degrees.to_radians()).ok()
        };
        match self.quality.and_then(tolerance) {
            Some(tolerance) => options.with_tolerance(tolerance, None),
            None => options,
        }
    }

    /// `lay_out` gets the name of each choice, and what shows it.
    pub(crate) fn show(&mut self, ui: &mut Ui, lay_out: impl Fn(&mut Ui, &str, &mut dyn FnMut(&mut Ui))) {
        let [unit, mesh] = ["Unit of STL, OBJ or PLY", "Mesh of STEP"];
        lay_out(ui, unit, &mut |ui| combo_box(ui, unit, &mut self.unit, &units("Not known")));
        lay_out(ui, mesh, &mut |ui| combo_box(ui, mesh, &mut self.quality, &QUALITIES));
    }
}
