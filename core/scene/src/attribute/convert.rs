//! Converts between attribute values and an application's own types, through serde.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_value::Value as Serde;

use super::serializer::{ENTRIES, Serializer};
use super::value::Value;
use crate::error::SceneError;

impl Value {
    /// Converts one of the application's types to a value. The type may hold [`Ref`](crate::Ref)s and
    /// [`Blob`](crate::Blob)s.
    ///
    /// Structs become maps, so the type can gain fields that have a default. The keys of a map may be of any type.
    /// A [`NodeId`](crate::NodeId) becomes a reference, which a paste updates. Other ids are refused, since a paste
    /// would leave them naming something else.
    pub fn serialized(value: &impl Serialize) -> Result<Self, SceneError> {
        let value = value.serialize(Serializer).map_err(invalid)?;
        value.validate()?;
        Ok(value)
    }

    /// Converts the value to one of the application's types.
    pub fn deserialized<T: DeserializeOwned>(&self) -> Result<T, SceneError> {
        self.validate()?;
        to_serde(self)?.deserialize_into().map_err(invalid)
    }
}

fn invalid(cause: impl Display) -> SceneError {
    SceneError::InvalidValue(cause.to_string())
}

fn to_serde(value: &Value) -> Result<Serde, SceneError> {
    Ok(match value {
        Value::Null => Serde::Unit,
        Value::Bool(flag) => Serde::Bool(*flag),
        &Value::Integer(integer) => {
            integer.try_into().map(Serde::U64).or(integer.try_into().map(Serde::I64)).map_err(invalid)?
        }
        Value::Number(number) => Serde::F64(*number),
        Value::Text(text) => Serde::String(text.clone()),
        Value::List(items) => Serde::Seq(items.iter().map(to_serde).collect::<Result<_, _>>()?),
        Value::Map(items)
            if items.len() == 1
                && let Some(Value::List(entries)) = items.get(ENTRIES) =>
        {
            let pair = |entry: &Value| match entry {
                Value::List(pair) if let [key, item] = &pair[..] => Ok((to_serde(key)?, to_serde(item)?)),
                _ => Err(invalid("an entry of a map is not a pair")),
            };
            Serde::Map(entries.iter().map(pair).collect::<Result<_, _>>()?)
        }
        Value::Map(items) => {
            let entries = items.iter().map(|(name, item)| Ok((Serde::String(name.clone()), to_serde(item)?)));
            Serde::Map(entries.collect::<Result<_, SceneError>>()?)
        }
        Value::Blob(blob) => Serde::Bytes(blob.to_vec()),
        Value::Ref(to) => serde_value::to_value(to).map_err(invalid)?,
    })
}
