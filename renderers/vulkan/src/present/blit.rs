use ash::vk;
use pleach_frame::gpu::Program;
use pleach_frame::{RenderError, Samples};
use pleach_geometry::{Sampler, Wrap};

use crate::device::queue::Queue;
use crate::present::full_screen::FullScreenPass;
use crate::present::host_image::HostImage;
use crate::resources::Resources;
use crate::resources::descriptors::DescriptorSet;
use crate::resources::image::{FIRST_COLOR_LEVEL, Image, ImageState};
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
        let pass = FullScreenPass {
            rendering: vk::RenderingInfo::default().color_attachments(&colors),
            area: destination.area,
            pipeline,
            layout: programs.layout.handle,
            descriptors: (TEXTURE_SET, self.descriptors.handle),
            depth_test: None,
        };

        self.queue.submit_with_semaphores(destination.wait, destination.signal, |commands| {
            samplers.write_descriptors(context, &self.descriptors, source, sampler)?;
            source.transition(commands, ImageState::CopySource, ImageState::Sampled);
            ImageState::External(before).transition(
                commands,
                destination.image,
                FIRST_COLOR_LEVEL,
                ImageState::ColorAttachment,
            );
            // SAFETY: the caller vouches for the image, and the pipeline is made for its format.
            unsafe { pass.record(commands) };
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
