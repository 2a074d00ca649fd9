//! The WebAssembly module of the npm package. Each document has an instance of it, in a worker of its own.
//!
//! Calls and their results are JSON, so the page's thread holds nothing of the module. `package` has the other end of each call.

#![cfg(target_arch = "wasm32")]
#![forbid(unsafe_code)]

mod document;
mod host;
mod jobs;
mod session;
mod view;
mod wire;

pub use jobs::{has_jobs, run_job};
pub use session::Session;
