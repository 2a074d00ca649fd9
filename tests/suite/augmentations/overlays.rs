use std::time::Duration;

use pleach::PointerEventKind::{Click, Down, Enter};
use pleach::glam::{DAffine3, DVec3};
use pleach::{
    Anchor, Augmentation, Axes, Binding, Button, Camera, DrawStats, Gizmo, GizmoKind, Grid, Highlight,
    Instance, Interaction, Key, Label, Labels, Light, LightKind, Measure, Modifiers, NodeShapes, Plane,
    RubberBand, Scope, Section, SnapMarker, Statistics, Tooltips, Trigger, ViewCube,
};

use super::assert_near;
use crate::interaction::{TestHost, down, drag, to, up};
use crate::scenes::{at, line_draws};

#[test]
fn a_tooltip_says_what_to_press_and_stays_put_in_the_picture() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    host.view.bindings_mut().bind("app:open", Binding::new(Key::KeyE).with_modifiers(Modifiers::CTRL));
    let triggers = [
        Trigger::new(Enter).with_hover_text("Gearbox"),
        Trigger::new(Click).with_button(Button::Secondary).with_hover_text("Inspect"),
        Trigger::new(Down).with_action("app:open").with_hover_text("Open"),
        Trigger::new(Down).with_hover_text("Secret").with_feedback(false),
    ];
    host.document
        .transaction("Ask", |edit| Interaction::new(triggers).assign(edit, cubes[2].node()))
        .unwrap();
    let id = host.add(Tooltips::default());
    let text = "Gearbox\nRight button: Inspect\nCtrl+E: Open";
    host.send([to([310.0, 200.0])]);
    assert!(host.names(id) == [text] && host.extent(id, text).max.x <= 400.0);
    host.send([to([305.0, 205.0])]);
    assert!(!host.draw_if_needed());
    for (event, is_shown) in
        [(down([305.0, 205.0]), false), (up([305.0, 205.0]), true), (to([200.0, 200.0]), false)]
    {
        host.send([event]);
        assert_eq!(host.names(id).len(), usize::from(is_shown));
    }
}

#[test]
fn the_box_and_the_lasso_show_while_they_are_drawn() {
    let (mut host, _) = TestHost::with_three_cubes();
    let id = host.add(RubberBand::default());
    host.send([down([10.0, 20.0]), to([110.0, 70.0])]);
    assert_near(host.extent(id, "Inside").size(), [100.0, 50.0, 0.0]);
    host.send([up([110.0, 70.0])]);
    assert!(host.screen_parts(id).is_empty());

    host.holding(Key::KeyL, [down([10.0, 10.0]), to([110.0, 10.0]), to([30.0, 30.0]), to([10.0, 110.0])]);
    let (_, inside) = host.screen_parts(id).pop().unwrap();
    let area: f64 = inside.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() * 0.5).sum();
    assert!(area == 2000.0 && host.names(id) == ["Outline", "Inside"]);
}

#[test]
fn statistics_tell_of_the_last_frame_and_ask_for_none() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    host.document
        .transaction("Away", |edit| edit.set_transform(cubes[0].link().unwrap(), at(9e3, 0.0, 0.0)))
        .unwrap();
    let id = host.add(Statistics::default());
    let mut stats = DrawStats::default();
    stats.draws = 7;
    stats.uploaded.bytes = 1500;
    stats.resident.bytes = 500_000;
    stats.target_bytes = 2_000_000;
    host.send([to([200.0, 200.0])]);
    let frame = host.view.frame(host.document.scene()).unwrap();
    host.view.note_shown(&frame, host.now + Duration::from_millis(9));
    (1..=200).for_each(|tenths| host.view.note_drawn(stats, Duration::from_micros(tenths * 100)));
    assert!(!host.draw_if_needed());

    host.look_along([0.0, 0.1, -1.0]);
    let rows = [
        "Frame time",
        "20 ms",
        "Instances",
        "2 of 3",
        "Triangles",
        "24 of 36",
        "Draws",
        "7",
        "Uploaded",
        "1.5 kB",
    ];
    assert_eq!(
        host.names(id),
        [&rows[..], &["GPU memory", "2.5 MB", "Input latency", "9 ms", "Frame times"]].concat()
    );
    assert_eq!(host.screen_parts(id).pop().unwrap().1.len(), 119 * 2);
}

