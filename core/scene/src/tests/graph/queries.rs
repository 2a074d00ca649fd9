use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Aabb, MeshBuilder, Ray, Topology, primitives};

use crate::error::SceneError;
use crate::model::Body;
use crate::query::Hit;
use crate::scene::Scene;
use crate::tests::{Car, add_cube, at, doubling, lattice, unit_cube};

fn pick_down(scene: &Scene, x: f64, y: f64) -> Option<Hit> {
    scene.pick(&Ray::new(DVec3::new(x, y, 5000.0), DVec3::NEG_Z).unwrap()).unwrap()
}

fn one_part(bodies: impl IntoIterator<Item = Body>, transform: DAffine3) -> Scene {
    let mut scene = Scene::new();
    let placed = scene.edit(|edit| {
        let part = edit.add_part("Part", bodies)?;
        edit.add_child(edit.root(), part, transform)
    });
    placed.unwrap();
    scene
}

#[test]
fn a_billion_instances_are_counted_measured_and_picked_without_expanding_them() {
    let scene = doubling(30, lattice);
    let root = scene.root_instance();
    let count = f64::from(1 << 30);
    let aabb = Aabb { min: DVec3::splat(-0.5), max: DVec3::splat(2046.5) };
    assert_eq!(scene.counts(scene.root()).unwrap().placed_parts, 1 << 30);
    assert_eq!((scene.world_bounds(root).unwrap().aabb(), scene.tight_bounds(root)), (aabb, Ok(aabb)));
    assert_eq!((scene.area(root), scene.volume(root)), (Ok(6.0 * count), Ok(count)));

    let hit = pick_down(&scene, 1234.2, 567.9).unwrap();
    assert_eq!(scene.world_transform(&hit.instance).unwrap().translation, DVec3::new(1234.0, 568.0, 2046.0));
    assert_eq!((hit.normal, hit.listed_face, hit.back_face), (DVec3::Z, Some(5), false));
    assert!((hit.distance - 2953.5).abs() < 1e-9);
    assert_eq!(pick_down(&scene, 1233.0, 568.0), None);
}

#[test]
fn coincident_uses_are_picked_at_once_and_counts_saturate() {
    let scene = doubling(80, |_| DAffine3::IDENTITY);
    assert_eq!(scene.counts(scene.root()).unwrap().triangles, u64::MAX);
    assert_eq!(pick_down(&scene, 0.1, 0.2).unwrap().distance, 4999.5);
}

#[test]
fn queries_that_nothing_can_shorten_are_refused() {
    let scene = doubling(40, |level| DAffine3::from_rotation_z(0.1 + f64::from(level).sqrt()));
    let outcome = scene.pick(&Ray::new(DVec3::new(0.1, 0.2, 0.0), DVec3::Z).unwrap());
    assert_eq!(outcome, Err(SceneError::OverBudget { what: "a pick" }));
}

#[test]
fn a_small_part_far_away_is_picked_to_a_micrometre() {
    let far = DVec3::new(5e6, -3e6, 1e6);
    let cube = primitives::cuboid(DVec3::splat(0.01)).unwrap();
    let baked =
        MeshBuilder::from_f64(Topology::Triangles, &cube.corners().map(|at| at + far).collect::<Vec<_>>());
    for (mesh, transform) in
        [(baked.build().unwrap(), DAffine3::IDENTITY), (cube, DAffine3::from_translation(far))]
    {
        let scene = one_part([Body::new(mesh, None)], transform);
        let target = far + DVec3::new(0.004_999, -0.002, 0.005);
        for eye in [target + DVec3::new(0.01, 0.02, 0.03), DVec3::new(0.0, 0.0, 4e6)] {
            let hit = scene.pick(&Ray::new(eye, target - eye).unwrap()).unwrap().unwrap();
            assert!(hit.point.distance(target) < 1e-6 && hit.normal.abs_diff_eq(DVec3::Z, 1e-6), "{hit:?}");
        }
    }
}

