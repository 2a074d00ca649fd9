use pleach::glam::{DVec2, UVec2};
use pleach::{
    Binding, Bindings, Button, Event, Key, Modifiers, MultiTouch, Pointer, PointerId, Source, Wheel, actions,
};

use super::{TestHost, click, down, drag, finger_down, finger_to, finger_up, to, up};

#[test]
fn keys_are_pressed_held_and_released_without_repeats_until_the_focus_goes() {
    use Key::{KeyJ, KeyK, ShiftRight};
    let (mut host, _) = TestHost::with_three_cubes();
    let lists = |host: &TestHost| -> [Vec<Key>; 3] {
        let keys = host.view.input().keys();
        [
            keys.pressed().copied().collect(),
            keys.held().copied().collect(),
            keys.released().copied().collect(),
        ]
    };
    host.send([
        Event::KeyDown(ShiftRight),
        Event::KeyDown(KeyK),
        Event::KeyDown(KeyJ),
        Event::KeyUp(KeyJ),
        Event::KeyUp(Key::F1),
    ]);
    assert_eq!(lists(&host), [vec![ShiftRight, KeyK, KeyJ], vec![ShiftRight, KeyK], vec![KeyJ]]);
    let keys = host.view.input().keys();
    assert!(
        keys.was_pressed(&KeyJ) && keys.was_released(&KeyJ) && !keys.is_held(&KeyJ) && keys.is_held(&KeyK)
    );
    assert_eq!(host.view.input().modifiers(), Modifiers::SHIFT);

    host.send([Event::KeyDown(KeyK), Event::KeyDown(ShiftRight), down([1.0, 1.0]), Event::Axis(0, 0.5)]);
    assert_eq!(lists(&host), [vec![], vec![ShiftRight, KeyK], vec![]]);
    host.send([Event::FocusLost]);
    assert_eq!(lists(&host), [vec![], vec![], vec![ShiftRight, KeyK]]);
    assert!(
        host.view.input().buttons().was_released(&Button::Primary)
            && host.view.input().actions().held().len() == 0
    );
    assert_eq!((Key::from_code(KeyJ.code()), Key::from_code("j")), (Some(KeyJ), None));
}

#[test]
fn an_action_has_several_bindings_and_an_analog_value() {
    let (mut host, _) = TestHost::with_three_cubes();
    let bindings = host.view.bindings_mut();
    bindings.bind("app:feed", Key::KeyJ);
    bindings.bind("app:feed", Binding::new(Source::Axis(2)).with_scale(-2.0));
    bindings.bind("app:feed", Binding::new(Source::Wheel).with_modifiers(Modifiers::ALT));
    let state = |host: &TestHost| {
        let input = host.view.input();
        let name = "app:feed";
        (
            input.actions().was_pressed(name),
            input.actions().is_held(name),
            input.actions().was_released(name),
            input.value(name),
        )
    };
    host.send([Event::KeyDown(Key::KeyJ), Event::Axis(2, 0.125)]);
    assert_eq!(state(&host), (true, true, false, 0.75));
    host.send([Event::KeyUp(Key::KeyJ), Event::Axis(2, 0.25)]);
    assert_eq!(state(&host), (false, true, false, -0.5));
    host.send([Event::Axis(2, 0.0)]);
    assert_eq!(state(&host), (false, false, true, 0.0));
    host.holding(
        Key::AltLeft,
        [Event::Wheel(Wheel::Lines(DVec2::Y)), Event::Wheel(Wheel::Pixels(DVec2::splat(20.0)))],
    );
    assert_eq!((state(&host), host.view.input().wheel()), ((true, false, true, 1.5), DVec2::new(0.5, 1.5)));

    let stored = serde_json::to_string(host.view.bindings()).unwrap();
    assert_eq!(&serde_json::from_str::<Bindings>(&stored).unwrap(), host.view.bindings());
    host.view.bindings_mut().unbind("app:feed");
    host.send([Event::KeyDown(Key::KeyJ)]);
    assert_eq!(state(&host), (false, false, false, 0.0));
}

#[test]
fn modifiers_choose_among_bindings() {
    let started = |modifier, key| {
        let (mut host, _) = TestHost::with_three_cubes();
        host.send([Event::KeyDown(modifier), Event::KeyDown(key), Event::KeyUp(modifier)]);
        host.view.input().actions().held().map(ToString::to_string).collect::<Vec<_>>()
    };
    assert_eq!(started(Key::ShiftLeft, Key::KeyS), [actions::FLY_FORWARD]);
    assert_eq!(started(Key::ControlLeft, Key::KeyS), [""; 0]);
    assert_eq!(started(Key::ShiftLeft, Key::ArrowUp), [actions::PAN_UP]);
}

