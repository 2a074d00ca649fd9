use std::sync::Arc;

use pleach::glam::{UVec2, Vec2};
use pleach::{AlphaMode, Color, Filter, Image, Material, Scene, Wrap};
use serde_json::{Value, json};

use super::{Gltf, data_uri, mesh, plate};

const TEXELS: [u8; 8] = [255, 0, 0, 255, 0, 128, 0, 64];

fn material(scene: &Scene) -> &Material {
    scene.material(plate(scene)[0].material().unwrap()).unwrap()
}

fn with_material(material: Value) -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.json["materials"] = json!([material]);
    gltf.primitive()["material"] = 0.into();
    gltf
}

fn with_image(image: Value) -> Gltf {
    let mut gltf = with_material(
        json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "texCoord": 1 } } }),
    );
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.floats(&[[0.0; 2]; 3]).into();
    gltf.primitive()["attributes"]["TEXCOORD_1"] = gltf.floats(&[[0.5; 2]; 3]).into();
    gltf.json["textures"] = json!([{ "source": 0, "sampler": 0 }]);
    gltf.json["samplers"] = json!([{ "magFilter": 9728, "wrapS": 33071, "wrapT": 33648 }]);
    gltf.json["images"] = json!([image]);
    gltf
}

fn png(size: UVec2, rgba: Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    Image::new(size, rgba).unwrap().write_png(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_material_keeps_its_factors_and_modes() {
    let gltf = with_material(json!({
        "name": "Gauze",
        "pbrMetallicRoughness": { "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.25, "roughnessFactor": 0.75 },
        "emissiveFactor": [0, 0.5, 0],
        "alphaMode": "MASK",
        "alphaCutoff": 0.3,
        "doubleSided": true,
        "extensions": { "KHR_materials_unlit": {} },
    }));
    let mut expected = Material::unlit(Color::linear(0.1, 0.2, 0.3).with_alpha(0.4));
    expected.name = "Gauze".into();
    expected.metallic = 0.25;
    expected.roughness = 0.75;
    expected.emissive = Color::linear(0.0, 0.5, 0.0);
    expected.alpha_mode = AlphaMode::Cutoff(0.3);
    expected.two_sided = true;
    assert_eq!(*material(&gltf.scene()), expected);
}

#[test]
fn a_specular_glossiness_material_becomes_paint() {
    let glossy = json!({ "diffuseFactor": [0.1, 0.2, 0.3, 1], "glossinessFactor": 0.75 });
    let mut gltf = with_material(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": glossy } }));
    gltf.json["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness"]);
    let imported = gltf.import().unwrap();
    let Material { color, metallic, roughness, .. } = *material(&imported.scene);
    assert_eq!((color, metallic, roughness), (Color::linear(0.1, 0.2, 0.3), 0.0, 0.25));
    assert_eq!(imported.warnings, ["specular colours are left out"]);
}

#[test]
fn alpha_counts_only_in_a_mode_that_uses_it() {
    let mut gltf = with_material(json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0.5] } }));
    assert_eq!(material(&gltf.scene()).alpha_mode, AlphaMode::Opaque);
    gltf.json["materials"][0]["alphaMode"] = "BLEND".into();
    assert_eq!(material(&gltf.scene()).alpha_mode, AlphaMode::Blend);
}

#[test]
fn the_factor_of_a_texture_that_is_left_out_does_not_light_the_whole_part() {
    let imported = with_material(json!({ "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 } }))
        .import()
        .unwrap();
    assert_eq!(material(&imported.scene).emissive, Color::BLACK);
    assert_eq!(imported.warnings, ["emissive textures are left out"]);
}

#[test]
fn primitives_that_differ_only_in_material_share_a_mesh() {
    let mut gltf = with_material(json!({}));
    gltf.json["meshes"][0]["primitives"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "attributes": { "POSITION": 0 } }));
    let scene = gltf.scene();
    let [first, second] = plate(&scene) else { panic!("the part has two bodies") };
    assert!(
        Arc::ptr_eq(first.mesh().unwrap(), second.mesh().unwrap()) && first.material() != second.material()
    );
}

#[test]
fn a_texture_is_read_from_a_uri_or_a_view_with_its_sampler_and_coordinates() {
    let png = png(UVec2::new(2, 1), TEXELS.into());
    let mut in_view = with_image(json!({}));
    in_view.json["images"][0]["bufferView"] = in_view.view(&png).into();
    for gltf in [with_image(json!({ "uri": data_uri(&png) })), in_view] {
        let scene = gltf.scene();
        let texture = material(&scene).texture.as_ref().unwrap();
        assert_eq!(texture.image().rgba, TEXELS);
        assert_eq!(
            (texture.sampler().wrap, texture.sampler().filter),
            ([Wrap::Clamp, Wrap::Mirror], Filter::Nearest)
        );
        assert_eq!(mesh(&scene).uvs().unwrap(), [Vec2::splat(0.5); 3]);
    }
}

#[test]
fn a_missing_damaged_or_huge_image_is_a_warning_and_the_geometry_loads() {
    let wide = png(UVec2::new(20_000, 1), vec![0; 80_000]);
    for (uri, cause) in [
        ("lost.png".to_owned(), "the file \"lost.png\""),
        (data_uri(&png(UVec2::new(2, 1), TEXELS.into())[..50]), "image 0: "),
        (data_uri(&wide), "20000 by 1, and the limit is 16384"),
    ] {
        let imported = with_image(json!({ "uri": uri })).import().unwrap();
        assert!(material(&imported.scene).texture.is_none());
        let [warning] = &imported.warnings[..] else { panic!("{:?}", imported.warnings) };
        assert!(warning.starts_with("texture 0 is left out") && warning.contains(cause), "{warning}");
    }
}
