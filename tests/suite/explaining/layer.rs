use std::collections::BTreeMap;

use pleach::glam::{DAffine3, DVec3};
use pleach::{
    Anchor, Appearance, Button, ChangeKind, Color, Document, Frame, Gizmo, GizmoKind, Instance, Listener,
    Measure, Measurement, PickOptions, Ray, Role, Scene, Scope, Space, Subset, Timeline, View,
};

use super::shown_position;
use crate::interaction::{TestHost, drag};
use crate::scenes::{BLUE, RED, at, fitted_view, origins, parts_of, rounds};

fn all_instances(scene: &Scene) -> Vec<Instance> {
    let (mut cursor, mut all) = (scene.walk(scene.root_instance()).unwrap(), Vec::new());
    while cursor.advance() {
        all.push(cursor.instance());
    }
    all.split_off(1)
}

fn surfaces(frame: &Frame) -> impl Iterator<Item = &pleach::frame::Draw> {
    frame.draws().filter(|draw| draw.mesh.triangle_count() > 0)
}

#[test]
fn the_shown_scene_agrees_with_arithmetic_through_random_edits_and_appearances() {
    for seed in rounds(12) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut document = Document::new(pleach::sample::car());
        let mut view = View::new([200, 200]);
        for _ in 0..25 {
            let all = all_instances(document.scene());
            let [item, other] = [(); 2].map(|()| rng.choice(&all).unwrap().clone());
            let motion = at(rng.f64() * 300.0, 0.0, rng.f64() * 300.0)
                * DAffine3::from_rotation_z(f64::from(rng.u8(..2)));
            let own = view.appearance().clone();
            let scope = if rng.bool() { Scope::AllUses } else { Scope::ThisInstance };
            let root = document.scene().root_instance().clone();
            match rng.u8(..12) {
                0..3 => view.set_appearance(
                    own.clone()
                        .displacing(own.displacements().iter().take(5).cloned().chain([(item, motion)])),
                ),
                3 => view.set_appearance(own.hiding([item, other])),
                4 => view.set_appearance(own.with_subset(Subset::ALL.with_layers(rng.u64(1..4)))),
                5 => document
                    .transaction("Move", |edit| edit.transform([item], motion, Space::World, scope))
                    .unwrap(),
                6 => {
                    document.transaction("Layer", |edit| edit.set_layers(item.link(), rng.u64(1..4))).unwrap()
                }
                7 => document.transaction("Hide", |edit| edit.set_visible([&item], false)).unwrap(),
                8 => document
                    .transaction("Hide all", |edit| edit.set_visible([other.node()], rng.bool()))
                    .unwrap(),
                9 => view.set_appearance(own.displacing([(root, motion), (item, motion.inverse())])),
                10 if rng.u8(..4) == 0 => view.set_appearance(own.hiding([root])),
                _ => _ = document.undo(),
            }
            assert_shown_as_expected(&mut view, document.scene());
        }
    }
}

fn assert_shown_as_expected(view: &mut View, scene: &Scene) {
    let own = view.appearance().clone();
    let is = |listed: &Instance, each: &Instance| scene.follow(listed).is_ok_and(|listed| listed == *each);
    let mut expected = Vec::new();
    for part in parts_of(scene) {
        let displacements = part
            .ancestors()
            .flat_map(|each| own.displacements().iter().filter(move |(listed, _)| is(listed, each)));
        let world = displacements.fold(scene.world_transform(&part).unwrap(), |world, (_, by)| *by * world);
        let passes = |each: &Instance| {
            !own.hidden().iter().any(|listed| is(listed, each))
                && each.link().is_none_or(|link| own.subset().contains(scene.link(link).unwrap()))
        };
        let shows = scene.look(&part).unwrap().visible && part.ancestors().all(passes);
        let shown = view.lens().shown(scene);
        assert!(shown.world_transform(&part).unwrap().abs_diff_eq(world, 1e-6));
        assert_eq!(
            (view.lens().shows(scene, &part), shown.instance_count(part.node())),
            (shows, scene.instance_count(part.node()))
        );
        let Some(mesh) = scene.node(part.node()).unwrap().bodies()[0].mesh().filter(|_| shows) else {
            continue;
        };
        let (point, normal) = mesh.surface_samples(1)[0];
        let ray = Ray::new(world.transform_point3(point + normal), world.transform_vector3(-normal)).unwrap();
        assert!(shown.pick_all(&ray, &Default::default()).unwrap().iter().any(|hit| hit.instance == part));
        expected.extend(
            scene
                .node(part.node())
                .unwrap()
                .bodies()
                .iter()
                .map(|body| world.transform_point3(body.mesh().unwrap().origin())),
        );
    }
    view.fit_all(scene).unwrap();
    let frame = view.frame(scene).unwrap();
    let drawn = origins(view, surfaces(&frame));
    assert_eq!(drawn.len(), expected.len());
    assert!(expected.iter().all(|place| drawn.iter().any(|own| own.distance(*place) < 0.1)));
}

