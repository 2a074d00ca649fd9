use ash::vk;
use gpu_allocator::MemoryLocation;
use pleach_frame::gpu::{DEPTH_UNIFORM_BYTES, DepthCopy, Program};
use pleach_frame::{Rect, RenderError, Samples};
use pleach_shaders::{DEPTH_SOURCE_BINDING, DEPTH_UNIFORM_BINDING};

use crate::device::queue::Queue;
use crate::passes::render_target::RenderTarget;
use crate::present::full_screen::FullScreenPass;
use crate::present::host_image::HostImage;
use crate::resources::Resources;
use crate::resources::buffer::Buffer;
use crate::resources::descriptors::DescriptorSet;
use crate::resources::image::{DEPTH_FORMAT, FIRST_COLOR_LEVEL, ImageState, aspects_of, compare_op};
use crate::resources::program::{DEPTH_SET, PipelineKey};

/// Copies depth between a render target and a host's image, in a submission of its own.
pub(crate) struct DepthCopier {
    /// First, so that dropping waits for the device before it destroys anything else.
    queue: Queue,
    descriptors: DescriptorSet,
    uniforms: Buffer,
}

impl DepthCopier {
    pub(crate) fn new(Resources { context, programs, .. }: &Resources) -> Result<Self, RenderError> {
        let usage = vk::BufferUsageFlags::UNIFORM_BUFFER;
        Ok(Self {
            queue: Queue::new(context)?,
            descriptors: DescriptorSet::new(context, &programs.depth_layout)?,
            uniforms: Buffer::new(context, DEPTH_UNIFORM_BYTES, usage, MemoryLocation::CpuToGpu)?,
        })
    }

    /// The copy from the host waits for the host's semaphore, and the copy back signals the other.
    ///
    /// # Safety
    /// As for [`VulkanRenderer::draw_with_depth`](crate::VulkanRenderer::draw_with_depth).
    pub(crate) unsafe fn copy(
        &mut self,
        copy: &DepthCopy,
        target: &RenderTarget,
        host: &HostImage,
        Resources { programs, .. }: &mut Resources,
    ) -> Result<(), RenderError> {
        use ImageState::{DepthAttachment, External, Sampled};
        let own = HostImage::new(
            target.depth.image.handle,
            target.depth.view.handle,
            DEPTH_FORMAT,
            Rect::of_size(target.spec.size),
        );
        let [source, destination] = if copy.is_to_host { [&own, host] } else { [host, &own] };
        let pipeline = programs.get(PipelineKey {
            program: Program::depth_copy(false, copy.is_to_host && target.spec.samples != Samples::One),
            blend: false,
            samples: if copy.is_to_host { Samples::One } else { target.spec.samples },
            external_format: Some(destination.format),
        })?;
        let images =
            [vk::DescriptorImageInfo::default().image_view(source.view).image_layout(Sampled.layout())];
        let buffers =
            [vk::DescriptorBufferInfo::default().buffer(self.uniforms.handle()).range(vk::WHOLE_SIZE)];
        let writes = [
            self.descriptors.write(DEPTH_SOURCE_BINDING).image_info(&images),
            self.descriptors.write(DEPTH_UNIFORM_BINDING).buffer_info(&buffers),
        ];
        let depth = vk::RenderingAttachmentInfo::default()
            .image_view(destination.view)
            .image_layout(DepthAttachment.layout());
        let pass = FullScreenPass {
            rendering: vk::RenderingInfo::default().depth_attachment(&depth),
            area: destination.area,
            pipeline,
            layout: programs.layout.handle,
            descriptors: (DEPTH_SET, self.descriptors.handle),
            depth_test: Some(compare_op(copy.depth_test)),
        };
        let host_range = FIRST_COLOR_LEVEL.aspect_mask(aspects_of(host.format));
        // Between the two copies, the host's image keeps its first layout.
        let [before, after] = [host.layouts[0], host.layouts[usize::from(copy.is_to_host)]].map(External);
        let [host_state, own_state] =
            if copy.is_to_host { [DepthAttachment, Sampled] } else { [Sampled, DepthAttachment] };

        let (wait, signal) = if copy.is_to_host { (None, host.signal) } else { (host.wait, None) };
        self.queue.submit_with_semaphores(wait, signal, |commands| {
            self.uniforms.mapped().copy_from_slice(&copy.uniforms(source.area));
            before.transition(commands, host.image, host_range, host_state);
            target.depth.transition(commands, DepthAttachment, own_state);
            // SAFETY: the caller vouches for the image, the pipeline is made for its format, and the set's last
            // submission is done.
            unsafe {
                commands.device.update_descriptor_sets(&writes, &[]);
                pass.record(commands);
            }
            target.depth.transition(commands, own_state, DepthAttachment);
            host_state.transition(commands, host.image, host_range, after);
            Ok(())
        })
    }
}
