use std::f64::consts::{FRAC_PI_2, TAU};

use pleach::glam::{DAffine3, DMat3, DVec2, DVec3};
use pleach::{
    AugmentationId, Body, Button, Event, Gizmo, GizmoKind, GizmoOrientation, GizmoPivot, Handle, Instance,
    Key, Motion, Plane, Scene, Scope, Section, SnapKind, SnapMarker, Snapping, Subshape, SubshapeKind, Unit,
    sample,
};

use super::assert_near;
use crate::interaction::{TestHost, down, drag, to, up};
use crate::scenes::{PROJECTIONS, at, cube, place};

type Id = AugmentationId<Gizmo>;

impl TestHost {
    /// The middle cube of three is selected. Its gizmo is at the pixel (200, 200).
    fn with_gizmo(kind: GizmoKind) -> (Self, Id, [Instance; 3]) {
        let (mut host, cubes) = Self::with_three_cubes();
        let id = host.gizmo_on([&cubes[1]], kind, Scope::AllUses);
        (host, id, cubes)
    }

    fn gizmo_on<const N: usize>(&mut self, items: [&Instance; N], kind: GizmoKind, scope: Scope) -> Id {
        self.document.selection_mut().set(items).unwrap();
        self.add(Gizmo::new(kind, scope))
    }

    /// A pixel of a handle, where it is drawn: the middle of an arrow or a plane, and some way along a ring.
    #[track_caller]
    fn handle_pixel(&mut self, id: Id, handle: Handle) -> DVec2 {
        let name = format!("{handle:?}");
        let (_, line) = self.screen_parts(id).into_iter().find(|(own, _)| *own == name).expect(&name);
        let is_ring = matches!(handle, Handle::Ring(_) | Handle::ViewRing | Handle::Uniform);
        if is_ring { line[line.len() * 3 / 8] } else { self.extent(id, &name).center() }.truncate()
    }

    fn drag_handle(&mut self, id: Id, handle: Handle, by: impl Into<DVec2>) {
        let start = self.handle_pixel(id, handle);
        self.send(drag(Button::Primary, start, start + by.into()));
    }

    fn gizmo_position(&self, id: Id) -> DVec3 {
        self.get(id).position(self.scene(), self.view.lens()).unwrap()
    }

    fn pose_of(&self, instance: &Instance) -> DAffine3 {
        self.scene().world_transform(&self.scene().follow(instance).unwrap()).unwrap()
    }

    fn steps(&self) -> Vec<&str> {
        self.document.undo_steps().rev().map(|step| step.name()).collect()
    }

    fn verbs(&self) -> Vec<&str> {
        self.steps().into_iter().filter_map(|name| name.split(' ').next()).collect()
    }

    fn type_in(&mut self, keys: &[Key]) {
        self.send(keys.iter().flat_map(|&key| [Event::KeyDown(key), Event::KeyUp(key)]));
    }
}

/// A cube at (1, 0, 0) in a parent of T(10, 0, 0) · Rz90 · S(stretch, 1, 1).
fn under_a_parent(stretch: f64) -> (TestHost, Instance) {
    let mut scene = Scene::new();
    let parent = at(10.0, 0.0, 0.0)
        * DAffine3::from_rotation_z(FRAC_PI_2)
        * DAffine3::from_scale(DVec3::new(stretch, 1.0, 1.0));
    let links = scene.edit(|edit| {
        let group = edit.add_group("Parent")?;
        let part = edit.add_part("Child", [Body::new(cube(1.0), None)])?;
        Ok([edit.add_child(edit.root(), group, parent)?, edit.add_child(group, part, at(1.0, 0.0, 0.0))?])
    });
    let child = scene.instance(links.unwrap()).unwrap();
    let mut host = TestHost::new(scene);
    host.view.set_camera(host.view.camera().with_height(40.0).unwrap());
    (host, child)
}

