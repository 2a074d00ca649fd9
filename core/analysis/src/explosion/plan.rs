//! The order, the directions and the distances in which the children of one group part.

use pleach_geometry::Aabb;
use pleach_geometry::glam::DVec3;

use super::blocking::Way;
use super::piece::{Piece, moved};

/// A way counts as free while it is blocked by at most this share more than the best of all.
const FREE_SHARE: f64 = 0.005;
/// The room around a piece, as a fraction of its group's size and of its own.
const GAP_OF_GROUP: f64 = 0.06;
const GAP_OF_PIECE: f64 = 0.15;
/// The fraction of that room which a piece keeps at its sides.
const SIDE_GAP: f64 = 0.01;

/// In the group's space. Children are named by their indices.
pub(super) struct Plan {
    pub(super) moves: Vec<Move>,
    /// Where each child ends up.
    pub(super) offsets: Vec<DVec3>,
}

pub(super) struct Move {
    pub(super) piece: usize,
    /// The moves of one wave happen together.
    pub(super) wave: usize,
    pub(super) translation: DVec3,
    pub(super) riders: Vec<usize>,
}

/// When a piece leaves, and on which of its ways.
struct Departure {
    piece: usize,
    wave: usize,
    way: usize,
}

impl Plan {
    /// Spreads the pieces from their middle, by as much as they grow.
    pub(super) fn radial(pieces: &[Piece]) -> Self {
        let middle = bounds_of(pieces).center();
        let growth = |piece: &Piece| {
            let apart = piece.boxes.iter().copied().fold(Aabb::EMPTY, Aabb::union);
            (apart.max - piece.aabb.center()).max(piece.aabb.center() - apart.min).length() * 2.0
                / piece.size()
        };
        let spread =
            pieces.iter().map(growth).filter(|growth| growth.is_finite()).fold(1.0, f64::max) * 2.0 - 1.0;
        let offsets = Vec::from_iter(pieces.iter().map(|piece| (piece.aabb.center() - middle) * spread));
        let moves = offsets.iter().enumerate().filter(|(_, offset)| **offset != DVec3::ZERO);
        Self {
            moves: moves
                .map(|(piece, &translation)| Move { piece, wave: 0, translation, riders: Vec::new() })
                .collect(),
            offsets,
        }
    }

    /// Takes the pieces off from the outside in, and then finds their places from the inside out.
    pub(super) fn of_ways_out(pieces: &[Piece], ways: &[Vec<Way>]) -> Self {
        // Of equal pieces, the one with the most neighbours stays.
        let neighbours = |piece: usize| ways[piece].iter().map(|way| way.blockers.len()).sum::<usize>();
        let by_bulk = |&a: &usize, &b: &usize| {
            pieces[a].bulk().total_cmp(&pieces[b].bulk()).then(neighbours(a).cmp(&neighbours(b)))
        };
        let base = (0..pieces.len()).rev().max_by(by_bulk).unwrap_or(0);
        let departures = departures(pieces, ways, base);
        let mut waves = vec![usize::MAX; pieces.len()];
        departures.iter().for_each(|own| waves[own.piece] = own.wave);

        let group_size = bounds_of(pieces).size().length();
        let mut plan = Self { moves: Vec::new(), offsets: vec![DVec3::ZERO; pieces.len()] };
        let mut placed = pieces[base].boxes.clone();
        // For each piece that has been placed: its move, and the piece that it rides on.
        let mut carriers = vec![None::<(usize, usize)>; pieces.len()];
        for &Departure { piece, wave, way } in departures.iter().rev() {
            let direction = ways[piece][way].direction;
            // What the piece sits on, or else sticks in.
            let is_around =
                |&other: &usize| waves[other] > wave && interlock(&pieces[piece].aabb, &pieces[other].aabb);
            let around = Vec::from_iter((0..pieces.len()).filter(is_around));
            let behind = ways[piece][way ^ 1].blockers.iter().filter(|&&(other, _)| waves[other] > wave);
            let nearest =
                behind.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance)).map(|&(other, _)| other);
            let support = nearest.or(around.first().copied()).unwrap_or(base);
            let start = plan.offsets[support];
            let own = Vec::from_iter(pieces[piece].boxes.iter().map(|own| moved(own, start)));
            let under = pieces[support].boxes.iter().chain(around.iter().map(|&other| &pieces[other].aabb));
            let under = Vec::from_iter(under.map(|own| moved(own, start)));
            let gap = group_size * GAP_OF_GROUP + pieces[piece].size() * GAP_OF_PIECE;
            let translation = direction * free_distance(&own, direction, gap, &under, &placed);
            plan.offsets[piece] = start + translation;
            placed.extend(own.iter().map(|own| moved(own, translation)));
            for (index, _) in std::iter::successors(carriers[support], |&(_, below)| carriers[below]) {
                plan.moves[index].riders.push(piece);
            }
            carriers[piece] = Some((plan.moves.len(), support));
            plan.moves.push(Move { piece, wave, translation, riders: Vec::new() });
        }
        plan.moves.sort_by_key(|own| own.piece);
        plan
    }
}

