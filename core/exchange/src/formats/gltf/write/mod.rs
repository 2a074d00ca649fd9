//! Writes one self-contained file. Shared nodes are expanded, since a glTF node has one parent. Meshes stay shared.

mod buffers;
mod cameras_and_lights;
mod materials;
mod meshes;
mod nodes;

use std::collections::BTreeSet;
use std::io::Write;

use base64::prelude::*;
use pleach_scene::metadata::{AUTHOR, COPYRIGHT, LICENSE};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Value, json};

use crate::writer::{Convention, ExportJob, ExportModel, WriteError};

/// The JSON document and its binary buffer. glTF forbids empty arrays.
#[derive(Serialize, Default)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    asset: Value,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    extensions_used: BTreeSet<&'static str>,
    #[serde(skip_serializing_if = "Value::is_null")]
    extensions: Value,
    scene: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nodes: Vec<nodes::Node<'a>>,
    #[serde(flatten)]
    lists: std::collections::BTreeMap<&'static str, Vec<Value>>,
    #[serde(skip)]
    binary: Vec<u8>,
}

pub(crate) fn write_binary(model: &ExportModel<'_>, job: &mut ExportJob) -> Result<(), WriteError> {
    let mut file = File::new(model, job)?;
    if !file.binary.is_empty() {
        file.push("buffers", json!({ "byteLength": file.binary.len() }));
    }
    let mut text = serde_json::to_vec(&file).map_err(std::io::Error::from)?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let chunks =
        [(b"JSON", &text), (b"BIN\0", &file.binary)].into_iter().filter(|(_, bytes)| !bytes.is_empty());
    let length = checked_length(chunks.clone().fold(12, |sum, (_, bytes)| sum + 8 + bytes.len()))?;
    job.files.write(None, |out| {
        out.write_all([*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
        for (kind, bytes) in chunks {
            out.write_all([(bytes.len() as u32).to_le_bytes(), *kind].as_flattened())?;
            out.write_all(bytes)?;
        }
        Ok(())
    })
}

/// The buffer is a data URI, so that one rename replaces the whole model.
pub(crate) fn write_text(model: &ExportModel<'_>, job: &mut ExportJob) -> Result<(), WriteError> {
    let mut file = File::new(model, job)?;
    if !file.binary.is_empty() {
        let mut uri = "data:application/octet-stream;base64,".to_owned();
        BASE64_STANDARD.encode_string(&file.binary, &mut uri);
        let buffer = file.push("buffers", json!({ "byteLength": checked_length(file.binary.len())? }));
        file.lists.entry("buffers").or_default()[buffer]["uri"] = uri.into();
    }
    job.files.write(None, |out| Ok(serde_json::to_writer(out, &file).map_err(std::io::Error::from)?))
}

impl<'a> File<'a> {
    fn new(model: &ExportModel<'a>, job: &mut ExportJob) -> Result<Self, WriteError> {
        let mut seen = FxHashSet::default();
        let meshes = (0..model.variants.len()).flat_map(|variant| model.meshes(variant));
        let elements =
            meshes.filter(|(mesh, _)| seen.insert(mesh.stamp())).map(|(mesh, _)| mesh.element_count()).sum();
        model.check_budget(model.total().instances - 1, elements as u64)?;

        let system = model.coordinate_system(Convention::Gltf, &mut job.warnings);
        let mut file = Self { asset: json!({ "version": "2.0", "generator": "Pleach" }), ..Self::default() };
        if let Some(copyright) = model.notice(COPYRIGHT) {
            file.asset["copyright"] = copyright.into();
        }
        // The format has no fields for these, and this is where Sketchfab puts them.
        for (name, key) in [("author", AUTHOR), ("license", LICENSE)] {
            if let Some(notice) = model.notice(key) {
                file.asset["extras"][name] = notice.into();
            }
        }
        job.progress.begin_phase(0.0..0.6);
        let mut meshes = meshes::Meshes::new(model, &job.progress, elements);
        let contents = (0..model.variants.len())
            .map(|variant| nodes::Content::new(model, variant, &system, &mut meshes, &mut file));
        let contents = contents.collect::<Result<Vec<_>, _>>()?;
        job.progress.begin_phase(0.6..0.8);
        nodes::add_scene(model, &contents, &system, &job.progress, &mut job.warnings, &mut file)?;
        if let Some(lights) = file.lists.remove("lights") {
            file.extensions = json!({ cameras_and_lights::LIGHTS: { "lights": lights } });
        }
        Ok(file)
    }

    /// Returns the item's index in its list.
    fn push(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }
}

fn named(mut item: Value, name: &str) -> Value {
    if !name.is_empty() {
        item["name"] = name.into();
    }
    item
}

fn checked_length(bytes: usize) -> Result<u32, WriteError> {
    u32::try_from(bytes)
        .map_err(|_| WriteError::too_large(format!("it would have {bytes} bytes, and the limit is 4 GiB")))
}