#[test]
fn the_gizmo_heeds_a_turned_stretched_or_mirrored_parent() {
    for (stretch, projection) in
        [2.0, -2.0].into_iter().flat_map(|stretch| PROJECTIONS.map(|each| (stretch, each)))
    {
        let (mut host, child) = under_a_parent(stretch);
        host.view.set_camera(host.view.camera().with_projection(projection));
        let id = host.gizmo_on([&child], GizmoKind::Translate, Scope::AllUses);
        assert_near(host.gizmo_position(id), [10.0, stretch, 0.0]);
        assert!(
            host.handle_pixel(id, Handle::ViewPlane).abs_diff_eq(host.pixel_of([10.0, stretch, 0.0]), 1e-3)
        );

        host.drag_handle(id, Handle::Arrow(0), [30.0, 7.0]);
        assert_near(
            host.scene().link(child.link().unwrap()).unwrap().transform().translation,
            [1.0, -3.0, 0.0],
        );
        assert_eq!(host.steps(), ["Move Child by 3"]);

        // The part's local x axis runs along the world's y, in one direction or the other.
        host.get_mut(id).orientation = GizmoOrientation::Local;
        assert!(
            (host.handle_pixel(id, Handle::Arrow(0)).y - host.pixel_of([13.0, stretch, 0.0]).y) * stretch
                < 0.0
        );
        host.drag_handle(id, Handle::Arrow(0), [9.0, -20.0]);
        assert_near(host.position_of(&child), [13.0, stretch + 2.0, 0.0]);
    }
}

#[test]
fn turning_and_scaling_are_exact_in_the_world_under_any_parent() {
    for (stretch, orientation) in
        [(2.0, GizmoOrientation::World), (-2.0, GizmoOrientation::World), (-2.0, GizmoOrientation::Local)]
    {
        let (mut host, child) = under_a_parent(stretch);
        let id = host.gizmo_on([&child], GizmoKind::Rotate, Scope::AllUses);
        let first = host.pose_of(&child);
        host.get_mut(id).orientation = orientation;
        let start = host.handle_pixel(id, Handle::Ring(2));
        let center = host.pixel_of(first.translation);
        host.send(drag(Button::Primary, start, center + DVec2::from_angle(-0.5).rotate(start - center)));
        assert!(host.pose_of(&child).matrix3.abs_diff_eq(DMat3::from_rotation_z(0.5) * first.matrix3, 1e-9));
        assert_near(host.position_of(&child), first.translation);

        let turned = host.pose_of(&child).matrix3;
        (host.get_mut(id).kind, host.get_mut(id).orientation) = (GizmoKind::Scale, GizmoOrientation::Local);
        let outward = (host.handle_pixel(id, Handle::Stretch(1)) - center).normalize();
        host.drag_handle(id, Handle::Stretch(1), outward * 48.0);
        assert!(
            host.pose_of(&child)
                .matrix3
                .abs_diff_eq(turned * DMat3::from_diagonal(DVec3::new(1.0, 1.5, 1.0)), 1e-6)
        );
        assert_eq!(host.steps(), ["Rotate Child by 28.648°", "Scale Child"]);
    }
}

#[test]
fn each_translate_handle_keeps_to_its_axes_and_under_the_pointer() {
    let handles =
        (0..3).flat_map(|axis| [Handle::Arrow(axis), Handle::Plane(axis)]).chain([Handle::ViewPlane]);
    for (handle, projection) in handles.flat_map(|handle| PROJECTIONS.map(|each| (handle, each))) {
        let (mut host, id, cubes) = TestHost::with_gizmo(GizmoKind::Translate);
        host.view.set_camera(host.view.camera().with_projection(projection));
        host.look_along([-0.6, -1.0, -0.7]);
        let wanted = match handle {
            Handle::Arrow(axis) => DVec3::AXES[axis] * 30.0,
            Handle::Plane(across) => (DVec3::ONE - DVec3::AXES[across]) * DVec3::new(30.0, -20.0, 10.0),
            _ => host.view.camera().rotation() * DVec3::new(30.0, 20.0, 0.0),
        };
        let grabbed = match handle {
            Handle::Arrow(axis) => DVec3::AXES[axis] * 85.0,
            Handle::Plane(across) => (DVec3::ONE - DVec3::AXES[across]) * 45.0,
            _ => DVec3::ZERO,
        };
        host.send(drag(Button::Primary, host.pixel_of(grabbed), host.pixel_of(grabbed + wanted)));
        assert_near(host.position_of(&cubes[1]), wanted);
        assert_near(host.gizmo_position(id), wanted);
    }
}

