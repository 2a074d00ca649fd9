//! Casts one ray through the BVHs of groups and meshes.

use pleach_geometry::bvh::{RayStack, RayWalk};
use pleach_geometry::glam::DVec3;
use pleach_geometry::{
    GeometryError, LocalRay, Mesh, MeshHit, Ray, affine, intersect_collider, intersect_mesh, is_drawn,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::hit::Hit;
use super::options::RayOptions;
use crate::error::SceneError;
use crate::graph::{Derived, LinkEntry};
use crate::model::{Body, LinkKey, MaterialId, NodeKey};
use crate::query::traversal::{Traversal, TraversalState};
use crate::scene::{Budget, Scene, material_or_default};

/// After entering this many instances, a pick starts to memoize the groups that it enters.
const MIN_ENTERED_TO_MEMOIZE: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum HitMode {
    Nearest,
    All,
}

pub(super) struct RayCast<'a> {
    scene: &'a Scene,
    traversal: Traversal<'a>,
    options: &'a RayOptions,
    mode: HitMode,
    /// The groups that the ray is in, from the root down.
    levels: SmallVec<[Level<'a>; 10]>,
    stack: RayStack,
    found: SmallVec<[PathHit<'a>; 1]>,
    limit: f64,
    entered: usize,
    /// The groups that have been entered, each with its material and its local ray. Entering one again with the same
    /// ray cannot find a nearer hit. Without this set, coincident uses would double the work at every level.
    seen: FxHashSet<(NodeKey, Option<MaterialId>, [u64; 6])>,
}

struct Level<'a> {
    /// `None` at the root.
    link: Option<&'a LinkEntry>,
    link_of_rank: &'a [LinkKey],
    state: TraversalState<LocalRay>,
    walk: RayWalk<'a>,
}

struct PathHit<'a> {
    links: SmallVec<[&'a LinkEntry; 16]>,
    body: usize,
    face: Option<u64>,
    hit: BodyHit,
}

/// The intersection of the ray with a body, in the part's space.
struct BodyHit {
    distance: f64,
    outward: DVec3,
    triangle: Option<u32>,
}

impl<'a> RayCast<'a> {
    pub(super) fn run(
        scene: &'a Scene,
        ray: &Ray,
        options: &'a RayOptions,
        mode: HitMode,
    ) -> Result<SmallVec<[Hit; 1]>, SceneError> {
        let graph = &scene.graph;
        let (mut start, end) = options.range().into_inner();
        if start.is_nan() || end.is_nan() {
            return Err(GeometryError::OutOfRange { what: "a pick's range", expected: "two numbers" }.into());
        }
        if start < 0.0 {
            start = start.max(-2.0 * graph.derived(graph.root).bounds.reach_from(ray.origin()));
        }
        if start > end || start.is_infinite() {
            return Ok(SmallVec::new());
        }
        let mut cast = Self {
            scene,
            traversal: Traversal::new(graph, &options.filter),
            options,
            mode,
            levels: SmallVec::new(),
            stack: RayStack::default(),
            found: SmallVec::new(),
            limit: (end - start).next_up(),
            entered: 0,
            seen: FxHashSet::default(),
        };
        cast.traverse(LocalRay { origin: ray.at(start), direction: ray.direction() })?;
        Ok(cast.found.iter().map(|found| cast.to_hit(found, ray, start)).collect())
    }

    fn traverse(&mut self, ray: LocalRay) -> Result<(), SceneError> {
        let graph = self.traversal.graph;
        let mut budget = Budget::of_instances(graph, "a pick");
        let root = self.traversal.root(ray);
        let derived = graph.derived(root.node);
        if self.traversal.admits(&root) && root.carried.may_reach(&derived.bounds.sphere(), self.limit) {
            self.enter(None, derived, root)?;
        }
        while let Some(level) = self.levels.last() {
            let Some(ranks) = level.walk.next_leaf(self.limit, &mut self.stack) else {
                self.levels.pop();
                continue;
            };
            let link = &graph.links[level.link_of_rank[ranks.start as usize]];
            let derived = graph.derived(link.child);
            let before = self.found.len();
            let state = self.traversal.step(&level.state, link, |ray, transform| {
                ray.inside(transform).filter(|ray| ray.may_reach(&derived.bounds.sphere(), self.limit))
            });
            if let Some(state) = state {
                self.enter(Some(link), derived, state)?;
            }
            // The cost of entering a solid covers two hits: one going in, and one coming out.
            budget.spend((self.found.len() - before).saturating_sub(1).max(1), 1)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn enter(
        &mut self,
        link: Option<&'a LinkEntry>,
        derived: &'a Derived,
        state: TraversalState<LocalRay>,
    ) -> Result<(), SceneError> {
        self.entered += 1;
        let material = state.inherited.look.material;
        let Some(index) = &derived.index else {
            return self.intersect_part(link, state.node, material, &state.carried);
        };
        if self.entered <= MIN_ENTERED_TO_MEMOIZE
            || self.mode == HitMode::All
            || !state.is_uniform_below()
            || self.seen.insert((state.node, material, bits(&state.carried)))
        {
            let walk = RayWalk::new(&index.bvh, &state.carried, &mut self.stack);
            self.levels.push(Level { link, link_of_rank: &index.link_of_rank, state, walk });
        }
        Ok(())
    }

    fn intersect_part(
        &mut self,
        link: Option<&'a LinkEntry>,
        node: NodeKey,
        assigned: Option<MaterialId>,
        ray: &LocalRay,
    ) -> Result<(), SceneError> {
        let graph = &self.scene.graph;
        for (index, body) in graph.nodes[node].node.visible_bodies() {
            let mut mesh = None;
            let hits = if let Some(collider) = body.collider.as_ref().filter(|_| self.options.uses_colliders)
            {
                let hit = intersect_collider(collider, ray).filter(|&(distance, _)| distance < self.limit);
                hit.map(|(distance, outward)| BodyHit { distance, outward, triangle: None })
                    .into_iter()
                    .collect()
            } else if ray.may_reach(&body.mesh.bounds().sphere(), self.limit) {
                match graph.load_mesh(node, body) {
                    Ok(loaded) => self.intersect_body(body, mesh.insert(loaded), assigned, ray),
                    // A mesh that cannot be read is not drawn.
                    Err(_) if self.options.only_drawn => continue,
                    Err(error) => return Err(error),
                }
            } else {
                continue;
            };
            for hit in hits {
                if self.mode == HitMode::Nearest {
                    self.found.clear();
                    self.limit = hit.distance;
                }
                let links = self.levels.iter().filter_map(|level| level.link).chain(link).collect();
                let face = hit
                    .triangle
                    .and_then(|triangle| mesh.as_ref()?.listed_face_of(triangle))
                    .map(|face| face.id);
                self.found.push(PathHit { links, body: index, face, hit });
            }
        }
        Ok(())
    }

    #[inline]
    fn intersect_body(
        &mut self,
        body: &Body,
        mesh: &Mesh,
        assigned: Option<MaterialId>,
        ray: &LocalRay,
    ) -> SmallVec<[BodyHit; 2]> {
        let accepts = |hit: &MeshHit| {
            !self.options.only_drawn
                || is_drawn(
                    mesh,
                    material_or_default(
                        self.scene,
                        assigned.or_else(|| body.triangle_material(mesh, hit.triangle)),
                    ),
                    hit,
                )
        };
        if self.mode == HitMode::Nearest {
            return intersect_mesh(mesh, ray, self.limit, &mut self.stack, accepts)
                .map(BodyHit::from)
                .into_iter()
                .collect();
        }
        let mut hits = Vec::new();
        intersect_mesh(mesh, ray, self.limit, &mut self.stack, |hit| {
            if accepts(hit) {
                hits.push(*hit);
            }
            false
        });
        // A ray through an edge or a corner hits every triangle there, and those hits count once.
        let rounding = mesh.bounds().sphere().radius / ray.direction.length() * 1e-9;
        hits.sort_by(|a, b| a.is_back.cmp(&b.is_back).then(a.distance.total_cmp(&b.distance)));
        hits.dedup_by(|far, near| far.is_back == near.is_back && far.distance - near.distance <= rounding);
        hits.into_iter().map(BodyHit::from).collect()
    }

    /// Converts a hit to world space. The cast began at the distance `start` along the ray.
    fn to_hit(&self, found: &PathHit<'a>, ray: &Ray, start: f64) -> Hit {
        let carry = |normal: DVec3, link: &&'a LinkEntry| {
            let map = &self.traversal.transform(link).matrix3;
            let cofactor = affine::cofactor(map);
            let carried = cofactor * if map.z_axis.dot(cofactor.z_axis) < 0.0 { -normal } else { normal };
            // The normal's length does not matter, as long as it neither overflows nor underflows.
            if (1e-20..1e20).contains(&carried.length_squared()) {
                carried
            } else {
                carried.normalize_or_zero()
            }
        };
        let outward = found.links.iter().rev().fold(found.hit.outward, carry).normalize_or(-ray.direction());
        let back_face = outward.dot(ray.direction()) > 0.0;
        let distance = start + found.hit.distance;
        Hit {
            instance: found
                .links
                .iter()
                .fold(self.scene.root_instance.clone(), |parent, link| parent.through(link)),
            point: ray.at(distance),
            normal: if back_face { -outward } else { outward },
            back_face,
            distance,
            body: found.body,
            element: found.hit.triangle,
            listed_face: found.face,
            subshape: None,
        }
    }
}

impl From<MeshHit> for BodyHit {
    fn from(hit: MeshHit) -> Self {
        Self { distance: hit.distance, outward: hit.normal, triangle: Some(hit.triangle) }
    }
}

fn bits(ray: &LocalRay) -> [u64; 6] {
    let o = ray.origin;
    let d = ray.direction;
    [o.x, o.y, o.z, d.x, d.y, d.z].map(f64::to_bits)
}
