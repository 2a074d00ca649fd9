// Edges and silhouettes. Each half of the line's width is laid on the adjacent face at its side, so whatever hides the
// face hides that half too, however thin the occluder. A half with no face under it slopes steeply away from the eye,
// and shows only against what is far behind.

// In pixels of depth for each pixel across the line.
const MAX_SLOPE = 6.0;
// A face is seen edge-on below this sine, which is a few times the rounding error of its direction.
const EDGE_ON_SINE = 2e-4;
// How far a corner may slide out of its mesh's box, in pixels. Occlusion culling allows for that much.
const MAX_OVERHANG = 0.25;

fn face_vector_in_view(direction: u32, extent: u32, instance: Instance) -> vec3f {
    let face = normalize(unpack_direction(direction)) * bitcast<f32>(extent);
    return vec4f(face * mat3x3f(instance.x.xyz, instance.y.xyz, instance.z.xyz), 0.0) * draw.to_view;
}

// The screen velocity of a point that leaves the line in a direction, in pixels times w.
fn screen_velocity(direction: vec3f, endpoint: Endpoint) -> vec2f {
    let step = this_pass.projection * vec4f(direction, 0.0);
    return (step.xy - endpoint.clip.xy / endpoint.clip.w * step.w) * this_pass.viewport * 0.5;
}

// Slides a face's vector along the line until it is perpendicular to the line on the screen. It stays in the face's
// plane. `room` is how far the corner may move back and forth, in lengths of the line. Seen from nearly along the line,
// it would otherwise go a long way toward the eye, and through a wall.
fn perpendicular_on_screen(face: vec3f, endpoint: Endpoint, across: vec2f, side_offset: f32, room: vec2f) -> vec3f {
    let along = safe_normalize(endpoint.span);
    let velocity = screen_velocity(face, endpoint);
    let slide = dot(velocity, endpoint.along) / max(dot(screen_velocity(along, endpoint), endpoint.along), 1e-20);
    let face_widths = max(dot(velocity, across) / max(side_offset * endpoint.clip.w, 1e-20), 1.0);
    let limits = min(
        (room * dot(endpoint.span, along) + MAX_OVERHANG * endpoint.pixel_size) * face_widths,
        vec2f(MAX_SLOPE * max_abs(face)),
    );
    return face - along * clamp(slide, -limits.y, limits.x);
}

// The opacity of an edge, from the sizes of its faces and of its detail, in line widths. The two edges of a narrow face
// add up to one line, and a detail that would be all edges nearly vanishes. An open border has only one face.
fn edge_fade(faces: vec2f, detail: f32) -> f32 {
    let narrower = select(min(faces.x, faces.y), faces.x, faces.y == 0.0);
    let fade = mix(0.6, 1.0, saturate(narrower * 0.4)) * mix(0.12, 1.0, smoothstep(0.3, 3.0, detail));
    return select(1.0, fade, faces.x > 0.0);
}

@vertex
fn edge_vertex(ids: VertexIds) -> Stroke {
    return widen_edge(ids);
}

