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
fn surface_id_vertex(vertex: SurfaceVertex, instance: InstanceRows, @builtin(instance_index) index: u32) -> IdVaryings {
    let position = to_view(vertex.offset, instance);
    let opacity = base_color(vertex.color).a;
    return IdVaryings(project(position), vec4f(position, 1.0), vertex.uv, opacity, draw.id_offset + index);
}

@fragment
fn surface_id_fragment(varyings: IdVaryings) -> @location(0) u32 {
    if is_discarded(varyings.position, varyings.opacity * textureSample(base_texture, base_sampler, varyings.uv).a) {
        discard;
    }
    return varyings.id;
}

@vertex
fn stroke_id_vertex(vertex: StrokeVertex, instance: InstanceRows, @builtin(instance_index) index: u32) -> IdVaryings {
    return stroke_id_varyings(widen_stroke(vertex, instance), index);
}

@vertex
fn edge_id_vertex(
    edge: EdgeVertex,
    instance: InstanceRows,
    @builtin(vertex_index) vertex_index: u32,
    @builtin(instance_index) index: u32,
) -> IdVaryings {
    return stroke_id_varyings(widen_edge(edge, instance, vertex_index), index);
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
fn impostor_id_vertex(
    vertex: SurfaceVertex,
    instance: InstanceRows,
    @builtin(instance_index) index: u32,
) -> ImpostorIdVaryings {
    let impostor = project_impostor(vertex, instance);
    return ImpostorIdVaryings(impostor.clip, draw.id_offset + index, impostor.point_size);
}

@fragment
fn impostor_id_fragment(@location(0) @interpolate(flat, either) id: u32) -> @location(0) u32 {
    return id;
}
