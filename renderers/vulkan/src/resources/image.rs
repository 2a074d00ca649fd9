use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};
use gpu_allocator::MemoryLocation;
use pleach_frame::gpu::{Attachments, DepthTest};
use pleach_frame::{Rect, RenderError, Samples};
use pleach_geometry::glam::UVec2;

use crate::device::context::{Context, Memory, Owned};
use crate::device::queue::Commands;
use crate::error::render_error;

pub(crate) const COLOR_FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;
pub(crate) const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
pub(crate) const MASK_FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
pub(crate) const FIRST_COLOR_LEVEL: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

/// A 2D image with a view of all its levels.
pub(crate) struct Image {
    pub(crate) view: Owned<vk::ImageView>,
    pub(crate) image: Owned<vk::Image>,
    all_levels: vk::ImageSubresourceRange,
    _memory: Memory,
}

/// The use of an image between two barriers, which gives its layout, stages and accesses.
#[derive(Clone, Copy)]
pub(crate) enum ImageState {
    /// The contents do not matter, but an earlier submission may still use the image.
    Undefined,
    ColorAttachment,
    DepthAttachment,
    CopySource,
    CopyDestination,
    Sampled,
    /// Any use by a host or a window, in this layout.
    External(Layout),
}

impl Image {
    pub(crate) fn new(
        context: &Arc<Context>,
        size: UVec2,
        levels: u32,
        samples: Samples,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
    ) -> Result<Self, RenderError> {
        let all_levels = vk::ImageSubresourceRange::default()
            .aspect_mask(aspects_of(format))
            .level_count(levels)
            .layer_count(1);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent(size).into())
            .mip_levels(levels)
            .array_layers(1)
            .samples(sample_count(samples))
            .usage(usage);
        let view = vk::ImageViewCreateInfo::default().view_type(vk::ImageViewType::TYPE_2D).format(format);
        let device = &context.device;
        // SAFETY: the planner has checked the size, and the memory is allocated to the image's requirements.
        unsafe {
            let image = context.own(device.create_image(&info, None), ash::Device::destroy_image)?;
            let requirements = device.get_image_memory_requirements(image.handle);
            let memory = context.allocate(requirements, MemoryLocation::GpuOnly, false)?;
            let allocation = &memory.allocation;
            device
                .bind_image_memory(image.handle, allocation.memory(), allocation.offset())
                .map_err(render_error)?;
            let view =
                device.create_image_view(&view.image(image.handle).subresource_range(all_levels), None);
            Ok(Self {
                view: context.own(view, ash::Device::destroy_image_view)?,
                image,
                all_levels,
                _memory: memory,
            })
        }
    }

    pub(crate) fn transition(&self, commands: Commands<'_>, from: ImageState, to: ImageState) {
        from.transition(commands, self.image.handle, self.all_levels, to);
    }
}

impl ImageState {
    pub(crate) fn transition(
        self,
        commands: Commands<'_>,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        to: Self,
    ) {
        let (src_stage, src_access, old_layout) = self.scope();
        let (dst_stage, dst_access, new_layout) = to.scope();
        let barriers = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(src_stage)
            .src_access_mask(src_access)
            .old_layout(old_layout)
            .dst_stage_mask(dst_stage)
            .dst_access_mask(dst_access)
            .new_layout(new_layout)
            .image(image)
            .subresource_range(range)];
        commands.barrier(&vk::DependencyInfo::default().image_memory_barriers(&barriers));
    }

    pub(crate) fn layout(self) -> Layout {
        self.scope().2
    }

    fn scope(self) -> (Stage, Access, Layout) {
        match self {
            Self::Undefined => (Stage::ALL_COMMANDS, Access::MEMORY_WRITE, Layout::UNDEFINED),
            Self::ColorAttachment => (
                Stage::COLOR_ATTACHMENT_OUTPUT,
                Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE,
                Layout::COLOR_ATTACHMENT_OPTIMAL,
            ),
            Self::DepthAttachment => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
                Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            Self::External(layout) => {
                (Stage::ALL_COMMANDS, Access::MEMORY_READ | Access::MEMORY_WRITE, layout)
            }
            Self::CopySource => (Stage::COPY, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL),
            Self::CopyDestination => (Stage::COPY, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL),
            Self::Sampled => (
                Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER,
                Access::SHADER_READ,
                Layout::SHADER_READ_ONLY_OPTIMAL,
            ),
        }
    }
}

/// A copy between one whole level of a colour image and tightly packed bytes.
pub(crate) fn level_copy(level: u32, size: UVec2, buffer_offset: u64) -> vk::BufferImageCopy {
    let layers =
        vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
    vk::BufferImageCopy::default()
        .buffer_offset(buffer_offset)
        .image_subresource(layers.mip_level(level))
        .image_extent(extent(size).into())
}

pub(crate) fn color_formats(attachments: Attachments) -> &'static [vk::Format] {
    match attachments {
        Attachments::Color => &[COLOR_FORMAT],
        Attachments::Oit => &[vk::Format::R16G16B16A16_SFLOAT, vk::Format::R16_SFLOAT],
        Attachments::Mask => &[MASK_FORMAT],
        Attachments::IdBuffer => &[vk::Format::R32_UINT],
        Attachments::DepthOnly => &[],
    }
}

pub(crate) fn aspects_of(format: vk::Format) -> vk::ImageAspectFlags {
    use vk::{Format as F, ImageAspectFlags as Aspect};
    match format {
        F::D16_UNORM | F::X8_D24_UNORM_PACK32 | F::D32_SFLOAT => Aspect::DEPTH,
        F::D16_UNORM_S8_UINT | F::D24_UNORM_S8_UINT | F::D32_SFLOAT_S8_UINT => {
            Aspect::DEPTH | Aspect::STENCIL
        }
        _ => Aspect::COLOR,
    }
}

pub(crate) fn compare_op(test: DepthTest) -> vk::CompareOp {
    match test {
        DepthTest::GreaterOrEqual => vk::CompareOp::GREATER_OR_EQUAL,
        DepthTest::Less => vk::CompareOp::LESS,
        DepthTest::Always => vk::CompareOp::ALWAYS,
    }
}

pub(crate) fn extent(size: UVec2) -> vk::Extent2D {
    vk::Extent2D { width: size.x, height: size.y }
}

pub(crate) fn rect(Rect { origin, size }: Rect) -> vk::Rect2D {
    vk::Rect2D { offset: vk::Offset2D { x: origin.x as i32, y: origin.y as i32 }, extent: extent(size) }
}

pub(crate) fn viewport(Rect { origin, size }: Rect) -> vk::Viewport {
    let [x, y] = origin.as_vec2().into();
    let [width, height] = size.as_vec2().into();
    vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }
}

pub(crate) fn sample_count(samples: Samples) -> vk::SampleCountFlags {
    vk::SampleCountFlags::from_raw(samples.count())
}