#[test]
fn handles_keep_their_size_and_light_up_under_the_pointer() {
    let (mut host, id, _) = TestHost::with_gizmo(GizmoKind::Translate);
    let first = host.extent(id, "Arrow(0)");
    for (projection, height, scale_factor) in [(PROJECTIONS[0], 1e-3, 1.0), (PROJECTIONS[1], 1e6, 2.0)] {
        host.view.set_camera(host.view.camera().with_projection(projection).with_height(height).unwrap());
        host.send([Event::Resized { size: [(400.0 * scale_factor) as u32; 2].into(), scale_factor }]);
        assert_near(host.extent(id, "Arrow(0)").max, first.max);
    }
    assert!(!host.names(id).contains(&"Arrow(2)".into()), "it is seen end-on");

    let (mut host, id, _) = TestHost::with_gizmo(GizmoKind::Translate);
    let widest = |host: &mut TestHost| {
        host.draw_if_needed();
        let scene = &pleach::Augmentation::segments(host.get(id))[0].scene;
        scene.materials().map(|(_, material)| material.line_width).fold(0.0, f32::max)
    };
    let plain = widest(&mut host);
    host.send([to([290.0, 200.0])]);
    assert!(widest(&mut host) > plain && host.view.hover(host.scene()).is_none());
    host.send([to([288.0, 201.0])]);
    assert!(!host.draw_if_needed());
    host.send([to([290.0, 215.0])]);
    assert!(widest(&mut host) == plain && host.view.hover(host.scene()).is_some());
}

#[test]
fn a_ring_seen_edge_on_turns_steadily() {
    for projection in PROJECTIONS {
        let (mut host, _, cubes) = TestHost::with_gizmo(GizmoKind::Rotate);
        host.view.set_camera(host.view.camera().with_projection(projection));
        host.send([down([200.0, 170.0])]);
        let mut last = 0.0;
        for step in 1..=20 {
            host.send([to([200.0 + f64::from(step % 3), 170.0 + f64::from(step) * 5.0])]);
            let y = host.pose_of(&cubes[1]).matrix3.y_axis;
            let angle = y.z.atan2(y.y);
            assert!(y.x == 0.0 && (angle - last - 5.0 / (96.0 * 0.85)).abs() < 1e-9, "{step}: {angle}");
            last = angle;
        }
    }
}

#[test]
fn the_same_drag_scales_a_millimetre_and_a_kilometre_alike() {
    for handle in [Handle::Stretch(0), Handle::Uniform] {
        let [small, large] = [1.0, 1e6].map(|side| {
            let mut scene = Scene::new();
            let part = place(&mut scene, cube(side), DAffine3::IDENTITY);
            let mut host = TestHost::new(scene);
            host.view.fit_all(host.document.scene()).unwrap();
            let id = host.gizmo_on([&part], GizmoKind::Scale, Scope::AllUses);
            host.drag_handle(id, handle, [-40.0, 10.0]);
            host.pose_of(&part).matrix3
        });
        assert!(small.abs_diff_eq(large, 1e-9) && (small.x_axis.x - 1.0).abs() > 0.2);
        assert_eq!(small.z_axis.z == small.x_axis.x, handle == Handle::Uniform);
    }
}

