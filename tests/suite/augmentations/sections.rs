use std::sync::Arc;

use pleach::glam::{DAffine3, DQuat, DVec2, DVec3};
use pleach::{
    Anchor, Appearance, Augmentation, AugmentationId, Body, Button, Event, Instance, Key, Label, Labels,
    Material, Mesh, MeshBuilder, PickOptions, Plane, Region, Scene, Section, SnapKind, Snapping, StandIn,
    Topology, primitives,
};

use super::assert_near;
use crate::interaction::{TestHost, down, drag, to};
use crate::scenes::{
    RED, at, billion, cube, cube_with_a_hole, grid, housed_shaft, place, rounds, scene_of, triangle_soup,
};

type Id = AugmentationId<Section>;

impl TestHost {
    /// Adds a section without handles, which would take the clicks in its middle.
    fn cut(&mut self, point: impl Into<DVec3>, normal: DVec3) -> Id {
        let mut section = Section::new(Plane::new(point.into(), normal).unwrap());
        section.handles = None;
        self.add(section)
    }

    fn stand_ins(&mut self, id: Id, topology: Topology) -> Vec<StandIn> {
        self.draw_if_needed();
        let all = self.get(id).segments().iter().flat_map(|segment| segment.stand_ins.as_slice());
        all.filter(|each| each.mesh.topology() == topology).cloned().collect()
    }

    /// The area of the caps in the world. A cap that faces the kept side counts as negative.
    fn cap_area(&mut self, id: Id) -> f64 {
        let normal = self.get(id).plane.normal();
        let area = |StandIn { mesh, transform, .. }: StandIn| {
            let corners: Vec<_> = mesh.corners().map(|corner| transform.transform_point3(corner)).collect();
            let doubled: f64 =
                corners.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a).dot(-normal)).sum();
            doubled * 0.5 * transform.matrix3.determinant().signum()
        };
        self.stand_ins(id, Topology::Triangles).into_iter().map(area).sum()
    }

    fn picked(&self, pixel: [f64; 2]) -> Option<Instance> {
        self.view.lens().pick(self.scene(), pixel, &PickOptions::default()).unwrap().map(|hit| hit.instance)
    }
}

fn area_of_cut(meshes: impl IntoIterator<Item = Arc<Mesh>>, z: f64) -> f64 {
    let mut scene = Scene::new();
    let placed = scene.edit(|edit| {
        let part = edit.add_part("Part", meshes.into_iter().map(|mesh| Body::new(mesh, None)))?;
        edit.add_child(edit.root(), part, DAffine3::IDENTITY)
    });
    placed.unwrap();
    let mut host = TestHost::new(scene);
    let id = host.cut([0.0, 0.0, z], DVec3::NEG_Z);
    host.cap_area(id)
}

fn of_corners(corners: impl IntoIterator<Item = DVec3>) -> Arc<Mesh> {
    MeshBuilder::from_f64(Topology::Triangles, &Vec::from_iter(corners)).build().unwrap()
}

#[test]
fn a_cut_solid_gets_a_cap_in_its_colour_and_its_hole_stays_open() {
    let mut host = TestHost::new(scene_of(cube_with_a_hole(), Material::new(RED), [DAffine3::IDENTITY]));
    let id = host.cut([0.0, 0.0, 2.0], DVec3::NEG_Z);
    host.get_mut(id).is_hatched = false;
    assert_eq!(host.cap_area(id), 800.0);
    let cap = host.stand_ins(id, Topology::Triangles).remove(0);
    let frame = host.view.frame(host.document.scene()).unwrap();
    assert_eq!(frame.draws().find(|draw| draw.mesh == cap.mesh).unwrap().material.color, RED);
    assert_eq!([host.picked([210.0, 200.0]), host.picked([200.0, 200.0])], [Some(cap.instance), None]);
    assert!(host.get(id).is_complete());
}

