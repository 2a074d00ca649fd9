// What only WebGPU needs. Its points have no size, so each impostor is a quad of six vertices that pull their own index.

override IS_MERGED = false;
override IS_WIDE = false;
// The projection flips y for the other APIs. Undoing that last gives all the same triangles.
const Y_SIGN = -1.0;

@group(3) @binding(2) var<storage> impostor_indices: array<u32>;

fn impostor_of_quad(ids: VertexIds) -> Impostor {
    var impostor = project_impostor(VertexIds(impostor_indices[ids.vertex / 6u], ids.instance));
    // The bits are the x and the y of the six corners.
    let corner = vec2f((vec2u(0x16u, 0x34u) >> vec2u(ids.vertex % 6u)) & vec2u(1u)) * 2.0 - 1.0;
    impostor.clip += vec4f(corner * impostor.point_size / this_pass.viewport * impostor.clip.w, 0.0, 0.0);
    return impostor;
}

@vertex
fn impostor_quad_vertex(ids: VertexIds) -> VertexLit {
    let impostor = impostor_of_quad(ids);
    return VertexLit(impostor.clip, impostor.color);
}

@vertex
fn impostor_id_quad_vertex(ids: VertexIds) -> ImpostorIdVaryings {
    return ImpostorIdVaryings(impostor_of_quad(ids).clip, draw.id_offset + ids.instance, 0.0);
}
