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
    /// The frame contradicts itself. A view never makes such a frame.
    #[error("the frame is invalid: {0}")]
    InvalidFrame(String),
    /// Something in the frame exceeds a limit of the renderer or its device.
    #[error("{what} is {found}, and the limit is {limit}")]
    TooLarge {
        /// The name of the quantity.
        what: &'static str,
        /// The quantity in the frame.
        found: u64,
        /// The largest quantity allowed.
        limit: u64,
    },
    /// There is no picture, since no frame was drawn or the last one failed.
    #[error("no frame has been drawn")]
    NothingDrawn,
    /// The renderer cannot draw an ID buffer.
    #[error("this renderer does not draw ids")]
    NoIds,
    /// The ticket is not that of the renderer's latest request for an ID buffer.
    #[error("these ids were asked of another renderer, or a later request has replaced them")]
    Superseded,
    /// Device memory or system memory has run out.
    #[error("the graphics device is out of memory")]
    OutOfMemory,
    /// The device was reset or removed. A new renderer can draw the same frame.
    #[error("the graphics device was lost")]
    DeviceLost,
    /// The driver reported another error.
    #[error("the graphics driver failed: {0}")]
    Driver(String),
}
