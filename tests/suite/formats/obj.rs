use pleach::ImportErrorKind::{Malformed, TooLarge};
use pleach::glam::{DQuat, DVec2, DVec3, Vec2, Vec3};
use pleach::{AlphaMode, Topology, UpAxis, Wrap};

use super::{
    CUBE, assert_refused, bodies, clean, colors, corner_lines, import_files, measures, paths, png, read,
    warned,
};
use crate::scenes::rounds;

const TRIANGLE: &str = "v 0 0 0\nv 2 0 0\nv 0 1 0\n";

pub(super) fn cube(place: impl Fn(DVec3) -> DVec3) -> String {
    let vertices = corner_lines(|at| format!("v {} {} {}", place(at).x, place(at).y, place(at).z));
    vertices
        + &CUBE.map(|face| format!("f {}\n", face.map(|number| (number + 1).to_string()).join(" "))).concat()
}

/// A prism of height 1 on this outline, rotated by `turn`.
fn prism(outline: &[DVec2], turn: DQuat) -> String {
    let count = outline.len();
    let points = [0.0, 1.0].into_iter().flat_map(|z| outline.iter().map(move |point| turn * point.extend(z)));
    let face = |numbers: Vec<usize>| {
        format!("f {}\n", numbers.iter().map(|at| (at + 1).to_string()).collect::<Vec<_>>().join(" "))
    };
    let walls = (0..count).map(|at| face(vec![at, (at + 1) % count, count + (at + 1) % count, count + at]));
    let ends = [face((0..count).rev().collect()), face((count..2 * count).collect())];
    points.map(|DVec3 { x, y, z }| format!("v {x} {y} {z}\n")).chain(walls).chain(ends).collect()
}

#[test]
fn concave_polygons_are_covered_once_and_keep_their_solid_closed() {
    for seed in rounds(60) {
        // A skyline, with corners in line and any of them first.
        let mut random = fastrand::Rng::with_seed(seed);
        let heights: Vec<_> = (0..random.usize(2..30)).map(|_| f64::from(random.u8(1..4))).collect();
        let ground = (0..=heights.len()).map(|x| DVec2::new(x as f64, 0.0));
        let roofs =
            heights.iter().enumerate().rev().flat_map(|(x, &y)| [x + 1, x].map(|x| DVec2::new(x as f64, y)));
        let mut outline: Vec<_> = ground.chain(roofs).collect();
        outline.dedup();
        let first = random.usize(..outline.len());
        outline.rotate_left(first);
        let turn =
            DQuat::from_scaled_axis(DVec3::from([0; 3].map(|_| random.f64() * 3.0)) * (seed % 2) as f64);

        let count = outline.len();
        let floor = heights.iter().sum::<f64>();
        let around: f64 = (0..count).map(|at| outline[at].distance(outline[(at + 1) % count])).sum();
        let (triangles, area, volume) = measures(&clean(read("a.obj", prism(&outline, turn))));
        assert_eq!(triangles, 4 * count as u64 - 4, "{seed}");
        assert!(
            (area - 2.0 * floor - around).abs() < 1e-3 && (volume - floor).abs() < 1e-3,
            "{seed}: {area} {volume}"
        );
    }
}

#[test]
fn a_polygon_that_crosses_itself_is_a_warning_and_a_huge_concave_one_is_refused() {
    warned(read("a.obj", "v 0 0 0\nv 3 3 0\nv 3 0 0\nv 0 1 0\nf 1 2 3 4\n"), &["cross themselves"]);
    let ring = |wobble: f64| {
        let point = |at: u32| DVec2::from_angle(f64::from(at) * 3e-4) * (1.0 + wobble * f64::from(at % 2));
        read("a.obj", prism(&(0..20_000).map(point).collect::<Vec<_>>(), DQuat::IDENTITY))
    };
    assert_eq!(measures(&clean(ring(0.0))).0, 79_996);
    assert_refused(ring(0.1), TooLarge, "not strictly convex has 20000 corners");
}

#[test]
fn objects_and_groups_become_parts() {
    let statements =
        "f|g default|f|o Pump|g Body|f|g Bolt #2|f|g Body|f|o Nut # M8|g|f|o Nut|f|g Cap|o Empty|o Lid|f";
    let text =
        statements.split('|').map(|line| if line == "f" { "f 1 2 3\n".into() } else { format!("{line}\n") });
    let scene = clean(read("plant.obj", TRIANGLE.to_owned() + &text.collect::<String>()));
    assert_eq!(paths(&scene), ["/plant", "/Pump/Body", "/Pump/Bolt #2", "/Nut[1]", "/Nut[2]", "/Lid"]);
    assert_eq!((measures(&scene).0, scene.up_axis(), scene.unit()), (8, UpAxis::Y, None));
}

