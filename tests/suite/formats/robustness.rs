//! Checks for every format: variations in text, coordinates far from the origin, and random damage.

use pleach::glam::DVec3;
use pleach::{Ray, Scene, View};

use super::{bodies, clean, import_files, measures, obj, ply, read, stl, three_mf};
use crate::scenes::rounds;

pub(super) fn texts(place: impl Fn(DVec3) -> DVec3 + Copy) -> [(&'static str, String); 3] {
    [("stl", stl::text("", place)), ("obj", obj::cube(place)), ("ply", ply::cube(place))]
}

pub(super) fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn text_as_people_save_it_gives_the_same_mesh() {
    let variants: [fn(&str) -> Vec<u8>; 11] = [
        |text| text.to_uppercase().into(),
        |text| format!("\u{feff}{text}").into(),
        utf16,
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace(' ', "\t").into(),
        |text| text.replace(' ', "   ").replace('\n', " \n  ").into(),
        |text| format!("\n{}", text.replace('\n', "\n\n \t\n")).into(),
        |text| [b"# Gr\xf6\xdfe\n", text.replace('\n', "\n# 1 2 3 \\\n").as_bytes()].concat(),
        |text| text.trim_end().into(),
        |text| format!("{text}\u{1a}").into(),
    ];
    for (extension, text) in texts(|at| at * 1.5) {
        let expected = clean(read(&format!("a.{extension}"), &text));
        for (number, variant) in variants.iter().enumerate() {
            let scene = clean(import_files(&[(
                &format!("Мои детали/部品 1.{}", extension.to_uppercase()),
                &variant(&text),
            )]));
            assert_eq!(bodies(&scene), bodies(&expected), "habit {number} in {extension}");
        }
    }
    let model = three_mf::model_of_a_cube(|at| at);
    for bytes in [
        utf16(&model),
        format!("\u{feff}<?xml version=\"1.0\"?>\r\n<!-- <a> -->{}", model.replace(' ', "\r\n\t")).into(),
    ] {
        assert_eq!(measures(&clean(read("a.3MF", three_mf::package(&bytes, &[])))), (12, 6.0, 1.0));
    }
}

#[test]
fn a_small_cube_written_far_from_the_origin_keeps_its_shape() {
    let far = DVec3::new(5e9 + 0.123, -5e9 - 0.456, 0.25);
    let place = |at: DVec3| far + at * 10.0;
    let package = three_mf::package(three_mf::model_of_a_cube(place).as_bytes(), &[]);
    let scenes: Vec<Scene> =
        (texts(place).map(|(extension, text)| read(&format!("a.{extension}"), text)).into_iter())
            .chain([read("a.3mf", package)])
            .map(clean)
            .collect();
    for scene in scenes {
        let ray = Ray::new(far + DVec3::new(-50.0, 3.0, 4.0), DVec3::X).unwrap();
        assert!(scene.pick(&ray).unwrap().unwrap().point.abs_diff_eq(far + DVec3::new(0.0, 3.0, 4.0), 1e-5));
        assert!((measures(&scene).2 - 1000.0).abs() < 1e-2);
    }
}

#[test]
fn no_damage_anywhere_causes_a_panic() {
    let others = [
        ("stl", stl::binary(b"", |_| 0)),
        ("ply", ply::binary_cube(false)),
        ("3mf", three_mf::model_of_a_cube(|at| at).into()),
    ];
    for (extension, whole) in
        texts(|at| at).map(|(extension, text)| (extension, text.into_bytes())).into_iter().chain(others)
    {
        let mut outcomes = [0; 2];
        for seed in rounds(300) {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut bytes = whole.clone();
            for _ in 0..random.u8(1..3) {
                let at = random.usize(..bytes.len() - 1);
                let fragments: [&[u8]; 12] = [
                    b"",
                    b"0",
                    b"7",
                    b"-",
                    b"e99",
                    b"99999999999",
                    b"\n",
                    b" ",
                    b"/",
                    b"#",
                    b"\\\n",
                    b"\xff\x7f",
                ];
                let fragment = *random.choice(&fragments).unwrap();
                bytes
                    .splice(at..(at + fragment.len().clamp(1, 2)).min(bytes.len()), fragment.iter().copied());
            }
            let bytes = if extension == "3mf" { three_mf::package(&bytes, &[]) } else { bytes };
            let result = read(&format!("a.{extension}"), bytes);
            outcomes[usize::from(result.is_ok())] += 1;
            match result {
                Ok(imported) => _ = View::new([8, 8]).frame(&imported.scene).unwrap(),
                Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
            }
        }
        assert!(outcomes.iter().all(|&count| count > 0), "{extension}: {outcomes:?}");
    }
}
