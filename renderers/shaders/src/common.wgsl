// Uniforms and helpers that all shaders share. Colours are linear, and the attachment encodes them as sRGB.

// The two uniform blocks mirror those in pleach-frame's `gpu::uniforms`.
struct Pass {
    // Depth is 1 at the near plane and 0 at the far one.
    projection: mat4x4f,
    viewport: vec2f,
    depth_scale: f32,
    depth_offset: f32,
    sky: vec3f,
    opacity: f32,
    ground: vec3f,
    light_count: u32,
    lights: array<Light, 8>,
    clip_planes: array<vec4f, 6>,
    effect: Effect,
}

struct Effect {
    scissor: vec4i,
    color: vec4f,
    ground: vec4f,
    viewport_origin: vec2f,
    mask: vec2f,
    pixels: f32,
    pixel_ratio: f32,
    radius: f32,
    second_opacity: f32,
}

struct Light {
    position: vec4f,
    color: vec3f,
    inverse_range: f32,
    cone: vec4f,
}

struct Draw {
    // Both matrices hold rows, so vectors multiply them from the left.
    to_view: mat3x4f,
    normal_to_view: mat3x4f,
    color: vec4f,
    emissive: vec3f,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    stroke_width: f32,
    flags: u32,
    id_offset: u32,
    first_record: u32,
    first_vertex: u32,
    vertex_bits: u32,
}

const UNLIT = 1u;
const TRANSLUCENT = 2u;
const VERTEX_COLORS = 4u;
const ANTIALIASED = 8u;
const SILHOUETTES = 16u;
const TWO_SIDED = 32u;
const CLIPPED = 64u;
const FADES = 128u;

@group(0) @binding(0) var<uniform> this_pass: Pass;
@group(0) @binding(1) var<uniform> draw: Draw;
@group(1) @binding(0) var base_texture: texture_2d<f32>;
@group(1) @binding(1) var base_sampler: sampler;

fn to_device(clip: vec4f) -> vec4f {
    return vec4f(clip.x, clip.y * Y_SIGN, clip.z * this_pass.depth_scale + clip.w * this_pass.depth_offset, clip.w);
}

fn project(position: vec3f) -> vec4f {
    return to_device(this_pass.projection * vec4f(position, 1.0));
}

// The vertices of one triangle that covers the viewport.
fn fullscreen_triangle(vertex_index: u32) -> vec4f {
    return vec4f(f32(vertex_index & 1u) * 4.0 - 1.0, f32(vertex_index & 2u) * 2.0 - 1.0, 0.5, 1.0);
}

// llvmpipe scales a centroid-interpolated value by a slightly wrong factor, which does not change a homogeneous point.
// The w is 1, written so that no linker takes it for a constant and leaves it out of the interpolation.
fn homogeneous(position: vec3f) -> vec4f {
    return vec4f(position, 1.0 + position.x * 1e-30);
}

// The alpha test and the clip planes. Planes that a pass lacks are zero. There is no loop, since lavapipe would
// recompile a vertex shader with one at each draw.
fn is_discarded(position: vec4f, opacity: f32) -> bool {
    let planes = &this_pass.clip_planes;
    let first_three = min(min(dot(planes[0], position), dot(planes[1], position)), dot(planes[2], position));
    let min_distance =
        min(min(first_three, dot(planes[3], position)), min(dot(planes[4], position), dot(planes[5], position)));
    return (opacity < draw.cutoff) | (((draw.flags & CLIPPED) != 0u) & (min_distance < 0.0));
}

fn premultiplied(color: vec4f) -> vec4f {
    let alpha = select(1.0, color.a, (draw.flags & TRANSLUCENT) != 0u) * this_pass.opacity;
    return vec4f(saturate(color.rgb) * alpha, alpha);
}

fn max_abs(v: vec3f) -> f32 {
    return max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-30));
}

// Normalises a vector of any length without overflow, and leaves zero as it is.
fn safe_normalize(v: vec3f) -> vec3f {
    let scaled = v / max_abs(v);
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-30));
}

// If a fainter fragment covered one sample of four, the target would keep its light, but round its alpha to nothing.
fn unless_too_faint(color: vec4f) -> vec4f {
    return color * step(2.5 / 255.0, color.a);
}