#[test]
fn a_ring_counts_whole_turns_and_the_trackball_lets_clicks_through() {
    let (mut host, id, cubes) = TestHost::with_gizmo(GizmoKind::Rotate);
    let on_ring = |turns: f64| DVec2::splat(200.0) + DVec2::from_angle(0.7 - turns * TAU) * 96.0;
    host.send([down(on_ring(0.0))]);
    (1..=10).for_each(|eighths| _ = host.send([to(on_ring(f64::from(eighths) / 8.0))]));
    assert!(host.names(id).contains(&"450°".into()) && host.get(id).held() == Some(Handle::ViewRing));
    host.send([up(on_ring(1.25))]);
    assert_near(host.pose_of(&cubes[1]).matrix3.x_axis, DVec3::Y);

    host.send(drag(Button::Primary, [230.0, 230.0], [230.0 + 96.0 * 0.85 * FRAC_PI_2, 230.0]));
    assert_near(host.pose_of(&cubes[1]).matrix3.z_axis, DVec3::X);
    host.click_at(DVec2::new(240.0, 240.0));
    assert!(host.selected().is_empty() && host.verbs() == ["Rotate"; 2]);
}

#[test]
fn a_long_drag_does_not_drift_and_one_that_returns_is_no_step() {
    let mut host = TestHost::new(sample::car());
    let bolt = host.scene().find("/Front axle/Right wheel/Bolt[2]").unwrap();
    host.view.fit(host.scene().world_bounds(&bolt).unwrap());
    let first = host.pose_of(&bolt);
    let nodes = host.scene().nodes().len();
    for (kind, handle) in [(GizmoKind::Translate, Handle::Plane(2)), (GizmoKind::Scale, Handle::Uniform)] {
        let id = host.gizmo_on([&bolt], kind, Scope::ThisInstance);
        let mut random = fastrand::Rng::with_seed(1);
        let start = host.handle_pixel(id, handle);
        host.send([down(start)]);
        (0..100).for_each(|_| _ = host.send([to(DVec2::new(random.f64(), random.f64()) * 400.0)]));
        assert_ne!(host.pose_of(&bolt), first);
        host.send([to(start), up(start)]);
        assert!(
            host.pose_of(&bolt) == first && host.steps().is_empty() && host.scene().nodes().len() == nodes
        );
        host.view.augmentations_mut().remove(id);
    }
}

#[test]
fn the_scope_says_which_uses_move() {
    for (scope, expected) in [(Scope::ThisInstance, 1), (Scope::AllUses, 4)] {
        let mut host = TestHost::new(sample::car());
        let bolt = host.scene().find("/Front axle/Right wheel/Bolt[2]").unwrap();
        host.view.fit(host.scene().world_bounds(&bolt).unwrap());
        let bolts = host.scene().instances_of(bolt.node()).unwrap();
        let before: Vec<_> = bolts.iter().map(|each| host.position_of(each)).collect();
        let id = host.gizmo_on([&bolt], GizmoKind::Translate, scope);
        host.drag_handle(id, Handle::Arrow(0), [50.0, 0.0]);
        assert_eq!(
            bolts.iter().zip(before).filter(|(each, before)| host.position_of(each) != *before).count(),
            expected
        );
    }
}

#[test]
fn several_items_turn_about_the_chosen_pivot() {
    for (pivot, x) in [(GizmoPivot::Origin, 0.0), (GizmoPivot::Center, 15.0), (GizmoPivot::Active, 50.0)] {
        let mut scene = Scene::new();
        let items =
            [(20.0, -50.0), (80.0, 50.0)].map(|(side, x)| place(&mut scene, cube(side), at(x, 0.0, 0.0)));
        let mut host = TestHost::new(scene);
        let id = host.gizmo_on(items.each_ref(), GizmoKind::Rotate, Scope::AllUses);
        host.get_mut(id).pivot = pivot;
        assert_near(host.gizmo_position(id), [x, 0.0, 0.0]);
        let ring = host.handle_pixel(id, Handle::Ring(2));
        host.click_at(ring);
        host.type_in(&[Key::Digit9, Key::Numpad0, Key::Enter]);
        assert_eq!(
            items.map(|item| host.position_of(&item)),
            [-50.0, 50.0].map(|own| DVec3::new(x, own - x, 0.0))
        );
    }
}

