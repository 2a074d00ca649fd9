//! The two traits that a backend implements beside [`Renderer`].

use std::time::Duration;

use pleach_geometry::glam::UVec2;

use super::plan::{Plan, TargetSpec};
use crate::error::RenderError;
use crate::renderer::Renderer;

/// What a [`Scheduler`](super::Scheduler) needs of a backend.
pub trait Device {
    /// The buffers that a frame is drawn into.
    type Target;

    /// Makes a render target.
    fn create_target(&mut self, spec: &TargetSpec) -> Result<Self::Target, RenderError>;

    /// Drops a render target that earlier submissions may still use.
    fn drop_target(&mut self, target: Self::Target);

    /// Makes the plan's transfers and draws its passes, in one submission.
    fn submit(&mut self, plan: &Plan, target: &Self::Target) -> Result<(), RenderError>;

    /// The time of the oldest submission whose time has not been taken, if that submission is done.
    fn take_time(&mut self) -> Option<Duration>;

    /// Waits for all submissions, and forgets the arenas, the textures and the times. After a failure, nobody knows
    /// which transfers have run.
    fn reset(&mut self);
}

/// A renderer that is tied to a window.
pub trait Presenter {
    /// The renderer that draws the pictures.
    fn renderer(&mut self) -> &mut dyn Renderer;

    /// Stretches the last picture over the window. `size` is the window's, and is not empty.
    ///
    /// Returns false if the window system has not taken the picture, which must then be shown again.
    fn present(&mut self, size: UVec2, vsync: bool) -> Result<bool, RenderError>;
}
