//! Names in legacy code pages.

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::{clean, colors, import_files, obj, paths, read, step, stl};

const NAMES: [(&Encoding, &str); 12] = [
    (GBK, "法兰盘"),
    (GBK, "六角螺栓"),
    (GBK, "减速器 底板"),
    (BIG5, "齒輪箱蓋"),
    (SHIFT_JIS, "ブラケット"),
    // The second byte of the first character is that of a backslash.
    (SHIFT_JIS, "ソケット表面"),
    (EUC_KR, "베어링 하우징"),
    (WINDOWS_1250, "Łożysko wałka"),
    (WINDOWS_1251, "Корпус редуктора"),
    (WINDOWS_1252, "Größe"),
    (WINDOWS_1252, "Pièce usinée"),
    (WINDOWS_1252, "Welle Ø20"),
];

#[test]
fn names_read_rightly_in_each_code_page() {
    for (encoding, name) in NAMES {
        for (file, text) in [
            ("a.stl", stl::text(name, |at| at)),
            ("a.obj", format!("o {name}\n{}", obj::cube(|at| at))),
            ("a.step", step::block_named(name)),
        ] {
            let scene = clean(read(file, encoding.encode(&text).0));
            assert_eq!(paths(&scene), [format!("/{name}")], "{file} in {}", encoding.name());
        }
    }
}

#[test]
fn a_side_file_is_found_with_its_accents_apart_as_macos_writes_them() {
    let model = format!("mtllib Gehäuse.mtl\nusemtl a\n{}", obj::cube(|at| at));
    let files = [("a.obj", model.as_bytes()), ("Geha\u{308}use.mtl", b"newmtl a\nKd 1 0 0\n")];
    assert_eq!(colors(&clean(import_files(&files))), [0xff0000ff]);
}

#[test]
fn side_files_are_found_by_such_names() {
    for (encoding, name) in NAMES {
        let model = format!("mtllib {name}.mtl\nusemtl {name}\n{}", obj::cube(|at| at));
        let library = format!("newmtl {name}\nKd 1 0 0\n");
        let [model, library] = [&model, &library].map(|text| encoding.encode(text).0);
        let scene = clean(import_files(&[("a.obj", &model), (&format!("{name}.mtl"), &library)]));
        assert_eq!(colors(&scene), [0xff0000ff], "{name}");
    }
}
