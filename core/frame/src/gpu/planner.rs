//! Turns a frame into a plan: chooses the program and state of each draw call, and packs the uniforms.

use std::sync::Arc;

use pleach_geometry::glam::UVec2;
use pleach_geometry::{AlphaMode, Color, Sampler, Texture, Topology};

use super::limits::{DeviceLimits, MAX_BUFFER_BYTES};
use super::plan::{DepthTest, DrawCall, Output, PassPlan, Plan};
use super::program::{Attachments, Program, ProgramKind};
use super::uniforms::{DRAW_UNIFORM_BYTES, DrawUniforms, PASS_UNIFORM_BYTES, PassUniforms};
use super::validate::{require_at_most, validate_frame};
use super::vertices::MeshData;
use crate::error::RenderError;
use crate::frame::{Blending, DepthPolicy, Draw, Frame, Pass, Samples};

/// The number of lights that the shaders' `vertex_lighting` reads.
const MAX_VERTEX_LIGHTS: usize = 3;

/// A software rasteriser shades vertices on one thread, and its other threads idle until a flush gives them triangles.
const MIN_INDICES_PER_FLUSH: usize = 60_000;
/// The most flushes in one plan. Each flush costs a pass over the whole render target.
pub const MAX_FLUSHES: u32 = 24;

/// Turns frames into plans for one device.
#[derive(Debug)]
pub struct Planner {
    limits: DeviceLimits,
    /// Lets a draw without a texture use the textured program, for clip planes or an alpha test on vertex colours.
    white_texture: Arc<Texture>,
}

/// The planner's state during one frame.
struct PlanState {
    output: Output,
    uniforms: Vec<u8>,
    next_id: u32,
    /// An interactive frame on a software rasteriser gets vertex lighting and flushes.
    is_software_interactive: bool,
    /// The number of indices between two flushes.
    indices_per_flush: usize,
    /// The number of indices drawn since the last flush.
    unflushed_indices: usize,
    /// The last call's uniforms, and their offset. Calls from one block often have the same uniforms.
    last_draw_uniforms: Option<(DrawUniforms, u32)>,
}

impl Planner {
    /// A planner for a device with these limits.
    pub fn new(limits: DeviceLimits) -> Self {
        let white_texture = Texture::new(UVec2::ONE, vec![u8::MAX; 4], Sampler::default());
        Self { limits, white_texture: white_texture.expect("four bytes are one texel") }
    }

    /// Validates a frame and plans it.
    pub fn plan<'a>(&'a self, frame: &'a Frame, output: Output) -> Result<Plan<'a>, RenderError> {
        validate_frame(frame, &self.limits)?;
        let padded = |bytes: usize| bytes.next_multiple_of(self.limits.uniform_alignment);
        let pass_bytes =
            |pass: &Pass| padded(PASS_UNIFORM_BYTES) + pass.draws.len() * padded(DRAW_UNIFORM_BYTES);
        let bytes: usize = frame.passes.iter().map(pass_bytes).sum();
        require_at_most("the size in bytes of a frame's draws", bytes as u64, MAX_BUFFER_BYTES)?;

        let Color { r, g, b, a } = frame.background;
        let (samples, clear_color) = match output {
            Output::Color => (frame.samples, [r * a, g * a, b * a, a]),
            Output::IdBuffer => {
                let ids = frame.draws().map(|draw| draw.slots.len() as u64).sum();
                require_at_most("the number of ids in a frame", ids, u64::from(u32::MAX) - 1)?;
                (Samples::One, [0.0; 4])
            }
        };
        let indices: usize =
            frame.draws().map(|draw| MeshData::index_count(&draw.mesh) as usize * draw.slots.len()).sum();
        let mut state = PlanState {
            output,
            uniforms: Vec::with_capacity(bytes),
            next_id: 1,
            is_software_interactive: frame.is_interactive && self.limits.is_software,
            indices_per_flush: indices.div_ceil(MAX_FLUSHES as usize).max(MIN_INDICES_PER_FLUSH),
            unflushed_indices: 0,
            last_draw_uniforms: None,
        };
        let passes = frame.passes.iter().map(|pass| self.plan_pass(pass, &mut state)).collect();
        Ok(Plan { output, size: frame.size, samples, clear_color, uniforms: state.uniforms, passes })
    }

