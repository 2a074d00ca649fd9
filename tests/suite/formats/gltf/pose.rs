use pleach::ImportErrorKind::{Malformed, Unsupported};
use pleach::Scene;
use pleach::glam::{DVec3, Mat4, Vec3};
use serde_json::json;

use super::{Gltf, corners, float_bytes};
use crate::formats::{assert_refused, measures, warned};

fn spans(scene: &Scene) -> [DVec3; 2] {
    let bounds = scene.tight_bounds(scene.root_instance()).unwrap();
    [bounds.min, bounds.max].map(|corner| (corner * 1e4).round() / 1e4)
}

/// A skinned triangle. Its last corner is weighted between two joints, and the second joint has moved 4 along z since
/// binding.
fn skinned() -> Gltf {
    let mut gltf = Gltf::triangle();
    let joints = gltf.accessor(&[0, 1, 0, 0].repeat(3), 5121, "VEC4", 3);
    let weights = gltf.floats(&[[1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]]);
    let binds = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_Y)].map(|bind| bind.to_cols_array());
    let binds = gltf.accessor(&float_bytes(binds.as_flattened()), 5126, "MAT4", 2);
    gltf.primitive()["attributes"] = json!({ "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights });
    gltf.json["skins"] = json!([{ "joints": [2, 3], "inverseBindMatrices": binds }]);
    gltf.json["nodes"] = json!([
        { "scale": [3, 3, 3], "children": [1, 2] },
        { "mesh": 0, "skin": 0, "translation": [100, 0, 0] },
        { "children": [3] },
        { "translation": [0, 1, 4] },
    ]);
    gltf
}

#[test]
fn joints_alone_place_a_skinned_mesh() {
    assert_eq!(
        spans(&warned(skinned().import(), &["default pose"])),
        [DVec3::ZERO, DVec3::new(6.0, 3.0, 6.0)]
    );
    let mut gltf = skinned();
    gltf.json["skins"][0]["joints"] = json!([2]);
    assert_refused(gltf.import(), Malformed, "joint 1");
}

#[test]
fn default_morph_weights_apply_and_those_of_a_node_come_first() {
    let mut gltf = Gltf::triangle();
    let [up, out] =
        [[0.0, 0.0, 2.0], [4.0, 0.0, 0.0]].map(|offset| gltf.floats(&[[0.0; 3], [0.0; 3], offset]));
    gltf.primitive()["targets"] = json!([{ "POSITION": up }, { "POSITION": out }]);
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0.25]);
    assert_eq!(corners(&warned(gltf.import(), &["default pose"]))[2], [1.0, 1.0, 1.0]);
    gltf.json["nodes"] = json!([{ "children": [1, 2] }, { "mesh": 0 }, { "mesh": 0, "weights": [-1, 0] }]);
    let both = warned(gltf.import(), &["default pose"]);
    assert_eq!(spans(&both), [DVec3::new(0.0, 0.0, -2.0), DVec3::new(2.0, 1.0, 1.0)]);
}

#[test]
fn a_required_extension_costs_the_model_only_if_it_is_about_more_than_the_look() {
    let requiring = |name: &str| {
        let mut gltf = Gltf::triangle();
        (gltf.json["extensionsUsed"], gltf.json["extensionsRequired"]) = (json!([name]), json!([name]));
        gltf.import()
    };
    for name in ["EXT_texture_webp", "KHR_texture_basisu", "KHR_materials_clearcoat"] {
        assert_eq!(measures(&warned(requiring(name), &[name])).0, 1);
    }
    assert_refused(requiring("XYZ_mesh_packing"), Unsupported, "XYZ_mesh_packing");
}