#[test]
fn files_as_they_come_are_capped_alike() {
    let corners: Vec<_> = cube_with_a_hole().corners().collect();
    let triangles = || corners.as_chunks::<3>().0.iter().copied().enumerate();
    let flipped =
        triangles().flat_map(|(index, [a, b, c])| if index % 5 == 0 { [a, c, b] } else { [a, b, c] });
    let inside_out = triangles().flat_map(|(_, [a, b, c])| [a, c, b]);
    let cracked = triangles().flat_map(|(index, each)| each.map(|corner| corner + (index % 3) as f64 * 1e-4));
    let is_bore = |corners: &[DVec3; 3]| corners.iter().all(|corner| corner.x.abs() < 6.0);
    let by_colour = [true, false].map(|bore| {
        of_corners(triangles().filter(|(_, each)| is_bore(each) == bore).flat_map(|(_, each)| each))
    });
    let in_strips = [0, 1]
        .map(|odd| of_corners(triangles().filter(|(index, _)| index % 2 == odd).flat_map(|(_, each)| each)));
    for meshes in [
        vec![of_corners(flipped)],
        vec![of_corners(inside_out)],
        vec![of_corners(cracked)],
        by_colour.into(),
        in_strips.into(),
    ] {
        assert!((area_of_cut(meshes, 2.0) - 800.0).abs() < 0.05);
    }
    let overlapping = cube(10.0)
        .corners()
        .chain(cube(10.0).corners().map(|corner| corner + DVec3::X * 5.0))
        .collect::<Vec<_>>();
    assert_eq!(area_of_cut([of_corners(overlapping)], 0.0), 150.0);
    // A plane that lies in a face caps only the side that is kept.
    assert_eq!([15.0, -15.0, 16.0].map(|z| area_of_cut([cube_with_a_hole()], z)), [800.0, 0.0, 0.0]);
    assert_eq!(area_of_cut([of_corners(cube(10.0).corners().take(18))], 0.0), 0.0, "an open surface");
}

#[test]
fn the_caps_of_random_cuts_add_up_to_the_volume() {
    for round in rounds(6) {
        let mut random = fastrand::Rng::with_seed(round);
        let mut vector = || DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5;
        let stretch = DAffine3::from_scale((vector() + 1.0) * if round % 2 == 0 { 1.0 } else { -1.0 });
        let pose = at(5e6, 0.0, 0.0) * stretch * DAffine3::from_quat(DQuat::from_scaled_axis(vector() * 6.0));
        let mesh = [cube_with_a_hole(), triangle_soup(&primitives::torus(12.0, 5.0, 16).unwrap())]
            [round as usize / 2 % 2]
            .clone();
        let mut host = TestHost::new(scene_of(mesh, Material::default(), [pose]));
        let normal = vector().normalize();
        let volume = host.scene().volume(host.scene().root_instance()).unwrap();
        let id = host.cut(DVec3::ZERO, normal);
        let slice = |step: i32| {
            host.get_mut(id).plane =
                Plane::new(pose.translation + normal * f64::from(step) * 0.25, normal).unwrap();
            host.cap_area(id) * 0.25
        };
        let sum: f64 = (-170..170).map(slice).sum();
        assert!((sum / volume - 1.0).abs() < 5e-3, "{round}: {sum} is not {volume}");
    }
}

#[test]
fn a_click_in_a_halved_housing_selects_the_shaft_and_the_outline_is_snapped_to() {
    let (scene, [housing, shaft]) = housed_shaft();
    let mut host = TestHost::new(scene);
    host.look_along([0.0, 1.0, 0.0]);
    assert_eq!(host.picked([200.0, 200.0]), Some(housing.clone()));
    host.cut(DVec3::ZERO, DVec3::Y);
    for (x, expected) in [(200.0, &shaft), (218.0, &shaft), (222.0, &housing)] {
        host.click_at(DVec2::new(x, 200.0));
        assert_eq!(host.selected(), std::slice::from_ref(expected));
    }

    let snapping = Snapping::default().with_targets([SnapKind::Vertex, SnapKind::Edge, SnapKind::Face]);
    let snap = |pixel: [f64; 2]| {
        snapping.find(host.view.lens(), host.scene(), pixel, &PickOptions::default()).unwrap().unwrap()
    };
    let edge = snap([257.0, 180.0]);
    let face = snap([240.0, 180.0]);
    assert_eq!((edge.kind, face.kind, &edge.hit.instance), (SnapKind::Edge, SnapKind::Face, &housing));
    assert!(edge.hit.point.abs_diff_eq(DVec3::new(60.0, 0.0, 20.0), 1e-4) && face.hit.point.y.abs() < 1e-9);
    assert_eq!(snap([258.0, 152.0]).kind, SnapKind::Vertex);
}

