use std::time::Duration;

use pleach::glam::{DVec2, DVec3};
use pleach::{
    Augmentation, AugmentationError, Button, Color, Context, Event, FixedStep, Key, Material, Projection,
    RendererOptions, Response, Scope, Signal, Space, ViewError, Wheel,
};

use super::{TestHost, click, drag, to};
use crate::scenes::{at, cube, scene_of};

#[test]
fn many_edits_make_one_frame_and_an_idle_view_makes_none() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    host.send([to([5.0, 5.0])]);
    assert!(host.draw_if_needed() && !host.draw_if_needed() && !host.view.needs_tick(host.scene()));
    host.send([to([9.0, 9.0]), Event::KeyDown(Key::KeyZ), Event::KeyUp(Key::KeyZ)]);
    host.send(click([9.0, 9.0]));
    host.wait(1.0, 60.0);
    host.view.set_background(host.view.background()).unwrap();
    assert!(!host.draw_if_needed());

    let changes: [&dyn Fn(&mut TestHost); 7] = [
        &|host| {
            host.document
                .transaction("", |edit| {
                    edit.transform(&cubes, at(0.1, 0.0, 0.0), Space::World, Scope::AllUses)
                })
                .unwrap()
        },
        &|host| _ = host.document.undo(),
        &|host| host.document.selection_mut().add(&cubes[..1]).unwrap(),
        &|host| host.document.selection_mut().clear(),
        &|host| host.view.set_background(Color::WHITE).unwrap(),
        &|host| _ = host.send([Event::Wheel(Wheel::Lines(DVec2::Y * 0.01))]),
        &|host| _ = host.send([to([200.0, 200.0])]),
    ];
    for (index, change) in changes.iter().enumerate() {
        (0..20).for_each(|_| change(&mut host));
        assert!(host.draw_if_needed() && !host.draw_if_needed(), "{index}");
    }
    host.view.set_continuous(true);
    assert!(host.draw_if_needed() && host.draw_if_needed() && host.view.needs_tick(host.scene()));
    host.view.set_size([0, 0]);
    assert!(!host.draw_if_needed());
}

#[test]
fn half_a_second_of_a_held_key_moves_equally_far_at_any_frame_rate() {
    let flown = |keys: &[Key], rate: f64| {
        let (mut host, _) = TestHost::with_three_cubes();
        host.view.set_camera(host.view.camera().with_projection(Projection::Perspective));
        let start = host.view.camera();
        // The time before the press, however long, does not count.
        host.send([]);
        host.now += Duration::from_secs(60);
        host.send(keys.iter().copied().map(Event::KeyDown));
        host.wait(0.49, rate);
        host.now += Duration::from_millis(10);
        keys.iter().for_each(|&key| host.view.push_at(Event::KeyUp(key), host.now).unwrap());
        host.wait(0.3, rate);
        assert!(host.draw_if_needed() && !host.draw_if_needed());
        (host.view.camera().eye() - start.eye()) / start.distance()
    };
    for rate in [30.0, 144.0] {
        assert!(flown(&[Key::KeyW], rate).abs_diff_eq(DVec3::NEG_Z * 0.5, 1e-9), "{rate}");
    }
    let curve =
        [30.0, 144.0].map(|rate| flown(&[Key::KeyD, Key::ArrowDown, Key::ArrowLeft, Key::Equal], rate));
    assert!(curve[0].length() > 0.3 && curve[0].abs_diff_eq(curve[1], 1e-4), "{curve:?}");
}

#[test]
fn a_stall_counts_as_a_quarter_of_a_second() {
    let (mut host, _) = TestHost::with_three_cubes();
    host.send([Event::KeyDown(Key::KeyD)]);
    for step in 0..30 {
        host.view.push_at(to([f64::from(step), 0.0]), host.now + Duration::from_millis(100) * step).unwrap();
    }
    host.wait(10.0, 0.1);
    assert!((host.view.camera().target().x / host.view.camera().distance() - 0.25).abs() < 1e-9);

    let mut clock = FixedStep::new(Duration::from_millis(20)).unwrap();
    assert_eq!([7, 7, 7, 60_000].map(|millis| clock.advance(Duration::from_millis(millis))), [0, 0, 1, 12]);
    assert!((clock.interpolation() - 0.55).abs() < 1e-12 && FixedStep::new(Duration::ZERO).is_err());
}

