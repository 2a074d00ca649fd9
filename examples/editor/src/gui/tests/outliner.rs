use egui_kittest::kittest::{NodeT, Queryable};
use pleach::glam::{DAffine3, DVec3};
use pleach::{Body, Scene, primitives};

use super::{BOLT, TestEditor};

/// A thousand racks of a thousand pins.
fn million() -> Scene {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let rack = edit.add_group("Rack")?;
        let pin = edit.add_part("Pin", [Body::new(primitives::cylinder(0.2, 1.0, 3)?, None)])?;
        for (parent, child, name, axis) in
            [(rack, pin, "Pin", DVec3::X), (edit.root(), rack, "Rack", DVec3::Y)]
        {
            for index in 0..1000 {
                let link =
                    edit.add_child(parent, child, DAffine3::from_translation(axis * f64::from(index)))?;
                edit.rename_link(link, format!("{name} {index}"))?;
            }
        }
        Ok(())
    });
    built.unwrap();
    scene
}

fn selected_rows(app: &TestEditor) -> Vec<String> {
    let rows = app
        .harness
        .query_all_by(|node| node.role() == egui::Role::TreeItem && node.is_selected() == Some(true));
    rows.filter_map(|row| row.accesskit_node().label()).collect()
}

#[test]
fn of_a_million_instances_only_the_rows_in_sight_exist() {
    let mut app = TestEditor::with_scene(million());
    app.select("/Rack 700/Pin 800");
    assert_eq!(selected_rows(&app), ["Pin 800, one of 1000000"]);
    assert!(app.rows().len() < 40);
    app.press("F6 End Right End");
    assert!(app.announced().starts_with("Selected: Pin 999 in Rack 999,"), "{}", app.announced());

    app.press("Ctrl+F");
    app.write("PIN");
    assert!(app.shows("The first 10000 of 1000000") && app.rows().len() < 40);
    app.write(" 123");
    assert!(app.shows("1000 found"));
}

#[test]
fn rows_and_the_selection_follow_each_other() {
    let mut app = TestEditor::new();
    assert!(!app.shows("Bolt"));
    app.select(BOLT);
    assert_eq!(selected_rows(&app), ["Bolt, one of 20"]);
    app.click("Rear axle, one of 2");
    assert_eq!(app.scene().selection().active(), Some(&app.scene().find("/Rear axle").unwrap()));
    app.click("Fold Front axle");
    app.press("Shift+Up");
    assert_eq!((app.scene().selection().len(), selected_rows(&app).len()), (2, 2));
}

#[test]
fn the_eye_hides_one_use_and_f2_renames_one() {
    let mut app = TestEditor::new();
    app.click("Hide Rear axle");
    let visible =
        |app: &TestEditor, path| app.scene().look(&app.scene().find(path).unwrap()).unwrap().visible;
    assert!(visible(&app, "/Front axle") && !visible(&app, "/Rear axle"));
    app.click("Rear axle, one of 2, hidden");
    app.press("F2");
    app.enter("Hinterachse ä");
    app.press("Shift+H");
    assert!(visible(&app, "/Front axle") && visible(&app, "/Hinterachse ä"));
    assert_eq!(app.steps(), ["Hide", "Rename", "Show all"]);
}

#[test]
fn a_row_is_reparented_by_dragging_or_by_keys_and_stays_in_its_place() {
    let drag = |app: &mut TestEditor, rows: [&str; 2]| {
        let [from, to] =
            rows.map(|row| app.harness.get_by_label(&format!("{row}, one of 2")).rect().center());
        app.harness.hover_at(from);
        app.harness.drag_at(from);
        for point in [from + [20.0, 0.0].into(), to] {
            app.harness.hover_at(point);
        }
        app.harness.drop_at(to);
        app.settle();
    };
    let mut app = TestEditor::new();
    let place = app.position("/Rear axle");
    // Both are one node, which cannot hold itself.
    drag(&mut app, ["Rear axle", "Front axle"]);
    assert!(app.announced().contains("Error") && app.steps().is_empty(), "{}", app.announced());
    app.press("U");
    drag(&mut app, ["Rear axle", "Front axle"]);
    assert_eq!(app.position("/Front axle/Rear axle"), place);

    app.press("Ctrl+X Ctrl+V");
    assert_eq!((app.position("/Rear axle"), app.steps()), (place, vec!["Reparent"; 2]));
}

#[test]
fn reparenting_out_of_all_uses_of_a_group_warns_that_parts_have_gone() {
    let mut app = TestEditor::new();
    app.select("/Front axle/Left wheel/Tyre");
    app.press("Ctrl+X Ctrl+V");
    assert!(app.shows("the number of parts from 68 to 65"));
}

#[test]
fn a_body_has_a_row_by_which_it_is_hidden_renamed_coloured_and_deleted() {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let body = Body::new(primitives::cuboid(DVec3::ONE)?, None);
        let part = edit.add_part("Weldment", [body.clone().with_name("Flange"), body])?;
        edit.add_child(edit.root(), part, DAffine3::IDENTITY).map(|_| part)
    });
    let part = built.unwrap();
    let mut app = TestEditor::with_scene(scene);
    app.click("Unfold Weldment");
    assert_eq!(app.rows(), ["Weldment", "Flange", "Body 2"]);
    app.click("Hide Flange");
    app.click("Body 2");
    assert_eq!(selected_rows(&app), ["Weldment", "Body 2"]);
    app.press("F2");
    app.enter("Rib");
    assert_eq!(app.rows(), ["Weldment", "Flange, hidden", "Rib"]);
    app.click("Red");
    let coloured = app.scene().node(part).unwrap().bodies().iter().map(|body| body.face_materials().count());
    assert!(coloured.eq([0, 6]));

    app.click("Rib");
    app.press("Up H Delete");
    assert_eq!(app.rows(), ["Weldment", "Rib"]);
    assert_eq!(app.steps(), ["Hide", "Rename", "Change the material", "Show", "Delete a body"]);
}
