//! Converts between attribute values and an application's own types, through serde.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_value::Value as Serde;

use super::blob::Blob;
use super::reference::Ref;
use super::value::Value;
use crate::error::SceneError;

impl Value {
    /// Converts one of the application's types to a value. The type may hold [`Ref`]s and [`Blob`]s.
    ///
    /// Structs become maps, so the type can gain fields that have a default. The keys of maps must be text. A bare id
    /// becomes a plain number: unlike a `Ref`, it is not updated by edits, and cannot be checked for dangling.
    pub fn serialized(value: &impl Serialize) -> Result<Self, SceneError> {
        let value = from_serde(serde_value::to_value(value).map_err(invalid)?)?;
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

fn from_serde(value: Serde) -> Result<Value, SceneError> {
    Ok(match value {
        Serde::Unit | Serde::Option(None) => Value::Null,
        Serde::Option(Some(inner)) | Serde::Newtype(inner) => from_serde(*inner)?,
        Serde::Bool(flag) => flag.into(),
        Serde::U64(integer) => integer.into(),
        Serde::U8(_)
        | Serde::U16(_)
        | Serde::U32(_)
        | Serde::I8(_)
        | Serde::I16(_)
        | Serde::I32(_)
        | Serde::I64(_) => value.deserialize_into::<i64>().map_err(invalid)?.into(),
        Serde::F32(number) => number.into(),
        Serde::F64(number) => number.into(),
        Serde::Char(letter) => letter.to_string().into(),
        Serde::String(text) => text.into(),
        Serde::Bytes(bytes) => Blob::new(bytes).into(),
        Serde::Seq(items) => items.into_iter().map(from_serde).collect::<Result<_, _>>()?,
        Serde::Map(ref items) if items.len() == 1 && items.keys().all(is_ref_tag) => {
            value.deserialize_into::<Ref>().map_err(invalid)?.into()
        }
        Serde::Map(items) => {
            let entry = |(name, item)| match from_serde(name)? {
                Value::Text(name) => Ok((name, from_serde(item)?)),
                other => Err(invalid(format_args!("the keys of a map must be text, unlike {other:?}"))),
            };
            Value::Map(items.into_iter().map(entry).collect::<Result<_, _>>()?)
        }
    })
}

fn is_ref_tag(key: &Serde) -> bool {
    matches!(key, Serde::String(name) if ["pleach:node", "pleach:instance", "pleach:subshape"].contains(&&**name))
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
        Value::Map(items) => {
            let entries = items.iter().map(|(name, item)| Ok((Serde::String(name.clone()), to_serde(item)?)));
            Serde::Map(entries.collect::<Result<_, SceneError>>()?)
        }
        Value::Blob(blob) => Serde::Bytes(blob.to_vec()),
        Value::Ref(to) => serde_value::to_value(to).map_err(invalid)?,
    })
}
