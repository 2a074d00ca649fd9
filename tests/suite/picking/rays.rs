use pleach::glam::{DAffine3, DVec3};
use pleach::{Aabb, Body, Collider, Document, Ray, RayOptions, Scene, Subset};

use crate::scenes::{at, cube, line, place};

fn down_through(x: f64, y: f64) -> Ray {
    Ray::new(DVec3::new(x, y, 100.0), DVec3::NEG_Z).unwrap()
}

#[test]
fn a_ray_gives_all_its_hits_in_order_within_a_range_and_some_layers() {
    let mut scene = Scene::new();
    let cubes = [0.0, 200.0, 50.0].map(|z| place(&mut scene, cube(10.0), at(0.0, 0.0, z)));
    scene.edit(|edit| edit.set_layers(cubes[2].link(), 0b10)).unwrap();
    // The ray runs through the diagonals that divide the faces, and hits each face once.
    let hits = |options: RayOptions| -> Vec<_> {
        let all = scene.pick_all(&down_through(0.0, 0.0), &options).unwrap();
        assert_eq!(all.first(), scene.pick_with(&down_through(0.0, 0.0), &options).unwrap().as_ref());
        all.iter().map(|hit| (hit.distance.round(), hit.back_face)).collect()
    };
    let options = RayOptions::default;
    assert_eq!(hits(options()), [(45.0, false), (55.0, true), (95.0, false), (105.0, true)]);
    assert_eq!(hits(options().with_range(50.0..=95.0)), [(55.0, true), (95.0, false)]);
    assert_eq!(
        hits(options().with_range(f64::NEG_INFINITY..=50.0).only_drawn()),
        [(-105.0, false), (45.0, false)]
    );
    assert_eq!(hits(options().with_subset(Subset::ALL.with_layers(0b01)).only_drawn()), [(95.0, false)]);
    assert_eq!(hits(options().leaving_out(cubes[0].link()).only_drawn()), [(45.0, false)]);
    assert!(scene.pick_with(&down_through(0.0, 0.0), &options().with_range(f64::NAN..=1.0)).is_err());
}

#[test]
fn colliders_stand_in_for_their_meshes_also_after_saving() {
    let thin = line([-10.0, 0.0, 0.0], [10.0, 0.0, 0.0]);
    let corner = DVec3::new(20.0, 3.0, 2.0);
    for (mesh, collider) in [
        (thin.clone(), Collider::capsule(DVec3::X * -18.0, DVec3::X * 18.0, 2.0)),
        (thin, Collider::cuboid(Aabb { min: -corner, max: corner })),
        (cube(100.0), Collider::sphere(DVec3::X * 15.0, 2.0)),
    ] {
        let mut document = Document::default();
        let added = document.transaction("Add", |edit| {
            let part = edit.add_part("Handle", [Body::new(mesh, None).with_collider(collider?)])?;
            edit.add_child(edit.root(), part, DAffine3::from_scale(DVec3::new(-2.0, 1.0, 3.0)))
        });
        added.unwrap();
        let mut bytes = Vec::new();
        document.snapshot().write(&mut bytes).unwrap();
        for scene in [document.scene(), Document::read(&bytes[..]).unwrap().scene()] {
            let hit = scene.pick(&down_through(-30.0, 0.0)).unwrap().unwrap();
            assert!((hit.point.z - 6.0).abs() < 1e-9 && hit.normal.abs_diff_eq(DVec3::Z, 1e-9));
            assert_eq!((hit.element, hit.back_face), (None, false));
            assert_eq!(scene.pick(&down_through(-30.0, 3.1)).unwrap(), None);
        }
    }
    assert!(Collider::sphere(DVec3::ZERO, 0.0).is_err() && Collider::cuboid(Aabb::EMPTY).is_err());
}
