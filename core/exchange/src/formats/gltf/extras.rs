//! Product data in the `extras` of a scene, a node or a mesh.

use pleach_scene::metadata::Property;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::product_data::ProductData;

/// The keys that are no properties. A property with one of these names is nested in `properties`.
const RESERVED: [&str; 7] =
    ["partnumber", "description", "revision", "material", "density", "layers", "properties"];

fn normalized(key: &str) -> String {
    key.replace(['_', '-', ' '], "").to_ascii_lowercase()
}

/// `extras` may hold anything. Every other text, number or flag in it is a property.
pub(super) fn read(extras: &Value) -> ProductData {
    let mut data = ProductData::default();
    for (key, value) in extras.as_object().into_iter().flatten() {
        match (&*normalized(key), value) {
            ("partnumber", Value::String(text)) => data.part_number.clone_from(text),
            ("partnumber", Value::Number(number)) => data.part_number = number.to_string(),
            ("description", Value::String(text)) => data.description.clone_from(text),
            ("revision", Value::String(text)) => data.revision.clone_from(text),
            ("revision", Value::Number(number)) => data.revision = number.to_string(),
            ("material", Value::String(text)) => data.material.clone_from(text),
            // Other programs have densities in other units, or of other things.
            ("density", Value::Object(_)) if value["unit"] == "kg m^-3" => {
                data.density = value["value"].as_f64()
            }
            ("layers", Value::Array(_)) if let Ok(layers) = Vec::deserialize(value) => data.layers = layers,
            ("properties", Value::Object(nested)) => {
                data.properties.extend(nested.iter().filter_map(property))
            }
            _ => data.properties.extend(property((key, value))),
        }
    }
    data
}

fn property((name, value): (&String, &Value)) -> Option<(String, Property)> {
    Some((name.clone(), Property::deserialize(value).ok().filter(|_| !value.is_array())?))
}

pub(super) fn write(data: &ProductData) -> Option<Value> {
    let mut extras = Map::new();
    for (key, text) in [
        ("partNumber", &data.part_number),
        ("description", &data.description),
        ("revision", &data.revision),
        ("material", &data.material),
    ] {
        extras.extend((!text.is_empty()).then(|| (key.to_owned(), json!(text))));
    }
    extras.extend(
        data.density.map(|value| ("density".to_owned(), json!({ "value": value, "unit": "kg m^-3" }))),
    );
    extras.extend((!data.layers.is_empty()).then(|| ("layers".to_owned(), json!(data.layers))));
    for (name, value) in &data.properties {
        if RESERVED.contains(&&*normalized(name)) {
            extras.entry("properties").or_insert_with(|| json!({}))[name] = json!(value);
        } else {
            extras.insert(name.clone(), json!(value));
        }
    }
    (!extras.is_empty()).then_some(extras.into())
}
