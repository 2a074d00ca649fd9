use pleach::glam::{DAffine3, DVec3};
use pleach::metadata::{PROPERTIES, Property};
use pleach::{Scope, Space, Value};

use super::{BOLT, TestEditor};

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
    assert_eq!(app.steps(), ["Nudge", "Nudge", "Move"]);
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
    app.click("Rear axle, one of 2 uses");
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
    for (scope, count) in [("All uses", 4), ("This instance", 1)] {
        let mut app = TestEditor::new();
        app.select(BOLT);
        app.click(scope);
        assert!(app.shows(&format!("An edit affects {count} instance")));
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

    app.click("History");
    app.click("1  Change the material");
    assert_eq!((app.steps(), app.document().redo_steps().len()), (vec!["Change the material"], 2));
    app.click("Start");
    assert!(!app.document().is_modified());
}

#[test]
fn an_attribute_of_a_shared_node_is_edited_within_the_scope() {
    let mut app = TestEditor::new();
    app.select(BOLT);
    assert!(app.shows("20 instances share the attributes of this node"));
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
