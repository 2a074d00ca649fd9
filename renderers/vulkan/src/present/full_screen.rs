use ash::vk;
use pleach_frame::Rect;

use crate::device::queue::Commands;
use crate::resources::image::{rect, viewport};

/// A rendering of one triangle over an area.
pub(super) struct FullScreenPass<'a> {
    /// Only its attachments count.
    pub(super) rendering: vk::RenderingInfo<'a>,
    pub(super) area: Rect,
    pub(super) pipeline: vk::Pipeline,
    pub(super) layout: vk::PipelineLayout,
    /// The one set that the pipeline reads, and its number.
    pub(super) descriptors: (u32, vk::DescriptorSet),
    /// With a test, depth is written too.
    pub(super) depth_test: Option<vk::CompareOp>,
}

impl FullScreenPass<'_> {
    /// # Safety
    /// The attachments are in their layouts and hold the area, the pipeline is made for them, and the set is written.
    pub(super) unsafe fn record(self, commands @ Commands { device, buffer }: Commands<'_>) {
        let Self { rendering, area, pipeline, layout, descriptors: (number, set), depth_test } = self;
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: the caller promises what the draw needs.
        unsafe {
            device.cmd_begin_rendering(buffer, &rendering.render_area(rect(area)).layer_count(1));
            device.cmd_bind_pipeline(buffer, graphics, pipeline);
            device.cmd_bind_descriptor_sets(buffer, graphics, layout, number, &[set], &[]);
            device.cmd_set_viewport(buffer, 0, &[viewport(area)]);
            device.cmd_set_scissor(buffer, 0, &[rect(area)]);
            commands.draw_full_screen(depth_test.unwrap_or(vk::CompareOp::ALWAYS), depth_test.is_some());
            device.cmd_end_rendering(buffer);
        }
    }
}
