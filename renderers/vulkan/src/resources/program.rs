use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use ash::vk::{self, DescriptorType, DynamicState};
use pleach_frame::gpu::{Attachments, AttributeFormat, INSTANCE_LAYOUT, Program, Shape, VERTEX_LAYOUT};
use pleach_frame::{RenderError, Samples};
use pleach_shaders::{DRAW_BINDING, PASS_BINDING, SAMPLER_BINDING, SUM_BINDINGS, Shader, TEXTURE_BINDING};

use crate::device::context::{Context, Owned};
use crate::resources::descriptors::SetLayout;
use crate::resources::image::{DEPTH_FORMAT, formats_of, sample_count};

pub(crate) const MESH_BUFFER: u32 = 0;
pub(crate) const BLOCK_BUFFER: u32 = 1;
pub(crate) const UNIFORM_SET: u32 = 0;
pub(crate) const TEXTURE_SET: u32 = 1;
pub(crate) const SUM_SET: u32 = 2;

/// The pipelines, which are made on first use and share one layout.
pub(crate) struct Programs {
    pipelines: HashMap<Variant, Owned<vk::Pipeline>>,
    pub(crate) layout: Owned<vk::PipelineLayout>,
    pub(crate) uniform_layout: SetLayout,
    pub(crate) texture_layout: SetLayout,
    pub(crate) sum_layout: SetLayout,
    context: Arc<Context>,
}

/// The state that Vulkan 1.3 cannot set while drawing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub(crate) program: Program,
    pub(crate) blend: bool,
    pub(crate) samples: Samples,
    /// That of a host's or a window's image, which has no depth beside it.
    pub(crate) foreign_format: Option<vk::Format>,
}

impl Programs {
    pub(crate) fn new(context: &Arc<Context>) -> Result<Self, RenderError> {
        let uniforms =
            [PASS_BINDING, DRAW_BINDING].map(|binding| (binding, DescriptorType::UNIFORM_BUFFER_DYNAMIC));
        let texture =
            [(TEXTURE_BINDING, DescriptorType::SAMPLED_IMAGE), (SAMPLER_BINDING, DescriptorType::SAMPLER)];
        let uniform_layout = SetLayout::new(context, uniforms)?;
        let texture_layout = SetLayout::new(context, texture)?;
        let sum_layout =
            SetLayout::new(context, SUM_BINDINGS.map(|binding| (binding, DescriptorType::SAMPLED_IMAGE)))?;
        let sets = [&uniform_layout, &texture_layout, &sum_layout].map(|set| set.layout.handle);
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
            sum_layout,
            context: Arc::clone(context),
        })
    }

    pub(crate) fn get(&mut self, variant: Variant) -> Result<vk::Pipeline, RenderError> {
        Ok(match self.pipelines.entry(variant) {
            Entry::Occupied(known) => known.get().handle,
            Entry::Vacant(vacant) => vacant.insert(build(&self.context, self.layout.handle, variant)?).handle,
        })
    }
}

fn build(
    context: &Arc<Context>,
    layout: vk::PipelineLayout,
    variant: Variant,
) -> Result<Owned<vk::Pipeline>, RenderError> {
    let [vertex, fragment] = pleach_shaders::stages(variant.program);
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

    let (buffers, attributes) = if matches!(variant.program.shape, Shape::Sums | Shape::Copy { .. }) {
        Default::default()
    } else {
        vertex_input()
    };
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&buffers)
        .vertex_attribute_descriptions(&attributes);
    let assembly =
        vk::PipelineInputAssemblyStateCreateInfo::default().topology(match variant.program.shape {
            Shape::Specks => vk::PrimitiveTopology::POINT_LIST,
            _ => vk::PrimitiveTopology::TRIANGLE_LIST,
        });
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let multisample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(sample_count(variant.samples));
    let (colors, depth_format) = match &variant.foreign_format {
        Some(format) => (std::slice::from_ref(format), vk::Format::UNDEFINED),
        None => (formats_of(variant.program.attachments), DEPTH_FORMAT),
    };
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(variant.foreign_format.is_none());
    let blends = vec![blending(variant); colors.len()];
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
    // SAFETY: the layout and the attributes are those that the shaders declare.
    unsafe {
        let made = context.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        context.own(
            made.map(|pipelines| pipelines[0]).map_err(|(_, result)| result),
            ash::Device::destroy_pipeline,
        )
    }
}

fn blending(variant: Variant) -> vk::PipelineColorBlendAttachmentState {
    use vk::BlendFactor as Factor;
    let (kept_color, added_alpha) = match variant.program.attachments {
        Attachments::Weights => (Factor::ONE, Factor::ZERO),
        Attachments::Picture | Attachments::Ids => (Factor::ONE_MINUS_SRC_ALPHA, Factor::ONE),
    };
    vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(variant.blend)
        .src_color_blend_factor(Factor::ONE)
        .dst_color_blend_factor(kept_color)
        .src_alpha_blend_factor(added_alpha)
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

fn vertex_input() -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let mut buffers = Vec::new();
    let mut attributes = Vec::new();
    for (binding, layout, input_rate) in [
        (MESH_BUFFER, VERTEX_LAYOUT, vk::VertexInputRate::VERTEX),
        (BLOCK_BUFFER, INSTANCE_LAYOUT, vk::VertexInputRate::INSTANCE),
    ] {
        buffers.push(vk::VertexInputBindingDescription { binding, stride: layout.stride, input_rate });
        attributes.extend(layout.attributes.iter().map(|attribute| vk::VertexInputAttributeDescription {
            location: attribute.location,
            binding,
            format: match attribute.format {
                AttributeFormat::Float2 => vk::Format::R32G32_SFLOAT,
                AttributeFormat::Float3 => vk::Format::R32G32B32_SFLOAT,
                AttributeFormat::Float4 => vk::Format::R32G32B32A32_SFLOAT,
                AttributeFormat::Unorm16x4 => vk::Format::R16G16B16A16_UNORM,
            },
            offset: attribute.offset,
        }));
    }
    (buffers, attributes)
}
