//! Views in windows, through [`winit`].

pub use pleach_window::{Tick, TickError, WindowError, winit};

#[doc(alias("event loop", "render loop", "SoQtExaminerViewer"))]
pub use pleach_window::Viewer;
#[doc(alias("Aspect_Window", "canvas"))]
pub use pleach_window::Window;
