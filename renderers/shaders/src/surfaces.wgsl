// Triangles with per-pixel lighting.

struct Surface {
    // A highlight is drawn at exactly the depth of its surface, perhaps by another program.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    // Sampled at the centroid, since values extrapolated outside a thin triangle sparkle.
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(perspective, centroid) color: vec4f,
    // The position at the centroid. Extrapolated outside a triangle that ends in a clip plane, it would pass the clip
    // test.
    @location(4) @interpolate(perspective, centroid) clip_test_position: vec4f,
}

@vertex
fn surface_vertex(ids: VertexIds) -> Surface {
    let instance = instance_of(ids);
    let vertex = surface_vertex_of(instance);
    let position = to_view(vertex.offset, instance);
    let normal = normal_in_view(vertex.normal, instance);
    return Surface(project(position), position, normal, vertex.uv, vertex.color, homogeneous(position));
}

fn normal_in_view(normal: vec3f, instance: Instance) -> vec3f {
    // The cofactor matrix transforms normals correctly under shear and non-uniform scale.
    let inverse_scale = 1.0 / max_abs(max(max(abs(instance.x.xyz), abs(instance.y.xyz)), abs(instance.z.xyz)));
    let x = instance.x.xyz * inverse_scale;
    let y = instance.y.xyz * inverse_scale;
    let z = instance.z.xyz * inverse_scale;
    let transformed = normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    return safe_normalize(vec4f(transformed, 0.0) * draw.normal_to_view);
}

@fragment
fn surface_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return premultiplied(vec4f(shade(surface, front, surface.color.rgb), surface.color.a));
}

@fragment
fn textured_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return textured_color(surface, front);
}

@fragment
fn unlit_fragment(surface: Surface) -> @location(0) vec4f {
    let base = surface.color * textureSample(base_texture, base_sampler, surface.uv);
    if is_discarded(surface.clip_test_position, base.a) {
        discard;
    }
    return premultiplied(base);
}

fn textured_color(surface: Surface, front: bool) -> vec4f {
    let base = surface.color * textureSample(base_texture, base_sampler, surface.uv);
    let shaded = shade(surface, front, base.rgb);
    if is_discarded(surface.clip_test_position, base.a) {
        discard;
    }
    return premultiplied(vec4f(shaded, base.a));
}

fn shade(surface: Surface, front: bool, base: vec3f) -> vec3f {
    let facet = cross(safe_normalize(dpdx(surface.position)), safe_normalize(dpdy(surface.position)));
    if (draw.flags & UNLIT) != 0u {
        return base;
    }
    let eye = toward_eye(surface.position);
    let smooth_normal = select(-surface.normal, surface.normal, front);
    let flat_normal = select(-facet, facet, dot(facet, eye) >= 0.0);
    let normal = safe_normalize(select(flat_normal, smooth_normal, dot(smooth_normal, smooth_normal) > 1e-6));
    return pixel_lighting(surface.position, normal, eye, base) + draw.emissive;
}
