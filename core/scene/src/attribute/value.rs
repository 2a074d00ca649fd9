use std::collections::BTreeMap;

use super::blob::Blob;
use super::reference::Ref;
use crate::error::SceneError;
use crate::instance::MAX_DEPTH;

/// The value of an attribute. Values are self-describing, so an application can list, search and save them without
/// knowing what they mean.
///
/// ```
/// use pleach::Value;
///
/// let thread = Value::serialized(&("M12", 1.5))?;
/// assert_eq!(thread, Value::List(vec!["M12".into(), 1.5.into()]));
/// assert_eq!(thread.deserialized::<(String, f64)>()?.1, 1.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Nothing, as in an empty `Option`.
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number. It can hold any `i64` or `u64`.
    Integer(i128),
    /// A finite number.
    Number(f64),
    /// Text.
    Text(String),
    /// Values in order.
    List(Vec<Value>),
    /// Values by name.
    Map(BTreeMap<String, Value>),
    /// Bytes.
    Blob(Blob),
    /// A reference to a node, an instance or a subshape.
    Ref(Ref),
}

impl Value {
    /// The greatest depth to which lists and maps can be nested.
    pub const MAX_DEPTH: usize = 32;

    /// The value as an `f64`, if it is a number or an integer.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Integer(integer) => Some(integer as f64),
            _ => None,
        }
    }

    /// The value as a string, if it is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// This value and all the values inside it, in pre-order, each with its depth.
    pub(crate) fn depth_first(&self) -> impl Iterator<Item = (usize, &Self)> {
        let mut pending = vec![(0, self)];
        std::iter::from_fn(move || {
            let (depth, value) = pending.pop()?;
            match value {
                Self::List(items) => pending.extend(items.iter().rev().map(|item| (depth + 1, item))),
                Self::Map(items) => pending.extend(items.values().rev().map(|item| (depth + 1, item))),
                _ => {}
            }
            Some((depth, value))
        })
    }

    pub(crate) fn refs(&self) -> impl Iterator<Item = &Ref> {
        self.depth_first().filter_map(|(_, value)| if let Self::Ref(to) = value { Some(to) } else { None })
    }

    /// Replaces every reference in the value. This recurses, so the value must have been validated, which limits its
    /// depth.
    pub(crate) fn map_refs(&self, map: &mut impl FnMut(&Ref) -> Ref) -> Self {
        match self {
            Self::Ref(to) => Self::Ref(map(to)),
            Self::List(items) => Self::List(items.iter().map(|item| item.map_refs(map)).collect()),
            Self::Map(items) => {
                Self::Map(items.iter().map(|(name, item)| (name.clone(), item.map_refs(map))).collect())
            }
            other => other.clone(),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), SceneError> {
        self.depth_first().try_for_each(|(depth, value)| match value {
            Self::List(_) | Self::Map(_) if depth >= Self::MAX_DEPTH => Err(Self::too_deep()),
            Self::Number(number) if !number.is_finite() => {
                Err(SceneError::InvalidValue("a number in it is not finite".into()))
            }
            Self::Integer(integer) if !(i64::MIN.into()..=u64::MAX.into()).contains(integer) => {
                Err(SceneError::InvalidValue("an integer in it fits neither i64 nor u64".into()))
            }
            Self::Ref(to) if to.path().is_some_and(|path| path.len() > MAX_DEPTH) => Err(SceneError::TooDeep),
            _ => Ok(()),
        })
    }

    pub(crate) fn too_deep() -> SceneError {
        SceneError::InvalidValue(format!("it is nested more than {} levels deep", Self::MAX_DEPTH))
    }
}

macro_rules! value_from {
    ($($variant:ident($($from:ty),*)),*) => {$($(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

value_from! {
    Bool(bool), Integer(i32, u32, i64, u64), Number(f32, f64), Text(&str, String), Blob(Blob), Ref(Ref)
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
