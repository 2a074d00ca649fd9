//! The exchange structure of ISO 10303-21: from bytes to entity instances.

mod archive;
mod entity;
mod parser;
mod repair;
mod short_names;
mod strings;
mod tape;

pub(super) use archive::ArchiveMembers;
pub(super) use entity::{Entity, File, Value};
pub(super) use strings::unless_placeholder;
