//! Measures, clashes, the parts list and mates.

use egui::Role;
use egui_kittest::kittest::{NodeT, Queryable};
use pleach::glam::{DAffine3, DVec3};
use pleach::{Body, Scene, Subshape, SubshapeKind, Unit, primitives};

use super::{BOLT, TestEditor};

impl TestEditor {
    /// The label of the first row of the parts list with this name.
    fn parts_row(&self, name: &str) -> String {
        let buttons =
            self.harness.query_all_by_role(Role::Button).filter_map(|row| row.accesskit_node().label());
        let is_row = |label: &String| label.trim_start().starts_with(char::is_numeric) && label.contains('×');
        buttons.filter(is_row).find(|label| label.contains(name)).unwrap()
    }
}

#[test]
fn a_row_of_the_parts_list_selects_its_instances_and_follows_edits() {
    let mut app = TestEditor::new();
    app.click("Parts tab");
    let row = app.parts_row("Bolt");
    assert!(row.ends_with("×20"), "{row}");
    app.click(&row);
    assert_eq!(app.scene().selection().len(), 20);
    assert!(app.shows("Volume of one: ≈") && app.steps().is_empty());

    app.select(BOLT);
    app.press("U Delete");
    assert!(app.parts_row("Bolt").ends_with("×19"));
    app.press("Ctrl+Z");
    app.click("Indented");
    assert!(app.parts_row("Bolt").ends_with("×5") && app.parts_row("Axle").ends_with("×2"));

    app.click("Export as CSV…");
    app.enter(&app.path("car.csv").display().to_string());
    let text = std::fs::read_to_string(app.path("car.csv")).unwrap();
    assert!(text.lines().any(|line| line.starts_with("3,") && line.contains(",5,\"Bolt\"")), "{text}");
}

/// Two cubes of 10 mm, with the lid's centre at this height above the base's.
fn base_and_lid(height: f64) -> TestEditor {
    let mut scene = Scene::new().with_unit(Unit::Millimeter);
    let built = scene.edit(|edit| {
        for (name, z) in [("Base", 0.0), ("Lid", height)] {
            let part = edit.add_part(name, [Body::new(primitives::cuboid(DVec3::splat(10.0))?, None)])?;
            edit.add_child(edit.root(), part, DAffine3::from_translation(DVec3::new(0.0, 1.0, z)))?;
        }
        Ok(())
    });
    built.map(|()| TestEditor::with_scene(scene)).unwrap()
}

#[test]
fn the_selection_shows_its_measures_in_the_chosen_unit() {
    let mut app = base_and_lid(35.4);
    app.select("/Lid");
    assert!(app.shows("Size: 10 × 10 × 10 mm"));
    app.click("Measure tab");
    assert!(app.shows("≈ 1000 mm³"));
    app.press("Ctrl+A Shift+M");
    assert!(app.announced().contains("Least distance: ≈ 25.4 mm."), "{}", app.announced());
    assert_eq!(app.editor().viewport.settings.measurements.len(), 1);
    app.click("Unit shown");
    app.click("in");
    assert!(app.shows("≈ 1 in"));
}

#[test]
fn clashes_are_listed_shown_and_checked_again_without_touching_the_history() {
    let mut app = base_and_lid(10.5);
    let wait_for = |app: &mut TestEditor, text: &str| {
        while !app.shows(text) || app.shows("Stop checking") {
            assert!(app.harness.ctx.cumulative_pass_nr() < 20_000, "it never shows {text}");
            std::thread::sleep(std::time::Duration::from_millis(2));
            app.harness.step();
        }
    };
    app.click("Clashes tab");
    app.click("Check all");
    wait_for(&mut app, "0 interferences, 0 contacts, 0 clearances");
    app.fill("Clearance", "1 1/2");
    wait_for(&mut app, "1 clearance");
    app.click("Base and Lid ≈ 0.5 mm");
    let settings = app.editor().viewport.settings.clone();
    assert!(settings.appearance.unghosted().is_some() && settings.clash.is_some());
    assert!(app.scene().selection().len() == 2 && app.steps().is_empty());
    app.click("Show everything again");
    let settings = app.editor().viewport.settings.clone();
    assert!(settings.appearance.unghosted().is_none() && settings.clash.is_none());

    let lid = app.scene().find("/Lid").unwrap().link().unwrap();
    app.editor().workspace.edit("Move", |edit, _| edit.set_transform(lid, DAffine3::IDENTITY)).unwrap();
    wait_for(&mut app, "Base and Lid interfere");
}

#[test]
fn a_mate_moves_the_part_that_was_selected_first_in_one_step() {
    let mut app = base_and_lid(70.0);
    app.select("/Lid");
    app.press("Ctrl+M");
    assert!(app.shows("Select a face, an edge or a vertex") && app.steps().is_empty());

    let [bottom, top] = [("/Lid", 4), ("/Base", 5)].map(|(path, id)| {
        (app.scene().find(path).unwrap(), Subshape { body: 0, kind: SubshapeKind::Face, id })
    });
    app.editor().workspace.document.selection_mut().set_subshapes([bottom, top]).unwrap();
    app.settle();
    app.fill("Offset", "0,2 cm");
    app.click("Move the first onto the second");
    assert_eq!((app.position("/Lid"), app.steps()), (DVec3::new(0.0, 1.0, 12.0), vec!["Mate"]));
}

#[test]
fn a_material_goes_to_every_selected_part_and_their_masses_add_up() {
    let mut app = base_and_lid(20.0);
    let choose = |app: &mut TestEditor, name| ["Material of the part", name].map(|label| app.click(label));
    app.press("Ctrl+A");
    choose(&mut app, "Steel");
    assert!(app.shows("Selected: 2 items") && app.shows("Mass: ≈ 15.7 g"));
    app.select("/Lid");
    app.fill("Density in kg/m³", "2,700");
    assert!(app.shows("thousands separator") && app.shows("Mass: ≈ 7.85 g"));
    app.fill("Density in kg/m³", "2700");
    assert!(!app.shows("thousands separator") && app.shows("Mass: ≈ 2.7 g"));
    app.press("Ctrl+A");
    assert!(app.shows("Mass: ≈ 10.55 g"));
    choose(&mut app, "None");
    assert!(app.shows("Choose a material"));
}

#[test]
fn a_part_number_and_a_material_split_no_row_of_the_parts_list() {
    let mut app = TestEditor::new();
    app.select(BOLT);
    app.click("This instance");
    app.fill("Part number", "M12");
    app.fill("Density in kg/m³", "7850");
    app.click("Parts tab");
    assert!(app.parts_row("Bolt").ends_with("×20"));
}
