// Screen-space ambient occlusion. Each pixel takes a few samples of depth on a spiral, which is turned differently in each
// of 4 by 4 pixels. The composite averages those 16 estimates.

const OCCLUSION_SAMPLES = 10;
// The sine up to which a surface does not shade itself, since a curved face is made of flat triangles.
const MIN_ELEVATION = 0.15;
// The filter writes depth modulo so many radii. One byte is then enough to tell neighbours from far things.
const DEPTH_PERIOD = 8.0;
// The filter's alpha for the ground. A surface has 1, and a pixel that takes no shade has 0.
const GROUND = 0.4;

// A point of a surface, or of the ground, and how far around it samples are taken.
struct Receiver {
    position: vec3f,
    normal: vec3f,
    radius: f32,
    pixels: f32,
    opacity: f32,
    is_ground: bool,
}

fn clip_w(z: f32) -> f32 {
    return this_pass.projection[2].w * z + this_pass.projection[3].w;
}

// The point of view space that a pixel shows at z.
fn point_at_z(pixel: vec2i, z: f32) -> vec3f {
    let projection = this_pass.projection;
    let device = (vec2f(pixel) + 0.5 - this_pass.effect.viewport_origin) / this_pass.viewport * 2.0 - 1.0;
    let scaled = device * clip_w(z) - projection[2].xy * z - projection[3].xy;
    return vec3f(scaled / vec2f(projection[0].x, projection[1].y), z);
}

fn point_at_depth(pixel: vec2i, depth: f32) -> vec3f {
    let projection = this_pass.projection;
    return point_at_z(pixel, (projection[3].z - depth * projection[3].w) / (depth * projection[2].w - projection[2].z));
}

// The depths of a pixel and of its neighbours: left, right, above and below.
fn receiver_at(pixel: vec2i, depth: f32, around: vec4f) -> Receiver {
    let surface = point_at_depth(pixel, depth);
    // Of two neighbours, the one with the more similar depth lies on the same face. A clamped one is the pixel itself.
    let is_clamped = pixel.xyxy == this_pass.effect.scissor;
    let gaps = select(abs(around - depth), vec4f(2.0), is_clamped.xzyw);
    let takes_first = gaps.xz < gaps.yw;
    let steps = select(vec2i(1), vec2i(-1), takes_first);
    let depths = select(around.yw, around.xz, takes_first);
    let facet = safe_normalize(cross(
        safe_normalize(point_at_depth(pixel + vec2i(steps.x, 0), depths.x) - surface),
        safe_normalize(point_at_depth(pixel + vec2i(0, steps.y), depths.y) - surface),
    ));

    let start = point_at_z(pixel, 0.0);
    let sight = point_at_z(pixel, -1.0) - start;
    let ground = this_pass.effect.ground;
    let descent = -dot(ground.xyz, sight);
    let on_ground = start + sight * dot(ground, vec4f(start, 1.0)) / max(descent, 1e-6);
    let sees_ground = descent > 1e-6 && clip_w(on_ground.z) > 0.0;

    let is_drawn = depth > 0.0;
    let position = select(on_ground, surface, is_drawn);
    let pixel_size = 2.0 * clip_w(position.z) / (this_pass.viewport.y * abs(this_pass.projection[1].y));
    let pixels = min(this_pass.effect.radius / pixel_size, this_pass.effect.pixels) * select(2.0, 1.0, is_drawn);
    // Seen edge-on, the ground's shadow would be a hard line.
    let ground_opacity = select(0.0, this_pass.effect.second_opacity * saturate(descent * 8.0), sees_ground);
    return Receiver(
        position,
        select(ground.xyz, select(facet, -facet, dot(facet, sight) > 0.0), is_drawn),
        pixels * pixel_size,
        pixels,
        select(ground_opacity, this_pass.effect.color.a, is_drawn),
        !is_drawn,
    );
}

fn sample_count(receiver: Receiver) -> i32 {
    return select(0, OCCLUSION_SAMPLES, receiver.opacity > 0.0 && receiver.pixels > 1.0);
}

