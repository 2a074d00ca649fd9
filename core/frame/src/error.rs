/// Why a renderer could not start, draw or read back.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// There is no usable driver.
    #[error("{0}")]
    Unavailable(
        /// What is missing and what to install.
        String,
    ),
    /// The frame contradicts itself. A view makes no such frame.
    #[error("the frame is invalid: {0}")]
    InvalidFrame(String),
    /// Something in the frame is more than the renderer or its device can take.
    #[error("{what} is {found}, and the limit is {limit}")]
    TooLarge {
        /// What is measured.
        what: &'static str,
        /// How much of it there is.
        found: u64,
        /// How much there may be.
        limit: u64,
    },
    /// There is no picture, since no frame was drawn or the last one failed.
    #[error("no frame has been drawn")]
    NothingDrawn,
    /// The renderer does not draw ids.
    #[error("this renderer does not draw ids")]
    NoIds,
    /// The ticket is not that of the renderer's latest request for ids.
    #[error("these ids were asked of another renderer, or a later request has replaced them")]
    Superseded,
    /// The device or the host is out of memory.
    #[error("the graphics device is out of memory")]
    OutOfMemory,
    /// The device was reset or removed. A new renderer can draw the same frame.
    #[error("the graphics device was lost")]
    DeviceLost,
    /// The driver refused something else.
    #[error("the graphics driver failed: {0}")]
    Driver(String),
}
