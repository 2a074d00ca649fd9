use std::fmt;
use std::time::Duration;

use pleach_geometry::Stamp;

use crate::error::RenderError;
use crate::frame::Frame;
use crate::image::Image;
use crate::tiles;

/// Draws frames. A renderer knows nothing of scenes, and keeps nothing that the next frame does not also hold.
pub trait Renderer {
    /// The graphics API and the device in use.
    fn info(&self) -> &RendererInfo;

    /// Draws a frame. The device may still be at work when this returns.
    ///
    /// Meshes, blocks and textures are uploaded when first drawn. They are freed soon after their last `Arc` is
    /// dropped, or to keep to the [memory budget](crate::RendererOptions::memory_budget).
    ///
    /// A frame that is [interactive](Frame::is_interactive) or [progressive](Frame::progression) may be left
    /// [unfinished](DrawStats::is_unfinished).
    fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError>;

    /// Waits until the last frame is drawn, so that it can be timed.
    fn wait(&mut self) -> Result<(), RenderError> {
        Ok(())
    }

    /// Waits for the last frame drawn, and reads it back.
    fn read_image(&mut self) -> Result<Image, RenderError>;

    /// Draws a frame until it is finished, and reads it back. A frame with a side of more than 4,096 pixels, or
    /// more than the device allows, is drawn in [tiles](Frame::tile). It may have 2³⁰ pixels.
    #[doc(alias("screenshot", "offscreen", "ToPixMap"))]
    fn render(&mut self, frame: &Frame) -> Result<Image, RenderError> {
        tiles::render(frame, |tile| {
            while self.draw(tile)?.is_unfinished {}
            self.read_image()
        })
    }

    /// Starts to draw a frame into an ID buffer, and returns a ticket for the result. The last picture stays as it is.
    ///
    /// Instances are numbered from 1, draw by draw and slot by slot. Each pixel gets the ID of the instance that covers
    /// its centre, or 0. Alpha tests and clip planes apply, and translucent draws count as opaque.
    ///
    /// The call does not wait for the last picture. It replaces any earlier request for an ID buffer, and may wait for
    /// that request.
    #[doc(alias("ID buffer", "GPU picking"))]
    fn draw_ids(&mut self, _frame: &Frame) -> Result<Stamp, RenderError> {
        Err(RenderError::NoIds)
    }

    /// Whether [`read_ids`](Self::read_ids) would return at once.
    fn ids_are_ready(&mut self, _ticket: Stamp) -> Result<bool, RenderError> {
        Err(RenderError::NoIds)
    }

    /// Waits for the ID buffer, and reads it back row by row from the top.
    fn read_ids(&mut self, _ticket: Stamp) -> Result<Vec<u32>, RenderError> {
        Err(RenderError::NoIds)
    }
}

/// The graphics API and the device of a [`Renderer`]. It is displayed as "Vulkan 1.3 on llvmpipe".
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct RendererInfo {
    /// The graphics API and the version of it that is in use.
    pub api: String,
    /// The device, as its driver names it.
    pub device: String,
    /// Whether the device is known to be a software rasteriser.
    pub is_software: bool,
}

/// Statistics of drawing one frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct DrawStats {
    /// Draw calls. A call that draws many merged draws counts once.
    pub draws: u64,
    /// Instances, summed over the draw calls.
    pub instances: u64,
    /// The triangles of those instances. The quads that make lines and points do not count.
    pub triangles: u64,
    /// The data that was uploaded for this frame. Its bytes include matrices and materials.
    pub uploaded: ResourceCounts,
    /// The data that the device holds afterwards, apart from the render target.
    pub resident: ResourceCounts,
    /// The size in bytes of the colour, depth and transparency buffers, before any padding or compression by the
    /// device.
    pub target_bytes: u64,
    /// Whether some of the frame is still to be drawn. Drawing it again adds more.
    pub is_unfinished: bool,
    /// Counts the renderer's calls of [`draw`](Renderer::draw), from 1.
    pub number: u64,
    /// The device's time for the latest call that it has finished, which is usually not this one. A software rasteriser
    /// has none, since the caller's own clock tells more.
    pub device_time: Option<DeviceTime>,
}

/// The time that a device has spent on one call of [`Renderer::draw`], without any waiting for the display.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DeviceTime {
    /// The [`number`](DrawStats::number) of the call.
    pub number: u64,
    /// The time.
    pub time: Duration,
}

/// Amounts of data on a device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct ResourceCounts {
    /// Meshes.
    pub meshes: u64,
    /// Blocks of instance transforms.
    pub blocks: u64,
    /// Textures.
    pub textures: u64,
    /// The total size in bytes.
    pub bytes: u64,
}

impl RendererInfo {
    /// Names a renderer by its API and its device.
    pub fn new(api: impl Into<String>, device: impl Into<String>) -> Self {
        Self { api: api.into(), device: device.into(), is_software: false }
    }

    /// Sets [`is_software`](Self::is_software).
    #[must_use]
    pub fn with_software(self, is_software: bool) -> Self {
        Self { is_software, ..self }
    }
}

impl fmt::Display for RendererInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.api, self.device)
    }
}

impl fmt::Debug for dyn Renderer + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Renderer").field(self.info()).finish()
    }
}
