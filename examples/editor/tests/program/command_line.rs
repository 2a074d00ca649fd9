//! The commands that need no display.

use std::process::{Command, Stdio};

use image::RgbaImage;
use pleach::{Document, Scope};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A working folder with `model.gltf` in it.
pub(super) struct Folder(pub(super) TempDir);

impl Folder {
    /// The nodes can use mesh 0, a right triangle with sides of 2 and 1.
    pub(super) fn with_nodes(nodes: Value) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let gltf = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": nodes,
            "meshes": [{ "name": "Plate", "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [{ "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3 }],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
            "buffers": [{ "uri": "model.bin", "byteLength": 36 }],
        });
        let positions = [0_f32, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
        std::fs::write(folder.0.path().join("model.gltf"), gltf.to_string()).unwrap();
        std::fs::write(folder.0.path().join("model.bin"), positions.as_flattened()).unwrap();
        folder
    }

    pub(super) fn new() -> Self {
        Self::with_nodes(json!([
            { "name": "a/b\n\u{1b}[2J", "children": [1, 2, 3] },
            { "mesh": 0 },
            { "mesh": 0, "translation": [3, 0, 0] },
            { "name": "1/4\" shim [2]", "mesh": 0, "translation": [0, 2, 0] },
        ]))
    }

    /// Each of 40 levels uses the next twice.
    pub(super) fn with_a_trillion_parts() -> Self {
        Self::with_nodes(
            (1..=40).map(|next| json!({ "children": [next, next] })).chain([json!({ "mesh": 0 })]).collect(),
        )
    }

    /// The arguments are split at spaces.
    pub(super) fn pleach(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pleach"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub(super) fn assert_draws_car(&self, options: &str, variables: &[(&str, &str)], renderer: &str) {
        let mut command = self.pleach(&format!("render -o out.png --size 400x250 {options}"));
        let said =
            succeeds(command.args(["--select", "/Front axle/Right wheel"]).envs(variables.iter().copied()));
        assert!(said.starts_with(&format!("out.png: drawn by {renderer}")), "{said}");
        let picture = self.picture();
        assert_eq!(picture.dimensions(), (400, 250));
        assert!(picture.pixels().filter(|pixel| pixel[2] > 150 && pixel[0] < 100).count() > 10_000);
        assert!(highlighted(&picture).len() > 100);
    }

    pub(super) fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// Whether any section of a document holds the text, compressed or not.
    pub(super) fn has_trace(&self, name: &str, text: &str) -> bool {
        let mut bytes = self.bytes(name);
        let number_at =
            |bytes: &[u8], at: usize| u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize;
        let sections = number_at(&bytes, 12);
        let mut start = 24 + 32 * sections + 16;
        for entry in (0..sections).map(|index| 24 + 32 * index) {
            let section = bytes[start..][..number_at(&bytes, entry + 8)].to_vec();
            start += section.len();
            if number_at(&bytes, entry + 4) & 2 != 0 {
                std::io::copy(&mut flate2::read::DeflateDecoder::new(&section[8..]), &mut bytes).unwrap();
            }
        }
        bytes.windows(text.len()).any(|window| window == text.as_bytes())
    }

    pub(super) fn info_json(&self, name: &str) -> Value {
        serde_json::from_str(&succeeds(self.pleach("info --json").arg(name))).unwrap()
    }

    pub(super) fn picture(&self) -> RgbaImage {
        image::open(self.0.path().join("out.png")).unwrap().into_rgba8()
    }
}

#[track_caller]
pub(super) fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub(super) fn fails(command: &mut Command, status: i32, says: &[&str]) {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(status), &[][..]), "{message}");
    assert!(says.iter().all(|words| message.contains(words)), "{message}");
}

fn highlighted(picture: &RgbaImage) -> Vec<(u32, u32)> {
    picture
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel.0 == [0x21, 0xc4, 0xff, 255])
        .map(|(x, y, _)| (x, y))
        .collect()
}

