use pleach::glam::{Vec2, Vec3};
use pleach::{Color, Topology};
use serde_json::json;

use super::{Gltf, corners, float_bytes, import_files, mesh, plate};

const TRIANGLE: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[test]
fn every_way_to_save_a_file_gives_the_same_mesh() {
    let gltf = Gltf::triangle();
    let embedded = gltf.embedded();
    let from_windows = format!("\u{feff}{}", embedded.replace('\n', "\r\n"));
    let utf16: Vec<u8> = from_windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let decimal_counts = embedded.replace("\"count\": 3", "\"count\": 3.0");
    let escaped = gltf.text("da%20ta/%C3%A4.bin");
    let plain = gltf.text("da ta/ä.bin");
    let backslash = gltf.text("da ta\\ä.bin");
    for (name, bytes) in [
        ("model.glb", &gltf.glb()[..]),
        ("MODEL.GLB", &gltf.glb()),
        ("binary.gltf", &gltf.glb()),
        ("model.gltf", embedded.as_bytes()),
        ("windows.gltf", from_windows.as_bytes()),
        ("utf16.gltf", &utf16),
        ("decimal.gltf", decimal_counts.as_bytes()),
        ("escaped.gltf", escaped.as_bytes()),
        ("模型 1.gltf", plain.as_bytes()),
        ("backslash.gltf", backslash.as_bytes()),
    ] {
        let imported = import_files(&[(name, bytes), ("da ta/ä.bin", &gltf.binary)]).unwrap();
        assert_eq!((corners(&imported.scene), imported.warnings), (TRIANGLE.into(), vec![]), "{name}");
    }
}

#[test]
fn all_seven_modes_are_spelled_out() {
    use Topology::{Lines, Points, Triangles};
    for (mode, count, topology, expected) in [
        (0, 3, Points, &[0, 1, 2][..]),
        (1, 4, Lines, &[0, 1, 2, 3]),
        (2, 3, Lines, &[0, 1, 1, 2, 2, 0]),
        (3, 3, Lines, &[0, 1, 1, 2]),
        (4, 3, Triangles, &[0, 1, 2]),
        (5, 5, Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4]),
        (6, 5, Triangles, &[1, 2, 0, 2, 3, 0, 3, 4, 0]),
    ] {
        let mut gltf = Gltf::triangle();
        let positions = gltf.floats(&(0..count).map(|x: u8| [x.into(), 0.0, 0.0]).collect::<Vec<_>>());
        *gltf.primitive() = json!({ "attributes": { "POSITION": positions }, "mode": mode });
        let scene = gltf.scene();
        let found: Vec<_> = corners(&scene).iter().map(|corner| corner[0] as i32).collect();
        assert_eq!((mesh(&scene).topology(), &found[..]), (topology, expected), "mode {mode}");
    }
}

#[test]
fn indices_of_every_size_are_read() {
    for (component_type, size) in [(5121, 1), (5123, 2), (5125, 4)] {
        let mut gltf = Gltf::triangle();
        let bytes: Vec<u8> =
            [2_u32, 0, 1].into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)).collect();
        gltf.primitive()["indices"] = gltf.accessor(&bytes, component_type, "SCALAR", 3).into();
        assert_eq!(corners(&gltf.scene()), [2, 0, 1].map(|index| TRIANGLE[index]));
    }
}

#[test]
fn interleaved_attributes_are_taken_apart() {
    let mut gltf = Gltf::triangle();
    let rows = [
        [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.1, 0.2],
        [2.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.3, 0.4],
        [0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.5, 0.6],
    ];
    let view = gltf.view(&float_bytes(rows.as_flattened()));
    gltf.json["bufferViews"][view]["byteStride"] = 32.into();
    for (name, offset, shape) in [("POSITION", 0, "VEC3"), ("NORMAL", 12, "VEC3"), ("TEXCOORD_0", 24, "VEC2")]
    {
        let accessor = json!({ "bufferView": view, "byteOffset": offset, "componentType": 5126, "type": shape, "count": 3 });
        gltf.primitive()["attributes"][name] = gltf.push("accessors", accessor).into();
    }
    let scene = gltf.scene();
    assert_eq!(corners(&scene), TRIANGLE);
    assert_eq!(mesh(&scene).normals().unwrap(), [Vec3::Z, Vec3::Y, Vec3::X]);
    assert_eq!(mesh(&scene).uvs().unwrap()[2], Vec2::new(0.5, 0.6));
}

