//! The attributes that importers set and exporters write, so that they survive a conversion.
//!
//! ```
//! use pleach::{Target, metadata};
//!
//! let mut car = pleach::sample::car();
//! let bolt = car.find("/Front axle/Right wheel/Bolt[2]")?.node();
//! car.edit(|edit| {
//!     metadata::COPYRIGHT.set(edit, Target::Document, &"© Example Works".to_owned())?;
//!     metadata::PART_NUMBER.set(edit, bolt, &"M12-40".to_owned())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::typed::Attribute;

/// The author of the model. It is set on the document, or on the group or link that an inserted or pasted model has
/// become.
pub const AUTHOR: Attribute<String> = Attribute::new("pleach:author");
/// The copyright notice. It is set in the same places as [`AUTHOR`].
pub const COPYRIGHT: Attribute<String> = Attribute::new("pleach:copyright");
/// The terms of use. It is set in the same places as [`AUTHOR`].
pub const LICENSE: Attribute<String> = Attribute::new("pleach:license");
/// The part number of a node, or of one link to it.
pub const PART_NUMBER: Attribute<String> = Attribute::new("pleach:part_number");
/// The description of a node, or of one link to it.
pub const DESCRIPTION: Attribute<String> = Attribute::new("pleach:description");
/// The revision of a node.
pub const REVISION: Attribute<String> = Attribute::new("pleach:revision");
/// The name of what a body, a part or a material is made of, such as "AISI 304".
pub const MATERIAL: Attribute<String> = Attribute::new("pleach:material");
/// The density of a body, a part or a material, in kilograms per cubic metre, whatever the scene's unit.
pub const DENSITY: Attribute<f64> = Attribute::new("pleach:density");
/// The names of the layers that a node, a body or a face is on.
pub const LAYERS: Attribute<Vec<String>> = Attribute::new("pleach:layers");
/// The user-defined properties of a node, a link or a body, by name.
pub const PROPERTIES: Attribute<BTreeMap<String, Property>> = Attribute::new("pleach:properties");

/// The value of one of the [`PROPERTIES`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Property {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// A number without a unit.
    Number(f64),
    /// Text.
    Text(String),
    /// A number with a unit.
    Quantity {
        /// The number.
        value: f64,
        /// Symbols with their powers, separated by spaces: `mm`, `kg` or `g cm^-3`.
        unit: String,
    },
}

/// The attributes that apply to all below their holder, and so are copied with any piece of a model.
#[doc(hidden)]
pub const NOTICES: [Attribute<String>; 3] = [AUTHOR, COPYRIGHT, LICENSE];
