use std::time::Duration;

use pleach_frame::RendererOptions;
use pleach_scene::{Document, Scene};
use pleach_view::View;
use pleach_window::{Viewed, Viewer, WindowError};

use super::error::{Error, ErrorCode, Result, guarded};
use super::view::SharedView;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

struct Polled<'a, F> {
    view: &'a SharedView,
    poll: F,
}

impl SharedView {
    /// Shows the view in a window, and returns when that is closed. Call this on the main thread.
    ///
    /// Other threads can use the document meanwhile. `poll` is called ten times a second or more, and its error closes the window.
    pub fn show(
        &self,
        title: &str,
        options: RendererOptions,
        poll: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        // A callback's call is refused before any window opens.
        self.with_document(|_, _| Ok(()))?;
        guarded(|| {
            let viewer = Viewer::new(title).with_options(options);
            Ok(viewer.run_on(Polled { view: self, poll }, |tick| {
                let scene = tick.document.scene();
                let selected = (!scene.selection().is_empty())
                    .then(|| format!("{title}: {}", scene.describe_selection()));
                tick.set_title(selected.as_deref().unwrap_or(title));
                Ok(())
            })?)
        })
    }
}

impl<F: FnMut() -> Result<()>> Viewed for Polled<'_, F> {
    fn read<T>(
        &mut self,
        call: impl FnOnce(&mut View, &Scene) -> Result<T, WindowError>,
    ) -> Result<T, WindowError> {
        self.view.with(|view, scene| Ok(call(view, scene)?)).map_err(passed_on)
    }

    fn write<T>(
        &mut self,
        call: impl FnOnce(&mut View, &mut Document) -> Result<T, WindowError>,
    ) -> Result<T, WindowError> {
        self.view.with_document(|view, document| Ok(call(view, document)?)).map_err(passed_on)
    }

    fn poll(&mut self) -> Result<Option<Duration>, WindowError> {
        (self.poll)().map(|()| Some(POLL_INTERVAL)).map_err(passed_on)
    }
}

fn passed_on(error: Error) -> WindowError {
    WindowError::Application(error.into())
}

impl From<WindowError> for Error {
    fn from(error: WindowError) -> Self {
        match error {
            WindowError::Render(error) => error.into(),
            WindowError::View(error) => error.into(),
            WindowError::Application(cause) => Self::of_callback(cause),
            other => Self::new(ErrorCode::Unavailable, other),
        }
    }
}
