use pleach::{Backend, RendererOptions};

#[derive(clap::Args)]
pub(crate) struct BackendChoice {
    /// What draws [default: one that works, on a GPU if possible]
    #[arg(long, ignore_case = true)]
    backend: Option<Name>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    Vulkan,
    Opengl,
}

impl BackendChoice {
    pub(crate) fn options(&self) -> RendererOptions {
        RendererOptions::default().with_backend(self.backend.map(|name| match name {
            Name::Vulkan => Backend::Vulkan,
            Name::Opengl => Backend::OpenGl,
        }))
    }
}
