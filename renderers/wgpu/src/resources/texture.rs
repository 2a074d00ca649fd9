use pleach_frame::Samples;
use pleach_frame::gpu::Attachments;
use pleach_geometry::glam::UVec2;
use pleach_geometry::{Filter, Sampler, Wrap};
use pleach_shaders::{SAMPLER_BINDING, TEXTURE_BINDING};
use wgpu::{
    AddressMode, BindGroup, BindGroupLayout, BindingResource, Device, FilterMode, TextureFormat,
    TextureUsages, TextureView,
};

use crate::device::context::Context;

const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub(crate) const MASK_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub(crate) fn color_formats(attachments: Attachments) -> &'static [TextureFormat] {
    match attachments {
        Attachments::Color => &[COLOR_FORMAT],
        Attachments::Oit => &[TextureFormat::Rgba16Float, TextureFormat::R16Float],
        Attachments::Mask => &[MASK_FORMAT],
        Attachments::IdBuffer => &[TextureFormat::R32Uint],
        Attachments::DepthOnly => &[],
    }
}

pub(crate) fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

/// A 2D texture, as a view of all its levels.
pub(crate) fn empty_texture(
    device: &Device,
    size: UVec2,
    levels: u32,
    samples: Samples,
    format: TextureFormat,
    usage: TextureUsages,
) -> TextureView {
    let described = wgpu::TextureDescriptor {
        label: None,
        size: extent(size),
        mip_level_count: levels,
        sample_count: samples.count(),
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    };
    device.create_texture(&described).create_view(&Default::default())
}

/// The layout of tightly packed rows.
pub(crate) fn rows(offset: usize, bytes_per_row: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout {
        offset: offset as u64,
        bytes_per_row: Some(bytes_per_row),
        rows_per_image: None,
    }
}

/// Returns the group that samples the texture.
pub(crate) fn upload(
    Context { device, queue, .. }: &Context,
    layout: &BindGroupLayout,
    source: &pleach_geometry::Texture,
) -> BindGroup {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let view = empty_texture(
        device,
        source.image().size,
        source.levels().count() as u32,
        Samples::One,
        COLOR_FORMAT,
        usage,
    );
    for (mip_level, level) in (0..).zip(source.levels()) {
        let destination = wgpu::TexelCopyTextureInfo { mip_level, ..view.texture().as_image_copy() };
        queue.write_texture(destination, &level.rgba, rows(0, level.size.x * 4), extent(level.size));
    }
    sampling_group(device, layout, &view, source.sampler())
}

pub(crate) fn sampling_group(
    device: &Device,
    layout: &BindGroupLayout,
    view: &TextureView,
    sampler: Sampler,
) -> BindGroup {
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
    });
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: match sampler.filter {
            Filter::Linear => FilterMode::Linear,
            Filter::Nearest => FilterMode::Nearest,
        },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    bind_group(
        device,
        layout,
        [
            (TEXTURE_BINDING, BindingResource::TextureView(view)),
            (SAMPLER_BINDING, BindingResource::Sampler(&sampler)),
        ],
    )
}

pub(crate) fn bind_group<const N: usize>(
    device: &Device,
    layout: &BindGroupLayout,
    resources: [(u32, BindingResource<'_>); N],
) -> BindGroup {
    let entries = &resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}
