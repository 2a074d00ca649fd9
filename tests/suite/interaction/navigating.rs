use std::f64::consts::FRAC_PI_2;

use pleach::Button::{Middle, Primary, Secondary};
use pleach::glam::{DVec2, DVec3};
use pleach::{
    Bindings, Event, Key, Navigation, Orbit, Pivot, Projection, Scene, StandardView, UpAxis, Wheel,
};

use super::{TestHost, drag, finger_down, finger_to, finger_up, to};
use crate::scenes::{PROJECTIONS, at, cube, place};

/// A cube of side 40 that is off the middle and nearer than the target, seen from the front.
fn new_host(up_axis: UpAxis, projection: Projection) -> TestHost {
    let mut scene = Scene::new().with_up_axis(up_axis);
    place(
        &mut scene,
        cube(40.0),
        pleach::glam::DAffine3::from_translation(DVec3::X * 60.0 + up_axis.front() * 200.0),
    );
    let mut host = TestHost::new(scene);
    host.view.set_camera(host.view.camera().with_projection(projection));
    host.view.look_from(StandardView::Front, up_axis);
    host
}

/// A point on the cube's front, where z is up.
const ON_THE_CUBE: [f64; 3] = [65.0, -220.0, 10.0];

fn axes(host: &TestHost) -> [DVec3; 3] {
    DVec3::AXES.map(|axis| host.view.camera().rotation() * axis)
}

fn wheel(lines: f64) -> Event {
    Event::Wheel(Wheel::Lines(DVec2::Y * lines))
}

#[test]
fn a_drag_of_ninety_pixels_orbits_thirty_six_degrees_without_roll_and_stops_exactly_on_top() {
    for up_axis in [UpAxis::Y, UpAxis::Z] {
        for (bindings, button) in [(Bindings::blender(), Middle), (Bindings::two_buttons(), Secondary)] {
            let mut host = new_host(up_axis, Projection::Perspective);
            *host.view.bindings_mut() = bindings;
            host.send(drag(button, [100.0, 100.0], [190.0, 100.0]));
            let (sine, cosine) = 36f64.to_radians().sin_cos();
            assert!(axes(&host)[2].abs_diff_eq(up_axis.front() * cosine - DVec3::X * sine, 1e-12));
            assert_eq!(host.view.camera().target(), DVec3::ZERO);

            for (height, toward_eye) in [(900.0, up_axis.up()), (-900.0, -up_axis.up())] {
                let right = axes(&host)[0];
                host.send(drag(button, [100.0, 100.0], [100.0, height]));
                assert!(
                    axes(&host)[2].abs_diff_eq(toward_eye, 1e-15) && axes(&host)[0].abs_diff_eq(right, 1e-12)
                );
            }
            host.send(drag(button, [0.0, 0.0], [333.0, 170.0]));
            assert!(axes(&host)[0].dot(up_axis.up()).abs() < 1e-15 && axes(&host)[1].dot(up_axis.up()) > 0.0);
        }
    }
}

#[test]
fn orbiting_about_the_pointer_panning_and_zooming_keep_the_grabbed_point_under_it() {
    for projection in PROJECTIONS {
        let mut host = new_host(UpAxis::Z, projection);
        host.view.set_navigation(Navigation::default().with_pivot(Pivot::Pointer)).unwrap();
        let pixel = host.pixel_of(ON_THE_CUBE);
        let shift = DVec2::new(-70.0, 45.0);
        host.holding(Key::ShiftLeft, drag(Secondary, pixel, pixel + shift));
        assert!(host.pixel_of(ON_THE_CUBE).abs_diff_eq(pixel + shift, 1e-9));

        let pixel = pixel + shift;
        let before = host.view.camera();
        host.send([wheel(3.0)]);
        assert!((before.distance() / host.view.camera().distance() - 1.12f64.powi(3)).abs() < 1e-12);
        host.holding(Key::ControlLeft, drag(Secondary, pixel, pixel + shift));
        host.send(drag(Secondary, pixel, pixel + shift));
        assert!(host.pixel_of(ON_THE_CUBE).abs_diff_eq(pixel, 1e-9) && axes(&host)[2].z > 0.3);
    }
}

