use std::time::Duration;

use pleach::PointerEventKind::{Click, Down, Enter};
use pleach::glam::{DAffine3, DVec2, DVec3, UVec2};
use pleach::{
    Anchor, Augmentation, AugmentationId, Axes, Binding, Button, Camera, DrawStats, Event, Fonts, Gizmo,
    GizmoKind, Grid, Highlight, Instance, Interaction, Key, Label, Labels, Light, LightKind, Measure,
    Modifiers, NodeShapes, Plane, Projection, RubberBand, Scope, Section, SnapMarker, Statistics, Tooltips,
    Trigger, ViewCube, ViewError,
};

use super::assert_near;
use crate::interaction::{Desk, down, drag, to, up};
use crate::scenes::{at, line_draws};

fn labelled(texts: &[&str]) -> (Desk, AugmentationId<Labels>, [Instance; 3]) {
    let (mut desk, cubes) = Desk::with_three_cubes();
    let labels = cubes
        .iter()
        .zip(texts)
        .map(|(cube, text)| Label::new(Anchor::new(cube.clone(), DVec3::Y * 20.0), *text));
    let id = desk.add(Labels::new(labels));
    (desk, id, cubes)
}

#[test]
fn labels_keep_up_with_the_camera_and_the_nearer_lie_on_top() {
    let (mut desk, id, cubes) = labelled(&["left", "middle", "right"]);
    desk.view.set_camera(desk.view.camera().with_projection(Projection::Perspective));
    for (direction, order) in
        [([1.0, 0.3, -1.0], ["right", "middle", "left"]), ([-1.0, 0.3, -1.0], ["left", "middle", "right"])]
    {
        desk.look_along(direction);
        let text = desk.extent(id, "left");
        let anchor = desk.pixel_of([-100.0, 20.0, 0.0]);
        assert!(DVec2::new(text.min.x, text.center().y).abs_diff_eq(anchor + desk.get(id).offset, 0.5));
        assert_eq!(desk.names(id), order);
    }
    desk.view.set_camera(
        desk.view.camera().looking_at(DVec3::new(-50.0, 20.0, 0.0), DVec3::Y * 20.0, DVec3::Z).unwrap(),
    );
    assert_eq!(desk.names(id), ["right", "middle"]);
    desk.document.transaction("Hide", |edit| edit.set_visible([&cubes[1]], false)).unwrap();
    desk.change(id).labels_mut()[2].text = "new".into();
    assert_eq!(desk.names(id), ["new"]);
}

#[test]
fn text_lies_on_the_frames_own_pixels_and_is_rendered_once() {
    let (mut desk, id, _) = labelled(&["⌀20 ±0.1"]);
    let texture = |desk: &mut Desk| {
        desk.draws();
        desk.get(id).segments()[0]
            .scene
            .materials()
            .find_map(|(_, material)| material.texture.clone())
            .unwrap()
    };
    let width = desk.extent(id, "⌀20 ±0.1").size().x;
    for scale_factor in [1.25, 1.5, 2.0, 3.0] {
        desk.send([Event::Resized { size: UVec2::splat((400.0 * scale_factor) as u32), scale_factor }]);
        let first = texture(&mut desk);
        let extent = desk.extent(id, "⌀20 ±0.1");
        assert_near(extent.size() * scale_factor, first.image().size.as_dvec2().extend(0.0));
        assert_near(extent.min * scale_factor, (extent.min * scale_factor).round());
        assert!((extent.size().x - width).abs() < 2.0);
        desk.look_along([0.1, scale_factor, -3.0]);
        assert_eq!(texture(&mut desk).stamp(), first.stamp());
    }
}

#[test]
fn any_text_can_be_shown_and_fonts_can_be_added() {
    let long = "wide ".repeat(100_000) + &"\n".repeat(100_000);
    let (mut desk, id, _) = labelled(&["", "\0\u{202e}a\u{301}\u{301}\t\r\n\u{2029}漢🙂", &long]);
    let size = desk.extent(id, &long).size();
    assert!(size.x < 1500.0 && size.y < 700.0);

    let (mut desk, id, _) = labelled(&["iiii"]);
    let narrow = desk.extent(id, "iiii").size().x;
    desk.view.set_fonts(Fonts::default().with_fallback(dejavu::sans_mono::regular()).unwrap());
    assert_eq!(desk.extent(id, "iiii").size().x, narrow);
    desk.view.set_fonts(Fonts::default().with_main(dejavu::sans_mono::regular().to_vec()).unwrap());
    assert!(desk.extent(id, "iiii").size().x > narrow + 10.0);
    assert!(matches!(Fonts::default().with_main(&dejavu::sans::regular()[..99]), Err(ViewError::NotAFont)));
}

#[test]
fn a_tooltip_says_what_to_press_and_stays_put_in_the_picture() {
    let (mut desk, cubes) = Desk::with_three_cubes();
    desk.view.bindings_mut().bind("app:open", Binding::new(Key::KeyE).with_modifiers(Modifiers::CTRL));
    let triggers = [
        Trigger::new(Enter).with_hover_text("Gearbox"),
        Trigger::new(Click).with_button(Button::Secondary).with_hover_text("Inspect"),
        Trigger::new(Down).with_action("app:open").with_hover_text("Open"),
        Trigger::new(Down).with_hover_text("Secret").with_feedback(false),
    ];
    desk.document
        .transaction("Ask", |edit| Interaction::new(triggers).assign(edit, cubes[2].node()))
        .unwrap();
    let id = desk.add(Tooltips::default());
    let text = "Gearbox\nRight button: Inspect\nCtrl+E: Open";
    desk.send([to([310.0, 200.0])]);
    assert!(desk.names(id) == [text] && desk.extent(id, text).max.x <= 400.0);
    desk.send([to([305.0, 205.0])]);
    assert!(!desk.draws());
    for (event, is_shown) in
        [(down([305.0, 205.0]), false), (up([305.0, 205.0]), true), (to([200.0, 200.0]), false)]
    {
        desk.send([event]);
        assert_eq!(desk.names(id).len(), usize::from(is_shown));
    }
}

