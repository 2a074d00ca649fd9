use std::time::Duration;

use pleach_frame::RenderError;
use pleach_frame::gpu::{Device, Plan, TargetSpec};

use crate::device::context::Context;
use crate::passes::encoder::PassEncoder;
use crate::passes::render_target::RenderTarget;
use crate::passes::timestamps::Timestamps;
use crate::resources::Resources;
use crate::resources::memory::DeviceMemory;

/// Submits plans, of which two can be in flight. wgpu keeps all that they use.
pub(crate) struct Submitter {
    pub(crate) resources: Resources,
    /// The older one first.
    in_flight: [Option<wgpu::SubmissionIndex>; 2],
    timestamps: Option<Timestamps>,
}

impl Submitter {
    pub(crate) fn new(context: &Context, has_timer: bool) -> Result<Self, RenderError> {
        context.checked(|| {
            let timestamps = has_timer.then(|| Timestamps::new(&context.device));
            Ok(Self { resources: Resources::new(context.clone()), in_flight: [None, None], timestamps })
        })
    }

    pub(crate) fn wait(&mut self) -> Result<(), RenderError> {
        let times = self.timestamps.iter().filter_map(|timestamps| timestamps.pending.back());
        times.into_iter().try_for_each(|latest| latest.read(&self.resources.context).map(drop))?;
        self.in_flight
            .iter_mut()
            .filter_map(Option::take)
            .try_for_each(|index| self.resources.context.wait_for(index))
    }
}

impl Device for Submitter {
    type Target = RenderTarget;

    fn create_target(&mut self, spec: &TargetSpec) -> Result<RenderTarget, RenderError> {
        RenderTarget::new(&self.resources, spec)
    }

    fn drop_target(&mut self, _: RenderTarget) {}

    fn submit(&mut self, plan: &Plan, target: &RenderTarget) -> Result<(), RenderError> {
        let Resources { context, memory, programs } = &mut self.resources;
        self.in_flight[0].take().map_or(Ok(()), |index| context.wait_for(index))?;
        self.in_flight.reverse();
        self.in_flight[1] = Some(context.submit(|commands| {
            memory.transfer(context, commands, &programs.texture_layout, &plan.transfers);
            PassEncoder::new(&context.device, programs, memory, plan, target)
                .encode(commands, self.timestamps.as_ref());
            Ok(())
        })?);
        self.timestamps.iter_mut().try_for_each(|timestamps| timestamps.start_readback(context))
    }

    fn take_time(&mut self) -> Option<Duration> {
        self.timestamps.as_mut()?.take_time(&self.resources.context)
    }

    fn reset(&mut self) {
        self.resources.memory = DeviceMemory::default();
        self.timestamps.iter_mut().for_each(|timestamps| timestamps.pending.clear());
    }
}
