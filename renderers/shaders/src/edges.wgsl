// Lines that lie in faces. Each half of such a line is laid on the face at its side, so whatever hides the face hides
// it too, however thin that is. A half with no face under it falls away steeply, and shows only against what is far.

struct WingedLine {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) lengths: vec2f,
    @location(3) directions: vec4f,
}

// In pixels of depth for each one across.
const STEEP = 6.0;
// A sine a few times the rounding of a wing's direction.
const EDGE_ON = 2e-4;

fn wing_seen(folded: vec2f, size: f32, slot: Slot) -> vec3f {
    let flat = folded * 2.0 - 1.0;
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    let wing = normalize(vec3f(flat - sign(flat) * saturate(-z), z)) * size;
    return vec4f(wing * mat3x3f(slot.x.xyz, slot.y.xyz, slot.z.xyz), 0.0) * draw.to_view;
}

// How fast a point moves in the picture as it leaves the line in a direction, in pixels times w.
fn drift(way: vec3f, tip: Tip) -> vec2f {
    let step = this_pass.projection * vec4f(way, 0.0);
    return (step.xy - tip.clip.xy / tip.clip.w * step.w) * this_pass.viewport * 0.5;
}

// A wing, slid along its line until it leaves that squarely in the picture. It stays in the plane of its face.
fn squared(wing: vec3f, tip: Tip) -> vec3f {
    let along = direction(tip.run);
    let slide = dot(drift(wing, tip), tip.along) / max(dot(drift(along, tip), tip.along), 1e-20);
    return wing - along * clamp(slide, -STEEP * largest(wing), STEEP * largest(wing));
}

@vertex
fn winged_vertex(line: WingedLine, slot: Slot, @builtin(vertex_index) corner: u32) -> Stroke {
    return spread_wings(line, slot, corner);
}

fn spread_wings(line: WingedLine, slot: Slot, corner: u32) -> Stroke {
    let tip = tip_of(line.start, line.end, slot, corner % 6u >= 3u);
    let side = f32(corner % 3u) - 1.0;
    let across = vec2f(-tip.along.y, tip.along.x) * select(1.0, -1.0, side < 0.0);
    let first = wing_seen(line.directions.xy, line.lengths.x, slot);
    let second = wing_seen(line.directions.zw, line.lengths.y, slot);

    // The sine by which each face turns to this side. All corners must agree on it to the bit, so it comes from what
    // they have in common.
    let sight = select(vec3f(0.0, 0.0, -1.0), direction(tip.start), this_pass.projection[2][3] != 0.0);
    let sideways = direction(cross(direction(tip.run), sight));
    let turns = vec2f(dot(direction(first), sideways), dot(direction(second), sideways))
        * sign(dot(drift(sideways, tip), across));
    let is_contour = (draw.flags & CONTOURS) != 0u;
    let is_outline = turns.x * turns.y > 0.0 || min(abs(turns.x), abs(turns.y)) < EDGE_ON;
    if !tip.is_seen || (is_contour && !is_outline) {
        return NOWHERE;
    }

    // At an outline only one half is sure to show, and it gets most of the width: the half on the face, or for a
    // contour the one beside it.
    let leaning = select(-0.3, 0.3, (turns.x + turns.y > 0.0) != is_contour) * draw.stroke_width;
    let lean = select(0.0, leaning, is_outline && abs(turns.x + turns.y) > EDGE_ON);
    var clip = tip.clip;
    var aside = abs(side) * (reach() + lean);
    var outward = across * aside;
    // Just enough to outlast the rounding of corners to a 256th of a pixel.
    var nearer = (2.0 + min(tip.slope, STEEP)) / 128.0;

    // Of two faces on one side, the nearer is seen.
    let rises = -vec2f(dot(direction(first), sight), dot(direction(second), sight));
    let takes_first = turns.x > EDGE_ON && (turns.y <= EDGE_ON || rises.x * turns.y > rises.y * turns.x);
    let wing = squared(select(second, first, takes_first), tip);
    let step = this_pass.projection * vec4f(wing, 0.0);
    let rate = drift(wing, tip);
    let wanted = aside * clip.w / max(max(dot(rate, across), length(rate) / 3.0) - aside * step.w, 1e-20);
    let share = min(wanted, min(1.0, 0.5 * clip.w / max(-step.w, 1e-20)));
    let covered = share * dot(rate, across) / (clip.w + share * step.w);
    if line.lengths.x == 0.0 {
        // No triangle has this edge as a side, so it is an ordinary stroke.
        nearer = reach();
    } else if covered > 0.35 * aside && !is_contour {
        nearer += min(abs(wing.z) * share / (covered * tip.pixel), STEEP) / 32.0;
        clip += step * share;
        aside = covered;
        outward = vec2f(0.0);
    } else {
        nearer -= STEEP * aside;
    }
    // Depth itself is rounded too, and more coarsely where clip space starts at −1.
    clip.z += clip.z * 5e-7 + clip.w * (this_pass.depth_scale - 1.0) * 2e-7;
    return Stroke(shifted(clip, outward, nearer * tip.pixel), tip.position, draw.color, (aside - lean) * select(1.0, -1.0, side < 0.0));
}
