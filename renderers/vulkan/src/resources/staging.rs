use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use pleach_frame::RenderError;

use crate::device::context::Context;
use crate::resources::buffer::Buffer;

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

    pub(crate) fn stage(
        &mut self,
        context: &Arc<Context>,
        bytes: &[u8],
    ) -> Result<(vk::Buffer, u64), RenderError> {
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
