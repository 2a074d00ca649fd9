use std::ffi::c_char;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::prelude::VkResult;
use ash::vk;
use gpu_allocator::vulkan::{
    Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc,
};
use gpu_allocator::{AllocationSizes, MemoryLocation};
use pleach_frame::gpu::{DepthRange, Limits};
use pleach_frame::{RenderError, RendererInfo};

use crate::device::instance::{Adapter, Driver};
use crate::error::{failed, not_allocated};

/// A logical device and its memory.
pub(crate) struct Context {
    pub(crate) device: ash::Device,
    pub(crate) queue: vk::Queue,
    pub(crate) adapter: Adapter,
    allocator: ManuallyDrop<Mutex<Allocator>>,
    /// `None` if the device is a host's.
    driver: Option<Arc<Driver>>,
}

/// A handle that is destroyed when dropped.
pub(crate) struct Owned<T: Copy> {
    pub(crate) handle: T,
    destroy: Destroy<T>,
    context: Arc<Context>,
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>);

/// Memory that is freed when dropped.
pub(crate) struct Memory {
    pub(crate) allocation: Allocation,
    context: Arc<Context>,
}

impl Context {
    /// Makes a device of Pleach's own.
    pub(crate) fn new(
        driver: Arc<Driver>,
        adapter: Adapter,
        extensions: &[*const c_char],
    ) -> Result<Arc<Self>, RenderError> {
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family);
        let queues = [queue.queue_priorities(&[1.0])];
        let mut features =
            vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        let info =
            vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(extensions);
        // SAFETY: the adapter has version 1.3, of which both features are part. A failure leaves nothing on the device.
        unsafe {
            let offered = driver.instance.get_physical_device_features(adapter.handle);
            let wanted =
                vk::PhysicalDeviceFeatures { large_points: offered.large_points, ..Default::default() };
            let device = driver
                .instance
                .create_device(adapter.handle, &info.enabled_features(&wanted).push_next(&mut features), None)
                .map_err(failed)?;
            let queue = device.get_device_queue(adapter.queue_family, 0);
            let mut context = Self::on(&driver.instance, adapter, &device, queue)
                .inspect_err(|_| device.destroy_device(None))?;
            context.driver = Some(driver);
            Ok(Arc::new(context))
        }
    }

    /// Uses a device without owning it.
    pub(crate) fn on(
        instance: &ash::Instance,
        adapter: Adapter,
        device: &ash::Device,
        queue: vk::Queue,
    ) -> Result<Self, RenderError> {
        const MIB: u64 = 1 << 20;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device: adapter.handle,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(32 * MIB, 16 * MIB)
                .with_max_device_memblock_size(256 * MIB),
        });
        let allocator = ManuallyDrop::new(Mutex::new(allocator.map_err(not_allocated)?));
        Ok(Self { device: device.clone(), queue, adapter, allocator, driver: None })
    }

    pub(crate) fn info(&self) -> RendererInfo {
        let device = self.adapter.properties.device_name_as_c_str().unwrap_or_default();
        RendererInfo::new("Vulkan 1.3", device.to_string_lossy())
            .with_software(self.adapter.properties.device_type == vk::PhysicalDeviceType::CPU)
    }

    pub(crate) fn limits(&self) -> Limits {
        let limits = &self.adapter.properties.limits;
        Limits {
            picture_side: limits.max_framebuffer_width.min(limits.max_framebuffer_height),
            texture_side: limits.max_image_dimension2_d,
            uniform_alignment: limits.min_uniform_buffer_offset_alignment as usize,
            depth_range: DepthRange::ZeroToOne,
            counts_from_first_slot: true,
            is_software: self.info().is_software,
        }
    }

    /// # Safety
    /// The handle was just made on this device, and `destroy` is the function for its type.
    pub(crate) unsafe fn own<T: Copy>(
        self: &Arc<Self>,
        made: VkResult<T>,
        destroy: Destroy<T>,
    ) -> Result<Owned<T>, RenderError> {
        Ok(Owned { handle: made.map_err(failed)?, destroy, context: Arc::clone(self) })
    }

    /// `linear` is true for a buffer and false for an image.
    pub(crate) fn allocate(
        self: &Arc<Self>,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Memory, RenderError> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let request = AllocationCreateDesc { name: "", requirements, location, linear, allocation_scheme };
        let allocation = self.allocator().allocate(&request).map_err(not_allocated)?;
        Ok(Memory { allocation, context: Arc::clone(self) })
    }

    fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: every object held a reference to this, so only the allocator's blocks are left.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            if self.driver.is_some() {
                self.device.destroy_device(None);
            }
        }
    }
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the handle is this value's alone, and no submission that uses it is in flight.
        unsafe { (self.destroy)(&self.context.device, self.handle, None) }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let freed = self.context.allocator().free(std::mem::take(&mut self.allocation));
        debug_assert!(freed.is_ok(), "the allocator knows its own allocations");
    }
}
