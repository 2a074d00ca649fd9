//! The attributes that importers set and exporters write, so that they outlast a conversion.

pub use pleach_scene::SHOWN_ANNOTATIONS;
pub use pleach_scene::metadata::{
    AUTHOR, COPYRIGHT, DENSITY, DESCRIPTION, LAYERS, LICENSE, MATERIAL, PART_NUMBER, PROPERTIES, Property,
    REVISION,
};
