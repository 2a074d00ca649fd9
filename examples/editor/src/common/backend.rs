//! The argument that chooses Vulkan or OpenGL.

use pleach::{Backend, RendererOptions};

#[derive(clap::Args)]
pub(crate) struct BackendArguments {
    /// What draws [default: one that works, on a GPU if possible]
    #[arg(long, ignore_case = true)]
    backend: Option<BackendName>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BackendName {
    Vulkan,
    Opengl,
}

impl BackendArguments {
    pub(crate) fn options(&self) -> RendererOptions {
        RendererOptions::default().with_backend(self.backend.map(|name| match name {
            BackendName::Vulkan => Backend::Vulkan,
            BackendName::Opengl => Backend::OpenGl,
        }))
    }
}
