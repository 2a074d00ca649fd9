use std::sync::Arc;

use ash::vk;
use pleach_frame::RenderError;

use crate::device::context::{Context, Owned};
use crate::error::render_error;

/// The graphics queue with one command buffer, so that at most one submission is in flight.
pub(crate) struct Queue {
    buffer: vk::CommandBuffer,
    pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    in_flight: bool,
    context: Arc<Context>,
}

/// A command buffer that is recording.
#[derive(Clone, Copy)]
pub(crate) struct Commands<'a> {
    pub(crate) device: &'a ash::Device,
    pub(crate) buffer: vk::CommandBuffer,
}

impl Queue {
    pub(crate) fn new(context: &Arc<Context>) -> Result<Self, RenderError> {
        let device = &context.device;
        let family = context.adapter.queue_family;
        // SAFETY: the device has a queue of this family.
        unsafe {
            let pool = device
                .create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(family), None);
            let pool = context.own(pool, ash::Device::destroy_command_pool)?;
            let allocate_info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool.handle).command_buffer_count(1);
            Ok(Self {
                buffer: device.allocate_command_buffers(&allocate_info).map_err(render_error)?[0],
                pool,
                fence: context
                    .own(device.create_fence(&Default::default(), None), ash::Device::destroy_fence)?,
                in_flight: false,
                context: Arc::clone(context),
            })
        }
    }

    /// Waits for the last submission, and then records and submits another. If recording fails, nothing runs.
    pub(crate) fn submit<T>(
        &mut self,
        record: impl FnOnce(Commands<'_>) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        self.submit_with_semaphores(None, None, record)
    }

    /// As [`submit`](Self::submit), with a semaphore to wait for and one to signal.
    pub(crate) fn submit_with_semaphores<T>(
        &mut self,
        wait: Option<vk::Semaphore>,
        signal: Option<vk::Semaphore>,
        record: impl FnOnce(Commands<'_>) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        self.wait()?;
        let device = &self.context.device;
        let buffers = [self.buffer];
        let begin_info =
            vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: this queue's last submission is done.
        unsafe {
            device.reset_fences(&[self.fence.handle]).map_err(render_error)?;
            device.reset_command_pool(self.pool.handle, Default::default()).map_err(render_error)?;
            device.begin_command_buffer(self.buffer, &begin_info).map_err(render_error)?;
        }
        let value = record(Commands { device, buffer: self.buffer })?;
        // SAFETY: the buffer is recording, and the fence is reset.
        unsafe {
            device.end_command_buffer(self.buffer).map_err(render_error)?;
            let submission = vk::SubmitInfo::default()
                .command_buffers(&buffers)
                .wait_dst_stage_mask(&[vk::PipelineStageFlags::ALL_COMMANDS])
                .wait_semaphores(wait.as_slice())
                .signal_semaphores(signal.as_slice());
            device
                .queue_submit(self.context.queue, &[submission], self.fence.handle)
                .map_err(render_error)?;
        }
        self.in_flight = true;
        Ok(value)
    }

    pub(crate) fn is_idle(&self) -> Result<bool, RenderError> {
        // SAFETY: the fence is alive.
        Ok(!self.in_flight
            || unsafe { self.context.device.get_fence_status(self.fence.handle) }.map_err(render_error)?)
    }

    pub(crate) fn wait(&mut self) -> Result<(), RenderError> {
        if self.in_flight {
            // SAFETY: the fence was submitted.
            unsafe { self.context.device.wait_for_fences(&[self.fence.handle], true, u64::MAX) }
                .map_err(render_error)?;
            self.in_flight = false;
        }
        Ok(())
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // A lost device runs nothing, so its objects can be destroyed all the same.
        let _ = self.wait();
    }
}

impl Commands<'_> {
    pub(crate) fn barrier(self, dependency: &vk::DependencyInfo<'_>) {
        // SAFETY: the buffer is recording, and barriers are only made outside rendering.
        unsafe { self.device.cmd_pipeline_barrier2(self.buffer, dependency) }
    }

    /// Draws one triangle over the viewport.
    ///
    /// # Safety
    /// A rendering has begun, and a full-screen pipeline is bound with its descriptors.
    pub(crate) unsafe fn draw_full_screen(self, compare: vk::CompareOp, writes_depth: bool) {
        let Self { device, buffer } = self;
        // SAFETY: the caller promises what the draw needs.
        unsafe {
            device.cmd_set_cull_mode(buffer, vk::CullModeFlags::NONE);
            device.cmd_set_front_face(buffer, vk::FrontFace::CLOCKWISE);
            device.cmd_set_depth_write_enable(buffer, writes_depth);
            device.cmd_set_depth_compare_op(buffer, compare);
            device.cmd_draw(buffer, 3, 1, 0, 0);
        }
    }

    /// Makes later copies wait for all that earlier commands and submissions do.
    pub(crate) fn barrier_before_copies(self) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::COPY)
            .dst_access_mask(vk::AccessFlags2::TRANSFER_READ | vk::AccessFlags2::TRANSFER_WRITE)];
        self.barrier(&vk::DependencyInfo::default().memory_barriers(&barriers));
    }

    /// Makes all copies so far visible to these later accesses.
    pub(crate) fn barrier_after_copies(self, stage: vk::PipelineStageFlags2, access: vk::AccessFlags2) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::COPY)
            .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
            .dst_stage_mask(stage)
            .dst_access_mask(access)];
        self.barrier(&vk::DependencyInfo::default().memory_barriers(&barriers));
    }
}
