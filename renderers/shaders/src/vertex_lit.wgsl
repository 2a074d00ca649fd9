// What gets its colour at its corners: unlit triangles, those of a draft on a slow device, and specks.

struct Tinted {
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec4f,
}

// WGSL has no size for a point. The build makes that of each member with this name.
struct Speck {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec4f,
    @location(15) point_size: f32,
}

// Every device that has large points at all has them up to this size.
const LARGEST_SPECK = 64.0;

@vertex
fn tinted_vertex(corner: SurfaceCorner, slot: Slot) -> Tinted {
    let position = to_view(corner.offset, slot);
    let eye = toward_eye(position);
    let normal = normal_in_view(corner.normal, slot);
    // A corner cannot know which side of its triangles is seen.
    let is_back = ((draw.flags & TWO_SIDED) != 0u) & (dot(normal, eye) < 0.0);
    return Tinted(project(position), tint(base_color(corner.color), select(normal, -normal, is_back), eye));
}

@fragment
fn tinted_fragment(tinted: Tinted) -> @location(0) vec4f {
    return tinted.color;
}

fn tint(base: vec4f, normal: vec3f, eye: vec3f) -> vec4f {
    let lit = reflected_of_few(normal, eye, base.rgb) + draw.emissive;
    return premultiplied(vec4f(select(lit, base.rgb, (draw.flags & UNLIT) != 0u), base.a));
}

@vertex
fn speck_vertex(corner: SurfaceCorner, slot: Slot) -> Speck {
    return place_speck(corner, slot);
}

// Its side and its least number of pixels come as texture coordinates, and its normal is in view space.
fn place_speck(corner: SurfaceCorner, slot: Slot) -> Speck {
    let position = to_view(corner.offset, slot);
    let clip = project(position);
    let side = vec4f(vec3f(corner.uv.x * 0.57735) * mat3x3f(slot.x.xyz, slot.y.xyz, slot.z.xyz), 0.0) * draw.to_view;
    let pixels = dot(side, direction(side)) * this_pass.viewport.y * abs(this_pass.projection[1][1]) * 0.5 / clip.w;
    // Each use of one speck gets a shade of its own.
    let scatter = sin(vec2f(slot.x.w + slot.y.w, slot.y.w + slot.z.w) * (7.0 / max(corner.uv.x, 1e-20)));
    let normal = direction(corner.normal + vec3f(clamp(scatter, vec2f(-1.0), vec2f(1.0)) * 0.7, 0.0));
    let color = tint(base_color(corner.color), normal, vec3f(0.0, 0.0, 1.0));
    // A device draws no point smaller than a pixel, so one that misses the pixel's middle is left out here.
    let from_middle = abs(fract((clip.xy / clip.w * 0.5 + 0.5) * this_pass.viewport) - 0.5);
    let misses = 2.0 * max(from_middle.x, from_middle.y) > max(pixels, corner.uv.y);
    let is_cut = misses | is_left_out(vec4f(position, 1.0), 1.0);
    return Speck(select(clip, NOWHERE.clip, is_cut), color, clamp(pixels, 1.0, LARGEST_SPECK));
}
