//! How a backend is chosen and started, with or without a window.

use crate::error::RenderError;
use crate::options::{Backend, RendererOptions};

/// Starts the backend that the options ask for, or else the best. If none works, the error gives the cause for each.
///
/// Only one backend is alive at a time, since a window cannot have two.
pub fn start_best<T>(
    options: &RendererOptions,
    mut start: impl FnMut(Backend) -> Result<T, RenderError>,
    is_software: impl Fn(&mut T) -> bool,
) -> Result<(Backend, T), RenderError> {
    let mut chosen = options.backend;
    let mut causes = Vec::new();
    if chosen.is_none() {
        for backend in [Backend::Vulkan, Backend::OpenGl] {
            match start(backend) {
                Ok(mut started) => {
                    if !is_software(&mut started) {
                        return Ok((backend, started));
                    }
                    chosen.get_or_insert(backend);
                }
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

/// Refuses validation on a host's device, where Pleach's callback would replace the host's own.
pub fn require_no_validation(options: &RendererOptions) -> Result<(), RenderError> {
    if options.validation.is_some() {
        return Err(RenderError::Unavailable(
            "Only the host can turn on validation for its device or context.".into(),
        ));
    }
    Ok(())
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
