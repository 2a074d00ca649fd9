//! The 3D Manufacturing Format: its core, and the extensions for materials and production.

mod read;
mod write;

use pleach_scene::metadata::{AUTHOR, COPYRIGHT, LICENSE};
use pleach_scene::{Attribute, Unit};

pub(crate) use read::read;
pub(crate) use write::write;

const CORE: &str = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02";
const MATERIALS: &str = "http://schemas.microsoft.com/3dmanufacturing/material/2015/02";
const PRODUCTION: &str = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06";
const START_PART: &str = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel";

/// What Pleach calls itself in the files that it writes.
const APPLICATION: &str = "Pleach";
/// The names that the format gives these.
const NOTICES: [(Attribute<String>, &str); 3] =
    [(AUTHOR, "Designer"), (COPYRIGHT, "Copyright"), (LICENSE, "LicenseTerms")];

const UNITS: [(Unit, &str); 6] = [
    (Unit::Micrometer, "micron"),
    (Unit::Millimeter, "millimeter"),
    (Unit::Centimeter, "centimeter"),
    (Unit::Inch, "inch"),
    (Unit::Foot, "foot"),
    (Unit::Meter, "meter"),
];
/// The metadata for the part number of the whole model, which is no object.
const ROOT_NUMBER: &str = "pleach:PartNumber";
