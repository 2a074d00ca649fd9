//! The strings that stand for the library's enums.

pub(crate) use pleach::interop::Named;
use pyo3::prelude::*;

use crate::error::OrRaise;

pub(crate) fn named<T: Named>(name: &str) -> PyResult<T> {
    T::named(name).or_raise()
}

pub(crate) fn optional<T: Named>(name: Option<&str>) -> PyResult<Option<T>> {
    name.map(named).transpose()
}

/// One name, or any number of them.
pub(crate) fn all_named<T: Named>(names: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    match names.extract::<&str>() {
        Ok(name) => Ok(vec![named(name)?]),
        Err(_) => names.try_iter()?.map(|name| named(name?.extract()?)).collect(),
    }
}

pub(crate) fn choice<T: Copy>(noun: &str, names: &[(&str, T)], name: &str) -> PyResult<T> {
    pleach::interop::choice(noun, names, name).or_raise()
}