#[test]
fn info_prints_the_figures_as_text_and_as_json() {
    let folder = Folder::new();
    let text = succeeds(&mut folder.pleach("info model.gltf"));
    assert!(
        text.starts_with(
            "instances  3\nparts      1\ntriangles  3\nsize       5 × 3 × 0 m\narea       3 m²\n"
        ),
        "{text}"
    );
    let expected = json!({
        "unit": "m", "instances": 3, "parts": 1, "triangles": 3, "area": 3.0, "volume": 0.0, "centroid": null, "mass": null,
        "bbox": [[0.0, 0.0, 0.0], [5.0, 3.0, 0.0]], "faces": 0,
        "pmi": { "dimensions": 0, "tolerances": 0, "datums": 0 }, "undo_steps": 0, "redo_steps": 0, "warnings": [],
    });
    assert_eq!(folder.info_json("model.gltf"), expected);
}

#[test]
fn the_tree_keeps_names_on_their_lines_and_spells_out_a_shared_group_once() {
    let folder = Folder::new();
    let tree = succeeds(&mut folder.pleach("info model.gltf --tree"));
    assert_eq!(tree.lines().nth(1), Some("  a/b\\n\\u{1b}[2J (group)"));
    assert_eq!(tree.lines().nth(4), Some("    1/4\" shim [2]: Plate (part, 1 triangle, 3 uses)"));
    let car = succeeds(&mut folder.pleach("info --tree"));
    assert_eq!(car.matches("Bolt").count(), 5);
    assert!(car.ends_with("  Rear axle: Axle (group, 2 uses, as above)\n"));
}

#[test]
fn each_listed_path_selects_its_own_part() {
    let folder = Folder::new();
    let select = |path| {
        succeeds(
            folder
                .pleach("render model.gltf -o out.png --view front --size 100x60 --plain --select")
                .arg(path),
        );
        let lit = highlighted(&folder.picture());
        assert!(!lit.is_empty());
        (lit.iter().all(|&(x, _)| x < 50), lit.iter().all(|&(_, y)| y < 30))
    };
    let paths = succeeds(&mut folder.pleach("info model.gltf --paths"));
    assert_eq!(paths.lines().map(select).collect::<Vec<_>>(), [(true, false), (false, false), (true, true)]);
}

#[test]
fn modes_sections_and_augmentations_can_be_chosen() {
    let folder = Folder::new();
    let render = |options: &str| {
        succeeds(&mut folder.pleach(&format!("render -o out.png --size 300x200 --view front {options}")));
        folder.picture()
    };
    let painted = |options: &str| {
        let picture = render(&format!("--plain {options}"));
        let is_paint = |&(.., pixel): &(_, _, &image::Rgba<u8>)| pixel[2] > 150 && pixel[0] < 100;
        [false, true]
            .map(|is_right| picture.enumerate_pixels().filter(is_paint).any(|(x, ..)| (x > 150) == is_right))
    };
    let cuts =
        ["", "--section x", "--section -X", "--section -1,0,0=0", "--section x=9e9", "--mode Wireframe"];
    let [both, left, right] = [[true, true], [true, false], [false, true]];
    assert_eq!(cuts.map(painted), [both, left, right, right, both, [false, false]]);

    let mut seen = vec![render("--plain")];
    assert_eq!(seen[0], render("--show none --scene-lights"));
    for options in [
        "grid",
        "axes",
        "view-cube",
        "statistics",
        "none --mode x-ray",
        "none --mode hidden-line",
        "rotate --select /Coachwork",
    ] {
        let picture = render(&format!("--show {options}"));
        assert!(!seen.contains(&picture), "{options}");
        seen.push(picture);
    }
}

#[test]
fn the_car_is_drawn_by_each_backend() {
    let folder = Folder::new();
    for backend in ["Vulkan", "OpenGL", "wgpu"] {
        folder.assert_draws_car(&format!("--backend {backend}"), &[], backend);
    }
}