#[test]
fn values_are_read_out_and_can_be_typed() {
    let mut scene = Scene::new().with_unit(Unit::Millimeter);
    let part = place(&mut scene, cube(40.0), DAffine3::IDENTITY);
    let mut host = TestHost::new(scene);
    let id = host.gizmo_on([&part], GizmoKind::Translate, Scope::AllUses);
    let camera = host.view.camera();
    host.send([down([260.0, 200.0]), to([272.5, 190.0])]);
    assert_eq!(host.names(id), ["Guide", "Arrow(0)", "X 12.5 mm"]);
    host.type_in(&[Key::Digit1, Key::Comma, Key::Digit7, Key::Backspace, Key::Digit5, Key::Minus]);
    host.send([to([300.0, 190.0])]);
    assert!(host.position_of(&part).x == -1.5 && host.names(id).contains(&"X -1.5▏ mm".into()));
    host.type_in(&[Key::Enter]);
    host.send([to([350.0, 190.0]), up([350.0, 190.0])]);

    let plane = host.handle_pixel(id, Handle::Plane(2));
    host.click_at(plane);
    host.type_in(&[Key::Digit3, Key::Tab, Key::Digit7, Key::NumpadEnter]);
    host.wait(0.5, 10.0);
    assert_eq!((host.position_of(&part), host.view.camera()), (DVec3::new(1.5, 7.0, 0.0), camera));
    assert!(host.verbs() == ["Move"; 2] && host.get(id).held().is_none() && host.selected() == [part]);
}

#[test]
fn a_drag_is_taken_back_by_esc_the_right_button_a_lost_focus_an_undo_or_hiding() {
    let endings: [fn(&mut TestHost, Id); 5] = [
        |host, _| {
            _ = host.send([Event::PointerDown(pleach::Pointer::mouse([265.0, 200.0]), Button::Secondary)])
        },
        |host, _| host.type_in(&[Key::Escape]),
        |host, _| _ = host.send([Event::FocusLost]),
        |host, _| _ = host.document.undo(),
        |host, id| host.get_mut(id).is_visible = false,
    ];
    for (end, is_typed) in endings.into_iter().flat_map(|end| [(end, false), (end, true)]) {
        let (mut host, id, cubes) = TestHost::with_gizmo(GizmoKind::Translate);
        host.send([down([260.0, 200.0]), if is_typed { up([260.0, 200.0]) } else { to([265.0, 200.0]) }]);
        host.type_in(&[Key::Digit5][..usize::from(is_typed)]);
        assert_eq!(host.position_of(&cubes[1]).x, 5.0);
        end(&mut host, id);
        host.send([to([300.0, 200.0]), up([300.0, 200.0])]);
        assert!(
            host.position_of(&cubes[1]) == DVec3::ZERO
                && host.steps().is_empty()
                && !host.document.has_gesture()
        );
        assert!(host.get(id).held().is_none() && host.selected() == cubes[1..2]);
    }
}

