// Lambert and GGX for the lights, and a gradient for the surroundings.

// One point of a surface, as it is seen.
struct Finish {
    normal: vec3f,
    eye: vec3f,
    diffuse: vec3f,
    specular: vec3f,
    roughness: f32,
    facing: f32,
}

fn toward_eye(position: vec3f) -> vec3f {
    let is_perspective = this_pass.projection[2][3] != 0.0;
    return select(vec3f(0.0, 0.0, 1.0), direction(-position), is_perspective);
}

fn finish_of(normal: vec3f, eye: vec3f, base: vec3f) -> Finish {
    // A mirror would show each light as a single dot.
    let roughness = max(draw.roughness, 0.15);
    let specular = mix(vec3f(0.04), base, draw.metallic);
    return Finish(normal, eye, base * (1.0 - draw.metallic), specular, roughness, clamp(dot(normal, eye), 0.01, 1.0));
}

fn reflected(position: vec3f, normal: vec3f, eye: vec3f, base: vec3f) -> vec3f {
    let finish = finish_of(normal, eye, base);
    var light = from_surroundings(finish);
    for (var index = 0u; index < this_pass.light_count; index++) {
        let source = this_pass.lights[index];
        var toward = source.place.xyz;
        var color = source.color;
        if source.place.w != 0.0 {
            let offset = toward - position;
            toward = direction(offset);
            color *= reaching(source, toward, dot(offset, offset));
        }
        light += color * from_light(finish, toward);
    }
    return light;
}

// Of the first three lights, taken to be far. Those that a pass lacks are black. On a CPU, a loop costs several times as much.
fn reflected_of_few(normal: vec3f, eye: vec3f, base: vec3f) -> vec3f {
    let finish = finish_of(normal, eye, base);
    return from_surroundings(finish)
        + this_pass.lights[0].color * from_light(finish, this_pass.lights[0].place.xyz)
        + this_pass.lights[1].color * from_light(finish, this_pass.lights[1].place.xyz)
        + this_pass.lights[2].color * from_light(finish, this_pass.lights[2].place.xyz);
}

fn from_surroundings(finish: Finish) -> vec3f {
    let mirrored = mix(reflect(-finish.eye, finish.normal), finish.normal, finish.roughness * finish.roughness);
    let grazing = (1.0 - finish.facing) * (1.0 - finish.facing);
    let fresnel = mix(finish.specular, max(finish.specular, vec3f(1.0 - finish.roughness)), grazing * grazing);
    // The lights stand for lamps with a size, which brighten what is reflected and so keep metal from going dark.
    return finish.diffuse * surroundings(finish.normal) + fresnel * surroundings(mirrored) * 2.0;
}

fn from_light(finish: Finish, toward: vec3f) -> vec3f {
    let alpha = finish.roughness * finish.roughness;
    let lit = saturate(dot(finish.normal, toward));
    let halfway = toward + finish.eye;
    let along = max(dot(finish.normal, halfway), 0.0);
    let aligned_squared = saturate(along * along / max(dot(halfway, halfway), 1e-12));
    let spread = alpha / (aligned_squared * (alpha * alpha - 1.0) + 1.0);
    let unmasked = 0.5 / mix(2.0 * lit * finish.facing, lit + finish.facing, alpha);
    return lit * (finish.diffuse + finish.specular * (spread * spread * unmasked));
}

fn reaching(lamp: Light, toward: vec3f, distance_squared: f32) -> f32 {
    let in_beam = saturate(dot(lamp.beam, vec4f(-toward, 1.0)));
    let of_range = distance_squared * lamp.inverse_range * lamp.inverse_range;
    return in_beam * in_beam * saturate(1.0 - of_range * of_range) / max(distance_squared, 1e-12);
}

fn surroundings(toward: vec3f) -> vec3f {
    return mix(this_pass.ground, this_pass.sky, toward.y * 0.5 + 0.5);
}
