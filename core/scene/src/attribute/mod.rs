//! An application's own data, which takes part in undo and saving like everything else.

mod blob;
mod convert;
mod reference;
mod typed;
mod value;

use std::collections::BTreeMap;

use crate::{Holder, Scene, SceneError, Target};

pub use blob::Blob;
pub use reference::Ref;
pub use typed::Attribute;
pub use value::Value;

/// # Attributes
///
/// An instance has its own attributes and those that it was given [`Target::Within`] a group on its way, where
/// the outermost wins. It does not inherit those of its link or its node.
impl Scene {
    /// One attribute of the target.
    pub fn attribute(&self, target: impl Into<Target>, key: &str) -> Result<Option<&Value>, SceneError> {
        check_key(key)?;
        let mut holders = holders_for(self.holder_of(target.into())?).into_iter();
        Ok(holders.find_map(|holder| self.graph.annotations.attribute(&holder, key)))
    }

    /// The target's attributes, ordered by key.
    pub fn attributes<T: Into<Target>>(
        &self,
        target: T,
    ) -> Result<impl Iterator<Item = (&str, &Value)> + use<'_, T>, SceneError> {
        let mut all = BTreeMap::new();
        for holder in holders_for(self.holder_of(target.into())?).iter().rev() {
            all.extend(self.graph.annotations.attributes_of(holder).map(|(key, value)| (&**key, &**value)));
        }
        Ok(all.into_iter())
    }

    /// Every attribute in the scene, for searching.
    pub fn all_attributes(&self) -> impl Iterator<Item = (&Holder, &str, &Value)> {
        self.graph.annotations.all_attributes().map(|(holder, key, value)| (holder, &**key, &**value))
    }
}

/// All whose attributes the holder shows, strongest first.
fn holders_for(holder: Holder) -> Vec<Holder> {
    match holder {
        Holder::Instance(path) => {
            (0..path.len()).map(|start| Holder::Instance(path[start..].into())).collect()
        }
        other => vec![other],
    }
}

pub(crate) fn check_key(key: &str) -> Result<(), SceneError> {
    match key.split_once(':') {
        Some((namespace, name)) if !namespace.is_empty() && !name.is_empty() && key.len() <= 255 => Ok(()),
        _ => Err(SceneError::InvalidKey(key.to_owned())),
    }
}