#[test]
fn caps_hide_what_is_behind_them_from_every_pick() {
    let mut scene = Scene::new();
    let [block, behind] =
        [(100.0, 0.0), (10.0, -80.0)].map(|(side, z)| place(&mut scene, cube(side), at(0.0, 0.0, z)));
    let mut host = TestHost::new(scene);
    host.cut(DVec3::ZERO, DVec3::NEG_Z);
    let boxed = |host: &TestHost| {
        let region = Region::rectangle([180.0, 180.0], [220.0, 220.0]).unwrap();
        host.view.lens().instances_in(host.scene(), &region, &PickOptions::default()).unwrap()
    };
    let vertices = Snapping::default().with_targets([SnapKind::Vertex]);
    assert_eq!(
        vertices.find(host.view.lens(), host.scene(), [205.0, 205.0], &PickOptions::default()).unwrap(),
        None
    );
    assert_eq!((boxed(&host), host.picked([200.0, 200.0])), (vec![block.clone()], Some(block.clone())));

    // Even before the next frame, a cap goes with its part.
    host.document.transaction("Lock", |edit| edit.set_pickable([&block], false)).unwrap();
    assert_eq!((boxed(&host), host.picked([200.0, 200.0])), (vec![behind.clone()], Some(behind)));
}

#[test]
fn sections_cut_each_others_caps_and_a_hidden_one_cuts_nothing() {
    let mut host = TestHost::new(scene_of(cube_with_a_hole(), Material::default(), [DAffine3::IDENTITY]));
    let [level, upright] = [host.cut(DVec3::ZERO, DVec3::NEG_Z), host.cut([10.0, 0.0, 0.0], DVec3::NEG_X)];
    assert!((host.cap_area(level) - 650.0).abs() < 1e-3 && (host.cap_area(upright) - 450.0).abs() < 1e-3);
    let outline: Vec<_> = host.stand_ins(level, Topology::Lines)[0].mesh.corners().collect();
    assert!((outline.as_chunks().0.iter().map(|[a, b]| a.distance(*b)).sum::<f64>() - 150.0).abs() < 1e-3);

    host.get_mut(upright).is_visible = false;
    assert_eq!((host.cap_area(level), host.view.lens().clip_planes().len()), (800.0, 1));
    (0..6).for_each(|_| {
        _ = host.view.augmentations_mut().add(Section::new(Plane::new(DVec3::ZERO, DVec3::X).unwrap()))
    });
    assert!(host.view.frame(host.document.scene()).unwrap_err().to_string().contains("at most six"));
}

#[test]
fn caps_follow_edits_and_only_those_that_change_are_made_again() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    let id = host.cut(DVec3::ZERO, DVec3::NEG_Z);
    let stamps = |host: &mut TestHost| {
        Vec::from_iter(host.stand_ins(id, Topology::Triangles).iter().map(|cap| cap.mesh.stamp()))
    };
    let first = stamps(&mut host);
    let set = host.get(id).segments()[0].stand_ins.clone();
    host.look_along([1.0, 2.0, -3.0]);
    host.document.selection_mut().set(&cubes).unwrap();
    assert!(host.draw_if_needed() && host.get(id).segments()[0].stand_ins == set);

    host.document
        .transaction("Lift", |edit| edit.set_transform(cubes[0].link().unwrap(), at(0.0, 90.0, 5.0)))
        .unwrap();
    let second = stamps(&mut host);
    assert!(second[0] != first[0] && second[1..] == first[1..]);
    host.document.transaction("Hide", |edit| edit.set_visible([&cubes[1]], false)).unwrap();
    assert_eq!(host.cap_area(id), 3200.0);
}

#[test]
fn its_handles_move_and_tilt_the_plane_without_an_edit() {
    let (mut host, _) = TestHost::with_three_cubes();
    let plane = Plane::new(DVec3::ZERO, DVec3::NEG_X).unwrap();
    let id = host.add(Section::new(plane));
    assert_eq!(
        super::parts(&host.get(id).segments()[1])[0].1.iter().filter(|corner| corner.x == 0.0).count(),
        8
    );
    host.send([down([255.0, 200.0]), to([345.0, 230.0])]);
    assert_near(host.view.lens().clip_planes()[0].point(), [90.0, 0.0, 0.0]);
    host.press_keys(&[Key::Escape]);
    assert_eq!(host.view.lens().clip_planes(), [plane]);

    host.send(drag(Button::Primary, [255.0, 200.0], [345.0, 230.0]));
    assert_eq!((host.cap_area(id), host.picked([300.0, 210.0])), (1600.0, None));
    host.click_at(host.pixel_of([90.0, 0.0, 0.0]) + DVec2::splat(64.0 * 0.85 / 2_f64.sqrt()));
    host.send([Key::Digit9, Key::Digit0, Key::Enter].map(Event::KeyDown));
    assert_near(host.get(id).plane.normal(), DVec3::NEG_Y);
    assert_eq!(host.document.undo_steps().len(), 0);
}

#[test]
fn a_cut_through_a_billion_parts_stops_and_says_so() {
    let mut host = TestHost::new(billion());
    let id = host.cut(DVec3::ZERO, DVec3::NEG_Z);
    assert!(!host.get(id).is_complete() && host.stand_ins(id, Topology::Triangles).len() < 21_000);
}

