//! Renderers, and the frames that they draw.
//!
//! A [`Renderer`] draws a [`Frame`], and knows nothing of scenes. [`frame`](crate::frame) has the insides of a frame.

mod headless;

pub use headless::headless_renderer;
pub use pleach_frame::{
    Backend, DeviceTime, HostProjection, RenderError, RendererInfo, RendererOptions, ResourceCounts,
};
#[cfg(all(feature = "opengl-hosted", target_family = "wasm"))]
pub use pleach_opengl::WebGlRenderer;
#[cfg(feature = "vulkan")]
pub use pleach_vulkan::VulkanRenderer;
#[cfg(feature = "wgpu")]
pub use pleach_wgpu::WgpuRenderer;

#[doc(alias("SpotLight", "V3d_SpotLight", "SoSpotLight"))]
pub use pleach_frame::Beam;
#[doc(alias("V3d_DirectionalLight", "SoDirectionalLight"))]
pub use pleach_frame::DirectionalLight;
#[doc(alias("render statistics", "Graphic3d_FrameStats"))]
pub use pleach_frame::DrawStats;
#[doc(alias("draw list", "render list", "display list"))]
pub use pleach_frame::Frame;
#[doc(alias("screenshot", "bitmap", "Image_PixMap"))]
pub use pleach_frame::Image;
#[doc(alias("PointLight", "V3d_PositionalLight", "SoPointLight"))]
pub use pleach_frame::Lamp;
#[doc(alias("headlight", "light rig", "Graphic3d_LightSet"))]
pub use pleach_frame::Lighting;
#[doc(alias("WebGLRenderer", "Graphic3d_GraphicDriver", "SoGLRenderAction"))]
pub use pleach_frame::Renderer;
#[doc(alias("MSAA", "antialias", "multisampling"))]
pub use pleach_frame::Samples;
#[doc(alias = "debug output")]
pub use pleach_frame::ValidationLog;
#[cfg(all(feature = "opengl-hosted", not(target_family = "wasm")))]
#[doc(alias = "OpenGl_GraphicDriver")]
pub use pleach_opengl::OpenGlRenderer;
#[cfg(feature = "vulkan")]
#[doc(alias("swapchain image", "external image"))]
pub use pleach_vulkan::HostImage;
