use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;

use super::*;
use crate::LocalRay;

fn point(rng: &mut Rng) -> DVec3 {
    DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0
}

fn small_box(rng: &mut Rng) -> Aabb {
    let min = point(rng);
    Aabb { min, max: min + point(rng).abs() * 0.05 }
}

fn build(boxes: &[Aabb]) -> (Bvh, Vec<u32>) {
    let (bvh, order) =
        Bvh::build(boxes.len() as u32, 1, boxes.iter().copied().fold(Aabb::EMPTY, Aabb::union), |item| {
            boxes[item as usize]
        });
    (bvh, order.collect())
}

fn ranks_hit(bvh: &Bvh, ray: &LocalRay) -> BTreeSet<u32> {
    let mut stack = RayStack::default();
    let walk = RayWalk::new(bvh, ray, &mut stack);
    std::iter::from_fn(|| walk.next_leaf(f64::INFINITY, &mut stack)).flatten().collect()
}

fn depth(bvh: &Bvh, child: u32) -> usize {
    match child & LEAF {
        0 => 1 + bvh.nodes[child as usize].child.iter().map(|&below| depth(bvh, below)).max().unwrap(),
        _ => 0,
    }
}

#[test]
fn a_ray_through_a_corner_finds_its_box_from_any_distance_and_after_refits() {
    let mut rng = Rng::with_seed(1);
    let mut boxes: Vec<_> = (0..500).map(|_| small_box(&mut rng)).collect();
    let (mut bvh, order) = build(&boxes);
    for round in 0..4000 {
        let rank = rng.u32(0..500);
        let aabb = &mut boxes[order[rank as usize] as usize];
        if round % 2 == 1 {
            *aabb = small_box(&mut rng);
            assert!(bvh.refit(rank, aabb));
        }
        let direction = if round % 3 == 0 { DVec3::AXES[round % 9 / 3] } else { point(&mut rng) };
        let origin = aabb.corners()[rng.usize(0..8)] - direction * 10f64.powi(rng.i32(0..10));
        let hits = ranks_hit(&bvh, &LocalRay { origin, direction });
        assert!(hits.contains(&rank) && hits.len() < 20, "round {round}: {hits:?}");
    }
    assert!(boxes.iter().all(|aabb| bvh.aabb().contains(aabb)));
}

#[test]
fn coincident_boxes_form_a_balanced_tree() {
    let (bvh, _) = build(&vec![Aabb { min: DVec3::ZERO, max: DVec3::ONE }; 4096]);
    assert_eq!(depth(&bvh, 0), 6);
}

#[test]
fn one_far_outlier_does_not_spoil_the_rest() {
    let mut rng = Rng::with_seed(2);
    let mut boxes: Vec<_> = (0..4000).map(|_| small_box(&mut rng)).collect();
    boxes.push(Aabb::around([DVec3::splat(1e4)]));
    let (bvh, order) = build(&boxes);
    let size = |ranks: Range<u32>| {
        ranks
            .map(|rank| boxes[order[rank as usize] as usize])
            .fold(Aabb::EMPTY, Aabb::union)
            .size()
            .max_element()
    };
    assert!(bvh.clusters(|ranks| ranks.len() <= 16).into_iter().all(|ranks| size(ranks) < 0.7));
}

#[test]
fn clusters_cover_every_rank_once_and_in_order() {
    let mut rng = Rng::with_seed(3);
    let (bvh, _) = build(&(0..1000).map(|_| small_box(&mut rng)).collect::<Vec<_>>());
    let clusters = bvh.clusters(|ranks| ranks.len() <= 100);
    assert!(clusters.iter().all(|ranks| ranks.len() <= 100));
    assert!(clusters.into_iter().flatten().eq(0..1000));
}

#[test]
fn a_hierarchy_from_several_threads_finds_each_box() {
    let mut rng = Rng::with_seed(4);
    let boxes = Vec::from_iter((0..140_000).map(|_| Aabb::around([point(&mut rng)])));
    let (bvh, order) = build(&boxes);
    assert!(bvh.clusters(|ranks| ranks.len() <= 100).into_iter().flatten().eq(0..140_000));
    for rank in (0..140_000).step_by(499) {
        let direction = point(&mut rng);
        let hits = ranks_hit(
            &bvh,
            &LocalRay { origin: boxes[order[rank as usize] as usize].min - direction, direction },
        );
        assert!(hits.contains(&rank) && hits.len() < 5, "{rank}: {hits:?}");
    }
}
