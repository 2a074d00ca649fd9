use std::rc::Rc;
use std::time::Duration;

use pleach_frame::RenderError;
use pleach_frame::gpu::{Device, Plan, TargetSpec};

use crate::device::context::Context;
use crate::passes::encoder::PassEncoder;
use crate::passes::render_target::RenderTarget;
use crate::passes::timestamps::Timestamps;
use crate::resources::Resources;
use crate::resources::memory::DeviceMemory;

/// Submits plans. The driver keeps frames in flight by itself, and with them all that they use.
pub(crate) struct Submitter {
    pub(crate) resources: Resources,
    timestamps: Option<Timestamps>,
}

impl Submitter {
    pub(crate) fn new(gl: Rc<Context>) -> Result<Self, RenderError> {
        Ok(Self {
            timestamps: gl.limits().has_timer.then(|| Timestamps::new(&gl)),
            resources: Resources::new(gl)?,
        })
    }
}

impl Device for Submitter {
    type Target = RenderTarget;

    fn create_target(&mut self, spec: &TargetSpec) -> Result<RenderTarget, RenderError> {
        RenderTarget::new(&self.resources, spec)
    }

    fn drop_target(&mut self, _: RenderTarget) {}

    fn submit(&mut self, plan: &Plan, target: &RenderTarget) -> Result<(), RenderError> {
        let Resources { gl, memory, programs, vertex_array } = &mut self.resources;
        vertex_array.bind();
        memory.transfer(gl, &plan.transfers)?;
        self.timestamps.iter_mut().try_for_each(Timestamps::write)?;
        target.begin(plan);
        PassEncoder { gl, programs, memory, plan, target }.encode()?;
        target.end(plan);
        self.timestamps.iter_mut().try_for_each(Timestamps::write)?;
        gl.flush_and_check()
    }

    fn take_time(&mut self) -> Option<Duration> {
        self.timestamps.as_mut()?.take_time()
    }

    fn reset(&mut self) {
        self.resources.memory = DeviceMemory::default();
        self.timestamps = self.timestamps.take().map(|_| Timestamps::new(&self.resources.gl));
    }
}