#[test]
fn zooming_is_exactly_reversible_and_never_passes_through_a_surface() {
    for projection in PROJECTIONS {
        let mut host = new_host(UpAxis::Z, projection);
        let start = host.view.camera();
        let pixel = host.pixel_of(ON_THE_CUBE);
        host.send([to(pixel)]);
        [1.0, 0.5, 7.0, -20.0, 11.5].into_iter().for_each(|lines| _ = host.send([wheel(lines)]));
        assert_eq!(host.view.camera(), start);

        host.send([wheel(1e8), wheel(1.0)]);
        assert!(host.view.lens().project(ON_THE_CUBE.into()).unwrap().depth > 0.0);
        let nearest = host.view.camera().distance();
        host.send([wheel(-1.0)]);
        assert!(host.view.camera().distance() > nearest * 1.1);
        host.send([wheel(-1e8)]);
        assert!(host.view.camera().distance() <= 1.1e30 && host.draw_if_needed());
    }
}

#[test]
fn an_arcball_follows_the_pointer_and_rolls_on_its_rim() {
    let mut host = new_host(UpAxis::Z, Projection::Orthographic);
    host.view.set_navigation(Navigation::default().with_orbit(Orbit::Arcball)).unwrap();
    host.send(drag(Secondary, [200.0, 200.0], [260.0, 280.0]));
    assert!(host.pixel_of([0.0, -180.0, 0.0]).abs_diff_eq(DVec2::new(260.0, 280.0), 1e-9));

    let [right, up, back] = axes(&host);
    host.send(drag(Secondary, [500.0, 200.0], [200.0, 500.0]));
    assert!(
        axes(&host).iter().zip([up, -right, back]).all(|(found, rolled)| found.abs_diff_eq(rolled, 1e-12))
    );
}

#[test]
fn two_fingers_pinch_and_pan_and_one_orbits_or_taps() {
    let mut host = new_host(UpAxis::Z, Projection::Orthographic);
    let under = [[150.0, 200.0], [250.0, 200.0]].map(|pixel| host.view.lens().unproject(pixel, 1.0));
    host.send([finger_down(7, [150.0, 200.0]), finger_down(8, [250.0, 200.0])]);
    host.send([finger_to(7, [100.0, 200.0]), finger_to(8, [300.0, 230.0]), finger_to(7, [100.0, 230.0])]);
    host.send([finger_up(7, [100.0, 230.0]), finger_to(8, [0.0, 0.0]), finger_up(8, [0.0, 0.0])]);
    assert!(
        under
            .iter()
            .zip([100.0, 300.0])
            .all(|(&point, x)| host.pixel_of(point).abs_diff_eq(DVec2::new(x, 230.0), 1e-9))
    );

    let pixel = host.pixel_of(ON_THE_CUBE).to_array();
    host.send([finger_down(1, pixel), finger_up(1, [pixel[0] + 6.0, pixel[1]])]);
    assert_eq!((host.selected().len(), host.view.hover(host.scene())), (1, None));
    host.send([finger_down(1, [0.0; 2]), finger_to(1, [0.0, 225.0]), finger_up(1, [0.0, 225.0])]);
    assert!(axes(&host)[2].abs_diff_eq(DVec3::Z, 1e-12) && host.selected().len() == 1);
}

