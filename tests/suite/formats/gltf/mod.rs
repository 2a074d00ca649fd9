//! glTF import, on files that the tests write themselves.

mod compression;
mod errors;
mod geometry;
mod materials;
mod pose;
mod structure;

use base64::prelude::*;
use pleach::{ImportError, Imported, Mesh, Scene};
use serde_json::{Value, json};

use super::import_files;

/// A file under construction.
#[derive(Clone)]
struct Gltf {
    json: Value,
    binary: Vec<u8>,
}

impl Gltf {
    /// One node with one mesh of one triangle, whose positions are accessor 0.
    fn triangle() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "name": "Plate", "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [],
            "bufferViews": [],
        });
        let mut gltf = Self { json, binary: Vec::new() };
        gltf.floats(&[[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        gltf
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, bytes: &[u8], component_type: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component_type, "type": shape, "count": count }),
        )
    }

    fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        self.accessor(&float_bytes(elements.as_flattened()), 5126, &format!("VEC{N}"), elements.len())
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// The JSON, with the binary data at this URI.
    fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len(), "uri": uri }]);
        serde_json::to_string_pretty(&json).unwrap()
    }

    fn embedded(&self) -> String {
        self.text(&data_uri(&self.binary))
    }

    fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [version, total, text_length, binary_length] =
            [2, 28 + text.len() + self.binary.len(), text.len(), self.binary.len()]
                .map(|n| (n as u32).to_le_bytes());
        [&b"glTF"[..], &version, &total, &text_length, b"JSON", &text, &binary_length, b"BIN\0", &self.binary]
            .concat()
    }

    fn import(&self) -> Result<Imported, ImportError> {
        import_files(&[("model.glb", &self.glb())])
    }

    /// Imports the file, and asserts that there is no warning.
    #[track_caller]
    fn scene(&self) -> Scene {
        let imported = self.import().unwrap();
        assert_eq!(imported.warnings, [""; 0]);
        imported.scene
    }
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn plate(scene: &Scene) -> &[pleach::Body] {
    scene.nodes().find(|(_, node)| node.name() == "Plate").unwrap().1.bodies()
}

fn mesh(scene: &Scene) -> &Mesh {
    plate(scene)[0].mesh().unwrap()
}

fn corners(scene: &Scene) -> Vec<[f64; 3]> {
    mesh(scene).corners().map(Into::into).collect()
}
