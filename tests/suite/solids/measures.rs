use std::f64::consts::PI;
use std::path::Path;

use pleach::glam::{DAffine3, DMat3, DVec3, Vec3};
use pleach::metadata::DENSITY;
use pleach::{
    Document, EdgeShape, ExactGeometry, Face, FaceGeometry, FaceShape, MassProperties, Material, MeshBuilder,
    Scene, SceneError, Scope, Space, Target, Topology, Unit, primitives,
};

use super::{assert_close, face, rod};
use crate::scenes::{at, place, scene_of, triangle_soup};

#[test]
fn measures_and_shapes_follow_mirrors_and_scales() {
    let mirrored = at(100.0, 0.0, 0.0) * DAffine3::from_scale(DVec3::new(2.0, 2.0, -2.0));
    let stretched = DAffine3::from_scale(DVec3::new(2.0, 1.0, 1.0));
    let scene = scene_of(rod(5.0, 20.0), Material::default(), [mirrored, stretched]);
    let [first, second] = ["Part[1]", "Part[2]"].map(|path| scene.find(path).unwrap());
    assert_close(scene.area(&first).unwrap(), 4.0 * 250.0 * PI);
    let whole = scene.volume_properties(scene.root_instance()).unwrap();
    assert_close(whole.mass(), 10.0 * 500.0 * PI);
    assert!(
        whole.centroid().unwrap().abs_diff_eq(DVec3::new(80.0, 0.0, -14.0), 1e-6) && !whole.is_approximate()
    );

    assert_eq!(scene.face_geometry(&first, face(0, 0)).unwrap().shape.radius(), Some(10.0));
    let top = scene.face_geometry(&first, face(0, 2)).unwrap().shape;
    assert!(
        matches!(top, FaceShape::Plane { origin, normal } if origin.z == -40.0 && normal == DVec3::NEG_Z)
    );
    let oval = scene.face_geometry(&second, face(0, 0)).unwrap();
    assert_eq!((oval.shape, oval.is_approximate), (FaceShape::Other, true));
}

#[test]
fn a_density_on_the_body_the_part_or_the_material_gives_the_mass() {
    let mut scene =
        scene_of(rod(50.0, 1000.0), Material::default(), [DAffine3::IDENTITY]).with_unit(Unit::Millimeter);
    let part = scene.find("Part").unwrap();
    assert!(matches!(scene.mass_properties(&part), Err(SceneError::NoDensity { .. })));
    let material = scene.materials().next().unwrap().0;
    for (target, density) in
        [(material.into(), 2700.0), (part.node().into(), 7850.0), (Target::Body(part.node(), 0), 1000.0)]
    {
        scene.edit(|edit| DENSITY.set(edit, target, &density)).unwrap();
        let rod = scene.mass_properties(&part).unwrap();
        assert_close(rod.mass(), PI * 0.0025 * density);
        assert_close(rod.inertia().z_axis.z, rod.mass() * 1250.0);
    }
}

#[test]
fn deforming_a_mesh_drops_its_exact_geometry_and_undo_brings_it_back() {
    let mut scene = Scene::new();
    let part = place(&mut scene, rod(5.0, 20.0), DAffine3::IDENTITY);
    let mut document = Document::new(scene);
    let is_approximate =
        |document: &Document| document.scene().volume_properties(&part).unwrap().is_approximate();
    let moved = document.transaction("Deform", |edit| {
        let count = edit.node(part.node())?.bodies()[0].mesh().unwrap().offsets().len() as u32;
        edit.move_vertices(
            &part,
            0,
            0..count,
            DAffine3::from_scale(DVec3::new(1.0, 1.0, 2.0)),
            Space::Local,
            Scope::AllUses,
        )
    });
    moved.unwrap();
    assert!(is_approximate(&document));
    let mut reopened = Document::read(&document.snapshot().to_bytes()[..]).unwrap();
    document.undo();
    reopened.undo();
    assert!(!is_approximate(&document));
    assert_close(reopened.scene().volume(reopened.scene().root_instance()).unwrap(), 500.0 * PI);
}

#[test]
fn the_shapes_of_a_bare_mesh_are_fitted_and_marked() {
    let soup = triangle_soup(&primitives::cylinder(17.5, 20.0, 24).unwrap());
    let faces = Vec::from_iter(soup.subshapes().face_ids().iter().map(|&id| soup.face_geometry(id).unwrap()));
    let mut kinds = Vec::from_iter(faces.iter().map(|face| face.shape.name()));
    kinds.sort_unstable();
    assert!(kinds == ["cylinder", "plane", "plane"] && faces.iter().all(|face| face.is_approximate));
    assert_close(faces.iter().find_map(|face| face.shape.radius()).unwrap(), 17.5);
    for edge in soup.subshapes().edges() {
        let rim = soup.edge_geometry(edge.id).unwrap();
        assert!(matches!(rim.shape, EdgeShape::Circle { .. }) && rim.is_approximate);
        assert_close(rim.length, 35.0 * PI);
    }
}

#[test]
fn a_host_supplies_the_exact_geometry_of_its_own_mesh() {
    let ball = FaceGeometry::new(FaceShape::Sphere { center: DVec3::ZERO, radius: 1.0 }, 4.0 * PI);
    let volume = MassProperties::new(4.0 * PI / 3.0, DVec3::ZERO, DMat3::IDENTITY * (8.0 * PI / 15.0));
    let mesh = |id| {
        MeshBuilder::new(Topology::Triangles, vec![Vec3::X, Vec3::Y, Vec3::Z])
            .faces(vec![Face { id: 7, triangles: 0..1 }])
            .exact(ExactGeometry::new([(id, ball)], [], volume).unwrap())
            .build()
    };
    assert!(mesh(8).is_err());
    let document = Document::new(scene_of(mesh(7).unwrap(), Material::default(), [DAffine3::IDENTITY]));
    let scene = Document::read(&document.snapshot().to_bytes()[..]).unwrap().into_scene();
    let part = scene.find("Part").unwrap();
    assert_eq!(
        (scene.face_geometry(&part, face(0, 7)), scene.volume_properties(&part)),
        (Ok(ball), Ok(volume))
    );
}

#[test]
fn imported_solids_open_from_every_format_version() {
    let open = |version: u32| {
        let path = format!("tests/documents/stand-version-{version}.pleach");
        Document::open_copy(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap().into_scene()
    };
    let exact = 4000.0 + PI * (-45.0 + 2.0 * (48.0 + 56.0));
    let first = open(1);
    let meshes = first.volume_properties(first.root_instance()).unwrap();
    assert!(meshes.is_approximate() && (meshes.mass() - exact).abs() < 5.0);

    let second = open(2);
    assert_close(second.volume(second.root_instance()).unwrap(), exact);
    let fine =
        pleach::nurbs::refinements(&second, pleach::nurbs::Tolerance::absolute(1e-3).unwrap()).unwrap();
    assert_eq!(fine.len(), 3);
    for mesh in fine.iter().map(|each| &each.fine) {
        assert!((mesh.area() / mesh.exact().unwrap().area() - 1.0).abs() < 3e-4);
    }
}
