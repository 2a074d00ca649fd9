use pleach::Button::Primary;
use pleach::glam::{DAffine3, DQuat, DVec2, DVec3};
use pleach::{
    Body, Camera, Constraint, Event, Instance, Key, Mover, PickOptions, Scene, Scope, SnapKind, Snapping,
    UpAxis, View, sample,
};

use super::{TestHost, click, down, drag, to, up};
use crate::scenes::{PROJECTIONS, at, cube};

/// The middle cube is selected.
fn new_host(mover: Mover) -> (TestHost, Instance) {
    let (mut host, [_, middle, _]) = TestHost::with_three_cubes();
    host.view.augmentations_mut().add(mover);
    host.send(click([200.0, 200.0]));
    (host, middle)
}

#[test]
fn a_drag_past_the_threshold_shows_at_once_and_is_one_step() {
    let (mut host, middle) = new_host(Mover::new(Scope::AllUses));
    host.send([down([200.0, 200.0]), to([203.0, 200.0])]);
    assert!(!host.document.has_gesture());
    host.send([to([230.0, 190.0])]);
    assert!(
        host.position_of(&middle).abs_diff_eq(DVec3::new(30.0, 10.0, 0.0), 1e-9)
            && host.view.band().is_none()
    );
    host.send([to([900.0, 0.0]), up([200.0, 100.0])]);
    assert!(
        host.position_of(&middle).abs_diff_eq(DVec3::Y * 100.0, 1e-9) && host.selected() == [middle.clone()]
    );
    assert!(host.document.undo_steps().map(|step| step.name().starts_with("Move ")).eq([true]));

    // A drag that ends where it began is no step, and one on another part is a box.
    host.send([down([200.1, 100.3]), to([7.7, 9.1]), to([300.3, 9.7]), up([200.1, 100.3])]);
    host.send(drag(Primary, [100.0, 200.0], [110.0, 210.0]));
    assert!(
        host.document.undo_steps().len() == 1 && host.selected().len() == 1 && host.selected() != [middle]
    );
}

#[test]
fn losing_focus_escape_undo_or_a_lost_release_restores_the_pose_and_leaves_nothing_behind() {
    let ends: [&dyn Fn(&mut TestHost); 4] = [
        &|host| _ = host.send([Event::FocusLost]),
        &|host| {
            _ = host.send([
                Event::KeyDown(Key::Escape),
                Event::KeyUp(Key::Escape),
                Event::KeyUp(Key::ShiftLeft),
            ])
        },
        &|host| _ = host.send([down([5.0; 2]), up([5.0; 2]), Event::KeyUp(Key::ShiftLeft)]),
        &|host| {
            host.document.undo();
            host.send([
                to([280.0, 260.0]),
                to([290.0, 260.0]),
                up([290.0, 260.0]),
                Event::KeyUp(Key::ShiftLeft),
            ]);
        },
    ];
    for (index, end) in ends.iter().enumerate() {
        let (mut host, middle) = new_host(Mover::new(Scope::ThisInstance));
        host.send([Event::KeyDown(Key::ShiftLeft), down([200.0, 200.0]), to([250.0, 260.0])]);
        assert_ne!(host.position_of(&middle), DVec3::ZERO);
        end(&mut host);
        host.send([to([300.0, 300.0]), to([310.0, 310.0])]);
        assert_eq!((host.position_of(&middle), host.selected()), (DVec3::ZERO, vec![middle]), "{index}");
        let input = host.view.input();
        let document = &host.document;
        assert_eq!(
            [input.keys().held().len(), input.buttons().held().len(), input.actions().held().len()],
            [0; 3]
        );
        assert!(document.undo_steps().len() == 0 && !document.has_gesture() && !document.is_modified());
    }
}

#[test]
fn a_tool_that_is_removed_in_a_drag_leaves_nothing_behind() {
    let (mut host, [_, middle, _]) = TestHost::with_three_cubes();
    let mover = host.view.augmentations_mut().add(Mover::new(Scope::AllUses));
    host.send(click([200.0; 2]).into_iter().chain([down([200.0; 2]), to([250.0; 2])]));
    host.view.augmentations_mut().remove(mover);
    host.send([to([260.0; 2])]);
    assert_eq!((host.position_of(&middle), host.view.band()), (DVec3::ZERO, None));

    host.view.augmentations_mut().add(Mover::new(Scope::AllUses));
    host.send([down([200.0; 2]), to([250.0; 2])]);
    host.view.cancel(&mut host.document);
    assert_eq!((host.position_of(&middle), host.document.has_gesture()), (DVec3::ZERO, false));
}

#[test]
fn a_drag_whose_only_move_comes_with_its_release_is_no_click() {
    let (mut host, middle) = new_host(Mover::new(Scope::AllUses));
    host.assign_interaction(&middle, pleach::Interaction::new([pleach::PointerEventKind::Click]));
    assert_eq!(host.send([down([200.0; 2]), up([200.0, 100.0])]), []);
    host.send([super::finger_down(1, [9.0; 2]), super::finger_up(1, [60.0, 9.0])]);
    assert!(host.position_of(&middle).abs_diff_eq(DVec3::Y * 100.0, 1e-9) && host.selected() == [middle]);
}