#[test]
fn every_move_has_keys() {
    use Key::*;
    let turn = 45f64.to_radians().sin();
    let front = DVec3::NEG_Y;
    let fly = 0.5;
    let pan = 0.375 * 2.0 * 15f64.to_radians().tan();
    // The keys, and after half a second the direction to the eye, and the target in units of the camera's distance.
    for (keys, toward_eye, target) in [
        (&[KeyW][..], front, Some(-front * fly)),
        (&[KeyS], front, Some(front * fly)),
        (&[KeyA], front, Some(DVec3::NEG_X * fly)),
        (&[KeyD, KeyE], front, Some(DVec3::new(turn, 0.0, turn) * fly)),
        (&[KeyQ], front, Some(DVec3::NEG_Z * fly)),
        (&[ArrowRight], DVec3::new(turn, -turn, 0.0), Some(DVec3::ZERO)),
        (&[ArrowUp], DVec3::new(0.0, -turn, turn), Some(DVec3::ZERO)),
        (&[ShiftLeft, ArrowDown], front, Some(DVec3::NEG_Z * pan)),
        (&[AltLeft, ArrowRight], DVec3::new(-turn, -turn, 0.0), None),
        (&[Numpad7], DVec3::Z, Some(DVec3::ZERO)),
        (&[ControlLeft, Digit3], DVec3::NEG_X, Some(DVec3::ZERO)),
    ] {
        let mut host = new_host(UpAxis::Z, Projection::Perspective);
        let start = host.view.camera();
        host.send(keys.iter().copied().map(Event::KeyDown));
        host.wait(0.5, 60.0);
        let camera = host.view.camera();
        let is_in_place = match target {
            Some(target) => (camera.target() / start.distance()).abs_diff_eq(target, 1e-9),
            None => camera.eye().abs_diff_eq(start.eye(), 1e-9),
        };
        assert!(axes(&host)[2].abs_diff_eq(toward_eye, 1e-9) && is_in_place, "{keys:?}: {camera:?}");
    }

    let mut host = new_host(UpAxis::Z, Projection::Perspective);
    host.view.set_navigation(Navigation::default().with_orbit(Orbit::Arcball)).unwrap();
    host.press_keys(&[Digit5]);
    host.send([Event::KeyDown(Period), Event::KeyDown(KeyW)]);
    host.wait(1.0, 60.0);
    assert!(
        axes(&host)[0].abs_diff_eq(DVec3::Z, 1e-9)
            && host.view.camera().projection() == Projection::Orthographic
    );
    assert!((host.view.camera().height() * 1.12f64.powi(8) - 400.0).abs() < 1e-9);
}

#[test]
fn the_preset_without_a_middle_button_binds_all_that_the_other_does() {
    let blender = Bindings::blender();
    let plain = Bindings::two_buttons();
    assert!(
        blender
            .iter()
            .all(|(action, _)| plain.of(action).iter().any(|binding| binding.source != Middle.into()))
    );
    let mut host = new_host(UpAxis::Z, Projection::Perspective);
    host.holding(Key::AltLeft, drag(Primary, [0.0; 2], [400.0, 225.0]));
    assert!(axes(&host)[2].abs_diff_eq(DVec3::Z, 1e-12) && host.selected().is_empty());
}

#[test]
fn each_preset_orbits_pans_and_zooms_as_its_namesake() {
    let (none, ctrl, shift) = (None, Some(Key::ControlLeft), Some(Key::ShiftLeft));
    for (bindings, [orbit, pan], wheel_zooms_in) in [
        (Bindings::solidworks(), [(Middle, none), (Middle, ctrl)], false),
        (Bindings::fusion(), [(Middle, shift), (Middle, none)], false),
        (Bindings::onshape(), [(Secondary, none), (Secondary, ctrl)], true),
        (Bindings::blender(), [(Middle, none), (Middle, shift)], true),
    ] {
        let mut host = new_host(UpAxis::Z, Projection::Orthographic);
        *host.view.bindings_mut() = bindings;
        let mut turns_and_shifts = |(button, key): (pleach::Button, Option<Key>)| {
            let before = host.view.camera();
            host.send(key.map(Event::KeyDown));
            host.send(drag(button, [10.0, 10.0], [60.0, 10.0]).into_iter().chain(key.map(Event::KeyUp)));
            let after = host.view.camera();
            [after.rotation() != before.rotation(), after.target() != before.target()]
        };
        assert_eq!([orbit, pan].map(&mut turns_and_shifts), [[true, false], [false, true]]);
        let height = host.view.camera().height();
        host.send([wheel(1.0)]);
        host.wait(0.4, 30.0);
        assert_eq!(host.view.camera().height() < height, wheel_zooms_in);
    }
}