#[test]
fn indices_may_count_backward_look_ahead_and_go_on_in_the_next_line() {
    let text = format!(
        "f 1 2 \\\n 3\n{TRIANGLE}vt 0.25 1\nvn 0 0 -2\nf -3/-1/-1 -2/1/1 -1/1/1\nv 9 9 9\nl 1 2 -1\np 1 -1"
    );
    let scene = clean(read("a.obj", text));
    let [creased, given, lines, points] =
        bodies(&scene).into_iter().map(|(mesh, _)| mesh).collect::<Vec<_>>()[..]
    else {
        panic!()
    };
    assert_eq!(
        [creased, given].map(|mesh| (mesh.area(), mesh.normals().unwrap()[0])),
        [(1.0, Vec3::Z), (1.0, Vec3::NEG_Z)]
    );
    assert_eq!(given.uvs().unwrap(), [Vec2::new(0.25, 0.0); 3]);
    assert_eq!(
        [lines, points].map(|mesh| (mesh.topology(), mesh.element_count())),
        [(Topology::Lines, 2), (Topology::Points, 2)]
    );
    assert_eq!(points.corners().last(), Some(DVec3::splat(9.0)));
}

#[test]
fn vertex_colours_are_fractions_or_bytes_and_lone_vertices_are_points() {
    for full in ["1.0", "255"] {
        let scene =
            warned(read("a.obj", format!("v 0 0 0 {full} 0 0\nv 1 0 0 0 0 {full}\n")), &["shown as points"]);
        let found: Vec<_> =
            bodies(&scene)[0].0.colors().unwrap().iter().map(|color| color.to_srgb8()).collect();
        assert_eq!(found, [[255, 0, 0, 255], [0, 0, 255, 255]]);
    }
}

#[test]
fn materials_and_textures_come_from_files_beside_it() {
    let model = format!(
        "mtllib my parts.mtl Sub\\MORE.MTL # two\n{TRIANGLE}vt 0 0.25\nusemtl Glass #2\nf 1 2 3\nusemtl wood\nf 1/1 2/1 3/1\nusemtl far #x\nf 1/1 2/1 3/1\n"
    );
    let scene = clean(import_files(&[
        ("a.obj", model.as_bytes()),
        ("my parts.mtl", b"newmtl Glass #1\nKd 1 1 1\nnewmtl Glass #2\nKa 0 0 0\nKd 1 0.5 0\nTr 0.75\nPm 1\nnewmtl far\nmap_Kd C:\\Users\\me\\oak.png\n"),
        ("sub/more.mtl", b"newmtl wood\nKd 0 0 0\nmap_Kd -s 2 2 1 -o 0.5 0 -clamp on maps/old oak.png\n"),
        ("sub/maps/old oak.png", &png([[9; 4]; 2])),
        ("oak.png", &png([[7; 4]; 2])),
    ]));
    assert_eq!(colors(&scene), [0xff800040, 0xffffffff, 0xffffffff]);
    let [(_, glass), (planks, wood), (_, far)] = &bodies(&scene)[..] else { panic!() };
    assert_eq!((glass.name.as_str(), glass.alpha_mode, glass.metallic), ("Glass #2", AlphaMode::Blend, 1.0));
    let [wood, far] = [wood, far].map(|material| material.texture.as_ref().unwrap());
    assert_eq!((wood.image().rgba[0], wood.sampler().wrap[0], far.image().rgba[0]), (9, Wrap::Clamp, 7));
    assert_eq!(planks.uvs().unwrap()[0], Vec2::new(0.5, 0.5));
}

#[test]
fn names_in_another_encoding_stay_apart() {
    let model =
        [b"mtllib a.mtl\n", TRIANGLE.as_bytes(), b"usemtl Gr\xfcn\nf 1 2 3\nusemtl Gr\xe4n\nf 1 2 3\n"]
            .concat();
    let files = [("a.obj", &model[..]), ("a.mtl", b"newmtl Gr\xfcn\nKd 0 1 0\nnewmtl Gr\xe4n\nKd 1 0 0\n")];
    assert_eq!(colors(&clean(import_files(&files))), [0x00ff00ff, 0xff0000ff]);
}

