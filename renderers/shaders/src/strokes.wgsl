// Strokes: lines and points, widened to quads with a width in pixels.

struct Stroke {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) position: vec4f,
    @location(1) @interpolate(perspective, centroid) color: vec4f,
    // The distance from the centre line in pixels, as a fraction. OpenGL ES cannot interpolate on the screen, so both
    // parts are multiplied by w, which undoes the perspective.
    @location(2) side_offset: vec2f,
}

// One end of a projected line.
struct Endpoint {
    is_visible: bool,
    position: vec4f,
    clip: vec4f,
    // The direction of the line on the screen.
    along: vec2f,
    // The size of a pixel at this depth, in view space.
    pixel_size: f32,
    // The line's depth slope, in pixels of depth for each pixel along it.
    slope: f32,
    // The start, and the vector to the end, in view space. They are the same at both ends.
    start: vec3f,
    span: vec3f,
}

const CULLED = Stroke(vec4f(2.0, 2.0, 2.0, 1.0), vec4f(0.0), vec4f(0.0), vec2f(0.0));

fn project_endpoint(start_offset: vec3f, end_offset: vec3f, instance: Instance, is_end: bool) -> Endpoint {
    var view_start = to_view(start_offset, instance);
    var view_end = to_view(end_offset, instance);

    // A point behind the eye cannot be projected, so the line is clipped to the near plane before it is widened.
    let near_plane = vec4f(0.0, 0.0, -1.0, 1.0) * this_pass.projection;
    let start_inside = dot(near_plane, vec4f(view_start, 1.0));
    let end_inside = dot(near_plane, vec4f(view_end, 1.0));
    let is_visible = start_inside >= 0.0 || end_inside >= 0.0;
    if is_visible && start_inside < 0.0 {
        view_start = mix(view_start, view_end, start_inside / (start_inside - end_inside));
    } else if is_visible && end_inside < 0.0 {
        view_end = mix(view_end, view_start, end_inside / (end_inside - start_inside));
    }
    let start = this_pass.projection * vec4f(view_start, 1.0);
    let end = this_pass.projection * vec4f(view_end, 1.0);

    let pixels = (end.xy / end.w - start.xy / start.w) * this_pass.viewport * 0.5;
    let along = select(vec2f(1.0, 0.0), safe_normalize(vec3f(pixels, 0.0)).xy, dot(pixels, pixels) > 1e-7);
    let clip = select(start, end, is_end);
    let pixel_size = 2.0 * clip.w / (this_pass.viewport.y * abs(this_pass.projection[1][1]));
    let slope = abs(view_end.z - view_start.z) / max(pixel_size * dot(pixels, along), 1e-30);
    let position = homogeneous(select(view_start, view_end, is_end));
    return Endpoint(is_visible, position, clip, along, pixel_size, slope, view_start, view_end - view_start);
}

// Moves a point of clip space by pixels on the screen, and toward the eye by a length in view space.
fn offset_clip(clip: vec4f, pixels: vec2f, depth_bias: f32) -> vec4f {
    let biased = clip.zw + this_pass.projection[2].zw * depth_bias;
    let depth = clamp(biased.x / max(biased.y, clip.w * 0.5), min(clip.z / clip.w, 1e-6), 0.999999);
    return to_device(vec4f(clip.xy + pixels * 2.0 / this_pass.viewport * clip.w, depth * clip.w, clip.w));
}

// Half the width of a line in pixels, with its anti-aliased border.
fn half_width() -> f32 {
    return draw.stroke_width * 0.5 + select(0.0, 0.5, (draw.flags & ANTIALIASED) != 0u);
}

@vertex
fn stroke_vertex(ids: VertexIds) -> Stroke {
    return widen_stroke(ids);
}

fn widen_stroke(ids: VertexIds) -> Stroke {
    let instance = instance_of(ids);
    let address = instance.mesh + (instance.vertex >> 2u) * select(2u, 3u, IS_WIDE);
    // The corners go round the quad, from the start's right side.
    let is_end = ((instance.vertex + 1u) & 2u) != 0u;
    let side = vec2f(select(-1.0, 1.0, is_end), select(-1.0, 1.0, (instance.vertex & 2u) != 0u));
    var color = instance.color;
    if IS_WIDE {
        let colors = texel(address + 2u);
        color = with_vertex_color(color, select(colors.xy, colors.zw, is_end));
    }
    let endpoint =
        project_endpoint(bitcast<vec3f>(texel(address).xyz), bitcast<vec3f>(texel(address + 1u).xyz), instance, is_end);
    if !endpoint.is_visible {
        return CULLED;
    }
    let side_offset = side.y * half_width();
    // Where the caps of translucent lines overlap, they would show as beads.
    let has_caps = (draw.flags & (ANTIALIASED | TRANSLUCENT)) != (ANTIALIASED | TRANSLUCENT);
    let cap = select(0.0, side.x * draw.stroke_width * 0.5, has_caps);
    let outward = endpoint.along * cap + vec2f(-endpoint.along.y, endpoint.along.x) * side_offset;
    // A stroke's depth bias is half its width, as for a round wire, so that a face in which it lies does not hide it.
    return Stroke(
        offset_clip(endpoint.clip, outward, half_width() * endpoint.pixel_size),
        endpoint.position,
        color,
        vec2f(side_offset, 1.0) * endpoint.clip.w,
    );
}

@fragment
fn stroke_fragment(stroke: Stroke) -> @location(0) vec4f {
    return stroke_color(stroke);
}

fn stroke_color(stroke: Stroke) -> vec4f {
    if is_discarded(stroke.position, stroke.color.a) {
        discard;
    }
    let linear_coverage = clamp(half_width() - abs(stroke.side_offset.x / stroke.side_offset.y), 0.0, min(draw.stroke_width, 1.0));
    // Blending is in linear light, which makes dark lines look thin and light ones bold.
    let perceptual_coverage = mix(
        linear_coverage * (2.0 - linear_coverage),
        linear_coverage * sqrt(linear_coverage),
        saturate(dot(stroke.color.rgb, vec3f(0.5, 1.8, 0.2))),
    );
    let coverage = select(1.0, perceptual_coverage, (draw.flags & ANTIALIASED) != 0u);
    return unless_too_faint(premultiplied(vec4f(stroke.color.rgb + draw.emissive, stroke.color.a)) * coverage);
}
