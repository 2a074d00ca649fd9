use std::time::Duration;

use pleach_scene::{Document, Scene};
use pleach_view::View;

use crate::error::WindowError;

/// The view and the document that a [`Viewer`](crate::Viewer) shows.
#[doc(hidden)]
pub trait Viewed {
    /// Lends the view, and the scene for reading.
    fn read<T>(
        &mut self,
        call: impl FnOnce(&mut View, &Scene) -> Result<T, WindowError>,
    ) -> Result<T, WindowError>;

    /// Lends the view and the document.
    fn write<T>(
        &mut self,
        call: impl FnOnce(&mut View, &mut Document) -> Result<T, WindowError>,
    ) -> Result<T, WindowError>;

    /// Is called before the loop sleeps, and returns the longest that it may.
    fn poll(&mut self) -> Result<Option<Duration>, WindowError> {
        Ok(None)
    }
}

impl Viewed for (&mut Document, &mut View) {
    fn read<T>(
        &mut self,
        call: impl FnOnce(&mut View, &Scene) -> Result<T, WindowError>,
    ) -> Result<T, WindowError> {
        call(self.1, self.0.scene())
    }

    fn write<T>(
        &mut self,
        call: impl FnOnce(&mut View, &mut Document) -> Result<T, WindowError>,
    ) -> Result<T, WindowError> {
        call(self.1, self.0)
    }
}
