use fastrand::Rng;

use super::*;
use crate::bvh::RayStack;
use crate::{GeometryError, LocalRay, primitives};

fn triangle() -> MeshBuilder {
    MeshBuilder::new(Topology::Triangles, vec![Vec3::ZERO, Vec3::X, Vec3::Y])
}

fn soup(mesh: &Mesh) -> Vec<DVec3> {
    mesh.corners().collect()
}

#[test]
fn bad_arrays_are_refused_with_their_cause() {
    let message = |builder: MeshBuilder| builder.build().unwrap_err().to_string();
    assert_eq!(message(triangle().indices(vec![0, 1, 3])), "index 3 is out of range for 3 vertices");
    assert_eq!(message(triangle().indices(vec![0, 1])), "2 indices are not a multiple of 3");
    assert_eq!(message(triangle().indices(vec![])), "the mesh is empty");
    assert_eq!(message(triangle().normals(vec![Vec3::Z])), "expected 3 normals, found 1");
    assert_eq!(message(triangle().uvs(vec![Vec2::NAN; 3])), "a texture coordinate is not finite");
    assert_eq!(
        message(MeshBuilder::new(Topology::Points, vec![Vec3::NAN])),
        "a vertex position is not finite"
    );
    let past_the_end = triangle().faces(vec![Face { id: 7, triangles: 0..2 }]);
    assert_eq!(past_the_end.build().unwrap_err(), GeometryError::InvalidFace { id: 7 });
}

#[test]
fn f32_positions_are_kept_to_the_bit() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        let offset = 10f32.powi(rng.i32(-3..8));
        let size = 10f32.powi(rng.i32(-3..8));
        let positions: Vec<_> =
            (0..9).map(|_| Vec3::new(rng.f32(), -rng.f32(), rng.f32()) * size - offset).collect();
        let mesh = MeshBuilder::new(Topology::Points, positions.clone()).build().unwrap();
        assert!(mesh.corners().eq(positions.iter().map(|position| position.as_dvec3())));
    }
}

#[test]
fn unused_vertices_lie_outside_the_bounds() {
    let mesh = triangle().indices(vec![0, 1, 1]).build().unwrap();
    assert_eq!(mesh.bounds().aabb().max, DVec3::X);
}

#[test]
fn no_ray_slips_through_a_shared_corner_or_edge() {
    let ball = primitives::sphere(1.0, 24).unwrap();
    let corners = soup(&ball);
    for pair in corners.windows(2).step_by(3) {
        for aim in [pair[0], pair[0].midpoint(pair[1])] {
            let ray = LocalRay { origin: aim * 3.0, direction: -aim };
            let hit = intersect_mesh(&ball, &ray, f64::INFINITY, &mut RayStack::default(), |_| true).unwrap();
            assert!((hit.distance - 2.0).abs() < 1e-9, "{aim}: {hit:?}");
        }
    }
}

#[test]
fn creased_normals_are_smooth_round_a_cylinder_and_sharp_at_its_rims() {
    let corners = soup(&primitives::cylinder(1.0, 2.0, 32).unwrap());
    let mesh = MeshBuilder::from_f64(Topology::Triangles, &corners).creased_normals(0.5).build().unwrap();
    assert_eq!(soup(&mesh), corners);
    for (normal, offset) in mesh.normals().unwrap().iter().zip(mesh.offsets()) {
        let radial = offset.with_z(0.0);
        let axial = Vec3::Z * offset.z;
        assert!(normal.abs_diff_eq(radial, 1e-5) || normal.abs_diff_eq(axial, 1e-5), "{normal} at {offset}");
    }
}

#[test]
fn a_wireframe_leaves_out_the_diagonals_of_flat_faces() {
    let cube = primitives::cuboid(DVec3::ONE).unwrap();
    assert_eq!(LineKind::Wireframe.of(&cube).unwrap().element_count(), 12);
    assert!(LineKind::Wireframe.of(&triangle().indices(vec![0, 0, 0]).build().unwrap()).is_none());
}

#[test]
fn only_closed_surfaces_have_a_volume() {
    let corners = soup(&primitives::cuboid(DVec3::new(1.0, 2.0, 3.0)).unwrap());
    let part = |corners| MeshBuilder::from_f64(Topology::Triangles, corners).build().unwrap();
    let lid = part(&corners[..6]);
    let tub = part(&corners[6..]);
    assert_eq!(enclosed_volume(&[&tub]), None);
    assert_eq!(enclosed_volume(&[&tub, &lid]), Some(6.0));
}

