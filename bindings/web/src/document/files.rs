//! Saving and exporting, to bytes.

use std::path::Path;

use pleach::interop::{Error, Result};
use pleach::nurbs::Tolerance;
use pleach::{Document, ExportOptions, Format, Snapshot, Unit, UpAxis};
use serde::Deserialize;

use super::analysis::parts_list;
use crate::host;
use crate::wire::{Item, Json, Name, Wire, json};

/// The names and bytes of the files that go with a call's result.
pub(crate) type Files = Vec<(String, Vec<u8>)>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) enum FileCall {
    Document(String),
    PartsList(String, Option<bool>),
    Export {
        name: String,
        instances: Option<Vec<Item>>,
        unit: Option<Name<Unit>>,
        up: Option<Name<UpAxis>>,
        tolerance: Option<f64>,
        text: Option<bool>,
        attributes: Option<bool>,
    },
}

impl FileCall {
    /// Returns the warnings.
    pub(crate) fn write(self, document: &Document, wire: Wire<'_>, files: &mut Files) -> Result<Json> {
        let scene = document.scene();
        match self {
            Self::Document(name) => files.push(file_of(name, &document.snapshot())?),
            Self::PartsList(name, is_indented) => {
                files.push((name, pleach::parts_list_csv(scene, &parts_list(scene, is_indented)?)?));
            }
            Self::Export { name, instances, unit, up, tolerance, text, attributes } => {
                let copy = wire.optional_instances(instances)?.map(|all| scene.copy(all)).transpose()?;
                if Format::of(&name) == Some(Format::Pleach) {
                    let copy = copy.map(Document::new);
                    files.push(file_of(name, &copy.as_ref().unwrap_or(document).shared_copy())?);
                    return Ok(json!([]));
                }
                let options = ExportOptions::default()
                    .with_unit(unit.map(|own| own.0))
                    .with_up_axis(up.map(|own| own.0))
                    .with_tolerance(tolerance.map(Tolerance::absolute).transpose()?)
                    .with_text(text == Some(true))
                    .with_attributes(attributes == Some(true))
                    .with_progress(host::progress);
                let exported = pleach::export_bytes(copy.as_ref().unwrap_or(scene), name, &options)?;
                files.extend(
                    exported.files.into_iter().map(|(path, bytes)| (path.display().to_string(), bytes)),
                );
                return Ok(json!(exported.warnings));
            }
        }
        Ok(json!([]))
    }
}

fn file_of(name: String, snapshot: &Snapshot) -> Result<(String, Vec<u8>)> {
    let mut bytes = Vec::new();
    snapshot.write(&mut bytes).map_err(|error| Error::unwritable(Path::new(&name), &error))?;
    Ok((name, bytes))
}
