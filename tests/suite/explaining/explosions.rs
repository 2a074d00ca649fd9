use pleach::glam::{DAffine3, DVec2, DVec3};
use pleach::{
    Appearance, Augmentation, Button, ClashCheck, ClashOptions, Document, Event, ExplodeMove, ExplodeStep,
    ExplodeTool, Explosion, Instance, Key, Scene, Trails, View, explode, primitives,
};

use super::{shown_position, stand};
use crate::analysis::{assembly, real_model};
use crate::interaction::{TestHost, down, drag, to};
use crate::scenes::{at, billion, cube, grid, parts_of, rounds};

fn exploded_view(scene: &Scene) -> (View, Explosion) {
    let (mut view, explosion) = (View::new([100, 100]), explode(scene, scene.root_instance()).unwrap());
    view.set_appearance(Appearance::default().exploded(&explosion, 1.0));
    (view, explosion)
}

#[track_caller]
fn assert_parts_are_apart(scene: &Scene) {
    let shown = exploded_view(scene).0.lens().shown(scene);
    let options = ClashOptions::default().with_clearance(0.01);
    let report = ClashCheck::among(&shown, [scene.root_instance()], &options).unwrap().run().unwrap();
    assert_eq!(report.clashes().len(), 0);
}

fn move_of<'a>(explosion: &'a Explosion, item: &Instance) -> Option<(usize, &'a ExplodeMove)> {
    explosion
        .steps()
        .iter()
        .enumerate()
        .find_map(|(step, own)| Some((step, own.moves.iter().find(|own| own.instance == *item)?)))
}

#[test]
fn a_bolt_leaves_head_first_along_its_own_axis_and_rides_on_its_cover() {
    let profile =
        [[0.0, -20.0], [3.0, -20.0], [3.0, 0.0], [6.0, 0.0], [6.0, 4.0], [0.0, 4.0]].map(DVec2::from);
    let tilt = DAffine3::from_rotation_y(0.3);
    let scene = assembly([
        (primitives::cuboid(DVec3::new(100.0, 100.0, 30.0)).unwrap(), at(0.0, 0.0, -20.0)),
        (primitives::cuboid(DVec3::new(80.0, 80.0, 5.0)).unwrap(), at(0.0, 0.0, -2.5)),
        (primitives::revolve(&profile, 32).unwrap(), at(20.0, 0.0, 2.0) * tilt),
    ]);
    let [block, cover, bolt] = &parts_of(&scene)[..] else { panic!() };
    let (_, explosion) = exploded_view(&scene);
    let [(bolt_step, of_bolt), (cover_step, of_cover)] =
        [bolt, cover].map(|part| move_of(&explosion, part).unwrap());
    assert!(move_of(&explosion, block).is_none() && bolt_step < cover_step);
    assert!(
        of_bolt.translation.normalize().abs_diff_eq(tilt.z_axis, 1e-4)
            && of_cover.translation.normalize().abs_diff_eq(DVec3::Z, 1e-9),
        "{explosion:?}"
    );
    assert_eq!(of_cover.riders, std::slice::from_ref(bolt));
}

#[test]
fn subassemblies_part_before_their_parts_and_no_part_ends_inside_another() {
    let car = pleach::sample::car();
    let (_, explosion) = exploded_view(&car);
    let depth_of = |step: &ExplodeStep| step.moves[0].instance.links().len();
    assert!(explosion.steps().is_sorted_by_key(depth_of) && explosion.steps().len() >= 3);
    assert_parts_are_apart(&car);
    assert_parts_are_apart(&stand());
    assert_parts_are_apart(&grid(500).0);
    for seed in rounds(10) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut random = || rng.f64() * 20.0 + 1.0;
        let mut part =
            |_| (cube(random()), at(random(), random(), random()) * DAffine3::from_rotation_x(random()));
        assert_parts_are_apart(&assembly((0..8).map(&mut part)));
    }
    assert!(
        exploded_view(&grid(1).0).1.steps().is_empty() && exploded_view(&Scene::new()).1.steps().is_empty()
    );
    let huge = billion();
    assert!(explode(&huge, huge.root_instance()).is_err());
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn real_assemblies_come_apart_and_keep_their_sharing() {
    assert_parts_are_apart(&real_model("low_cost_robot_arm.step"));
    let document = Document::new(real_model("as1-oc-214.stp"));
    let (scene, revision) = (document.scene(), document.scene().revision());
    assert_parts_are_apart(scene);
    let (view, _) = exploded_view(scene);
    let bolts = Vec::from_iter(
        parts_of(scene).into_iter().filter(|part| scene.node(part.node()).unwrap().name() == "bolt"),
    );
    for bolt in &bolts {
        let bracket = bolt.parent().unwrap().parent().unwrap();
        let [own, of_bracket] =
            [bolt, bracket].map(|each| view.lens().displacement(scene, each).unwrap().translation);
        assert!(
            (own - of_bracket).normalize().abs_diff_eq(DVec3::Z, 1e-6)
                && of_bracket.normalize().abs_diff_eq(DVec3::Z, 1e-6)
        );
    }
    assert_eq!((bolts.len(), scene.instance_count(bolts[0].parent().unwrap().node())), (6, Ok(6)));
    assert!(scene.revision() == revision && document.undo_steps().len() == 0);
}

