use pleach::ImportErrorKind::{Malformed, TooLarge, Unreadable, Unsupported};
use pleach::{Imported, View};
use serde_json::{Value, json};

use super::{Gltf, import_files};
use crate::formats::assert_refused;

#[test]
fn a_cyclic_file_is_refused() {
    for nodes in
        [json!([{ "children": [0] }]), json!([{ "children": [1] }, { "children": [2] }, { "children": [1] }])]
    {
        let mut gltf = Gltf::triangle();
        gltf.json["nodes"] = nodes;
        assert_refused(gltf.import(), Malformed, "the nodes form a cycle at node");
    }
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    let gltf = Gltf::triangle();
    for (name, bytes) in [("model.glb", gltf.glb()), ("model.gltf", gltf.embedded().into_bytes())] {
        for length in 4..bytes.len() {
            assert_refused(import_files(&[(name, &bytes[..length])]), Malformed, "truncated");
        }
    }
    let text = gltf.text("data.bin");
    let files = [("model.gltf", text.as_bytes()), ("data.bin", &gltf.binary[..30])];
    assert_refused(
        import_files(&files),
        Malformed,
        "the file \"data.bin\" is truncated: it has 30 of 36 bytes",
    );
}

#[test]
fn a_missing_empty_or_foreign_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(pleach::import(folder.path().join("lost.glb")), Unreadable, "lost.glb: No such file");
    assert_refused(pleach::import(folder.path()), Unreadable, "it is a folder");
    assert_refused(import_files(&[("model.glb", b"")]), Malformed, "the file is empty");
    assert_refused(
        import_files(&[("model.fbx", b"x")]),
        Unsupported,
        "read: step, stp, stpz, gltf, glb, 3mf, stl, obj, ply, pleach",
    );
    assert_refused(import_files(&[("model.gltf", b"<html>")]), Malformed, "it is not valid glTF");
    let text = Gltf::triangle().text("lost.bin");
    assert_refused(
        import_files(&[("model.gltf", text.as_bytes())]),
        Unreadable,
        "the file \"lost.bin\": No such file",
    );
}

#[test]
fn side_files_come_only_from_the_models_folder() {
    let gltf = Gltf::triangle();
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("inner/model.gltf");
    let outside = folder.path().join("outside.bin");
    std::fs::create_dir(folder.path().join("inner")).unwrap();
    std::fs::write(&outside, &gltf.binary).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, folder.path().join("inner/link.bin")).unwrap();
    for uri in [
        "../outside.bin",
        "%2e%2e/outside.bin",
        "..\\outside.bin",
        outside.to_str().unwrap(),
        &format!("file://{}", outside.display()),
        #[cfg(unix)]
        "link.bin",
    ] {
        std::fs::write(&model, gltf.text(uri)).unwrap();
        assert_refused(pleach::import(&model), Unreadable, "the model's folder");
    }
}

#[test]
fn each_fault_is_named_with_its_place() {
    type Corruption = fn(&mut Gltf);
    let faults: [(Corruption, _, _); 14] = [
        (|gltf| gltf.json["asset"]["version"] = "1.0".into(), Unsupported, "glTF \"1.0\""),
        (
            |gltf| gltf.json["extensionsRequired"] = json!(["ACME_zip"]),
            Unsupported,
            "needs the extension \"ACME_zip\"",
        ),
        (
            |gltf| gltf.json["nodes"][0]["mesh"] = 4.into(),
            Malformed,
            "node 0: there is no mesh 4; the file has 1",
        ),
        (|gltf| gltf.json["nodes"][0]["mesh"] = (-1).into(), Malformed, "-1.0 is not a whole number"),
        (|gltf| gltf.json["nodes"][0]["rotation"] = json!([0, 0, 0, 0]), Malformed, "node 0: its rotation"),
        (
            |gltf| gltf.json["nodes"][0]["matrix"] = vec![1; 16].into(),
            Malformed,
            "the last row of its matrix",
        ),
        (|gltf| gltf.json["nodes"][0]["scale"] = json!([1e200, 1, 1]), TooLarge, "more than 1e100"),
        (
            |gltf| gltf.json["accessors"][0]["count"] = 4.into(),
            Malformed,
            "mesh 0: primitive 0: accessor 0: its 4 elements run past",
        ),
        (
            |gltf| gltf.json["accessors"][0]["type"] = "VEC2".into(),
            Malformed,
            "\"VEC2\" does not fit its use",
        ),
        (
            |gltf| gltf.json["bufferViews"][0]["byteOffset"] = 8.into(),
            Malformed,
            "buffer view 0 runs past the end of buffer 0",
        ),
        (
            |gltf| gltf.primitive()["indices"] = gltf.accessor(&[0, 1, 9], 5121, "SCALAR", 3).into(),
            Malformed,
            "9",
        ),
        (
            |gltf| gltf.primitive()["attributes"]["NORMAL"] = gltf.floats(&[[1.0; 3]]).into(),
            Malformed,
            "has 1 elements for 3 vertices",
        ),
        (
            |gltf| gltf.primitive()["attributes"]["POSITION"] = gltf.floats(&[[f32::NAN; 3]; 3]).into(),
            Malformed,
            "not finite",
        ),
        (|gltf| gltf.primitive()["mode"] = 7.into(), Malformed, "there is no mode 7"),
    ];
    for (spoil, kind, cause) in faults {
        let mut gltf = Gltf::triangle();
        spoil(&mut gltf);
        assert_refused(gltf.import(), kind, cause);
    }
}

