use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::UVec2;
use pleach_geometry::{AlphaMode, Block, Color, Mesh, Sampler, Texture, Topology};

use super::uniforms::{DepthRange, DrawUniforms, PassUniforms};
use super::validate::{LARGEST_BUFFER, check, within};
use super::{Attachments, DRAW_UNIFORM_BYTES, MeshData, PASS_UNIFORM_BYTES, Program, Shape};
use crate::{Blending, DepthPolicy, Draw, Frame, Pass, Rect, RenderError, Samples};

/// As many as the shaders' `reflected_of_few` takes.
const FEW_LIGHTS: usize = 3;

/// A software device works out corners on one thread, and its others idle until it is told to fill them in.
const MIN_PER_FLUSH: usize = 60_000;
/// No plan has more flushes, since each goes over the whole picture.
pub const MAX_FLUSHES: u32 = 24;

/// What a plan must know about a device.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// The longest side of a picture.
    pub picture_side: u32,
    /// The longest side of a texture.
    pub texture_side: u32,
    /// What offsets into a uniform buffer must be a multiple of.
    pub uniform_alignment: usize,
    /// The depth of clip space.
    pub depth_range: DepthRange,
    /// Whether the shaders' instance index starts at a call's first slot, instead of at zero.
    pub counts_from_first_slot: bool,
    /// Whether it is the CPU, for which light is too costly to work out at each pixel of a draft.
    pub is_software: bool,
}

/// What a frame is drawn as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// Colours, in an sRGB target.
    Picture,
    /// Ids, in a target of 32-bit integers with one sample.
    Ids,
}

/// Turns frames into plans for one device.
#[derive(Debug)]
pub struct Planner {
    limits: Limits,
    /// Lets the textured program clip, or cut off by vertex opacity alone.
    white: Arc<Texture>,
}

/// A valid frame, with nothing left to decide.
#[derive(Debug)]
pub struct Plan<'a> {
    /// What it draws.
    pub output: Output,
    /// Width and height in pixels.
    pub size: UVec2,
    /// How many samples make a pixel.
    pub samples: Samples,
    /// In linear light, with opacity multiplied in. Depth is cleared to zero.
    pub clear_color: [f32; 4],
    /// The contents of the one uniform buffer.
    pub uniforms: Vec<u8>,
    /// Drawn in order.
    pub passes: Vec<PassPlan<'a>>,
}

/// The state that some calls share.
#[derive(Debug)]
pub struct PassPlan<'a> {
    /// The viewport.
    pub viewport: Rect,
    /// The scissor.
    pub scissor: Rect,
    /// Whether depth is first cleared to zero inside the scissor.
    pub clear_depth: bool,
    /// Which fragments pass.
    pub depth_test: DepthTest,
    /// Whether the calls draw into [`Attachments::Weights`], which [`Program::SUMS`] then lays over the picture.
    pub is_weighted: bool,
    /// Where the pass's uniforms start.
    pub uniforms: u32,
    /// Drawn in order.
    pub calls: Vec<Call<'a>>,
}

/// How a fragment's depth must compare with the buffer's. Greater is nearer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are those of both APIs")]
pub enum DepthTest {
    GreaterOrEqual,
    Less,
    Always,
}

/// One indexed, instanced draw of a list of triangles, or for [`Shape::Specks`] of points.
#[derive(Debug)]
pub struct Call<'a> {
    /// The shaders.
    pub program: Program,
    /// The mesh.
    pub mesh: &'a Arc<Mesh>,
    /// How many indices its [`MeshData`] has.
    pub index_count: u32,
    /// The block.
    pub block: &'a Arc<Block>,
    /// The instances. Never empty.
    pub slots: Range<u32>,
    /// There is one exactly for [`Shape::Textured`] and [`Shape::Unlit`].
    pub texture: Option<&'a Arc<Texture>>,
    /// Where the draw's uniforms start.
    pub uniforms: u32,
    /// Whether it blends, as its [`Attachments`] say.
    pub blend: bool,
    /// Whether depth is written.
    pub write_depth: bool,
    /// Whether back faces are left out.
    pub cull: bool,
    /// Whether front faces are clockwise in the picture.
    pub clockwise: bool,
    /// Whether the device should start on all calls so far, instead of waiting for the rest.
    pub then_flush: bool,
}

/// What grows while one frame is planned.
struct Growing {
    output: Output,
    uniforms: Vec<u8>,
    next_id: u32,
    is_hurried: bool,
    /// How many indices make a flush, and how many have come since the last.
    per_flush: usize,
    unflushed: usize,
    /// The last call's, and where they start. Calls from one block often have the same.
    last: Option<(DrawUniforms, u32)>,
}

impl Planner {
    /// A planner for a device with these limits.
    pub fn new(limits: Limits) -> Self {
        let white = Texture::new(UVec2::ONE, vec![u8::MAX; 4], Sampler::default());
        Self { limits, white: white.expect("four bytes are one texel") }
    }