fn sampled_pixel(pixel: vec2i, receiver: Receiver, index: i32) -> vec2i {
    let phase = (f32((pixel.x & 3) * 4 + (pixel.y & 3)) + 0.5) / 16.0;
    let fraction = (f32(index) + phase) / f32(OCCLUSION_SAMPLES);
    // The golden angle, between the 160 samples of all 16 pixels.
    let angle = (f32(index) + phase) * 16.0 * 2.399963;
    let reach = 1.5 + fraction * sqrt(fraction) * (receiver.pixels - 1.5);
    return within_scissor(pixel + vec2i(round(vec2f(cos(angle), sin(angle)) * reach)));
}

fn occlusion_by(receiver: Receiver, pixel: vec2i, depth: f32) -> f32 {
    let toward = (point_at_depth(pixel, depth) - receiver.position) / receiver.radius;
    let distance_squared = dot(toward, toward);
    let elevation = dot(toward, receiver.normal) * inverseSqrt(distance_squared + 1e-3);
    return select(0.0, saturate(elevation - MIN_ELEVATION) * saturate(1.0 - distance_squared * 0.5), depth > 0.0);
}

// Writes the shade, and what the composite needs to keep it from bleeding over the edge of a part.
fn occlusion_output(receiver: Receiver, sum: f32) -> vec4f {
    if sample_count(receiver) == 0 {
        return vec4f(0.0);
    }
    let periods = -receiver.position.z / (receiver.radius * DEPTH_PERIOD);
    // Where the radius is cut to pixels, it grows with the distance, and a plain quotient would be the same everywhere.
    let is_cut = receiver.pixels >= this_pass.effect.pixels && this_pass.projection[2].w != 0.0;
    let scaled = periods * select(1.0, log(max(-receiver.position.z, 1e-20)), is_cut);
    // Of what shades the ground, most is hidden under the model.
    let shade = sum * select(1.0, 2.0, receiver.is_ground) / f32(OCCLUSION_SAMPLES);
    return vec4f(saturate(shade), fract(scaled), receiver.opacity, select(1.0, GROUND, receiver.is_ground));
}

@fragment
fn occlusion_filter_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let receiver = receiver_at(pixel, source_at(pixel).r, vec4f(
        source_at(pixel - vec2i(1, 0)).r,
        source_at(pixel + vec2i(1, 0)).r,
        source_at(pixel - vec2i(0, 1)).r,
        source_at(pixel + vec2i(0, 1)).r,
    ));
    var sum = 0.0;
    for (var index = 0; index < sample_count(receiver); index++) {
        let there = sampled_pixel(pixel, receiver, index);
        sum += occlusion_by(receiver, there, source_at(there).r);
    }
    return occlusion_output(receiver, sum);
}

fn first_sample_at(pixel: vec2i) -> f32 {
    return textureLoad(multisampled_source, within_scissor(pixel), 0).r;
}

@fragment
fn multisampled_occlusion_filter_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let receiver = receiver_at(pixel, first_sample_at(pixel), vec4f(
        first_sample_at(pixel - vec2i(1, 0)),
        first_sample_at(pixel + vec2i(1, 0)),
        first_sample_at(pixel - vec2i(0, 1)),
        first_sample_at(pixel + vec2i(0, 1)),
    ));
    var sum = 0.0;
    for (var index = 0; index < sample_count(receiver); index++) {
        let there = sampled_pixel(pixel, receiver, index);
        sum += occlusion_by(receiver, there, first_sample_at(there));
    }
    return occlusion_output(receiver, sum);
}

@fragment
fn occlusion_composite_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let own = source_at(vec2i(position.xy));
    var sum = vec2f(0.0, 1e-6);
    // The ground's samples lie twice as far apart, so its blur is twice as wide.
    let side = select(select(4, 8, own.a < 0.7), 0, own.a == 0.0);
    for (var index = 0; index < side * side; index++) {
        let other = source_at(vec2i(position.xy) + vec2i(index % side, index / side) - side / 2);
        let gap = abs(fract(other.g - own.g + 0.5) - 0.5) * DEPTH_PERIOD;
        sum += vec2f(other.r, 1.0) * select(0.0, saturate(2.0 - gap * 5.0), other.a == own.a);
    }
    // In a right-angled corner, the mean is about a quarter.
    return vec4f(0.0, 0.0, 0.0, own.b * (1.0 - exp(-5.0 * sum.x / sum.y)) * this_pass.opacity);
}