#[test]
fn cracks_in_a_fine_mesh_never_lose_its_cap() {
    for (segments, width) in [(32, 1e-2), (64, 2e-3), (64, 1e-2), (96, 1e-5)] {
        let mut random = fastrand::Rng::with_seed(1);
        let mut jitter = || (DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5) * width;
        let mesh =
            of_corners(primitives::sphere(50.0, segments).unwrap().corners().map(|corner| corner + jitter()));
        let mut host = TestHost::new(scene_of(mesh, Material::default(), [DAffine3::IDENTITY]));
        let normal = DVec3::new(0.3, 0.5, -0.8).normalize();
        let id = host.cut(DVec3::ZERO, normal);
        for level in (-25..25).map(|step| f64::from(step) + 0.37) {
            host.get_mut(id).plane = Plane::new(normal * level, normal).unwrap();
            let share = host.cap_area(id) / (std::f64::consts::PI * (2500.0 - level * level));
            assert!((0.97..1.001).contains(&share), "{segments} {width} {level}: {share}");
        }
    }
}

#[test]
fn each_solid_keeps_its_own_cap_and_the_smaller_of_two_that_overlap_is_picked() {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let sheet = of_corners(cube(300.0).corners().take(6));
        let part =
            edit.add_part("Part", [cube(20.0), cube(90.0), sheet].map(|mesh| Body::new(mesh, None)))?;
        edit.add_child(edit.root(), part, DAffine3::from_rotation_x(0.3))
    });
    built.unwrap();
    let mut host = TestHost::new(scene);
    host.cut(DVec3::ZERO, DVec3::new(0.1, 0.2, -1.0));
    let body = |x: i32| {
        host.view
            .lens()
            .pick(host.scene(), [f64::from(x), 200.0], &PickOptions::default())
            .unwrap()
            .unwrap()
            .body
    };
    assert!((192..208).all(|x| body(x) == 0) && body(230) == 1);
}

#[test]
fn what_isolation_hides_uses_none_of_the_limit() {
    let (scene, all) = grid(21_000);
    let mut host = TestHost::new(scene);
    host.view.set_appearance(Appearance::default().isolating(all.last()));
    let id = host.cut(DVec3::ZERO, DVec3::NEG_Z);
    assert!(host.cap_area(id) == 1.0 && host.get(id).is_complete());
}

#[test]
fn its_handles_do_not_snap_to_its_own_cap_and_let_go_when_taken_away() {
    let mut host = TestHost::new(scene_of(cube(250.0), Material::default(), [DAffine3::IDENTITY]));
    host.look_along([-0.6, -1.0, -0.7]);
    let id = host.add(Section::new(Plane::new(DVec3::ZERO, DVec3::NEG_Z).unwrap()));
    host.get_mut(id).snapping = Snapping::default().with_targets([SnapKind::Face]);
    for event in drag(Button::Primary, host.pixel_of([0.0, 0.0, 58.0]), host.pixel_of([0.0, 0.0, 28.0])) {
        host.send([event]);
        host.draw_if_needed();
    }
    let plane = host.get(id).plane;
    assert_near(plane.point(), [0.0, 0.0, -30.0]);
    host.click_at(host.pixel_of([0.0, 0.0, 28.0]));
    host.get_mut(id).handles = None;
    host.send([Key::Digit7, Key::Enter].map(Event::KeyDown));
    assert_eq!(host.get(id).plane, plane);
}

#[test]
fn a_label_on_a_cap_is_not_cut_away() {
    let mut host = TestHost::new(scene_of(cube(200.0), Material::default(), [at(1.3, 2.1, 0.7)]));
    let section = host.cut(DVec3::ZERO, DVec3::NEG_Z);
    let labels = host.add(Labels::default());
    for step in (0..20).map(f64::from) {
        host.get_mut(section).plane =
            Plane::new(DVec3::splat(0.1), DVec3::new(0.01 * step, 0.3, -1.0)).unwrap();
        host.draw_if_needed();
        let hit = host
            .view
            .lens()
            .pick(host.scene(), [150.0 + step, 170.0], &PickOptions::default())
            .unwrap()
            .unwrap();
        *host.get_mut(labels).labels_mut() =
            vec![Label::new(Anchor::at(host.scene(), &hit).unwrap(), "Here")];
        host.draw_if_needed();
        assert_eq!(host.get(labels).placed()[0].tip.round(), host.pixel_of(hit.point).round());
    }
}
