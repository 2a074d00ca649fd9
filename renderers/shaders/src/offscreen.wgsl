// What the filters and composites share. They read a source pixel by pixel, with one full-screen triangle.

@group(2) @binding(0) var source: texture_2d<f32>;
@group(2) @binding(0) var multisampled_source: texture_multisampled_2d<f32>;
@group(2) @binding(1) var second_source: texture_2d<f32>;

@vertex
fn composite_vertex(@builtin(vertex_index) vertex_index: u32) -> @builtin(position) vec4f {
    return fullscreen_triangle(vertex_index);
}

// Outside the scissor, a source holds what earlier passes have left.
fn within_scissor(pixel: vec2i) -> vec2i {
    return clamp(pixel, this_pass.effect.scissor.xy, this_pass.effect.scissor.zw);
}

fn source_at(pixel: vec2i) -> vec4f {
    return textureLoad(source, within_scissor(pixel), 0);
}
