// Every shader of both backends. Colours are linear, and the attachment encodes them as sRGB.

// The two uniform blocks mirror those in pleach-frame's `gpu` module.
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
    light_directions: array<vec4f, 4>,
    light_colors: array<vec4f, 4>,
    clip_planes: array<vec4f, 6>,
}

struct Draw {
    // These two hold rows, so vectors multiply them from the left.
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
    clip_plane_count: u32,
}

const UNLIT = 1u;
const TRANSLUCENT = 2u;
const VERTEX_COLORS = 4u;

@group(0) @binding(0) var<uniform> this_pass: Pass;
@group(0) @binding(1) var<uniform> draw: Draw;
@group(1) @binding(0) var base_texture: texture_2d<f32>;
@group(1) @binding(1) var base_sampler: sampler;

struct Slot {
    @location(4) x: vec4f,
    @location(5) y: vec4f,
    @location(6) z: vec4f,
}

fn to_view(offset: vec3f, slot: Slot) -> vec3f {
    // The translation goes first and alone. Added to the offset, it would round the mesh's detail away.
    let origin = vec4f(slot.x.w, slot.y.w, slot.z.w, 1.0) * draw.to_view;
    return origin + vec4f(offset * mat3x3f(slot.x.xyz, slot.y.xyz, slot.z.xyz), 0.0) * draw.to_view;
}

fn to_device(clip: vec4f) -> vec4f {
    return vec4f(clip.xy, clip.z * this_pass.depth_scale + clip.w * this_pass.depth_offset, clip.w);
}

fn project(position: vec3f) -> vec4f {
    return to_device(this_pass.projection * vec4f(position, 1.0));
}

fn base_color(of_vertex: vec4f) -> vec4f {
    return select(draw.color, draw.color * of_vertex, (draw.flags & VERTEX_COLORS) != 0u);
}

fn is_left_out(position: vec3f, opacity: f32) -> bool {
    var left_out = opacity < draw.cutoff;
    for (var index = 0u; index < draw.clip_plane_count; index++) {
        left_out = left_out || dot(this_pass.clip_planes[index], vec4f(position, 1.0)) < 0.0;
    }
    return left_out;
}

fn premultiplied(color: vec4f) -> vec4f {
    let alpha = select(1.0, color.a, (draw.flags & TRANSLUCENT) != 0u) * this_pass.opacity;
    return vec4f(saturate(color.rgb) * alpha, alpha);
}

fn largest(v: vec3f) -> f32 {
    return max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-30));
}

// Survives any length, and leaves zero as it is.
fn direction(v: vec3f) -> vec3f {
    let scaled = v / largest(v);
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-30));
}

// Surfaces

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // At the centroid, since values from outside a thin triangle sparkle.
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(perspective, centroid) color: vec4f,
}

struct SurfaceCorner {
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

@vertex
fn surface_vertex(corner: SurfaceCorner, slot: Slot) -> Surface {
    let position = to_view(corner.offset, slot);
    // The cofactors carry normals under shear and uneven scale.
    let size = largest(max(max(abs(slot.x.xyz), abs(slot.y.xyz)), abs(slot.z.xyz)));
    let x = slot.x.xyz / size;
    let y = slot.y.xyz / size;
    let z = slot.z.xyz / size;
    let placed = corner.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    let seen = direction(vec4f(placed, 0.0) * draw.normal_to_view);
    return Surface(project(position), position, seen, corner.uv, base_color(corner.color));
}

@fragment
fn surface_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return premultiplied(vec4f(shade(surface, front, surface.color.rgb), surface.color.a));
}

@fragment
fn textured_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let base = surface.color * textureSample(base_texture, base_sampler, surface.uv);
    let shaded = shade(surface, front, base.rgb);
    if is_left_out(surface.position, base.a) {
        discard;
    }
    return premultiplied(vec4f(shaded, base.a));
}

fn shade(surface: Surface, front: bool, base: vec3f) -> vec3f {
    let facet = cross(direction(dpdx(surface.position)), direction(dpdy(surface.position)));
    if (draw.flags & UNLIT) != 0u {
        return base;
    }
    let is_perspective = this_pass.projection[2][3] != 0.0;
    let eye = select(vec3f(0.0, 0.0, 1.0), direction(-surface.position), is_perspective);
    let given = select(-surface.normal, surface.normal, front);
    let flat = select(-facet, facet, dot(facet, eye) >= 0.0);
    return reflected(direction(select(flat, given, dot(given, given) > 1e-6)), eye, base) + draw.emissive;
}