#[test]
fn partial_triangles_of_two_primitives_do_not_make_a_whole_one() {
    let mut gltf = Gltf::triangle();
    let primitives = [&[0, 1][..], &[2]].map(|listed| {
        json!({ "attributes": { "POSITION": 0 }, "indices": gltf.accessor(listed, 5121, "SCALAR", listed.len()) })
    });
    gltf.json["meshes"][0]["primitives"] = json!(primitives);
    assert_refused(gltf.import(), Malformed, "mesh 0: primitive 0: ");
}

#[test]
fn a_count_that_is_only_claimed_allocates_nothing() {
    let mut gltf = Gltf::triangle();
    let claimed =
        gltf.push("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 4_000_000_002_u32 }));
    let mut instanced = gltf.clone();
    gltf.primitive()["attributes"]["POSITION"] = claimed.into();
    instanced.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": claimed } } });
    for gltf in [gltf, instanced] {
        assert_refused(gltf.import(), TooLarge, "expands to more than 8 values for each of its bytes");
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let chain = |length: usize| {
        let mut gltf = Gltf::triangle();
        gltf.json["nodes"] =
            (1..length).map(|next| json!({ "children": [next] })).chain([json!({ "mesh": 0 })]).collect();
        gltf.import()
    };
    chain(1000).unwrap();
    assert_refused(chain(50_000), TooLarge, "1,024 levels");
}

#[test]
fn no_wrong_number_anywhere_causes_a_panic() {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["indices"] = gltf.accessor(&[0, 1, 2], 5121, "SCALAR", 3).into();
    gltf.primitive()["mode"] = 4.into();
    gltf.json["bufferViews"][0]["byteStride"] = 12.into();
    gltf.json["nodes"][0] = json!({ "mesh": 0, "scale": [1, 1, 1], "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } } });
    gltf.json["accessors"][0]["sparse"] = json!({ "count": 1, "indices": { "bufferView": 1, "componentType": 5121, "byteOffset": 0 }, "values": { "bufferView": 0, "byteOffset": 0 } });
    fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, found)),
            Value::Object(fields) => fields.values_mut().for_each(|field| numbers(field, found)),
            Value::Number(_) => found.push(value),
            _ => {}
        }
    }

    let mut random = fastrand::Rng::with_seed(11);
    let mut read = 0;
    for _ in 0..1500 {
        let mut spoiled = gltf.clone();
        let mut found = Vec::new();
        numbers(&mut spoiled.json, &mut found);
        for _ in 0..random.u8(1..3) {
            let wrong = [0_u32, 1, 2, 3, 5, 6, 13, 36, 5120, 5123, 5125, 5126, u32::MAX];
            let index = random.usize(..found.len());
            *found[index] = (*random.choice(&wrong).unwrap()).into();
        }
        if let Ok(Imported { scene, .. }) = spoiled.import() {
            let mut view = View::new([8, 8]);
            view.fit_all(&scene).and_then(|()| view.frame(&scene)).unwrap();
            read += 1;
        }
    }
    assert!((100..1400).contains(&read), "{read}");
}
