// Ids in place of colours.

struct Tagged {
    @builtin(position) clip: vec4f,
    @location(0) position: vec4f,
    @location(1) uv: vec2f,
    @location(2) opacity: f32,
    // The same at every corner, so it does not matter which one provides it.
    @location(3) @interpolate(flat, either) id: u32,
}

@vertex
fn surface_id_vertex(corner: SurfaceCorner, slot: Slot, @builtin(instance_index) index: u32) -> Tagged {
    let position = to_view(corner.offset, slot);
    let opacity = base_color(corner.color).a;
    return Tagged(project(position), vec4f(position, 1.0), corner.uv, opacity, draw.id_offset + index);
}

@fragment
fn surface_id_fragment(tagged: Tagged) -> @location(0) u32 {
    if is_left_out(tagged.position, tagged.opacity * textureSample(base_texture, base_sampler, tagged.uv).a) {
        discard;
    }
    return tagged.id;
}

@vertex
fn stroke_id_vertex(corner: StrokeCorner, slot: Slot, @builtin(instance_index) index: u32) -> Tagged {
    return tagged_stroke(widen(corner, slot), index);
}

@vertex
fn winged_id_vertex(
    line: WingedLine,
    slot: Slot,
    @builtin(vertex_index) corner: u32,
    @builtin(instance_index) index: u32,
) -> Tagged {
    return tagged_stroke(spread_wings(line, slot, corner), index);
}

fn tagged_stroke(stroke: Stroke, index: u32) -> Tagged {
    return Tagged(stroke.clip, stroke.position, vec2f(0.0), stroke.color.a, draw.id_offset + index);
}

@fragment
fn stroke_id_fragment(tagged: Tagged) -> @location(0) u32 {
    if is_left_out(tagged.position, tagged.opacity) {
        discard;
    }
    return tagged.id;
}

struct TaggedSpeck {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) id: u32,
    @location(15) point_size: f32,
}

@vertex
fn speck_id_vertex(corner: SurfaceCorner, slot: Slot, @builtin(instance_index) index: u32) -> TaggedSpeck {
    let speck = place_speck(corner, slot);
    return TaggedSpeck(speck.clip, draw.id_offset + index, speck.point_size);
}

@fragment
fn speck_id_fragment(@location(0) @interpolate(flat, either) id: u32) -> @location(0) u32 {
    return id;
}
