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

/// The attributes that apply to all below their holder, and so are copied with any piece of a model.
#[doc(hidden)]
pub const NOTICES: [Attribute<String>; 3] = [AUTHOR, COPYRIGHT, LICENSE];
