//! Units of length and angle, which each representation declares for itself.

use pleach_scene::Unit;

use crate::formats::step::named_units::PREFIXES;
use crate::formats::step::read::syntax::Entity;
use crate::reader::ReadError;

/// The factors that convert a representation's lengths and angles.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Scale {
    /// Converts to the scene's unit.
    pub(crate) length: f64,
    /// Converts to radians.
    pub(crate) angle: f64,
}

/// The units that a representation declares, in metres and in radians.
pub(crate) struct DeclaredUnits {
    pub(crate) length: Option<f64>,
    angle: Option<f64>,
}

impl DeclaredUnits {
    pub(crate) fn of(representation: Entity<'_>) -> Result<Self, ReadError> {
        let mut declared = Self { length: None, angle: None };
        let context = representation.attributes_of("REPRESENTATION", 0).entity(2)?;
        let units = context.attributes_of("GLOBAL_UNIT_ASSIGNED_CONTEXT", 2).get(0);
        for unit in if units.is_set() { units.map(|unit| unit.entity())? } else { Vec::new() } {
            if unit.is("LENGTH_UNIT") {
                declared.length = Some(si_size(unit)?.1);
            } else if unit.is("PLANE_ANGLE_UNIT") {
                declared.angle = Some(si_size(unit)?.1);
            }
        }
        Ok(declared)
    }

    /// The unit for a scene.
    pub(crate) fn unit(&self) -> Option<Unit> {
        self.length.map(unit_of_size)
    }

    /// Without a unit on either side, lengths stay as they are.
    pub(crate) fn scale_to(&self, unit: Option<Unit>) -> Scale {
        let length = self.length.zip(unit).map_or(1.0, |(metres, unit)| metres / unit.length_in(Unit::Meter));
        Scale {
            length: if (length - 1.0).abs() < 1e-6 { 1.0 } else { length },
            angle: self.angle.unwrap_or(1.0),
        }
    }
}

/// A unit that Pleach does not have becomes millimetres.
pub(crate) fn unit_of_size(metres: f64) -> Unit {
    let is_match = |unit: &Unit| (unit.length_in(Unit::Meter) / metres - 1.0).abs() < 1e-6;
    Unit::ALL.iter().copied().find(is_match).unwrap_or(Unit::Millimeter)
}

/// The SI unit that a unit is defined by, and the unit's size in it.
pub(crate) fn si_size(first: Entity<'_>) -> Result<(&str, f64), ReadError> {
    let mut unit = first;
    let mut size = 1.0;
    while unit.is("CONVERSION_BASED_UNIT") {
        let measure =
            unit.attributes_of("CONVERSION_BASED_UNIT", 1).entity(1)?.attributes_of("MEASURE_WITH_UNIT", 0);
        unit = measure.entity(1)?;
        size *= measure.get(0).real()?;
    }
    if !unit.is("SI_UNIT") {
        return Err(unit.unsupported_as("a unit"));
    }
    let [prefix, name] = [0, 1].map(|index| unit.attributes_of("SI_UNIT", 1).text(index));
    let known = PREFIXES.iter().find(|&&(own, _)| own == prefix);
    let (_, power) =
        known.ok_or_else(|| unit.error(format_args!("has the prefix {prefix:.20}, which is not read")))?;
    size *= 10f64.powi(*power);
    if (1e-12..1e12).contains(&size) {
        Ok((name, size))
    } else {
        Err(first.error("is a unit without a size"))
    }
}
