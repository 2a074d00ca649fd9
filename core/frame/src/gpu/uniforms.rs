//! The bytes of the two uniform blocks. The shaders declare the same fields in the same order.

use bytemuck::{Pod, Zeroable};
use pleach_geometry::glam::{DMat4, DVec3, Mat4, Vec4};
use pleach_geometry::{AlphaMode, Color, Topology, affine};

use crate::{Beam, DirectionalLight, Draw, Lamp, Lighting, Pass};

/// The size of a pass's uniform block.
pub const PASS_UNIFORM_BYTES: usize = size_of::<PassUniforms>();
/// The size of a draw's uniform block.
pub const DRAW_UNIFORM_BYTES: usize = size_of::<DrawUniforms>();

/// The depth of a device's clip space.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DepthRange {
    /// As in Vulkan. Reversed depth is then precise at every distance.
    ZeroToOne,
    /// As in OpenGL without clip control, where depth has 24 bits in effect.
    MinusOneToOne,
}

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
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LightUniforms {
    /// A point, or with zero last a direction.
    place: [f32; 4],
    color: [f32; 3],
    inverse_range: f32,
    /// Gives how much of the light goes in a direction, by a dot product with that and 1.
    beam: [f32; 4],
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
    /// What the shaders add to their instance index to get an id.
    id_offset: u32,
    padding: [u32; 3],
}

const UNLIT: u32 = 1;
const TRANSLUCENT: u32 = 2;
const VERTEX_COLORS: u32 = 4;
const SOFT: u32 = 8;
const CONTOURS: u32 = 16;
const TWO_SIDED: u32 = 32;
const CLIPPED: u32 = 64;

impl PassUniforms {
    pub(super) fn new(pass: &Pass, depth_range: DepthRange) -> Self {
        let Lighting { lights, lamps, sky, ground } = &pass.lighting;
        let (depth_scale, depth_offset) = match depth_range {
            DepthRange::ZeroToOne => (1.0, 0.0),
            DepthRange::MinusOneToOne => (2.0, -1.0),
        };
        let top_row_first = DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0));
        let mut uniforms = Self {
            projection: (top_row_first * pass.projection).as_mat4(),
            viewport: pass.viewport.size.as_vec2().into(),
            depth_scale,
            depth_offset,
            sky: [sky.r, sky.g, sky.b],
            opacity: pass.opacity,
            ground: [ground.r, ground.g, ground.b],
            light_count: (lights.len() + lamps.len()) as u32,
            ..Self::zeroed()
        };
        let all = lights.iter().map(LightUniforms::far).chain(lamps.iter().map(LightUniforms::near));
        uniforms.lights.iter_mut().zip(all).for_each(|(uniform, light)| *uniform = light);
        for (uniform, plane) in uniforms.clip_planes.iter_mut().zip(&pass.clip_planes) {
            *uniform = plane.as_vec4().into();
        }
        uniforms
    }
}

impl LightUniforms {
    fn far(&DirectionalLight { toward, color }: &DirectionalLight) -> Self {
        let place = toward.normalize().extend(0.0).into();
        let color = [color.r, color.g, color.b];
        Self { place, color, ..Self::zeroed() }
    }

    fn near(&Lamp { position, color, range, beam }: &Lamp) -> Self {
        let equation = |Beam { axis, inner, outer }| {
            axis.normalize().extend(-outer.cos()) / (inner.cos() - outer.cos()).max(1e-3)
        };
        Self {
            place: position.extend(1.0).into(),
            color: [color.r, color.g, color.b],
            inverse_range: range.map_or(0.0, f32::recip),
            beam: beam.map_or(Vec4::W, equation).into(),
        }
    }
}

impl DrawUniforms {
    pub(super) fn new(pass: &Pass, draw: &Draw, id_offset: u32, is_soft: bool) -> Self {
        let Draw { material, to_view, .. } = draw;
        // Only the direction of a normal matters, and its length must not leave the range of f32.
        let linear = to_view.matrix3 / affine::largest_entry(&to_view.matrix3).max(f64::MIN_POSITIVE);
        let normal_to_view = affine::cofactor(&linear) * if draw.mirrored { -1.0 } else { 1.0 };
        let flag = |set: bool, flag: u32| if set { flag } else { 0 };
        Self {
            to_view: [0, 1, 2]
                .map(|row| to_view.matrix3.row(row).extend(to_view.translation[row]).as_vec4().into()),
            normal_to_view: [0, 1, 2].map(|row| normal_to_view.row(row).extend(0.0).as_vec4().into()),
            color: (Vec4::from(material.color.to_array()) * mean_texel(draw)).into(),
            emissive: [material.emissive.r, material.emissive.g, material.emissive.b],
            cutoff: if let AlphaMode::Cutoff(cutoff) = material.alpha_mode { cutoff } else { f32::MIN },
            metallic: material.metallic,
            roughness: material.roughness,
            stroke_width: pass.pixel_ratio
                * match draw.mesh.topology() {
                    Topology::Points => material.point_size,
                    _ => material.line_width,
                },
            flags: flag(material.unlit, UNLIT)
                | flag(draw.is_translucent(), TRANSLUCENT)
                | flag(draw.vertex_colors, VERTEX_COLORS)
                | flag(is_soft, SOFT)
                | flag(draw.clipped, CLIPPED)
                | flag(material.two_sided, TWO_SIDED)
                | flag(draw.mesh.is_contours(), CONTOURS),
            id_offset,
            padding: [0; 3],
        }
    }
}

/// What a texture comes to on specks. On all else it is white.
fn mean_texel(draw: &Draw) -> Vec4 {
    let texture = draw.material.texture.as_ref().filter(|_| draw.mesh.speck_sides().is_some());
    let texel = texture.and_then(|texture| texture.levels().last()?.rgba.first_chunk());
    texel.map_or(Vec4::ONE, |&texel| Color::from_srgb8(texel).to_array().into())
}
