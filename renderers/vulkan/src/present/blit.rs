use ash::vk;
use pleach_frame::gpu::Program;
use pleach_frame::{RenderError, Samples};
use pleach_geometry::{Sampler, Wrap};

use crate::HostImage;
use crate::device::queue::{Commands, Queue};
use crate::passes::submission::Supplies;
use crate::resources::descriptors::DescriptorSet;
use crate::resources::image::{FIRST_COLOR_LEVEL, Image, Role, rect, viewport};
use crate::resources::program::{TEXTURE_SET, Variant};

/// Draws finished pictures into the images of a host or a window. It has a command buffer of its own, so that it need
/// not wait for the picture.
pub(crate) struct Copier {
    /// First, so that dropping waits for the device before it destroys anything else.
    pub(crate) queue: Queue,
    picture: DescriptorSet,
}

impl Copier {
    pub(crate) fn new(Supplies { context, programs, .. }: &Supplies) -> Result<Self, RenderError> {
        Ok(Self {
            queue: Queue::new(context)?,
            picture: DescriptorSet::new(context, &programs.texture_layout)?,
        })
    }

    /// # Safety
    /// As for [`VulkanRenderer::show_in`](crate::VulkanRenderer::show_in).
    pub(crate) unsafe fn show(
        &mut self,
        picture: &Image,
        into: &HostImage,
        Supplies { samplers, programs, context, .. }: &mut Supplies,
    ) -> Result<(), RenderError> {
        let [before, after] = into.layouts;
        let mut sampler = Sampler::default();
        let program = Program::copy(false, !into.encodes());
        let blend = before != vk::ImageLayout::UNDEFINED;
        let pipeline = programs.get(Variant {
            program,
            blend,
            samples: Samples::One,
            foreign_format: Some(into.format),
        })?;
        let colors = [vk::RenderingAttachmentInfo::default()
            .image_view(into.view)
            .image_layout(Role::ColorAttachment.layout())];
        let rendering = vk::RenderingInfo::default()
            .render_area(rect(into.area))
            .layer_count(1)
            .color_attachments(&colors);
        sampler.wrap = [Wrap::Clamp; 2];

        self.queue.submit_between(into.wait, into.signal, |commands| {
            let Commands { device, buffer } = commands;
            let graphics = vk::PipelineBindPoint::GRAPHICS;
            samplers.bind(context, &self.picture, picture, sampler)?;
            picture.change_role(commands, Role::CopySource, Role::Sampled);
            Role::Foreign(before).change(commands, into.image, FIRST_COLOR_LEVEL, Role::ColorAttachment);
            // SAFETY: the caller vouches for the image, and the pipeline is made for its format and reads no attributes.
            unsafe {
                device.cmd_begin_rendering(buffer, &rendering);
                device.cmd_bind_pipeline(buffer, graphics, pipeline);
                device.cmd_bind_descriptor_sets(
                    buffer,
                    graphics,
                    programs.layout.handle,
                    TEXTURE_SET,
                    &[self.picture.handle],
                    &[],
                );
                device.cmd_set_viewport(buffer, 0, &[viewport(into.area)]);
                device.cmd_set_scissor(buffer, 0, &[rect(into.area)]);
                device.cmd_set_cull_mode(buffer, vk::CullModeFlags::NONE);
                device.cmd_set_front_face(buffer, vk::FrontFace::CLOCKWISE);
                device.cmd_set_depth_write_enable(buffer, false);
                device.cmd_set_depth_compare_op(buffer, vk::CompareOp::ALWAYS);
                device.cmd_draw(buffer, 3, 1, 0, 0);
                device.cmd_end_rendering(buffer);
            }
            Role::ColorAttachment.change(commands, into.image, FIRST_COLOR_LEVEL, Role::Foreign(after));
            picture.change_role(commands, Role::Sampled, Role::CopySource);
            Ok(())
        })
    }
}
