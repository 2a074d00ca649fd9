use pleach::glam::{DAffine3, DVec3};
use pleach::metadata::{PROPERTIES, Property};
use pleach::{Content, LightKind, Scope, Space, Unit, UpAxis, Value};

use super::{BOLT, TestEditor};
use crate::gui::command::Command;

const AXLE: &str = "/Front axle";

#[test]
fn a_field_follows_the_model_until_something_is_typed_into_it() {
    let mut app = TestEditor::new();
    app.select(AXLE);
    let nudge = |app: &mut TestEditor| {
        let by = DAffine3::from_translation(DVec3::ONE);
        let moved = app
            .editor()
            .workspace
            .edit("Nudge", |edit, _| edit.transform(&edit.selection(), by, Space::World, Scope::AllUses));
        moved.unwrap();
        app.settle();
        ["Position X", "Position Y"].map(|name| app.field(name).value().unwrap())
    };
    assert_eq!(nudge(&mut app), ["1301", "1"]);
    app.focus("Position X");
    app.write("1,");
    assert_eq!(nudge(&mut app), ["1,", "2"]);
    app.enter("5");
    assert_eq!(app.position(AXLE).truncate(), [1.5, 2.0].into());
    assert_eq!(app.field("Position X").value().unwrap(), "1.5");
    assert_eq!(app.steps(), ["Nudge", "Nudge", "Move Front axle by 1300.5 mm"]);
}

#[test]
fn what_is_no_finite_number_or_was_not_confirmed_changes_nothing() {
    let mut app = TestEditor::new();
    app.select(AXLE);
    for (field, text) in
        [("Position X", "nan"), ("Rotation Z", "inf"), ("Scale Y", "1e999"), ("Move by Y", "1/0")]
    {
        app.fill(field, text);
        assert!(app.announced().contains(&format!("“{text}” is not a finite number")), "{}", app.announced());
    }
    app.focus("Position X");
    app.press("Tab Tab");
    app.write("7");
    app.press("Escape");
    assert!(app.steps().is_empty());
    assert_eq!(app.field("Position X").value().unwrap(), "1300");
}

#[test]
fn a_typed_value_goes_to_the_item_that_it_was_typed_for() {
    let mut app = TestEditor::new();
    app.select(AXLE);
    app.focus("Position Y");
    app.write("8");
    app.click("Rear axle, one of 2");
    assert_eq!([AXLE, "/Rear axle"].map(|path| app.position(path).y), [8.0, 0.0]);
}

#[test]
fn rotation_scale_and_matrix_agree() {
    let mut app = TestEditor::new();
    app.select(AXLE);
    app.fill("Rotation Z", "90");
    app.fill("Scale X", "2");
    app.click("Matrix");
    assert_eq!(["X axis X", "X axis Y"].map(|name| app.field(name).value().unwrap()), ["0", "2"]);
    app.fill("X axis Y", "3");
    assert_eq!(["Scale X", "Rotation Z"].map(|name| app.field(name).value().unwrap()), ["3", "90"]);
}

#[test]
fn the_scope_says_beforehand_how_many_instances_an_edit_moves() {
    let all = "A move changes 4 instances, one in each Wheel.";
    let one = "A move changes only this one, and first unshares Wheel and Axle.";
    for (scope, count, sentence) in [("All uses", 4, all), ("This instance", 1, one)] {
        let mut app = TestEditor::new();
        app.select(BOLT);
        app.click(scope);
        assert!(app.shows(sentence));
        let places = |app: &TestEditor| {
            let wheels = ["Front axle/Left", "Front axle/Right", "Rear axle/Left", "Rear axle/Right"];
            wheels.map(|wheel| app.position(&format!("/{wheel} wheel/Bolt[2]")))
        };
        let before = places(&app);
        app.fill("Move by Z", "5");
        assert_eq!(
            places(&app).iter().zip(before).filter(|(now, before)| now.distance(*before) > 1.0).count(),
            count
        );
    }
}

#[test]
fn materials_and_attributes_are_steps_of_the_history() {
    let mut app = TestEditor::new();
    app.select(BOLT);
    app.fill("Colour", "#102030");
    let bolt = app.scene().find(BOLT).unwrap();
    let material = app.scene().look(&bolt).unwrap().material.unwrap();
    assert_eq!(app.scene().material(material).unwrap().color.to_srgb8(), [0x10, 0x20, 0x30, 0xff]);
    for (key, text, value) in
        [("number", "007", Value::Text("007".into())), ("mass", "1,5", Value::Number(1.5))]
    {
        app.fill("New key", key);
        app.fill("New value", text);
        assert_eq!(app.scene().attribute(bolt.node(), &format!("user:{key}")).unwrap(), Some(&value));
    }

    app.click("History tab");
    app.click("1  Change the material");
    assert_eq!((app.steps(), app.document().redo_steps().len()), (vec!["Change the material"], 2));
    app.click("Start");
    assert!(!app.document().is_modified());
}

