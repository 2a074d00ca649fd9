// Lines and points, widened to a width in pixels.

struct Stroke {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) position: vec4f,
    @location(1) @interpolate(perspective, centroid) color: vec4f,
    // Pixels from the middle of the line.
    @location(2) @interpolate(linear) aside: f32,
}

struct StrokeCorner {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) side: vec2f,
    @location(3) color: vec4f,
}

// One end of a line, as it is seen.
struct Tip {
    is_seen: bool,
    position: vec4f,
    clip: vec4f,
    // The direction of the line in the picture.
    along: vec2f,
    // How long a pixel is here.
    pixel: f32,
    // How many pixels deeper the line gets with each one along it.
    slope: f32,
    // These two are the same at both ends.
    start: vec3f,
    run: vec3f,
}

const NOWHERE = Stroke(vec4f(2.0, 2.0, 2.0, 1.0), vec4f(0.0), vec4f(0.0), 0.0);

fn tip_of(start_offset: vec3f, end_offset: vec3f, slot: Slot, is_end: bool) -> Tip {
    var start_seen = to_view(start_offset, slot);
    var end_seen = to_view(end_offset, slot);

    // A point behind the eye has no place in the picture, so cut at the near plane before widening.
    let near_plane = vec4f(0.0, 0.0, -1.0, 1.0) * this_pass.projection;
    let start_inside = dot(near_plane, vec4f(start_seen, 1.0));
    let end_inside = dot(near_plane, vec4f(end_seen, 1.0));
    let is_seen = start_inside >= 0.0 || end_inside >= 0.0;
    if is_seen && start_inside < 0.0 {
        start_seen = mix(start_seen, end_seen, start_inside / (start_inside - end_inside));
    } else if is_seen && end_inside < 0.0 {
        end_seen = mix(end_seen, start_seen, end_inside / (end_inside - start_inside));
    }
    let start = this_pass.projection * vec4f(start_seen, 1.0);
    let end = this_pass.projection * vec4f(end_seen, 1.0);

    let pixels = (end.xy / end.w - start.xy / start.w) * this_pass.viewport * 0.5;
    let along = select(vec2f(1.0, 0.0), direction(vec3f(pixels, 0.0)).xy, dot(pixels, pixels) > 1e-7);
    let clip = select(start, end, is_end);
    let pixel = 2.0 * clip.w / (this_pass.viewport.y * abs(this_pass.projection[1][1]));
    let slope = abs(end_seen.z - start_seen.z) / max(pixel * dot(pixels, along), 1e-30);
    let position = homogeneous(select(start_seen, end_seen, is_end));
    return Tip(is_seen, position, clip, along, pixel, slope, start_seen, end_seen - start_seen);
}

// A point of clip space, moved by pixels in the picture and by a length toward the eye.
fn shifted(clip: vec4f, pixels: vec2f, nearer_by: f32) -> vec4f {
    let nearer = clip.zw + this_pass.projection[2].zw * nearer_by;
    let depth = clamp(nearer.x / max(nearer.y, clip.w * 0.5), min(clip.z / clip.w, 1e-6), 0.999999);
    return to_device(vec4f(clip.xy + pixels * 2.0 / this_pass.viewport * clip.w, depth * clip.w, clip.w));
}

// How many pixels a line reaches to each side.
fn reach() -> f32 {
    return draw.stroke_width * 0.5 + select(0.0, 0.5, (draw.flags & SOFT) != 0u);
}

@vertex
fn stroke_vertex(corner: StrokeCorner, slot: Slot) -> Stroke {
    return widen(corner, slot);
}

fn widen(corner: StrokeCorner, slot: Slot) -> Stroke {
    let tip = tip_of(corner.start, corner.end, slot, corner.side.x > 0.0);
    if !tip.is_seen {
        return NOWHERE;
    }
    let aside = corner.side.y * reach();
    // Where the caps of translucent lines overlap, they would show as beads.
    let has_caps = (draw.flags & (SOFT | TRANSLUCENT)) != (SOFT | TRANSLUCENT);
    let cap = select(0.0, corner.side.x * draw.stroke_width * 0.5, has_caps);
    let outward = tip.along * cap + vec2f(-tip.along.y, tip.along.x) * aside;
    // A stroke is as deep as it is wide, like a wire, so that a face in which it lies does not hide it.
    return Stroke(shifted(tip.clip, outward, reach() * tip.pixel), tip.position, base_color(corner.color), aside);
}

@fragment
fn stroke_fragment(stroke: Stroke) -> @location(0) vec4f {
    return stroke_color(stroke);
}

fn stroke_color(stroke: Stroke) -> vec4f {
    if is_left_out(stroke.position, stroke.color.a) {
        discard;
    }
    let soft = clamp(reach() - abs(stroke.aside), 0.0, min(draw.stroke_width, 1.0));
    // Blending is in linear light, which makes dark lines look thin and light ones bold.
    let even = mix(soft * (2.0 - soft), soft * sqrt(soft), saturate(dot(stroke.color.rgb, vec3f(0.5, 1.8, 0.2))));
    let covered = select(1.0, even, (draw.flags & SOFT) != 0u);
    return premultiplied(vec4f(stroke.color.rgb + draw.emissive, stroke.color.a)) * covered;
}
