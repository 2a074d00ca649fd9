//! Cuts a frame into plans, so that no submission is too long and the device's memory keeps to its budget.

mod calls;
mod steps;

use std::sync::Arc;

use pleach_geometry::glam::UVec2;
use pleach_geometry::{Color, Sampler, Texture};

use super::limits::{DeviceLimits, MAX_BUFFER_BYTES};
use super::memory::{Addresses, Indices, MemoryFull, Primitive, ResourceCache, VertexFormat};
use super::merge::MergeCache;
use super::plan::{MAX_FLUSHES, OffscreenPart, Output, PassPlan, Plan, TargetSpec};
use super::shared_depth::{DepthCopy, SharedDepth};
use super::uniforms::{DrawUniforms, PassUniforms};
use super::validate::{require_at_most, validate_draw, validate_frame, validate_transform};
use crate::draws::DrawItem;
use crate::effect::Effect;
use crate::error::RenderError;
use crate::frame::{Blending, DepthPolicy, Frame, Pass, Samples};
use crate::renderer::DrawStats;
use calls::{Call, CallLister};
use steps::Step;

/// A slow GPU draws so many triangles in a few tenths of a second. Windows resets a device after two seconds.
const MAX_PLAN_TRIANGLES: u64 = 1 << 24;
/// A software rasteriser holds some hundred bytes for each triangle that it has not drawn yet.
const MAX_SOFTWARE_PLAN_TRIANGLES: u64 = 1 << 18;
const MAX_PLAN_CALLS: u64 = 1 << 16;
/// A plan uploads about so many bytes at most, and so does each call of `draw` for an interactive or progressive frame.
const MAX_UPLOAD_BYTES: u64 = 32 << 20;
/// A software rasteriser shades vertices on one thread, and its other threads idle until a flush gives them triangles.
const MIN_TRIANGLES_PER_FLUSH: u64 = 20_000;

/// Turns frames into plans for one device.
#[derive(Debug)]
pub(super) struct Planner {
    limits: DeviceLimits,
    memory_budget: u64,
    memory: ResourceCache,
    merges: MergeCache,
    /// Lets a draw without a texture use the textured program, for clip planes or an alpha test on vertex colours.
    white_texture: Arc<Texture>,
}

/// What one call draws of a validated frame.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) frame: &'a Frame,
    pub(super) target: TargetSpec,
    /// Those of the whole frame, with the quads of its lines and points.
    pub(super) triangles: u64,
    pub(super) start: Position,
    /// The triangles that a progressive frame may take in this call.
    pub(super) allowed_triangles: Option<u64>,
    pub(super) shared_depth: Option<SharedDepth>,
}

/// A place in a frame: a step, and the number of its calls that lie before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(super) struct Position(usize, usize);

/// Why a frame is not planned to its end.
enum Stop {
    Paused,
    Failed(RenderError),
}

/// The planner's state during one job.
struct PlanBuilder<'a> {
    job: Job<'a>,
    limits: &'a DeviceLimits,
    memory: &'a mut ResourceCache,
    white_texture: &'a Arc<Texture>,
    submit: &'a mut dyn FnMut(&Plan) -> Result<(), RenderError>,
    /// Whether uploads may be left to a later frame. After an eviction, that frame might never have all that it needs.
    may_leave_out: bool,
    /// Taken by the first plan.
    clear_color: Option<[f32; 4]>,
    passes: Vec<PassPlan>,
    uniforms: Vec<u8>,
    /// Whether the present step, or one that it continues, has a call in this plan or an earlier one.
    has_step_begun: bool,
    stats: DrawStats,
    triangles: u64,
    last_flush: u64,
    /// The triangles, calls and uploaded bytes at the start of this plan.
    plan_start: [u64; 3],
}

impl Planner {
    pub(super) fn new(limits: DeviceLimits, memory_budget: u64) -> Self {
        let white_texture = Texture::new(UVec2::ONE, vec![u8::MAX; 4], Sampler::default());
        Self {
            limits,
            memory_budget,
            memory: ResourceCache::new(&limits, memory_budget),
            merges: MergeCache::default(),
            white_texture: white_texture.expect("four bytes are one texel"),
        }
    }

