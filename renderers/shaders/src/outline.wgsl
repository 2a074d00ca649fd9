// An outline of even width, from the distance to a mask. The distance is found in two steps, along rows and then along
// columns, so that its cost follows the width and not its square. In every pair, x is about what is visible, and y about
// all that is drawn.

// As a fraction of the width.
const HIDDEN_WIDTH = 0.6;
const RIM_OPACITY = 0.6;

fn mask_output(position: vec4f) -> vec4f {
    if is_discarded(position, 1.0) {
        discard;
    }
    return vec4f(this_pass.effect.mask, 0.0, 0.0);
}

@fragment
fn mask_surface_fragment(surface: Surface) -> @location(0) vec4f {
    return mask_output(surface.clip_test_position);
}

@fragment
fn mask_stroke_fragment(stroke: Stroke) -> @location(0) vec4f {
    return mask_output(stroke.position);
}

@fragment
fn mask_impostor_fragment(impostor: VertexLit) -> @location(0) vec4f {
    return vec4f(this_pass.effect.mask, 0.0, 0.0);
}

fn outline_reach() -> i32 {
    return i32(ceil(min(this_pass.effect.pixels + this_pass.effect.pixel_ratio, 250.0)));
}

// A pixel that is partly covered counts as a little farther, which antialiases the outline.
fn mask_distance(pixels: vec2f, coverage: vec2f) -> vec2f {
    return select(vec2f(1e4), pixels + 1.0 - coverage, coverage > vec2f(0.0));
}

// Writes the distance to the nearest covered pixel of the row, and that pixel's coverage.
@fragment
fn outline_filter_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var least = vec2f(1e4);
    var offsets = vec2f(0.0);
    var coverage = vec2f(0.0);
    for (var offset = -outline_reach(); offset <= outline_reach(); offset++) {
        let there = source_at(vec2i(position.xy) + vec2i(offset, 0)).xy;
        let away = vec2f(abs(f32(offset)));
        let is_nearer = mask_distance(away, there) < least;
        least = min(least, mask_distance(away, there));
        offsets = select(offsets, away, is_nearer);
        coverage = select(coverage, there, is_nearer);
    }
    return vec4f(offsets / 255.0, coverage);
}

@fragment
fn outline_composite_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var least = vec2f(1e4);
    for (var offset = -outline_reach(); offset <= outline_reach(); offset++) {
        let row = source_at(vec2i(position.xy) + vec2i(0, offset));
        let across = row.xy * 255.0;
        least = min(least, mask_distance(sqrt(across * across + f32(offset * offset)), row.zw));
    }
    let width = this_pass.effect.pixels;
    let color = this_pass.effect.color;
    let inside = saturate(1.0 - least);
    let line = saturate(width * vec2f(1.0, HIDDEN_WIDTH) + 1.0 - least) - inside;
    let rim = (saturate(width + this_pass.effect.pixel_ratio + 1.0 - least.x) - line.x - inside.x) * RIM_OPACITY;
    let opacity = max(line.x + inside.x * color.a, line.y * this_pass.effect.second_opacity);
    // Light on dark shows at a fraction of the opacity.
    let rim_color = select(vec4f(0.5), vec4f(0.0, 0.0, 0.0, 1.0), dot(color.rgb, vec3f(0.21, 0.72, 0.07)) > 0.18);
    let outline = (vec4f(saturate(color.rgb), 1.0) * opacity + rim_color * rim * (1.0 - opacity)) * this_pass.opacity;
    return unless_too_faint(outline);
}
