//! The attributes that describe a product, which readers set and writers get all at once.

use std::collections::BTreeMap;

use pleach_scene::metadata::{
    DENSITY, DESCRIPTION, LAYERS, MATERIAL, NOTICES, PART_NUMBER, PROPERTIES, Property, REVISION,
};
use pleach_scene::{Annotation, Attribute, Edit, Scene, SceneError, Target, Value};

use crate::warnings::Warnings;

/// The values of the keys in [`pleach_scene::metadata`]. An empty string is an absent value.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ProductData {
    pub(crate) part_number: String,
    pub(crate) description: String,
    pub(crate) revision: String,
    pub(crate) material: String,
    pub(crate) density: Option<f64>,
    pub(crate) layers: Vec<String>,
    pub(crate) properties: BTreeMap<String, Property>,
}

const TEXT_KEYS: [Attribute<String>; 4] = [PART_NUMBER, DESCRIPTION, REVISION, MATERIAL];
/// This many of those keys, from the first, identify a product.
const IDENTITY_KEYS: usize = 3;

impl ProductData {
    /// The target's product data. With `has_own`, the application's own attributes are among the properties.
    pub(crate) fn of(scene: &Scene, target: Target, has_own: bool, warnings: &mut Warnings) -> Self {
        let mut data = Self::default();
        for (key, value) in scene.attributes(target).into_iter().flatten() {
            let is_read = if let Some(index) = TEXT_KEYS.iter().position(|own| own.key() == key) {
                value.as_str().map(|text| text.clone_into(data.texts_mut()[index]))
            } else if key == DENSITY.key() {
                value.as_f64().map(|density| data.density = Some(density))
            } else if key == LAYERS.key() {
                value.deserialized().ok().map(|layers| data.layers = layers)
            } else if key == PROPERTIES.key() {
                value.deserialized::<BTreeMap<_, _>>().ok().map(|all| data.properties.extend(all))
            } else if has_own && NOTICES.iter().all(|notice| notice.key() != key) && !Annotation::is_key(key)
            {
                data.add_own(key.to_owned(), value)
            } else {
                Some(())
            };
            if is_read.is_none() {
                warnings.add(format!("the attribute {key:?} is left out, in whole or in part, since its value cannot be written"));
            }
        }
        data
    }

    pub(crate) fn set_on(&self, edit: &mut Edit<'_>, target: impl Into<Target>) -> Result<(), SceneError> {
        let target = target.into();
        for (key, text) in TEXT_KEYS.into_iter().zip(self.texts()).filter(|(_, text)| !text.is_empty()) {
            edit.set_attribute(target.clone(), key.key(), text.as_str())?;
        }
        if let Some(density) = self.density {
            DENSITY.set(edit, target.clone(), &density)?;
        }
        if !self.layers.is_empty() {
            LAYERS.set(edit, target.clone(), &self.layers)?;
        }
        if self.properties.is_empty() { Ok(()) } else { PROPERTIES.set(edit, target, &self.properties) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// About how many bytes the data takes.
    pub(crate) fn size(&self) -> usize {
        let of_value = |value: &Property| {
            if let Property::Text(text) | Property::Quantity { unit: text, .. } = value {
                text.len()
            } else {
                0
            }
        };
        let properties = self.properties.iter().map(|(name, value)| 1 + name.len() + of_value(value));
        self.texts().into_iter().chain(&self.layers).map(String::len).chain(properties).sum()
    }

    /// These values, and those of `weaker` where these have none.
    pub(crate) fn or(mut self, weaker: &Self) -> Self {
        for (own, other) in self.texts_mut().into_iter().zip(weaker.texts()) {
            if own.is_empty() {
                own.clone_from(other);
            }
        }
        if self.layers.is_empty() {
            self.layers.clone_from(&weaker.layers);
        }
        let properties = weaker.properties.clone().into_iter().chain(self.properties).collect();
        Self { density: self.density.or(weaker.density), properties, ..self }
    }

    /// The values that differ from those of `base`.
    pub(crate) fn without(mut self, base: &Self) -> Self {
        for (own, other) in self.texts_mut().into_iter().zip(base.texts()) {
            if own == other {
                own.clear();
            }
        }
        if self.layers == base.layers {
            self.layers.clear();
        }
        self.density.take_if(|density| base.density == Some(*density));
        self.properties.retain(|name, value| base.properties.get(name) != Some(value));
        self
    }

    /// For a holder of which a format describes only properties: its part number, description and revision become
    /// properties that are named by their keys.
    pub(crate) fn with_identity_as_properties(mut self) -> Self {
        for (index, key) in TEXT_KEYS[..IDENTITY_KEYS].iter().enumerate() {
            let text = std::mem::take(self.texts_mut()[index]);
            self.properties.extend((!text.is_empty()).then(|| (key.key().to_owned(), Property::Text(text))));
        }
        self
    }

    pub(crate) fn with_identity_from_properties(mut self) -> Self {
        for (index, key) in TEXT_KEYS[..IDENTITY_KEYS].iter().enumerate() {
            if let Some(Property::Text(text)) = self.properties.remove(key.key()) {
                *self.texts_mut()[index] = text;
            }
        }
        self
    }

    fn texts(&self) -> [&String; 4] {
        [&self.part_number, &self.description, &self.revision, &self.material]
    }

    fn texts_mut(&mut self) -> [&mut String; 4] {
        [&mut self.part_number, &mut self.description, &mut self.revision, &mut self.material]
    }

    /// Adds a property for each plain value in a list or a map, named as in `acme:size.width`. `None` if there are
    /// blobs or references, which mean nothing in another program.
    fn add_own(&mut self, name: String, value: &Value) -> Option<()> {
        let items: Vec<(String, &Value)> = match value {
            Value::Null => Vec::new(),
            Value::List(items) => (0..).zip(items).map(|(index, item)| (index.to_string(), item)).collect(),
            Value::Map(items) => items.iter().map(|(key, item)| (key.clone(), item)).collect(),
            Value::Blob(_) | Value::Ref(_) => return None,
            plain => {
                return plain.deserialized().ok().map(|property| _ = self.properties.insert(name, property));
            }
        };
        let failures =
            items.into_iter().filter(|(key, item)| self.add_own(format!("{name}.{key}"), item).is_none());
        (failures.count() == 0).then_some(())
    }
}