#[test]
fn escape_cancels_a_drag_that_a_key_holds_and_does_nothing_else() {
    let (mut host, middle) = new_host(Mover::new(Scope::AllUses));
    host.view.bindings_mut().bind(pleach::actions::MOVE, Key::KeyG);
    host.send([Event::KeyDown(Key::KeyG), to([200.0, 150.0])]);
    assert_ne!(host.position_of(&middle), DVec3::ZERO);
    host.press_keys(&[Key::Escape]);
    host.send([Event::KeyUp(Key::KeyG)]);
    assert_eq!((host.position_of(&middle), host.selected()), (DVec3::ZERO, vec![middle]));
}

#[test]
fn many_moves_in_a_tick_are_one_edit_and_keys_leave_the_selection_alone_meanwhile() {
    let (mut host, middle) = new_host(Mover::new(Scope::AllUses));
    let mut listener = pleach::Listener::new();
    listener.read(host.scene());
    host.send(
        [down([200.0; 2])].into_iter().chain((1..=50).map(|step| to([200.0, 200.0 - f64::from(step)]))),
    );
    host.press_keys(&[Key::BracketRight]);
    assert!(listener.read(host.scene()).iter().count() == 1 && host.position_of(&middle).y.round() == 50.0);
}

#[test]
fn a_drag_respects_the_scope_and_the_frame_of_the_parent() {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let group = edit.add_group("Group")?;
        let part = edit.add_part("Cube", [Body::new(cube(10.0), None)])?;
        let inner = edit.add_child(group, part, at(10.0, 0.0, 0.0))?;
        let skewed = at(100.0, 0.0, 0.0)
            * DAffine3::from_rotation_z(90f64.to_radians())
            * DAffine3::from_scale(DVec3::new(-2.0, 1.0, 1.0));
        [skewed, DAffine3::IDENTITY]
            .map(|place| {
                edit.add_child(edit.root(), group, place).and_then(|outer| edit.instance([outer, inner]))
            })
            .into_iter()
            .collect()
    });
    let uses: Vec<_> = built.unwrap();
    let mut host = TestHost::new(scene);
    let mover = host
        .view
        .augmentations_mut()
        .add(Mover::new(Scope::AllUses).with_constraint(Constraint::Axis(DVec3::X)));
    for (scope, other) in [(Scope::AllUses, [10.0, -30.0, 0.0]), (Scope::ThisInstance, [10.0, 0.0, 0.0])] {
        host.view.augmentations_mut().get_mut(mover).unwrap().scope = scope;
        host.send(click([300.0, 220.0]).into_iter().chain(drag(Primary, [300.0, 220.0], [330.0, 111.0])));
        assert!(host.position_of(&uses[0]).abs_diff_eq(DVec3::new(130.0, -20.0, 0.0), 1e-9));
        assert!(host.position_of(&uses[1]).abs_diff_eq(other.into(), 1e-9));
        assert!(host.document.undo().is_some() && host.document.undo().is_none());
    }
}

#[test]
fn constraints_keep_the_point_under_the_pointer_and_stay_finite_edge_on() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..4000 {
        let mut vector = || DVec3::from([(); 3].map(|()| random.f64() * 2.0 - 1.0));
        let camera = Camera::default().with_projection(PROJECTIONS[round % 2]);
        let mut view = View::new([800, 600]);
        view.set_camera(camera.with_pose(vector(), DQuat::from_scaled_axis(vector() * 3.0), 10.0).unwrap());
        let lens = view.lens();
        let grabbed = vector();
        let pixel = |point: DVec3| lens.project(point).unwrap().pixel;
        let sight = lens.ray(pixel(grabbed)).unwrap().direction();
        let wanted = vector();
        let across = sight.cross(vector()).normalize();

        // Where the constraint allows the wanted motion and is not nearly edge-on, the pointer gets it.
        let normal = wanted.cross(vector()).normalize();
        for (constraint, is_clear) in [
            (Constraint::Axis(wanted * 7.0), wanted.normalize().cross(sight).length() > 0.1),
            (Constraint::Plane(normal), normal.dot(sight).abs() > 0.1),
        ] {
            let motion = constraint.motion(lens, grabbed, pixel(grabbed + wanted) - pixel(grabbed));
            assert!(!is_clear || motion.abs_diff_eq(wanted, 1e-9), "{round} {constraint:?}");
        }
        let tilt = [0.0, 1e-12, 1e-4, 0.049, 0.051, 0.3][round % 6];
        let pixels = vector().truncate() * [10.0, 1e4][round / 6 % 2];
        for constraint in [
            Constraint::Axis(sight + across * tilt),
            Constraint::Plane(across + sight * tilt),
            Constraint::ground(UpAxis::Z),
        ] {
            let motion = constraint.motion(lens, grabbed, pixels);
            assert!(
                motion.length() < pixels.length() * lens.pixel_size(13.0) * 2500.0,
                "{round} {constraint:?}"
            );
            assert!(
                motion != DVec3::ZERO
                    && constraint.restrict(motion).abs_diff_eq(motion, motion.length() * 1e-9)
            );
            assert!(lens.project(grabbed + motion).is_some() || tilt < 0.05, "{round} {constraint:?}");
            assert_eq!(constraint.motion(lens, grabbed, DVec2::ZERO), DVec3::ZERO);
        }
        assert_eq!(Constraint::Axis(DVec3::ZERO).motion(lens, grabbed, pixels), DVec3::ZERO);
    }
}