#[test]
fn whole_numbers_are_normalised_where_the_file_says_so() {
    let mut gltf = Gltf::triangle();
    let colors = gltf.accessor(&[255, 0, 51, 0, 255, 0, 0, 0, 255], 5121, "VEC3", 3);
    let positions = gltf.accessor(&[0x80, 0, 0, 0x81, 127, 0, 0, 0, 127], 5120, "VEC3", 3);
    gltf.primitive()["attributes"] = json!({ "POSITION": positions, "COLOR_0": colors });
    gltf.json["accessors"][colors]["normalized"] = true.into();
    let scene = gltf.scene();
    assert_eq!(mesh(&scene).colors().unwrap()[0], Color::linear(1.0, 0.0, 0.2));
    assert_eq!(scene.material(plate(&scene)[0].material().unwrap()).unwrap().color, Color::WHITE);
    assert_eq!(corners(&scene)[0], [-128.0, 0.0, 0.0]);
    gltf.json["accessors"][positions]["normalized"] = true.into();
    assert_eq!(corners(&gltf.scene()), [[-1.0, 0.0, 0.0], [-1.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
}

#[test]
fn a_sparse_accessor_replaces_elements_of_a_view_or_of_zeros() {
    let mut gltf = Gltf::triangle();
    let indices = gltf.view(&[0, 2]);
    let values = gltf.view(&float_bytes(&[1.0, 1.0, 1.0, 7.0, 8.0, 9.0]));
    gltf.json["accessors"][0]["sparse"] = json!({ "count": 2, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    assert_eq!(corners(&gltf.scene()), [[1.0; 3], TRIANGLE[1], [7.0, 8.0, 9.0]]);
    gltf.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(corners(&gltf.scene()), [[1.0; 3], [0.0; 3], [7.0, 8.0, 9.0]]);
}

#[test]
fn vertices_that_a_primitive_does_not_use_are_not_read() {
    for count in [5, 200] {
        let mut gltf = Gltf::triangle();
        let mut points: Vec<_> = (0..count).map(|x: u8| [x.into(), f32::from(x % 2), 0.0]).collect();
        points[2] = [f32::NAN; 3];
        let positions = gltf.floats(&points);
        let indices = gltf.accessor(&[4, 3, 1, 4, 1, 0], 5121, "SCALAR", 6);
        *gltf.primitive() = json!({ "attributes": { "POSITION": positions }, "indices": indices });
        let scene = gltf.scene();
        assert_eq!(corners(&scene), [4, 3, 1, 4, 1, 0].map(|index| points[index].map(f64::from)));
        assert_eq!(mesh(&scene).offsets().len(), 4);
    }
}

#[test]
fn primitives_that_are_alike_become_one_body() {
    let mut gltf = Gltf::triangle();
    let raised = TRIANGLE.map(|[x, y, _]| [x as f32, y as f32, 1.0]);
    let [raised, up, down] =
        [raised, [[0.0, 0.0, 1.0]; 3], [[0.0, 0.0, -1.0]; 3]].map(|each| gltf.floats(&each));
    gltf.json["materials"] = json!([{}]);
    gltf.json["meshes"][0]["primitives"] = json!([
        { "attributes": { "POSITION": 0, "NORMAL": down } },
        { "attributes": { "POSITION": 0, "NORMAL": down }, "material": 0 },
        { "attributes": { "POSITION": 0, "NORMAL": down }, "mode": 3 },
        { "attributes": { "POSITION": 0 } },
        { "attributes": { "POSITION": raised, "NORMAL": up }, "mode": 5 },
    ]);
    let scene = gltf.scene();
    assert_eq!(plate(&scene).len(), 4);
    assert_eq!(corners(&scene), [TRIANGLE, TRIANGLE.map(|[x, y, _]| [x, y, 1.0])].concat());
    assert_eq!(mesh(&scene).normals().unwrap(), [[Vec3::NEG_Z; 3], [Vec3::Z; 3]].concat());
}

#[test]
fn a_normal_that_is_not_a_number_is_a_warning() {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["attributes"]["NORMAL"] =
        gltf.floats(&[[f32::NAN; 3], [0.0, 0.0, 1.0], [0.0, 0.0, 1.0]]).into();
    let imported = gltf.import().unwrap();
    assert_eq!(imported.warnings, ["accessor 1: values that are not finite are taken as zero"]);
    assert_eq!(mesh(&imported.scene).normals().unwrap(), [Vec3::ZERO, Vec3::Z, Vec3::Z]);
}

#[test]
fn triangles_without_normals_get_them() {
    assert_eq!(mesh(&Gltf::triangle().scene()).normals().unwrap(), [Vec3::Z; 3]);
}
