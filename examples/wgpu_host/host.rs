//! A minimal host: an application that has a wgpu device, and textures for colour and depth, already. Nothing here uses
//! Pleach.

use std::error::Error;

use pleach::wgpu::{self, LoadOp, TextureFormat, TextureUsages};

pub(crate) const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// One triangle over the viewport, which gives it its depth. Its colour is the blend constant.
const SHADER: &str = "
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.0, 1.0);
    }
    @fragment fn fragment() -> @location(0) vec4f {
        return vec4f(1.0);
    }";

pub(crate) struct Host {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) color: wgpu::Texture,
    pub(crate) depth: wgpu::Texture,
    pipeline: wgpu::RenderPipeline,
}

impl Host {
    pub(crate) fn new([width, height]: [u32; 2]) -> Result<Self, Box<dyn Error>> {
        let flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            flags,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let [color, depth] = [FORMAT, TextureFormat::Depth32Float].map(|format| {
            device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT
                    | TextureUsages::TEXTURE_BINDING
                    | TextureUsages::COPY_SRC,
                view_formats: &[],
            })
        });
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        });
        let constant =
            wgpu::BlendComponent { src_factor: wgpu::BlendFactor::Constant, ..wgpu::BlendComponent::REPLACE };
        let blend = Some(wgpu::BlendState { color: constant, alpha: constant });
        let targets = &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: depth.format(),
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        });
        Ok(Self { device, queue, color, depth, pipeline })
    }

    /// Fills a rectangle at one depth. Its x and y count from the top left.
    pub(crate) fn fill(&self, area: [u32; 4], color: [f32; 3], depth: f32) {
        let ([x, y, width, height], [r, g, b]) = (area.map(|value| value as f32), color.map(f64::from));
        self.render(self.device.create_command_encoder(&Default::default()), |pass| {
            pass.set_pipeline(&self.pipeline);
            pass.set_viewport(x, y, width, height, depth, depth);
            pass.set_blend_constant(wgpu::Color { r, g, b, a: 1.0 });
            pass.draw(0..3, 0..1);
        });
    }

    /// Adds a pass over what the textures hold to the commands, and submits them.
    pub(crate) fn render(
        &self,
        mut commands: wgpu::CommandEncoder,
        draw: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) {
        let [color, depth] =
            [&self.color, &self.depth].map(|texture| texture.create_view(&Default::default()));
        let ops = wgpu::Operations { load: LoadOp::Load, ..Default::default() };
        let depth_ops = Some(wgpu::Operations { load: LoadOp::Load, ..Default::default() });
        let described = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        };
        draw(&mut commands.begin_render_pass(&described).forget_lifetime());
        self.queue.submit([commands.finish()]);
    }

    /// The bytes of a texture, row by row from the top.
    pub(crate) fn read(&self, texture: &wgpu::Texture) -> Result<Vec<u8>, Box<dyn Error>> {
        let row = (texture.width() * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let size = u64::from(row * texture.height());
        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let mut commands = self.device.create_command_encoder(&Default::default());
        commands.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        commands.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
        self.queue.submit([commands.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let bytes = buffer.get_mapped_range(..)?;
        Ok(bytes.chunks(row as usize).flat_map(|row| &row[..texture.width() as usize * 4]).copied().collect())
    }
}
