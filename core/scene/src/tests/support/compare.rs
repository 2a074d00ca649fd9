//! Compares every answer that a scene gives from its caches with the naive scene's.

use std::collections::HashSet;
use std::ops::ControlFlow;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Aabb, Plane, Ray};

use super::naive::{NaiveInstance, NaiveScene, PlacedBody, distance_to};
use super::rng::TestRng;
use super::runs::assert_runs_show;
use crate::instance::Instance;
use crate::model::{NodeId, Role, Subset};
use crate::scene::Scene;

fn is_in_model(scene: &Scene, instance: &NaiveInstance) -> bool {
    instance.links.iter().all(|&link| scene.link(link).unwrap().role() == Role::Model)
}

impl NaiveScene {
    /// Returns how many rays hit.
    pub(crate) fn compare(&self, scene: &Scene, rng: &mut TestRng) -> usize {
        self.compare_instances(scene);
        let selection: Vec<_> = scene.selection().iter().map(Instance::links).collect();
        assert_eq!(selection, self.selection);
        assert_eq!(scene.selection().active().is_some(), !selection.is_empty());

        let node = *rng.choice(self.nodes.keys()).unwrap();
        self.compare_cache(scene, node);
        let mut bodies = self.compare_cache(scene, self.root);
        let area = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length() / 2.0;
        let in_model = bodies.iter().filter(|body| is_in_model(scene, &body.instance));
        let area: f64 = in_model.flat_map(PlacedBody::triangles).map(area).sum();
        assert!((scene.area(scene.root_instance()).unwrap() - area).abs() <= area * 1e-9);

        bodies.retain(|body| body.instance.look.visible);
        let root = scene.root_instance();
        for (tight, takes_all) in
            [(scene.tight_bounds(root), false), (scene.tight_bounds_in(root, Subset::ALL), true)]
        {
            let counted = bodies.iter().filter(|body| takes_all || is_in_model(scene, &body.instance));
            let aabb = Aabb::around(counted.flat_map(|body| body.corners.iter().copied()));
            let tight = tight.unwrap();
            assert!(
                tight == aabb
                    || (tight.min.abs_diff_eq(aabb.min, 1e-9) && tight.max.abs_diff_eq(aabb.max, 1e-9))
            );
        }
        assert_runs_show(scene, &bodies, &self.selection);
        compare_parts_within(scene, &bodies, rng);
        bodies.retain(|body| body.instance.look.pickable);
        (0..4).filter(|_| compare_pick(scene, &bodies, rng)).count()
    }

    fn compare_instances(&self, scene: &Scene) {
        let mut cursor = scene.walk(scene.root_instance()).unwrap();
        for expected in self.expand(self.root) {
            assert!(cursor.advance());
            let instance = cursor.instance();
            assert_eq!((instance.links(), instance.node()), (expected.links, expected.node));
            assert_eq!(cursor.world_transform(), expected.world);
            assert_eq!(scene.world_transform(&instance), Ok(expected.world));
            assert_eq!(scene.look(&instance), Ok(expected.look));
            let children =
                scene.child_instances(&instance).unwrap().map(|child| (child.link(), child.node()));
            assert!(children.eq(self.children(expected.node).map(|link| (Some(link.id), link.child))));
        }
        assert!(!cursor.advance());
    }