#[test]
fn the_box_and_the_lasso_show_while_they_are_drawn() {
    let (mut desk, _) = Desk::with_three_cubes();
    let id = desk.add(RubberBand::default());
    desk.send([down([10.0, 20.0]), to([110.0, 70.0])]);
    assert_near(desk.extent(id, "Inside").size(), [100.0, 50.0, 0.0]);
    desk.send([up([110.0, 70.0])]);
    assert!(desk.on_screen(id).is_empty());

    desk.holding(Key::KeyL, [down([10.0, 10.0]), to([110.0, 10.0]), to([30.0, 30.0]), to([10.0, 110.0])]);
    let (_, inside) = desk.on_screen(id).pop().unwrap();
    let area: f64 = inside.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() * 0.5).sum();
    assert!(area == 2000.0 && desk.names(id) == ["Outline", "Inside"]);
}

#[test]
fn statistics_tell_of_the_last_frame_and_ask_for_none() {
    let (mut desk, cubes) = Desk::with_three_cubes();
    desk.document
        .transaction("Away", |edit| edit.set_transform(cubes[0].link().unwrap(), at(9e3, 0.0, 0.0)))
        .unwrap();
    let id = desk.add(Statistics::default());
    let mut stats = DrawStats::default();
    stats.draws = 7;
    stats.uploaded.bytes = 1500;
    stats.resident.bytes = 500_000;
    stats.target_bytes = 2_000_000;
    desk.send([to([200.0, 200.0])]);
    let frame = desk.view.frame(desk.document.scene()).unwrap();
    desk.view.note_shown(&frame, desk.now + Duration::from_millis(9));
    (1..=200).for_each(|tenths| desk.view.note_drawn(stats, Duration::from_micros(tenths * 100)));
    assert!(!desk.draws());

    desk.look_along([0.0, 0.1, -1.0]);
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
        desk.names(id),
        [&rows[..], &["GPU memory", "2.5 MB", "Input latency", "9 ms", "Frame times"]].concat()
    );
    assert_eq!(desk.on_screen(id).pop().unwrap().1.len(), 119 * 2);
}

#[test]
fn cameras_and_lights_have_shapes_that_select_them() {
    let (mut desk, _) = Desk::with_three_cubes();
    let added = desk.document.transaction("Add", |edit| {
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
        added.unwrap().into_iter().map(|link| desk.scene().instance([link]).unwrap()).collect();
    let id = desk.add(NodeShapes::default());
    desk.add(Highlight::default());
    for (pixel, node) in [[248.0, 100.0], [202.0, 300.0], [300.0, 315.0]].into_iter().zip(&nodes) {
        desk.tap(pixel.into());
        assert_eq!(desk.selected(), std::slice::from_ref(node));
        assert_eq!(
            line_draws(&desk.view.frame(desk.document.scene()).unwrap()).count(),
            4,
            "one is highlighted"
        );
    }
    desk.send(drag(Button::Primary, [150.0, 260.0], [350.0, 340.0]));
    assert_eq!(desk.selected().len(), 2);

    desk.view.set_camera(desk.view.camera().with_height(800.0).unwrap());
    desk.draws();
    assert_eq!(desk.get(id).segments()[0].stand_ins.as_slice()[0].transform.matrix3.z_axis.length(), 96.0);
    desk.document.undo();
    assert!(desk.draws() && desk.get(id).segments()[0].stand_ins.as_slice().is_empty());
}

#[test]
fn none_builds_anything_when_nothing_of_its_own_has_changed_and_each_can_be_hidden() {
    macro_rules! check {
        ($($augmentation:expr, $heeds_the_camera:expr;)*) => {$({
            let (mut desk, cubes) = Desk::with_three_cubes();
            desk.document.selection_mut().set(&cubes).unwrap();
            let bare = desk.view.frame(desk.document.scene()).unwrap().draws().count();
            let id = desk.add($augmentation(&cubes[0]));
            let first = desk.revisions(id);
            desk.document.transaction("Note", |edit| edit.set_attribute(cubes[0].node(), "app:note", 1)).unwrap();
            desk.send([to([5.0, 5.0])]);
            assert_eq!(desk.revisions(id), first, "{}", stringify!($augmentation));
            desk.look_along([1.0, 2.0, -3.0]);
            assert_eq!(desk.revisions(id) != first, $heeds_the_camera, "{}", stringify!($augmentation));
            desk.change(id).is_visible = false;
            assert_eq!(desk.view.frame(desk.document.scene()).unwrap().draws().count(), bare);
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

#[test]
fn a_label_goes_with_the_point_that_is_cut_away() {
    let (mut desk, id, _) = labelled(&["left", "middle"]);
    desk.view.set_clip_planes(pleach::Plane::new(DVec3::X * -50.0, DVec3::X)).unwrap();
    assert_eq!(desk.names(id), ["middle"]);
}
