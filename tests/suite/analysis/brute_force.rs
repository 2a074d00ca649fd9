//! Clashes in random scenes, against answers that use no triangles.

use std::collections::HashMap;
use std::sync::Arc;

use pleach::glam::{DAffine3, DVec3};
use pleach::{Clash, ClashKind, Mesh, Scene, least_distance, primitives};

use super::{assembly, ball, check, random_placement};
use crate::scenes::{at, parts_of};
use crate::solids::rod;

#[derive(Clone, Copy)]
enum Convex {
    /// A bare mesh, with its size. The others are exact.
    Block(DVec3),
    Rod {
        radius: f64,
        height: f64,
    },
    Ball(f64),
}

type Placed = (Convex, DAffine3);

impl Convex {
    fn mesh(self) -> Arc<Mesh> {
        match self {
            Self::Block(size) => primitives::cuboid(size).unwrap(),
            Self::Rod { radius, height } => rod(radius, height),
            Self::Ball(radius) => ball(radius),
        }
    }

    /// The nearest point of the solid, after that has shrunk by `inset` on all sides.
    fn nearest(self, point: DVec3, inset: f64) -> DVec3 {
        match self {
            Self::Block(size) => point.clamp(-size / 2.0 + inset, size / 2.0 - inset),
            Self::Rod { radius, height } => {
                point.truncate().clamp_length_max(radius - inset).extend(point.z.clamp(inset, height - inset))
            }
            Self::Ball(radius) => point.clamp_length_max(radius - inset),
        }
    }
}

/// Projecting onto two convex solids in turn leads to their closest points.
fn distance(pair: [Placed; 2], inset: f64) -> f64 {
    let inverses = pair.map(|(_, placement)| placement.inverse());
    let project = |side: usize, point| {
        pair[side].1.transform_point3(pair[side].0.nearest(inverses[side].transform_point3(point), inset))
    };
    let mut point = DVec3::ZERO;
    for _ in 0..200_000 {
        let last = point;
        point = project(1, project(0, point));
        if last.distance(point) < 1e-9 {
            break;
        }
    }
    project(0, point).distance(point)
}

fn clashes_by_indices(scene: &Scene, clearance: f64) -> HashMap<[usize; 2], Clash> {
    let parts = parts_of(scene);
    let indices =
        |clash: &Clash| clash.parts.each_ref().map(|own| parts.iter().position(|part| part == own).unwrap());
    check(scene, clearance).clashes().iter().map(|clash| (indices(clash), clash.clone())).collect()
}

/// A rotation that may mirror, and for every second seed a shift by ten kilometres.
fn random_world(rng: &mut fastrand::Rng, seed: u64) -> DAffine3 {
    random_placement(rng, if seed.is_multiple_of(2) { 0.0 } else { 1e7 })
}

#[test]
fn solids_in_any_pose_clash_as_their_true_shapes_do() {
    const CLEARANCE: f64 = 3.0;
    let mut counts = [0; 2];
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let solids = Vec::from_iter((0..14).map(|index| {
            let [a, b, c] = [(); 3].map(|()| 1.0 + 14.0 * rng.f64().powi(2));
            let shapes = [
                Convex::Block(DVec3::new(a, b, c)),
                Convex::Rod { radius: a / 2.0, height: b },
                Convex::Ball(c / 2.0),
            ];
            (shapes[index % 3], random_placement(&mut rng, 20.0))
        }));
        let world = random_world(&mut rng, seed);
        let scene = assembly(solids.iter().map(|&(shape, placement)| (shape.mesh(), world * placement)));
        let (parts, found) = (parts_of(&scene), clashes_by_indices(&scene, CLEARANCE));
        for (a, b) in (0..solids.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let pair = [solids[a], solids[b]];
            let (gap, clash) = (distance(pair, 0.0), found.get(&[a, b]));
            let context = format!("seed {seed}, parts {a} and {b}, {gap} apart: {clash:?}");
            if gap > CLEARANCE + 0.001 {
                assert!(clash.is_none(), "{context}");
            } else if (0.003..CLEARANCE - 0.001).contains(&gap) {
                let clash = clash.expect(&context);
                assert!(
                    clash.kind == ClashKind::Clearance && (clash.distance - gap).abs() < 0.001,
                    "{context}"
                );
                assert!((clash.points[0].distance(clash.points[1]) - gap).abs() < 0.001, "{context}");
                for (point, (shape, placement)) in clash.points.into_iter().zip(pair) {
                    let point = (world * placement).inverse().transform_point3(point);
                    assert!(shape.nearest(point, 0.0).distance(point) < 0.001, "{context}");
                }
                counts[0] += 1;
            } else if gap <= 0.003 && distance(pair, 0.002) < 1e-6 {
                assert_eq!(clash.map(|clash| clash.kind), Some(ClashKind::Interference), "{context}");
                counts[1] += 1;
            }
            if seed < 3 {
                let least = least_distance(&scene, &parts[a], &parts[b]).unwrap().unwrap();
                assert!((least.length - gap).abs() < 0.001, "{context}, {least:?}");
            }
        }
    }
    assert!(counts[0] > 80 && counts[1] > 80, "{counts:?}");
}

