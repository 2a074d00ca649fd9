//! A serde serializer whose output is a [`Value`]. Unlike a general one, it knows Pleach's ids and references by name.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::ser::{self, Serialize};

use super::blob::Blob;
use super::reference::Ref;
use super::value::Value;
use crate::model::{LinkId, MaterialId, NodeId, SavedViewId};

/// The only key of a map that stands for a map whose keys are not all text. Its value lists pairs of a key and an item.
pub(super) const ENTRIES: &str = "pleach:entries";

pub(super) struct Serializer;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Error(String);

/// A list, a map or a struct that is being filled. A map's keys and items alternate.
pub(super) struct Items {
    variant: Option<&'static str>,
    values: Vec<Value>,
}

impl ser::Error for Error {
    fn custom<T: Display>(cause: T) -> Self {
        Self(cause.to_string())
    }
}

macro_rules! scalars {
    ($($method:ident($own:ty as $wide:ty))*) => {$(
        fn $method(self, value: $own) -> Result<Value, Error> {
            Ok(<$wide>::from(value).into())
        }
    )*};
}

impl ser::Serializer for Serializer {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Items;
    type SerializeTupleVariant = Items;
    type SerializeMap = Items;
    type SerializeStruct = Items;
    type SerializeStructVariant = Items;

    scalars! {
        serialize_bool(bool as bool) serialize_char(char as String) serialize_str(&str as String)
        serialize_i8(i8 as i64) serialize_i16(i16 as i64) serialize_i32(i32 as i64) serialize_i64(i64 as i64)
        serialize_u8(u8 as u64) serialize_u16(u16 as u64) serialize_u32(u32 as u64) serialize_u64(u64 as u64)
        serialize_f32(f32 as f64) serialize_f64(f64 as f64)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Value, Error> {
        Ok(Blob::new(bytes).into())
    }

    fn serialize_none(self) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Error> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_unit_struct(self, _: &str) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<Value, Error> {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Result<Value, Error> {
        match name {
            NodeId::SERDE_NAME => Ok(Ref::Node(converted(value)?).into()),
            LinkId::SERDE_NAME | MaterialId::SERDE_NAME | SavedViewId::SERDE_NAME => Err(Error(format!(
                "the id of a {} would name something else after a paste; use a `Ref`, or set the attribute on it",
                name.trim_start_matches("pleach:")
            ))),
            _ => value.serialize(self),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Value, Error> {
        if name == Ref::SERDE_NAME {
            return converted::<Ref>(&BTreeMap::from([(variant, value)])).map(Value::Ref);
        }
        Ok(tagged(Some(variant), value.serialize(self)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Items, Error> {
        Ok(Items { variant: None, values: Vec::new() })
    }

    fn serialize_tuple(self, _: usize) -> Result<Items, Error> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Items, Error> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Items, Error> {
        Ok(Items { variant: Some(variant), values: Vec::new() })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Items, Error> {
        self.serialize_seq(None)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Items, Error> {
        self.serialize_seq(None)
    }

    fn serialize_struct_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        length: usize,
    ) -> Result<Items, Error> {
        self.serialize_tuple_variant(name, index, variant, length)
    }
}

/// Converts between two types of the same serialised form, without the special handling of ids.
fn converted<T: serde::de::DeserializeOwned>(value: &(impl Serialize + ?Sized)) -> Result<T, Error> {
    serde_value::to_value(value).map_err(ser::Error::custom)?.deserialize_into().map_err(ser::Error::custom)
}

fn tagged(variant: Option<&str>, value: Value) -> Value {
    match variant {
        Some(variant) => Value::Map([(variant.to_owned(), value)].into()),
        None => value,
    }
}

impl Items {
    fn push(&mut self, value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        self.values.push(value.serialize(Serializer)?);
        Ok(())
    }

    fn into_list(self) -> Result<Value, Error> {
        Ok(tagged(self.variant, Value::List(self.values)))
    }

    fn into_map(self) -> Result<Value, Error> {
        let mut values = self.values.into_iter();
        let mut pairs = Vec::from_iter(std::iter::from_fn(|| values.next().zip(values.next())));
        if pairs.iter().all(|(key, _)| key.as_str().is_some_and(|key| key != ENTRIES)) {
            let named =
                pairs.into_iter().map(|(key, item)| (key.as_str().unwrap_or_default().to_owned(), item));
            return Ok(tagged(self.variant, Value::Map(named.collect())));
        }
        // A hash map must give the same value each time.
        pairs.sort_by_cached_key(|(key, _)| match *key {
            Value::Integer(integer) => (integer, String::new()),
            _ => (0, format!("{key:?}")),
        });
        let entries = pairs.into_iter().map(|(key, item)| Value::List(vec![key, item]));
        Ok(tagged(Some(ENTRIES), entries.collect()))
    }
}

macro_rules! compounds {
    ($($kind:ident $end:ident { $($method:ident($($key:ident)?))* })*) => {$(
        impl ser::$kind for Items {
            type Ok = Value;
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), Error> {
                $(self.push($key)?;)?
                self.push(value)
            })*

            fn end(self) -> Result<Value, Error> {
                self.$end()
            }
        }
    )*};
}

compounds! {
    SerializeSeq into_list { serialize_element() }
    SerializeTuple into_list { serialize_element() }
    SerializeTupleStruct into_list { serialize_field() }
    SerializeTupleVariant into_list { serialize_field() }
    SerializeMap into_map { serialize_key() serialize_value() }
    SerializeStruct into_map { serialize_field(key) }
    SerializeStructVariant into_map { serialize_field(key) }
}