fn two_steps(cubes: &[Instance; 3]) -> Explosion {
    let step = |cube: &Instance, y: f64| ExplodeStep::new([ExplodeMove::new(cube.clone(), DVec3::Y * y)]);
    Explosion::new([step(&cubes[0], 100.0), step(&cubes[2], -80.0)])
}

#[test]
fn steps_are_scrubbed_and_played_in_turn_with_dashed_trails() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    let explosion = two_steps(&cubes);
    let heights = |host: &TestHost| {
        cubes.each_ref().map(|cube| shown_position(&host.view, host.scene(), cube).y.round())
    };
    let trails = host.add(Trails::default());
    for (amount, expected) in [(0.25, [50.0, 0.0, 0.0]), (0.75, [100.0, 0.0, -40.0]), (0.0, [0.0; 3])] {
        host.view.set_appearance(Appearance::default().exploded(&explosion, amount));
        assert_eq!(heights(&host), expected);
    }
    host.view.animate_to(Appearance::default().exploded(&explosion, 1.0), std::time::Duration::from_secs(2));
    host.send([]);
    host.wait(1.0, 20.0);
    assert_eq!(heights(&host), [100.0, 0.0, 0.0]);
    host.draw_if_needed();
    let (_, part) = host.get(trails).segments()[0].scene.nodes().find(|(_, node)| node.is_part()).unwrap();
    let ends = Vec::from_iter(part.bodies()[0].mesh().unwrap().corners());
    assert!(
        ends.len() > 10
            && ends[0] == DVec3::X * -100.0
            && ends[ends.len() - 1] == DVec3::new(-100.0, 100.0, 0.0)
    );
    host.view.set_appearance(Appearance::default().exploded(&explosion, 1.5));
    assert!(host.view.frame(host.document.scene()).unwrap_err().to_string().contains("from 0 to 1"));
}

#[test]
fn a_drag_edits_the_step_that_moves_the_item_and_not_the_document() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    host.view.set_appearance(Appearance::default().exploded(&two_steps(&cubes), 1.0));
    host.add(ExplodeTool::default());
    let translations = |host: &TestHost| {
        let steps = host.view.appearance().explosion().unwrap().0.steps().iter();
        Vec::from_iter(steps.map(|step| {
            Vec::from_iter(step.moves.iter().map(|own| own.translation.truncate().round().to_array()))
        }))
    };
    host.document.selection_mut().set([&cubes[0]]).unwrap();
    host.send(drag(Button::Primary, [170.0, 100.0], [190.0, 100.0]));
    host.document.selection_mut().set([&cubes[1]]).unwrap();
    host.send(drag(Button::Primary, [200.0, 130.0], [200.0, 100.0]));
    let expected = vec![vec![[20.0, 100.0]], vec![[0.0, -80.0], [0.0, 30.0]]];
    assert_eq!(translations(&host), expected);
    host.send([down([270.0, 170.0]), to([300.0, 170.0])]);
    assert_ne!(translations(&host), expected);
    host.send([Event::KeyDown(Key::Escape)]);
    assert!(translations(&host) == expected && host.document.undo_steps().len() == 0);
}

#[test]
fn a_stack_parts_along_itself() {
    let plate = primitives::cuboid(DVec3::new(50.0, 50.0, 2.0)).unwrap();
    let scene = assembly((0..9).map(|level| (plate.clone(), at(0.0, 0.0, f64::from(level) * 2.0))));
    let (view, _) = exploded_view(&scene);
    let places = Vec::from_iter(parts_of(&scene).iter().map(|part| shown_position(&view, &scene, part)));
    assert!(
        places.array_windows().all(|[a, b]| a.truncate() == b.truncate() && b.z - a.z > 4.0),
        "{places:?}"
    );
}
