// Triangles.

struct Surface {
    // A tint is drawn at the very depth of its surface, perhaps by another program.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    // At the centroid, since values from outside a thin triangle sparkle.
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(perspective, centroid) color: vec4f,
    // The position again. Outside a triangle that ends in a clip plane, it would seem to be kept.
    @location(4) @interpolate(perspective, centroid) inside: vec4f,
}

struct SurfaceCorner {
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

@vertex
fn surface_vertex(corner: SurfaceCorner, slot: Slot) -> Surface {
    let position = to_view(corner.offset, slot);
    let normal = normal_in_view(corner.normal, slot);
    return Surface(project(position), position, normal, corner.uv, base_color(corner.color), homogeneous(position));
}

fn normal_in_view(normal: vec3f, slot: Slot) -> vec3f {
    // The cofactors carry normals under shear and uneven scale.
    let shrink = 1.0 / largest(max(max(abs(slot.x.xyz), abs(slot.y.xyz)), abs(slot.z.xyz)));
    let x = slot.x.xyz * shrink;
    let y = slot.y.xyz * shrink;
    let z = slot.z.xyz * shrink;
    let placed = normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    return direction(vec4f(placed, 0.0) * draw.normal_to_view);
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
    if is_left_out(surface.inside, base.a) {
        discard;
    }
    return premultiplied(base);
}

fn textured_color(surface: Surface, front: bool) -> vec4f {
    let base = surface.color * textureSample(base_texture, base_sampler, surface.uv);
    let shaded = shade(surface, front, base.rgb);
    if is_left_out(surface.inside, base.a) {
        discard;
    }
    return premultiplied(vec4f(shaded, base.a));
}

fn shade(surface: Surface, front: bool, base: vec3f) -> vec3f {
    let facet = cross(direction(dpdx(surface.position)), direction(dpdy(surface.position)));
    if (draw.flags & UNLIT) != 0u {
        return base;
    }
    let eye = toward_eye(surface.position);
    let given = select(-surface.normal, surface.normal, front);
    let flat = select(-facet, facet, dot(facet, eye) >= 0.0);
    let normal = direction(select(flat, given, dot(given, given) > 1e-6));
    return reflected(surface.position, normal, eye, base) + draw.emissive;
}
