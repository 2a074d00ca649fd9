// Writes instance IDs in place of colours, for picking.

struct IdVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec4f,
    @location(1) uv: vec2f,
    @location(2) opacity: f32,
    // The same at every vertex, so the provoking vertex does not matter.
    @location(3) @interpolate(flat, either) id: u32,
}

@vertex
fn surface_id_vertex(ids: VertexIds) -> IdVaryings {
    let instance = instance_of(ids);
    let vertex = surface_vertex_of(instance);
    let position = to_view(vertex.offset, instance);
    return IdVaryings(project(position), vec4f(position, 1.0), vertex.uv, vertex.color.a, draw.id_offset + ids.instance);
}

@fragment
fn surface_id_fragment(varyings: IdVaryings) -> @location(0) u32 {
    if is_discarded(varyings.position, varyings.opacity * textureSample(base_texture, base_sampler, varyings.uv).a) {
        discard;
    }
    return varyings.id;
}

@vertex
fn stroke_id_vertex(ids: VertexIds) -> IdVaryings {
    return stroke_id_varyings(widen_stroke(ids), ids.instance);
}

@vertex
fn edge_id_vertex(ids: VertexIds) -> IdVaryings {
    return stroke_id_varyings(widen_edge(ids), ids.instance);
}

fn stroke_id_varyings(stroke: Stroke, index: u32) -> IdVaryings {
    return IdVaryings(stroke.clip, stroke.position, vec2f(0.0), stroke.color.a, draw.id_offset + index);
}

@fragment
fn stroke_id_fragment(varyings: IdVaryings) -> @location(0) u32 {
    if is_discarded(varyings.position, varyings.opacity) {
        discard;
    }
    return varyings.id;
}

struct ImpostorIdVaryings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) id: u32,
    @location(15) point_size: f32,
}

@vertex
fn impostor_id_vertex(ids: VertexIds) -> ImpostorIdVaryings {
    let impostor = project_impostor(ids);
    return ImpostorIdVaryings(impostor.clip, draw.id_offset + ids.instance, impostor.point_size);
}

@fragment
fn impostor_id_fragment(@location(0) @interpolate(flat, either) id: u32) -> @location(0) u32 {
    return id;
}
