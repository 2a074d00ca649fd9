use std::ffi::{CStr, c_char};

use ash::khr::{portability_enumeration, portability_subset};
use ash::vk;
use pleach_frame::gpu::choose_device;
use pleach_frame::{Backend, RenderError, RendererOptions};

use crate::device::debug::{self, Messenger};
use crate::error::{render_error, unavailable};

/// A Vulkan instance, and the loader that it came from.
pub(crate) struct Instance {
    pub(crate) handle: ash::Instance,
    messenger: Option<Messenger>,
    /// Keeps the library loaded.
    pub(crate) entry: ash::Entry,
}

/// A physical device that can draw frames.
#[derive(Clone, Copy)]
pub(crate) struct Adapter {
    pub(crate) handle: vk::PhysicalDevice,
    pub(crate) properties: vk::PhysicalDeviceProperties,
    pub(crate) queue_family: u32,
}

impl Instance {
    pub(crate) fn load(options: &RendererOptions, extensions: &[*const c_char]) -> Result<Self, RenderError> {
        // SAFETY: the system's Vulkan loader is trusted, and `entry` outlives all that is made from it.
        let entry = unsafe {
            // macOS does not search the folders in which the Vulkan SDK and Homebrew put the loader.
            let paths = ["/usr/local/lib/libvulkan.dylib", "/opt/homebrew/lib/libvulkan.dylib"];
            let mut paths = paths.into_iter().filter(|_| cfg!(target_os = "macos"));
            ash::Entry::load()
                .or_else(|error| paths.find_map(|path| ash::Entry::load_from(path).ok()).ok_or(error))
        };
        let entry = entry.map_err(unavailable)?;
        let application =
            vk::ApplicationInfo::default().engine_name(c"Pleach").api_version(vk::API_VERSION_1_3);
        let layers = [debug::LAYER.as_ptr()];
        let mut extensions = extensions.to_vec();
        let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&debug::FEATURES);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if options.validation.is_some() {
            debug::require_layer(&entry)?;
            extensions.extend(debug::EXTENSIONS.map(CStr::as_ptr));
            info = info.enabled_layer_names(&layers).push_next(&mut features);
        }
        // The loader hides a driver such as MoltenVK from those who do not ask for it.
        // SAFETY: the call only asks.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) };
        if has_extension(offered, portability_enumeration::NAME) {
            extensions.push(portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        let info = info.enabled_extension_names(&extensions);
        // SAFETY: all that `info` points to is alive.
        let handle = unsafe { entry.create_instance(&info, None) }
            .map_err(|result| unavailable(format_args!("no driver answers ({result:?})")))?;

        let mut instance = Self { handle, messenger: None, entry };
        if let Some(log) = &options.validation {
            // SAFETY: the extensions were enabled above, and `drop` destroys the messenger first.
            instance.messenger = Some(unsafe { Messenger::new(&instance.entry, &instance.handle, log) }?);
        }
        Ok(instance)
    }

    /// The extension that a device of a portability driver must be made with.
    pub(crate) fn portability_extension(&self, adapter: &Adapter) -> Option<&'static CStr> {
        // SAFETY: the adapter is from this instance.
        let offered = unsafe { self.handle.enumerate_device_extension_properties(adapter.handle) };
        has_extension(offered, portability_subset::NAME).then_some(portability_subset::NAME)
    }

    /// Of the devices that the options allow, a discrete GPU if there is one, and a software rasteriser last.
    /// `is_suitable` is asked about each queue family.
    pub(crate) fn best_adapter(
        &self,
        options: &RendererOptions,
        is_suitable: impl Fn(vk::PhysicalDevice, u32) -> bool,
    ) -> Result<Adapter, RenderError> {
        let rank = |adapter: &Adapter| match adapter.properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
            vk::PhysicalDeviceType::CPU => 3,
            _ => 2,
        };
        // SAFETY: the instance is alive.
        let handles = match unsafe { self.handle.enumerate_physical_devices() } {
            // The loader's way to say that no driver found a device.
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            result => result.map_err(render_error)?,
        };
        let mut adapters =
            Vec::from_iter(handles.into_iter().filter_map(|handle| self.adapter(handle, &is_suitable)));
        adapters.sort_by_key(rank);
        choose_device(
            options,
            Backend::Vulkan,
            adapters.into_iter().map(|adapter| (adapter.name(), adapter)),
        )?
        .ok_or_else(|| unavailable("no suitable device has version 1.3"))
    }

    fn adapter(
        &self,
        handle: vk::PhysicalDevice,
        is_suitable: impl Fn(vk::PhysicalDevice, u32) -> bool,
    ) -> Option<Adapter> {
        // SAFETY: the handle is from this instance.
        let properties = unsafe { self.handle.get_physical_device_properties(handle) };
        // SAFETY: the same.
        let families = unsafe { self.handle.get_physical_device_queue_family_properties(handle) };
        let (queue_family, _) = (0..).zip(families).find(|(index, family)| {
            family.queue_flags.contains(vk::QueueFlags::GRAPHICS) && is_suitable(handle, *index)
        })?;
        if properties.api_version < vk::API_VERSION_1_3 {
            return None;
        }
        Some(Adapter { handle, properties, queue_family })
    }
}

impl Adapter {
    pub(crate) fn name(&self) -> String {
        self.properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
    }
}

fn has_extension(offered: ash::prelude::VkResult<Vec<vk::ExtensionProperties>>, name: &CStr) -> bool {
    offered.iter().flatten().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

impl Drop for Instance {
    fn drop(&mut self) {
        self.messenger = None;
        // SAFETY: each device and surface keeps this alive, so they are gone.
        unsafe { self.handle.destroy_instance(None) }
    }
}
