use std::fmt;
use std::marker::PhantomData;

use crate::error::SceneError;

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
/// // A click gives a part, but the data is often on a group above the part.
/// let bolt = document.scene().find("/Front axle/Right wheel/Bolt[2]")?;
/// assert_eq!(PRESSURE.nearest(document.scene(), &bolt)?, Some((wheel, 2.4)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Attribute<T> {
    key: &'static str,
    kind: PhantomData<fn() -> T>,
}

impl<T> Attribute<T> {
    /// An attribute with a key of the form `namespace:name`. Any other key gives an error when the attribute is used.
    pub const fn new(key: &'static str) -> Self {
        Self { key, kind: PhantomData }
    }

    /// The attribute's key.
    pub const fn key(self) -> &'static str {
        self.key
    }

    pub(crate) fn add_key_to_error(self, error: SceneError) -> SceneError {
        match error {
            SceneError::InvalidValue(cause) => {
                SceneError::InvalidValue(format!("{cause}, in {:?}", self.key))
            }
            other => other,
        }
    }
}

// Implemented by hand, since deriving these traits would require them of `T` too.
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
