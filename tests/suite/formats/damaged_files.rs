//! Flaws in STL, OBJ and PLY: harmless ones, and those that mean a file is damaged.

use pleach::ImportErrorKind::Malformed;

use super::robustness::texts;
use super::{assert_refused, clean, measures, obj, ply, read, stl, warned};

#[test]
fn decimal_commas_are_read_where_nothing_else_can_be_meant() {
    let with_commas = |text: String| text.replace('.', ",").replace("ascii 1,0", "ascii 1.0");
    for (extension, text) in texts(|at| at * 1.5) {
        let scene = clean(read(&format!("a.{extension}"), with_commas(text)));
        assert_eq!(measures(&scene), (12, 13.5, 3.375), "{extension}");
    }
    assert_refused(
        read("a.obj", with_commas(obj::cube(|at| at * 1.125))),
        Malformed,
        "thousands or decimals",
    );
}

#[test]
fn a_harmless_flaw_is_a_warning() {
    let text = stl::text("", |at| at);
    let cube = obj::cube(|at| at);
    let mut undercounted = stl::binary(b"", |_| 0);
    undercounted[80] = 7;
    let stub = "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nendloop\nendfacet\nendsolid";
    for (name, bytes, warning) in [
        ("a.obj", format!("{cube}f 1 2\n").into_bytes(), "too few vertices"),
        ("a.obj", cube.replace("f 1 3 4 2", "f 1/1 3/2 4/3 2/4").into(), "that the file lacks"),
        ("a.obj", format!("vn -nan(ind) 0 0\nvn 1 0\nvt\n{cube}").into(), "not finite numbers"),
        (
            "a.stl",
            text.replacen("endfacet", "", 1).replace("outer loop", "outerloop").into(),
            "before the last has ended",
        ),
        ("a.stl", undercounted, "counts 7 triangles, and all 12"),
        ("a.stl", text.replace("endsolid", stub).into(), "fewer than three"),
        ("a.stl", text.replace("endsolid", "").into(), "without \"endsolid\""),
        ("a.stl", format!("{text}Exported on Monday").into(), "follows the last solid"),
        ("a.ply", [ply::binary_cube(false), b"extra".into()].concat(), "5 bytes after the data"),
    ] {
        assert_eq!(measures(&warned(read(name, bytes), &[warning])), (12, 6.0, 1.0), "{warning}");
    }
}

#[test]
fn a_file_whose_tail_is_zeros_is_said_to_be_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let written = |name: &str| {
        std::fs::read(&pleach::export(&pleach::sample::car(), folder.path().join(name)).unwrap().files[0])
            .unwrap()
    };
    let text = texts(|at| at).map(|(extension, text)| (format!("a.{extension}"), text.into_bytes()));
    let binary = ["a.glb", "a.stl", "a.ply", "a.3mf"].map(|name| (name.to_owned(), written(name)));
    for (name, whole) in text.into_iter().chain(binary) {
        for kept in [0, 5, 8] {
            let mut bytes = whole.clone();
            bytes[whole.len() * kept / 10..].fill(0);
            let said =
                read(&name, bytes).map_or_else(|error| error.to_string(), |read| read.warnings.concat());
            assert!(said.contains("damaged") || said.contains("truncated"), "{name}, {kept} tenths: {said}");
        }
    }
}

#[test]
fn vertices_that_differ_only_by_rounding_enclose_a_volume() {
    let text = stl::text("", |at| at).replacen("vertex 0e0 0e0", "vertex 3e-10 -1e-17", 1);
    assert_eq!(measures(&clean(read("a.stl", text))), (12, 6.0, 1.0));
}