#[test]
fn a_flight_to_the_selection_frames_that_use_alone_and_yields_to_the_hand() {
    let mut scene = Scene::new();
    let uses = crate::scenes::add_uses(
        &mut scene,
        cube(2.0),
        Default::default(),
        [at(0.0, 0.0, 0.0), at(100.0, 0.0, 0.0)],
    );
    let mut host = TestHost::new(scene);
    let second = host.scene().instance([uses[1]]).unwrap();
    host.document.selection_mut().set([second]).unwrap();
    host.send([]);
    host.now += std::time::Duration::from_secs(5);
    host.view.fly_to_selection(host.document.scene()).unwrap();
    let mut heights = Vec::new();
    while host.draw_if_needed() {
        host.wait(0.01, 100.0);
        assert!(host.view.lens().contains(host.pixel_of([100.0, 0.0, 0.0])));
        heights.push(host.view.camera().height());
    }
    assert!((31..=33).contains(&heights.len()) && heights.is_sorted_by(|a, b| a >= b), "{heights:?}");
    assert!(host.pixel_of([101.0, 1.0, 0.0]).abs_diff_eq(DVec2::new(380.0, 20.0), 1e-9));

    host.send([Event::KeyDown(Key::Home)]);
    host.wait(0.1, 100.0);
    host.send([wheel(1.0)]);
    let stopped = host.view.camera();
    host.wait(1.0, 100.0);
    assert!(host.view.camera() == stopped && stopped.height() < 50.0);
    host.send([Event::KeyUp(Key::Home)]);
    host.press_keys(&[Key::Numpad1, Key::Home]);
    assert!(
        host.pixel_of([101.0, 0.0, 0.0]).abs_diff_eq(DVec2::new(380.0, 200.0), 1e-9)
            && axes(&host)[1].z > 0.999
    );
}

#[test]
fn limits_hold_whatever_moves_the_camera() {
    let mut host = new_host(UpAxis::Z, Projection::Perspective);
    let limited = Navigation::default().with_pitch_limits(0.1..=1.0).with_distance_limits(500.0..=900.0);
    host.view.set_navigation(limited.clone()).unwrap();
    let state = |host: &TestHost| {
        ((axes(host)[2].z.asin() * 1e6).round() / 1e6, host.view.camera().distance().round())
    };
    host.send([wheel(-30.0)]);
    assert_eq!(state(&host), (0.1, 900.0));
    host.send(drag(Secondary, [0.0; 2], [0.0, 400.0]).into_iter().chain([wheel(30.0), wheel(-1.0)]));
    assert_eq!(state(&host), (1.0, 560.0));
    host.press_keys(&[Key::Numpad7, Key::Home]);
    assert_eq!(state(&host), (1.0, 500.0));
    assert!(host.draw_if_needed() && !host.draw_if_needed());
    for wrong in [
        limited.clone().with_pitch_limits(0.0..=FRAC_PI_2 + 0.1),
        limited.with_distance_limits(f64::NAN..=1.0),
    ] {
        assert!(host.view.set_navigation(wrong).is_err());
    }
}

#[test]
fn in_perspective_a_pinch_holds_the_surface_between_the_fingers() {
    let mut host = new_host(UpAxis::Z, Projection::Perspective);
    let [x, y] = host.pixel_of(ON_THE_CUBE).into();
    host.send([finger_down(1, [x - 5.0, y]), finger_down(2, [x + 5.0, y])]);
    host.send([finger_to(1, [x - 300.0, y + 40.0]), finger_to(2, [x + 100.0, y + 40.0])]);
    assert!(host.pixel_of(ON_THE_CUBE).abs_diff_eq(DVec2::new(x - 100.0, y + 40.0), 1e-6));
}

