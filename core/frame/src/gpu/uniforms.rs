//! The bytes of the two uniform blocks. The shaders declare the same fields in the same order.

use bytemuck::{Pod, Zeroable};
use pleach_geometry::affine;
use pleach_geometry::glam::{DAffine3, DMat4, DVec3, Mat4, Vec4};

use super::limits::DepthRange;
use super::memory::Addresses;
use super::state::{DepthTest, DrawState};
use crate::effect::{AmbientOcclusion, Effect};
use crate::frame::{DepthPolicy, Pass, Rect};
use crate::lighting::{Beam, DirectionalLight, Lamp, Lighting};

/// The size of a pass's uniform block.
pub const PASS_UNIFORM_BYTES: usize = size_of::<PassUniforms>();
/// The size of a draw's uniform block.
pub const DRAW_UNIFORM_BYTES: usize = size_of::<DrawUniforms>();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PassUniforms {
    projection: Mat4,
    viewport: [f32; 2],
    depth_scale: f32,
    depth_offset: f32,
    sky: [f32; 3],
    opacity: f32,
    ground: [f32; 3],
    light_count: u32,
    lights: [LightUniforms; Lighting::MAX_LIGHTS],
    clip_planes: [[f32; 4]; Pass::MAX_CLIP_PLANES],
    effect: EffectUniforms,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct EffectUniforms {
    /// The first and the last pixel of the scissor.
    scissor: [u32; 4],
    color: [f32; 4],
    ground: [f32; 4],
    viewport_origin: [f32; 2],
    /// What a draw adds to the mask: whether it is visible, and that it is there.
    mask: [f32; 2],
    /// An outline's width, or the largest radius of ambient occlusion.
    pixels: f32,
    pixel_ratio: f32,
    radius: f32,
    /// The opacity of a hidden outline, or of the shadow on the ground.
    second_opacity: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LightUniforms {
    /// In view space. If w is zero, it is the direction toward a directional light.
    position: [f32; 4],
    color: [f32; 3],
    inverse_range: f32,
    /// The spot light's falloff in a direction is the dot product of this with `(direction, 1)`.
    cone: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DrawUniforms {
    to_view: [[f32; 4]; 3],
    normal_to_view: [[f32; 4]; 3],
    color: [f32; 4],
    emissive: [f32; 3],
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    stroke_width: f32,
    flags: u32,
    /// The shaders add this to their instance index to get an ID.
    id_offset: u32,
    first_record: u32,
    first_vertex: u32,
    vertex_bits: u32,
}

const UNLIT: u32 = 1;
const TRANSLUCENT: u32 = 2;
const VERTEX_COLORS: u32 = 4;
const ANTIALIASED: u32 = 8;
const SILHOUETTES: u32 = 16;
const TWO_SIDED: u32 = 32;
const CLIPPED: u32 = 64;
const FADES: u32 = 128;

impl PassUniforms {
    pub(super) fn new(pass: &Pass, depth_test: DepthTest, depth_range: DepthRange) -> Self {
        let Lighting { lights, lamps, sky, ground } = &pass.lighting;
        let (depth_scale, depth_offset) = match depth_range {
            DepthRange::ZeroToOne => (1.0, 0.0),
            DepthRange::MinusOneToOne => (2.0, -1.0),
        };
        let flip_y = DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0));
        let mut uniforms = Self {
            projection: (flip_y * pass.projection).as_mat4(),
            viewport: pass.viewport.size.as_vec2().into(),
            depth_scale,
            depth_offset,
            sky: [sky.r, sky.g, sky.b],
            opacity: pass.opacity,
            ground: [ground.r, ground.g, ground.b],
            light_count: (lights.len() + lamps.len()) as u32,
            effect: EffectUniforms::new(pass, depth_test),
            ..Self::zeroed()
        };
        let all =
            lights.iter().map(LightUniforms::directional).chain(lamps.iter().map(LightUniforms::positional));
        for (uniform, light) in uniforms.lights.iter_mut().zip(all) {
            *uniform = light;
        }
        for (uniform, plane) in uniforms.clip_planes.iter_mut().zip(&pass.clip_planes) {
            *uniform = plane.as_vec4().into();
        }
        uniforms
    }
}

impl EffectUniforms {
    fn new(pass: &Pass, depth_test: DepthTest) -> Self {
        let Rect { origin, size } = pass.scissor;
        let last = origin + size - 1;
        let is_tested = depth_test != DepthTest::Always || pass.depth == DepthPolicy::Off;
        let common = Self {
            scissor: [origin.x, origin.y, last.x, last.y],
            viewport_origin: pass.viewport.origin.as_vec2().into(),
            mask: [is_tested.into(), 1.0],
            pixel_ratio: pass.pixel_ratio,
            ..Self::zeroed()
        };
        match &pass.effect {
            None => common,
            Some(Effect::Outline(outline)) => Self {
                color: outline.color.to_array(),
                pixels: outline.width * pass.pixel_ratio,
                second_opacity: outline.hidden_opacity,
                ..common
            },
            Some(Effect::AmbientOcclusion(occlusion)) => Self {
                color: [0.0, 0.0, 0.0, occlusion.opacity],
                ground: occlusion.ground.as_vec4().into(),
                pixels: AmbientOcclusion::MAX_PIXELS * pass.pixel_ratio,
                radius: occlusion.radius as f32,
                second_opacity: occlusion.ground_opacity,
                ..common
            },
        }
    }
}

impl LightUniforms {
    fn directional(&DirectionalLight { toward, color }: &DirectionalLight) -> Self {
        let position = toward.normalize().extend(0.0).into();
        let color = [color.r, color.g, color.b];
        Self { position, color, ..Self::zeroed() }
    }

    fn positional(&Lamp { position, color, range, beam }: &Lamp) -> Self {
        let cone_equation = |Beam { axis, inner, outer }| {
            axis.normalize().extend(-outer.cos()) / (inner.cos() - outer.cos()).max(1e-3)
        };
        Self {
            position: position.extend(1.0).into(),
            color: [color.r, color.g, color.b],
            inverse_range: range.map_or(0.0, f32::recip),
            cone: beam.map_or(Vec4::W, cone_equation).into(),
        }
    }
}

impl DrawUniforms {
    pub(super) fn new(
        pass: &Pass,
        state: &DrawState,
        color: Vec4,
        to_view: &DAffine3,
        Addresses { first_record, first_vertex, vertex_bits }: Addresses,
        id_offset: u32,
    ) -> Self {
        // Only the direction of a normal matters, and its length must not leave the range of f32.
        let linear = to_view.matrix3 / affine::largest_entry(&to_view.matrix3).max(f64::MIN_POSITIVE);
        let normal_to_view = affine::cofactor(&linear) * if state.mirrored { -1.0 } else { 1.0 };
        let flag = |set: bool, flag: u32| if set { flag } else { 0 };
        Self {
            to_view: [0, 1, 2]
                .map(|row| to_view.matrix3.row(row).extend(to_view.translation[row]).as_vec4().into()),
            normal_to_view: [0, 1, 2].map(|row| normal_to_view.row(row).extend(0.0).as_vec4().into()),
            color: (color * Vec4::from(state.tint)).into(),
            emissive: state.emissive,
            cutoff: state.cutoff.unwrap_or(f32::MIN),
            metallic: state.metallic,
            roughness: state.roughness,
            stroke_width: pass.pixel_ratio * state.stroke_width,
            flags: flag(state.is_unlit, UNLIT)
                | flag(state.is_translucent, TRANSLUCENT)
                | flag(state.has_vertex_colors, VERTEX_COLORS)
                | flag(state.is_antialiased, ANTIALIASED)
                | flag(state.clipped, CLIPPED)
                | flag(state.fades, FADES)
                | flag(state.is_two_sided, TWO_SIDED)
                | flag(state.is_silhouettes, SILHOUETTES),
            id_offset,
            first_record,
            first_vertex,
            vertex_bits,
        }
    }
}
