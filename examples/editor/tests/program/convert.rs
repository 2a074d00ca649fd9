//! `pleach convert`.

use pleach::{Document, Scope};
use serde_json::json;

use crate::command_line::{Folder, fails, succeeds};

#[test]
fn a_converted_model_has_the_same_figures_picture_and_bytes_each_time() {
    let folder = Folder::new();
    for files in ["model.gltf a.pleach", "model.gltf B.PLEACH", "a.pleach c.pleach"] {
        assert_eq!(succeeds(&mut folder.pleach(&format!("convert {files}"))), "");
    }
    assert!(["B.PLEACH", "c.pleach"].iter().all(|name| folder.bytes(name) == folder.bytes("a.pleach")));
    assert_eq!(folder.info_json("B.PLEACH"), folder.info_json("model.gltf"));
    let [before, after] = ["model.gltf", "a.pleach"].map(|name| {
        succeeds(folder.pleach("render -o out.png --size 100x60").arg(name));
        folder.picture()
    });
    assert!(before == after);
    assert_eq!(pleach::import(folder.0.path().join("a.pleach")).unwrap().scene.nodes().len(), 3);
}

#[test]
fn convert_writes_other_formats_whole_or_in_part_and_in_the_unit_that_is_asked_for() {
    let folder = Folder::new();
    for (name, unit) in [
        ("out.GLB", "m"),
        ("out.gltf", "m"),
        ("out.obj", "m"),
        ("out.ply", "m"),
        ("out.3mf", "mm"),
        ("out.stl", "mm"),
    ] {
        succeeds(folder.pleach("convert model.gltf").arg(name));
        let info_json = folder.info_json(name);
        assert_eq!(
            (&info_json["triangles"], &info_json["unit"], &info_json["warnings"]),
            (&json!(3), &json!(unit), &json!([]))
        );
    }
    let paths = succeeds(&mut folder.pleach("info model.gltf --paths"));
    succeeds(
        folder
            .pleach("convert model.gltf one.stl --text --to-unit MM --to-up z --select")
            .arg(paths.lines().nth(1).unwrap()),
    );
    assert!(folder.bytes("one.stl").starts_with(b"solid"));
    assert_eq!(folder.info_json("one.stl")["bbox"], json!([[3000.0, 0.0, 0.0], [5000.0, 0.0, 1000.0]]));

    succeeds(&mut folder.pleach("convert one.stl one.3mf --unit um --up y --to-unit um"));
    let info_json = folder.info_json("one.3mf");
    assert_eq!(
        (&info_json["unit"], &info_json["bbox"]),
        (&json!("µm"), &json!([[3000.0, -1000.0, 0.0], [5000.0, 0.0, 0.0]]))
    );

    fails(
        &mut folder.pleach("convert model.gltf none.stl --selection"),
        1,
        &["model.gltf", "nothing is selected"],
    );
    fails(
        &mut Folder::with_a_trillion_parts().pleach("convert model.gltf out.stl"),
        1,
        &["out.stl", "1099511627776 triangles"],
    );
}

#[test]
fn a_copy_of_a_document_holds_nothing_that_was_deleted_unless_its_history_is_asked_for() {
    let folder = Folder::new();
    let mut document = Document::new(pleach::sample::car());
    document.transaction("Delete", |edit| edit.delete([&edit.find("Rear axle")?], Scope::AllUses)).unwrap();
    document.snapshot().save(folder.0.path().join("car.pleach")).unwrap();
    std::fs::hard_link(folder.0.path().join("car.pleach"), folder.0.path().join("twin.pleach")).unwrap();
    for (arguments, output, has_history) in [
        ("", "twin.pleach", false),
        ("", "copy.pleach", false),
        ("--select /Coachwork", "part.pleach", false),
        ("--history", "whole.pleach", true),
        ("", "./car.pleach", true),
    ] {
        succeeds(folder.pleach(&format!("convert car.pleach {arguments}")).arg(output));
        let has_trace = folder.has_trace(output, "Rear axle");
        assert_eq!(
            (has_trace, folder.info_json(output)["undo_steps"] == 1),
            (has_history, has_history),
            "{output}"
        );
    }
}

#[test]
fn a_conversion_replaces_its_own_input_only_if_nothing_is_lost() {
    let folder = Folder::new();
    for name in ["own.stl", "own.pleach"] {
        succeeds(folder.pleach("convert model.gltf").arg(name));
    }
    let paths = succeeds(&mut folder.pleach("info own.pleach --paths"));
    let selecting = format!("own.pleach own.pleach --select {}", paths.lines().next().unwrap());
    for (arguments, cause) in
        [("model.gltf ./model.gltf", "more than Pleach reads"), (&selecting, "not selected")]
    {
        let before = ["model.gltf", "own.pleach"].map(|name| folder.bytes(name));
        fails(&mut folder.pleach(&format!("convert {arguments}")), 1, &["left as it was", cause]);
        assert!(["model.gltf", "own.pleach"].map(|name| folder.bytes(name)) == before);
    }
    let before = folder.info_json("own.stl")["bbox"].clone();
    succeeds(&mut folder.pleach("convert own.stl own.stl --text"));
    assert!(folder.bytes("own.stl").starts_with(b"solid") && folder.info_json("own.stl")["bbox"] == before);
}

#[cfg(unix)]
#[test]
fn an_interrupted_conversion_leaves_nothing_behind() {
    use std::os::unix::process::ExitStatusExt;

    // Half a million triangles, which take long enough as text.
    let nodes = (1..=19).map(|next| json!({ "children": [next, next] })).chain([json!({ "mesh": 0 })]);
    let folder = Folder::with_nodes(nodes.collect());
    let entries = || folder.0.path().read_dir().unwrap().count();
    for (name, number) in [("-INT", 2), ("-TERM", 15)] {
        let mut child = folder.pleach("convert model.gltf out.stl --text").spawn().unwrap();
        while entries() == 2 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        succeeds(std::process::Command::new("sh").args(["-c", &format!("kill {name} {}", child.id())]));
        assert_eq!((child.wait().unwrap().signal(), entries()), (Some(number), 2));
    }
}

#[test]
fn a_document_keeps_its_solids_exact_and_meshes_them_again_at_any_tolerance() {
    let folder = Folder::new();
    std::fs::write(
        folder.0.path().join("ball.step"),
        include_str!("../ball.step").replace("'',#7", "'Core',#7"),
    )
    .unwrap();
    for files in
        ["ball.step a.pleach --tolerance 5%", "a.pleach out.step", "a.pleach out.ply --tolerance 0.01mm"]
    {
        succeeds(&mut folder.pleach(&format!("convert {files}")));
    }
    let error = |name| {
        folder.info_json(name)["volume"].as_f64().unwrap() / (4000.0 / 3.0 * std::f64::consts::PI) - 1.0
    };
    assert!(
        error("a.pleach").abs() < 1e-9
            && error("out.step").abs() < 1e-9
            && (-3e-4..0.0).contains(&error("out.ply"))
    );

    let face: serde_json::Value =
        serde_json::from_str(&succeeds(&mut folder.pleach("info a.pleach --faces"))).unwrap();
    let fields = ["part", "id", "kind", "radius", "approximate"].map(|key| face[key].clone());
    assert_eq!(fields, [json!("Ball"), json!(6), json!("sphere"), json!(10.0), json!(false)]);
    assert!(succeeds(&mut folder.pleach("info out.step --tree")).contains("\n    Core (body, "));
}