/// Within a wave the larger pieces come last, so that they are placed first.
fn departures(pieces: &[Piece], ways: &[Vec<Way>], base: usize) -> Vec<Departure> {
    let middle = pieces[base].aabb.center();
    let mut is_there = vec![true; pieces.len()];
    let mut all = Vec::new();
    for wave in 0.. {
        let blocked = |way: &Way| {
            way.blockers.iter().filter(|&&(other, _)| is_there[other]).map(|(_, own)| own.share).sum::<f64>()
        };
        let best_way = |piece: usize| {
            let (own, outward) = (&ways[piece], (pieces[piece].aabb.center() - middle).normalize_or_zero());
            let least = own.iter().map(blocked).fold(f64::INFINITY, f64::min);
            // Of the free ways, the best leads away from what the piece sits on, and from the middle.
            let merit =
                |&way: &usize| blocked(&own[way ^ 1]).min(1.0) + 0.25 * own[way].direction.dot(outward);
            let free = (0..own.len()).filter(|&way| blocked(&own[way]) <= least + FREE_SHARE);
            Some((least, Departure { piece, wave, way: free.max_by(|a, b| merit(a).total_cmp(&merit(b)))? }))
        };
        let mut leaving = Vec::from_iter(
            (0..pieces.len()).filter(|&piece| is_there[piece] && piece != base).filter_map(best_way),
        );
        let Some(least) = leaving.iter().map(|(blocked, _)| *blocked).reduce(f64::min) else { break };
        leaving.retain(|(blocked, _)| *blocked <= least + FREE_SHARE);
        // A piece that could only slide out sideways waits for those that can be lifted off.
        let is_lifted = |own: &Departure| blocked(&ways[own.piece][own.way ^ 1]) > FREE_SHARE;
        if leaving.iter().any(|(_, own)| is_lifted(own)) {
            leaving.retain(|(_, own)| is_lifted(own));
        }
        leaving.sort_by(|(_, a), (_, b)| pieces[a.piece].size().total_cmp(&pieces[b.piece].size()));
        leaving.iter().for_each(|(_, own)| is_there[own.piece] = false);
        all.extend(leaving.into_iter().map(|(_, own)| own));
    }
    all
}

/// How far some boxes must go to get past those under them, and to keep clear of all that are placed.
fn free_distance(own: &[Aabb], direction: DVec3, gap: f64, under: &[Aabb], placed: &[Aabb]) -> f64 {
    let overlaps = |others: &[Aabb]| {
        Vec::from_iter(own.iter().flat_map(|own| {
            others.iter().filter_map(move |other| overlap(own, other, direction, gap * SIDE_GAP))
        }))
    };
    let mut distance = overlaps(under).into_iter().fold(0.0, |far, [_, exit]| exit.max(far)) + gap;
    let mut taken = overlaps(placed);
    taken.sort_by(|a, b| a[0].total_cmp(&b[0]));
    for [entry, exit] in taken {
        if distance > entry - gap * 0.5 {
            distance = distance.max(exit + gap);
        }
    }
    distance
}

/// The distances between which a moving box comes within a margin of another.
fn overlap(moving: &Aabb, other: &Aabb, direction: DVec3, margin: f64) -> Option<[f64; 2]> {
    let [low, high] = [other.min - moving.max - margin, other.max - moving.min + margin];
    let [mut entry, mut exit] = [f64::NEG_INFINITY, f64::INFINITY];
    for axis in 0..3 {
        if direction[axis].abs() > 1e-9 {
            let [a, b] = [low[axis], high[axis]].map(|bound| bound / direction[axis]);
            (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
        } else if low[axis] > 0.0 || high[axis] < 0.0 {
            return None;
        }
    }
    (entry <= exit).then_some([entry, exit])
}

/// Whether two boxes overlap by more than a touch.
fn interlock(a: &Aabb, b: &Aabb) -> bool {
    (a.max.min(b.max) - a.min.max(b.min)).cmpgt(a.size().min(b.size()) * 0.01).all()
}

fn bounds_of(pieces: &[Piece]) -> Aabb {
    pieces.iter().map(|piece| piece.aabb).fold(Aabb::EMPTY, Aabb::union)
}
