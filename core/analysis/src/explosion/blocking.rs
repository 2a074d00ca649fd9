//! Casts rays to find which of its siblings block a piece's ways out.

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::threads;
use pleach_geometry::{Ray, affine};
use pleach_scene::pick_tree::rays_within;
use pleach_scene::{Hit, Instance, RayOptions, Scene, SceneError};
use rustc_hash::FxHashMap;

use super::piece::{Piece, Sample};

/// A face that is steeper slides along its neighbours, and pushes nothing.
const MIN_FACING: f64 = 0.3;

/// A ray need not go on after so many hits. What lies farther out has left before the nearer pieces.
const ENOUGH_HITS: usize = 8;
/// About that of one ray.
const MIRRORED_SHARE: f64 = 0.01;

/// One direction in which a piece could leave, in its group's space.
pub(super) struct Way {
    pub(super) direction: DVec3,
    /// By their indices.
    pub(super) blockers: Vec<(usize, Blocker)>,
}

#[derive(Clone, Copy)]
pub(super) struct Blocker {
    /// The share of the piece's leading faces that would run into the sibling.
    pub(super) share: f64,
    pub(super) distance: f64,
}

/// For each piece, its ways in pairs of opposite directions.
pub(super) fn ways_out(
    scene: &Scene,
    group: &Instance,
    children: &[Instance],
    pieces: &[Piece],
) -> Result<Vec<Vec<Way>>, SceneError> {
    let world = scene.world_transform(group)?;
    let stretch = affine::largest_stretch(&world.matrix3);
    let options = rays_within(children.iter()).without_colliders();
    let index_of = FxHashMap::from_iter(children.iter().zip(0..));
    let way = |own: usize, direction: DVec3| {
        let piece = &pieces[own];
        let leads = |own: &&Sample| {
            own.normal.dot(direction) > MIN_FACING && own.loose_along.dot(direction).abs() < 0.99
        };
        let leading = Vec::from_iter(piece.samples.iter().filter(leads));
        let mut blockers = FxHashMap::<usize, (Blocker, usize)>::default();
        for (number, Sample { point, .. }) in leading.iter().enumerate() {
            // Starting a little inside, the ray hits a face that touches.
            let Some(ray) = ray_in(&world, *point - direction * piece.size() * 1e-3, direction) else {
                continue;
            };
            for hit in nearest_hits(scene, &ray, &options, piece.size() * stretch)? {
                let sibling = hit.instance.ancestors().find_map(|each| index_of.get(each).copied());
                let Some(sibling) = sibling.filter(|&sibling| sibling != own) else { continue };
                let first = (Blocker { share: 0.0, distance: hit.distance }, usize::MAX);
                let (blocker, last_ray) = blockers.entry(sibling).or_insert(first);
                blocker.distance = blocker.distance.min(hit.distance);
                blocker.share +=
                    f64::from(std::mem::replace(last_ray, number) != number) / leading.len() as f64;
            }
        }
        let mut blockers =
            Vec::from_iter(blockers.into_iter().map(|(sibling, (blocker, _))| (sibling, blocker)));
        blockers.sort_by_key(|&(sibling, _)| sibling);
        Ok(Way { direction, blockers })
    };
    let along_axes = |own: usize| {
        DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|direction| way(own, direction)).collect()
    };
    let mut all = threads::try_map::<_, Vec<Way>, SceneError>(0..pieces.len(), along_axes)?;
    add_mirrored(&mut all);
    let replace = |(own, ways): (usize, &mut Vec<Way>)| {
        let Some((_, axis)) = pieces[own].axis else { return Ok(()) };
        ways.retain(|way| way.direction.cross(axis).length() < 1e-9);
        if ways.is_empty() {
            *ways = vec![way(own, axis)?, way(own, -axis)?];
        }
        Ok::<_, SceneError>(())
    };
    threads::try_map(all.iter_mut().enumerate(), replace)?;
    Ok(all)
}

/// The rays of a large piece may all miss a small one, whose own rays in the opposite direction find the large one.
fn add_mirrored(all: &mut [Vec<Way>]) {
    for (own, way) in (0..all.len()).flat_map(|own| (0..6).map(move |way| (own, way))) {
        for (other, blocker) in all[own][way].blockers.clone() {
            let known = &mut all[other][way ^ 1].blockers;
            if let Err(place) = known.binary_search_by_key(&own, |&(sibling, _)| sibling) {
                known.insert(place, (own, Blocker { share: MIRRORED_SHARE, ..blocker }));
            }
        }
    }
}

/// Looks farther and farther, for a piece of this size.
fn nearest_hits(scene: &Scene, ray: &Ray, options: &RayOptions, size: f64) -> Result<Vec<Hit>, SceneError> {
    let mut hits = Vec::new();
    for &[from, to] in [0.0, 0.03, 0.2, 1.5, f64::INFINITY].array_windows() {
        if hits.len() < ENOUGH_HITS && size > 0.0 {
            hits.extend(scene.pick_all(ray, &options.clone().with_range(from * size..=to * size))?);
        }
    }
    Ok(hits)
}

fn ray_in(world: &DAffine3, origin: DVec3, direction: DVec3) -> Option<Ray> {
    Ray::new(world.transform_point3(origin), world.transform_vector3(direction)).ok()
}
