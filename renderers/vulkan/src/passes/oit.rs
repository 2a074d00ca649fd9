use std::sync::Arc;

use ash::vk;
use pleach_frame::RenderError;
use pleach_frame::gpu::{Attachments, Plan};
use pleach_shaders::SUM_BINDINGS;

use crate::device::context::Context;
use crate::device::queue::Commands;
use crate::resources::attachment::ColorAttachment;
use crate::resources::descriptors::{DescriptorSet, SetLayout};
use crate::resources::image::{Role, formats_of};

/// What a weighted pass is summed up in, and the descriptor set that reads it.
pub(crate) struct Weights {
    pub(crate) descriptors: DescriptorSet,
    sums: [ColorAttachment; 2],
}

impl Weights {
    pub(crate) fn new(
        context: &Arc<Context>,
        plan: &Plan<'_>,
        layout: &SetLayout,
    ) -> Result<Self, RenderError> {
        let sum = |index: usize| {
            ColorAttachment::new(
                context,
                plan,
                formats_of(Attachments::Weights)[index],
                vk::ImageUsageFlags::SAMPLED,
            )
        };
        let sums = [sum(0)?, sum(1)?];
        let descriptors = DescriptorSet::new(context, layout)?;
        for (binding, sum) in SUM_BINDINGS.into_iter().zip(&sums) {
            let info = vk::DescriptorImageInfo::default().image_layout(Role::Sampled.layout());
            let info = [info.image_view(sum.result.view.handle)];
            // SAFETY: the set is new, and is dropped before the images.
            unsafe {
                context.device.update_descriptor_sets(&[descriptors.write(binding).image_info(&info)], &[])
            };
        }
        Ok(Self { descriptors, sums })
    }

    /// The attachments of a rendering that clears the sums and adds to them.
    pub(crate) fn begin<'a>(
        &self,
        commands: Commands<'_>,
        is_first: bool,
    ) -> [vk::RenderingAttachmentInfo<'a>; 2] {
        self.sums.each_ref().map(|sum| {
            sum.prepare(commands, if is_first { Role::Discarded } else { Role::Sampled });
            sum.info(Some([0.0, 0.0, 0.0, 1.0]), true)
        })
    }

    /// Lets the next draw read the sums.
    pub(crate) fn end(&self, commands: Commands<'_>) {
        self.sums
            .iter()
            .for_each(|sum| sum.result.change_role(commands, Role::ColorAttachment, Role::Sampled));
    }
}
