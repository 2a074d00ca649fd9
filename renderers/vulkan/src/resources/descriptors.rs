use std::sync::Arc;

use ash::vk;
use pleach_frame::RenderError;

use crate::device::context::{Context, Owned};
use crate::error::render_error;

/// The binding and type of each descriptor of a set.
pub(crate) type Bindings = &'static [(u32, vk::DescriptorType)];

pub(crate) struct SetLayout {
    pub(crate) layout: Owned<vk::DescriptorSetLayout>,
    bindings: Bindings,
}

/// A set in a pool of its own, so that it can be dropped alone.
pub(crate) struct DescriptorSet {
    pub(crate) handle: vk::DescriptorSet,
    bindings: Bindings,
    _pool: Owned<vk::DescriptorPool>,
}

impl SetLayout {
    pub(crate) fn new(context: &Arc<Context>, bindings: Bindings) -> Result<Self, RenderError> {
        let described = Vec::from_iter(bindings.iter().map(|&(binding, kind)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT)
        }));
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&described);
        // SAFETY: a few descriptors are within every device's limits.
        let layout = unsafe {
            let created = context.device.create_descriptor_set_layout(&info, None);
            context.own(created, ash::Device::destroy_descriptor_set_layout)?
        };
        Ok(Self { layout, bindings })
    }
}

impl DescriptorSet {
    pub(crate) fn new(context: &Arc<Context>, layout: &SetLayout) -> Result<Self, RenderError> {
        let sizes = Vec::from_iter(
            layout.bindings.iter().map(|&(_, ty)| vk::DescriptorPoolSize { ty, descriptor_count: 1 }),
        );
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let device = &context.device;
        let layouts = [layout.layout.handle];
        // SAFETY: the pool is sized for exactly this set.
        unsafe {
            let pool = context
                .own(device.create_descriptor_pool(&info, None), ash::Device::destroy_descriptor_pool)?;
            let allocate_info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.handle).set_layouts(&layouts);
            let handle = device.allocate_descriptor_sets(&allocate_info).map_err(render_error)?[0];
            Ok(Self { handle, bindings: layout.bindings, _pool: pool })
        }
    }

    /// A write to one binding. The caller adds the buffer or image info.
    pub(crate) fn write<'a>(&self, binding: u32) -> vk::WriteDescriptorSet<'a> {
        let (_, kind) =
            self.bindings.iter().find(|(known, _)| *known == binding).expect("a binding of this set");
        vk::WriteDescriptorSet::default().dst_set(self.handle).dst_binding(binding).descriptor_type(*kind)
    }
}
