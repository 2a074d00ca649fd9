// Gouraud shading: unlit triangles, interactive frames on a software rasteriser, and point impostors.

struct VertexLit {
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec4f,
}

// WGSL has no built-in for the size of a point. build.rs binds each member named `point_size` to that of SPIR-V and
// GLSL.
struct Impostor {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec4f,
    @location(15) point_size: f32,
}

// Every device that supports large points supports this size.
const MAX_POINT_SIZE = 64.0;

@vertex
fn vertex_lit_vertex(ids: VertexIds) -> VertexLit {
    let instance = instance_of(ids);
    let vertex = surface_vertex_of(instance);
    let position = to_view(vertex.offset, instance);
    let eye = toward_eye(position);
    let normal = normal_in_view(vertex.normal, instance);
    // A vertex shader cannot know which side of its triangles is seen.
    let is_back = ((draw.flags & TWO_SIDED) != 0u) & (dot(normal, eye) < 0.0);
    return VertexLit(project(position), light_vertex(vertex.color, select(normal, -normal, is_back), eye));
}

@fragment
fn vertex_lit_fragment(varyings: VertexLit) -> @location(0) vec4f {
    return varyings.color;
}

fn light_vertex(base: vec4f, normal: vec3f, eye: vec3f) -> vec4f {
    let lit = vertex_lighting(normal, eye, base.rgb) + draw.emissive;
    return premultiplied(vec4f(select(lit, base.rgb, (draw.flags & UNLIT) != 0u), base.a));
}

@vertex
fn impostor_vertex(ids: VertexIds) -> Impostor {
    return project_impostor(ids);
}

// The texture coordinates hold the impostor's size and its minimum size in pixels. Its normal is in view space.
fn project_impostor(ids: VertexIds) -> Impostor {
    let instance = instance_of(ids);
    let vertex = surface_vertex_of(instance);
    let position = to_view(vertex.offset, instance);
    let clip = project(position);
    let diagonal = vec4f(vec3f(vertex.uv.x * 0.57735) * mat3x3f(instance.x.xyz, instance.y.xyz, instance.z.xyz), 0.0)
        * draw.to_view;
    let pixels =
        dot(diagonal, safe_normalize(diagonal)) * this_pass.viewport.y * abs(this_pass.projection[1][1]) * 0.5 / clip.w;
    // Each instance of one impostor gets a different shade.
    let jitter = sin(vec2f(instance.x.w + instance.y.w, instance.y.w + instance.z.w) * (7.0 / max(vertex.uv.x, 1e-20)));
    let normal = safe_normalize(normalize(vertex.normal) + vec3f(clamp(jitter, vec2f(-1.0), vec2f(1.0)) * 0.7, 0.0));
    let color = light_vertex(vertex.color, normal, vec3f(0.0, 0.0, 1.0));
    // A device draws no point smaller than a pixel, so an impostor that misses the pixel's centre is culled here.
    let from_center = abs(fract((clip.xy / clip.w * 0.5 + 0.5) * this_pass.viewport) - 0.5);
    let misses_center = 2.0 * max(from_center.x, from_center.y) > max(pixels, vertex.uv.y);
    let is_culled = misses_center | is_discarded(vec4f(position, 1.0), 1.0);
    return Impostor(select(clip, CULLED.clip, is_culled), color, clamp(pixels, 1.0, MAX_POINT_SIZE));
}
