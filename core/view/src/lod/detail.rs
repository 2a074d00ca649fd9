//! The level of detail settings of a view.

use std::time::Duration;

use crate::error::{ViewError, require};

/// The level of detail (LOD) settings: how much accuracy a view gives up for speed. Picks and measurements always use
/// the exact meshes.
///
/// While the view moves, it draws LOD meshes, and point impostors for parts that are smaller than the screen-space
/// error. Once the view rests, it draws an exact frame, or as near to that as the limits allow. In a close-up of a
/// solid with exact geometry, it draws a finer mesh than the document's.
///
/// ```
/// let thirty_a_second = pleach::Detail::default().with_frame_time(std::time::Duration::from_millis(30));
/// pleach::View::new([800, 600]).set_detail(thirty_a_second)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Detail {
    /// The screen-space error allowed while the view moves, in logical pixels. The default is 1, and with 0 every frame
    /// is exact.
    pub moving_error: f64,
    /// The frame budget: the time that a frame should take while anything changes. To keep to it, the view lets the
    /// error grow and leaves out multisampling. The view learns what frames take from
    /// [`note_drawn`](crate::View::note_drawn). The default is none.
    ///
    /// With a frame time, the view never waits for a mesh to be read: it shows what it has, and asks for frames as more
    /// arrives. Its frame at rest is [progressive](pleach_frame::Frame::progression).
    pub frame_time: Option<Duration>,
    /// With a frame time, about the longest that the frame at rest may take in all its parts. The default is 3 s.
    pub resting_time: Duration,
    /// Whether parts that large flat faces hide are left out. That changes no picture, and is on by default.
    pub occlusion_culling: bool,
}

impl Detail {
    /// Sets [`moving_error`](Self::moving_error).
    #[must_use]
    pub fn with_moving_error(self, pixels: f64) -> Self {
        Self { moving_error: pixels, ..self }
    }

    /// Sets [`frame_time`](Self::frame_time).
    #[must_use]
    pub fn with_frame_time(self, time: impl Into<Option<Duration>>) -> Self {
        Self { frame_time: time.into(), ..self }
    }

    /// Sets [`resting_time`](Self::resting_time).
    #[must_use]
    pub fn with_resting_time(self, time: Duration) -> Self {
        Self { resting_time: time, ..self }
    }

    /// Sets [`occlusion_culling`](Self::occlusion_culling).
    #[must_use]
    pub fn with_occlusion_culling(self, occlusion_culling: bool) -> Self {
        Self { occlusion_culling, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), ViewError> {
        require(
            (0.0..=64.0).contains(&self.moving_error),
            "a moving picture's error",
            "from 0 to 64 pixels",
        )?;
        require(self.frame_time != Some(Duration::ZERO), "a frame time", "more than zero")
    }
}

impl Default for Detail {
    fn default() -> Self {
        Self {
            moving_error: 1.0,
            frame_time: None,
            resting_time: Duration::from_secs(3),
            occlusion_culling: true,
        }
    }
}
