//! Random events in any order, as faulty drivers and impatient users produce them.

use std::collections::HashMap;
use std::time::Duration;

use pleach::PointerEventKind::{Click, Down, Drag, Enter, Leave, Up};
use pleach::glam::{DVec2, UVec2};
use pleach::{
    Button, Color, Event, Interaction, Key, Mover, MultiTouch, Navigation, Orbit, Pivot, Pointer, PointerId,
    Projection, Scope, SnapKind, Snapping, ViewStack, Wheel,
};

use super::TestHost;
use crate::scenes::{rounds, view_from_above};

pub(crate) fn event(random: &mut fastrand::Rng) -> Event {
    use Key::*;
    let position = match random.u8(..8) {
        0 => DVec2::new(random.f64() - 0.5, random.f64() - 0.5) * 1e4,
        _ => DVec2::new(random.f64() * 400.0, 170.0 + random.f64() * 60.0),
    };
    let pointer = match random.u8(..8) {
        0 => Pointer::pen(position, random.f64()),
        1 | 2 => Pointer::touch(random.u64(..3), position),
        _ => Pointer::mouse(position),
    };
    let button = random
        .choice([Button::Primary, Button::Primary, Button::Primary, Button::Secondary, Button::Middle])
        .unwrap();
    let key = random.choice([
        ShiftLeft,
        ControlLeft,
        AltLeft,
        KeyL,
        KeyW,
        KeyF,
        Home,
        Digit5,
        Escape,
        PageUp,
        PageDown,
        ArrowUp,
    ]);
    match random.u8(..100) {
        0..30 => Event::PointerMoved(pointer),
        30..45 => Event::PointerDown(pointer, button),
        45..70 => Event::PointerUp(pointer, button),
        70..75 => Event::KeyDown(key.unwrap()),
        75..90 => Event::KeyUp(key.unwrap()),
        90..93 => Event::Wheel(Wheel::Lines(DVec2::Y * (random.f64() - 0.5))),
        93..95 => Event::PointerLeft(pointer.id),
        95 => Event::PointerCancelled(pointer.id),
        96 => Event::FocusLost,
        97 if random.bool() => Event::RawMotion(position * 0.01),
        97 => Event::PointerLocked(random.u8(..3) == 0),
        _ => Event::Resized {
            size: UVec2::splat(random.choice([0, 1, 400, 400, 400, 400, 600]).unwrap()),
            scale_factor: 1.0,
        },
    }
}

#[test]
fn whatever_comes_nothing_sticks_and_every_enter_and_down_is_answered() {
    let mut steps = 0;
    let mut logged = 0;
    for round in rounds(150) {
        let mut random = fastrand::Rng::with_seed(round);
        let (mut host, cubes) = TestHost::with_three_cubes();
        let mut stack = ViewStack::new([400, 400]);
        host.assign_interaction(&cubes[0], Interaction::new([Enter, Leave, Down, Up, Click, Drag]));
        host.assign_interaction(&cubes[1], Interaction::new([Enter, Leave, Down, Up]));
        host.document.selection_mut().set(&cubes).unwrap();
        let mut add = |alpha: f32, left: f64| {
            let mut view = view_from_above(400, Projection::Orthographic);
            view.set_background(Color::BLACK.with_alpha(alpha)).unwrap();
            view.set_multi_touch(if random.bool() { MultiTouch::Merge } else { MultiTouch::Pinch });
            let orbit = if random.bool() { Orbit::Arcball } else { Orbit::Turntable };
            view.set_navigation(Navigation::default().with_orbit(orbit).with_pivot(Pivot::Pointer)).unwrap();
            let snapping = Snapping::default().with_targets([SnapKind::Vertex, SnapKind::Face]);
            view.augmentations_mut().add(Mover::new(Scope::ThisInstance).with_snapping(snapping));
            stack.add(view, [left, 0.0], [1.0, 1.0]).unwrap()
        };
        let views = [add(1.0, 0.0), add((round % 2) as f32, 0.6)];

        let mut open = HashMap::<_, i32>::new();
        let farewell = [PointerId::Mouse, PointerId::Pen].map(Event::PointerLeft);
        for tick in 0..=60 {
            let mut events: Vec<_> = (0..random.u8(..8)).map(|_| event(&mut random)).collect();
            events.extend(
                [Event::FocusLost, Event::PointerLocked(false)]
                    .into_iter()
                    .chain(farewell)
                    .filter(|_| tick == 60),
            );
            events.into_iter().for_each(|event| stack.push_at(event, host.now).unwrap());
            host.now += Duration::from_millis(random.u64(..30));
            for (view, event) in stack.tick(&mut host.document, host.now).unwrap() {
                let count =
                    open.entry((view, event.instance, matches!(event.kind, Enter | Leave))).or_default();
                *count += i32::from(matches!(event.kind, Enter | Down))
                    - i32::from(matches!(event.kind, Leave | Up));
                assert!((0..=1).contains(count), "{round}");
                logged += 1;
            }
            if stack.needs_frame(host.scene()) {
                assert!(
                    stack.frame(host.scene()).unwrap().draws().all(|draw| draw.to_view.is_finite()),
                    "{round}"
                );
            }
        }
        for _ in 0..3 {
            host.now += Duration::from_millis(200);
            assert_eq!(stack.tick(&mut host.document, host.now).unwrap(), [], "{round}");
            drop(stack.frame(host.scene()));
        }
        assert!(open.values().all(|&count| count == 0) && !host.document.has_gesture(), "{round}");
        assert!(!stack.needs_frame(host.scene()) && !stack.needs_tick(host.scene()), "{round}");
        for view in views.map(|id| stack.get(id).unwrap()) {
            let input = view.input();
            assert!(input.pointer().is_none() && view.band().is_none(), "{round}");
            assert_eq!(
                [input.keys().held().len(), input.buttons().held().len(), input.actions().held().len()],
                [0; 3]
            );
        }
        steps += host.document.undo_steps().len() - 2;
    }
    assert!(steps > 10 && logged > 1000, "{steps} {logged}");
}
