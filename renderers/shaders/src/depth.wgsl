// Copies depth between a render target and a host's buffer, from one projection to the other.

// This mirrors the block in pleach-frame's `gpu::shared_depth`.
struct Depth {
    origin: vec2f,
    extent: vec2f,
    scale_and_offset: vec2f,
    far: f32,
}

@group(3) @binding(0) var source_depth: texture_2d<f32>;
@group(3) @binding(0) var multisampled_depth: texture_multisampled_2d<f32>;
@group(3) @binding(1) var<uniform> depth_copy: Depth;

fn source_texel(uv: vec2f) -> vec2i {
    return vec2i(depth_copy.origin + uv * depth_copy.extent);
}

fn converted_depth(depth: f32) -> f32 {
    if depth == depth_copy.far {
        discard;
    }
    return saturate(dot(vec2f(depth, 1.0), depth_copy.scale_and_offset));
}

@fragment
fn depth_copy_fragment(varyings: BlitVaryings) -> @builtin(frag_depth) f32 {
    return converted_depth(textureLoad(source_depth, source_texel(varyings.uv), 0).r);
}

@fragment
fn multisampled_depth_copy_fragment(varyings: BlitVaryings) -> @builtin(frag_depth) f32 {
    return converted_depth(textureLoad(multisampled_depth, source_texel(varyings.uv), 0).r);
}

@fragment
fn depth_clear_fragment() {}
