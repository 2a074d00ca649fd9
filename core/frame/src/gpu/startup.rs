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
        for backend in Backend::BY_PREFERENCE {
            // On Linux, wgpu has only Vulkan's drivers, and would find the same software rasteriser again.
            if backend == Backend::Wgpu && chosen == Some(Backend::Vulkan) && cfg!(target_os = "linux") {
                continue;
            }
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

/// The first of some devices, with their names, that the options allow. `None` if there is no device at all.
pub fn choose_device<T>(
    options: &RendererOptions,
    backend: Backend,
    fastest_first: impl IntoIterator<Item = (String, T)>,
) -> Result<Option<T>, RenderError> {
    let wanted = options.device.as_deref().unwrap_or_default();
    let mut others = Vec::new();
    for (name, device) in fastest_first {
        if name.to_lowercase().contains(&wanted.to_lowercase()) {
            return Ok(Some(device));
        }
        others.push(name);
    }
    if others.is_empty() {
        return Ok(None);
    }
    let others = others.join("; ");
    Err(RenderError::Unavailable(format!("{backend} has no device named {wanted:?}. It has: {others}.")))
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

    #[test]
    fn a_gpu_comes_before_software_and_otherwise_the_first_that_works_wins() {
        let order @ [first, second, third] = Backend::BY_PREFERENCE;
        let software = Ok(true);
        let gpu = Ok(false);
        let missing = Err(not_built(first));
        for (asked, found, expected) in [
            (None, [&software, &gpu, &gpu], Some(second)),
            (None, [&missing, &software, &gpu], Some(third)),
            (None, [&software, &software, &software], Some(first)),
            (None, [&gpu, &gpu, &gpu], Some(first)),
            (None, [&missing, &software, &software], Some(second)),
            (None, [&missing, &missing, &missing], None),
            (Some(first), [&software, &gpu, &gpu], Some(first)),
            (Some(first), [&missing, &gpu, &gpu], None),
        ] {
            let options = RendererOptions::default().with_backend(asked);
            let start = |backend| found[order.iter().position(|&each| each == backend).unwrap()].clone();
            let started = start_best(&options, start, |is_software| *is_software);
            assert_eq!(started.ok().map(|(backend, _)| backend), expected);
        }
    }

    #[test]
    fn a_device_is_chosen_by_a_part_of_its_name() {
        let choose = |options| {
            choose_device(&options, Backend::Vulkan, [("Fast One".into(), 1), ("Slow One".into(), 2)])
        };
        assert_eq!(choose(RendererOptions::default()), Ok(Some(1)));
        assert_eq!(choose(RendererOptions::default().with_device("sLOW")), Ok(Some(2)));
        let error = choose(RendererOptions::default().with_device("other")).unwrap_err().to_string();
        assert_eq!(error, "Vulkan has no device named \"other\". It has: Fast One; Slow One.");
    }
}
