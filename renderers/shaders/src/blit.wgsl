// Copies the finished picture to a window or a host's target.

struct BlitVaryings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn blit_vertex(@builtin(vertex_index) vertex_index: u32) -> BlitVaryings {
    return BlitVaryings(fullscreen_triangle(vertex_index), fullscreen_triangle(vertex_index).xy * 0.5 + 0.5);
}

@vertex
fn flipped_blit_vertex(@builtin(vertex_index) vertex_index: u32) -> BlitVaryings {
    return BlitVaryings(
        fullscreen_triangle(vertex_index),
        fullscreen_triangle(vertex_index).xy * vec2f(0.5, -0.5) + 0.5,
    );
}

@fragment
fn blit_fragment(varyings: BlitVaryings) -> @location(0) vec4f {
    return textureSampleLevel(base_texture, base_sampler, varyings.uv, 0.0);
}

@fragment
fn srgb_blit_fragment(varyings: BlitVaryings) -> @location(0) vec4f {
    let color = textureSampleLevel(base_texture, base_sampler, varyings.uv, 0.0);
    let light = saturate(color.rgb / max(color.a, 1e-6));
    let encoded = select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
    return vec4f(encoded, 1.0) * color.a;
}