#[test]
fn a_frame_is_drawn_on_another_thread_and_its_latency_is_from_the_input_that_caused_it() {
    let (mut host, _) = TestHost::with_three_cubes();
    host.draw_if_needed();
    host.send([to([5.0, 5.0])]);
    host.now += Duration::from_millis(100);
    let clicked = host.now;
    host.send(click([100.0, 200.0]));
    host.wait(0.016, 120.0);
    let frame = host.view.frame(host.document.scene()).unwrap();
    let drawing = std::thread::spawn(move || {
        (
            pleach::headless_renderer(&RendererOptions::default()).unwrap().draw(&frame).unwrap().instances,
            frame,
        )
    });
    let (instances, frame) = drawing.join().unwrap();
    assert_eq!((instances, host.view.input_latency()), (3, None));
    host.view.note_shown(&frame, clicked + Duration::from_millis(21));
    let later = host.view.frame(host.document.scene()).unwrap();
    host.view.note_shown(&later, clicked + Duration::from_secs(9));
    assert_eq!(host.view.input_latency(), Some(Duration::from_millis(21)));
}

#[test]
fn a_hundred_moves_over_a_hundred_thousand_instances_cost_one_pick() {
    let places =
        (0..100_000).map(|index| at(f64::from(index % 316 - 158), f64::from(index / 316 - 158), 0.0));
    let mut host = TestHost::new(scene_of(cube(1.0), Material::default(), places));
    host.view.set_camera(host.view.camera().with_height(316.0 * 40.0).unwrap());
    host.send((0..100).map(|step| to([196.0 + f64::from(step) * 0.08, 200.1])));
    assert_eq!((host.view.pick_count(), host.view.input().pointer_samples().len()), (1, 100));
    assert!(host.view.hover(host.scene()).is_some());
    host.wait(1.0, 60.0);
    assert_eq!(host.view.pick_count(), 1);
    host.send([Event::Wheel(Wheel::Pixels(DVec2::Y)); 50]);
    assert_eq!(host.view.pick_count(), 2);
}

/// Claims the secondary button and W, and fails on X.
#[derive(Default)]
struct Tool(Vec<&'static str>);

impl Augmentation for Tool {
    fn handle(&mut self, signal: &Signal, _: &mut Context<'_>) -> Result<Response, AugmentationError> {
        let (name, response) = match signal {
            Signal::Press(press) if press.source == Key::KeyX.into() => return Err("on purpose".into()),
            Signal::Press(press) if [Button::Secondary.into(), Key::KeyW.into()].contains(&press.source) => {
                ("press", Response::Claim)
            }
            Signal::Release(_) => ("release", Response::Claim),
            Signal::Cancel => ("cancel", Response::Claim),
            _ => return Ok(Response::Pass),
        };
        self.0.push(name);
        Ok(response)
    }
}

#[test]
fn an_augmentation_claims_input_before_navigation_and_its_errors_lose_no_event() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    let [below, above] = [(); 2].map(|()| host.view.augmentations_mut().add(Tool::default()));
    let camera = host.view.camera();
    host.send(drag(Button::Secondary, [9.0, 9.0], [900.0, 9.0]));
    host.send([Event::KeyDown(Key::KeyW)]);
    host.wait(0.2, 60.0);
    assert_eq!(host.view.camera(), camera);
    let heard =
        |host: &TestHost| [below, above].map(|id| host.view.augmentations().get(id).unwrap().0.clone());
    assert_eq!(heard(&host), [vec!["cancel"], vec!["press", "release", "press"]]);

    host.assign_interaction(&cubes[0], pleach::Interaction::new([pleach::PointerEventKind::Click]));
    [Event::KeyDown(Key::KeyX)]
        .into_iter()
        .chain(click([100.0, 200.0]))
        .for_each(|event| host.view.push(event).unwrap());
    assert!(matches!(host.view.tick(&mut host.document, host.now), Err(ViewError::Augmentation { .. })));
    assert_eq!((host.selected(), heard(&host)[1][3]), (cubes[..1].to_vec(), "cancel"));
    assert!(host.view.needs_tick(host.scene()) && host.send([]).len() == 1);
}

#[test]
fn an_augmentation_can_ask_for_frames_until_its_animation_is_over() {
    struct Fade(u32);

    impl Augmentation for Fade {
        fn update(&mut self, _: &pleach::Update<'_>) -> Result<(), AugmentationError> {
            self.0 -= 1;
            Ok(())
        }

        fn needs_frame(&self) -> bool {
            self.0 > 0
        }
    }

    let (mut host, _) = TestHost::with_three_cubes();
    host.view.augmentations_mut().add(Fade(3));
    assert_eq!([(); 4].map(|()| host.draw_if_needed()), [true, true, true, false]);
}