    fn compare_cache(&self, scene: &Scene, node: NodeId) -> Vec<PlacedBody> {
        let instances = self.expand(node);
        let bodies = self.bodies(node);
        for (counts, takes_all) in [(scene.counts(node), false), (scene.counts_in(node, Subset::ALL), true)] {
            let is_counted = |instance: &&NaiveInstance| takes_all || is_in_model(scene, instance);
            let counted = instances.iter().filter(is_counted);
            let parts =
                counted.clone().filter(|instance| scene.node(instance.node).unwrap().is_part()).count();
            let bodies = bodies.iter().filter(|body| is_counted(&&body.instance));
            let triangles: usize = bodies.map(|body| body.triangles().len()).sum();
            let counts = counts.unwrap();
            assert_eq!(
                [counts.instances, counts.placed_parts, counts.triangles],
                [counted.count(), parts, triangles].map(|n| n as u64)
            );
        }

        let bounds = scene.bounds(node).unwrap();
        let padded = Aabb { min: bounds.aabb().min - 1e-9, max: bounds.aabb().max + 1e-9 };
        let mut visible =
            bodies.iter().filter(|body| body.instance.is_in_bounds).flat_map(|body| &body.corners).peekable();
        assert_eq!(bounds.is_empty(), visible.peek().is_none());
        for &corner in visible {
            assert!(padded.contains(&Aabb::around([corner])));
            assert!(corner.distance(bounds.sphere().center) <= bounds.sphere().radius + 1e-9);
        }
        bodies
    }
}

/// Every part with a corner in front of all planes must be found, and none whose box is behind one.
fn compare_parts_within(scene: &Scene, bodies: &[PlacedBody], rng: &mut TestRng) {
    let planes =
        Vec::from_iter((0..rng.u32(..4)).filter_map(|_| Plane::new(rng.vector() * 5.0, rng.vector()).ok()));
    let mut found = HashSet::new();
    let visited = scene.parts_within(&planes, |part| {
        let corners = scene
            .bounds(part.node())
            .unwrap()
            .aabb()
            .corners()
            .map(|corner| part.world_transform().transform_point3(corner));
        assert!(planes.iter().all(|plane| corners.iter().any(|&corner| plane.distance_to(corner) > -1e-9)));
        assert!(scene.look(&part.instance()).unwrap().visible && found.insert(part.instance().links()));
        ControlFlow::Continue(())
    });
    visited.unwrap();
    let is_inside = |body: &&PlacedBody| {
        body.corners.iter().any(|&corner| planes.iter().all(|plane| plane.distance_to(corner) > 1e-9))
    };
    assert!(bodies.iter().filter(is_inside).all(|body| found.contains(&body.instance.links)));
}

fn compare_pick(scene: &Scene, bodies: &[PlacedBody], rng: &mut TestRng) -> bool {
    let aim = rng.choice(bodies).map_or(DVec3::ZERO, |body| body.instance.world.translation);
    let origin = rng.vector() * 20.0;
    let ray = Ray::new(origin, aim + rng.vector() * 0.5 - origin).unwrap();
    let triangles = bodies.iter().flat_map(PlacedBody::triangles);
    let nearest = triangles.filter_map(|&corners| distance_to(corners, &ray)).min_by(f64::total_cmp);
    let hit = scene.pick(&ray).unwrap();
    assert_eq!(hit.is_some(), nearest.is_some());
    let (Some(hit), Some(distance)) = (hit, nearest) else { return false };
    assert!(
        (hit.distance - distance).abs() < 1e-9 && hit.point.abs_diff_eq(ray.at(distance), 1e-9),
        "{hit:?}, not {distance}"
    );
    // Duplicates lie in the same place, so the hit may name any of them.
    let is_as_near = |body: &&PlacedBody| {
        let mut distances = body.triangles().iter().filter_map(|&corners| distance_to(corners, &ray));
        body.instance.links == hit.instance.links() && distances.any(|own| (own - distance).abs() < 1e-9)
    };
    let body = bodies.iter().find(is_as_near).expect("the hit names an instance that is not the nearest");

    let mesh = scene.node(hit.instance.node()).unwrap().bodies()[hit.body].mesh().unwrap();
    let corners: Vec<_> = mesh.corners().map(|corner| body.instance.world.transform_point3(corner)).collect();
    let [a, b, c] = corners.as_chunks().0[hit.element.unwrap() as usize];
    assert!((distance_to([a, b, c], &ray).unwrap() - distance).abs() < 1e-9);
    let outward = (b - a).cross(c - a).normalize() * body.instance.world.matrix3.determinant().signum();
    assert!(hit.normal.abs_diff_eq(if hit.back_face { -outward } else { outward }, 1e-6));
    assert!(hit.normal.dot(ray.direction()) < 0.0);
    true
}
