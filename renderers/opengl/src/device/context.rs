use std::ops::Deref;

use glow::HasContext;
use pleach_frame::gpu::{DepthRange, DeviceLimits, MAX_BUFFER_BYTES};
use pleach_frame::{RenderError, RendererInfo, RendererOptions};

#[cfg(not(target_family = "wasm"))]
use super::native::Platform;
#[cfg(target_family = "wasm")]
use super::webgl::Platform;

/// The functions of an OpenGL context, and what it offers beyond 3.3 or ES 3.0.
pub(crate) struct Context {
    functions: glow::Context,
    pub(crate) platform: Platform,
    pub(crate) is_es: bool,
    is_baseline: bool,
    uses_gpu_paths: bool,
}

impl Context {
    pub(crate) fn new((functions, platform): (glow::Context, Platform), options: &RendererOptions) -> Self {
        Self {
            is_es: functions.version().is_embedded,
            uses_gpu_paths: options.gpu_paths,
            is_baseline: options.baseline,
            functions,
            platform,
        }
    }

    /// Reversed depth gains precision only with a range from 0 to 1.
    pub(crate) fn depth_range(&self) -> DepthRange {
        if self.platform.has_clip_control() && !self.is_baseline {
            DepthRange::ZeroToOne
        } else {
            DepthRange::MinusOneToOne
        }
    }

    pub(crate) fn limits(&self) -> DeviceLimits {
        // SAFETY: each of these parameters is one integer.
        let get = |parameter| unsafe { self.get_parameter_i32(parameter) } as u32;
        let is_software = self.info().is_software;
        let is_like_gpu = !is_software || self.uses_gpu_paths;
        let has_multisampling = get(glow::MAX_SAMPLES) >= 4;
        DeviceLimits {
            max_target_side: get(glow::MAX_RENDERBUFFER_SIZE),
            max_texture_side: get(glow::MAX_TEXTURE_SIZE),
            uniform_alignment: get(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT) as usize,
            max_buffer_bytes: MAX_BUFFER_BYTES,
            depth_range: self.depth_range(),
            has_multisampling,
            has_float_targets: !self.is_es || self.es_draws_half_floats(has_multisampling),
            has_multi_draw: is_like_gpu && self.platform.multi_draw.is_some(),
            has_timer: is_like_gpu && !self.is_es,
            is_software,
        }
    }

    pub(crate) fn info(&self) -> RendererInfo {
        let version = self.version();
        let (major, minor) = if self.is_baseline {
            (3, if self.is_es { 0 } else { 3 })
        } else {
            (version.major, version.minor)
        };
        // SAFETY: the parameter is a string.
        let device = unsafe { self.get_parameter_string(self.platform.device_parameter(self)) };
        let is_software = ["llvmpipe", "softpipe", "SwiftShader", "Basic Render", "Software Renderer"]
            .iter()
            .any(|name| device.contains(name));
        RendererInfo::new(Platform::api_name(self.is_es, major, minor), device).with_software(is_software)
    }

    fn es_draws_half_floats(&self, with_four_samples: bool) -> bool {
        let extensions = ["EXT_color_buffer_float", "EXT_color_buffer_half_float"];
        let max_samples = |format| {
            let mut most = [0];
            // SAFETY: the format can be drawn into, and the driver is told the slice's length.
            unsafe {
                self.get_internal_format_i32_slice(glow::RENDERBUFFER, format, glow::SAMPLES, &mut most)
            };
            most[0]
        };
        self.supported_extensions().iter().any(|own| extensions.contains(&own.trim_start_matches("GL_")))
            && (!with_four_samples || max_samples(glow::RGBA16F).min(max_samples(glow::R16F)) >= 4)
    }

    /// Switches a capability that OpenGL ES lacks, since there it is always on.
    pub(crate) fn set_enabled_on_desktop(&self, capability: u32, is_on: bool) {
        if !self.is_es {
            self.set_enabled(capability, is_on);
        }
    }

    pub(crate) fn set_enabled(&self, capability: u32, is_on: bool) {
        // SAFETY: this is plain state.
        unsafe { if is_on { self.enable(capability) } else { self.disable(capability) } }
    }

    pub(crate) fn flush_and_check(&self) -> Result<(), RenderError> {
        // SAFETY: the call has no preconditions.
        unsafe { self.flush() };
        self.check()
    }

    /// Fails if a call has failed since the last check.
    pub(crate) fn check(&self) -> Result<(), RenderError> {
        self.platform.check(self)
    }
}

impl Deref for Context {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.functions
    }
}
