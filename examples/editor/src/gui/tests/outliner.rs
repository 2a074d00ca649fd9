use egui_kittest::kittest::{NodeT, Queryable};
use pleach::glam::{DAffine3, DVec3};
use pleach::{Body, Scene, primitives};

use super::{BOLT, Desk};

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

fn selected_rows(desk: &Desk) -> Vec<String> {
    let rows = desk
        .harness
        .query_all_by(|node| node.role() == egui::Role::TreeItem && node.is_selected() == Some(true));
    rows.filter_map(|row| row.accesskit_node().label()).collect()
}

#[test]
fn of_a_million_instances_only_the_rows_in_sight_exist() {
    let mut desk = Desk::with_scene(million());
    desk.select("/Rack 700/Pin 800");
    assert_eq!(selected_rows(&desk), ["Pin 800, one of 1000 uses"]);
    assert!(desk.rows().len() < 40);
    desk.press("F6 End Right End");
    assert!(desk.spoken().starts_with("Selected: Pin 999 in Rack 999,"), "{}", desk.spoken());

    desk.press("Ctrl+F");
    desk.write("PIN");
    assert!(desk.shows("The first 10000 of 1000000") && desk.rows().len() < 40);
    desk.write(" 123");
    assert!(desk.shows("1000 found"));
}

#[test]
fn rows_and_the_selection_follow_each_other() {
    let mut desk = Desk::new();
    assert!(!desk.shows("Bolt"));
    desk.select(BOLT);
    assert_eq!(selected_rows(&desk), ["Bolt, one of 5 uses"]);
    desk.click("Rear axle, one of 2 uses");
    assert_eq!(desk.scene().selection().active(), Some(&desk.scene().find("/Rear axle").unwrap()));
    desk.click("Fold Front axle");
    desk.press("Shift+Up");
    assert_eq!((desk.scene().selection().len(), selected_rows(&desk).len()), (2, 2));
}

#[test]
fn the_eye_hides_one_use_and_f2_renames_one() {
    let mut desk = Desk::new();
    desk.click("Hide Rear axle");
    let visible = |desk: &Desk, path| desk.scene().look(&desk.scene().find(path).unwrap()).unwrap().visible;
    assert!(visible(&desk, "/Front axle") && !visible(&desk, "/Rear axle"));
    desk.click("Rear axle, one of 2 uses, hidden");
    desk.press("F2");
    desk.enter("Hinterachse ä");
    desk.press("Shift+H");
    assert!(visible(&desk, "/Front axle") && visible(&desk, "/Hinterachse ä"));
    assert_eq!(desk.steps(), ["Hide", "Rename", "Show all"]);
}

#[test]
fn a_row_is_reparented_by_dragging_or_by_keys_and_stays_in_its_place() {
    let drag = |desk: &mut Desk, rows: [&str; 2]| {
        let [from, to] =
            rows.map(|row| desk.harness.get_by_label(&format!("{row}, one of 2 uses")).rect().center());
        desk.harness.hover_at(from);
        desk.harness.drag_at(from);
        [from + [20.0, 0.0].into(), to].into_iter().for_each(|point| desk.harness.hover_at(point));
        desk.harness.drop_at(to);
        desk.settle();
    };
    let mut desk = Desk::new();
    let place = desk.position("/Rear axle");
    // Both are one node, which cannot hold itself.
    drag(&mut desk, ["Rear axle", "Front axle"]);
    assert!(desk.spoken().contains("Error") && desk.steps().is_empty(), "{}", desk.spoken());
    desk.press("U");
    drag(&mut desk, ["Rear axle", "Front axle"]);
    assert_eq!(desk.position("/Front axle/Rear axle"), place);

    desk.press("Ctrl+X Ctrl+V");
    assert_eq!((desk.position("/Rear axle"), desk.steps()), (place, vec!["Reparent"; 2]));
}

#[test]
fn reparenting_out_of_all_uses_of_a_group_warns_that_parts_have_gone() {
    let mut desk = Desk::new();
    desk.select("/Front axle/Left wheel/Tyre");
    desk.press("Ctrl+X Ctrl+V");
    assert!(desk.shows("the number of parts from 68 to 65"));
}
