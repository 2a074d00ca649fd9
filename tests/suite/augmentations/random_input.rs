use std::time::Duration;

use pleach::glam::{DVec2, DVec3};
use pleach::{
    Axes, DisplayMode, DisplayStyle, Event, Exposure, Gizmo, GizmoKind, GizmoOrientation, Grid, Highlight,
    Key, Measure, MeasureKind, Plane, RubberBand, Scope, Section, SnapMarker, Statistics, Tooltips, ViewCube,
};

use crate::interaction::random_input::event;
use crate::interaction::{Desk, down, to, up};
use crate::scenes::rounds;

#[test]
fn with_every_augmentation_and_any_events_nothing_fails_or_sticks() {
    let mut steps = 0;
    let mut measurements = 0;
    for round in rounds(40) {
        let mut random = fastrand::Rng::with_seed(round);
        let (mut desk, cubes) = Desk::with_three_cubes();
        let mode =
            [DisplayMode::ShadedWithEdges, DisplayMode::HiddenLine, DisplayMode::XRay][round as usize % 3];
        desk.view.set_display(DisplayStyle::from(mode).with_scene_lights(Exposure::Automatic)).unwrap();
        let all = desk.view.augmentations_mut();
        _ = (
            all.add(Highlight::default()),
            all.add(Grid::default()),
            all.add(Axes::default()),
            all.add(RubberBand::default()),
        );
        _ = (all.add(SnapMarker::default()), all.add(Tooltips::default()), all.add(Statistics::default()));
        all.add(Section::new(Plane::new(DVec3::X * 90.0, DVec3::new(-1.0, 0.2, -0.3)).unwrap()));
        let measure = all.add(Measure::default());
        let gizmo = all.add(Gizmo::new(GizmoKind::Translate, Scope::ThisInstance));
        all.add(ViewCube::default());
        desk.document.selection_mut().set(&cubes).unwrap();

        for _ in 0..60 {
            let near = DVec2::splat(200.0)
                + DVec2::from_angle(f64::from(random.u8(..8)) * 0.785) * random.f64() * 115.0;
            let keys =
                [Key::Digit2, Key::Digit0, Key::Minus, Key::Period, Key::Tab, Key::Backspace, Key::Enter];
            match random.u8(..16) {
                0 => {
                    desk.change(gizmo).kind =
                        random.choice([GizmoKind::Translate, GizmoKind::Rotate, GizmoKind::Scale]).unwrap()
                }
                1 => desk.change(gizmo).orientation = GizmoOrientation::Local,
                2 => {
                    desk.change(measure).kind =
                        random.choice([None, Some(MeasureKind::Distance), Some(MeasureKind::Angle)]).unwrap()
                }
                3 => _ = desk.document.undo(),
                4 => desk.document.selection_mut().set(random.choice(&cubes)).unwrap(),
                5..8 => _ = desk.send([down(near), to(near + 9.0 * f64::from(random.u8(..3)))]),
                8 | 9 => _ = desk.send([up(near)]),
                10 | 11 => {
                    _ = desk.send(
                        random
                            .choice(keys)
                            .into_iter()
                            .flat_map(|key| [Event::KeyDown(key), Event::KeyUp(key)]),
                    )
                }
                _ => _ = desk.send(Vec::from_iter((0..random.u8(..6)).map(|_| event(&mut random)))),
            }
            desk.now += Duration::from_millis(random.u64(..40));
            if desk.view.needs_frame(desk.scene()) {
                let frame = desk
                    .view
                    .frame(desk.document.scene())
                    .unwrap_or_else(|error| panic!("{round}: {error:?}"));
                assert!(frame.draws().all(|draw| draw.to_view.is_finite()), "{round}");
            }
        }
        desk.send([Event::FocusLost]);
        for _ in 0..4 {
            desk.wait(0.2, 5.0);
            desk.draws();
        }
        assert!(!desk.document.has_gesture() && desk.get(gizmo).held().is_none(), "{round}");
        assert!(!desk.view.needs_frame(desk.scene()) && !desk.view.needs_tick(desk.scene()), "{round}");
        steps += desk.document.undo_steps().len() + desk.document.redo_steps().len();
        measurements += desk.get(measure).measurements.len();
    }
    assert!(steps > 10 && measurements > 2, "{steps} {measurements}");
}
