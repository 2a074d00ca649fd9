use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Access, BufferUsageFlags as Usage, PipelineStageFlags2 as Stage};
use gpu_allocator::MemoryLocation;
use pleach_frame::RenderError;
use pleach_frame::gpu::Upload;

use crate::device::context::Context;
use crate::device::queue::Commands;
use crate::resources::buffer::Buffer;
use crate::resources::descriptors::SetLayout;
use crate::resources::image::{ImageState, level_copy};
use crate::resources::texture::{Samplers, Texture};

/// Records copies to the device.
pub(crate) struct Uploader<'a> {
    pub(crate) context: &'a Arc<Context>,
    pub(crate) commands: Commands<'a>,
    pub(crate) staging: &'a mut Staging,
    pub(crate) samplers: &'a mut Samplers,
    pub(crate) texture_layout: &'a SetLayout,
}

/// The staging buffers that the copies of one submission read.
#[derive(Default)]
pub(crate) struct Staging {
    chunks: Vec<Buffer>,
    last_chunk_used: usize,
}

impl Staging {
    const CHUNK_BYTES: usize = 1 << 20;

    /// Keeps one ordinary chunk, which is all that a frame of a moving camera usually needs.
    pub(crate) fn recycle(&mut self) {
        self.chunks.retain(|chunk| chunk.size() == Self::CHUNK_BYTES);
        self.chunks.truncate(1);
        self.last_chunk_used = 0;
    }

    fn stage(&mut self, context: &Arc<Context>, bytes: &[u8]) -> Result<(vk::Buffer, u64), RenderError> {
        let mut start = self.last_chunk_used.next_multiple_of(16);
        let chunk = match self.chunks.last_mut().filter(|chunk| start + bytes.len() <= chunk.size()) {
            Some(chunk) => chunk,
            None => {
                start = 0;
                let size = bytes.len().max(Self::CHUNK_BYTES);
                self.chunks.push_mut(Buffer::new(
                    context,
                    size,
                    Usage::TRANSFER_SRC,
                    MemoryLocation::CpuToGpu,
                )?)
            }
        };
        self.last_chunk_used = start + bytes.len();
        chunk.mapped()[start..][..bytes.len()].copy_from_slice(bytes);
        Ok((chunk.handle(), start as u64))
    }
}

impl Uploader<'_> {
    pub(crate) fn finish(self) {
        let stages = Stage::VERTEX_INPUT | Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER;
        self.commands.barrier_after_copies(
            stages,
            Access::VERTEX_ATTRIBUTE_READ | Access::INDEX_READ | Access::UNIFORM_READ,
        );
    }
}

impl Upload for Uploader<'_> {
    type Buffer = Buffer;
    type Texture = Texture;

    fn upload_buffer(&mut self, bytes: &[u8]) -> Result<Buffer, RenderError> {
        let usage = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::UNIFORM_BUFFER | Usage::TRANSFER_DST;
        let buffer = Buffer::new(self.context, bytes.len(), usage, MemoryLocation::GpuOnly)?;
        let (staged, src_offset) = self.staging.stage(self.context, bytes)?;
        let region = vk::BufferCopy { src_offset, dst_offset: 0, size: bytes.len() as u64 };
        // SAFETY: both buffers hold the region.
        unsafe {
            self.commands.device.cmd_copy_buffer(self.commands.buffer, staged, buffer.handle(), &[region])
        };
        Ok(buffer)
    }

    fn upload_texture(&mut self, source: &pleach_geometry::Texture) -> Result<Texture, RenderError> {
        let texture = Texture::new(self.context, source, self.texture_layout, self.samplers)?;
        let Commands { device, buffer } = self.commands;
        let image = texture.image.image.handle;
        texture.image.transition(self.commands, ImageState::Undefined, ImageState::CopyDestination);
        for (index, level) in (0..).zip(source.levels()) {
            let (staged, offset) = self.staging.stage(self.context, &level.rgba)?;
            let regions = [level_copy(index, level.size, offset)];
            // SAFETY: a level has four bytes for each texel, and the image has the same levels.
            unsafe {
                device.cmd_copy_buffer_to_image(
                    buffer,
                    staged,
                    image,
                    ImageState::CopyDestination.layout(),
                    &regions,
                )
            };
        }
        texture.image.transition(self.commands, ImageState::CopyDestination, ImageState::Sampled);
        Ok(texture)
    }
}
