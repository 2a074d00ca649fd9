use ash::vk;
use pleach_frame::gpu::Program;
use pleach_frame::{RenderError, Samples};
use pleach_geometry::{Sampler, Wrap};

use crate::device::queue::{Commands, Queue};
use crate::present::host_image::HostImage;
use crate::resources::Resources;
use crate::resources::descriptors::DescriptorSet;
use crate::resources::image::{FIRST_COLOR_LEVEL, Image, ImageState, rect, viewport};
use crate::resources::program::{PipelineKey, TEXTURE_SET};

/// Draws finished pictures into the images of a host or a window. It has a command buffer of its own, so that it need
/// not wait for the picture.
pub(crate) struct Blitter {
    /// First, so that dropping waits for the device before it destroys anything else.
    pub(crate) queue: Queue,
    descriptors: DescriptorSet,
}

impl Blitter {
    pub(crate) fn new(Resources { context, programs, .. }: &Resources) -> Result<Self, RenderError> {
        Ok(Self {
            queue: Queue::new(context)?,
            descriptors: DescriptorSet::new(context, &programs.texture_layout)?,
        })
    }

    /// # Safety
    /// As for [`VulkanRenderer::show_in`](crate::VulkanRenderer::show_in).
    pub(crate) unsafe fn blit(
        &mut self,
        source: &Image,
        destination: &HostImage,
        Resources { samplers, programs, context, .. }: &mut Resources,
    ) -> Result<(), RenderError> {
        let [before, after] = destination.layouts;
        let mut sampler = Sampler::default();
        sampler.wrap = [Wrap::Clamp; 2];
        let program = Program::blit(false, !destination.is_srgb());
        let blend = before != vk::ImageLayout::UNDEFINED;
        let pipeline = programs.get(PipelineKey {
            program,
            blend,
            samples: Samples::One,
            external_format: Some(destination.format),
        })?;
        let colors = [vk::RenderingAttachmentInfo::default()
            .image_view(destination.view)
            .image_layout(ImageState::ColorAttachment.layout())];
        let rendering = vk::RenderingInfo::default()
            .render_area(rect(destination.area))
            .layer_count(1)
            .color_attachments(&colors);

        self.queue.submit_with_semaphores(destination.wait, destination.signal, |commands| {
            let Commands { device, buffer } = commands;
            let graphics = vk::PipelineBindPoint::GRAPHICS;
            samplers.write_descriptors(context, &self.descriptors, source, sampler)?;
            source.transition(commands, ImageState::CopySource, ImageState::Sampled);
            ImageState::External(before).transition(
                commands,
                destination.image,
                FIRST_COLOR_LEVEL,
                ImageState::ColorAttachment,
            );
            // SAFETY: the caller vouches for the image, and the pipeline is made for its format.
            unsafe {
                device.cmd_begin_rendering(buffer, &rendering);
                device.cmd_bind_pipeline(buffer, graphics, pipeline);
                device.cmd_bind_descriptor_sets(
                    buffer,
                    graphics,
                    programs.layout.handle,
                    TEXTURE_SET,
                    &[self.descriptors.handle],
                    &[],
                );
                device.cmd_set_viewport(buffer, 0, &[viewport(destination.area)]);
                device.cmd_set_scissor(buffer, 0, &[rect(destination.area)]);
                commands.draw_full_screen(vk::CompareOp::ALWAYS, false);
                device.cmd_end_rendering(buffer);
            }
            ImageState::ColorAttachment.transition(
                commands,
                destination.image,
                FIRST_COLOR_LEVEL,
                ImageState::External(after),
            );
            source.transition(commands, ImageState::Sampled, ImageState::CopySource);
            Ok(())
        })
    }
}
