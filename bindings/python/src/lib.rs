//! The native module of the Python package. It converts values, and leaves all else to [`pleach::interop`].
//!
//! Doc comments on classes and methods are their Python docstrings.

// A method has as many arguments as its Python signature.
#![allow(clippy::too_many_arguments)]

mod callbacks;
mod calls;
mod document;
mod edit;
mod error;
mod graph;
mod handles;
mod mesh;
mod renderer;
mod values;
mod view;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Works on at most so many threads besides the calling one, in the whole process. The default is one for each core.
#[pyfunction]
fn limit_threads(count: usize) {
    pleach::limit_threads(count);
}

/// Runs the `pleach` program, and returns its exit status.
#[pyfunction]
fn run_program(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| pleach_editor::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        callbacks::end_callbacks,
        document::{Hits, Selection, Subscription, abandoned, open_file, sample},
        edit::Edit,
        graph::{Clash, Hit},
        handles::{Document, Instance, Link, Mesh, Node, Subshape, Texture, View},
        limit_threads,
        renderer::OpenGlRenderer,
        run_program,
        view::{Canvas, Context, Drawing, key_of_qt},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        // SAFETY: the function lives as long as the process, and makes no call into Python.
        unsafe { pyo3::ffi::Py_AtExit(Some(super::document::release_all)) };
        Ok(())
    }
}
