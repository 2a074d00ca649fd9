//! Any backend on a winit window, and winit's events as a view's.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod backend;
mod error;
mod events;
mod tick;
mod viewed;
mod viewer;
mod window;

pub use error::{TickError, WindowError};
pub use tick::Tick;
pub use viewed::Viewed;
pub use viewer::Viewer;
pub use window::Window;
pub use winit;
