//! How a backend is chosen and started, with or without a window.

use pleach_geometry::glam::UVec2;

use crate::{Backend, RenderError, Renderer, RendererOptions};

/// A renderer that is tied to a window.
pub trait Presenter {
    /// What draws the pictures.
    fn renderer(&mut self) -> &mut dyn Renderer;

    /// Stretches the last picture over the window, which has this size and some pixels.
    fn present(&mut self, size: UVec2, vsync: bool) -> Result<(), RenderError>;
}

/// Starts the backend that the options ask for, or else the best. If none works, the error gives the cause for each.
///
/// Only one exists at a time, since a window cannot have two.
pub fn start_best<T>(
    options: &RendererOptions,
    mut start: impl FnMut(Backend) -> Result<T, RenderError>,
    is_software: impl Fn(&mut T) -> bool,
) -> Result<(Backend, T), RenderError> {
    let mut chosen = options.backend;
    let mut causes = Vec::new();
    if chosen.is_none() {
        for backend in [Backend::Vulkan, Backend::OpenGl] {
            match start(backend).map(|mut started| (is_software(&mut started), started)) {
                Ok((false, started)) => return Ok((backend, started)),
                Ok((true, _)) => _ = chosen.get_or_insert(backend),
                Err(error) => causes.push(error.to_string()),
            }
        }
    }
    let backend = chosen.ok_or_else(|| RenderError::Unavailable(causes.join("\n")))?;
    Ok((backend, start(backend)?))
}

/// The error for a backend whose feature is off.
pub fn not_built(backend: Backend) -> RenderError {
    let feature = backend.to_string().to_lowercase();
    RenderError::Unavailable(format!("Pleach was built without its `{feature}` feature."))
}

/// A host has set up its own validation, and ours would replace it.
pub fn require_no_validation(options: &RendererOptions) -> Result<(), RenderError> {
    let refusal =
        || RenderError::Unavailable("Only the host can turn on validation for its device or context.".into());
    options.validation.as_ref().map_or(Ok(()), |_| Err(refusal()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Backend::{OpenGl, Vulkan};

    #[test]
    fn a_gpu_comes_before_software_and_otherwise_the_first_that_works_wins() {
        let software = Ok(true);
        let gpu = Ok(false);
        let missing = Err(not_built(Vulkan));
        for (asked, found, expected) in [
            (None, [&software, &gpu], Some(OpenGl)),
            (None, [&software, &software], Some(Vulkan)),
            (None, [&gpu, &gpu], Some(Vulkan)),
            (None, [&missing, &software], Some(OpenGl)),
            (None, [&missing, &missing], None),
            (Some(Vulkan), [&software, &gpu], Some(Vulkan)),
            (Some(Vulkan), [&missing, &gpu], None),
        ] {
            let options = RendererOptions::default().with_backend(asked);
            let started =
                start_best(&options, |backend| found[backend as usize].clone(), |is_software| *is_software);
            assert_eq!(started.ok().map(|(backend, _)| backend), expected);
        }
    }
}
