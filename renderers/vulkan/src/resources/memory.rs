//! The arenas, the textures and the uniforms on the device, and the transfers to them.

use std::collections::HashMap;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Access, BufferUsageFlags as Usage, PipelineStageFlags2 as Stage};
use gpu_allocator::MemoryLocation;
use pleach_frame::gpu::{ARENA_WIDTH, ArenaUpdate, Transfers};
use pleach_frame::{RenderError, Samples};
use pleach_geometry::Stamp;
use pleach_geometry::glam::UVec2;

use crate::device::context::Context;
use crate::device::queue::Commands;
use crate::resources::buffer::Buffer;
use crate::resources::descriptors::SetLayout;
use crate::resources::image::{Image, ImageState, level_copy};
use crate::resources::staging::Staging;
use crate::resources::texture::{Samplers, Texture};

#[derive(Default)]
pub(crate) struct DeviceMemory {
    /// With its size. Between transfers it is in the state `Sampled`.
    pub(crate) vertices: Option<(Image, u32)>,
    pub(crate) indices: Option<Buffer>,
    pub(crate) textures: HashMap<Stamp, Texture>,
    pub(crate) uniforms: Option<Buffer>,
}

/// What a submission has taken out of use. It is dropped when that submission is done, and with it all earlier ones.
pub(crate) type Retired = Vec<Box<dyn Send + Sync + UnwindSafe + RefUnwindSafe>>;

/// Records the transfers of one submission.
pub(crate) struct Uploader<'a> {
    pub(crate) context: &'a Arc<Context>,
    pub(crate) commands: Commands<'a>,
    pub(crate) staging: &'a mut Staging,
    pub(crate) retired: &'a mut Retired,
    pub(crate) samplers: &'a mut Samplers,
    pub(crate) texture_layout: &'a SetLayout,
}

