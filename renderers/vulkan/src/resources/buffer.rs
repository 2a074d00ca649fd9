use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use pleach_frame::RenderError;

use crate::device::context::{Context, Memory, Owned};
use crate::error::render_error;

pub(crate) struct Buffer {
    buffer: Owned<vk::Buffer>,
    memory: Memory,
    size: usize,
}

impl Buffer {
    pub(crate) fn new(
        context: &Arc<Context>,
        size: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self, RenderError> {
        let device = &context.device;
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // SAFETY: the memory is allocated to the new buffer's requirements.
        unsafe {
            let buffer = context.own(device.create_buffer(&info, None), ash::Device::destroy_buffer)?;
            let memory =
                context.allocate(device.get_buffer_memory_requirements(buffer.handle), location, true)?;
            let allocation = &memory.allocation;
            device
                .bind_buffer_memory(buffer.handle, allocation.memory(), allocation.offset())
                .map_err(render_error)?;
            Ok(Self { buffer, memory, size })
        }
    }

    pub(crate) fn handle(&self) -> vk::Buffer {
        self.buffer.handle
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    /// The contents of a buffer that is not `GpuOnly`. They are coherent.
    pub(crate) fn mapped(&mut self) -> &mut [u8] {
        &mut self.memory.allocation.mapped_slice_mut().expect("host-visible memory is mapped")[..self.size]
    }
}
