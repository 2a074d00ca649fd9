use pleach_geometry::glam::{DAffine3, DVec3};

use crate::error::SceneError;
use crate::scene::Scene;
use crate::tests::{Car, add_cube, doubling, lattice};

#[test]
fn each_use_of_a_node_is_an_instance_with_its_own_pose() {
    let car = Car::new();
    let bolts = car.bolts();
    assert_eq!(bolts.len(), 20);
    assert_eq!(car.scene().world_transform(&bolts[16]).unwrap().translation, DVec3::new(20.0, 10.0, 2.0));
    assert_eq!(bolts[16].parent().unwrap().node(), car.wheel);
    assert_eq!(car.scene().instance(bolts[16].links()), Ok(bolts[16].clone()));
    assert!(bolts[16] != bolts[11] && bolts[16].link() == bolts[11].link());
}

#[test]
fn dead_and_foreign_handles_give_errors() {
    let mut car = Car::new();
    let twin = Car::new();
    let bolt = car.bolts()[0].clone();
    let foreign = twin.bolts()[0].clone();
    assert_eq!(bolt.links(), foreign.links());
    assert_eq!(car.scene().world_transform(&foreign), Err(SceneError::ForeignInstance));
    assert_eq!(car.document.selection_mut().set([bolt.clone(), foreign]), Err(SceneError::ForeignInstance));
    assert!(car.scene().selection().is_empty());

    let link = car.bolt_links[0];
    assert_eq!(car.scene().instance([link]), Err(SceneError::NotAChild { link, node: car.scene().root() }));
    car.document.transaction("Remove", |edit| edit.remove_link(car.axle_links[0])).unwrap();
    assert_eq!(car.scene().world_bounds(&bolt), Err(SceneError::DeadInstance(car.axle_links[0])));
}

#[test]
fn the_selection_keeps_its_order_and_its_active_item() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let some = |indices: &[usize]| indices.iter().map(|&index| bolts[index].clone()).collect::<Vec<_>>();
    car.document.selection_mut().set(some(&[3, 1, 3, 2])).unwrap();
    car.document.selection_mut().add(some(&[7, 1])).unwrap();
    assert!(car.scene().selection().iter().eq(&some(&[3, 1, 2, 7])));
    assert_eq!(car.scene().selection().active(), Some(&bolts[1]));
    car.document.selection_mut().remove(some(&[1, 9]));
    assert_eq!(car.scene().selection().active(), Some(&bolts[7]));
}

#[test]
fn a_cursor_can_start_anywhere_and_skip_subtrees() {
    let car = Car::new();
    let mut cursor = car.scene().walk(&car.scene().find("/Axle[2]").unwrap()).unwrap();
    let mut paths = Vec::new();
    while cursor.advance() {
        paths.push(cursor.path().to_owned());
        if cursor.node_id() == car.wheel {
            cursor.skip_children();
        }
    }
    assert_eq!(paths, ["/Axle[2]", "/Axle[2]/Wheel[1]", "/Axle[2]/Wheel[2]"]);
    assert!(!cursor.advance());
}

#[test]
fn any_name_gives_a_path_of_one_line_that_finds_its_instance() {
    let names = [
        "a",
        "a",
        "a[1]",
        "a/b",
        "50%2F",
        "",
        "Part",
        " a",
        "a ",
        "\n\u{1b}[2J",
        "\u{202e}x",
        "Ø 8 ❤",
        "]",
        "..",
    ];
    let mut scene = Scene::new();
    for name in names {
        let placed = scene.edit(|edit| {
            let cube = add_cube(edit, name)?;
            edit.add_child(edit.root(), cube, DAffine3::IDENTITY)
        });
        placed.unwrap();
    }
    let mut paths = Vec::new();
    for instance in scene.child_instances(scene.root_instance()).unwrap() {
        let path = scene.path(&instance).unwrap();
        assert_eq!(scene.find(&path), Ok(instance));
        paths.push(path);
    }
    let expected = "/a[1] /a[2] /a%5B1] /a%2Fb /50%252F /Part[1] /Part[2] /%20a /a%20 /%0A%1B%5B2J /%E2%80%AEx /Ø 8 ❤ /] /..";
    assert_eq!(paths.join(" "), expected);
    assert_eq!(scene.path(scene.root_instance()).unwrap(), "/");
}

#[test]
fn a_wrong_path_says_where_it_goes_wrong() {
    let car = Car::new();
    let error = |path| car.scene().find(path).unwrap_err().to_string();
    assert_eq!(error("/Axle[1]/Wheel[2]/Nut"), r#"there is no "Nut" in "/Axle[1]/Wheel[2]""#);
    assert_eq!(error("Axle[0]"), r#"there is no "Axle[0]" in "/""#);
    assert_eq!(
        error("/Axle[1]/Wheel"),
        r#""/Axle[1]/Wheel" names 2 instances; choose one by adding [1] to [2]"#
    );
}

#[test]
fn listing_a_billion_instances_is_refused() {
    let scene = doubling(30, lattice);
    let (cube, _) = scene.nodes().find(|(_, node)| node.is_part()).unwrap();
    assert!(matches!(scene.instances_of(cube), Err(SceneError::OverBudget { .. })));
}
