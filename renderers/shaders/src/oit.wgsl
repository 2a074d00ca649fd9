// Weighted blending, after McGuire and Bavoil (2013).

@group(2) @binding(0) var color_sums: texture_2d<f32>;
@group(2) @binding(1) var weight_sums: texture_2d<f32>;

struct Weighted {
    // Its alpha is not weighted, since the attachment multiplies up what each layer lets through.
    @location(0) color: vec4f,
    @location(1) weight: vec4f,
}

fn weighted(color: vec4f, depth: f32) -> Weighted {
    // A layer counts less by what those before it let through. Take them to be like it, and four in the whole depth.
    let halvings = min(-4.0 * log2(max(1.0 - color.a, 0.1)), 9.0);
    // Half floats stop growing at 4,096 times what is added to them, so weights of at most 8 never overflow.
    let weight = exp2(halvings * (depth - 0.5) - 1.5);
    return Weighted(vec4f(color.rgb * weight, color.a), vec4f(color.a * weight, 0.0, 0.0, 0.0));
}

@fragment
fn weighted_surface_fragment(surface: Surface, @builtin(front_facing) front: bool) -> Weighted {
    return weighted(textured_color(surface, front), surface.clip.z);
}

@fragment
fn weighted_stroke_fragment(stroke: Stroke) -> Weighted {
    return weighted(stroke_color(stroke), stroke.clip.z);
}

@fragment
fn weighted_speck_fragment(speck: Tinted) -> Weighted {
    return weighted(speck.color, speck.clip.z);
}

@vertex
fn sums_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return covering(corner);
}

@fragment
fn sums_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let sum = textureLoad(color_sums, vec2i(pixel.xy), 0);
    let weight = textureLoad(weight_sums, vec2i(pixel.xy), 0).r;
    return vec4f(saturate(sum.rgb / max(weight, 1e-7)), 1.0) * (1.0 - sum.a);
}