#[test]
fn drags_snap_to_steps_and_to_other_parts() {
    let (mut host, id, cubes) = TestHost::with_gizmo(GizmoKind::Translate);
    host.get_mut(id).snapping = Snapping::default().with_grid(5.0);
    host.drag_handle(id, Handle::Plane(2), [13.0, -6.0]);
    assert_eq!(host.position_of(&cubes[1]), DVec3::new(15.0, 5.0, 0.0));
    host.document.undo();
    host.holding(Key::ControlLeft, drag(Button::Primary, [260.0, 200.0], [273.0, 200.0]));
    assert_eq!(host.position_of(&cubes[1]).x, 13.0);
    host.document.undo();

    host.get_mut(id).snapping = Snapping::default().with_targets([SnapKind::Vertex]);
    let marker = host.add(SnapMarker::default());
    host.send([down([200.0, 200.0]), to([283.0, 177.0])]);
    assert_near(host.position_of(&cubes[1]), [80.0, 20.0, 20.0]);
    assert_near(host.extent(marker, "Vertex").center(), [280.0, 180.0, 0.0]);
    host.type_in(&[Key::Escape]);
    assert!(host.names(marker).is_empty());

    host.get_mut(id).kind = GizmoKind::Rotate;
    host.holding(Key::ControlLeft, drag(Button::Primary, [268.0, 132.0], [138.0, 128.0]));
    assert_eq!(host.pose_of(&cubes[1]).matrix3.x_axis, DVec3::Y);
    (host.get_mut(id).kind, host.get_mut(id).snapping) =
        (GizmoKind::Scale, Snapping::default().with_scale(0.25));
    host.drag_handle(id, Handle::Stretch(1), [0.0, -53.0]);
    assert_eq!(host.pose_of(&cubes[1]).matrix3.x_axis, DVec3::Y * 1.5);
}

#[test]
fn the_host_can_constrain_or_refuse_a_drag() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    let locked = cubes[0].clone();
    let id = host.add(Gizmo::new(GizmoKind::Translate, Scope::AllUses).with_review(move |proposal| {
        match proposal.motion {
            _ if proposal.items.contains(&locked) => None,
            Motion::Translation(shift) if shift.x < 50.0 => {
                Some(Motion::Translation(shift.with_x(shift.x.min(10.0))))
            }
            _ => None,
        }
    }));
    for cube in &cubes[..2] {
        host.document.selection_mut().set([cube]).unwrap();
        let start = host.handle_pixel(id, Handle::Arrow(0));
        host.send([down(start), to(start + DVec2::X * 30.0)]);
        host.send([to(start + DVec2::X * 90.0), up(start + DVec2::X * 90.0)]);
    }
    assert_eq!(cubes.map(|cube| host.position_of(&cube).x), [-100.0, 10.0, 100.0]);
    assert_eq!(host.steps(), ["Move Part by 10"]);
    host.get_mut(id).axes = [false, true, true];
    assert_eq!(host.names(id), ["Arrow(1)"]);
}

#[test]
fn a_selected_vertex_moves_its_part_unless_the_gizmo_deforms() {
    let (mut host, child) = under_a_parent(-2.0);
    let mesh = |host: &TestHost| host.scene().node(child.node()).unwrap().bodies()[0].mesh().unwrap().clone();
    let first = mesh(&host);
    let world = host.pose_of(&child);
    let vertex = first.subshapes().vertices()[0];
    let subshape = Subshape { body: 0, kind: SubshapeKind::Vertex, id: vertex.id };
    host.document.selection_mut().set_subshapes([(child.clone(), subshape)]).unwrap();
    let id = host.add(Gizmo::new(GizmoKind::Translate, Scope::ThisInstance));
    host.drag_handle(id, Handle::Arrow(0), [20.0, 0.0]);
    assert!(mesh(&host) == first && host.pose_of(&child) != world);
    host.document.undo();

    host.get_mut(id).deforms = true;
    let corner = world.transform_point3(first.position(vertex.index).unwrap());
    assert_near(host.gizmo_position(id), corner);

    let start = host.handle_pixel(id, Handle::Arrow(0));
    drag(Button::Primary, start, start + DVec2::X * 20.0)
        .into_iter()
        .for_each(|event| _ = host.send([event]));
    for (before, after) in first
        .corners()
        .zip(mesh(&host).corners())
        .map(|(a, b)| (world.transform_point3(a), world.transform_point3(b)))
    {
        assert_near(after, if before == corner { corner + DVec3::X * 2.0 } else { before });
    }
    assert!(host.pose_of(&child) == world && host.verbs() == ["Move"]);
    assert_near(host.gizmo_position(id), corner + DVec3::X * 2.0);
    host.document.undo();
    assert_eq!(mesh(&host), first);
}