#[test]
fn a_view_chooses_layers_and_roles_for_drawing_picking_and_fitting() {
    let (mut host, [left, middle, right]) = TestHost::with_three_cubes();
    host.document
        .transaction("Sort", |edit| {
            edit.set_layers(left.link(), 0)?;
            edit.set_role(middle.link(), Role::Construction)
        })
        .unwrap();
    host.view.set_appearance(Appearance::default().with_subset(Subset::MODEL.with_layers(1)));
    let picked = [100.0, 200.0, 300.0]
        .map(|x| host.view.lens().pick(host.scene(), [x, 200.0], &PickOptions::default()).unwrap());
    assert_eq!(picked.map(|hit| hit.map(|hit| hit.instance)), [None, None, Some(right)]);
    host.view.fit_all(host.document.scene()).unwrap();
    assert!(host.view.camera().target().abs_diff_eq(DVec3::X * 100.0, 1e-9));
    assert_eq!(
        surfaces(&host.view.frame(host.document.scene()).unwrap())
            .map(|draw| draw.slots.len())
            .sum::<usize>(),
        1
    );
}

#[test]
fn an_item_has_its_tight_bounds_however_it_is_hidden() {
    for path in ["/Front axle/Left wheel", "/Front axle/Shaft"] {
        let mut document = Document::new(pleach::sample::car());
        let item = document.scene().find(path).unwrap();
        let expected = document.scene().tight_bounds(&item).unwrap();
        for target in [pleach::Target::from(&item), item.link().unwrap().into(), item.node().into()] {
            document.transaction("Hide", |edit| edit.set_visible([target], false)).unwrap();
            assert_eq!(document.scene().tight_bounds(&item).unwrap(), expected);
            document.undo();
        }
    }
}

#[test]
fn colours_and_opacities_combine_and_touch_no_document() {
    let car = pleach::sample::car();
    let [wheel, bolt] =
        ["/Front axle/Left wheel", "/Front axle/Left wheel/Bolt[1]"].map(|path| car.find(path).unwrap());
    let (mut view, revision) = (fitted_view(&car), car.revision());
    let count_by_color = |view: &mut View| {
        let mut counts = BTreeMap::<_, usize>::new();
        surfaces(&view.frame(&car).unwrap())
            .for_each(|draw| *counts.entry(draw.material.color.to_srgb8()).or_default() += draw.slots.len());
        move |color: Color| counts.get(&color.to_srgb8()).copied().unwrap_or(0)
    };
    let tinted = Appearance::default().with_colors([(wheel.clone(), RED), (bolt.clone(), BLUE)]);
    view.set_appearance(tinted.clone());
    let in_wheel = count_by_color(&mut view)(RED);
    assert!(in_wheel >= 5);
    view.set_appearance(tinted.clone().with_opacities([(wheel, 0.5)]));
    assert_eq!(
        [RED.with_alpha(0.5), BLUE.with_alpha(0.5), RED].map(count_by_color(&mut view)),
        [in_wheel, 1, 0]
    );
    assert_eq!(car.revision(), revision);

    for (wrong, says) in [
        (tinted.clone().with_opacities([(bolt.clone(), 1.5)]), "an opacity"),
        (tinted.displacing([(bolt, at(f64::NAN, 0.0, 0.0))]), "a displacement"),
    ] {
        view.set_appearance(wrong);
        assert!(view.frame(&car).unwrap_err().to_string().contains(says));
    }
}

#[test]
fn what_is_not_displaced_keeps_its_blocks_and_listeners_hear_of_the_rest() {
    let (scene, parts) = crate::scenes::grid(10_000);
    let mut view = fitted_view(&scene);
    let mut listener = Listener::new();
    let mut blocks_at = |height: f64| {
        view.set_appearance(Appearance::default().displacing([(parts[0].clone(), at(0.0, 0.0, height))]));
        let changes = listener.read(&view.lens().shown(&scene));
        (Vec::from_iter(view.frame(&scene).unwrap().draws().map(|draw| draw.block.stamp())), changes)
    };
    let [(before, _), (after, changes)] = [0.1, 0.2].map(&mut blocks_at);
    assert!(after.iter().filter(|block| before.contains(block)).count() * 2 > after.len());
    assert!(
        !changes.needs_resync() && changes.includes(ChangeKind::Transform) && changes.iter().count() == 1
    );
}

