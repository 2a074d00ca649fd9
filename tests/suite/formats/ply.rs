use pleach::ImportErrorKind::Malformed;
use pleach::Topology;
use pleach::glam::{DVec3, Vec2, Vec3};

use super::{
    CUBE, assert_refused, bodies, clean, colors, corner, corner_lines, import_files, measures, png, read,
    warned,
};

const XYZ: &str = "property float x\nproperty float y\nproperty float z\n";

fn file(header: &str, data: &str) -> String {
    format!("ply\nformat ascii 1.0\n{}end_header\n{data}", header.replace("XYZ", XYZ))
}

pub(super) fn cube(place: impl Fn(DVec3) -> DVec3) -> String {
    let vertices = corner_lines(|at| format!("{} {} {}", place(at).x, place(at).y, place(at).z));
    let faces = CUBE.map(|[a, b, c, d]| format!("4 {a} {b} {c} {d}\n")).concat();
    file(
        "element vertex 8\nXYZelement face 6\nproperty list uchar int vertex_indices\n",
        &(vertices + &faces),
    )
}

/// A cube from −1 to 0, with a property type of each size, and its faces before its vertices.
pub(super) fn binary_cube(is_big_endian: bool) -> Vec<u8> {
    let header = "element face 6\nproperty list uint8 uint32 vertex_index\nelement vertex 8\nproperty double z\nproperty short y\n\
        property float x\nproperty uchar red\nproperty ushort green\nproperty float blue\n";
    let order = if is_big_endian { "binary_big_endian" } else { "binary_little_endian" };
    let mut bytes = file(header, "").replace("ascii", order).into_bytes();
    let mut put = |little: &[u8]| {
        bytes.extend(
            (0..little.len()).map(|at| little[if is_big_endian { little.len() - 1 - at } else { at }]),
        )
    };
    for face in CUBE {
        put(&[4]);
        face.iter().for_each(|&index| put(&(index as u32).to_le_bytes()));
    }
    for DVec3 { x, y, z } in (0..8).map(|number| corner(number) - 1.0) {
        [
            &z.to_le_bytes()[..],
            &(y as i16).to_le_bytes(),
            &(x as f32).to_le_bytes(),
            &[10],
            &0x2020_u16.to_le_bytes(),
            &0.2_f32.to_le_bytes(),
        ]
        .into_iter()
        .for_each(&mut put);
    }
    bytes
}

#[test]
fn text_and_both_byte_orders_give_the_same_cube() {
    assert_eq!(measures(&clean(read("a.ply", cube(|at| at)))), (12, 6.0, 1.0));
    for scene in [false, true].map(|is_big_endian| clean(read("a.ply", binary_cube(is_big_endian)))) {
        assert_eq!((measures(&scene), colors(&scene)), ((12, 6.0, 1.0), vec![0x0a2033ff]));
        assert_eq!(scene.tight_bounds(scene.root_instance()).unwrap().min, DVec3::NEG_ONE);
    }
}

#[test]
fn a_cloud_keeps_its_colours_and_drops_the_points_that_were_not_seen() {
    let header = "element vertex 3\nXYZproperty uchar red\nproperty uchar green\nproperty uchar blue\nproperty float intensity\n";
    let text = file(header, "0 0 0 255 0 0 1\nnan nan nan 0 0 0 0\n1 2 3 0 0 255 1\n");
    let scene =
        warned(read("a.ply", text), &["the vertex property \"intensity\"", "points that are not finite"]);
    let mesh = bodies(&scene)[0].0;
    assert_eq!(
        (mesh.topology(), mesh.corners().last(), mesh.colors().unwrap()[1].b),
        (Topology::Points, Some(DVec3::new(1.0, 2.0, 3.0)), 1.0)
    );
}

