use std::sync::Arc;

use serde::Serialize;

use super::Edit;
use crate::attribute::{Attribute, Value, check_key};
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Holder, Target};

/// # Attributes
impl Edit<'_> {
    /// Sets an attribute. Its key has the form `namespace:name`, so that the keys of different applications do not
    /// collide.
    pub fn set_attribute(
        &mut self,
        target: impl Into<Target>,
        key: &str,
        value: impl Into<Value>,
    ) -> Result<(), SceneError> {
        let holder = self.holder_of(target.into())?;
        let value = value.into();
        value.validate()?;
        self.put_attribute(holder, key.into(), Some(self.with_refs_followed(&value).into()))
    }

    /// Removes an attribute, if the target has it. An instance keeps an attribute that was set [`Target::Within`] a
    /// shared group.
    pub fn remove_attribute(&mut self, target: impl Into<Target>, key: &str) -> Result<(), SceneError> {
        check_key(key)?;
        let holders = match self.holder_of(target.into())? {
            Holder::Instance(path) => {
                self.equivalent_paths(&path)?.into_iter().map(Holder::Instance).collect()
            }
            other => vec![other],
        };
        holders.into_iter().try_for_each(|holder| self.put_attribute(holder, key.into(), None))
    }

    pub(super) fn put_attribute(
        &mut self,
        holder: Holder,
        key: Arc<str>,
        after: Option<Arc<Value>>,
    ) -> Result<(), SceneError> {
        let before = self.graph.side_tables.shared_attribute(&holder, &key).cloned();
        if before == after {
            return Ok(());
        }
        self.apply(Change::AttributeChanged { holder, key, before, after })
    }

    pub(super) fn clear_attributes(&mut self, holder: &Holder) -> Result<(), SceneError> {
        let keys: Vec<_> = self.graph.side_tables.attributes_of(holder).map(|(key, _)| key.clone()).collect();
        keys.into_iter().try_for_each(|key| self.put_attribute(holder.clone(), key, None))
    }

    pub(super) fn copy_attributes(&mut self, from: &Holder, to: Holder) -> Result<(), SceneError> {
        self.apply_additions(self.graph.attribute_additions(from, to))
    }
}

impl<T: Serialize> Attribute<T> {
    /// Sets the attribute on the target. [`Value::serialized`] converts the value.
    pub fn set(self, edit: &mut Edit<'_>, target: impl Into<Target>, value: &T) -> Result<(), SceneError> {
        edit.set_attribute(
            target,
            self.key(),
            Value::serialized(value).map_err(|error| self.add_key_to_error(error))?,
        )
    }
}