#[test]
fn mirrored_and_flattened_parts_are_picked_on_their_outside() {
    for scale in
        [DVec3::ONE, DVec3::new(-1.0, 1.0, 1.0), DVec3::new(-1.0, -1.0, 1.0), DVec3::new(1.0, 1.0, -1.0)]
    {
        let hit = pick_down(&one_part([Body::new(unit_cube(), None)], DAffine3::from_scale(scale)), 0.1, 0.2)
            .unwrap();
        assert_eq!((hit.normal, hit.back_face), (DVec3::Z, false), "{scale}");
    }
    let flat = one_part([Body::new(unit_cube(), None)], DAffine3::from_scale(DVec3::new(1.0, 1.0, 0.0)));
    let hit = pick_down(&flat, 0.1, 0.2).unwrap();
    assert!(hit.normal == DVec3::Z && hit.point.z.abs() < 1e-6);
    assert_eq!(pick_down(&one_part([Body::new(unit_cube(), None)], DAffine3::ZERO), 0.0, 0.0), None);
}

#[test]
fn a_large_group_follows_moves_near_and_far() {
    let mut scene = Scene::new();
    let links: Result<Vec<_>, _> = scene.edit(|edit| {
        let cube = add_cube(edit, "Cube")?;
        (0..500).map(|i| edit.add_child(edit.root(), cube, at(f64::from(i) * 2.0, 0.0, 0.0))).collect()
    });
    let link = links.unwrap()[250];
    for y in [3.0, 900.0, 1e9, -4.0] {
        scene.bounds(scene.root()).unwrap();
        scene.edit(|edit| edit.set_transform(link, at(7.0, y, 0.0))).unwrap();
        assert_eq!(pick_down(&scene, 7.0, y).unwrap().instance.link(), Some(link));
        assert_eq!(pick_down(&scene, 500.0, 0.0), None);
        assert!(
            scene.bounds(scene.root()).unwrap().aabb().contains(&Aabb::around([DVec3::new(7.5, y, 0.5)]))
        );
    }
}

#[test]
fn an_array_of_equally_turned_parts_is_measured_without_reading_each() {
    let ball = primitives::sphere(1.0, 256).unwrap();
    let turn = DAffine3::from_axis_angle(DVec3::ONE.normalize(), 0.7);
    let top = ball.corners().map(|corner| turn.transform_point3(corner).z).fold(0.0, f64::max);
    let more_than_the_budget = (1 << 31) / ball.triangle_count();
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let part = edit.add_part("Ball", [Body::new(ball, None)])?;
        (0..more_than_the_budget)
            .try_for_each(|x| edit.add_child(edit.root(), part, at(x as f64, 0.0, 0.0) * turn).map(drop))
    });
    built.unwrap();
    assert!((scene.extent_along(scene.root_instance(), DVec3::Z).unwrap() - top).abs() < 1e-12);
}

#[test]
fn volume_counts_closed_bodies_and_faces_that_close_together() {
    let corners: Vec<_> = unit_cube().corners().collect();
    let body = |corners: &[DVec3]| {
        Body::new(MeshBuilder::from_f64(Topology::Triangles, corners).build().unwrap(), None)
    };
    let volume = |bodies: Vec<Body>| {
        let scene = one_part(bodies, DAffine3::from_scale(DVec3::new(-2.0, 3.0, 1.0)));
        scene.volume(scene.root_instance()).unwrap()
    };
    assert_eq!(volume(vec![body(&corners)]), 6.0);
    assert_eq!(volume(vec![body(&corners[..6]), body(&corners[6..])]), 6.0);
    assert_eq!(volume(vec![body(&corners[6..])]), 0.0);
    assert_eq!(volume(vec![body(&corners), body(&corners[6..])]), 6.0);
}

#[test]
fn many_threads_can_refresh_the_same_caches() {
    let mut car = Car::new();
    for step in 1..50 {
        let height = 20.0 + f64::from(step);
        car.document
            .transaction("Move", |edit| edit.set_transform(car.bolt_links[0], at(0.0, 0.0, height)))
            .unwrap();
        std::thread::scope(|threads| {
            for _ in 0..4 {
                threads
                    .spawn(|| assert_eq!(pick_down(car.scene(), 20.0, 10.0).unwrap().point.z, height + 0.5));
            }
        });
    }
}