// Lambert and GGX for the lights, and a gradient for the surroundings.
fn reflected(normal: vec3f, eye: vec3f, base: vec3f) -> vec3f {
    let diffuse = base * (1.0 - draw.metallic);
    let specular = mix(vec3f(0.04), base, draw.metallic);
    // A mirror would show each light as a single dot.
    let roughness = max(draw.roughness, 0.15);
    let alpha = roughness * roughness;
    let facing = clamp(dot(normal, eye), 0.01, 1.0);

    let mirrored = mix(reflect(-eye, normal), normal, alpha);
    let grazing = (1.0 - facing) * (1.0 - facing);
    let fresnel = mix(specular, max(specular, vec3f(1.0 - roughness)), grazing * grazing);
    // The lights stand for lamps with a size, which brighten what is reflected and so keep metal from going dark.
    var light = diffuse * surroundings(normal) + fresnel * surroundings(mirrored) * 2.0;

    for (var index = 0u; index < this_pass.light_count; index++) {
        let toward = this_pass.light_directions[index].xyz;
        let lit = saturate(dot(normal, toward));
        let aligned = saturate(dot(normal, direction(toward + eye)));
        let spread = alpha / (aligned * aligned * (alpha * alpha - 1.0) + 1.0);
        let unmasked = 0.5 / mix(2.0 * lit * facing, lit + facing, alpha);
        light += this_pass.light_colors[index].rgb * lit * (diffuse + specular * spread * spread * unmasked);
    }
    return light;
}

fn surroundings(toward: vec3f) -> vec3f {
    return mix(this_pass.ground, this_pass.sky, toward.y * 0.5 + 0.5);
}

// Lines and points

struct Stroke {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) color: vec4f,
}

struct StrokeCorner {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) side: vec2f,
    @location(3) color: vec4f,
}

@vertex
fn stroke_vertex(corner: StrokeCorner, slot: Slot) -> Stroke {
    return widen(corner, slot);
}

fn widen(corner: StrokeCorner, slot: Slot) -> Stroke {
    var start_seen = to_view(corner.start, slot);
    var end_seen = to_view(corner.end, slot);

    // A point behind the eye has no place in the picture, so cut at the near plane before widening.
    let near_plane = vec4f(0.0, 0.0, -1.0, 1.0) * this_pass.projection;
    let start_inside = dot(near_plane, vec4f(start_seen, 1.0));
    let end_inside = dot(near_plane, vec4f(end_seen, 1.0));
    if start_inside < 0.0 && end_inside < 0.0 {
        return Stroke(vec4f(2.0, 2.0, 2.0, 1.0), start_seen, corner.color);
    } else if start_inside < 0.0 {
        start_seen = mix(start_seen, end_seen, start_inside / (start_inside - end_inside));
    } else if end_inside < 0.0 {
        end_seen = mix(end_seen, start_seen, end_inside / (end_inside - start_inside));
    }
    let start = this_pass.projection * vec4f(start_seen, 1.0);
    let end = this_pass.projection * vec4f(end_seen, 1.0);

    let pixels = (end.xy / end.w - start.xy / start.w) * this_pass.viewport;
    let along = select(vec2f(1.0, 0.0), direction(vec3f(pixels, 0.0)).xy, dot(pixels, pixels) > 1e-6);
    let outward = along * corner.side.x + vec2f(-along.y, along.x) * corner.side.y;
    let here = select(start, end, corner.side.x > 0.0);
    let reach = draw.stroke_width / this_pass.viewport * here.w;

    // A stroke is as deep as it is wide, like a wire, so that a face in which it lies does not hide it.
    let radius = reach.y / abs(this_pass.projection[1][1]);
    let nearer = here.zw + this_pass.projection[2].zw * radius;
    let depth = min(nearer.x / max(nearer.y, here.w * 0.5), 0.999999);
    let clip = to_device(vec4f(here.xy + outward * reach, depth * here.w, here.w));
    return Stroke(clip, select(start_seen, end_seen, corner.side.x > 0.0), base_color(corner.color));
}

@fragment
fn stroke_fragment(stroke: Stroke) -> @location(0) vec4f {
    if is_left_out(stroke.position, stroke.color.a) {
        discard;
    }
    return premultiplied(vec4f(stroke.color.rgb + draw.emissive, stroke.color.a));
}

// Ids

struct Tagged {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) opacity: f32,
    // The same at every corner, so it does not matter which one provides it.
    @location(3) @interpolate(flat, either) id: u32,
}

@vertex
fn surface_id_vertex(corner: SurfaceCorner, slot: Slot, @builtin(instance_index) index: u32) -> Tagged {
    let position = to_view(corner.offset, slot);
    return Tagged(project(position), position, corner.uv, base_color(corner.color).a, draw.id_offset + index);
}

@fragment
fn surface_id_fragment(tagged: Tagged) -> @location(0) u32 {
    if is_left_out(tagged.position, tagged.opacity * textureSample(base_texture, base_sampler, tagged.uv).a) {
        discard;
    }
    return tagged.id;
}

@vertex
fn stroke_id_vertex(corner: StrokeCorner, slot: Slot, @builtin(instance_index) index: u32) -> Tagged {
    let stroke = widen(corner, slot);
    return Tagged(stroke.clip, stroke.position, vec2f(0.0), stroke.color.a, draw.id_offset + index);
}

@fragment
fn stroke_id_fragment(tagged: Tagged) -> @location(0) u32 {
    if is_left_out(tagged.position, tagged.opacity) {
        discard;
    }
    return tagged.id;
}