#[test]
fn a_packed_mesh_comes_back_equal_and_any_other_length_is_refused() {
    let mesh = triangle()
        .normals(vec![Vec3::Z; 3])
        .colors(vec![Color::hex(0x123456); 3])
        .uvs(vec![Vec2::X; 3])
        .faces(vec![Face { id: u64::MAX - 1, triangles: 0..1 }]);
    let mesh = mesh.build().unwrap();
    let bytes = mesh.chunks().concat();
    let unpacked = Mesh::from_chunks(&bytes, |_| None).unwrap();
    assert_eq!(
        (&unpacked, unpacked.listed_faces(), unpacked.digest()),
        (&mesh, mesh.listed_faces(), Digest::of(&bytes))
    );
    assert_ne!(mesh, triangle().build().unwrap());
    assert!((0..bytes.len()).all(|length| Mesh::from_chunks(&bytes[..length], |_| None).is_err()));
    assert!(Mesh::from_chunks(&[&bytes[..], &[0]].concat(), |_| None).is_err());
}

#[test]
fn moving_one_edge_of_a_cube_keeps_it_closed_and_its_creases_sharp() {
    let cube = primitives::cuboid(DVec3::splat(2.0)).unwrap();
    let vertex_at = |position| cube.offsets().iter().position(|&offset| offset == position).unwrap() as u32;
    let edge = [Vec3::ONE, Vec3::new(1.0, -1.0, 1.0)].map(vertex_at);
    let wedge = cube.with_moved_vertices(edge, glam::DAffine3::from_translation(DVec3::Z * 2.0)).unwrap();
    assert_eq!((enclosed_volume(&[&wedge]), wedge.listed_faces()), (Some(12.0), cube.listed_faces()));
    for &triangle in wedge.triangles() {
        let flat = wedge.area_normal(triangle).normalize().as_vec3();
        assert!(
            triangle.iter().all(|&index| wedge.normals().unwrap()[index as usize].abs_diff_eq(flat, 1e-6))
        );
    }
    let beyond = cube.with_moved_vertices([24], glam::DAffine3::IDENTITY);
    assert_eq!(beyond, Err(GeometryError::IndexOutOfRange { index: 24, vertices: 24 }));
}

fn counts(mesh: &Mesh) -> [usize; 3] {
    let all = mesh.subshapes();
    [all.face_ids().len(), all.edges().len(), all.vertices().len()]
}

#[test]
fn faces_edges_and_vertices_are_traced_where_a_mesh_has_none() {
    let bare = |mesh: &Mesh| MeshBuilder::from_f64(Topology::Triangles, &soup(mesh)).build().unwrap();
    let prism = |sides| primitives::cylinder(1.0, 2.0, sides).unwrap();
    for (mesh, given, traced) in [
        (primitives::cuboid(DVec3::ONE).unwrap(), [6, 12, 8], [6, 12, 8]),
        (prism(12), [3, 2, 0], [3, 2, 0]),
        (prism(6), [3, 2, 0], [8, 18, 12]),
        (primitives::sphere(1.0, 32).unwrap(), [1, 0, 0], [1, 0, 0]),
        (triangle().build().unwrap(), [1, 3, 3], [1, 3, 3]),
    ] {
        assert_eq!([counts(&mesh), counts(&bare(&mesh))], [given, traced]);
    }
    let rim = prism(12).subshapes().edges()[0].indices.clone();
    assert_eq!((rim.len(), rim[0]), (13, rim[12]));

    let bend = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.1], [2.0, 5.0]].map(|[x, y]| Vec3::new(x, y, 0.0));
    let lines =
        MeshBuilder::new(Topology::Lines, bend.into()).indices(vec![1, 2, 2, 3, 0, 1, 3, 3]).build().unwrap();
    assert_eq!(
        lines.subshapes().edges(),
        [Edge { id: 0, indices: vec![0, 1, 2] }, Edge { id: 2, indices: vec![2, 3] }]
    );
    assert!(lines.subshapes().vertices().iter().map(|vertex| vertex.id).eq([0, 2, 3]));
}

