use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pleach_frame::gpu::{DepthRange, DeviceLimits, MAX_BUFFER_BYTES};
use pleach_frame::{RenderError, RendererInfo, RendererOptions, ValidationLog};
use wgpu::{ErrorFilter, Features, PollType, SubmissionIndex};

use crate::error::{render_error, unavailable};

/// A device and its queue.
#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// On a host's device, whose one callback is the host's, only a poll sets this.
    is_lost: Arc<AtomicBool>,
    log: Option<ValidationLog>,
}

impl Context {
    /// Makes a device of Pleach's own.
    pub(crate) fn new(adapter: &wgpu::Adapter, options: &RendererOptions) -> Result<Self, RenderError> {
        let wanted = wgpu::DeviceDescriptor {
            required_features: adapter.features() & Features::TIMESTAMP_QUERY,
            required_limits: if options.baseline { wgpu::Limits::defaults() } else { adapter.limits() },
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).map_err(unavailable)?;
        let context = Self { log: options.validation.clone(), ..Self::on_device(&device, &queue) };
        let is_lost = Arc::clone(&context.is_lost);
        device.set_device_lost_callback(move |_, _| is_lost.store(true, Relaxed));
        Ok(context)
    }

    /// Uses a device without changing its callbacks.
    pub(crate) fn on_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { device: device.clone(), queue: queue.clone(), is_lost: Arc::default(), log: None }
    }

    pub(crate) fn info(&self) -> RendererInfo {
        let info = self.device.adapter_info();
        RendererInfo::new(format!("wgpu ({:?})", info.backend), info.name)
            .with_software(info.device_type == wgpu::DeviceType::Cpu)
    }

    pub(crate) fn limits(&self, options: &RendererOptions) -> DeviceLimits {
        let is_software = self.info().is_software;
        let limits = self.device.limits();
        DeviceLimits {
            max_target_side: limits.max_texture_dimension_2d,
            max_texture_side: limits.max_texture_dimension_2d,
            max_buffer_bytes: limits.max_buffer_size.min(MAX_BUFFER_BYTES),
            uniform_alignment: limits.min_uniform_buffer_offset_alignment as usize,
            depth_range: DepthRange::ZeroToOne,
            has_multisampling: true,
            has_float_targets: true,
            // On Metal and in a browser, wgpu would issue the commands of a multi-draw one by one.
            has_multi_draw: false,
            has_timer: (!is_software || options.gpu_paths)
                && self.device.features().contains(Features::TIMESTAMP_QUERY),
            is_software,
        }
    }

    /// Returns the errors that the work causes, at which wgpu would otherwise panic.
    pub(crate) fn checked<T>(&self, work: impl FnOnce() -> Result<T, RenderError>) -> Result<T, RenderError> {
        let scopes = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
            .map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors =
            Vec::from_iter(scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())));
        // wgpu tells of a lost device only when it is polled.
        if !errors.is_empty() {
            self.poll_unchecked(PollType::wait_indefinitely());
        }
        if self.is_lost.load(Relaxed) {
            return Err(RenderError::DeviceLost);
        }
        self.log.iter().for_each(|log| errors.iter().for_each(|error| log.push(error.to_string())));
        errors.into_iter().next().map_or(result, |error| Err(render_error(error)))
    }

    /// Records and submits. If recording fails, nothing runs.
    pub(crate) fn submit(
        &self,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<(), RenderError>,
    ) -> Result<SubmissionIndex, RenderError> {
        self.checked(|| {
            let mut commands = self.device.create_command_encoder(&Default::default());
            record(&mut commands)?;
            Ok(self.queue.submit([commands.finish()]))
        })
    }

    pub(crate) fn wait_for(&self, submission: SubmissionIndex) -> Result<(), RenderError> {
        self.poll(PollType::Wait { submission_index: Some(submission), timeout: None })
    }

    /// Runs the callbacks of what the device has finished.
    pub(crate) fn poll(&self, how: PollType) -> Result<(), RenderError> {
        self.checked(|| {
            self.poll_unchecked(how);
            Ok(())
        })
    }

    /// wgpu panics if the driver reports a lost device during a poll.
    fn poll_unchecked(&self, how: PollType) {
        let has_worked = catch_unwind(AssertUnwindSafe(|| self.device.poll(how).is_ok())).unwrap_or(false);
        self.is_lost.fetch_or(!has_worked, Relaxed);
    }
}
