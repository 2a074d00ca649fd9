use std::fmt;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Edit, Instance, Scene, SceneError, Target, Value};

/// The key of an attribute, together with the application's type for its value.
///
/// ```
/// use pleach::{Attribute, Document};
///
/// const PRESSURE: Attribute<f64> = Attribute::new("acme:pressure");
///
/// let mut document = Document::new(pleach::sample::car());
/// let wheel = document.scene().find("/Front axle/Right wheel")?;
/// document.transaction("Inflate", |edit| PRESSURE.set(edit, wheel.node(), &2.4))?;
/// assert_eq!(PRESSURE.get(document.scene(), wheel.node())?, Some(2.4));
///
/// // A click gives a part, while the data is often that of a group above it.
/// let bolt = document.scene().find("/Front axle/Right wheel/Bolt[2]")?;
/// assert_eq!(PRESSURE.nearest(document.scene(), &bolt)?, Some((wheel, 2.4)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Attribute<T> {
    key: &'static str,
    kind: PhantomData<fn() -> T>,
}

impl<T> Attribute<T> {
    /// The key has the form `namespace:name`. Any other is refused where it is used.
    pub const fn new(key: &'static str) -> Self {
        Self { key, kind: PhantomData }
    }

    /// Its key.
    pub const fn key(self) -> &'static str {
        self.key
    }

    fn named(self, error: SceneError) -> SceneError {
        match error {
            SceneError::InvalidValue(cause) => {
                SceneError::InvalidValue(format!("{cause}, in {:?}", self.key))
            }
            other => other,
        }
    }
}

impl<T: Serialize> Attribute<T> {
    /// Gives the target this value, as [`Value::serialized`] makes it.
    pub fn set(self, edit: &mut Edit<'_>, target: impl Into<Target>, value: &T) -> Result<(), SceneError> {
        edit.set_attribute(target, self.key, Value::serialized(value).map_err(|error| self.named(error))?)
    }
}

impl<T: DeserializeOwned> Attribute<T> {
    /// The target's own value. One of another type is an error.
    pub fn get(self, scene: &Scene, target: impl Into<Target>) -> Result<Option<T>, SceneError> {
        scene
            .attribute(target, self.key)?
            .map(Value::deserialized)
            .transpose()
            .map_err(|error| self.named(error))
    }

    /// The first value on the way from an instance to the root, and the instance that it was found at. At each, the
    /// instance's own comes before its link's, and that before its node's.
    pub fn nearest(self, scene: &Scene, instance: &Instance) -> Result<Option<(Instance, T)>, SceneError> {
        for each in instance.ancestors() {
            let placed = each.link().into_iter().flat_map(|link| [Target::from(each), link.into()]);
            for target in placed.chain([each.node().into()]) {
                if let Some(value) = self.get(scene, target)? {
                    return Ok(Some((each.clone(), value)));
                }
            }
        }
        Ok(None)
    }
}

// Written out, since deriving these would demand them of `T` too.
impl<T> Copy for Attribute<T> {}

impl<T> Clone for Attribute<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> fmt::Debug for Attribute<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Attribute").field(&self.key).finish()
    }
}
