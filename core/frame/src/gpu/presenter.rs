use pleach_geometry::glam::UVec2;

use crate::error::RenderError;
use crate::renderer::Renderer;

/// A renderer that is tied to a window.
pub trait Presenter {
    /// The renderer that draws the pictures.
    fn renderer(&mut self) -> &mut dyn Renderer;

    /// Stretches the last picture over the window. `size` is the window's, and is not empty.
    fn present(&mut self, size: UVec2, vsync: bool) -> Result<(), RenderError>;
}
