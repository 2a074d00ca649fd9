//! A minimal host: an application that has a Vulkan device and images for colour and depth already. Nothing here uses Pleach.

use std::error::Error;

use ash::prelude::VkResult;
use ash::vk::{self, AccessFlags2 as Access, ImageUsageFlags as Usage, PipelineStageFlags2 as Stage};
use pleach::ash;

/// The host keeps its images in this layout.
pub(crate) const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;
pub(crate) const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;

pub(crate) struct Host {
    pub(crate) device: ash::Device,
    pub(crate) physical_device: vk::PhysicalDevice,
    pub(crate) queue_family: u32,
    pub(crate) queue: vk::Queue,
    pub(crate) color: Attachment,
    pub(crate) depth: Attachment,
    size: vk::Extent2D,
    readback: vk::Buffer,
    readback_memory: vk::DeviceMemory,
    pool: vk::CommandPool,
}

pub(crate) struct Attachment {
    pub(crate) image: vk::Image,
    pub(crate) view: vk::ImageView,
    memory: vk::DeviceMemory,
    whole: vk::ImageSubresourceRange,
}

impl Host {
    /// # Safety
    /// The instance is for Vulkan 1.3 and outlives the host. The format has four bytes a pixel.
    pub(crate) unsafe fn new(
        instance: &ash::Instance,
        [width, height]: [u32; 2],
        format: vk::Format,
    ) -> Result<Self, Box<dyn Error>> {
        let size = vk::Extent2D { width, height };
        // SAFETY: each object is made from those before it, with what they require.
        unsafe {
            let physical_device =
                *instance.enumerate_physical_devices()?.first().ok_or("Vulkan has no device")?;
            let families = instance.get_physical_device_queue_family_properties(physical_device);
            let queue_family =
                families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS));
            let queue_family = queue_family.ok_or("the device has no graphics")? as u32;
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(queue_family)
                .queue_priorities(&[1.0])];
            let mut features =
                vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let device = instance.create_device(physical_device, &info, None)?;

            let types = instance.get_physical_device_memory_properties(physical_device).memory_types;
            let allocate = |needs: vk::MemoryRequirements, flags| {
                let fits = |&index: &u32| {
                    needs.memory_type_bits >> index & 1 == 1
                        && types[index as usize].property_flags.contains(flags)
                };
                let index = (0..32).find(fits).ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)?;
                device.allocate_memory(
                    &vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index),
                    None,
                )
            };
            let attachment = |format, aspect, usage| {
                let info = vk::ImageCreateInfo::default()
                    .image_type(vk::ImageType::TYPE_2D)
                    .format(format)
                    .extent(size.into());
                let info = info.mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1);
                let image = device.create_image(&info.usage(usage | Usage::TRANSFER_SRC), None)?;
                let memory =
                    allocate(device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::empty())?;
                device.bind_image_memory(image, memory, 0)?;
                let whole =
                    vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
                let info =
                    vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
                let view = device.create_image_view(&info.format(format).subresource_range(whole), None)?;
                VkResult::Ok(Attachment { image, view, memory, whole })
            };
            let color = attachment(format, vk::ImageAspectFlags::COLOR, Usage::COLOR_ATTACHMENT)?;
            let depth = attachment(
                DEPTH_FORMAT,
                vk::ImageAspectFlags::DEPTH,
                Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED,
            )?;
            let info = vk::BufferCreateInfo::default().size(u64::from(width * height * 4));
            let readback = device.create_buffer(&info.usage(vk::BufferUsageFlags::TRANSFER_DST), None)?;
            let mapped = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let readback_memory = allocate(device.get_buffer_memory_requirements(readback), mapped)?;
            device.bind_buffer_memory(readback, readback_memory, 0)?;
            let pool = device.create_command_pool(
                &vk::CommandPoolCreateInfo::default().queue_family_index(queue_family),
                None,
            )?;

            let queue = device.get_device_queue(queue_family, 0);
            let host = Self {
                device,
                physical_device,
                queue_family,
                queue,
                color,
                depth,
                size,
                readback,
                readback_memory,
                pool,
            };
            let barriers = [&host.color, &host.depth].map(|own| {
                let barrier =
                    vk::ImageMemoryBarrier2::default().image(own.image).subresource_range(own.whole);
                barrier
                    .new_layout(LAYOUT)
                    .dst_stage_mask(Stage::ALL_COMMANDS)
                    .dst_access_mask(Access::MEMORY_WRITE)
            });
            host.submit(|commands| {
                host.device.cmd_pipeline_barrier2(
                    commands,
                    &vk::DependencyInfo::default().image_memory_barriers(&barriers),
                )
            })?;
            Ok(host)
        }
    }

    /// Fills a rectangle at one depth. Its x and y count from the top left. This does not wait for the GPU.
    pub(crate) fn fill(
        &self,
        [x, y, width, height]: [u32; 4],
        [red, green, blue]: [f32; 3],
        depth: f32,
    ) -> VkResult<()> {
        let cleared = |own: &Attachment, value| {
            let info = vk::RenderingAttachmentInfo::default().image_view(own.view).image_layout(LAYOUT);
            info.load_op(vk::AttachmentLoadOp::CLEAR).clear_value(value)
        };
        let colors = [cleared(
            &self.color,
            vk::ClearValue { color: vk::ClearColorValue { float32: [red, green, blue, 1.0] } },
        )];
        let depth = cleared(
            &self.depth,
            vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } },
        );
        let area = vk::Rect2D {
            offset: vk::Offset2D { x: x as i32, y: y as i32 },
            extent: vk::Extent2D { width, height },
        };
        let info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        // SAFETY: the area lies in the image, which has this layout.
        self.submit(|commands| unsafe {
            self.device.cmd_begin_rendering(commands, &info);
            self.device.cmd_end_rendering(commands);
        })
    }

    /// The bytes of an image, row by row from the top.
    pub(crate) fn read(&self, from: &Attachment) -> VkResult<Vec<u8>> {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(from.whole.aspect_mask).layer_count(1);
        let regions =
            [vk::BufferImageCopy::default().image_subresource(layers).image_extent(self.size.into())];
        // SAFETY: the buffer holds the image, and is read once the queue is idle.
        unsafe {
            self.submit(|commands| {
                self.device.cmd_copy_image_to_buffer(commands, from.image, LAYOUT, self.readback, &regions)
            })?;
            self.device.queue_wait_idle(self.queue)?;
            let start =
                self.device.map_memory(self.readback_memory, 0, vk::WHOLE_SIZE, Default::default())?;
            let bytes =
                std::slice::from_raw_parts(start.cast(), (self.size.width * self.size.height * 4) as usize)
                    .to_vec();
            self.device.unmap_memory(self.readback_memory);
            Ok(bytes)
        }
    }

    /// Each submission ends in a barrier, which orders the host's own work.
    fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> VkResult<()> {
        let barrier = vk::MemoryBarrier2::default()
            .src_stage_mask(Stage::ALL_COMMANDS)
            .src_access_mask(Access::MEMORY_WRITE);
        let barriers = [barrier
            .dst_stage_mask(Stage::ALL_COMMANDS | Stage::HOST)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)];
        // SAFETY: the command buffer is new, and lives as long as its pool.
        unsafe {
            let one =
                vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
            let buffers = self.device.allocate_command_buffers(&one)?;
            self.device.begin_command_buffer(buffers[0], &Default::default())?;
            record(buffers[0]);
            self.device
                .cmd_pipeline_barrier2(buffers[0], &vk::DependencyInfo::default().memory_barriers(&barriers));
            self.device.end_command_buffer(buffers[0])?;
            self.device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&buffers)],
                vk::Fence::null(),
            )
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // SAFETY: the device is idle, and each object is destroyed once.
        unsafe {
            _ = self.device.device_wait_idle();
            self.device.destroy_command_pool(self.pool, None);
            for own in [&self.color, &self.depth] {
                self.device.destroy_image_view(own.view, None);
                self.device.destroy_image(own.image, None);
                self.device.free_memory(own.memory, None);
            }
            self.device.destroy_buffer(self.readback, None);
            self.device.free_memory(self.readback_memory, None);
            self.device.destroy_device(None);
        }
    }
}