#[test]
fn given_edges_and_vertices_outlast_creasing_moving_and_packing() {
    let corners = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let builder = MeshBuilder::new(Topology::Triangles, corners).indices(vec![3, 1, 2, 0, 2, 1]);
    let edge = |id, indices: &[u32]| Edge { id, indices: indices.into() };
    let given =
        builder.clone().edges(vec![edge(u64::MAX, &[0, 1, 3])]).vertices(vec![Vertex { id: 9, index: 3 }]);
    let creased = given.creased_normals(0.1).build().unwrap();
    let moved = creased.with_moved_vertices([0], glam::DAffine3::IDENTITY).unwrap();
    for mesh in [&creased, &Mesh::from_chunks(&moved.chunks().concat(), |_| None).unwrap()] {
        let at = |index: &u32| mesh.offsets()[*index as usize];
        assert!(mesh.subshapes().edge(u64::MAX).unwrap().indices.iter().map(at).eq([
            Vec3::ZERO,
            Vec3::X,
            Vec3::Z
        ]));
        assert_eq!((at(&mesh.subshapes().vertex(9).unwrap().index), counts(mesh)), (Vec3::Z, [2, 1, 1]));
    }
    for edges in [vec![edge(5, &[0])], vec![edge(5, &[0, 4])], vec![edge(5, &[0, 1]), edge(5, &[1, 2])]] {
        assert_eq!(builder.clone().edges(edges).build().unwrap_err(), GeometryError::InvalidEdge { id: 5 });
    }
    let unused = builder.indices(vec![0, 1, 2]).vertices(vec![Vertex { id: 5, index: 3 }]);
    assert_eq!(unused.build().unwrap_err(), GeometryError::InvalidVertex { id: 5 });
}

#[test]
fn slivers_collapsed_triangles_and_cracks_make_no_faces_or_edges() {
    let traced =
        |corners: &[DVec3]| counts(&MeshBuilder::from_f64(Topology::Triangles, corners).build().unwrap());
    let mut corners = soup(&primitives::cuboid(DVec3::splat(2.0)).unwrap());
    let [a, b, c] = [corners[0], corners[1], corners[2]];
    // T-junctions on a diagonal and on an edge, each closed by a triangle of no area.
    for [a, b, c] in [[a, b, c], [b, c, a]] {
        let middle = a.midpoint(c);
        assert_eq!(
            traced(&[&[a, b, middle, middle, b, c, a, middle, c, a, a, b], &corners[3..]].concat()),
            [6, 12, 8]
        );
    }
    for corner in corners[..6].iter_mut() {
        corner.x -= 1e-4;
    }
    assert_eq!(traced(&corners), [6, 12, 8]);
    for corner in corners[..6].iter_mut() {
        corner.x -= 1e-2;
    }
    assert_eq!(traced(&corners), [6, 16, 12]);
}

#[test]
fn a_transformed_solid_stays_closed_with_its_normals_outward_even_in_a_mirror() {
    for scale in [DVec3::new(1.0, 2.0, 3.0), DVec3::new(-1.0, 2.0, 3.0)] {
        let turn = glam::DQuat::from_rotation_x(0.5);
        let transform = glam::DAffine3::from_scale_rotation_translation(scale, turn, DVec3::X * 1e9);
        let solid = primitives::cuboid(DVec3::ONE).unwrap().transformed(transform).unwrap();
        assert!((enclosed_volume(&[&solid]).unwrap() - 6.0).abs() < 1e-5 && solid.listed_faces().len() == 6);
        assert!(solid.bounds().aabb().center().distance(DVec3::X * 1e9) < 1e-6);
        for &triangle in solid.triangles() {
            let normal = solid.normals().unwrap()[triangle[0] as usize].as_dvec3();
            assert!(normal.dot(solid.area_normal(triangle).normalize()) > 0.9999);
        }
    }
}

#[test]
fn an_adjacent_face_vector_is_short_only_where_the_face_is_concave_across_the_edge() {
    // A square with a sliver along its side on the x axis. The normals lean toward y by the given amounts.
    let face_vector_with = |leans: [f32; 5]| {
        let corners = [[0.0, 0.0], [10.0, 0.0], [10.0, 0.01], [10.0, 10.0], [0.0, 10.0]];
        let mesh = MeshBuilder::new(Topology::Triangles, corners.map(|[x, y]| Vec3::new(x, y, 0.0)).into())
            .indices(vec![0, 1, 2, 0, 2, 3, 0, 3, 4])
            .normals(leans.map(|lean| Vec3::new(0.0, lean, 1.0).normalize()).into())
            .build()
            .unwrap();
        let edges = LineKind::Edges.of(&mesh).unwrap();
        let is_on_axis = |ends: &[Vec3]| ends.iter().all(|end| end.y == mesh.offsets()[0].y);
        edges.wings().unwrap()[edges.offsets().chunks(2).position(is_on_axis).unwrap()][0].y
    };
    for (case, leans, length) in [
        ("flat", [0.0; 5], 5.0),
        ("bulging", [0.0, 0.0, 0.01, 0.0, 0.0], 5.0),
        ("twisted", [0.2, 0.0, 0.0, 0.0, 0.2], 5.0),
        ("noisy", [0.0, 0.0, -1e-4, 0.0, 0.0], 5.0),
        ("hollow, with a radius of 1", [0.0, 0.0, -0.01, 0.0, 0.0], 0.0625),
    ] {
        assert!((face_vector_with(leans) - length).abs() < 1e-3, "{case}: {}", face_vector_with(leans));
    }
}