impl Uploader<'_> {
    pub(crate) fn transfer(
        mut self,
        memory: &mut DeviceMemory,
        transfers: &Transfers,
    ) -> Result<(), RenderError> {
        for freed in transfers.freed_textures.iter().filter_map(|stamp| memory.textures.remove(stamp)) {
            self.retired.push(Box::new(freed));
        }
        for source in &transfers.new_textures {
            memory.textures.insert(source.stamp(), self.upload_texture(source)?);
        }
        self.commands.barrier_before_copies();
        if let Some(bytes) = &transfers.uniforms {
            self.upload_uniforms(&mut memory.uniforms, bytes)?;
        }
        self.update_indices(&mut memory.indices, &transfers.indices)?;
        self.update_vertices(&mut memory.vertices, &transfers.vertices)?;
        self.commands.barrier_after_copies(
            Stage::DRAW_INDIRECT | Stage::VERTEX_INPUT | Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER,
            Access::INDIRECT_COMMAND_READ | Access::INDEX_READ | Access::UNIFORM_READ,
        );
        Ok(())
    }

    fn upload_uniforms(&mut self, uniforms: &mut Option<Buffer>, bytes: &[u8]) -> Result<(), RenderError> {
        self.retired
            .extend(uniforms.take_if(|buffer| buffer.size() < bytes.len()).map(|old| Box::new(old) as _));
        let buffer = match uniforms {
            Some(buffer) => buffer,
            none => none.insert(self.buffer(bytes.len().next_power_of_two(), Usage::UNIFORM_BUFFER)?),
        };
        let (staged, src_offset) = self.staging.stage(self.context, bytes)?;
        self.copy(staged, buffer, &[vk::BufferCopy { src_offset, dst_offset: 0, size: bytes.len() as u64 }]);
        Ok(())
    }

    fn update_indices(
        &mut self,
        arena: &mut Option<Buffer>,
        update: &ArenaUpdate<u32>,
    ) -> Result<(), RenderError> {
        let size = update.size as usize * 4;
        if arena.as_ref().map_or(0, Buffer::size) != size {
            let usage = Usage::INDEX_BUFFER | Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC;
            let new = (size > 0).then(|| self.buffer(size, usage)).transpose()?;
            if let Some((old, new)) = arena.as_ref().zip(new.as_ref()) {
                self.copy(old.handle(), new, &[vk::BufferCopy::default().size(old.size().min(size) as u64)]);
                self.commands.barrier_before_copies();
            }
            self.retired.push(Box::new(std::mem::replace(arena, new)));
        }
        let Some(buffer) = arena.as_ref().filter(|_| !update.bytes().is_empty()) else { return Ok(()) };
        let (staged, start) = self.staging.stage(self.context, update.bytes())?;
        let regions = update.writes().map(|(offset, bytes)| vk::BufferCopy {
            src_offset: start + bytes.start as u64,
            dst_offset: offset as u64,
            size: bytes.len() as u64,
        });
        self.copy(staged, buffer, &Vec::from_iter(regions));
        Ok(())
    }

    fn update_vertices(
        &mut self,
        arena: &mut Option<(Image, u32)>,
        update: &ArenaUpdate<[u32; 4]>,
    ) -> Result<(), RenderError> {
        if arena.as_ref().map_or(0, |&(_, size)| size) != update.size {
            let new = (update.size > 0).then(|| self.resized(arena.as_ref(), update.size)).transpose()?;
            self.retired.push(Box::new(std::mem::replace(arena, new)));
        }
        let Some((image, _)) = arena.as_ref().filter(|_| !update.bytes().is_empty()) else { return Ok(()) };
        let (staged, start) = self.staging.stage(self.context, update.bytes())?;
        let regions = update.rectangles().map(|(rect, bytes)| {
            let [x, y] = rect.origin.as_ivec2().into();
            level_copy(0, rect.size, start + bytes.start as u64).image_offset(vk::Offset3D { x, y, z: 0 })
        });
        image.transition(self.commands, ImageState::Sampled, ImageState::CopyDestination);
        self.copy_to_image(staged, image, &Vec::from_iter(regions));
        image.transition(self.commands, ImageState::CopyDestination, ImageState::Sampled);
        Ok(())
    }

    /// A vertex arena with as much of the old one as fits.
    fn resized(&self, old: Option<&(Image, u32)>, size: u32) -> Result<(Image, u32), RenderError> {
        use vk::ImageUsageFlags as Usage;
        let extent = |size: u32| UVec2::new(ARENA_WIDTH, size / ARENA_WIDTH);
        let usage = Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let new =
            Image::new(self.context, extent(size), 1, Samples::One, vk::Format::R32G32B32A32_UINT, usage)?;
        new.transition(self.commands, ImageState::Undefined, ImageState::CopyDestination);
        if let Some((old, old_size)) = old {
            let vk::BufferImageCopy { image_subresource, image_extent, .. } =
                level_copy(0, extent(size.min(*old_size)), 0);
            let region = vk::ImageCopy::default()
                .src_subresource(image_subresource)
                .dst_subresource(image_subresource);
            let [from, to] = [ImageState::CopySource, ImageState::CopyDestination].map(ImageState::layout);
            old.transition(self.commands, ImageState::Sampled, ImageState::CopySource);
            let Commands { device, buffer } = self.commands;
            // SAFETY: both images hold the region, and have these layouts.
            unsafe {
                device.cmd_copy_image(
                    buffer,
                    old.image.handle,
                    from,
                    new.image.handle,
                    to,
                    &[region.extent(image_extent)],
                )
            };
        }
        new.transition(self.commands, ImageState::CopyDestination, ImageState::Sampled);
        Ok((new, size))
    }

    fn upload_texture(&mut self, source: &pleach_geometry::Texture) -> Result<Texture, RenderError> {
        let texture = Texture::new(self.context, source, self.texture_layout, self.samplers)?;
        texture.image.transition(self.commands, ImageState::Undefined, ImageState::CopyDestination);
        for (index, level) in (0..).zip(source.levels()) {
            let (staged, offset) = self.staging.stage(self.context, &level.rgba)?;
            self.copy_to_image(staged, &texture.image, &[level_copy(index, level.size, offset)]);
        }
        texture.image.transition(self.commands, ImageState::CopyDestination, ImageState::Sampled);
        Ok(texture)
    }

    fn buffer(&self, size: usize, usage: Usage) -> Result<Buffer, RenderError> {
        Buffer::new(self.context, size, usage | Usage::TRANSFER_DST, MemoryLocation::GpuOnly)
    }

    fn copy(&self, from: vk::Buffer, to: &Buffer, regions: &[vk::BufferCopy]) {
        // SAFETY: the callers' regions lie in both buffers, and do not overlap.
        unsafe { self.commands.device.cmd_copy_buffer(self.commands.buffer, from, to.handle(), regions) }
    }

    fn copy_to_image(&self, from: vk::Buffer, to: &Image, regions: &[vk::BufferImageCopy]) {
        let Commands { device, buffer } = self.commands;
        // SAFETY: the same, and the callers have given the image this layout.
        unsafe {
            device.cmd_copy_buffer_to_image(
                buffer,
                from,
                to.image.handle,
                ImageState::CopyDestination.layout(),
                regions,
            )
        }
    }
}
