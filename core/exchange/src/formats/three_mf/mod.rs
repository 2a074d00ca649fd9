//! The 3D Manufacturing Format: its core, and the extensions for materials and production.

mod read;
mod write;

use pleach_scene::metadata::{AUTHOR, COPYRIGHT, LICENSE};
use pleach_scene::{Attribute, Unit};

pub(crate) use read::read;
pub(crate) use write::write;

const CORE_NAMESPACE: &str = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02";
const MATERIALS_NAMESPACE: &str = "http://schemas.microsoft.com/3dmanufacturing/material/2015/02";
const PRODUCTION_NAMESPACE: &str = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06";
const START_PART_RELATIONSHIP: &str = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel";

/// What Pleach calls itself in the files that it writes.
const APPLICATION: &str = "Pleach";
/// The 3MF metadata name of each notice.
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
/// The metadata name for the root's part number. The root is not a 3MF object, so it has no `partnumber` attribute.
const ROOT_PART_NUMBER: &str = "pleach:PartNumber";
