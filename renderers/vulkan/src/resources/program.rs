use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use ash::vk::{self, DescriptorType, DynamicState};
use pleach_frame::gpu::{Attachments, Program, ProgramKind};
use pleach_frame::{RenderError, Samples};
use pleach_shaders::{
    ARENA_BINDING, DEPTH_SOURCE_BINDING, DEPTH_UNIFORM_BINDING, DRAW_BINDING, PASS_BINDING, SAMPLER_BINDING,
    SOURCE_BINDINGS, Shader, TEXTURE_BINDING,
};

use crate::device::context::{Context, Owned};
use crate::resources::descriptors::{Bindings, SetLayout};
use crate::resources::image::{DEPTH_FORMAT, color_formats, sample_count};

pub(crate) const UNIFORM_SET: u32 = 0;
pub(crate) const TEXTURE_SET: u32 = 1;
pub(crate) const SOURCE_SET: u32 = 2;
pub(crate) const DEPTH_SET: u32 = 3;

const UNIFORM_BINDINGS: Bindings = &[
    (PASS_BINDING, DescriptorType::UNIFORM_BUFFER_DYNAMIC),
    (DRAW_BINDING, DescriptorType::UNIFORM_BUFFER_DYNAMIC),
    (ARENA_BINDING, DescriptorType::SAMPLED_IMAGE),
];
const TEXTURE_BINDINGS: Bindings =
    &[(TEXTURE_BINDING, DescriptorType::SAMPLED_IMAGE), (SAMPLER_BINDING, DescriptorType::SAMPLER)];
const SOURCE_IMAGES: Bindings = &[
    (SOURCE_BINDINGS[0], DescriptorType::SAMPLED_IMAGE),
    (SOURCE_BINDINGS[1], DescriptorType::SAMPLED_IMAGE),
];
const DEPTH_BINDINGS: Bindings = &[
    (DEPTH_SOURCE_BINDING, DescriptorType::SAMPLED_IMAGE),
    (DEPTH_UNIFORM_BINDING, DescriptorType::UNIFORM_BUFFER),
];

/// The pipelines, which are made on first use and share one layout.
pub(crate) struct ProgramCache {
    pipelines: HashMap<PipelineKey, Owned<vk::Pipeline>>,
    pub(crate) layout: Owned<vk::PipelineLayout>,
    pub(crate) uniform_layout: SetLayout,
    pub(crate) texture_layout: SetLayout,
    pub(crate) source_layout: SetLayout,
    pub(crate) depth_layout: SetLayout,
    context: Arc<Context>,
}

/// Identifies a pipeline by the state that is not dynamic in Vulkan 1.3.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    pub(crate) program: Program,
    pub(crate) blend: bool,
    pub(crate) samples: Samples,
    /// The format of a host's, a window's or a filter's image, which is then the only attachment.
    pub(crate) external_format: Option<vk::Format>,
}

impl ProgramCache {
    pub(crate) fn new(context: &Arc<Context>) -> Result<Self, RenderError> {
        let uniform_layout = SetLayout::new(context, UNIFORM_BINDINGS)?;
        let texture_layout = SetLayout::new(context, TEXTURE_BINDINGS)?;
        let source_layout = SetLayout::new(context, SOURCE_IMAGES)?;
        let depth_layout = SetLayout::new(context, DEPTH_BINDINGS)?;
        let sets =
            [&uniform_layout, &texture_layout, &source_layout, &depth_layout].map(|set| set.layout.handle);
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        // SAFETY: the set layouts are alive.
        let layout = unsafe {
            context.own(
                context.device.create_pipeline_layout(&info, None),
                ash::Device::destroy_pipeline_layout,
            )?
        };
        Ok(Self {
            pipelines: HashMap::new(),
            layout,
            uniform_layout,
            texture_layout,
            source_layout,
            depth_layout,
            context: Arc::clone(context),
        })
    }

    pub(crate) fn get(&mut self, key: PipelineKey) -> Result<vk::Pipeline, RenderError> {
        Ok(match self.pipelines.entry(key) {
            Entry::Occupied(known) => known.get().handle,
            Entry::Vacant(vacant) => {
                vacant.insert(create_pipeline(&self.context, self.layout.handle, key)?).handle
            }
        })
    }
}

fn create_pipeline(
    context: &Arc<Context>,
    layout: vk::PipelineLayout,
    key: PipelineKey,
) -> Result<Owned<vk::Pipeline>, RenderError> {
    let [vertex, fragment] = pleach_shaders::stages(key.program);
    let vertex_module = module(context, vertex)?;
    let fragment_module = module(context, fragment)?;
    let stages = [
        (vk::ShaderStageFlags::VERTEX, &vertex_module, vertex),
        (vk::ShaderStageFlags::FRAGMENT, &fragment_module, fragment),
    ]
    .map(|(stage, module, shader)| {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(stage)
            .module(module.handle)
            .name(shader.entry_point)
    });

    let input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(match key.program.kind {
        ProgramKind::Impostor => vk::PrimitiveTopology::POINT_LIST,
        _ => vk::PrimitiveTopology::TRIANGLE_LIST,
    });
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let multisample =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(sample_count(key.samples));
    let (colors, depth_format) = match &key.external_format {
        Some(format) if key.program.attachments == Attachments::DepthOnly => (&[][..], *format),
        Some(format) => (std::slice::from_ref(format), vk::Format::UNDEFINED),
        None => (color_formats(key.program.attachments), DEPTH_FORMAT),
    };
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(depth_format != vk::Format::UNDEFINED);
    let blends = vec![blend_state(key); colors.len()];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
        DynamicState::VIEWPORT,
        DynamicState::SCISSOR,
        DynamicState::CULL_MODE,
        DynamicState::FRONT_FACE,
        DynamicState::DEPTH_WRITE_ENABLE,
        DynamicState::DEPTH_COMPARE_OP,
    ]);
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(colors)
        .depth_attachment_format(depth_format);

    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .push_next(&mut formats);
    // SAFETY: the layout is the one that the shaders declare.
    unsafe {
        let created = context.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        context.own(
            created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result),
            ash::Device::destroy_pipeline,
        )
    }
}

fn blend_state(key: PipelineKey) -> vk::PipelineColorBlendAttachmentState {
    use vk::BlendFactor as Factor;
    let (dst_color, src_alpha) = match key.program.attachments {
        Attachments::Oit | Attachments::Mask => (Factor::ONE, Factor::ZERO),
        _ => (Factor::ONE_MINUS_SRC_ALPHA, Factor::ONE),
    };
    vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(key.blend)
        .src_color_blend_factor(Factor::ONE)
        .dst_color_blend_factor(dst_color)
        .src_alpha_blend_factor(src_alpha)
        .dst_alpha_blend_factor(Factor::ONE_MINUS_SRC_ALPHA)
        .color_write_mask(vk::ColorComponentFlags::RGBA)
}

fn module(context: &Arc<Context>, shader: &Shader) -> Result<Owned<vk::ShaderModule>, RenderError> {
    let info = vk::ShaderModuleCreateInfo::default().code(shader.spirv);
    // SAFETY: the code was validated when it was compiled.
    unsafe {
        context.own(context.device.create_shader_module(&info, None), ash::Device::destroy_shader_module)
    }
}
