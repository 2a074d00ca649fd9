//! The arenas, the textures and the uniforms on the device, and the transfers to them.

use pleach_frame::Samples;
use pleach_frame::gpu::{ARENA_WIDTH, ArenaUpdate, Transfers};
use pleach_geometry::Stamp;
use pleach_geometry::glam::UVec2;
use rustc_hash::FxHashMap;
use wgpu::{BindGroup, Buffer, BufferUsages, CommandEncoder, Device, TextureUsages, TextureView};

use crate::device::context::Context;
use crate::resources::buffer::{buffer_with, empty_buffer};
use crate::resources::texture::{empty_texture, extent, rows, upload};

const STAGING: BufferUsages = BufferUsages::MAP_WRITE.union(BufferUsages::COPY_SRC);

#[derive(Default)]
pub(crate) struct DeviceMemory {
    pub(crate) vertices: Option<TextureView>,
    pub(crate) indices: Option<Buffer>,
    pub(crate) textures: FxHashMap<Stamp, BindGroup>,
    pub(crate) uniforms: Option<Buffer>,
}

impl DeviceMemory {
    pub(crate) fn transfer(
        &mut self,
        context: &Context,
        commands: &mut CommandEncoder,
        texture_layout: &wgpu::BindGroupLayout,
        transfers: &Transfers,
    ) {
        for stamp in &transfers.freed_textures {
            self.textures.remove(stamp);
        }
        for source in &transfers.new_textures {
            self.textures.insert(source.stamp(), upload(context, texture_layout, source));
        }
        if let Some(bytes) = transfers.uniforms.as_ref().filter(|bytes| !bytes.is_empty()) {
            self.uniforms.take_if(|buffer| buffer.size() < bytes.len() as u64);
            let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
            let create = || empty_buffer(&context.device, bytes.len().next_power_of_two() as u64, usage);
            context.queue.write_buffer(self.uniforms.get_or_insert_with(create), 0, bytes);
        }
        self.update_indices(&context.device, commands, &transfers.indices);
        self.update_vertices(&context.device, commands, &transfers.vertices);
    }

    fn update_indices(&mut self, device: &Device, commands: &mut CommandEncoder, update: &ArenaUpdate<u32>) {
        let size = u64::from(update.size) * 4;
        let old = self.indices.take_if(|buffer| buffer.size() != size);
        if size == 0 {
            return;
        }
        let usage =
            BufferUsages::INDEX | BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let arena = self.indices.get_or_insert_with(|| empty_buffer(device, size, usage));
        if let Some(old) = old {
            commands.copy_buffer_to_buffer(&old, 0, arena, 0, size.min(old.size()));
        }
        let mut staged = None;
        for (offset, bytes) in update.writes() {
            let staged = staged.get_or_insert_with(|| buffer_with(device, update.bytes(), STAGING));
            commands.copy_buffer_to_buffer(
                staged,
                bytes.start as u64,
                arena,
                offset as u64,
                bytes.len() as u64,
            );
        }
    }

    fn update_vertices(
        &mut self,
        device: &Device,
        commands: &mut CommandEncoder,
        update: &ArenaUpdate<[u32; 4]>,
    ) {
        let size = UVec2::new(ARENA_WIDTH, update.size / ARENA_WIDTH);
        let old = self.vertices.take_if(|view| view.texture().height() != size.y);
        if size.y == 0 {
            return;
        }
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let create = || empty_texture(device, size, 1, Samples::One, wgpu::TextureFormat::Rgba32Uint, usage);
        let arena = self.vertices.get_or_insert_with(create).texture().as_image_copy();
        if let Some(old) = old.as_ref().map(TextureView::texture) {
            commands.copy_texture_to_texture(
                old.as_image_copy(),
                arena,
                extent(size.with_y(size.y.min(old.height()))),
            );
        }
        let mut staged = None;
        for (rect, bytes) in update.rectangles() {
            let buffer = staged.get_or_insert_with(|| buffer_with(device, update.bytes(), STAGING));
            commands.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer, layout: rows(bytes.start, ARENA_WIDTH * 16) },
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: rect.origin.x, y: rect.origin.y, z: 0 },
                    ..arena
                },
                extent(rect.size),
            );
        }
    }
}