#[test]
fn cameras_and_lights_have_shapes_that_select_them() {
    let (mut host, _) = TestHost::with_three_cubes();
    let added = host.document.transaction("Add", |edit| {
        let camera = edit.add_camera(
            "Camera",
            Camera::default().looking_at(DVec3::Y * 100.0, DVec3::new(9.0, 100.0, 0.0), DVec3::Z)?,
        )?;
        let light = edit.add_light("Light", Light::new(LightKind::Point))?;
        let places =
            [(camera, DAffine3::IDENTITY), (light, at(0.0, -100.0, 0.0)), (light, at(100.0, -100.0, 0.0))];
        places
            .into_iter()
            .map(|(node, place)| edit.add_child(edit.root(), node, place))
            .collect::<Result<Vec<_>, _>>()
    });
    let nodes: Vec<_> =
        added.unwrap().into_iter().map(|link| host.scene().instance([link]).unwrap()).collect();
    let id = host.add(NodeShapes::default());
    host.add(Highlight::default());
    for (pixel, node) in [[248.0, 100.0], [202.0, 300.0], [300.0, 315.0]].into_iter().zip(&nodes) {
        host.click_at(pixel.into());
        assert_eq!(host.selected(), std::slice::from_ref(node));
        assert_eq!(
            line_draws(&host.view.frame(host.document.scene()).unwrap()).count(),
            4,
            "one is highlighted"
        );
    }
    host.send(drag(Button::Primary, [150.0, 260.0], [350.0, 340.0]));
    assert_eq!(host.selected().len(), 2);

    host.view.set_camera(host.view.camera().with_height(800.0).unwrap());
    host.draw_if_needed();
    assert_eq!(host.get(id).segments()[0].stand_ins.as_slice()[0].transform.matrix3.z_axis.length(), 96.0);
    host.document.undo();
    assert!(host.draw_if_needed() && host.get(id).segments()[0].stand_ins.as_slice().is_empty());
}

#[test]
fn none_builds_anything_when_nothing_of_its_own_has_changed_and_each_can_be_hidden() {
    macro_rules! check {
        ($($augmentation:expr, $heeds_the_camera:expr;)*) => {$({
            let (mut host, cubes) = TestHost::with_three_cubes();
            host.document.selection_mut().set(&cubes).unwrap();
            let bare = host.view.frame(host.document.scene()).unwrap().draws().count();
            let id = host.add($augmentation(&cubes[0]));
            let first = host.revisions(id);
            host.document.transaction("Note", |edit| edit.set_attribute(cubes[0].node(), "app:note", 1)).unwrap();
            host.send([to([5.0, 5.0])]);
            assert_eq!(host.revisions(id), first, "{}", stringify!($augmentation));
            host.look_along([1.0, 2.0, -3.0]);
            assert_eq!(host.revisions(id) != first, $heeds_the_camera, "{}", stringify!($augmentation));
            host.get_mut(id).is_visible = false;
            assert_eq!(host.view.frame(host.document.scene()).unwrap().draws().count(), bare);
        })*};
    }
    check! {
        |_| Highlight::default(), false;
        |_| Statistics::default(), false;
        |_| RubberBand::default(), false;
        |_| SnapMarker::default(), false;
        |_| Measure::default(), false;
        |_| NodeShapes::default(), false;
        |_| Tooltips::default(), false;
        |_| Axes::default(), true;
        |_| ViewCube::default(), true;
        |_| Grid::default(), true;
        |_| Gizmo::new(GizmoKind::Rotate, Scope::AllUses), true;
        |_| Section::new(Plane::new(DVec3::ZERO, DVec3::X).unwrap()), true;
        |cube: &Instance| Labels::new([Label::new(Anchor::new(cube.clone(), DVec3::ZERO), "Cube")]), true;
    }
}
