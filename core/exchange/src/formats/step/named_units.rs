//! The units that properties may have, with the symbols by which attributes name them.

/// A unit of one base quantity.
pub(super) struct NamedUnit {
    pub(super) symbol: &'static str,
    /// The SI unit of the same quantity, as STEP names it.
    pub(super) si_name: &'static str,
    /// The size in that unit.
    pub(super) size: f64,
    /// The name of a unit that is not the SI unit with a prefix.
    pub(super) conversion: Option<&'static str>,
}

const fn unit(
    symbol: &'static str,
    si_name: &'static str,
    size: f64,
    conversion: Option<&'static str>,
) -> NamedUnit {
    NamedUnit { symbol, si_name, size, conversion }
}

pub(super) const NAMED_UNITS: [NamedUnit; 15] = [
    unit("m", "METRE", 1.0, None),
    unit("cm", "METRE", 1e-2, None),
    unit("mm", "METRE", 1e-3, None),
    unit("µm", "METRE", 1e-6, None),
    unit("in", "METRE", 0.0254, Some("INCH")),
    unit("ft", "METRE", 0.3048, Some("FOOT")),
    unit("kg", "GRAM", 1e3, None),
    unit("g", "GRAM", 1.0, None),
    unit("mg", "GRAM", 1e-3, None),
    unit("lb", "GRAM", 453.592_37, Some("POUND")),
    unit("oz", "GRAM", 28.349_523_125, Some("OUNCE")),
    unit("rad", "RADIAN", 1.0, None),
    unit("°", "RADIAN", std::f64::consts::PI / 180.0, Some("DEGREE")),
    unit("s", "SECOND", 1.0, None),
    unit("K", "KELVIN", 1.0, None),
];

/// The prefixes of SI units, with their powers of ten.
pub(super) const PREFIXES: [(&str, i32); 11] = [
    ("NANO", -9),
    ("MICRO", -6),
    ("MILLI", -3),
    ("CENTI", -2),
    ("DECI", -1),
    ("", 0),
    ("DECA", 1),
    ("HECTO", 2),
    ("KILO", 3),
    ("MEGA", 6),
    ("GIGA", 9),
];