#[test]
fn scattered_parts_of_a_large_group_are_drawn_and_picked_where_they_are_displaced() {
    let (scene, parts) = crate::scenes::grid(20_000);
    let mut view = fitted_view(&scene);
    let mut blocks = Vec::new();
    for shift in [0.6, 0.9] {
        view.set_appearance(
            Appearance::default()
                .displacing(parts.iter().step_by(20).map(|part| (part.clone(), at(shift, shift, 5.0)))),
        );
        let frame = view.frame(&scene).unwrap();
        assert_eq!(origins(&view, surfaces(&frame)).iter().filter(|origin| origin.z > 4.0).count(), 1000);
        blocks
            .push(std::collections::HashSet::<_>::from_iter(surfaces(&frame).map(|draw| draw.block.stamp())));
        let shown = view.lens().shown(&scene);
        for part in parts.iter().step_by(130) {
            let above = shown.world_transform(part).unwrap().translation - DVec3::new(0.3, 0.3, -9.0);
            let hits = shown.pick_all(&Ray::new(above, DVec3::NEG_Z).unwrap(), &Default::default()).unwrap();
            assert!(hits.iter().any(|hit| hit.instance == *part));
        }
    }
    assert!(blocks[1].difference(&blocks[0]).count() <= 2);
}

#[test]
fn a_measurement_tells_the_assembled_distance_between_the_displaced_parts() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    host.view.set_appearance(Appearance::default().displacing([(cubes[1].clone(), at(0.0, 120.0, 0.0))]));
    let id = host.add(Measure::new(pleach::MeasureKind::Distance));
    host.click_at([80.0, 180.0].into());
    host.click_at([180.0, 60.0].into());
    assert_eq!(host.get(id).measurements[0].value(host.scene()), Some(100.0));
    let parts = host.screen_parts(id);
    assert!(parts.iter().any(|(name, _)| name.ends_with("100")), "{parts:?}");
    assert!(
        parts
            .iter()
            .flat_map(|(_, corners)| corners)
            .any(|at| at.distance(DVec3::new(180.0, 60.0, 0.0)) < 3.0)
    );
    let Measurement::Distance([_, second]) = &host.get(id).measurements[0] else { panic!() };
    assert_eq!(Anchor::position(second, host.scene()).unwrap().truncate(), [-20.0, 20.0].into());
}

#[test]
fn the_gizmo_sits_on_a_displaced_part_and_moves_it_as_it_is_seen() {
    let (mut host, [_, cube, _]) = TestHost::with_three_cubes();
    let turned = at(0.0, 100.0, 0.0) * DAffine3::from_rotation_z(std::f64::consts::FRAC_PI_2);
    host.view.set_appearance(Appearance::default().displacing([(cube.clone(), turned)]));
    host.document.selection_mut().set([&cube]).unwrap();
    host.add(Gizmo::new(GizmoKind::Translate, Scope::AllUses));
    host.send(drag(Button::Primary, [270.0, 100.0], [300.0, 100.0]));
    assert!(shown_position(&host.view, host.scene(), &cube).abs_diff_eq(DVec3::new(30.0, 100.0, 0.0), 1e-6));
    assert!(host.position_of(&cube).abs_diff_eq(DVec3::NEG_Y * 30.0, 1e-6));
}

#[test]
fn a_timeline_turns_about_a_hinge_and_a_view_animates_between_poses() {
    let (mut host, [_, _, door]) = TestHost::with_three_cubes();
    let about_hinge =
        |angle: f64| at(50.0, 0.0, angle) * DAffine3::from_rotation_z(angle) * at(-50.0, 0.0, 0.0);
    let mut timeline = Timeline::default();
    for (time, angle) in [(3.0, 2.0), (1.0, 0.0)] {
        timeline.set_key(&door, time, about_hinge(angle)).unwrap();
    }
    assert!(timeline.set_key(&door, f64::NAN, DAffine3::IDENTITY).is_err() && timeline.end() == 3.0);
    for (time, angle) in [(0.0, 0.0), (1.5, 0.5), (3.0, 2.0), (9.0, 2.0)] {
        assert!(timeline.at(time).next().unwrap().1.abs_diff_eq(about_hinge(angle), 1e-9), "{time}");
    }
    host.view
        .animate_to(Appearance::default().displacing(timeline.at(3.0)), std::time::Duration::from_secs(1));
    host.send([]);
    for angle in [1.0, 2.0] {
        host.wait(0.5, 20.0);
        let expected = about_hinge(angle).transform_point3(DVec3::X * 100.0);
        assert!(shown_position(&host.view, host.scene(), &door).abs_diff_eq(expected, 1e-6));
    }
    assert!(host.draw_if_needed() && host.view.appearance() == host.view.lens().appearance());
}
