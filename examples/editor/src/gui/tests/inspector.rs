use pleach::glam::{DAffine3, DVec3};
use pleach::{Scope, Space, Value};

use super::{BOLT, Desk};

const AXLE: &str = "/Front axle";

#[test]
fn a_field_follows_the_model_until_something_is_typed_into_it() {
    let mut desk = Desk::new();
    desk.select(AXLE);
    let nudge = |desk: &mut Desk| {
        let by = DAffine3::from_translation(DVec3::ONE);
        let moved = desk
            .editor()
            .work
            .edit("Nudge", |edit, _| edit.transform(&edit.selection(), by, Space::World, Scope::AllUses));
        moved.unwrap();
        desk.settle();
        ["Position X", "Position Y"].map(|name| desk.field(name).value().unwrap())
    };
    assert_eq!(nudge(&mut desk), ["1301", "1"]);
    desk.focus("Position X");
    desk.write("1,");
    assert_eq!(nudge(&mut desk), ["1,", "2"]);
    desk.enter("5");
    assert_eq!(desk.position(AXLE).truncate(), [1.5, 2.0].into());
    assert_eq!(desk.field("Position X").value().unwrap(), "1.5");
    assert_eq!(desk.steps(), ["Nudge", "Nudge", "Move"]);
}

#[test]
fn what_is_no_finite_number_or_was_not_confirmed_changes_nothing() {
    let mut desk = Desk::new();
    desk.select(AXLE);
    for (field, text) in
        [("Position X", "nan"), ("Rotation Z", "inf"), ("Scale Y", "1e999"), ("Move by Y", "1/0")]
    {
        desk.fill(field, text);
        assert!(desk.spoken().contains(&format!("“{text}” is not a finite number")), "{}", desk.spoken());
    }
    desk.focus("Position X");
    desk.press("Tab Tab");
    desk.write("7");
    desk.press("Escape");
    assert!(desk.steps().is_empty());
    assert_eq!(desk.field("Position X").value().unwrap(), "1300");
}

#[test]
fn a_typed_value_goes_to_the_item_that_it_was_typed_for() {
    let mut desk = Desk::new();
    desk.select(AXLE);
    desk.focus("Position Y");
    desk.write("8");
    desk.click("Rear axle, one of 2 uses");
    assert_eq!([AXLE, "/Rear axle"].map(|path| desk.position(path).y), [8.0, 0.0]);
}

#[test]
fn rotation_scale_and_matrix_agree() {
    let mut desk = Desk::new();
    desk.select(AXLE);
    desk.fill("Rotation Z", "90");
    desk.fill("Scale X", "2");
    desk.click("Matrix");
    assert_eq!(["X axis X", "X axis Y"].map(|name| desk.field(name).value().unwrap()), ["0", "2"]);
    desk.fill("X axis Y", "3");
    assert_eq!(["Scale X", "Rotation Z"].map(|name| desk.field(name).value().unwrap()), ["3", "90"]);
}

#[test]
fn the_scope_says_beforehand_how_many_instances_an_edit_moves() {
    for (scope, count) in [("All uses", 4), ("This instance", 1)] {
        let mut desk = Desk::new();
        desk.select(BOLT);
        desk.click(scope);
        assert!(desk.shows(&format!("An edit affects {count} instance")));
        let places = |desk: &Desk| {
            let wheels = ["Front axle/Left", "Front axle/Right", "Rear axle/Left", "Rear axle/Right"];
            wheels.map(|wheel| desk.position(&format!("/{wheel} wheel/Bolt[2]")))
        };
        let before = places(&desk);
        desk.fill("Move by Z", "5");
        assert_eq!(
            places(&desk).iter().zip(before).filter(|(now, before)| now.distance(*before) > 1.0).count(),
            count
        );
    }
}

#[test]
fn materials_and_attributes_are_steps_of_the_history() {
    let mut desk = Desk::new();
    desk.select(BOLT);
    desk.fill("Colour", "#102030");
    let bolt = desk.scene().find(BOLT).unwrap();
    let material = desk.scene().look(&bolt).unwrap().material.unwrap();
    assert_eq!(desk.scene().material(material).unwrap().color.to_srgb8(), [0x10, 0x20, 0x30, 0xff]);
    for (key, text, value) in
        [("number", "007", Value::Text("007".into())), ("mass", "1,5", Value::Number(1.5))]
    {
        desk.fill("New key", key);
        desk.fill("New value", text);
        assert_eq!(desk.scene().attribute(bolt.node(), &format!("user:{key}")).unwrap(), Some(&value));
    }

    desk.click("History");
    desk.click("1  Change the material");
    assert_eq!((desk.steps(), desk.document().redo_steps().len()), (vec!["Change the material"], 2));
    desk.click("Start");
    assert!(!desk.document().is_modified());
}

#[test]
fn an_attribute_of_a_shared_node_is_edited_within_the_scope() {
    let mut desk = Desk::new();
    desk.select(BOLT);
    assert!(desk.shows("20 instances share the attributes of this node"));
    desk.fill("New key", "size");
    desk.fill("New value", "M12");
    desk.click("This instance");
    desk.fill("user:size of the node", "M14");
    for (path, size) in [(BOLT, "M14"), ("/Rear axle/Right wheel/Bolt[2]", "M12")] {
        let node = desk.scene().find(path).unwrap().node();
        assert_eq!(desk.scene().attribute(node, "user:size").unwrap(), Some(&Value::Text(size.into())));
    }
}
