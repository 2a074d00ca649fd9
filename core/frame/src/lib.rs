//! [`Frame`], which is everything to be drawn as plain data, and the [`Renderer`] trait that draws it.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod draw;
mod draws;
mod effect;
mod error;
mod frame;
pub mod gpu;
mod host_projection;
mod image;
mod lighting;
mod options;
mod renderer;
mod tiles;

pub use draw::Draw;
pub use draws::{Bundle, DrawItem, Draws, PlacedBundle};
pub use effect::{AmbientOcclusion, Effect, Outline};
pub use error::RenderError;
pub use frame::{Blending, DepthPolicy, Frame, Pass, Progression, Rect, Samples};
pub use host_projection::HostProjection;
pub use image::Image;
pub use lighting::{Beam, DirectionalLight, Lamp, Lighting};
pub use options::{Backend, RendererOptions, ValidationLog};
pub use renderer::{DeviceTime, DrawStats, Renderer, RendererInfo, ResourceCounts};