#[test]
fn faces_may_have_colours_and_textures_and_there_may_be_strips_and_edges() {
    let header = "comment TextureFile my map.png\nelement vertex 4\nXYZproperty float nx\nproperty float ny\nproperty float nz\n\
        element face 1\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\nproperty uchar red\n\
        property uchar green\nproperty uchar blue\nelement camera 1\nproperty float view\nelement tristrips 1\n\
        property list int int vertex_indices\nelement edge 1\nproperty int vertex1\nproperty int vertex2\n";
    let data = "0 0 0 0 1 0\n1 0 0 0 1 0\n0 1 0 0 1 0\n1 1 0 0 1 0\n3 0 1 2 6 0 0 1 0 0 0.25 255 0 0\n5\n8 0 1 2 3 -1 0 1 2\n0 3\n";
    let files = [("a.ply", &file(header, data).into_bytes()[..]), ("my map.png", &png([[255; 4]; 2]))];
    let scene = warned(import_files(&files), &["the element \"camera\" is left out"]);
    let [(face, material), (strips, _), (edges, _)] = &bodies(&scene)[..] else { panic!() };
    assert_eq!((face.uvs().unwrap()[2], face.normals().unwrap()[0]), (Vec2::new(0.0, 0.75), Vec3::Y));
    assert_eq!(
        (colors(&scene)[0], material.texture.is_some(), edges.topology()),
        (0xff0000ff, true, Topology::Lines)
    );
    let corners: Vec<_> = strips.corners().collect();
    assert_eq!(
        Vec::from_iter(corners.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a).z)),
        [1.0; 3]
    );
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    let text = cube(|at| at);
    let binary = binary_cube(true);
    for (bytes, lengths) in [(text.as_bytes(), 3..text.len() - 1), (&binary, 3..binary.len())] {
        lengths.for_each(|length| assert_refused(read("cut.ply", &bytes[..length]), Malformed, "truncated"));
    }
}

#[test]
fn each_fault_is_named_with_its_place() {
    for (right, wrong, cause) in [
        ("4 0 2", "4 8 2", "line 18: face 0 of 6: the index 8 is out of range for 8 vertices"),
        ("4 0 2", "4 -1 2", "face 0 of 6: -1 is out of range for an index"),
        ("1 0 0", "1,0,0 0 0", "line 11: vertex 1 of 8: \"1,0,0\" is not a number"),
        ("1 0 0", "inf 0 0", "face 0 of 6: vertex 1 is not finite"),
        ("1 0 0", "1 0 0 9", "line 11: vertex 1 of 8: \"9\" is more than the header declares"),
        ("face 6", "face 999999999999", "face 6 of 999999999999: the file is truncated"),
        ("float x", "real x", "line 4: there is no type \"real\""),
        ("float x", "float w", "no x, y and z"),
        ("ply", "OFF", "it is not PLY"),
    ] {
        assert_refused(read("a.ply", cube(|at| at).replacen(right, wrong, 1)), Malformed, cause);
    }
}

#[test]
fn colours_that_are_floats_are_fractions_unless_any_is_a_byte() {
    let header =
        "element vertex 2\nXYZproperty float r\nproperty float g\nproperty float b\nproperty float a\n";
    for (bright, first) in [("1", [255, 0, 0, 255]), ("200", [1, 0, 0, 255])] {
        let scene = clean(read("a.ply", file(header, &format!("0 0 0 1 0 0 1\n1 0 0 0 0 {bright} 1\n"))));
        assert_eq!(bodies(&scene)[0].0.colors().unwrap()[0].to_srgb8(), first);
    }
}

#[test]
fn translucent_faces_are_a_body_of_their_own() {
    let header = "element vertex 3\nXYZelement face 2\nproperty list uchar int vertex_index\n\
        property uchar r\nproperty uchar g\nproperty uchar b\nproperty uchar a\n";
    let with = |alpha: u8| {
        read("a.ply", file(header, &format!("0 0 0\n1 0 0\n0 1 0\n3 0 1 2 9 9 9 {alpha}\n3 2 1 0 9 9 9 0\n")))
    };
    assert_eq!(colors(&clean(with(255))), [0x090909ff, 0x09090900]);
    assert_eq!(colors(&warned(with(0), &["wholly transparent"])), [0x090909ff]);
}

#[test]
fn data_may_be_padded_and_any_more_is_told() {
    let with = |tail: &[u8]| read("a.ply", [&binary_cube(false), tail].concat());
    [&b"\r\n"[..], &[0; 9]].into_iter().for_each(|padding| _ = clean(with(padding)));
    warned(with(&[3, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0]), &["13 bytes after the data"]);
    warned(read("a.ply", cube(|at| at).replace("face 6", "face 5")), &["bytes after the data"]);

    let doubles = [1.1_f64, 2.2, 3.3].repeat(2).into_iter().flat_map(f64::to_le_bytes);
    let header = file("element vertex 2\nXYZ", "").replace("ascii", "binary_little_endian");
    assert_refused(read("a.ply", Vec::from_iter(header.bytes().chain(doubles))), Malformed, "more data");
}

#[test]
fn colours_of_16_bits_are_bytes_if_none_is_more() {
    let header = "element vertex 1\nXYZproperty ushort red\nproperty ushort green\nproperty ushort blue\n";
    for red in [255, 65_535] {
        assert_eq!(colors(&clean(read("a.ply", file(header, &format!("0 0 0 {red} 0 0\n"))))), [0xff0000ff]);
    }
}
