use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute,
};
use pleach::ImportErrorKind::{Malformed, TooLarge};
use pleach::glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::{Gltf, data_uri, float_bytes, mesh};
use crate::formats::{assert_refused, corner, cube_triangles, measures, png};
use crate::scenes::rounds;

fn positions() -> Vec<[f32; 3]> {
    (0..8).map(|number| corner(number).as_vec3().to_array()).collect()
}

fn indices() -> Vec<u32> {
    cube_triangles().flatten().map(|index| index as u32).collect()
}

/// A Draco-compressed cube whose red channel rises with x.
fn draco() -> Gltf {
    let mut cube = draco_core::Mesh::new();
    cube.set_num_points(8);
    let reds = positions().into_iter().flat_map(|[x, ..]| [x as u8 * 255, 0, 0]).collect();
    for (kind, values, bytes) in [
        (GeometryAttributeType::Color, DataType::Uint8, reds),
        (GeometryAttributeType::Position, DataType::Float32, float_bytes(positions().as_flattened())),
    ] {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, 3, values, false, 8);
        attribute.buffer_mut().write(0, &bytes);
        cube.add_attribute(attribute);
    }
    cube.set_num_faces(12);
    cube.set_faces_from_flat_indices(&indices());
    let mut encoder = MeshEncoder::new();
    let mut stream = EncoderBuffer::new();
    encoder.set_mesh(cube);
    encoder.encode(&EncoderOptions::new(), &mut stream).unwrap();

    let mut gltf = Gltf::triangle();
    let view = gltf.view(stream.data());
    gltf.json["accessors"] = json!([
        { "componentType": 5126, "type": "VEC3", "count": 8 },
        { "componentType": 5121, "type": "VEC3", "count": 8, "normalized": true },
    ]);
    let stream = json!({ "bufferView": view, "attributes": { "POSITION": 1, "COLOR_0": 0 } });
    *gltf.primitive() = json!({ "attributes": { "POSITION": 0, "COLOR_0": 1 }, "extensions": { "KHR_draco_mesh_compression": stream } });
    requiring(gltf, "KHR_draco_mesh_compression")
}

/// A cube with filtered positions and normals.
fn meshopt(name: &str) -> Gltf {
    let mut gltf = Gltf::triangle();
    let mut packed = |bytes: Vec<u8>, mut stream: Value, mut accessor: Value| {
        let view = gltf.view(&bytes);
        let view_json = &mut gltf.json["bufferViews"][view];
        ["buffer", "byteOffset", "byteLength"]
            .into_iter()
            .for_each(|key| stream[key] = view_json[key].clone());
        accessor["bufferView"] = view.into();
        accessor["count"] = stream["count"].clone();
        *view_json = json!({ "buffer": 1, "byteLength": 96, "byteStride": stream["byteStride"], "extensions": { name: stream } });
        gltf.push("accessors", accessor)
    };
    let exponents = meshopt::encode_filter_exp(&positions(), 12, meshopt::EncodeExpMode::Separate);
    let position = packed(
        meshopt::encode_vertex_buffer(&exponents).unwrap(),
        json!({ "mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "byteStride": 12, "count": 8 }),
        json!({ "componentType": 5126, "type": "VEC3" }),
    );
    let normal = packed(
        meshopt::encode_vertex_buffer(&meshopt::encode_filter_oct::<i8>(&[[0.0, 0.0, -1.0, 0.0]; 8], 8))
            .unwrap(),
        json!({ "mode": "ATTRIBUTES", "filter": "OCTAHEDRAL", "byteStride": 4, "count": 8 }),
        json!({ "componentType": 5120, "type": "VEC3", "normalized": true }),
    );
    let indices = packed(
        meshopt::encode_index_buffer(&indices(), 8).unwrap(),
        json!({ "mode": "TRIANGLES", "byteStride": 2, "count": 36 }),
        json!({ "componentType": 5123, "type": "SCALAR" }),
    );
    *gltf.primitive() =
        json!({ "attributes": { "POSITION": position, "NORMAL": normal }, "indices": indices });
    requiring(gltf, name)
}

fn requiring(mut gltf: Gltf, extension: &str) -> Gltf {
    (gltf.json["extensionsUsed"], gltf.json["extensionsRequired"]) = (json!([extension]), json!([extension]));
    gltf
}

#[test]
fn draco_and_meshopt_are_unpacked() {
    let scene = draco().scene();
    assert_eq!(measures(&scene), (12, 6.0, 1.0));
    assert!(
        mesh(&scene)
            .offsets()
            .iter()
            .zip(mesh(&scene).colors().unwrap())
            .all(|(offset, color)| offset.x == color.r)
    );
    for scene in ["EXT_meshopt_compression", "KHR_meshopt_compression"].map(|name| meshopt(name).scene()) {
        assert_eq!(
            (measures(&scene), mesh(&scene).normals().unwrap()),
            ((12, 6.0, 1.0), &[Vec3::NEG_Z; 8][..])
        );
    }
}

#[test]
fn a_stream_that_is_damaged_or_lies_is_refused() {
    const NAME: &str = "EXT_meshopt_compression";
    for (key, wrong, kind, cause) in [
        ("byteStride", json!(6), Malformed, "does not fit 8 elements of 6 bytes"),
        ("filter", json!("QUATERNION"), Malformed, "does not fit elements of 12 bytes"),
        ("byteLength", json!(9), Malformed, "buffer view 1: its meshopt stream is damaged"),
        ("count", json!(u32::MAX), TooLarge, "128 values for each of its bytes"),
    ] {
        let mut gltf = meshopt(NAME);
        gltf.json["bufferViews"][1]["extensions"][NAME][key] = wrong;
        assert_refused(gltf.import(), kind, cause);
    }
    for whole in [draco(), meshopt(NAME)] {
        let is_refused = |&seed: &u64| {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut gltf = whole.clone();
            gltf.binary[random.usize(36..whole.binary.len())] = random.u8(..);
            gltf.import().is_err()
        };
        assert!(rounds(300).filter(is_refused).count() > 10);
    }
}

#[test]
fn a_texture_transform_is_worked_into_the_coordinates() {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["attributes"]["TEXCOORD_1"] = gltf.floats(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]).into();
    gltf.primitive()["material"] = 0.into();
    let transform = json!({ "offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 2], "texCoord": 1 });
    let texture = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    gltf.json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": texture } }]);
    (gltf.json["textures"], gltf.json["images"]) =
        (json!([{ "source": 0 }]), json!([{ "uri": data_uri(&png([[0; 4]; 2])) }]));
    let scene = requiring(gltf, "KHR_texture_transform").scene();
    let found = mesh(&scene).uvs().unwrap();
    assert!(
        found
            .iter()
            .zip([[0.0, 1.0], [0.0, 0.5], [2.0, 1.0]])
            .all(|(uv, expected)| uv.abs_diff_eq(Vec2::from(expected), 1e-6)),
        "{found:?}"
    );
}
