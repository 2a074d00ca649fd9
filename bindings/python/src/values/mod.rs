//! Conversions between Python's values and the library's.

pub(crate) mod arrays;
pub(crate) mod attributes;
pub(crate) mod names;
pub(crate) mod objects;
pub(crate) mod records;

use pyo3::prelude::*;

pub(crate) type Any<'py> = Bound<'py, PyAny>;
