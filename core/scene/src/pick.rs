use pleach_geometry::bvh::{RayStack, RayWalk};
use pleach_geometry::glam::DVec3;
use pleach_geometry::{LocalRay, MeshHit, Ray, affine, intersect_mesh};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::graph::{Descent, Graph, LinkEntry, LinkKey, NodeKey};
use crate::{Instance, Scene, SceneError, Subset};

/// After entering this many instances, a pick starts to remember them.
const ORDINARY_PICK: usize = 1024;

/// Where a ray meets a part.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The use of the part that was hit.
    pub instance: Instance,
    /// The point, in the world.
    pub point: DVec3,
    /// The triangle's unit normal in the world, on the side from which the ray came.
    pub normal: DVec3,
    /// Whether that side is the triangle's back: the inside of a solid.
    pub back_face: bool,
    /// The distance from the ray's origin.
    pub distance: f64,
    /// The index of the body in the part.
    pub body: usize,
    /// The index of the triangle in the body's mesh.
    pub triangle: u32,
    /// The id of the triangle's face, if the mesh has faces.
    pub face: Option<u64>,
}

/// # Picking
impl Scene {
    /// The nearest visible and pickable triangle that the ray meets, from either side.
    ///
    /// The cost follows what lies near the ray, not the size of the scene. A ray that passes through the bounds
    /// of a million more instances than the scene has links is refused.
    pub fn pick(&self, ray: &Ray) -> Result<Option<Hit>, SceneError> {
        self.pick_in(ray, Subset::ALL)
    }

    /// A [`pick`](Self::pick) among some layers and roles.
    pub fn pick_in(&self, ray: &Ray, subset: Subset) -> Result<Option<Hit>, SceneError> {
        let mut search = Search {
            graph: &self.graph,
            levels: SmallVec::new(),
            stack: RayStack::default(),
            nearest: None,
            limit: f64::INFINITY,
            entered: 0,
            seen: FxHashSet::default(),
        };
        search.run(ray.into(), subset)?;
        Ok(search.nearest.map(|nearest| self.describe(ray, &nearest)))
    }

    fn describe(&self, ray: &Ray, nearest: &Nearest<'_>) -> Hit {
        let instance =
            nearest.links.iter().fold(self.root_instance.clone(), |parent, link| parent.through(link));
        let carry = |normal: DVec3, link: &&LinkEntry| {
            let map = &link.link.transform.matrix3;
            let outward = if affine::mirrors(map) { -1.0 } else { 1.0 };
            (affine::cofactor(map) * normal * outward).normalize_or_zero()
        };
        let outward =
            nearest.links.iter().rev().fold(nearest.hit.normal, carry).normalize_or(-ray.direction());
        let back_face = outward.dot(ray.direction()) > 0.0;
        Hit {
            instance,
            point: ray.at(nearest.hit.distance),
            normal: if back_face { -outward } else { outward },
            back_face,
            distance: nearest.hit.distance,
            body: nearest.body,
            triangle: nearest.hit.triangle,
            face: nearest.face,
        }
    }
}

struct Search<'a> {
    graph: &'a Graph,
    /// The groups that the ray is in, from the root down.
    levels: SmallVec<[Level<'a>; 10]>,
    stack: RayStack,
    nearest: Option<Nearest<'a>>,
    limit: f64,
    entered: usize,
    /// Groups with the rays that entered them. The same ray again cannot find anything nearer, and without
    /// this, coincident uses at every level would double the work at every level.
    seen: FxHashSet<(NodeKey, [u64; 6])>,
}

struct Level<'a> {
    /// `None` at the root.
    link: Option<&'a LinkEntry>,
    link_of_rank: &'a [LinkKey],
    descent: Descent,
    ray: LocalRay,
    walk: RayWalk<'a>,
}

struct Nearest<'a> {
    links: SmallVec<[&'a LinkEntry; 16]>,
    body: usize,
    face: Option<u64>,
    hit: MeshHit,
}

impl<'a> Search<'a> {
    fn run(&mut self, ray: LocalRay, subset: Subset) -> Result<(), SceneError> {
        let mut budget = Budget::of_instances(self.graph, "a pick");
        self.enter(None, self.graph.root, ray);
        while let Some(level) = self.levels.last() {
            let Some(ranks) = level.walk.next_leaf(self.limit, &mut self.stack) else {
                self.levels.pop();
                continue;
            };
            budget.spend(1, 1)?;
            let link = &self.graph.links[level.link_of_rank[ranks.start as usize]];
            if subset.contains(&link.link)
                && let Some(placement) = affine::invertible(&link.link.transform)
            {
                let ray = level.ray.inside(&placement);
                self.enter(Some(link), link.child, ray);
            }
        }
        Ok(())
    }

    #[inline]
    fn enter(&mut self, link: Option<&'a LinkEntry>, node: NodeKey, ray: LocalRay) {
        let derived = self.graph.derived(node);
        if !ray.may_reach(&derived.bounds.sphere(), self.limit) {
            return;
        }
        let descent = match link.zip(self.levels.last()) {
            Some((link, above)) => above.descent.through(self.graph, link),
            None => Descent::root(self.graph),
        };
        if !(descent.look.visible && descent.look.pickable) {
            return;
        }
        self.entered += 1;
        if let Some(index) = &derived.index {
            if self.entered <= ORDINARY_PICK
                || !descent.is_plain_below()
                || self.seen.insert((node, bits(&ray)))
            {
                let walk = RayWalk::new(&index.bvh, &ray, &mut self.stack);
                self.levels.push(Level { link, link_of_rank: &index.link_of_rank, descent, ray, walk });
            }
            return;
        }
        for (index, body) in self.graph.nodes[node].node.bodies().iter().enumerate() {
            if ray.may_reach(&body.mesh.bounds().sphere(), self.limit)
                && let Some(hit) = intersect_mesh(&body.mesh, &ray, self.limit, &mut self.stack)
            {
                let links = self.levels.iter().filter_map(|level| level.link).chain(link).collect();
                let face = body.mesh.face_of(hit.triangle).map(|face| face.id);
                self.nearest = Some(Nearest { links, body: index, face, hit });
                self.limit = hit.distance;
            }
        }
    }
}

fn bits(ray: &LocalRay) -> [u64; 6] {
    let (o, d) = (ray.origin, ray.direction);
    [o.x, o.y, o.z, d.x, d.y, d.z].map(f64::to_bits)
}
