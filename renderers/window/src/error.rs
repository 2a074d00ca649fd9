use pleach_frame::RenderError;
use pleach_view::ViewError;
use winit::error::{EventLoopError, OsError};

/// Any error that an application returns from a [`Tick`](crate::Tick).
pub type TickError = Box<dyn std::error::Error + Send + Sync>;

/// Why a window could not be opened or kept going.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    /// There is no display, or it refuses a window.
    #[error("no window can be opened: {0}")]
    Display(String),
    /// The backend failed.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// The view failed.
    #[error(transparent)]
    View(#[from] ViewError),
    /// The application's callback after a tick failed.
    #[error(transparent)]
    Application(TickError),
}

impl From<OsError> for WindowError {
    fn from(error: OsError) -> Self {
        // winit's message begins with a location in its own source.
        let message = error.to_string();
        Self::Display(message.split_once(": ").map_or(&*message, |(_, cause)| cause).to_owned())
    }
}

impl From<EventLoopError> for WindowError {
    fn from(error: EventLoopError) -> Self {
        match error {
            EventLoopError::Os(error) => error.into(),
            other => Self::Display(other.to_string()),
        }
    }
}

pub(crate) fn cause_of(error: EventLoopError) -> String {
    match WindowError::from(error) {
        WindowError::Display(cause) => cause,
        other => other.to_string(),
    }
}