#[test]
fn zooming_stops_short_of_a_surface_that_is_far_nearer_than_the_target() {
    let mut host = new_host(UpAxis::Z, Projection::Perspective);
    let camera =
        host.view.camera().looking_at(DVec3::new(60.0, -222.0, 0.0), DVec3::new(60.0, 800.0, 0.0), DVec3::Z);
    host.view.set_camera(camera.unwrap());
    (0..120).for_each(|notch| _ = host.send([to([200.0 + f64::from(notch % 2), 200.0]), wheel(1.0)]));
    assert!(
        (-220.001..-220.0).contains(&host.view.camera().eye().y) && host.view.hover(host.scene()).is_some()
    );
}

#[test]
fn escape_takes_an_orbit_back_and_the_wheel_lets_a_standard_view_arrive_and_can_pan() {
    let mut host = new_host(UpAxis::Z, Projection::Orthographic);
    let start = host.view.camera();
    host.send(
        drag(Secondary, [9.0; 2], [99.0; 2])[..11].iter().copied().chain([Event::KeyDown(Key::Escape)]),
    );
    assert_eq!(host.view.camera(), start);

    host.send([Event::KeyDown(Key::Digit7)]);
    host.wait(0.1, 60.0);
    host.send([wheel(1.0)]);
    host.wait(0.5, 60.0);
    assert!(
        axes(&host)[2].abs_diff_eq(DVec3::Z, 1e-12)
            && (host.view.camera().height() * 1.12 - 400.0).abs() < 1e-9
    );

    host.view.bindings_mut().retain(|_, binding| binding.source != pleach::Source::Wheel);
    host.view.bindings_mut().bind(pleach::actions::PAN_UP, pleach::Source::Wheel);
    host.send([Event::Wheel(Wheel::Pixels(DVec2::Y * 30.0))]);
    assert!(host.pixel_of(DVec3::ZERO).abs_diff_eq(DVec2::new(200.0, 230.0), 1e-9));
}

#[test]
fn the_model_follows_a_swipe_which_orbits_with_shift_and_zooms_with_ctrl() {
    let mut host = new_host(UpAxis::Z, Projection::Orthographic);
    let swipe = |host: &mut TestHost, key: Option<Key>| {
        host.send(key.map(Event::KeyDown));
        host.wait(0.1, 60.0);
        host.now += std::time::Duration::from_millis(16);
        host.send([Event::Wheel(Wheel::Swipe(DVec2::new(20.0, 30.0)))]);
        host.wait(0.5, 60.0);
        host.send(key.map(Event::KeyUp));
    };
    let (start, height) = (host.pixel_of(DVec3::ZERO), host.view.camera().height());
    swipe(&mut host, None);
    assert!(host.pixel_of(DVec3::ZERO).abs_diff_eq(start + DVec2::new(20.0, 30.0), 1e-9));
    let in_front = host.view.camera().target() + DVec3::NEG_Y * 100.0;
    swipe(&mut host, Some(Key::ShiftLeft));
    assert!(host.pixel_of(in_front).cmpgt(start + 5.0).all() && host.view.camera().height() == height);
    swipe(&mut host, Some(Key::ControlLeft));
    assert!(host.view.camera().height() < height);
}

#[test]
fn a_flight_to_everything_ends_where_fitting_does() {
    let [(mut flown, _), (mut fitted, _)] = [(); 2].map(|()| TestHost::with_three_cubes());
    flown.view.fly_to_all(flown.document.scene()).unwrap();
    fitted.view.fit_all(fitted.document.scene()).unwrap();
    assert_ne!(flown.view.camera(), fitted.view.camera());
    flown.wait(1.0, 30.0);
    assert_eq!(flown.view.camera(), fitted.view.camera());
}