#[test]
fn a_model_gives_the_same_bytes_on_any_number_of_threads() {
    let folder = Folder::new();
    let stand = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/models/stand.step");
    let [none, many] = [0, 5].map(|threads| {
        succeeds(folder.pleach(&format!("convert --threads {threads}")).args([stand, "out.glb"]));
        (folder.bytes("out.glb"), succeeds(folder.pleach(&format!("clash --threads {threads}")).arg(stand)))
    });
    assert!(none == many);
}

#[test]
fn paths_may_be_in_any_script() {
    let folder = Folder::new();
    std::fs::create_dir(folder.0.path().join("Зубчатые колёса")).unwrap();
    let path = folder.0.path().join("Зубчатые колёса").join("歯車 🔩.pleach");
    succeeds(folder.pleach("convert model.gltf").arg(&path));
    assert_eq!(
        succeeds(folder.pleach("info --paths").arg(&path)),
        succeeds(&mut folder.pleach("info --paths model.gltf"))
    );
}

#[test]
fn a_failure_names_the_file_and_the_cause() {
    let folder = Folder::new();
    fails(&mut folder.pleach("info lost.glb"), 1, &["lost.glb", "os error 2"]);
    fails(&mut folder.pleach("render model.gltf -o out.png --select /Nut"), 1, &["model.gltf", "\"Nut\""]);
    fails(&mut folder.pleach("render model.gltf -o out.png --select="), 2, &["--select"]);
    fails(
        &mut folder.pleach("render model.gltf -o lost/out.png --size 8x8"),
        1,
        &["lost/out.png", "(os error "],
    );
    let cyclic = Folder::with_nodes(json!([{ "children": [0] }]));
    fails(&mut cyclic.pleach("info model.gltf --json"), 1, &["model.gltf", "cycle"]);
}

