use pleach::PointerEventKind::{Click, Enter, Leave};
use pleach::glam::UVec2;
use pleach::{
    Button, Color, Event, Interaction, Key, PointerEventKind, Projection, Scope, Space, ViewId, ViewStack,
};

use super::{TestHost, click, drag, to};
use crate::scenes::{at, view_from_above};

/// Adds a view with one unit to a pixel, in a window that is 400 high.
fn add(stack: &mut ViewStack, background: Color, [left, right]: [f64; 2]) -> ViewId {
    let mut view = view_from_above(400, Projection::Orthographic);
    view.set_background(background).unwrap();
    stack.add(view, [left, 0.0], [right, 1.0]).unwrap()
}

fn send(
    stack: &mut ViewStack,
    host: &mut TestHost,
    events: impl IntoIterator<Item = Event>,
) -> Vec<(ViewId, PointerEventKind)> {
    events.into_iter().for_each(|event| stack.push_at(event, host.now).unwrap());
    stack
        .tick(&mut host.document, host.now)
        .unwrap()
        .into_iter()
        .map(|(id, event)| (id, event.kind))
        .collect()
}

#[test]
fn views_side_by_side_share_the_scene_and_keep_their_own_drags_and_keys() {
    let (mut host, [a, b, c]) = TestHost::with_three_cubes();
    let mut stack = ViewStack::new([800, 400]);
    let [left, right] = [[0.0, 0.5], [0.5, 1.0]].map(|span| add(&mut stack, Color::BLACK, span));
    host.assign_interaction(&b, Interaction::new([Enter, Leave, Click]));
    let resized = Event::Resized { size: UVec2::new(1200, 600), scale_factor: 1.5 };
    let events = send(
        &mut stack,
        &mut host,
        [resized].into_iter().chain(click([600.0, 200.0])).chain(click([200.0, 200.0])),
    );
    assert_eq!(events, [(right, Enter), (right, Click), (right, Leave), (left, Enter), (left, Click)]);

    // Shift is pressed over the one view, and counts in the other.
    let shifted = [
        click([100.0, 200.0]),
        [Event::KeyDown(Key::ShiftLeft); 2],
        click([700.0, 200.0]),
        [Event::KeyUp(Key::ShiftLeft); 2],
    ];
    send(&mut stack, &mut host, shifted.concat());
    assert_eq!(host.selected(), [a, c]);

    let start = host.view.camera();
    send(&mut stack, &mut host, drag(Button::Secondary, [390.0, 9.0], [500.0, 9.0]));
    assert!(stack.get(left).unwrap().camera() != start && stack.get(right).unwrap().camera() == start);
    send(&mut stack, &mut host, [Event::KeyDown(Key::Digit5)]);
    assert_eq!(
        [left, right].map(|id| stack.get(id).unwrap().camera().projection()),
        [Projection::Orthographic, Projection::Perspective]
    );
    assert!(stack.activate(right));
    send(&mut stack, &mut host, [Event::KeyUp(Key::Digit5), Event::KeyDown(Key::Digit5)]);
    assert_eq!(stack.get(right).unwrap().camera().projection(), Projection::Orthographic);
    assert_eq!(stack.frame(host.scene()).unwrap().size, UVec2::new(1200, 600));
    // The shadows come once the views have rested.
    assert!(!stack.needs_frame(host.scene()) && stack.needs_tick(host.scene()));
    stack.tick(&mut host.document, std::time::Instant::now() + std::time::Duration::from_secs(3600)).unwrap();
    stack.frame(host.scene()).unwrap();
    assert!(!stack.needs_frame(host.scene()) && !stack.needs_tick(host.scene()));
}