#[test]
fn steps_round_lengths_angles_and_scales() {
    let snapping = Snapping::default().with_grid(5.0).with_angle(15f64.to_radians()).with_scale(0.25);
    assert_eq!(snapping.snap_point(DVec3::new(2.4, -2.6, 101.0)), DVec3::new(0.0, -5.0, 100.0));
    let slanted = DVec3::new(3.0, 4.0, 0.0);
    assert!(snapping.snap_motion(slanted * 2.3, Constraint::Axis(slanted)).abs_diff_eq(slanted * 2.0, 1e-12));
    assert!((snapping.snap_angle(-0.7).to_degrees() + 45.0).abs() < 1e-12);
    assert_eq!([1.1, 1.9, 0.01, -0.6].map(|factor| snapping.snap_scale(factor)), [1.0, 2.0, 0.25, -0.5]);
    assert_eq!(Snapping::default().with_grid(0.0).snap_point(slanted), slanted);

    let (mut host, middle) = new_host(Mover::new(Scope::AllUses).with_snapping(snapping));
    host.send(drag(Primary, [201.0, 201.0], [214.0, 143.0]));
    assert_eq!(host.position_of(&middle), DVec3::new(15.0, 60.0, 0.0));
}

#[test]
fn the_pointer_snaps_to_vertices_midpoints_edges_and_faces_in_that_order() {
    use SnapKind::{Edge, Face, Midpoint, Vertex};
    let snapping = Snapping::default().with_targets([Face, Edge, Midpoint, Vertex]);
    let (mut host, middle) = new_host(Mover::new(Scope::AllUses).with_snapping(snapping.clone()));
    let find = |pixel: [f64; 2]| {
        let snap = snapping.find(host.view.lens(), host.scene(), pixel, &PickOptions::default()).unwrap();
        snap.map(|snap| (snap.kind, snap.hit.point.round().to_array()))
    };
    assert_eq!(find([324.0, 183.0]), Some((Vertex, [120.0, 20.0, 20.0])));
    assert_eq!(find([324.0, 197.0]), Some((Midpoint, [120.0, 0.0, 20.0])));
    assert_eq!(find([328.0, 190.0]), Some((Edge, [120.0, 10.0, 20.0])));
    assert_eq!(find([305.0, 203.0]), Some((Face, [105.0, -3.0, 20.0])));
    assert_eq!(find([340.0, 200.0]), None);

    // From near one corner to near another. The moving cube does not snap to itself on the way.
    host.send(drag(Primary, [217.0, 183.0], [277.0, 224.0]));
    assert!(host.position_of(&middle).abs_diff_eq(DVec3::new(60.0, -40.0, 0.0), 1e-9));
}

#[test]
fn a_whole_assembly_moves_when_any_of_its_parts_is_dragged() {
    let mut host = TestHost::new(sample::car());
    host.view.look_from(pleach::StandardView::Front, UpAxis::Z);
    host.view.fit_all(host.document.scene()).unwrap();
    host.view
        .augmentations_mut()
        .add(Mover::new(Scope::ThisInstance).with_constraint(Constraint::ground(UpAxis::Z)));
    let wheel = host.scene().find("/Front axle/Right wheel").unwrap();
    let start = host.position_of(&wheel);
    let pixel = host.pixel_of(host.position_of(&wheel));
    host.document.selection_mut().set([&wheel]).unwrap();
    host.send(drag(Primary, pixel, pixel + 20.0));
    assert!(
        (host.position_of(&wheel) - start)
            .abs_diff_eq(DVec3::X * host.view.lens().pixel_size(1.0) * 20.0, 1e-9)
    );
}

#[test]
fn a_dragged_part_stays_under_the_pointer_while_the_camera_moves_and_never_snaps_to_itself() {
    let snapping = Snapping::default().with_targets([SnapKind::Vertex]);
    let (mut host, middle) = new_host(Mover::new(Scope::AllUses).with_snapping(snapping));
    host.send([down([220.0, 180.0]), to([220.0, 100.0])]);
    host.view.set_camera(host.view.camera().with_height(800.0).unwrap());
    for x in [221.0, 222.0] {
        host.send([to([x, 100.0])]);
        assert!(host.pixel_of(host.position_of(&middle) + 20.0).abs_diff_eq(DVec2::new(x, 100.0), 1e-9));
    }
}
