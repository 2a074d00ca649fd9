use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::prelude::VkResult;
use ash::vk;
use gpu_allocator::vulkan::{
    Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc,
};
use gpu_allocator::{AllocationSizes, MemoryLocation};
use pleach_frame::gpu::{DepthRange, Limits};
use pleach_frame::{RenderError, RendererInfo, RendererOptions};

use crate::driver::{Adapter, Driver};
use crate::error::{failed, not_allocated};

/// A logical device and its memory.
pub(crate) struct Context {
    pub(crate) device: ash::Device,
    pub(crate) adapter: Adapter,
    allocator: ManuallyDrop<Mutex<Allocator>>,
    _driver: Driver,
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
    pub(crate) fn headless(options: &RendererOptions) -> Result<Arc<Self>, RenderError> {
        const MIB: u64 = 1 << 20;
        let driver = Driver::load(options)?;
        let adapter = driver.best_adapter()?;
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family);
        let queues = [queue.queue_priorities(&[1.0])];
        let mut features =
            vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
        // SAFETY: the adapter has version 1.3, of which both features are part.
        let device = unsafe { driver.instance.create_device(adapter.handle, &info, None) }.map_err(failed)?;

        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: driver.instance.clone(),
            device: device.clone(),
            physical_device: adapter.handle,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(32 * MIB, 16 * MIB)
                .with_max_device_memblock_size(256 * MIB),
        });
        // SAFETY: nothing has been made from the device.
        let allocator =
            allocator.inspect_err(|_| unsafe { device.destroy_device(None) }).map_err(not_allocated)?;
        Ok(Arc::new(Self {
            device,
            adapter,
            allocator: ManuallyDrop::new(Mutex::new(allocator)),
            _driver: driver,
        }))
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
            self.device.destroy_device(None);
        }
    }
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the handle is this value's alone, and nothing is in flight.
        unsafe { (self.destroy)(&self.context.device, self.handle, None) }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let freed = self.context.allocator().free(std::mem::take(&mut self.allocation));
        debug_assert!(freed.is_ok(), "the allocator knows its own allocations");
    }
}
