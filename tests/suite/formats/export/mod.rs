//! Each test writes files and reads them back.

mod files;
mod geometry;
mod materials;
mod notices;
mod printing;

use pleach::glam::{DAffine3, DMat3, DVec3, Vec2, Vec3};
use pleach::{
    AlphaMode, Body, Camera, Color, ExportOptions, Light, LightKind, Material, MeshBuilder, Projection,
    Sampler, Scene, Texture, Topology, Unit, primitives,
};

use super::clean;

pub(super) const FORMATS: [&str; 6] = ["glb", "gltf", "3mf", "stl", "obj", "ply"];

/// Exports and imports a scene. Returns the imported scene, and the warnings of the export.
#[track_caller]
pub(super) fn round_trip_with(
    scene: &Scene,
    extension: &str,
    options: &ExportOptions,
) -> (Scene, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my #1 模型").with_extension(extension);
    let exported = pleach::export_with(scene, &path, options).unwrap();
    assert_eq!(
        (&exported.files[0], exported.files.len()),
        (&path, folder.path().read_dir().unwrap().count())
    );
    (clean(pleach::import(path)), exported.warnings)
}

#[track_caller]
pub(super) fn round_trip(scene: &Scene, extension: &str) -> Scene {
    round_trip_with(scene, extension, &ExportOptions::default()).0
}

/// The transform from the unit and up axis of one scene to those of another.
pub(super) fn conversion(from: &Scene, to: &Scene) -> DAffine3 {
    let scale = from.unit().zip(to.unit()).map_or(1.0, |(from, to)| from.length_in(to));
    DAffine3::from_mat3(from.up_axis().rotation_to(to.up_axis()) * scale)
}

/// The corners of every placed triangle, in order and seen from outside.
pub(super) fn triangles(scene: &Scene, outer: DAffine3) -> Vec<[DVec3; 3]> {
    let mut cursor = scene.walk(scene.root_instance()).unwrap();
    let mut all = Vec::new();
    while cursor.advance() {
        let transform = outer * cursor.world_transform();
        for mesh in
            cursor.node().bodies().iter().filter_map(Body::mesh).filter(|mesh| mesh.triangle_count() > 0)
        {
            let corners: Vec<_> = mesh.corners().map(|corner| transform.transform_point3(corner)).collect();
            let is_mirrored = transform.matrix3.determinant() < 0.0;
            all.extend(
                corners
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }),
            );
        }
    }
    all
}

/// A scene with every kind of content, including awkward cases.
pub(super) fn mixed_scene() -> Scene {
    let mut scene = Scene::new().with_unit(Unit::Millimeter);
    let built = scene.edit(|edit| {
        let corners = || MeshBuilder::new(Topology::Triangles, vec![Vec3::ZERO, Vec3::X, Vec3::Y]);
        let mut mapped = Material::new(Color::WHITE);
        let mut glass = Material::unlit(Color::hex(0x0000ff).with_alpha(0.5));
        mapped.texture =
            Some(Texture::new([2, 1].into(), vec![1, 2, 3, 255, 4, 5, 6, 0], Sampler::default())?);
        mapped.alpha_mode = AlphaMode::Cutoff(-1.0);
        glass.emissive = Color::linear(3.0, 0.0, 0.0);
        let [mapped, glass, white] = [
            edit.add_material(mapped)?,
            edit.add_material(glass)?,
            edit.add_material(Material::new(Color::WHITE))?,
        ];
        let bodies = [
            Body::new(corners().uvs(vec![Vec2::ZERO, Vec2::X, Vec2::splat(0.25)]).build()?, mapped),
            Body::new(corners().normals(vec![Vec3::ZERO, Vec3::Z * 9.0, Vec3::Z]).build()?, glass),
            Body::new(
                corners().colors([0xff0000, 0x00ff00, 0x808080].map(Color::hex).into()).build()?,
                white,
            ),
            Body::new(corners().indices(vec![0, 0, 1]).build()?, mapped),
            Body::new(MeshBuilder::new(Topology::Lines, vec![Vec3::ZERO, Vec3::X]).build()?, None),
            Body::new(MeshBuilder::new(Topology::Points, vec![Vec3::Y]).build()?, None),
        ];
        let mut spot = Light::new(LightKind::Spot { inner: 0.5, outer: 0.5 });
        spot.range = Some(2000.0);
        let camera = Camera::default().looking_at(DVec3::new(0.0, -500.0, 0.0), DVec3::ZERO, DVec3::Z)?;
        let nodes = [
            edit.add_part("Patchwork", bodies)?,
            edit.add_light("Spot", spot)?,
            edit.add_camera("Eye", camera.with_depth_range(Some((10.0, 900.0)))?)?,
            edit.add_camera("Plan", camera.with_projection(Projection::Orthographic))?,
            edit.add_group("Empty")?,
            edit.add_part("Bare", [])?,
        ];
        nodes
            .into_iter()
            .try_for_each(|node| edit.add_child(edit.root(), node, DAffine3::IDENTITY).map(drop))?;
        let cube = edit.add_part("Cube", [Body::new(primitives::cuboid(DVec3::ONE)?, None)])?;
        let maps = [
            DMat3::from_cols(DVec3::X, DVec3::ONE, DVec3::NEG_Z),
            DMat3::ZERO,
            DMat3::from_diagonal(DVec3::new(1.0, 0.0, 1.0)),
        ];
        maps.into_iter()
            .try_for_each(|map| edit.add_child(edit.root(), cube, DAffine3::from_mat3(map)).map(drop))
    });
    built.unwrap();
    scene
}

#[test]
#[ignore = "it needs Node.js and the gltf-validator package, which ./dev validate installs"]
fn the_khronos_validator_accepts_what_is_exported() {
    const SCRIPT: &str = "for (const file of process.argv.slice(1)) \
        require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync(file))).then(({ issues }) => \
        console.log(issues.numErrors + issues.numWarnings ? file + JSON.stringify(issues.messages.slice(0, 9)) : 'valid'))";
    let folder = tempfile::tempdir().unwrap();
    let mut paths = Vec::new();
    let real = super::real_models::listed().into_iter().map(|path| pleach::import(path).unwrap().scene);
    for (number, scene) in
        [mixed_scene(), Scene::new(), pleach::sample::car()].into_iter().chain(real).enumerate()
    {
        for extension in ["glb", "gltf"] {
            paths.extend(
                pleach::export(&scene, folder.path().join(format!("{number}.{extension}"))).unwrap().files,
            );
        }
    }
    let output = std::process::Command::new("node").args(["-e", SCRIPT]).args(&paths).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()),
        "valid\n".repeat(paths.len())
    );
}
