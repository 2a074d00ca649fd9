//! Measuring with the pointer, and the dimensions, notes and tolerances of the document.

use pleach::glam::{DAffine3, DVec3};
use pleach::{Body, Button, Event, Pointer, Scene, StandardView, Unit, primitives};

use super::TestEditor;

impl TestEditor {
    /// Clicks where the viewport shows a point, off by some pixels to the right.
    fn click_point(&mut self, point: impl Into<DVec3>, askew: f64) {
        let corner = self.editor().viewport.area.min.to_vec2() * egui::vec2(1280.0, 800.0);
        let pixel = self.editor().viewport.active_view().lens().project(point.into()).unwrap().pixel;
        let pointer = Pointer::mouse([pixel.x + f64::from(corner.x) + askew, pixel.y + f64::from(corner.y)]);
        self.harness.hover_at(egui::pos2(pointer.position.x as f32, pointer.position.y as f32));
        self.settle();
        for event in [
            Event::PointerMoved(pointer),
            Event::PointerDown(pointer, Button::Primary),
            Event::PointerUp(pointer, Button::Primary),
        ] {
            self.editor().viewport.push(event);
            self.settle();
        }
    }

    fn look_from(&mut self, side: StandardView) {
        let editor = self.editor();
        let (view, scene) = (editor.viewport.active_view(), editor.workspace.scene());
        view.look_from(side, scene.up_axis());
        view.fit_all(scene).unwrap();
        self.settle();
    }
}

/// The stand's base alone: 40 by 20 by 5, with a hole of 6 mm in its middle.
fn base() -> TestEditor {
    let stand =
        pleach::import(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/models/stand.step")).unwrap().scene;
    let mut app = TestEditor::with_scene(stand.copy([&stand.find("/Base").unwrap()]).unwrap());
    app.look_from(StandardView::Isometric);
    app
}

#[test]
fn two_clicked_parts_that_touch_are_no_distance_apart_until_one_moves() {
    let mut scene = Scene::new().with_unit(Unit::Millimeter);
    let built = scene.edit(|edit| {
        let block = edit.add_part("Block", [Body::new(primitives::cuboid(DVec3::splat(10.0))?, None)])?;
        edit.add_child(edit.root(), block, DAffine3::IDENTITY)?;
        edit.add_child(edit.root(), block, DAffine3::from_translation(DVec3::new(10.0, 3.0, 0.0)))
    });
    let (second, mut app) = (built.unwrap(), TestEditor::with_scene(scene));
    app.look_from(StandardView::Top);
    app.press("V");
    app.click_point([0.0, 0.0, 5.0], 0.0);
    app.editor().viewport.push(Event::KeyDown(pleach::Key::ShiftLeft));
    app.click_point([10.0, 3.0, 5.0], 0.0);
    app.press("Shift+M");
    assert!(app.announced().contains("Least distance: ≈ 0 mm."), "{}", app.announced());

    let apart = DAffine3::from_translation(DVec3::new(12.0, -3.0, 0.0));
    app.editor().workspace.edit("Move", |edit, _| edit.set_transform(second, apart)).unwrap();
    app.click("Measure tab");
    assert!(app.shows("Keep ≈ 2 mm"));
}

#[test]
fn clicked_measurements_are_listed_in_the_chosen_unit_and_kept_as_dimensions() {
    let mut app = base();
    app.press("M");
    app.click_point([20.0, 10.0, 5.0], 4.0);
    app.click_point([20.0, 0.0, 5.0], -3.0);
    app.press("K");
    app.click_point([8.0, 8.0, 5.0], 0.0);
    app.click("Measure tab");
    assert!(app.shows("Keep 10 mm") && app.shows("Keep 5 mm") && app.steps().is_empty());
    app.click("Unit shown");
    app.click("cm");
    app.click("Keep 1 cm");
    assert_eq!((app.steps(), app.scene().annotations().len()), (vec!["Add a dimension"], 1));
    assert!(app.shows("Keep 0.5 cm") && !app.shows("Keep 1 cm"));
}

#[test]
fn a_clicked_hole_gets_a_dimension_that_is_listed_switched_off_and_removed() {
    let mut app = base();
    app.press("V P");
    app.click_point([20.0, 10.0, 5.0], 0.0);
    app.press("Ctrl+K");
    assert!(app.shows("⌀6 mm") && app.scene().selection().is_empty());
    app.click_point([20.0, 10.0, 5.0], 0.0);
    assert!(app.shows("Dimensions and tolerances") && app.shows("Show ⌀6 mm"));

    app.click("PMI tab");
    app.click("Show ⌀6 mm");
    assert!(app.scene().annotation(app.scene().annotations()[0]).unwrap().is_hidden);
    app.press("Ctrl+Shift+A");
    app.click("⌀6 mm");
    app.press("Delete");
    assert_eq!(app.steps(), ["Add a dimension", "Hide an annotation", "Remove an annotation"]);
    assert!(app.shows("has no dimensions"));
}

#[test]
fn a_new_note_takes_its_text_at_once() {
    let mut app = base();
    app.select("/Base");
    app.press("Ctrl+Shift+K");
    app.enter("Anodise\\nblack");
    assert_eq!(app.scene().annotation(app.scene().annotations()[0]).unwrap().text, "Anodise\nblack");
}