#[test]
fn a_document_shows_its_history_and_selection_and_can_be_stripped_unless_it_is_open() {
    let folder = Folder::new();
    let mut document = Document::new(pleach::sample::car());
    for path in ["Rear axle", "Front axle/Left wheel", "Front axle"] {
        let doomed = document.scene().find(path).unwrap();
        document.selection_mut().set([doomed]).unwrap();
        document.transaction("Delete", |edit| edit.delete(&edit.selection(), Scope::AllUses)).unwrap();
    }
    document.undo();
    document.set_recovery(pleach::Recovery::in_folder(folder.0.path().join("recovery")));
    document.save_as(folder.0.path().join("car.pleach")).unwrap();
    assert!(succeeds(&mut folder.pleach("info car.pleach")).contains("history    2 to undo, 1 to redo\n"));
    succeeds(&mut folder.pleach("render car.pleach -o out.png --size 200x120"));
    assert!(!highlighted(&folder.picture()).is_empty());

    let strip = "convert car.pleach car.pleach --no-history";
    fails(&mut folder.pleach(strip), 1, &["car.pleach", "open already"]);
    drop(document);
    let mut expected = folder.info_json("car.pleach");
    succeeds(&mut folder.pleach(strip));
    expected["undo_steps"] = json!(0);
    expected["redo_steps"] = json!(0);
    assert_eq!(folder.info_json("car.pleach"), expected);
    assert!(!folder.has_trace("car.pleach", "Rear axle"));

    for (bytes, cause) in
        [(&folder.bytes("car.pleach")[..999], "truncated"), (&folder.bytes("model.gltf"), "not a Pleach")]
    {
        std::fs::write(folder.0.path().join("bad.pleach"), bytes).unwrap();
        fails(&mut folder.pleach("convert bad.pleach car.pleach"), 1, &["bad.pleach", cause]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_the_editor_points_to_render() {
    let folder = Folder::new();
    let mut command = folder.pleach("model.gltf");
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(name);
    }
    fails(&mut command, 1, &["needs a display", "pleach render"]);
}

#[test]
fn wrong_usage_has_status_2() {
    let folder = Folder::new();
    for (arguments, says) in [
        ("model.gltf another.gltf", "Usage"),
        ("render", "--output"),
        ("render -o model.gltf", ".png"),
        ("render -o out.png --size 0x5", "1 to 32768"),
        ("render -o out.png --explode 1.5", "from 0, assembled, to 1"),
        ("render -o out.png --explode -1", "from 0, assembled, to 1"),
        ("render -o out.png --explode nan", "from 0, assembled, to 1"),
        ("render -o out.png --background sparkly", "as in #1e90ff"),
        ("render -o out.png --background +12345", "as in #1e90ff"),
        ("render -o out.svg --scale 1:0", "as in 1:2"),
        ("render -o out.svg --paper B7", "A4, A3"),
        ("render -o out.png --section w=1", "as in x"),
        ("render -o out.png --section x=nan", "as in x"),
        ("render -o out.png --section 0,0,0", "as in x"),
        (&format!("render -o out.png{}", " --section x".repeat(7)), "at most six"),
        ("render -o out.png --show grid --plain", "cannot be used with"),
        ("render -o out.png --backend metal", "vulkan, opengl"),
        ("convert model.gltf out.iges", ".obj, .ply, .pleach"),
        ("convert model.gltf out.stl --attributes", "only for STEP"),
        ("convert model.gltf out.stl --history", "only a .pleach"),
        ("convert model.gltf out.obj --text", "only for STL"),
        ("info model.gltf --unit yard", "um, mm"),
        ("info --json --tree", "cannot be used with"),
    ] {
        fails(&mut folder.pleach(arguments), 2, &[says]);
    }
}

#[test]
fn a_trillion_parts_are_counted_and_drawn_coarsely_but_not_listed() {
    let folder = Folder::with_a_trillion_parts();
    let info_json = folder.info_json("model.gltf");
    assert_eq!(
        (&info_json["instances"], &info_json["bbox"][1]),
        (&json!(1_u64 << 40), &json!([2.0, 1.0, 0.0]))
    );
    assert_eq!(succeeds(&mut folder.pleach("info model.gltf --tree")).lines().count(), 82);
    fails(&mut folder.pleach("info model.gltf --paths"), 1, &["model.gltf", "at most 10000000"]);
    let drawn = folder.pleach("render model.gltf -o out.png").output().unwrap();
    let warnings = String::from_utf8(drawn.stderr).unwrap();
    assert!(drawn.status.success() && warnings.contains("too large to draw exactly"), "{warnings}");
}

#[test]
fn a_reader_that_stops_early_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Folder::new().pleach("info --paths").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

#[test]
fn control_characters_in_a_file_or_its_name_do_not_reach_the_terminal() {
    let folder = Folder::new();
    // Windows allows only the second range of control characters in a name.
    let name = if cfg!(windows) { "a\u{9b}2J.obj" } else { "a\u{1b}[2J.obj" };
    let text =
        "mtllib \u{1b}]0;x\u{7}.mtl\no \u{9b}2J\u{1b}[H\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nx\u{9b}\u{7f}\n";
    std::fs::write(folder.0.path().join(name), text).unwrap();
    for arguments in
        ["info", "info --json", "info --tree", "info --paths", "render -o out.png --select /lost"]
    {
        let output = folder.pleach(arguments).arg(name).output().unwrap();
        let all = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(all.contains("left out") && !all.replace('\n', "").contains(char::is_control), "{all:?}");
    }
}

#[test]
fn a_step_file_is_meshed_as_finely_as_is_asked() {
    let folder = Folder::new();
    std::fs::write(folder.0.path().join("ball.STP"), include_str!("../ball.step")).unwrap();
    let triangles = |options: &str| {
        let text = succeeds(&mut folder.pleach(&format!("info --json ball.STP {options}")));
        let info_json: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(
            (&info_json["unit"], &info_json["faces"], &info_json["warnings"]),
            (&json!("cm"), &json!(1), &json!([]))
        );
        info_json["triangles"].as_u64().unwrap()
    };
    assert_eq!(triangles("--tolerance 0.1%"), triangles(""));
    assert_eq!(triangles("--tolerance 0.05mm"), triangles("--tolerance 0.005"));
    let counts =
        ["--tolerance 2 --angle-tolerance 45", "--tolerance 2", "", "--tolerance 0.005"].map(triangles);
    assert!(counts.is_sorted_by(|a, b| a < b), "{counts:?}");

    for (option, cause) in
        [("--tolerance -1", "a tolerance"), ("--tolerance 1yd", "give um"), ("--angle-tolerance 0", "0.5°")]
    {
        fails(&mut folder.pleach(&format!("info ball.STP {option}")), 2, &[cause]);
    }
}

#[test]
fn bom_prints_a_table_or_json_or_writes_csv() {
    let folder = Folder::new();
    let rows: Value = serde_json::from_str(&succeeds(&mut folder.pleach("bom model.gltf --json"))).unwrap();
    let [row] = &rows.as_array().unwrap()[..] else { panic!("{rows}") };
    let fields =
        ["name", "number", "quantity", "volume", "mass"].map(|field| row.get(field).unwrap().clone());
    assert_eq!(fields, [json!("Plate"), json!(null), json!(3), json!(null), json!(null)]);

    let table = succeeds(&mut folder.pleach("bom model.gltf --indented"));
    assert!(table.starts_with("item  quantity  name") && !table.contains('\u{1b}'), "{table}");
    succeeds(&mut folder.pleach("bom model.gltf -o parts.csv"));
    assert!(String::from_utf8(folder.bytes("parts.csv")).unwrap().contains("\r\n1,3,\"Plate\","));

    let huge = succeeds(&mut Folder::with_a_trillion_parts().pleach("bom model.gltf"));
    assert!(huge.contains("1099511627776  Plate"), "{huge}");
}

#[test]
fn clash_lists_pairs_and_fails_a_build_only_when_asked() {
    let crossing = json!({ "mesh": 0, "translation": [0.2, 0.3, -0.4], "rotation": [0.6, 0, 0, 0.8] });
    let folder = Folder::with_nodes(json!([
        { "name": "All", "children": [1, 2, 3] },
        { "name": "A", "mesh": 0 },
        { "name": "B", "mesh": 0, "translation": [2.5, 0, 0] },
        crossing,
    ]));
    let list = |arguments: &str| -> Vec<Value> {
        serde_json::from_str(&succeeds(&mut folder.pleach(&format!("clash model.gltf --json {arguments}"))))
            .unwrap()
    };
    let [crossed] = &list("")[..] else { panic!() };
    assert_eq!(
        [&crossed["a"], &crossed["kind"], &crossed["distance"]],
        [&json!("/All/A"), &json!("interference"), &json!(0.0)]
    );
    let [near] = &list("--clearance 600mm --select /All/B --against /All/A")[..] else { panic!() };
    assert_eq!(
        [&near["a"], &near["kind"], &near["distance"]],
        [&json!("/All/B"), &json!("clearance"), &json!(0.5)]
    );

    let status = |arguments: &str| {
        folder.pleach(&format!("clash model.gltf {arguments}")).output().unwrap().status.code()
    };
    assert_eq!(status("--fail-on-interference"), Some(3));
    assert_eq!(status("--fail-on-interference --select /All/A --select /All/B"), Some(0));
    assert_eq!(
        ["--clearance -1", "--clearance 2kg", "--select /None"].map(status),
        [Some(2), Some(2), Some(1)]
    );
    let huge = Folder::with_a_trillion_parts().pleach("clash model.gltf").output().unwrap();
    assert!(String::from_utf8_lossy(&huge.stderr).contains("too many instances"));
}