    pub(super) fn forget_memory(&mut self) {
        self.memory = ResourceCache::new(&self.limits, self.memory_budget);
    }

    /// Validates a frame and merges its bundles. Returns the job of drawing all of it.
    pub(super) fn check<'a>(&mut self, frame: &'a Frame, output: Output) -> Result<Job<'a>, RenderError> {
        validate_frame(frame, &self.limits)?;
        self.merges.evict_dropped();
        let mut instances = 0;
        let mut triangles = 0;
        let mut count = |format: VertexFormat, slots: usize, elements: usize| {
            instances += slots as u64;
            triangles += triangles_of(format.primitive, elements as u64);
        };
        for item in frame.passes.iter().flat_map(Pass::draw_lists).flat_map(|draws| draws.items()) {
            match item {
                DrawItem::Single(draw) => {
                    validate_draw(draw, &self.limits)?;
                    count(
                        VertexFormat::of(&draw.mesh),
                        draw.slots.len(),
                        draw.slots.len() * draw.mesh.element_count(),
                    );
                }
                DrawItem::Bundle(placed) => {
                    validate_transform(&placed.to_view)?;
                    for merge in self.merges.prepare(&placed.bundle, &self.limits)? {
                        count(merge.state.format, merge.instances, merge.elements);
                    }
                }
            }
        }
        if output == Output::IdBuffer {
            require_at_most("the number of ids in a frame", instances, u64::from(u32::MAX) - 1)?;
            // OpenGL reads four integers for each pixel.
            require_at_most(
                "an ID buffer's number of pixels",
                frame.size.element_product().into(),
                MAX_BUFFER_BYTES / 16,
            )?;
        }
        let is_color = output == Output::Color;
        let is_weighted = |pass: &Pass| pass.blending == Blending::Weighted && !pass.draws.is_empty();
        let effects = || frame.passes.iter().filter_map(|pass| pass.effect.as_ref()).filter(|_| is_color);
        let target = TargetSpec {
            output,
            size: frame.size,
            samples: if is_color && self.limits.has_multisampling { frame.samples } else { Samples::One },
            has_oit: is_color && self.limits.has_float_targets && frame.passes.iter().any(is_weighted),
            has_mask: effects().any(|effect| matches!(effect, Effect::Outline(_))),
            filters_depth: effects().any(|effect| matches!(effect, Effect::AmbientOcclusion(_))),
            shares_depth: false,
        };
        Ok(Job {
            frame,
            target,
            triangles,
            start: Position::default(),
            allowed_triangles: None,
            shared_depth: None,
        })
    }

    /// Submits the plans of a job. Returns the position at which an unfinished progressive frame goes on.
    pub(super) fn plan(
        &mut self,
        job @ Job { frame, target, start, .. }: Job<'_>,
        submit: &mut dyn FnMut(&Plan) -> Result<(), RenderError>,
    ) -> Result<(DrawStats, Position), RenderError> {
        let Self { limits, memory, merges, white_texture, .. } = self;
        memory.evict_dropped();
        memory.uploaded = Default::default();
        let Color { r, g, b, a } = frame.background;
        let has_background = target.output == Output::Color && !target.shares_depth;
        let clear_color = if has_background { [r * a, g * a, b * a, a] } else { [0.0; 4] };
        let uniforms = Vec::with_capacity(memory.uniform_bytes().next_power_of_two());
        let mut builder = PlanBuilder {
            job,
            limits,
            memory,
            white_texture,
            submit,
            may_leave_out: frame.is_interactive && target.output == Output::Color,
            clear_color: (start == Position::default()).then_some(clear_color),
            passes: Vec::new(),
            uniforms,
            has_step_begun: false,
            stats: DrawStats::default(),
            triangles: 0,
            last_flush: 0,
            plan_start: [0; 3],
        };
        let max_triangles = job.allowed_triangles.unwrap_or(u64::MAX).min(MAX_PLAN_TRIANGLES);
        let mut lister =
            CallLister { merges, output: target.output, max_indices: max_triangles as u32 * 3, next_id: 1 };
        let mut position = start;
        let steps = frame.passes.iter().enumerate().flat_map(|(number, pass)| {
            Step::all(pass, &target)
                .enumerate()
                .map(move |(within, step)| ((within == 0).then_some(number), step))
        });
        let planned = steps.enumerate().skip(start.0).try_for_each(|(index, (starts_pass, step))| {
            position = Position(index, 0);
            starts_pass.map_or(Ok(()), |pass| builder.copy_depth_before(pass)).map_err(Stop::Failed)?;
            let continues = step.continues && (builder.has_step_begun || position == start);
            builder.has_step_begun = position < start || continues;
            builder.open_step(&step);
            if let Some(draws) = step.draws {
                lister.visit(draws, |call| {
                    if position >= start {
                        builder.add(&step, &call)?;
                    }
                    position.1 += 1;
                    Ok(())
                })?;
            }
            builder.close_step(&step);
            Ok(())
        });
        match planned {
            Ok(()) => {
                builder.copy_depth_before(frame.passes.len()).and_then(|()| builder.submit(true, None))?
            }
            Err(Stop::Paused) => builder.stats.is_unfinished = true,
            Err(Stop::Failed(error)) => return Err(error),
        }
        Ok((
            DrawStats {
                uploaded: builder.memory.uploaded,
                resident: builder.memory.resident(),
                ..builder.stats
            },
            position,
        ))
    }
}

