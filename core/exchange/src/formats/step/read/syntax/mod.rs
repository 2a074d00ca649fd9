//! The exchange structure of ISO 10303-21: from bytes to entity instances.

mod archive;
mod code_pages;
mod entity;
mod repair;
mod short_names;

pub(super) use archive::ArchiveMembers;
pub(super) use entity::{Entity, File, Value};
