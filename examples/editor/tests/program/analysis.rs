//! Measuring, mating and annotations on the command line.

use serde_json::{Value, json};

use super::command_line::{Folder, succeeds};

fn with_files() -> Folder {
    let folder = Folder::new();
    for (from, to) in
        [("models/stand.step", "stand.step"), ("documents/annotations-version-2.pleach", "a.pleach")]
    {
        std::fs::copy(format!("{}/../../tests/{from}", env!("CARGO_MANIFEST_DIR")), folder.0.path().join(to))
            .unwrap();
    }
    folder
}

#[track_caller]
fn assert_fails(folder: &Folder, arguments: &str, cause: &str) {
    let output = folder.pleach(arguments).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && said.contains(cause), "{said}");
}

#[test]
fn measure_tells_a_holes_diameter_and_the_gap_that_a_mate_has_left() {
    let folder = with_files();
    let hole = succeeds(&mut folder.pleach("measure stand.step /Base#face213 --to-unit in --digits 3"));
    assert!(hole.starts_with("Diameter") && hole.lines().next().unwrap().ends_with(" 0.236 in"), "{hole}");
    assert_fails(&folder, "measure stand.step /Base#face1", "/Base has no face 1");

    succeeds(
        &mut folder.pleach(
            "convert stand.step mated.pleach --mate /Lying/Pin#face320 /Base#face114 --offset 0.25cm",
        ),
    );
    let gap = succeeds(&mut folder.pleach("measure mated.pleach /Lying/Pin#face320 /Base#face114 --json"));
    let gap = &serde_json::from_str::<Value>(&gap).unwrap()[0];
    assert!(gap["name"] == "Gap" && (gap["value"].as_f64().unwrap() - 2.5).abs() < 1e-9, "{gap}");
    assert_fails(&folder, "convert stand.step b.pleach --mate /Lying/Pin /Base#face114", "names no face");
}

#[test]
fn info_counts_and_lists_annotations_and_render_draws_those_of_a_saved_view() {
    let folder = with_files();
    assert_eq!(folder.info_json("a.pleach")["pmi"], json!({ "dimensions": 5, "tolerances": 3, "datums": 4 }));
    let lines = succeeds(&mut folder.pleach("info a.pleach --annotations"));
    let flatness: Value = serde_json::from_str(lines.lines().nth(2).unwrap()).unwrap();
    assert_eq!(
        (&flatness["text"], &flatness["requirements"][0]["Tolerance"]["value"]),
        (&json!("Flatness 0.05 mm"), &json!(0.05))
    );
    assert!(flatness["attached_to"][0].as_str().unwrap().contains("#face"));

    let picture = |options: &str| {
        succeeds(
            &mut folder
                .pleach(&format!("render a.pleach -o out.png --size 200x200 --saved-view Front {options}")),
        );
        folder.picture()
    };
    assert_ne!(picture("--show annotations"), picture("--show none"));
    assert_fails(
        &folder,
        "render a.pleach -o out.png --saved-view Back",
        r#"no saved view "Back", only ["Front"]"#,
    );
}
