//! Turns the model's metadata into attributes of the document.

use pleach_scene::metadata::{LICENSE, PART_NUMBER};
use pleach_scene::{Edit, Target};

use crate::formats::three_mf::read::model::Model;
use crate::formats::three_mf::{NOTICES, ROOT_PART_NUMBER};
use crate::reader::text::quoted;
use crate::reader::{ImportJob, ReadError};

pub(super) fn add_metadata(model: &Model, job: &mut ImportJob, edit: &mut Edit<'_>) -> Result<(), ReadError> {
    // Bambu Studio writes an empty list for no copyright.
    for (name, value) in model.metadata.iter().filter(|(_, value)| !matches!(value.as_str(), "" | "[]")) {
        // Bambu Studio has its own name for the licence.
        if let Some((key, _)) = NOTICES.iter().chain(&[(LICENSE, "License")]).find(|(_, own)| own == name) {
            edit.set_attribute(Target::Document, key.key(), value.as_str())?;
        }
        if name == "Title" {
            edit.rename_node(edit.root(), value)?;
        } else if name == ROOT_PART_NUMBER {
            edit.set_attribute(edit.root(), PART_NUMBER.key(), value.as_str())?;
        } else if edit.set_attribute(Target::Document, &format!("3mf:{name}"), value.as_str()).is_err() {
            job.warnings.add(format!("the metadata {} is left out", quoted(name.as_bytes())));
        }
    }
    Ok(())
}
