use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A graphics API that Pleach can draw with. Each needs the feature of its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Vulkan 1.3.
    Vulkan,
    /// OpenGL 3.3 core or OpenGL ES 3.0, or later.
    OpenGl,
    /// wgpu, on Direct3D 12, Metal or Vulkan.
    Wgpu,
}

impl Backend {
    /// All backends, from the one that is tried first on this system.
    pub(crate) const BY_PREFERENCE: [Self; 3] = if cfg!(target_vendor = "apple") {
        [Self::Wgpu, Self::Vulkan, Self::OpenGl]
    } else {
        [Self::Vulkan, Self::OpenGl, Self::Wgpu]
    };
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Vulkan => "Vulkan",
            Self::OpenGl => "OpenGL",
            Self::Wgpu => "wgpu",
        })
    }
}

/// How a backend starts.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct RendererOptions {
    /// The backend to start, where there is a choice. By default a GPU comes before a software rasteriser, and then
    /// the order is Vulkan, OpenGL, wgpu. On macOS, wgpu is first.
    pub backend: Option<Backend>,
    /// A part of the [name](crate::RendererInfo::device) of the device to use, in any case, such as "nvidia". By default
    /// the fastest device is used. If no name matches, the error lists the devices.
    #[doc(alias("GPU", "adapter"))]
    pub device: Option<String>,
    /// Whether a context that Pleach makes is OpenGL ES. By default it is so only where desktop OpenGL is missing.
    pub opengl_es: bool,
    /// Turns on Vulkan's validation layer, with synchronisation checks, or OpenGL's debug output. Validation is slow,
    /// and a backend that cannot validate does not start. No backend can validate on a host's device or in a host's
    /// context. wgpu always validates, and its messages come as errors too.
    pub validation: Option<ValidationLog>,
    /// The bytes of meshes, transforms and textures that the device keeps, or `None` for 1 GiB. Past the budget, what
    /// was drawn longest ago is freed. A frame that needs more is still drawn whole, with uploads in between.
    pub memory_budget: Option<u64>,
    /// Uses only what the oldest supported version of the API has, whatever the driver offers.
    #[doc(hidden)]
    pub baseline: bool,
    /// Uses indirect draws and timestamps on a software rasteriser too, as a GPU does.
    #[doc(hidden)]
    pub gpu_paths: bool,
}

impl RendererOptions {
    /// Sets [`backend`](Self::backend).
    #[must_use]
    pub fn with_backend(self, backend: impl Into<Option<Backend>>) -> Self {
        Self { backend: backend.into(), ..self }
    }

    /// Sets [`device`](Self::device).
    #[must_use]
    pub fn with_device(self, name: impl Into<String>) -> Self {
        Self { device: Some(name.into()), ..self }
    }

    /// Sets [`opengl_es`](Self::opengl_es).
    #[must_use]
    pub fn with_opengl_es(self, opengl_es: bool) -> Self {
        Self { opengl_es, ..self }
    }

    /// Sets [`validation`](Self::validation).
    #[must_use]
    pub fn with_validation(self, log: &ValidationLog) -> Self {
        Self { validation: Some(log.clone()), ..self }
    }

    /// Sets [`memory_budget`](Self::memory_budget).
    #[must_use]
    pub fn with_memory_budget(self, bytes: u64) -> Self {
        Self { memory_budget: Some(bytes), ..self }
    }

    /// Sets [`baseline`](Self::baseline).
    #[must_use]
    #[doc(hidden)]
    pub fn with_baseline(self, baseline: bool) -> Self {
        Self { baseline, ..self }
    }
}

/// Collects a driver's validation messages. Clones share the list, so it can be read after the renderer is dropped.
#[derive(Debug, Clone, Default)]
pub struct ValidationLog(Arc<Mutex<Vec<String>>>);

impl ValidationLog {
    /// Adds a message.
    pub fn push(&self, message: impl Into<String>) {
        self.messages().push(message.into());
    }

    /// Removes and returns the messages so far.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.messages())
    }

    fn messages(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