impl<'a> PlanBuilder<'a> {
    fn open_step(&mut self, step @ &Step { pass, attachments, depth_test, .. }: &Step<'_>) {
        let is_first = !self.has_step_begun;
        let uniform_offset =
            self.append_uniforms(&PassUniforms::new(pass, depth_test, self.limits.depth_range));
        self.passes.push(PassPlan {
            viewport: pass.viewport,
            scissor: pass.scissor,
            clear_depth: is_first && step.clears_depth(),
            depth_test,
            offscreen: step.is_offscreen().then_some(OffscreenPart { attachments, is_first }),
            composite: None,
            uniform_offset,
            calls: Vec::new(),
        });
    }

    fn close_step(&mut self, step: &Step<'_>) {
        let has_depth = self.stats.draws > 0 || self.job.start != Position::default();
        let has_source = if step.draws.is_some() { self.has_step_begun } else { has_depth };
        let pass = self.open();
        pass.offscreen = pass.offscreen.filter(|_| has_source);
        pass.composite = step.composite.filter(|_| has_source);
    }

    fn open(&mut self) -> &mut PassPlan {
        self.passes.last_mut().expect("a pass is open")
    }

    fn add(
        &mut self,
        step @ &Step { pass, attachments, .. }: &Step<'_>,
        call: &Call<'a>,
    ) -> Result<(), Stop> {
        let texture = call.texture(pass, attachments, self.white_texture);
        let triangles = triangles_of(call.state.format.primitive, call.element_count());
        let is_held = self.memory.holds(call.geometry)
            && texture.is_none_or(|texture| self.memory.holds_texture(texture));
        let has_uploaded_enough = !is_held && self.memory.uploaded.bytes >= MAX_UPLOAD_BYTES;
        if let Some(allowed) = self.job.allowed_triangles
            && self.stats.draws > 0
            && (has_uploaded_enough || self.triangles + triangles > allowed)
        {
            self.interrupt()?;
            return Err(Stop::Paused);
        }
        // What is drawn without depth is text and panels, which are small and must not flicker.
        if has_uploaded_enough
            && self.may_leave_out
            && pass.depth != DepthPolicy::Off
            && !self.memory.is_over_budget()
        {
            self.stats.is_unfinished = true;
            return Ok(());
        }

        let (addresses, indices) = self.make_room_and_locate(step, call, triangles, is_held)?;
        texture.into_iter().for_each(|texture| self.memory.upload_texture(texture));
        let first_id = call.first_id.wrapping_add(call.piece.instances.start);
        let uniforms = DrawUniforms::new(pass, &call.state, call.color, &call.to_view, addresses, first_id);
        let prefers_speed = self.job.frame.is_interactive && self.limits.is_software;
        let mut planned =
            call.planned(pass, attachments, prefers_speed, texture, indices, self.append_uniforms(&uniforms));
        self.triangles += triangles;
        let per_flush = self.job.triangles.div_ceil(MAX_FLUSHES.into()).max(MIN_TRIANGLES_PER_FLUSH);
        if prefers_speed && self.triangles - self.last_flush >= per_flush {
            planned.flush_after = true;
            self.last_flush = self.triangles;
        }
        self.open().calls.push(planned);
        self.has_step_begun = true;
        self.stats.draws += 1;
        // A large mesh takes several calls for the same instances.
        self.stats.instances +=
            if call.piece.elements.start == 0 { call.piece.instances.len() as u64 } else { 0 };
        self.stats.triangles +=
            if call.state.format.primitive == Primitive::Triangles { triangles } else { 0 };
        Ok(())
    }