#[test]
fn the_same_logical_click_and_box_hit_the_same_parts_while_the_scale_changes() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    for scale_factor in [1.0, 1.25, 1.5, 2.0, 1.0] {
        let size = UVec2::splat((400.0 * scale_factor) as u32);
        host.send([Event::Resized { size, scale_factor }].into_iter().chain(click([319.5, 219.5])));
        assert_eq!(host.selected(), cubes[2..]);
        host.send(click([320.5, 200.0]));
        assert_eq!(host.selected(), []);
        host.send(drag(Button::Primary, [120.5, 100.0], [279.5, 180.5]));
        assert_eq!(host.selected(), cubes[1..2]);
        assert_eq!(host.view.frame(host.document.scene()).unwrap().size, size);
    }
}

#[test]
fn a_held_pointer_is_captured_and_others_are_ignored() {
    let (mut host, _) = TestHost::with_three_cubes();
    let pen = |position: [f64; 2], pressure| Pointer::pen(position, pressure);
    host.send([
        Event::PointerDown(pen([10.0, 10.0], 0.25), Button::Primary),
        finger_down(1, [90.0; 2]),
        to([50.0; 2]),
    ]);
    host.send([
        Event::PointerMoved(pen([-70.0, 30.0], 0.5)),
        Event::PointerLeft(PointerId::Pen),
        finger_up(1, [90.0; 2]),
    ]);
    assert_eq!(host.view.input().pointer(), Some(pen([-70.0, 30.0], 0.5)));
    assert_eq!((host.view.input().value(actions::SELECT), host.view.band().is_some()), (0.5, true));
    host.send([Event::PointerUp(pen([-70.0, 30.0], 0.0), Button::Primary)]);
    assert_eq!((host.view.input().pointer(), host.view.band()), (None, None));

    // A pointer that has come back before its release is still inside after it.
    host.send([
        down([10.0; 2]),
        to([-9.0; 2]),
        Event::PointerLeft(PointerId::Mouse),
        to([20.0; 2]),
        up([20.0; 2]),
    ]);
    assert_eq!(host.view.input().pointer(), Some(Pointer::mouse([20.0; 2])));
}

#[test]
fn merged_fingers_are_one_pointer_that_never_jumps() {
    let (mut host, _) = TestHost::with_three_cubes();
    host.view.set_multi_touch(MultiTouch::Merge);
    let mut after = |events: &[Event]| {
        host.send(events.iter().copied());
        host.view
            .input()
            .pointer()
            .map(|pointer| (pointer.position.x, host.view.input().buttons().is_held(&Button::Primary)))
    };
    assert_eq!(after(&[finger_down(1, [100.0, 0.0]), finger_down(2, [200.0, 0.0])]), Some((100.0, true)));
    assert_eq!(after(&[finger_to(2, [240.0, 0.0])]), Some((120.0, true)));
    assert_eq!(after(&[finger_up(1, [100.0, 0.0]), finger_to(2, [250.0, 0.0])]), Some((130.0, true)));
    assert_eq!(after(&[finger_up(2, [250.0, 0.0])]), None);
}

#[test]
fn numbers_that_are_not_finite_are_refused_at_the_door() {
    let (mut host, _) = TestHost::with_three_cubes();
    for event in [
        to([f64::NAN, 0.0]),
        Event::PointerMoved(Pointer::pen([0.0; 2], f64::NAN)),
        Event::RawMotion(DVec2::INFINITY),
        Event::Wheel(Wheel::Pixels(DVec2::NAN)),
        Event::Axis(0, 2.0),
        Event::Resized { size: UVec2::ONE, scale_factor: 0.0 },
    ] {
        assert!(host.view.push(event).unwrap_err().to_string().contains(" must be "), "{event:?}");
    }
}

#[test]
fn locking_the_pointer_lets_go_of_fingers() {
    let (mut host, [a, ..]) = TestHost::with_three_cubes();
    host.send([
        finger_down(1, [9.0; 2]),
        Event::PointerLocked(true),
        finger_up(1, [9.0; 2]),
        Event::PointerLocked(false),
    ]);
    host.send(click([100.0, 200.0]));
    assert_eq!(host.selected(), [a]);
}