#[test]
fn an_attribute_of_a_shared_node_is_edited_within_the_scope() {
    let mut app = TestEditor::new();
    app.select(BOLT);
    assert!(app.shows("20 instances share these."));
    app.fill("New key", "size");
    app.fill("New value", "M12");
    app.click("This instance");
    app.fill("user:size of the node", "M14");
    for (path, size) in [(BOLT, "M14"), ("/Rear axle/Right wheel/Bolt[2]", "M12")] {
        let node = app.scene().find(path).unwrap().node();
        assert_eq!(app.scene().attribute(node, "user:size").unwrap(), Some(&Value::Text(size.into())));
    }
}

#[test]
fn the_properties_of_a_part_are_listed_with_their_units() {
    let mut app = TestEditor::new();
    let bolt = app.scene().find(BOLT).unwrap().node();
    let properties = [("Length".to_owned(), Property::Quantity { value: 40.0, unit: "mm".into() })].into();
    app.editor().workspace.edit("Describe", |edit, _| PROPERTIES.set(edit, bolt, &properties)).unwrap();
    app.select(BOLT);
    assert!(app.shows("Length: 40 mm"));
}

#[test]
fn a_colour_for_all_uses_reaches_every_instance_of_the_part() {
    let mut app = TestEditor::new();
    let bolts = app.scene().instances_of(app.scene().find(BOLT).unwrap().node()).unwrap();
    let count = |app: &TestEditor, rgb: u32| {
        let color = |bolt| Some(app.scene().material(app.scene().look(bolt).ok()?.material?).ok()?.color);
        bolts.iter().filter(|bolt| color(bolt) == Some(pleach::Color::hex(rgb))).count()
    };
    app.select("/Rear axle/Left wheel/Bolt[1]");
    app.click("This instance");
    app.fill("Colour", "#102030");
    assert_eq!(count(&app, 0x102030), 1);
    app.select(BOLT);
    app.click("All uses");
    assert!(app.shows("Quantity: 20") && app.shows("A new colour goes to all 20 instances."));
    app.fill("Colour", "#405060");
    assert_eq!(count(&app, 0x405060), 20);
}

#[test]
fn the_unit_and_the_up_axis_are_corrected_as_steps() {
    let mut app = TestEditor::new();
    for (combo, choice) in [("Unit of the document", "in"), ("Up axis of the document", "Y")] {
        app.click(combo);
        app.click(choice);
    }
    assert_eq!((app.scene().unit(), app.scene().up_axis()), (Some(Unit::Inch), UpAxis::Y));
    assert_eq!(app.steps(), ["Set the unit to in", "Make Y the up axis"]);
    app.arrive();
    let right = app.editor().viewport.active_view().camera().rotation() * DVec3::X;
    assert!(right.y.abs() < 1e-9, "the camera stands level again");
    app.press("Ctrl+Z Ctrl+Z");
    assert_eq!((app.scene().unit(), app.scene().up_axis()), (Some(Unit::Millimeter), UpAxis::Z));
}

#[test]
fn a_light_and_a_camera_are_added_and_edited() {
    let mut app = TestEditor::new();
    let content = |app: &TestEditor| {
        app.scene().node(app.scene().selection().active().unwrap().node()).unwrap().content().clone()
    };
    app.editor().commands.push(Command::AddLight);
    app.settle();
    app.click("Kind of light");
    app.click("Spot");
    app.fill("Outer angle", "45");
    app.fill("Intensity", "250");
    app.fill("Inner angle", "80");
    assert!(app.announced().contains("Error"), "{}", app.announced());
    let Content::Light(light) = content(&app) else { panic!("it is no light") };
    let spot = LightKind::Spot { inner: 20_f64.to_radians(), outer: 45_f64.to_radians() };
    assert_eq!((light.kind, light.intensity), (spot, 250.0));

    let seen = app.editor().viewport.active_view().camera();
    app.editor().commands.push(Command::AddCamera);
    app.settle();
    app.fill("Field of view", "60");
    app.press("7");
    app.arrive();
    app.click("Look through it");
    app.arrive();
    let camera = app.editor().viewport.active_view().camera();
    assert!(camera.eye().distance(seen.eye()) < 1e-6 && camera.field_of_view() == 60_f64.to_radians());
    assert_eq!(app.steps().last(), Some(&"Change the camera"));
    app.press("Ctrl+Shift+A");
    app.arrive();
    assert_eq!(app.editor().viewport.active_view().camera().field_of_view(), seen.field_of_view());
}

#[test]
fn a_narrow_field_rounds_its_number_until_it_gets_the_focus() {
    let mut app = TestEditor::new();
    app.select(AXLE);
    app.fill("Position Y", "-192.3567");
    assert!(["-192.4", "-192.36"].contains(&&*app.field("Position Y").value().unwrap()));
    app.focus("Position Y");
    assert_eq!(app.field("Position Y").value().unwrap(), "-192.3567");
}