    fn plan_pass<'a>(&'a self, pass: &'a Pass, state: &mut PlanState) -> PassPlan<'a> {
        let draws = pass.draws.iter().filter(|draw| !draw.slots.is_empty());
        let attachments = match (state.output, pass.blending) {
            (Output::IdBuffer, _) => Attachments::IdBuffer,
            (Output::Color, Blending::InOrder) => Attachments::Color,
            (Output::Color, Blending::Weighted) => Attachments::Oit,
        };
        PassPlan {
            is_oit: attachments == Attachments::Oit && draws.clone().next().is_some(),
            viewport: pass.viewport,
            scissor: pass.scissor,
            clear_depth: pass.depth == DepthPolicy::ClearFirst,
            depth_test: match pass.depth {
                DepthPolicy::Test | DepthPolicy::ClearFirst => DepthTest::GreaterOrEqual,
                DepthPolicy::WhereHidden => DepthTest::Less,
                DepthPolicy::Off => DepthTest::Always,
            },
            uniform_offset: self
                .append_uniforms(&mut state.uniforms, &PassUniforms::new(pass, self.limits.depth_range)),
            calls: draws.map(|draw| self.plan_call(pass, draw, attachments, state)).collect(),
        }
    }

    fn plan_call<'a>(
        &'a self,
        pass: &Pass,
        draw: &'a Draw,
        attachments: Attachments,
        state: &mut PlanState,
    ) -> DrawCall<'a> {
        let Draw { mesh, material, block, .. } = draw;
        let is_surface = mesh.topology() == Topology::Triangles;
        let is_id_buffer = state.output == Output::IdBuffer;
        let needs_texture = attachments != Attachments::Color
            || matches!(material.alpha_mode, AlphaMode::Cutoff(_))
            || (draw.clipped && !pass.clip_planes.is_empty());
        let texture = match draw.texture() {
            None if is_surface && needs_texture => Some(&self.white_texture),
            texture => texture,
        };
        let blend = !is_id_buffer
            && (draw.is_translucent()
                || !draw.occludes
                || pass.opacity < 1.0
                || attachments == Attachments::Oit);
        let is_antialiased = !is_id_buffer && !draw.occludes && mesh.topology() == Topology::Lines;
        let first_index = if self.limits.instance_index_includes_base { draw.slots.start } else { 0 };
        let id_offset = if is_id_buffer { state.next_id.wrapping_sub(first_index) } else { 0 };
        state.next_id = state.next_id.wrapping_add(draw.slots.len() as u32);
        let may_light_vertices = state.is_software_interactive
            && pass.lighting.lamps.is_empty()
            && pass.lighting.lights.len() <= MAX_VERTEX_LIGHTS;
        let index_count = MeshData::index_count(mesh) as u32;
        state.unflushed_indices += index_count as usize * draw.slots.len();
        let flush_after = state.is_software_interactive && state.unflushed_indices >= state.indices_per_flush;
        if flush_after {
            state.unflushed_indices = 0;
        }
        let uniforms = DrawUniforms::new(pass, draw, id_offset, is_antialiased);
        let uniform_offset = match &state.last_draw_uniforms {
            Some((last, offset)) if bytemuck::bytes_of(last) == bytemuck::bytes_of(&uniforms) => *offset,
            _ => {
                let offset = self.append_uniforms(&mut state.uniforms, &uniforms);
                state.last_draw_uniforms = Some((uniforms, offset));
                offset
            }
        };
        DrawCall {
            program: Program {
                kind: ProgramKind::of(draw, texture.is_some(), may_light_vertices),
                attachments,
            },
            mesh,
            index_count,
            block,
            slots: draw.slots.clone(),
            texture,
            uniform_offset,
            blend,
            write_depth: !blend && matches!(pass.depth, DepthPolicy::Test | DepthPolicy::ClearFirst),
            cull: is_surface && !material.two_sided,
            clockwise: draw.mirrored,
            flush_after,
        }
    }

    fn append_uniforms(&self, uniforms: &mut Vec<u8>, value: &impl bytemuck::Pod) -> u32 {
        let start = uniforms.len();
        uniforms.extend_from_slice(bytemuck::bytes_of(value));
        uniforms.resize(uniforms.len().next_multiple_of(self.limits.uniform_alignment), 0);
        start as u32
    }
}
