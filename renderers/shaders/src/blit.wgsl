// The finished picture, on its way to a window or a host.

struct Copied {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn copy_vertex(@builtin(vertex_index) corner: u32) -> Copied {
    return Copied(covering(corner), covering(corner).xy * 0.5 + 0.5);
}

@vertex
fn flipped_copy_vertex(@builtin(vertex_index) corner: u32) -> Copied {
    return Copied(covering(corner), covering(corner).xy * vec2f(0.5, -0.5) + 0.5);
}

@fragment
fn copy_fragment(copied: Copied) -> @location(0) vec4f {
    return textureSampleLevel(base_texture, base_sampler, copied.uv, 0.0);
}

@fragment
fn encoded_copy_fragment(copied: Copied) -> @location(0) vec4f {
    let color = textureSampleLevel(base_texture, base_sampler, copied.uv, 0.0);
    let light = saturate(color.rgb / max(color.a, 1e-6));
    let encoded = select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
    return vec4f(encoded, 1.0) * color.a;
}
