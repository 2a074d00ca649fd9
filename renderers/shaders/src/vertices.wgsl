// Pulls instances and vertices from the vertex arena, whose layout is in pleach-frame's `gpu::memory`.

@group(0) @binding(2) var vertex_arena: texture_2d<u32>;

struct VertexIds {
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
}

struct Instance {
    // The rows of the transform.
    x: vec4f,
    y: vec4f,
    z: vec4f,
    color: vec4f,
    // The address of the mesh, and the index of this vertex in it.
    mesh: u32,
    vertex: u32,
}

struct SurfaceVertex {
    offset: vec3f,
    // Zero for flat shading.
    normal: vec3f,
    uv: vec2f,
    // With the colour of the instance.
    color: vec4f,
}

// The arena is 4,096 texels wide.
fn texel(address: u32) -> vec4u {
    return textureLoad(vertex_arena, vec2u(address & 4095u, address >> 12u), 0);
}

fn instance_of(ids: VertexIds) -> Instance {
    var record = draw.first_record + ids.instance * 3u;
    var color = draw.color;
    var mesh = draw.first_vertex;
    var vertex = ids.vertex;
    if IS_MERGED {
        record = draw.first_record + (ids.instance + (ids.vertex >> draw.vertex_bits)) * 4u;
        let own = texel(record + 3u);
        color *= unpack_color(own.xy);
        mesh += own.z;
        vertex &= (1u << draw.vertex_bits) - 1u;
    }
    let x = bitcast<vec4f>(texel(record));
    let y = bitcast<vec4f>(texel(record + 1u));
    let z = bitcast<vec4f>(texel(record + 2u));
    return Instance(x, y, z, color, mesh, vertex);
}

fn surface_vertex_of(instance: Instance) -> SurfaceVertex {
    let address = instance.mesh + instance.vertex * select(1u, 2u, IS_WIDE);
    let first = texel(address);
    let normal = unpack_direction(first.w) * select(1.0, 0.0, first.w == 0u);
    var vertex = SurfaceVertex(bitcast<vec3f>(first.xyz), normal, vec2f(0.0), instance.color);
    if IS_WIDE {
        let second = texel(address + 1u);
        vertex.uv = bitcast<vec2f>(second.xy);
        vertex.color = with_vertex_color(instance.color, second.zw);
    }
    return vertex;
}

// GLSL 3.30 has no built-in for this.
fn unpack_unorm(word: u32) -> vec2f {
    return vec2f(vec2i(vec2u(word & 0xffffu, word >> 16u))) * (1.0 / 65535.0);
}

fn unpack_color(words: vec2u) -> vec4f {
    return vec4f(unpack_unorm(words.x), unpack_unorm(words.y));
}

// The direction of an octahedral code, whose length is about 1.
fn unpack_direction(word: u32) -> vec3f {
    let flat = unpack_unorm(word) * 2.0 - 1.0;
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    return vec3f(flat - sign(flat) * saturate(-z), z);
}

fn with_vertex_color(color: vec4f, words: vec2u) -> vec4f {
    return select(color, color * unpack_color(words), (draw.flags & VERTEX_COLORS) != 0u);
}

fn to_view(offset: vec3f, instance: Instance) -> vec3f {
    // The translation is transformed apart from the offset. Added to the offset first, it would round the mesh's detail
    // away.
    let origin = vec4f(instance.x.w, instance.y.w, instance.z.w, 1.0) * draw.to_view;
    return origin + vec4f(offset * mat3x3f(instance.x.xyz, instance.y.xyz, instance.z.xyz), 0.0) * draw.to_view;
}
