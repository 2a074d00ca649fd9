//! Random events, with all augmentations at once.

use std::time::Duration;

use pleach::glam::{DVec2, DVec3};
use pleach::{
    Annotations, Axes, DisplayMode, DisplayStyle, Event, Exposure, Gizmo, GizmoKind, GizmoOrientation, Grid,
    Highlight, Key, Measure, MeasureKind, Plane, RubberBand, Scope, Section, SnapMarker, Statistics,
    Tooltips, ViewCube,
};

use crate::interaction::random_input::event;
use crate::interaction::{TestHost, down, to, up};
use crate::scenes::rounds;

#[test]
fn with_every_augmentation_and_any_events_nothing_fails_or_sticks() {
    let mut steps = 0;
    let mut measurements = 0;
    for round in rounds(40) {
        let mut random = fastrand::Rng::with_seed(round);
        let (mut host, cubes) = TestHost::with_three_cubes();
        let mode =
            [DisplayMode::ShadedWithEdges, DisplayMode::HiddenLine, DisplayMode::XRay][round as usize % 3];
        host.view.set_display(DisplayStyle::from(mode).with_scene_lights(Exposure::Automatic)).unwrap();
        let all = host.view.augmentations_mut();
        _ = (
            all.add(Highlight::default()),
            all.add(Grid::default()),
            all.add(Axes::default()),
            all.add(RubberBand::default()),
        );
        _ = (all.add(SnapMarker::default()), all.add(Tooltips::default()), all.add(Statistics::default()));
        all.add(Section::new(Plane::new(DVec3::X * 90.0, DVec3::new(-1.0, 0.2, -0.3)).unwrap()));
        let annotations = all.add(Annotations::default());
        let measure = all.add(Measure::default());
        let gizmo = all.add(Gizmo::new(GizmoKind::Translate, Scope::ThisInstance));
        all.add(ViewCube::default());
        host.document.selection_mut().set(&cubes).unwrap();
        let kinds = [
            MeasureKind::Distance,
            MeasureKind::Angle,
            MeasureKind::Perpendicular,
            MeasureKind::Thickness,
            MeasureKind::Spacing,
            MeasureKind::LeastDistance,
            MeasureKind::Inclination,
            MeasureKind::Length,
        ];

        for _ in 0..60 {
            let near = DVec2::splat(200.0)
                + DVec2::from_angle(f64::from(random.u8(..8)) * 0.785) * random.f64() * 115.0;
            let keys =
                [Key::Digit2, Key::Digit0, Key::Minus, Key::Period, Key::Tab, Key::Backspace, Key::Enter];
            match random.u8(..16) {
                0 => {
                    host.get_mut(gizmo).kind =
                        random.choice([GizmoKind::Translate, GizmoKind::Rotate, GizmoKind::Scale]).unwrap()
                }
                1 => host.get_mut(gizmo).orientation = GizmoOrientation::Local,
                2 => host.get_mut(measure).kind = random.choice(kinds).filter(|_| random.u8(..3) > 0),
                3 => _ = host.document.undo(),
                12 if !host.document.has_gesture()
                    && let Some(last) = host.get(measure).measurements.last() =>
                {
                    let dimension = last.clone().into();
                    let kept = host
                        .document
                        .transaction("Keep", |edit| edit.add_annotation(edit.root(), &dimension));
                    host.get_mut(annotations).selected = Some(kept.unwrap());
                }
                4 => host.document.selection_mut().set(random.choice(&cubes)).unwrap(),
                5..8 => _ = host.send([down(near), to(near + 9.0 * f64::from(random.u8(..3)))]),
                8 | 9 => _ = host.send([up(near)]),
                10 | 11 => {
                    _ = host.send(
                        random
                            .choice(keys)
                            .into_iter()
                            .flat_map(|key| [Event::KeyDown(key), Event::KeyUp(key)]),
                    )
                }
                _ => _ = host.send(Vec::from_iter((0..random.u8(..6)).map(|_| event(&mut random)))),
            }
            host.now += Duration::from_millis(random.u64(..40));
            if host.view.needs_frame(host.scene()) {
                let frame = host
                    .view
                    .frame(host.document.scene())
                    .unwrap_or_else(|error| panic!("{round}: {error:?}"));
                assert!(frame.draws().all(|draw| draw.to_view.is_finite()), "{round}");
            }
        }
        host.send([Event::FocusLost]);
        for _ in 0..4 {
            host.wait(0.2, 5.0);
            host.draw_if_needed();
        }
        assert!(!host.document.has_gesture() && host.get(gizmo).held().is_none(), "{round}");
        assert!(!host.view.needs_frame(host.scene()) && !host.view.needs_tick(host.scene()), "{round}");
        steps += host.document.undo_steps().len() + host.document.redo_steps().len();
        measurements += host.get(measure).measurements.len();
    }
    assert!(steps > 10 && measurements > 2, "{steps} {measurements}");
}
