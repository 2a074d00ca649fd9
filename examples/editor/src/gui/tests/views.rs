//! Exploded views, sections, saved views and drawings.

use pleach::glam::DVec3;
use pleach::{Anchor, Measurement};

use super::{BOLT, TestEditor};

impl TestEditor {
    fn shown_position(&mut self, path: &str) -> DVec3 {
        let editor = self.editor();
        let (lens, scene) = (editor.viewport.active_view().lens(), editor.workspace.scene());
        lens.shown(scene).world_transform(&scene.find(path).unwrap()).unwrap().translation
    }
}

#[test]
fn exploding_hiding_and_editing_the_steps_touch_no_document() {
    let mut app = TestEditor::new();
    app.click("Views tab");
    app.press("O");
    app.arrive();
    assert!(app.shown_position(BOLT).distance(app.position(BOLT)) > 100.0);
    let steps = |app: &mut TestEditor| {
        app.editor().viewport.settings.appearance.explosion().unwrap().0.steps().to_vec()
    };
    let before = steps(&mut app);
    app.click("Take step 2 earlier");
    app.click("Remove step 1");
    assert!(steps(&mut app).iter().eq([&before[0]].into_iter().chain(&before[2..])));
    app.click("Assemble");
    app.arrive();
    assert_eq!(app.shown_position(BOLT), app.position(BOLT));

    app.select(BOLT);
    app.click("Hide");
    app.fill("Layers shown", "0, 3");
    let own = app.editor().viewport.active_view().appearance().clone();
    assert_eq!((own.hidden().len(), own.subset().layers()), (1, 9));
    assert!(app.steps().is_empty() && !app.document().is_modified());
}

#[test]
fn a_kept_view_comes_back_with_its_sections_measurements_and_explosion() {
    let mut app = TestEditor::new();
    app.click("Sections tab");
    app.click("Add a plane");
    app.click("Add a plane");
    app.fill("Section at", "12");
    app.press("O");
    app.arrive();
    let ends =
        ["/Front axle", "/Rear axle"].map(|path| Anchor::new(app.scene().find(path).unwrap(), DVec3::ZERO));
    app.editor().viewport.settings.measurements.push(Measurement::Distance(ends));
    let (sections, apart) = (app.editor().viewport.settings.sections.clone(), app.shown_position(BOLT));
    assert!(sections.len() == 2 && sections[0].normal().dot(sections[1].normal()) == 0.0);
    app.click("Views tab");
    app.click("Keep this view");
    assert_eq!(app.steps(), ["Keep a view"]);
    let path = app.path("kept.pleach");
    app.editor().workspace.document.save_as(path).unwrap();

    let mut app = app.restart(Some("kept.pleach"));
    app.click("Views tab");
    app.click("Go to View 1");
    app.arrive();
    assert_eq!(app.shown_position(BOLT), apart);
    let editor = app.editor();
    let state = editor.viewport.active_view().state(editor.workspace.scene());
    assert!(state.sections == sections && state.annotations.is_some_and(|shown| shown.len() == 1));
    app.click("Sections tab");
    app.click("Box");
    assert_eq!(app.editor().viewport.settings.sections.len(), 6);
}

#[test]
fn a_drawing_has_the_chosen_scale_and_the_balloons() {
    let mut app = TestEditor::new();
    app.click("Views tab");
    app.press("B");
    app.fill("Scale of the drawing", "1:40");
    app.click("Drawing…");
    let path = app.path("car.svg");
    app.enter(path.to_str().unwrap());
    let svg = std::fs::read_to_string(path).unwrap();
    assert!(svg.contains(">Scale 1:40<") && svg.contains(">Bolt<") && svg.contains("<circle"));
}

#[test]
fn a_section_across_any_axis_removes_the_near_half() {
    let mut app = TestEditor::new();
    app.press("X");
    let sight = app.editor().viewport.active_view().camera().rotation() * DVec3::NEG_Z;
    for axis in ["Y", "Z", "X"] {
        app.click(axis);
        assert!(app.editor().viewport.settings.sections[0].normal().dot(sight) > 0.0, "{axis}");
    }
}
