//! The arguments that choose what draws.

use pleach::{Backend, RendererOptions};

#[derive(clap::Args)]
pub(crate) struct BackendArguments {
    /// What draws [default: one that works, on a GPU if possible]
    #[arg(long, ignore_case = true)]
    backend: Option<BackendName>,
    /// Draw on the GPU whose name has this in it [default: the fastest]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum BackendName {
    Vulkan,
    Opengl,
    OpenglEs,
    Wgpu,
}

impl BackendArguments {
    pub(crate) fn options(&self) -> RendererOptions {
        let mut options =
            RendererOptions::default().with_opengl_es(self.backend == Some(BackendName::OpenglEs));
        options.device = self.device.clone();
        options.with_backend(self.backend.map(|name| match name {
            BackendName::Vulkan => Backend::Vulkan,
            BackendName::Opengl | BackendName::OpenglEs => Backend::OpenGl,
            BackendName::Wgpu => Backend::Wgpu,
        }))
    }
}