#[test]
fn what_is_missing_or_skipped_is_a_warning_and_the_geometry_loads() {
    let model =
        format!("mtllib a.mtl\n{TRIANGLE}usemtl a\nf 1 2 3\nusemtl b\ncurv 0 1 1 2\nsurf\nlod 3\nlod 4\n");
    let library = b"newmtl a\nKd grey\nbump x.png\nmap_Kd lost.png\n";
    let curves = "curves and surfaces are left out, first at line 8";
    let level = "\"lod\" is left out, first at line 10";
    let phrases = [
        "line 2 is left out: \"grey\" is not a number",
        "\"bump\"",
        "\"lost.png\"",
        "\"b\" is not defined",
        curves,
        level,
    ];
    assert_eq!(
        measures(&warned(import_files(&[("a.obj", model.as_bytes()), ("a.mtl", library)]), &phrases)).0,
        1
    );
    assert_eq!(
        measures(&warned(
            import_files(&[("a.obj", model.as_bytes())]),
            &["\"a.mtl\": No such file", curves, level]
        ))
        .0,
        1
    );

    let noise: String = (0..500).map(|number| format!("x{number}\n")).collect();
    assert_eq!(read("a.obj", noise + &cube(|at| at)).unwrap().warnings[100], "and 400 more warnings");
}

#[test]
fn each_fault_is_named_with_its_place() {
    for (more, cause) in [
        ("f 1 2 4", "line 4: the index 4 is out of range for 3 vertices"),
        ("f 0 1 2", "line 4: the index 0 is out of range"),
        ("\r\n\rf -4 1 2", "line 6: the index -4 is out of range"),
        ("f 1 2", "line 4: a face has only 2 vertices: the file is truncated"),
        ("f 1 2 3.0", "\"3.0\" is not a vertex"),
        ("v 1 2", "line 4: a number is missing"),
        ("v 1,5,2 2 3", "line 4: \"1,5,2\" is not a number"),
        ("v 1 2 1e999", "\"1e999\" is not finite"),
        ("v1 2 3", "\"v1\" is not a keyword"),
    ] {
        assert_refused(read("a.obj", TRIANGLE.to_owned() + more), Malformed, cause);
    }
    assert_refused(read("a.obj", "<!DOCTYPE html>\n"), Malformed, "it is not OBJ");
}

#[test]
fn no_statement_is_lost_to_a_name_in_shift_jis_or_to_a_mark_in_mid_file() {
    let joined = [b"o \x90\xab\x94\x5c\n", TRIANGLE.as_bytes(), b"v 9 9 9\nf 1 2 3\n"].concat();
    assert_eq!(measures(&clean(read("a.obj", joined))), (1, 1.0, 0.0));
    let marked = format!("# A header\n\u{feff}{TRIANGLE}v 9 9 9\nf 1 2 3\n");
    assert_eq!(measures(&clean(read("a.obj", marked))), (1, 1.0, 0.0));
}

#[test]
fn what_cannot_be_kept_exactly_is_a_warning() {
    warned(read("a.obj", "v 0 0 0\nv 1 1 0\nv 1 0 0\nv 0 1 0\nf 1 2 3 4\n"), &["cross themselves"]);
    let far = "v 5000000.01 0 0\nv 5000000.11 0 0\nv 5000000.01 0.1 0\n";
    warned(read("a.obj", format!("{TRIANGLE}{far}f 1 2 3\nf 4 5 6\n")), &["distorted"]);

    let mut rng = fastrand::Rng::with_seed(1);
    let tangle: String = (0..300).map(|_| format!("v {} {} 0\n", rng.f32(), rng.f32())).collect();
    let face: String = (1..=300).map(|number| format!(" {number}")).collect();
    assert_eq!(measures(&warned(read("a.obj", tangle + "f" + &face), &["cross themselves"])).0, 298);
}

#[test]
fn colours_may_be_bytes_beside_an_opacity_that_is_a_fraction() {
    let red = TRIANGLE.replace('\n', " 255 0 0 1.0\n") + "f 1 2 3\n";
    assert_eq!(colors(&clean(read("a.obj", red))), [0xff0000ff]);
}

#[test]
fn a_numbered_material_does_not_stand_in_for_another() {
    let model = format!("mtllib a.mtl\n{TRIANGLE}usemtl Material #2\nf 1 2 3\n");
    let files = [("a.obj", model.as_bytes()), ("a.mtl", b"newmtl Material #1\nKd 1 0 0\n")];
    assert_ne!(colors(&warned(import_files(&files), &["is not defined"])), [0xff0000ff]);
}
