use std::sync::OnceLock;

use pleach_frame::gpu::{Attachments, DepthTest, Program, ProgramKind};
use pleach_shaders::{
    ARENA_BINDING, DEPTH_SOURCE_BINDING, DEPTH_UNIFORM_BINDING, DRAW_BINDING, IMPOSTOR_BINDING, PASS_BINDING,
    SAMPLER_BINDING, SOURCE_BINDINGS, TEXTURE_BINDING,
};
use rustc_hash::FxHashMap;
use wgpu::{
    BindGroupLayout, BindingType, BufferBindingType, CompareFunction, Device, RenderPipeline, TextureFormat,
    TextureSampleType,
};

use crate::resources::texture::{DEPTH_FORMAT, color_formats};

pub(crate) const UNIFORM_GROUP: u32 = 0;
pub(crate) const TEXTURE_GROUP: u32 = 1;
pub(crate) const SOURCE_GROUP: u32 = 2;
/// That of a depth copy, or of the indices of impostors.
pub(crate) const LAST_GROUP: u32 = 3;

/// The pipelines, which are made on first use.
pub(crate) struct ProgramCache {
    pipelines: FxHashMap<PipelineKey, RenderPipeline>,
    module: OnceLock<wgpu::ShaderModule>,
    pub(crate) uniform_layout: BindGroupLayout,
    pub(crate) texture_layout: BindGroupLayout,
    /// For a source with one sample, and with more.
    pub(crate) source_layouts: [BindGroupLayout; 2],
    pub(crate) impostor_layout: BindGroupLayout,
    /// Likewise.
    pub(crate) depth_layouts: [BindGroupLayout; 2],
    device: Device,
}

/// Identifies a pipeline, which holds nearly all state in WebGPU.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    pub(crate) program: Program,
    pub(crate) samples: u32,
    pub(crate) blend: bool,
    pub(crate) cull: bool,
    pub(crate) clockwise: bool,
    pub(crate) write_depth: bool,
    pub(crate) depth_test: DepthTest,
    /// The format of a host's, a window's or a filter's texture, which is then the only attachment.
    pub(crate) external_format: Option<TextureFormat>,
}

impl PipelineKey {
    /// A key that neither blends, nor culls, nor heeds depth.
    pub(crate) fn plain(program: Program, samples: u32) -> Self {
        let depth_test = DepthTest::Always;
        Self {
            program,
            samples,
            blend: false,
            cull: false,
            clockwise: false,
            write_depth: false,
            depth_test,
            external_format: None,
        }
    }
}