    /// Starts a new plan if this one is full, or if memory must be freed, and then finds the call's data.
    fn make_room_and_locate(
        &mut self,
        step: &Step<'_>,
        call: &Call<'a>,
        triangles: u64,
        is_held: bool,
    ) -> Result<(Addresses, Indices), Stop> {
        let must_evict = !is_held && self.memory.is_over_budget();
        let [first_triangle, first_call, first_byte] = self.plan_start;
        let max_triangles =
            if self.limits.is_software { MAX_SOFTWARE_PLAN_TRIANGLES } else { MAX_PLAN_TRIANGLES };
        if must_evict
            || (self.triangles > first_triangle
                && self.triangles - first_triangle + triangles > max_triangles)
            || self.stats.draws - first_call >= MAX_PLAN_CALLS
            || (!is_held && self.memory.uploaded.bytes - first_byte >= MAX_UPLOAD_BYTES)
        {
            self.interrupt()?;
            self.open_step(step);
        }
        if must_evict {
            self.memory.evict_oldest();
            self.may_leave_out = false;
        }
        let locate =
            |memory: &mut ResourceCache| memory.locate(call.geometry, call.state.format, &call.piece);
        locate(self.memory).or_else(|MemoryFull| {
            self.interrupt()?;
            self.open_step(step);
            self.memory.evict_all();
            self.may_leave_out = false;
            locate(self.memory).map_err(|MemoryFull| Stop::Failed(RenderError::OutOfMemory))
        })
    }

    /// Submits the plan so far, in the middle of a step.
    fn interrupt(&mut self) -> Result<(), Stop> {
        self.passes.pop_if(|pass| pass.calls.is_empty());
        self.submit(false, None).map_err(Stop::Failed)
    }

    /// Ends the plan if the host's depth is read or written before this pass.
    fn copy_depth_before(&mut self, pass: usize) -> Result<(), RenderError> {
        let mut copies = self.job.shared_depth.into_iter().flat_map(|shared| shared.copies_before(pass));
        copies.try_for_each(|copy| self.submit(false, Some(copy)))
    }

    fn submit(&mut self, is_last: bool, depth_copy: Option<DepthCopy>) -> Result<(), RenderError> {
        let plan = Plan {
            target: self.job.target,
            clear_color: self.clear_color.take(),
            is_last,
            transfers: self.memory.take_transfers(std::mem::take(&mut self.uniforms)),
            passes: std::mem::take(&mut self.passes),
            depth_copy,
        };
        self.plan_start = [self.triangles, self.stats.draws, self.memory.uploaded.bytes];
        (self.submit)(&plan)
    }

    fn append_uniforms(&mut self, value: &impl bytemuck::Pod) -> u32 {
        let start = self.uniforms.len();
        self.uniforms.extend_from_slice(bytemuck::bytes_of(value));
        self.uniforms.resize(self.uniforms.len().next_multiple_of(self.limits.uniform_alignment), 0);
        start as u32
    }
}

/// A point impostor counts as one triangle.
fn triangles_of(primitive: Primitive, elements: u64) -> u64 {
    elements * u64::from(primitive.indices_per_element().div_ceil(3))
}
