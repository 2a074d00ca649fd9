//! Turns the library's errors into the exceptions of `pleach._errors`.

use std::ffi::CString;

use pleach::interop::{Error, UnsavedWork};
use pyo3::prelude::*;

pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| raise(error.into()))
    }
}

/// A callback's own exception is raised as it is.
pub(crate) fn raise(error: Error) -> PyErr {
    Python::attach(|py| {
        if let Some(own) = error.cause::<PyErr>() {
            return own.clone_ref(py);
        }
        let made = py.import("pleach._errors").and_then(|errors| {
            let exception = errors.call_method1("error_of", (error.code().name(), error.to_string()))?;
            if let Some(work) = error.cause::<UnsavedWork>() {
                exception.setattr("steps", &work.steps)?;
            }
            Ok(exception)
        });
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

pub(crate) fn invalid(message: impl Into<String>) -> PyErr {
    raise(Error::invalid(message))
}

pub(crate) fn warn(py: Python<'_>, warnings: &[String]) -> PyResult<()> {
    let category = py.import("pleach._errors")?.getattr("ModelWarning")?;
    warnings
        .iter()
        .try_for_each(|warning| PyErr::warn(py, &category, &CString::new(warning.replace('\0', ""))?, 1))
}
