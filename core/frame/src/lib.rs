//! [`Frame`], which is everything to be drawn as plain data, and the [`Renderer`] trait that draws it.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod error;
mod frame;
pub mod gpu;
mod image;
mod lighting;
mod options;
mod renderer;

pub use error::RenderError;
pub use frame::{Blending, DepthPolicy, Draw, Frame, Pass, Rect, Samples};
pub use image::Image;
pub use lighting::{Beam, DirectionalLight, Lamp, Lighting};
pub use options::{Backend, RendererOptions, ValidationLog};
pub use renderer::{DrawStats, Renderer, RendererInfo, ResourceCounts};