impl ProgramCache {
    pub(crate) fn new(device: &Device) -> Self {
        let layout = |bindings: &[(u32, BindingType)]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entries = Vec::from_iter(bindings.iter().map(|&(binding, ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            }));
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let buffer =
            |ty, has_dynamic_offset| BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        let texture = |sample_type, multisampled| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        };
        let floats =
            |filterable, multisampled| texture(TextureSampleType::Float { filterable }, multisampled);
        let uniforms = |has_dynamic_offset| buffer(BufferBindingType::Uniform, has_dynamic_offset);
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self {
            pipelines: FxHashMap::default(),
            module: OnceLock::new(),
            uniform_layout: layout(&[
                (PASS_BINDING, uniforms(true)),
                (DRAW_BINDING, uniforms(true)),
                (ARENA_BINDING, texture(TextureSampleType::Uint, false)),
            ]),
            texture_layout: layout(&[(TEXTURE_BINDING, floats(true, false)), (SAMPLER_BINDING, sampler)]),
            source_layouts: [false, true].map(|multisampled| {
                layout(&SOURCE_BINDINGS.map(|binding| (binding, floats(false, multisampled))))
            }),
            impostor_layout: layout(&[(
                IMPOSTOR_BINDING,
                buffer(BufferBindingType::Storage { read_only: true }, false),
            )]),
            depth_layouts: [false, true].map(|multisampled| {
                layout(&[
                    (DEPTH_SOURCE_BINDING, floats(false, multisampled)),
                    (DEPTH_UNIFORM_BINDING, uniforms(false)),
                ])
            }),
            device: device.clone(),
        }
    }

    pub(crate) fn get(&mut self, key: PipelineKey) -> &RenderPipeline {
        if !self.pipelines.contains_key(&key) {
            self.pipelines.insert(key, self.create_pipeline(key));
        }
        &self.pipelines[&key]
    }

    /// A draw must bind every group of its layout, so each program has only those that it reads.
    fn groups_of(&self, program: Program) -> [Option<&BindGroupLayout>; 4] {
        match program.kind {
            ProgramKind::Surface | ProgramKind::VertexLit | ProgramKind::Stroke | ProgramKind::Edge => {
                [Some(&self.uniform_layout), None, None, None]
            }
            ProgramKind::Textured | ProgramKind::Unlit => {
                [Some(&self.uniform_layout), Some(&self.texture_layout), None, None]
            }
            ProgramKind::Impostor => [Some(&self.uniform_layout), None, None, Some(&self.impostor_layout)],
            ProgramKind::OitComposite
            | ProgramKind::OutlineFilter
            | ProgramKind::OutlineComposite
            | ProgramKind::OcclusionComposite => {
                [Some(&self.uniform_layout), None, Some(&self.source_layouts[0]), None]
            }
            ProgramKind::OcclusionFilter { is_multisampled } => [
                Some(&self.uniform_layout),
                None,
                Some(&self.source_layouts[usize::from(is_multisampled)]),
                None,
            ],
            ProgramKind::Blit { .. } => [None, Some(&self.texture_layout), None, None],
            ProgramKind::DepthCopy { is_multisampled, .. } => {
                [None, None, None, Some(&self.depth_layouts[usize::from(is_multisampled)])]
            }
            ProgramKind::DepthClear => [None; 4],
        }
    }

    fn create_pipeline(&self, key @ PipelineKey { program, .. }: PipelineKey) -> RenderPipeline {
        let device = &self.device;
        let source = wgpu::ShaderSource::Wgsl(pleach_shaders::WGSL.into());
        let module = self.module.get_or_init(|| {
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        });
        let [vertex, fragment] = pleach_shaders::wgsl_entry_points(program).map(Some);
        let constants = &[("IS_MERGED", program.is_merged.into()), ("IS_WIDE", program.is_wide.into())];
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let (colors, depth_format) = match &key.external_format {
            Some(format) if program.attachments == Attachments::DepthOnly => (&[][..], Some(*format)),
            Some(format) => (std::slice::from_ref(format), None),
            None => (color_formats(program.attachments), Some(DEPTH_FORMAT)),
        };
        let write_mask = if program.kind == ProgramKind::DepthClear {
            wgpu::ColorWrites::empty()
        } else {
            wgpu::ColorWrites::ALL
        };
        let blend = key.blend.then(|| blend_state(program.attachments));
        let targets = Vec::from_iter(
            colors.iter().map(|&format| Some(wgpu::ColorTargetState { format, blend, write_mask })),
        );
        let layout = wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &self.groups_of(program),
            ..Default::default()
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: vertex,
                compilation_options: options.clone(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState {
                front_face: if key.clockwise { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                cull_mode: key.cull.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: depth_format.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(key.write_depth),
                depth_compare: Some(match key.depth_test {
                    DepthTest::GreaterOrEqual => CompareFunction::GreaterEqual,
                    DepthTest::Less => CompareFunction::Less,
                    DepthTest::Always => CompareFunction::Always,
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: key.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: fragment,
                compilation_options: options,
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn blend_state(attachments: Attachments) -> wgpu::BlendState {
    use wgpu::{BlendComponent, BlendFactor};
    match attachments {
        Attachments::Oit | Attachments::Mask => wgpu::BlendState {
            color: BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::OVER },
            alpha: BlendComponent { src_factor: BlendFactor::Zero, ..BlendComponent::OVER },
        },
        _ => wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
    }
}
