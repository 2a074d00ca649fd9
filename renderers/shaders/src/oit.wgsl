// Weighted blended order-independent transparency, after McGuire and Bavoil (2013).

struct OitOutput {
    // Alpha is not weighted: blending multiplies the fragments' transmittances into the revealage.
    @location(0) color: vec4f,
    @location(1) weight: vec4f,
}

fn oit_output(color: vec4f, depth: f32) -> OitOutput {
    // A fragment counts less by the transmittance in front of it. Assume four fragments of its opacity over the whole
    // depth.
    let halvings = min(-4.0 * log2(max(1.0 - color.a, 0.1)), 9.0);
    // Half floats stop growing at 4,096 times what is added to them, so weights of at most 8 never overflow.
    let weight = exp2(halvings * (depth - 0.5) - 1.5);
    return OitOutput(vec4f(color.rgb * weight, color.a), vec4f(color.a * weight, 0.0, 0.0, 0.0));
}

@fragment
fn oit_surface_fragment(surface: Surface, @builtin(front_facing) front: bool) -> OitOutput {
    return oit_output(textured_color(surface, front), surface.clip.z);
}

@fragment
fn oit_stroke_fragment(stroke: Stroke) -> OitOutput {
    return oit_output(stroke_color(stroke), stroke.clip.z);
}

@fragment
fn oit_impostor_fragment(impostor: VertexLit) -> OitOutput {
    return oit_output(impostor.color, impostor.clip.z);
}

@fragment
fn oit_composite_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let sum = textureLoad(source, vec2i(pixel.xy), 0);
    let weight = textureLoad(second_source, vec2i(pixel.xy), 0).r;
    return vec4f(saturate(sum.rgb / max(weight, 1e-7)), 1.0) * (1.0 - sum.a);
}