#[test]
fn a_gizmo_on_the_removed_side_of_a_section_is_whole_and_can_be_dragged() {
    let (mut host, id, cubes) = TestHost::with_gizmo(GizmoKind::Translate);
    let whole = host.screen_parts(id);
    host.add(Section::new(Plane::new(DVec3::X * -60.0, DVec3::NEG_X).unwrap()));
    assert_eq!(host.screen_parts(id), whole);
    host.drag_handle(id, Handle::Arrow(0), [25.0, 0.0]);
    assert_eq!(host.position_of(&cubes[1]).x, 25.0);
}

#[test]
fn what_is_typed_is_taken_for_what_it_says_or_not_at_all() {
    use Key::*;
    for (keys, expected) in [
        (&[Digit1, Slash, Digit2][..], 0.5),
        (&[Slash, Digit2, Period, Digit5], -2.5),
        (&[Digit1, KeyE, Minus, Digit3], 0.0),
        (&[Digit2, KeyC, KeyM], 0.0),
        (&[Digit2, KeyM, Backspace], 2.0),
        (&[Digit1, Slash, Digit0], 0.0),
        (&[Digit1, Period, Digit0, Comma, Digit5], 0.0),
        (&[Digit2, Digit5, Digit0], 0.0),
    ] {
        let (mut host, cubes) = TestHost::with_three_cubes();
        host.document.selection_mut().set([&cubes[1]]).unwrap();
        let id = host.add(Gizmo::new(GizmoKind::Translate, Scope::AllUses).with_review(|proposal| {
            Some(proposal.motion).filter(|_| proposal.transform().translation.x <= 100.0)
        }));
        host.click_at(DVec2::new(260.0, 200.0));
        assert!(host.names(id).contains(&"X ▏".into()));
        host.type_in(&[keys, &[Enter]].concat());
        assert_eq!(
            (host.position_of(&cubes[1]).x, host.steps().len()),
            (expected, usize::from(expected != 0.0)),
            "{keys:?}"
        );
    }
}

#[test]
fn a_gizmo_that_goes_from_under_a_resting_pointer_leaves_nothing_behind() {
    let (mut host, id, cubes) = TestHost::with_gizmo(GizmoKind::Translate);
    assert_eq!(
        host.get(id).handle_at(host.scene(), host.view.lens(), [290.0, 200.0]),
        Some(Handle::Arrow(0))
    );
    host.send([to([290.0, 200.0])]);
    host.document.selection_mut().clear();
    host.send([]);
    assert_eq!(host.view.hover(host.scene()).map(|hit| &hit.instance), Some(&cubes[2]));

    host.document.selection_mut().set([&cubes[1]]).unwrap();
    host.click_at(DVec2::new(260.0, 200.0));
    host.type_in(&[Key::Digit5]);
    host.get_mut(id).is_visible = false;
    host.send([]);
    assert!(!host.document.has_gesture());
}

#[test]
fn a_hidden_item_of_the_selection_stays_where_it_is() {
    let (mut host, id, cubes) = TestHost::with_gizmo(GizmoKind::Translate);
    host.document.transaction("Hide", |edit| edit.set_visible([&cubes[0]], false)).unwrap();
    host.document.selection_mut().set(&cubes[..2]).unwrap();
    host.drag_handle(id, Handle::Arrow(0), [30.0, 0.0]);
    assert_eq!([0, 1].map(|index| host.pose_of(&cubes[index]).translation.x.round()), [-100.0, 30.0]);
}