    /// Checks a frame and plans it.
    pub fn plan<'a>(&'a self, frame: &'a Frame, output: Output) -> Result<Plan<'a>, RenderError> {
        check(frame, &self.limits)?;
        let padded = |bytes: usize| bytes.next_multiple_of(self.limits.uniform_alignment);
        let size_of_pass =
            |pass: &Pass| padded(PASS_UNIFORM_BYTES) + pass.draws.len() * padded(DRAW_UNIFORM_BYTES);
        let bytes: usize = frame.passes.iter().map(size_of_pass).sum();
        within("the size in bytes of a frame's draws", bytes as u64, LARGEST_BUFFER)?;

        let Color { r, g, b, a } = frame.background;
        let (samples, clear_color) = match output {
            Output::Picture => (frame.samples, [r * a, g * a, b * a, a]),
            Output::Ids => {
                let ids = frame.draws().map(|draw| draw.slots.len() as u64).sum();
                within("the number of ids in a frame", ids, u64::from(u32::MAX) - 1)?;
                (Samples::One, [0.0; 4])
            }
        };
        let indices: usize =
            frame.draws().map(|draw| MeshData::index_count(&draw.mesh) as usize * draw.slots.len()).sum();
        let mut growing = Growing {
            output,
            uniforms: Vec::with_capacity(bytes),
            next_id: 1,
            is_hurried: frame.is_interactive && self.limits.is_software,
            per_flush: indices.div_ceil(MAX_FLUSHES as usize).max(MIN_PER_FLUSH),
            unflushed: 0,
            last: None,
        };
        let passes = frame.passes.iter().map(|pass| self.plan_pass(pass, &mut growing)).collect();
        Ok(Plan { output, size: frame.size, samples, clear_color, uniforms: growing.uniforms, passes })
    }

    fn plan_pass<'a>(&'a self, pass: &'a Pass, growing: &mut Growing) -> PassPlan<'a> {
        let draws = pass.draws.iter().filter(|draw| !draw.slots.is_empty());
        let attachments = match (growing.output, pass.blending) {
            (Output::Ids, _) => Attachments::Ids,
            (Output::Picture, Blending::InOrder) => Attachments::Picture,
            (Output::Picture, Blending::Weighted) => Attachments::Weights,
        };
        PassPlan {
            is_weighted: attachments == Attachments::Weights && draws.clone().next().is_some(),
            viewport: pass.viewport,
            scissor: pass.scissor,
            clear_depth: pass.depth == DepthPolicy::ClearFirst,
            depth_test: match pass.depth {
                DepthPolicy::Test | DepthPolicy::ClearFirst => DepthTest::GreaterOrEqual,
                DepthPolicy::WhereHidden => DepthTest::Less,
                DepthPolicy::Off => DepthTest::Always,
            },
            uniforms: self.append(&mut growing.uniforms, &PassUniforms::new(pass, self.limits.depth_range)),
            calls: draws.map(|draw| self.plan_call(pass, draw, attachments, growing)).collect(),
        }
    }

    fn plan_call<'a>(
        &'a self,
        pass: &Pass,
        draw: &'a Draw,
        attachments: Attachments,
        growing: &mut Growing,
    ) -> Call<'a> {
        let Draw { mesh, material, block, .. } = draw;
        let is_surface = mesh.topology() == Topology::Triangles;
        let is_ids = growing.output == Output::Ids;
        let needs_texture = attachments != Attachments::Picture
            || matches!(material.alpha_mode, AlphaMode::Cutoff(_))
            || (draw.clipped && !pass.clip_planes.is_empty());
        let texture = draw.texture().or(needs_texture.then_some(&self.white)).filter(|_| is_surface);
        let blend = !is_ids
            && (draw.is_translucent()
                || !draw.occludes
                || pass.opacity < 1.0
                || attachments == Attachments::Weights);
        let is_soft = !is_ids && !draw.occludes && mesh.topology() == Topology::Lines;
        let first_index = if self.limits.counts_from_first_slot { draw.slots.start } else { 0 };
        let id_offset = if is_ids { growing.next_id.wrapping_sub(first_index) } else { 0 };
        growing.next_id = growing.next_id.wrapping_add(draw.slots.len() as u32);
        let may_tint =
            growing.is_hurried && pass.lighting.lamps.is_empty() && pass.lighting.lights.len() <= FEW_LIGHTS;
        let index_count = MeshData::index_count(mesh) as u32;
        growing.unflushed += index_count as usize * draw.slots.len();
        let then_flush = growing.is_hurried && growing.unflushed >= growing.per_flush;
        growing.unflushed *= usize::from(!then_flush);
        let own = DrawUniforms::new(pass, draw, id_offset, is_soft);
        growing.last.take_if(|(last, _)| bytemuck::bytes_of(last) != bytemuck::bytes_of(&own));
        let uniforms = growing.last.get_or_insert_with(|| (own, self.append(&mut growing.uniforms, &own))).1;
        Call {
            program: Program { shape: Shape::of(draw, texture.is_some(), may_tint), attachments },
            mesh,
            index_count,
            block,
            slots: draw.slots.clone(),
            texture,
            uniforms,
            blend,
            write_depth: !blend && matches!(pass.depth, DepthPolicy::Test | DepthPolicy::ClearFirst),
            cull: is_surface && !material.two_sided,
            clockwise: draw.mirrored,
            then_flush,
        }
    }

    fn append(&self, uniforms: &mut Vec<u8>, value: &impl bytemuck::Pod) -> u32 {
        let start = uniforms.len();
        uniforms.extend_from_slice(bytemuck::bytes_of(value));
        uniforms.resize(uniforms.len().next_multiple_of(self.limits.uniform_alignment), 0);
        start as u32
    }
}

impl<'a> Plan<'a> {
    /// Whether any pass is weighted.
    pub fn needs_weights(&self) -> bool {
        self.passes.iter().any(|pass| pass.is_weighted)
    }

    /// The calls of all passes, in order.
    pub fn calls(&self) -> impl Iterator<Item = &Call<'a>> {
        self.passes.iter().flat_map(|pass| &pass.calls)
    }
}
