use std::sync::{Arc, OnceLock};

use pleach_frame::RenderError;
use wgpu::{Buffer, BufferUsages, CommandEncoder, Device, SubmissionIndex};

use crate::device::context::Context;

/// Bytes on their way back from the device.
pub(crate) struct Readback {
    buffer: Buffer,
    submission: SubmissionIndex,
    is_mapped: Arc<OnceLock<bool>>,
}

pub(crate) fn empty_buffer(device: &Device, size: u64, usage: BufferUsages) -> Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

pub(crate) fn buffer_with(device: &Device, contents: &[u8], usage: BufferUsages) -> Buffer {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: contents.len() as u64,
        usage,
        mapped_at_creation: true,
    });
    // A buffer that got no memory has reported its error, where wgpu's own helper would panic.
    if buffer.get_mapped_range_mut(..).map(|mut mapped| mapped.copy_from_slice(contents)).is_ok() {
        buffer.unmap();
    }
    buffer
}

impl Readback {
    /// Submits the commands with which `fill` writes to a new buffer.
    pub(crate) fn start(
        context: &Context,
        size: u64,
        fill: impl FnOnce(&mut CommandEncoder, &Buffer),
    ) -> Result<Self, RenderError> {
        let buffer = context.checked(|| {
            Ok(empty_buffer(&context.device, size, BufferUsages::MAP_READ | BufferUsages::COPY_DST))
        })?;
        let is_mapped = Arc::new(OnceLock::new());
        let shared = Arc::clone(&is_mapped);
        let submission = context.submit(|commands| {
            fill(commands, &buffer);
            commands.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
                _ = shared.set(result.is_ok())
            });
            Ok(())
        })?;
        Ok(Self { buffer, submission, is_mapped })
    }

    pub(crate) fn is_ready(&self, context: &Context) -> Result<bool, RenderError> {
        context.poll(wgpu::PollType::Poll).map(|()| self.is_mapped.get().is_some())
    }

    /// Waits for the bytes.
    pub(crate) fn read(&self, context: &Context) -> Result<wgpu::BufferView, RenderError> {
        context.wait_for(self.submission.clone())?;
        // A host's thread that polls the same device may still be calling back.
        if !self.is_mapped.wait() {
            return Err(RenderError::DeviceLost);
        }
        self.buffer.get_mapped_range(..).map_err(|error| RenderError::Driver(error.to_string()))
    }
}
