// Lambert and GGX for the lights, a hemisphere gradient for ambient light, and a studio for its reflections.

// The inputs of the BRDF at one point of a surface.
struct ShadingPoint {
    normal: vec3f,
    eye: vec3f,
    diffuse: vec3f,
    specular: vec3f,
    roughness: f32,
    n_dot_v: f32,
}

fn toward_eye(position: vec3f) -> vec3f {
    let is_perspective = this_pass.projection[2][3] != 0.0;
    return select(vec3f(0.0, 0.0, 1.0), safe_normalize(-position), is_perspective);
}

fn shading_point(normal: vec3f, eye: vec3f, base: vec3f) -> ShadingPoint {
    // A perfect mirror would show each light as a single dot.
    let roughness = max(draw.roughness, 0.15);
    let specular = mix(vec3f(0.04), base, draw.metallic);
    return ShadingPoint(
        normal,
        eye,
        base * (1.0 - draw.metallic),
        specular,
        roughness,
        clamp(dot(normal, eye), 0.01, 1.0),
    );
}

fn pixel_lighting(position: vec3f, normal: vec3f, eye: vec3f, base: vec3f) -> vec3f {
    let point = shading_point(normal, eye, base);
    var light = ambient_light(point);
    for (var index = 0u; index < this_pass.light_count; index++) {
        let source = this_pass.lights[index];
        var to_light = source.position.xyz;
        var color = source.color;
        if source.position.w != 0.0 {
            let offset = to_light - position;
            to_light = safe_normalize(offset);
            color *= attenuation(source, to_light, dot(offset, offset));
        }
        light += color * direct_light(point, to_light);
    }
    return light;
}

// Uses the first three lights, as directional ones. Lights that a pass lacks are black. The sum is unrolled, since a
// loop costs several times as much on a software rasteriser.
fn vertex_lighting(normal: vec3f, eye: vec3f, base: vec3f) -> vec3f {
    let point = shading_point(normal, eye, base);
    return ambient_light(point)
        + this_pass.lights[0].color * direct_light(point, this_pass.lights[0].position.xyz)
        + this_pass.lights[1].color * direct_light(point, this_pass.lights[1].position.xyz)
        + this_pass.lights[2].color * direct_light(point, this_pass.lights[2].position.xyz);
}

fn ambient_light(point: ShadingPoint) -> vec3f {
    let reflection = mix(reflect(-point.eye, point.normal), point.normal, point.roughness * point.roughness);
    let grazing = (1.0 - point.n_dot_v) * (1.0 - point.n_dot_v);
    let fresnel = mix(point.specular, max(point.specular, vec3f(1.0 - point.roughness)), grazing * grazing);
    // Real lights have an area, which brightens reflections. The factor of 2 imitates that, and keeps metal from going
    // dark.
    return point.diffuse * hemisphere_light(point.normal) + fresnel * studio_light(reflection, point.roughness) * 2.0;
}

fn direct_light(point: ShadingPoint, to_light: vec3f) -> vec3f {
    let alpha = point.roughness * point.roughness;
    let n_dot_l = saturate(dot(point.normal, to_light));
    let halfway = to_light + point.eye;
    let n_dot_halfway = max(dot(point.normal, halfway), 0.0);
    let n_dot_h_squared = saturate(n_dot_halfway * n_dot_halfway / max(dot(halfway, halfway), 1e-12));
    let sqrt_distribution = alpha / (n_dot_h_squared * (alpha * alpha - 1.0) + 1.0);
    let visibility = 0.5 / mix(2.0 * n_dot_l * point.n_dot_v, n_dot_l + point.n_dot_v, alpha);
    return n_dot_l * (point.diffuse + point.specular * (sqrt_distribution * sqrt_distribution * visibility));
}

fn attenuation(lamp: Light, to_light: vec3f, distance_squared: f32) -> f32 {
    let cone_falloff = saturate(dot(lamp.cone, vec4f(-to_light, 1.0)));
    let range_fraction_squared = distance_squared * lamp.inverse_range * lamp.inverse_range;
    return cone_falloff * cone_falloff * saturate(1.0 - range_fraction_squared * range_fraction_squared)
        / max(distance_squared, 1e-12);
}

fn hemisphere_light(direction: vec3f) -> vec3f {
    return mix(this_pass.ground, this_pass.sky, direction.y * 0.5 + 0.5);
}

// What a surface mirrors: the hemisphere, with a bright band above a horizon and a dark one below. The bands run along a
// curved part, and tell metal from grey paint. They blur away on a rough surface.
fn studio_light(direction: vec3f, roughness: f32) -> vec3f {
    let height = dot(direction, vec3f(-0.35, 0.92, 0.18)) / (0.1 + roughness * roughness);
    let bands = height / (1.0 + 0.6 * height * height);
    return hemisphere_light(direction) * (1.0 + max(bands, -0.2) * 1.6 * (1.0 - roughness * roughness));
}
