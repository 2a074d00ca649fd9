//! What engineers do with a model, through the real window.

use std::path::PathBuf;

use pleach::glam::{DAffine3, DVec3};
use pleach::{Body, Instance, Scene, Scope, primitives};

use crate::user::User;

fn model(folder: &str, name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os(folder).unwrap_or_else(|| panic!("{folder} is not set")))
        .join("step")
        .join(name)
}

fn as1() -> (User, Scene) {
    let path = model("PLEACH_MODELS", "as1-oc-214.stp");
    (User::opening(&path), pleach::import(&path).unwrap().scene)
}

/// On the head of one of as1's bolts.
const BOLT: [f64; 3] = [47.5, 62.0, 33.0];

fn placed(scene: &Scene, name: &str) -> Vec<DVec3> {
    let (node, _) = scene.nodes().find(|(_, node)| node.name() == name).unwrap();
    let center = |instance: &Instance| scene.tight_bounds(instance).unwrap().center();
    scene.instances_of(node).unwrap().iter().map(center).collect()
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn find_and_isolate_a_part() {
    let user = User::opening(&model("PLEACH_MODELS", "low_cost_robot_arm.step"));
    user.screenshots("arm");
    user.click("Find by name");
    user.enter("moving side");
    user.click("Isolate the selection");
    user.find("Isolated: end");
    user.find("Mass: 100.606 g");
    user.screenshots("isolate");
    // A box round all that shows finds that part alone.
    user.press("ctrl+shift+a");
    user.find("Nothing is selected.");
    user.rest();
    let [left, top, width, height] = user.find("Viewport");
    let (window, bottom) = (user.window, top + height - 5);
    user.desktop.xdotool(&format!("mousemove --window {window} {} {bottom} mousedown 1", left + width - 5));
    user.desktop.xdotool(&format!("mousemove --window {window} {} {} mouseup 1", left + 5, top + 5));
    user.find("Selected: moving side*");
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn get_a_diameter_a_pitch_a_thickness_and_a_mass() {
    let (user, scene) = as1();
    user.click("l-bracket-assembly_1*");
    user.click("Hide or show");
    user.click("Diameter");
    user.click_point(&scene, [44.0, 65.5, 17.0], 1);
    user.find("Diameter: ⌀10 mm");
    user.click("Distance");
    // On the rim of one hole, and in the middle of the other.
    user.click_point(&scene, [51.0, 58.5, 20.0], 1);
    user.click_point(&scene, [25.0, 75.0, 20.0], 1);
    user.find("Distance: 25.9808 mm");
    user.click("Wall thickness");
    user.click_point(&scene, [175.0, 45.0, 40.0], 1);
    user.find("Wall thickness: 10 mm");
    user.screenshots("measure");
    user.click("Done*");
    user.click("plate_1");
    user.click("Item tab");
    user.click("Material of the part");
    user.click("Steel");
    // 180 × 150 × 20 mm less six holes of Ø10, at 7,850 kg/m³.
    user.find("Mass: 4.16502 kg");
    user.find("Size: 180 × 150 × 20 mm");
    user.screenshots("mass");
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn check_a_fit_in_section() {
    let (user, scene) = as1();
    let shows_shank = || {
        user.rest();
        let [x, y] = user.pixel_of(&scene, [47.5, 62.0, 6.0]);
        let [red, green, blue] = user.desktop.picture(user.window).get_pixel(x, y).0;
        blue > red.max(green)
    };
    user.click_point(&scene, BOLT, 1);
    user.click("Select");
    assert!(!shows_shank());
    user.click("Section");
    user.find("Section at");
    user.screenshots("section");
    assert!(shows_shank());
    user.click("Clashes tab");
    user.click("Check the selection");
    user.find("bolt_1 and plate_1 touch");
    assert!(!user.names().iter().any(|name| name.ends_with(" interfere")));
    user.screenshots("fit");
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn move_one_bolt_by_5_mm() {
    let (user, scene) = as1();
    user.click_point(&scene, BOLT, 1);
    user.find("A move changes 6 instances, one in each nut-bolt-assembly.");
    user.find("nut_3, one of 8");
    // The other bolts are outlined in amber.
    let is_amber =
        |[red, green, blue]: [u8; 3]| red > 245 && (160..182).contains(&green) && (36..56).contains(&blue);
    user.desktop.wait_for_pixels(user.window, 200, is_amber);
    user.screenshots("sharing");
    user.click("Only the selection");
    user.find("A move changes only this one, and first unshares nut-bolt-assembly and l-bracket-assembly.");
    user.click("Move by Z");
    user.enter("5");
    user.click("History tab");
    user.find("1  Move bolt_1 by 5 mm");
    user.screenshots("move");
    let [before, after] = [&scene, user.saved().scene()].map(|scene| placed(scene, "bolt"));
    let moved =
        Vec::from_iter(after.iter().filter(|&&place| !before.iter().any(|old| old.distance(place) < 1e-9)));
    assert!(
        after.len() == 6 && moved.len() == 1 && moved[0].distance(DVec3::new(47.5, 62.0096, 19.5)) < 0.05,
        "{moved:?}"
    );
    user.quit();
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn insert_an_stl_and_mate_it_onto_a_face() {
    let (user, mut scene) = as1();
    let mut block = Scene::new();
    let built = block.edit(|edit| {
        let part = edit.add_part("Block", [Body::new(primitives::cuboid(DVec3::splat(24.0))?, None)])?;
        edit.add_child(edit.root(), part, DAffine3::from_translation(DVec3::new(90.0, -50.0, 12.0)))
    });
    built.unwrap();
    pleach::export(&block, user.desktop.path("block.stl")).unwrap();
    user.click("Insert…");
    let inserted = pleach::import(user.choose("block.stl")).unwrap().scene;
    scene.edit(|edit| edit.insert(&inserted, &edit.root_instance(), Scope::AllUses)).unwrap();
    user.find("Insert block.stl*");
    user.click("Mate by clicking");
    user.rest();
    user.click_point(&scene, [90.0, -50.0, 24.0], 1);
    user.click_point(&scene, [90.0, 20.0, 20.0], 1);
    user.find("Mate: *");
    user.screenshots("mate");
    let document = user.saved();
    let block = document.scene().child_instances(document.scene().root_instance()).unwrap().last().unwrap();
    let aabb = document.scene().tight_bounds(&block).unwrap();
    assert!((aabb.min.z - 20.0).abs() < 1e-6 && (aabb.max.z - 44.0).abs() < 1e-6, "{aabb:?}");
    assert!(
        aabb.center().truncate().distance([90.0, 20.0].into()) < 2.0,
        "it lies where the second click was"
    );
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn make_an_exploded_picture_with_balloons_on_white() {
    let (user, _) = as1();
    let export = |name: &str| {
        user.rest();
        user.click("Export a picture…");
        let path = user.choose(name);
        user.find(&format!("{name} is saved."));
        image::open(path).unwrap().to_rgba8()
    };
    user.click("Explode");
    user.click("Width of the picture");
    user.enter("1000");
    let bare = export("bare.png");
    user.click("Balloons");
    let numbered = export("numbered.png");
    user.screenshots("explode");
    let corners = [[0, 0], [999, 0], [0, numbered.height() - 1]];
    assert!(numbered.width() == 1000 && corners.iter().all(|&[x, y]| numbered.get_pixel(x, y).0 == [255; 4]));
    // The nuts under the plate have come into view, and five balloons with their leaders are drawn.
    let red = bare.pixels().filter(|pixel| pixel[0] > 120 && pixel[1].max(pixel[2]) < 70).count();
    let added = bare.pixels().zip(numbered.pixels()).filter(|(a, b)| a != b).count();
    assert!(red > 2000 && (1500..20_000).contains(&added), "{red} {added}");
    if let Some(folder) = std::env::var_os("PLEACH_SCREENSHOTS") {
        numbered.save(PathBuf::from(folder).join("exploded-picture.png")).unwrap();
    }
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn export_one_part_as_step() {
    let (user, scene) = as1();
    user.click_point(&scene, BOLT, 3);
    user.point_at("Export the selection…");
    user.screenshot("context-menu");
    user.click("Export the selection…");
    // The dialog suggests the format.
    user.choose("bolt");
    user.find("bolt.step is exported.");
    let bolt = pleach::import(user.desktop.path("bolt.step")).unwrap().scene;
    let volume = std::f64::consts::PI * (7.5 * 7.5 * 3.0 + 5.0 * 5.0 * 34.0);
    assert_eq!(bolt.counts(bolt.root()).unwrap().placed_parts, 1);
    assert!((bolt.volume(bolt.root_instance()).unwrap() / volume - 1.0).abs() < 1e-5);
}

#[test]
#[ignore = "it needs the folder of STEP files that PLEACH_SOLIDS names"]
fn read_the_tolerances_of_nist_ftc_06() {
    let user = User::opening(&model("PLEACH_SOLIDS", "nist_ftc_06_asme1_ap242-e2.stp"));
    let viewport = user.find("Viewport");
    user.screenshots("pmi-warning");
    user.click("Dismiss (F8)");
    user.click("PMI tab");
    assert_eq!(user.find("Viewport"), viewport, "a warning takes no room from the viewport");
    for tolerance in ["Flatness 0.01 in", "Diameter 0.5625 ±0.008 in", "Position ⌀0.015 in | E | A | B"] {
        user.find(tolerance);
    }
    let long = "Position ⌀0.025 in (maximum material requirement) | C | A | B";
    user.click(long);
    user.find(&format!("Selected: {long}"));
    let is_selected = |[red, green, blue]: [u8; 3]| red > 240 && (160..190).contains(&green) && blue < 60;
    let selected_area = || {
        user.rest();
        user.desktop.picture(user.window).pixels().filter(|pixel| is_selected(pixel.0)).count()
    };
    let before = selected_area();
    user.click("Zoom to it");
    user.desktop.wait_for("a larger annotation", || (selected_area() > 2 * before).then_some(()));
    user.screenshots("pmi");
}
