use pleach::ImportErrorKind::Malformed;
use pleach::glam::{DVec3, Vec3};

use super::{assert_refused, bodies, clean, colors, corner, cube_triangles, measures, paths, read, warned};

pub(super) fn text(name: &str, place: impl Fn(DVec3) -> DVec3) -> String {
    let facet = |triangle: [usize; 3]| {
        let vertices = triangle
            .map(|number| place(corner(number)))
            .map(|DVec3 { x, y, z }| format!("vertex {x:e} {y:e} {z:e}\n"));
        format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", vertices.concat())
    };
    format!("solid {name}\n{}endsolid {name}\n", cube_triangles().map(facet).collect::<String>())
}

pub(super) fn binary(header: &[u8], color: impl Fn(usize) -> u16) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend(12_u32.to_le_bytes());
    for (index, triangle) in cube_triangles().enumerate() {
        let vectors = [Vec3::NAN].into_iter().chain(triangle.map(|number| corner(number).as_vec3()));
        bytes.extend(
            vectors
                .flat_map(|vector| vector.to_array())
                .flat_map(f32::to_le_bytes)
                .chain(color(index).to_le_bytes()),
        );
    }
    bytes
}

#[test]
fn text_and_binary_are_told_apart_whatever_they_begin_with() {
    let marked = format!("\u{feff}{}", text("立方体 Würfel", |at| at));
    for (bytes, path) in [
        (binary(b"solid block facet normal vertex", |_| 0), "/block facet normal vertex"),
        (binary(b"\xef\xbb\xbf", |_| 0), "/cube"),
        (marked.into_bytes(), "/立方体 Würfel"),
        (text("padded\0\0", |at| at).replace("endloop", "end loop").into_bytes(), "/padded"),
        (text("one line", |at| at).replace('\n', " ").into_bytes(), "/one line"),
    ] {
        let scene = clean(read("cube.stl", bytes));
        assert_eq!(
            (measures(&scene), paths(&scene), scene.unit()),
            ((12, 6.0, 1.0), vec![path.to_owned()], None)
        );
    }
}

#[test]
fn vertices_are_welded_and_normals_break_only_at_creases() {
    // Squashed along its diagonal, a cube's faces meet gently at the two ends and sharply round the rim.
    let flat = |at: DVec3| at - DVec3::splat(at.element_sum() * 0.32);
    for (bytes, vertices) in [(text("", |at| at), 24), (text("", flat), 14)] {
        let scene = clean(read("cube.stl", bytes));
        let (mesh, material) = &bodies(&scene)[0];
        assert_eq!((mesh.offsets().len(), material.two_sided), (vertices, true));
        let outward = |(normal, offset): (&Vec3, &Vec3)| {
            normal.is_normalized() && normal.dot(*offset - mesh.bounds().aabb().center().as_vec3()) > -1e-3
        };
        assert!(mesh.normals().unwrap().iter().zip(mesh.offsets()).all(outward));
    }
}

#[test]
fn each_solid_is_a_part() {
    let solids =
        [text("a", |at| at), "solid none\nendsolid\n".into(), text("b c", |at| at * 2.0), text("", |at| at)];
    let scene = warned(read("set.stl", solids.concat()), &["the solid \"none\" is empty"]);
    assert_eq!(
        (paths(&scene), measures(&scene)),
        (["/a", "/b c", "/set"].map(String::from).into(), (36, 36.0, 10.0))
    );
}

#[test]
fn both_conventions_for_colours_are_read() {
    assert_eq!(colors(&clean(read("a.stl", binary(b"", |_| 0x801f)))), [0x0000ffff]);
    assert_eq!(colors(&clean(read("a.stl", binary(b"COLOR=\x10\x20\x30\xff", |_| 0x001f)))), [0xff0000ff]);
    assert_eq!(colors(&clean(read("a.stl", binary(b"COLOR=\x10\x20\x30\xff", |_| 0x8000)))), [0x102030ff]);
    let scene = clean(read("a.stl", binary(b"", |index| if index < 2 { 0xfc00 } else { 0x83e0 })));
    let found = bodies(&scene)[0].0.colors().unwrap().iter().filter(|color| color.r == 1.0).count();
    assert_eq!((found, measures(&scene)), (4, (12, 6.0, 1.0)));
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    let text = text("", |at| at);
    let binary = binary(b"solid", |_| 0);
    // From the last vertex on, only the end mark is missing.
    for (bytes, lengths) in [(text.as_bytes(), 5..text.rfind("endloop").unwrap()), (&binary, 5..binary.len())]
    {
        lengths.for_each(|length| assert_refused(read("cut.stl", &bytes[..length]), Malformed, "truncated"));
    }
}

#[test]
fn a_count_that_disagrees_with_the_size_loses_nothing_in_silence() {
    let with_count = |count: u32| {
        let mut bytes = binary(b"", |_| 0);
        bytes[80..84].copy_from_slice(&count.to_le_bytes());
        read("a.stl", bytes)
    };
    assert_eq!(measures(&warned(with_count(0), &["all 12 that follow are read"])).0, 12);
    assert_eq!(
        measures(&warned(with_count(u32::MAX), &["counts 4294967295 triangles, and 12 follow"])).0,
        12
    );
    for (filler, warnings) in [(0, &[][..]), (b'x', &["128 bytes after"])] {
        let padded = [binary(b"solid", |_| 0), vec![filler; 128]].concat();
        assert_eq!(measures(&warned(read("a.stl", padded), warnings)).0, 12);
    }
}

#[test]
fn each_fault_is_named_with_its_place() {
    let good = text("", |at| at);
    for (right, wrong, cause) in [
        ("1e0", "1,500", "line 5: \"1,500\" has a comma that may part thousands"),
        ("1e0", "nan", "line 5: \"nan\" is not finite"),
        ("1e0 0e0\n", "1e0 0e0 7\n", "line 5: expected \"vertex\" or \"endfacet\", found \"7\""),
        ("solid", "<html>", "line 1: it is not STL"),
    ] {
        assert_refused(read("a.stl", good.replacen(right, wrong, 1)), Malformed, cause);
    }
    let mut bytes = binary(b"", |_| 0);
    bytes[84 + 3 * 50 + 12..][..4].copy_from_slice(&f32::INFINITY.to_le_bytes());
    assert_refused(read("a.stl", bytes), Malformed, "triangle 3: a vertex is not finite");
}

#[test]
fn joined_files_keep_all_their_solids() {
    let [first, second] = ["a", "b"].map(|name| text(name, |at| at));
    for joined in [format!("{first}\u{feff}{second}"), (first.clone() + &second).replace('\n', " ")] {
        assert_eq!(paths(&clean(read("a.stl", joined))), ["/a", "/b"]);
    }
    let faulty = first.replace('\n', " ").replacen("1e0", "one", 1);
    assert_refused(read("a.stl", format!("solid c\nendsolid\n{faulty}")), Malformed, "is not a number");
}
