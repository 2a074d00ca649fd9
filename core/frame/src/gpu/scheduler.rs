use std::sync::Arc;

use super::device::Device;
use super::limits::DeviceLimits;
use super::plan::{Output, Plan};
use super::planner::{Job, Planner, Position};
use super::shared_depth::{DepthCopy, SharedDepth};
use super::target_cache::RenderTargetCache;
use super::timer::FrameTimer;
use crate::error::RenderError;
use crate::frame::{Frame, Progression};
use crate::host_projection::HostProjection;
use crate::image::Image;
use crate::options::RendererOptions;
use crate::renderer::DrawStats;

const DEFAULT_MEMORY_BUDGET: u64 = 1 << 30;

/// Draws frames on one [`Device`], whose render targets have the type `T`.
#[derive(Debug)]
pub struct Scheduler<T> {
    submitter: Submitter,
    targets: RenderTargetCache<T>,
    calls_of_draw: u64,
}

#[derive(Debug)]
struct Submitter {
    planner: Planner,
    /// `None` if the device has no timer.
    timer: Option<FrameTimer>,
}

impl<T> Scheduler<T> {
    /// A scheduler for a device with these limits.
    pub fn new(limits: DeviceLimits, options: &RendererOptions) -> Self {
        let planner = Planner::new(limits, options.memory_budget.unwrap_or(DEFAULT_MEMORY_BUDGET));
        Self {
            submitter: Submitter { planner, timer: limits.has_timer.then(FrameTimer::default) },
            targets: RenderTargetCache::default(),
            calls_of_draw: 0,
        }
    }

    /// As [`Renderer::draw`](crate::Renderer::draw).
    pub fn draw(
        &mut self,
        frame: &Frame,
        device: &mut impl Device<Target = T>,
    ) -> Result<DrawStats, RenderError> {
        self.calls_of_draw += 1;
        let drawn = self.draw_picture(frame, device);
        self.finish(drawn, device)
    }

    /// Draws a whole frame without its background, and shares depth with a host. `copy_depth` is called twice: to read
    /// the host's depth, and then to write it.
    pub fn draw_with_depth<D: Device<Target = T>>(
        &mut self,
        frame: &Frame,
        projection: &HostProjection,
        device: &mut D,
        mut copy_depth: impl FnMut(&mut D, &T, &DepthCopy) -> Result<(), RenderError>,
    ) -> Result<DrawStats, RenderError> {
        self.calls_of_draw += 1;
        let drawn = self.submitter.planner.check(frame, Output::Color).and_then(|mut job| {
            job.shared_depth = Some(SharedDepth::new(frame, projection)?);
            job.target.shares_depth = true;
            self.targets.drop_abandoned(device);
            let target = self.targets.for_picture(job.target, device)?;
            let copy = |device: &mut D, copy: &DepthCopy| copy_depth(device, target, copy);
            Ok(self.submitter.run_with_copies(job, Some(self.calls_of_draw), device, target, copy)?.0)
        });
        self.finish(drawn, device)
    }

    fn finish(
        &mut self,
        drawn: Result<DrawStats, RenderError>,
        device: &mut impl Device,
    ) -> Result<DrawStats, RenderError> {
        // No older picture may be read in place of a failed one.
        self.targets.has_picture = drawn.is_ok();
        Ok(DrawStats {
            target_bytes: self.targets.bytes(),
            number: self.calls_of_draw,
            device_time: self.submitter.timer.as_mut().and_then(|timer| timer.latest(|| device.take_time())),
            ..drawn?
        })
    }

    /// Draws a frame into a new ID buffer, and returns that.
    pub fn draw_ids(
        &mut self,
        frame: &Frame,
        device: &mut impl Device<Target = T>,
    ) -> Result<T, RenderError> {
        let job = self.submitter.planner.check(frame, Output::IdBuffer)?;
        let target = device.create_target(&job.target)?;
        self.submitter.run(job, None, device, &target).map(|_| target)
    }

    /// Reads back the last picture. `read` returns the bytes of the target's sRGB colour buffer.
    pub fn read_image(
        &self,
        read: impl FnOnce(&T) -> Result<Vec<u8>, RenderError>,
    ) -> Result<Image, RenderError> {
        let (spec, target) = self.targets.picture()?;
        Ok(Image::from_premultiplied(spec.size, read(target)?))
    }

    /// The render target that holds the last picture.
    pub fn last_drawn(&self) -> Result<&T, RenderError> {
        Ok(self.targets.picture()?.1)
    }

    fn draw_picture(
        &mut self,
        frame: &Frame,
        device: &mut impl Device<Target = T>,
    ) -> Result<DrawStats, RenderError> {
        let Self { submitter, targets, calls_of_draw } = self;
        let job = submitter.planner.check(frame, Output::Color)?;
        let number = Some(*calls_of_draw);
        targets.drop_abandoned(device);
        let is_needed =
            |all: &&Arc<Progression>| targets.has_picture && job.triangles > all.triangles_per_call;
        let Some(progression) = frame.progression.as_ref().filter(is_needed) else {
            let target = targets.for_picture(job.target, device)?;
            return Ok(submitter.run(job, number, device, target)?.0);
        };
        let mut unfinished = targets.take_unfinished(progression, job.target, device)?;
        let part = Job {
            start: unfinished.position,
            allowed_triangles: Some(progression.triangles_per_call),
            ..job
        };
        let (stats, end) = submitter.run(part, number, device, &unfinished.target)?;
        unfinished.position = end;
        targets.put_back(unfinished, stats.is_unfinished, device);
        Ok(stats)
    }
}

impl Submitter {
    fn run<D: Device>(
        &mut self,
        job: Job<'_>,
        number: Option<u64>,
        device: &mut D,
        target: &D::Target,
    ) -> Result<(DrawStats, Position), RenderError> {
        self.run_with_copies(job, number, device, target, |_, _| Ok(()))
    }

    fn run_with_copies<D: Device>(
        &mut self,
        job: Job<'_>,
        number: Option<u64>,
        device: &mut D,
        target: &D::Target,
        mut copy_depth: impl FnMut(&mut D, &DepthCopy) -> Result<(), RenderError>,
    ) -> Result<(DrawStats, Position), RenderError> {
        let Self { planner, timer } = self;
        let mut submit = |plan: &Plan| {
            timer.iter_mut().for_each(|timer| timer.note_submission(number));
            device.submit(plan, target)?;
            plan.depth_copy.iter().try_for_each(|copy| copy_depth(device, copy))
        };
        planner.plan(job, &mut submit).inspect_err(|_| {
            device.reset();
            planner.forget_memory();
            *timer = timer.take().map(|_| FrameTimer::default());
        })
    }
}
