use pleach_geometry::bvh::{RayStack, RayWalk};
use pleach_geometry::glam::DVec3;
use pleach_geometry::{
    GeometryError, LocalRay, MeshHit, Ray, affine, intersect_collider, intersect_mesh, is_drawn,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Hit, RayOptions, Way};
use crate::budget::Budget;
use crate::cache::Derived;
use crate::graph::{Descent, LinkEntry, LinkKey, NodeKey};
use crate::materials::material_or_default;
use crate::{Body, MaterialId, Scene, SceneError};

/// After entering this many instances, a pick starts to remember them.
const ORDINARY_PICK: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Nearest,
    All,
}

pub(super) struct Search<'a> {
    scene: &'a Scene,
    options: &'a RayOptions,
    wanted: Wanted,
    /// The groups that the ray is in, from the root down.
    levels: SmallVec<[Level<'a>; 10]>,
    stack: RayStack,
    found: SmallVec<[Found<'a>; 1]>,
    limit: f64,
    entered: usize,
    /// Groups with the rays that entered them. The same ray again cannot find anything nearer, and without
    /// this, coincident uses at every level would double the work at every level.
    seen: FxHashSet<(NodeKey, Option<MaterialId>, [u64; 6])>,
}

struct Level<'a> {
    /// `None` at the root.
    link: Option<&'a LinkEntry>,
    link_of_rank: &'a [LinkKey],
    descent: Descent,
    way: Way,
    ray: LocalRay,
    walk: RayWalk<'a>,
}

struct Found<'a> {
    links: SmallVec<[&'a LinkEntry; 16]>,
    body: usize,
    face: Option<u64>,
    meeting: Meeting,
}

/// Where the ray meets a body, in the part's space.
struct Meeting {
    distance: f64,
    outward: DVec3,
    triangle: Option<u32>,
}

impl<'a> Search<'a> {
    pub(super) fn run(
        scene: &'a Scene,
        ray: &Ray,
        options: &'a RayOptions,
        wanted: Wanted,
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
        let mut search = Self {
            scene,
            options,
            wanted,
            levels: SmallVec::new(),
            stack: RayStack::default(),
            found: SmallVec::new(),
            limit: (end - start).next_up(),
            entered: 0,
            seen: FxHashSet::default(),
        };
        search.descend(LocalRay { origin: ray.at(start), direction: ray.direction() })?;
        Ok(search.found.iter().map(|found| found.describe(scene, ray, start)).collect())
    }

