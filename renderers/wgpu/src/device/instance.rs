use pleach_frame::gpu::choose_device;
use pleach_frame::{Backend, RenderError, RendererOptions};
use wgpu::{Adapter, DeviceType, Instance};

use crate::error::unavailable;

pub(crate) fn create_instance() -> Instance {
    Instance::new(wgpu::InstanceDescriptor {
        // wgpu's own checks are always on. By default, a debug build would load the driver's slow layers too.
        flags: wgpu::InstanceFlags::empty().with_env(),
        backends: wgpu::Backends::PRIMARY.with_env(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    })
}

/// Of the devices that the options allow, a discrete GPU if there is one, and a software rasteriser last. The system's
/// own API comes before Vulkan.
pub(crate) fn best_adapter(
    instance: &Instance,
    options: &RendererOptions,
    is_suitable: impl Fn(&Adapter) -> bool,
) -> Result<Adapter, RenderError> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(is_suitable);
    adapters.sort_by_cached_key(|adapter| {
        let info = adapter.get_info();
        let rank = match info.device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::Cpu => 3,
            _ => 2,
        };
        (rank, info.backend == wgpu::Backend::Vulkan)
    });
    choose_device(
        options,
        Backend::Wgpu,
        adapters.into_iter().map(|adapter| (adapter.get_info().name, adapter)),
    )?
    .ok_or_else(|| unavailable("no driver has a suitable device"))
}