#[test]
fn curved_solids_that_are_pushed_together_go_from_clearance_through_contact_to_interference() {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let shapes = [
            Convex::Ball(2.0 + 9.0 * rng.f64()),
            Convex::Rod { radius: 2.0 + 9.0 * rng.f64(), height: 30.0 },
        ];
        let fixed = (shapes[seed as usize % 2], random_placement(&mut rng, 0.0));
        let radius = 1.0 + 20.0 * rng.f64();
        let outside = random_placement(&mut rng, 200.0).translation + 60.0;
        let foot =
            fixed.1.transform_point3(fixed.0.nearest(fixed.1.inverse().transform_point3(outside), 0.0));
        let (world, turn) = (random_world(&mut rng, seed / 2), random_placement(&mut rng, 0.0));
        let meshes = [fixed.0.mesh(), ball(radius)];
        let kinds =
            [(0.003, ClashKind::Clearance), (0.0, ClashKind::Contact), (-0.004, ClashKind::Interference)];
        for (gap, kind) in kinds {
            let centre = foot + (outside - foot).normalize() * (radius + gap);
            let placements = [fixed.1, DAffine3::from_translation(centre) * turn].map(|own| world * own);
            let report = check(&assembly(meshes.clone().into_iter().zip(placements)), 1.0);
            let [clash] = report.clashes() else { panic!("seed {seed}, {gap}: {report:?}") };
            assert!(
                clash.kind == kind && (clash.distance - gap.max(0.0)).abs() < 0.001,
                "seed {seed}, {gap}: {clash:?}"
            );
        }
    }
}

#[test]
fn blocks_on_a_lattice_touch_or_overlap_as_their_whole_numbers_say() {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let blocks = Vec::from_iter((0..16).map(|_| {
            let [min, size] =
                [0..5, 1..4].map(|range| DVec3::from([(); 3].map(|()| f64::from(rng.u8(range.clone())))));
            (min, min + size)
        }));
        let world = random_world(&mut rng, seed);
        let scene = assembly(blocks.iter().map(|&(min, max)| {
            let centre = min.midpoint(max);
            (primitives::cuboid(max - min).unwrap(), world * at(centre.x, centre.y, centre.z))
        }));
        let found = clashes_by_indices(&scene, 1.2);
        for (a, b) in (0..blocks.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let gaps = (blocks[a].0 - blocks[b].1).max(blocks[b].0 - blocks[a].1);
            let expected = match gaps.max_element() {
                ..0.0 => Some(ClashKind::Interference),
                0.0 => Some(ClashKind::Contact),
                _ => (gaps.max(DVec3::ZERO).length() < 1.2).then_some(ClashKind::Clearance),
            };
            assert_eq!(
                found.get(&[a, b]).map(|clash| clash.kind),
                expected,
                "seed {seed}: {:?}",
                [blocks[a], blocks[b]]
            );
        }
    }
}