    fn descend(&mut self, ray: LocalRay) -> Result<(), SceneError> {
        let graph = &self.scene.graph;
        let mut budget = Budget::of_instances(graph, "a pick");
        if let derived = graph.derived(graph.root)
            && ray.may_reach(&derived.bounds.sphere(), self.limit)
        {
            self.enter(None, graph.root, derived, ray, self.options.start());
        }
        while let Some(level) = self.levels.last() {
            let Some(ranks) = level.walk.next_leaf(self.limit, &mut self.stack) else {
                self.levels.pop();
                continue;
            };
            let link = &graph.links[level.link_of_rank[ranks.start as usize]];
            let before = self.found.len();
            if let Some(way) = self.options.through(level.way, link)
                && let Some(ray) = level.ray.inside(&link.link.transform)
                && let derived = graph.derived(link.child)
                && ray.may_reach(&derived.bounds.sphere(), self.limit)
            {
                self.enter(Some(link), link.child, derived, ray, way);
            }
            // Any solid may have a way in and a way out for the price of entering it.
            budget.spend((self.found.len() - before).saturating_sub(1).max(1), 1)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn enter(
        &mut self,
        link: Option<&'a LinkEntry>,
        node: NodeKey,
        derived: &'a Derived,
        ray: LocalRay,
        way: Way,
    ) {
        let graph = &self.scene.graph;
        let descent = match link.zip(self.levels.last()) {
            Some((link, above)) => above.descent.through(graph, link),
            None => Descent::root(graph),
        };
        if !(descent.look.visible && descent.look.pickable) {
            return;
        }
        self.entered += 1;
        if let Some(index) = &derived.index {
            if self.entered <= ORDINARY_PICK
                || self.wanted == Wanted::All
                || !descent.is_plain_below()
                || way != Way::INSIDE
                || self.seen.insert((node, descent.look.material, bits(&ray)))
            {
                let walk = RayWalk::new(&index.bvh, &ray, &mut self.stack);
                self.levels.push(Level { link, link_of_rank: &index.link_of_rank, descent, way, ray, walk });
            }
        } else {
            self.meet_part(link, node, descent.look.material, &ray);
        }
    }

    fn meet_part(
        &mut self,
        link: Option<&'a LinkEntry>,
        node: NodeKey,
        assigned: Option<MaterialId>,
        ray: &LocalRay,
    ) {
        for (index, body) in self.scene.graph.nodes[node].node.bodies().iter().enumerate() {
            for meeting in self.meet(body, assigned, ray) {
                if self.wanted == Wanted::Nearest {
                    self.found.clear();
                    self.limit = meeting.distance;
                }
                let links = self.levels.iter().filter_map(|level| level.link).chain(link).collect();
                let face = meeting
                    .triangle
                    .and_then(|triangle| body.mesh.listed_face_of(triangle))
                    .map(|face| face.id);
                self.found.push(Found { links, body: index, face, meeting });
            }
        }
    }

    #[inline]
    fn meet(&mut self, body: &Body, assigned: Option<MaterialId>, ray: &LocalRay) -> SmallVec<[Meeting; 2]> {
        if let Some(collider) = body.collider.as_ref().filter(|_| self.options.uses_colliders) {
            let met = intersect_collider(collider, ray).filter(|&(distance, _)| distance < self.limit);
            return met
                .map(|(distance, outward)| Meeting { distance, outward, triangle: None })
                .into_iter()
                .collect();
        }
        let Body { mesh, material, .. } = body;
        if !ray.may_reach(&mesh.bounds().sphere(), self.limit) {
            return SmallVec::new();
        }
        let counts = |hit: &MeshHit| {
            !self.options.only_drawn
                || is_drawn(mesh, material_or_default(self.scene, assigned.or(*material)), hit)
        };
        if self.wanted == Wanted::Nearest {
            return intersect_mesh(mesh, ray, self.limit, &mut self.stack, counts)
                .map(Meeting::from)
                .into_iter()
                .collect();
        }
        let mut hits = Vec::new();
        intersect_mesh(mesh, ray, self.limit, &mut self.stack, |hit| {
            hits.extend(counts(hit).then_some(*hit));
            false
        });
        // A ray through an edge or a corner meets each triangle there.
        let rounding = mesh.bounds().sphere().radius / ray.direction.length() * 1e-9;
        hits.sort_by(|a, b| a.is_back.cmp(&b.is_back).then(a.distance.total_cmp(&b.distance)));
        hits.dedup_by(|far, near| far.is_back == near.is_back && far.distance - near.distance <= rounding);
        hits.into_iter().map(Meeting::from).collect()
    }
}

impl From<MeshHit> for Meeting {
    fn from(hit: MeshHit) -> Self {
        Self { distance: hit.distance, outward: hit.normal, triangle: Some(hit.triangle) }
    }
}

impl Found<'_> {
    /// The search began at the distance `start`.
    fn describe(&self, scene: &Scene, ray: &Ray, start: f64) -> Hit {
        let carry = |normal: DVec3, link: &&LinkEntry| {
            let map = &link.link.transform.matrix3;
            let across = affine::cofactor(map);
            let carried = across * if map.z_axis.dot(across.z_axis) < 0.0 { -normal } else { normal };
            // Its length does not matter, as long as it stays in range.
            if (1e-20..1e20).contains(&carried.length_squared()) {
                carried
            } else {
                carried.normalize_or_zero()
            }
        };
        let outward =
            self.links.iter().rev().fold(self.meeting.outward, carry).normalize_or(-ray.direction());
        let back_face = outward.dot(ray.direction()) > 0.0;
        let distance = start + self.meeting.distance;
        Hit {
            instance: self
                .links
                .iter()
                .fold(scene.root_instance.clone(), |parent, link| parent.through(link)),
            point: ray.at(distance),
            normal: if back_face { -outward } else { outward },
            back_face,
            distance,
            body: self.body,
            element: self.meeting.triangle,
            listed_face: self.face,
            subshape: None,
        }
    }
}

fn bits(ray: &LocalRay) -> [u64; 6] {
    let o = ray.origin;
    let d = ray.direction;
    [o.x, o.y, o.z, d.x, d.y, d.z].map(f64::to_bits)
}