#[test]
fn the_last_drawn_view_is_asked_first_and_only_a_transparent_one_lets_a_miss_through() {
    let (mut host, [a, b, _]) = TestHost::with_three_cubes();
    let mut stack = ViewStack::new([400, 400]);
    let below = add(&mut stack, Color::BLACK, [0.0, 1.0]);
    let above = add(&mut stack, Color::BLACK.with_alpha(0.0), [0.0, 1.0]);
    let camera = stack.get(above).unwrap().camera().with_height(1600.0).unwrap();
    stack.get_mut(above).unwrap().set_camera(camera);
    [&a, &b].into_iter().for_each(|cube| host.assign_interaction(cube, Interaction::new([Enter, Leave])));

    assert_eq!(
        send(&mut stack, &mut host, (0..100).map(|x| to([101.0 + f64::from(x), 200.0]))),
        [(above, Enter)]
    );
    assert_eq!([below, above].map(|id| stack.get(id).unwrap().pick_count()), [0, 1]);
    assert_eq!(send(&mut stack, &mut host, click([100.0, 200.0])), [(above, Leave), (below, Enter)]);
    assert_eq!(host.selected(), std::slice::from_ref(&a));

    // Under a still pointer, something comes into the upper view.
    host.document
        .transaction("Move", |edit| edit.transform([&b], at(-400.0, 0.0, 0.0), Space::World, Scope::AllUses))
        .unwrap();
    assert_eq!(send(&mut stack, &mut host, []), [(below, Leave), (above, Enter)]);
    host.document.undo();
    stack.get_mut(above).unwrap().set_background(Color::BLACK).unwrap();
    assert_eq!(
        (send(&mut stack, &mut host, click([100.0, 200.0])), host.selected()),
        (vec![(above, Leave)], vec![])
    );
}

#[test]
fn a_held_key_and_a_lock_stay_with_their_view_and_the_lasso_key_follows_the_pointer() {
    let (mut host, _) = TestHost::with_three_cubes();
    let mut stack = ViewStack::new([800, 400]);
    let ids = [[0.0, 0.5], [0.5, 1.0]].map(|span| add(&mut stack, Color::BLACK, span));
    let keys = [Key::KeyD, Key::KeyL].map(Event::KeyDown);
    send(&mut stack, &mut host, [&[to([9.0; 2])][..], &keys, &[to([500.0, 9.0]), keys[0]]].concat());
    let held = ids.map(|id| stack.get(id).unwrap().input().keys().held().copied().collect::<Vec<_>>());
    assert_eq!(held, [vec![Key::KeyD, Key::KeyL], vec![Key::KeyL]]);

    send(
        &mut stack,
        &mut host,
        [to([9.0; 2]), Event::PointerLocked(true), to([500.0, 9.0]), Event::RawMotion([0.0, -9.0].into())],
    );
    assert_eq!(ids.map(|id| stack.get(id).unwrap().camera() == host.view.camera()), [false, true]);
}

#[test]
fn a_still_pointer_notices_views_that_move_and_parts_that_come_and_a_removed_view_lets_go() {
    let (mut host, [a, b, _]) = TestHost::with_three_cubes();
    let mut stack = ViewStack::new([800, 400]);
    let id = add(&mut stack, Color::BLACK.with_alpha(0.0), [0.0, 0.5]);
    host.assign_interaction(&a, Interaction::new([Enter]));
    send(&mut stack, &mut host, [to([200.0, 100.0])]);
    host.document
        .transaction("Up", |edit| edit.transform([&a, &b], at(0.0, 100.0, 0.0), Space::World, Scope::AllUses))
        .unwrap();
    assert!(stack.needs_tick(host.scene()) && send(&mut stack, &mut host, []).is_empty());
    assert!(stack.place(id, [0.125, 0.0], [0.625, 1.0]).unwrap() && stack.needs_tick(host.scene()));
    assert_eq!(send(&mut stack, &mut host, []), [(id, Enter)]);

    let other = add(&mut stack, Color::BLACK, [0.0, 1.0]);
    assert!(stack.raise(id) && stack.iter().map(|(id, _)| id).eq([other, id]));
    stack.get_mut(id).unwrap().augmentations_mut().add(pleach::Mover::new(Scope::AllUses));
    send(
        &mut stack,
        &mut host,
        click([200.0, 100.0]).into_iter().chain([super::down([200.0, 100.0]), to([9.0; 2])]),
    );
    assert!(host.document.has_gesture());
    let _kept = stack.remove(id, &mut host.document).unwrap();
    assert!(!host.document.has_gesture());
}

#[test]
fn a_frame_that_fails_is_not_asked_for_again() {
    let scene = pleach::sample::car();
    let mut stack = ViewStack::new([800, 400]);
    let plane = pleach::Plane::new(Default::default(), pleach::glam::DVec3::X).unwrap();
    for shares in [[0.0, 0.5], [0.5, 1.0]] {
        let id = add(&mut stack, Color::BLACK, shares);
        // One more clip plane than a view may have.
        (0..7).for_each(|_| {
            _ = stack.get_mut(id).unwrap().augmentations_mut().add(pleach::Section::new(plane))
        });
    }
    assert!(stack.frame(&scene).is_err());
    assert!(!stack.needs_frame(&scene));
}
