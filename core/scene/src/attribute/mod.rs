//! Attributes: an application's own data, which is undone and saved with the rest of the document.

mod blob;
mod convert;
pub mod metadata;
mod reference;
mod serializer;
mod typed;
mod value;

use crate::error::SceneError;

pub use blob::Blob;
pub(crate) use metadata::NOTICES;
pub use reference::Ref;
pub use typed::Attribute;
pub use value::Value;

pub(crate) fn check_key(key: &str) -> Result<(), SceneError> {
    match key.split_once(':') {
        Some((namespace, name)) if !namespace.is_empty() && !name.is_empty() && key.len() <= 255 => Ok(()),
        _ => Err(SceneError::InvalidKey(key.to_owned())),
    }
}
