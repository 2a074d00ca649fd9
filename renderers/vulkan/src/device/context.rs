use std::ffi::{CStr, c_char};
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::prelude::VkResult;
use ash::vk;
use gpu_allocator::vulkan::{
    Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc,
};
use gpu_allocator::{AllocationSizes, MemoryLocation};
use pleach_frame::gpu::{DepthRange, DeviceLimits, MAX_BUFFER_BYTES};
use pleach_frame::{RenderError, RendererInfo, RendererOptions};

use crate::device::instance::{Adapter, Instance};
use crate::error::{allocation_error, render_error};

/// A logical device and its memory.
pub(crate) struct Context {
    pub(crate) device: ash::Device,
    pub(crate) queue: vk::Queue,
    pub(crate) adapter: Adapter,
    /// Whether the feature `multiDrawIndirect` is known to be on.
    has_multi_draw: bool,
    allocator: ManuallyDrop<Mutex<Allocator>>,
    /// `None` if the device is a host's, which Pleach must not destroy.
    instance: Option<Arc<Instance>>,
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
        instance: Arc<Instance>,
        adapter: Adapter,
        extensions: &[*const c_char],
    ) -> Result<Arc<Self>, RenderError> {
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family);
        let queues = [queue.queue_priorities(&[1.0])];
        let mut features =
            vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        let mut extensions = extensions.to_vec();
        extensions.extend(instance.portability_extension(&adapter).map(CStr::as_ptr));
        let info =
            vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        // SAFETY: the adapter has version 1.3, of which both features are part. A failure leaves nothing on the device.
        unsafe {
            let supported = instance.handle.get_physical_device_features(adapter.handle);
            let enabled = vk::PhysicalDeviceFeatures {
                large_points: supported.large_points,
                multi_draw_indirect: supported.multi_draw_indirect,
                ..Default::default()
            };
            let device = instance
                .handle
                .create_device(
                    adapter.handle,
                    &info.enabled_features(&enabled).push_next(&mut features),
                    None,
                )
                .map_err(render_error)?;
            let queue = device.get_device_queue(adapter.queue_family, 0);
            let mut context = Self::on_device(&instance.handle, adapter, &device, queue)
                .inspect_err(|_| device.destroy_device(None))?;
            context.has_multi_draw = enabled.multi_draw_indirect == vk::TRUE;
            context.instance = Some(instance);
            Ok(Arc::new(context))
        }
    }

    /// Uses a device without owning it.
    pub(crate) fn on_device(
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
        let allocator = ManuallyDrop::new(Mutex::new(allocator.map_err(allocation_error)?));
        Ok(Self { device: device.clone(), queue, adapter, has_multi_draw: false, allocator, instance: None })
    }

    pub(crate) fn info(&self) -> RendererInfo {
        RendererInfo::new("Vulkan 1.3", self.adapter.name())
            .with_software(self.adapter.properties.device_type == vk::PhysicalDeviceType::CPU)
    }

    pub(crate) fn limits(&self, options: &RendererOptions) -> DeviceLimits {
        let is_software = self.info().is_software;
        let is_like_gpu = !is_software || options.gpu_paths;
        let limits = &self.adapter.properties.limits;
        DeviceLimits {
            max_target_side: limits.max_framebuffer_width.min(limits.max_framebuffer_height),
            max_texture_side: limits.max_image_dimension2_d,
            uniform_alignment: limits.min_uniform_buffer_offset_alignment as usize,
            max_buffer_bytes: MAX_BUFFER_BYTES,
            depth_range: DepthRange::ZeroToOne,
            has_multisampling: true,
            has_float_targets: true,
            has_multi_draw: is_like_gpu && self.has_multi_draw && !options.baseline,
            has_timer: is_like_gpu && limits.timestamp_compute_and_graphics == vk::TRUE,
            is_software,
        }
    }

    /// # Safety
    /// The handle was just made on this device, and `destroy` is the function for its type.
    pub(crate) unsafe fn own<T: Copy>(
        self: &Arc<Self>,
        created: VkResult<T>,
        destroy: Destroy<T>,
    ) -> Result<Owned<T>, RenderError> {
        Ok(Owned { handle: created.map_err(render_error)?, destroy, context: Arc::clone(self) })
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
        let allocation = self.allocator().allocate(&request).map_err(allocation_error)?;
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
            if self.instance.is_some() {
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
