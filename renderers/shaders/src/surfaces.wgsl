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
    // The cofactors carry normals under shear and uneven scale.
    let size = largest(max(max(abs(slot.x.xyz), abs(slot.y.xyz)), abs(slot.z.xyz)));
    let x = slot.x.xyz / size;
    let y = slot.y.xyz / size;
    let z = slot.z.xyz / size;
    let placed = corner.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    let seen = direction(vec4f(placed, 0.0) * draw.normal_to_view);
    return Surface(project(position), position, seen, corner.uv, base_color(corner.color), homogeneous(position));
}

@fragment
fn surface_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return premultiplied(vec4f(shade(surface, front, surface.color.rgb), surface.color.a));
}

@fragment
fn textured_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return textured_color(surface, front);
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
    let is_perspective = this_pass.projection[2][3] != 0.0;
    let eye = select(vec3f(0.0, 0.0, 1.0), direction(-surface.position), is_perspective);
    let given = select(-surface.normal, surface.normal, front);
    let flat = select(-facet, facet, dot(facet, eye) >= 0.0);
    let normal = direction(select(flat, given, dot(given, given) > 1e-6));
    return reflected(surface.position, normal, eye, base) + draw.emissive;
}

// Lambert and GGX for the lights, and a gradient for the surroundings.
fn reflected(position: vec3f, normal: vec3f, eye: vec3f, base: vec3f) -> vec3f {
    let diffuse = base * (1.0 - draw.metallic);
    let specular = mix(vec3f(0.04), base, draw.metallic);
    // A mirror would show each light as a single dot.
    let roughness = max(draw.roughness, 0.15);
    let alpha = roughness * roughness;
    let facing = clamp(dot(normal, eye), 0.01, 1.0);

    let mirrored = mix(reflect(-eye, normal), normal, alpha);
    let grazing = (1.0 - facing) * (1.0 - facing);
    let fresnel = mix(specular, max(specular, vec3f(1.0 - roughness)), grazing * grazing);
    // The lights stand for lamps with a size, which brighten what is reflected and so keep metal from going dark.
    var light = diffuse * surroundings(normal) + fresnel * surroundings(mirrored) * 2.0;

    for (var index = 0u; index < this_pass.light_count; index++) {
        let source = this_pass.lights[index];
        var toward = source.place.xyz;
        var color = source.color;
        if source.place.w != 0.0 {
            let offset = toward - position;
            toward = direction(offset);
            color *= reaching(source, toward, dot(offset, offset));
        }
        let lit = saturate(dot(normal, toward));
        let aligned = saturate(dot(normal, direction(toward + eye)));
        let spread = alpha / (aligned * aligned * (alpha * alpha - 1.0) + 1.0);
        let unmasked = 0.5 / mix(2.0 * lit * facing, lit + facing, alpha);
        light += color * lit * (diffuse + specular * spread * spread * unmasked);
    }
    return light;
}

fn reaching(lamp: Light, toward: vec3f, distance_squared: f32) -> f32 {
    let in_beam = saturate(dot(lamp.beam, vec4f(-toward, 1.0)));
    let of_range = distance_squared * lamp.inverse_range * lamp.inverse_range;
    return in_beam * in_beam * saturate(1.0 - of_range * of_range) / max(distance_squared, 1e-12);
}

fn surroundings(toward: vec3f) -> vec3f {
    return mix(this_pass.ground, this_pass.sky, toward.y * 0.5 + 0.5);
}