fn widen_edge(ids: VertexIds) -> Stroke {
    let instance = instance_of(ids);
    // A software rasteriser has no quick division of integers. The quotient is exact for the vertices of one call.
    let edge = u32(i32((f32(i32(instance.vertex)) + 0.5) * (1.0 / 6.0)));
    let corner = instance.vertex - edge * 6u;
    let start = texel(instance.mesh + edge * 3u);
    let end = texel(instance.mesh + edge * 3u + 1u);
    let directions = texel(instance.mesh + edge * 3u + 2u);
    let endpoint = project_endpoint(bitcast<vec3f>(start.xyz), bitcast<vec3f>(end.xyz), instance, corner >= 3u);
    let side = f32(i32(corner)) - select(1.0, 4.0, corner >= 3u);
    let across = vec2f(-endpoint.along.y, endpoint.along.x) * select(1.0, -1.0, side < 0.0);
    let first = face_vector_in_view(directions.x, start.w, instance);
    let second = face_vector_in_view(directions.y, end.w, instance);

    // The sine of the angle by which each face turns to this side. All vertices must agree on it to the bit, so it is
    // computed from values that they share.
    let view_direction =
        select(vec3f(0.0, 0.0, -1.0), safe_normalize(endpoint.start), this_pass.projection[2][3] != 0.0);
    let sideways = safe_normalize(cross(safe_normalize(endpoint.span), view_direction));
    let face_sines = vec2f(dot(safe_normalize(first), sideways), dot(safe_normalize(second), sideways))
        * sign(dot(screen_velocity(sideways, endpoint), across));
    let is_silhouette_only = (draw.flags & SILHOUETTES) != 0u;
    let is_on_silhouette =
        face_sines.x * face_sines.y > 0.0 || min(abs(face_sines.x), abs(face_sines.y)) < EDGE_ON_SINE;
    if !endpoint.is_visible || (is_silhouette_only && !is_on_silhouette) {
        return CULLED;
    }

    // On a silhouette only one half is sure to show, and that half gets most of the width: the half on the face for an
    // edge. A line that is drawn only as a silhouette lies wholly beside its face, which would hide the rest. Beside a
    // shaded face less of it shows, or it would stand out from the edges that it joins.
    let fades = (draw.flags & FADES) != 0u;
    let silhouette_shift = select(0.3, select(-0.5, -0.05, fades), is_silhouette_only)
        * select(-1.0, 1.0, face_sines.x + face_sines.y > 0.0) * draw.stroke_width;
    let shift = select(0.0, silhouette_shift, is_on_silhouette && abs(face_sines.x + face_sines.y) > EDGE_ON_SINE);
    var clip = endpoint.clip;
    var side_offset = abs(side) * (half_width() + shift);
    var outward = across * side_offset;
    // Just enough bias to outweigh the snapping of vertices to a 256th of a pixel.
    var depth_bias = (2.0 + min(endpoint.slope, MAX_SLOPE)) / 128.0;

    // Of two faces on one side, the nearer is seen.
    let toward_eye_cosines =
        -vec2f(dot(safe_normalize(first), view_direction), dot(safe_normalize(second), view_direction));
    let takes_first = face_sines.x > EDGE_ON_SINE
        && (face_sines.y <= EDGE_ON_SINE || toward_eye_cosines.x * face_sines.y > toward_eye_cosines.y * face_sines.x);
    let room = bitcast<vec2f>(vec2u(directions.z << 16u, directions.z & 0xffff0000u))
        + select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), corner >= 3u);
    let face = perpendicular_on_screen(select(second, first, takes_first), endpoint, across, side_offset, room);
    let step = this_pass.projection * vec4f(face, 0.0);
    let velocity = screen_velocity(face, endpoint);
    let wanted_fraction =
        side_offset * clip.w / max(max(dot(velocity, across), length(velocity) / 3.0) - side_offset * step.w, 1e-20);
    let fraction = min(wanted_fraction, min(1.0, 0.5 * clip.w / max(-step.w, 1e-20)));
    let covered_pixels = fraction * dot(velocity, across) / (clip.w + fraction * step.w);
    if start.w == 0u {
        // No triangle has this edge as a side, so it is an ordinary stroke.
        depth_bias = half_width();
    } else if covered_pixels > 0.35 * side_offset && !is_silhouette_only {
        depth_bias += min(abs(face.z) * fraction / (covered_pixels * endpoint.pixel_size), MAX_SLOPE) / 32.0;
        clip += step * fraction;
        side_offset = covered_pixels;
        outward = vec2f(0.0);
    } else {
        depth_bias -= MAX_SLOPE * side_offset;
    }
    let pixel = endpoint.pixel_size * draw.stroke_width;
    let stretch = length(first / pixel) / max(bitcast<f32>(start.w), 1e-30);
    let fade = edge_fade(vec2f(length(first / pixel), length(second / pixel)), bitcast<f32>(directions.w) * stretch);
    // Depth itself is rounded too, and more coarsely where clip space starts at −1.
    clip.z += clip.z * 5e-7 + clip.w * (this_pass.depth_scale - 1.0) * 2e-7;
    return Stroke(
        offset_clip(clip, outward, depth_bias * endpoint.pixel_size),
        endpoint.position,
        vec4f(instance.color.rgb, instance.color.a * select(1.0, fade, fades && !is_silhouette_only)),
        vec2f((side_offset - shift) * select(1.0, -1.0, side < 0.0), 1.0) * clip.w,
    );
}
