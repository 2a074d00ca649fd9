//! Each representation has units of its own.

use pleach_scene::Unit;

use crate::formats::step::read::syntax::Entity;
use crate::reader::Fault;

/// What a representation's numbers are multiplied by.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Scale {
    /// To give the scene's unit.
    pub(crate) length: f64,
    /// To give radians.
    pub(crate) angle: f64,
}

/// The units that a representation declares, in metres and in radians.
pub(crate) struct Declared {
    pub(crate) length: Option<f64>,
    angle: Option<f64>,
}

impl Declared {
    pub(crate) fn by(representation: Entity<'_>) -> Result<Self, Fault> {
        let mut declared = Self { length: None, angle: None };
        let context = representation.as_a("REPRESENTATION", 0).entity(2)?;
        let units = context.as_a("GLOBAL_UNIT_ASSIGNED_CONTEXT", 2).get(0);
        for unit in if units.is_set() { units.map(|unit| unit.entity())? } else { Vec::new() } {
            if unit.is("LENGTH_UNIT") {
                declared.length = Some(size_of(unit)?);
            } else if unit.is("PLANE_ANGLE_UNIT") {
                declared.angle = Some(size_of(unit)?);
            }
        }
        Ok(declared)
    }

    /// The unit for a scene. One that Pleach has no name for becomes millimetres.
    pub(crate) fn unit(&self) -> Option<Unit> {
        let metres = self.length?;
        let is_it = |unit: &Unit| (unit.length_in(Unit::Meter) / metres - 1.0).abs() < 1e-6;
        Unit::ALL.iter().copied().find(is_it).or(Some(Unit::Millimeter))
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

fn size_of(first: Entity<'_>) -> Result<f64, Fault> {
    let mut unit = first;
    let mut size = 1.0;
    while unit.is("CONVERSION_BASED_UNIT") {
        let measure = unit.as_a("CONVERSION_BASED_UNIT", 1).entity(1)?.as_a("MEASURE_WITH_UNIT", 0);
        (unit, size) = (measure.entity(1)?, size * measure.get(0).real()?);
    }
    let power = match unit.as_a("SI_UNIT", 1).text(0).to_ascii_uppercase().as_str() {
        _ if !unit.is("SI_UNIT") => return Err(unit.unknown("a unit")),
        "NANO" => -9,
        "MICRO" => -6,
        "MILLI" => -3,
        "CENTI" => -2,
        "DECI" => -1,
        "" => 0,
        "DECA" => 1,
        "HECTO" => 2,
        "KILO" => 3,
        other => return Err(unit.fault(format_args!("has the prefix {other:.20}, which is not read"))),
    };
    size *= 10f64.powi(power);
    if (1e-12..1e12).contains(&size) { Ok(size) } else { Err(first.fault("is a unit without a size")) }
}
