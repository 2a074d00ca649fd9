use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use pleach_frame::RenderError;
use pleach_frame::gpu::{Device, Plan, TargetSpec};

use crate::device::context::Context;
use crate::device::queue::Queue;
use crate::passes::encoder::PassEncoder;
use crate::passes::render_target::RenderTarget;
use crate::passes::timestamps::Timestamps;
use crate::resources::Resources;
use crate::resources::descriptors::DescriptorSet;
use crate::resources::memory::{DeviceMemory, Retired, Uploader};
use crate::resources::staging::Staging;

/// Submits plans, of which two can be in flight.
pub(crate) struct Submitter {
    /// The older one first. This field is first, so that dropping waits for the device before it destroys anything else.
    submissions: [Submission; 2],
    times: VecDeque<Duration>,
    pub(crate) resources: Resources,
}

/// The objects that one submission in flight needs for itself.
struct Submission {
    /// First, for the same reason.
    queue: Queue,
    staging: Staging,
    retired: Retired,
    uniforms: DescriptorSet,
    timestamps: Option<Timestamps>,
}

impl Submitter {
    pub(crate) fn new(context: Arc<Context>, has_timer: bool) -> Result<Self, RenderError> {
        let resources = Resources::new(context)?;
        let Resources { context, programs, .. } = &resources;
        let submission = || {
            Ok::<_, RenderError>(Submission {
                queue: Queue::new(context)?,
                staging: Staging::default(),
                retired: Retired::new(),
                uniforms: DescriptorSet::new(context, &programs.uniform_layout)?,
                timestamps: Timestamps::new(context, has_timer)?,
            })
        };
        Ok(Self { submissions: [submission()?, submission()?], times: VecDeque::new(), resources })
    }

    pub(crate) fn wait(&mut self) -> Result<(), RenderError> {
        self.submissions.iter_mut().try_for_each(|submission| submission.finish(&mut self.times))
    }

    /// Waits for everything on the queue, blits and readbacks included.
    fn drain(&mut self) {
        // A lost device runs nothing, so its objects can be destroyed all the same.
        _ = self.wait();
        let last = &mut self.submissions[1].queue;
        _ = last.submit(|_| Ok(())).and_then(|()| last.wait());
    }
}

impl Submission {
    /// Waits for the submission, and frees what it has held.
    fn finish(&mut self, times: &mut VecDeque<Duration>) -> Result<(), RenderError> {
        self.queue.wait()?;
        self.staging.recycle();
        self.retired.clear();
        times.extend(self.timestamps.as_mut().and_then(Timestamps::take_time));
        Ok(())
    }
}

impl Device for Submitter {
    type Target = RenderTarget;

    fn create_target(&mut self, spec: &TargetSpec) -> Result<RenderTarget, RenderError> {
        RenderTarget::new(&self.resources, spec)
    }

    fn drop_target(&mut self, _: RenderTarget) {
        self.drain();
    }

    fn submit(&mut self, plan: &Plan, target: &RenderTarget) -> Result<(), RenderError> {
        self.submissions[0].finish(&mut self.times)?;
        self.submissions.reverse();
        let Submission { queue, staging, retired, uniforms, timestamps } = &mut self.submissions[1];
        let Resources { memory, samplers, programs, context } = &mut self.resources;
        queue.submit(|commands| {
            let texture_layout = &programs.texture_layout;
            Uploader { context, commands, staging, retired, samplers, texture_layout }
                .transfer(memory, &plan.transfers)?;
            timestamps.iter_mut().for_each(|timestamps| timestamps.start(commands));
            target.begin(commands, plan);
            PassEncoder {
                commands,
                programs,
                memory,
                uniforms,
                timestamps: timestamps.as_mut(),
                plan,
                target,
            }
            .encode()?;
            target.end(commands, plan);
            timestamps.iter_mut().for_each(|timestamps| timestamps.end(commands));
            Ok(())
        })
    }

    fn take_time(&mut self) -> Option<Duration> {
        for submission in self.submissions.iter_mut().take_while(|each| each.queue.is_idle() == Ok(true)) {
            submission.finish(&mut self.times).ok()?;
        }
        self.times.pop_front()
    }

    fn reset(&mut self) {
        self.drain();
        self.times.clear();
        self.resources.memory = DeviceMemory::default();
    }
}
