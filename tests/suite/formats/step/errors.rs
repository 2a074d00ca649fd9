use std::ops::ControlFlow;

use pleach::glam::{DAffine3, DVec3};
use pleach::{ImportErrorKind, ImportOptions, View, import_bytes};

use super::{Step, assembly};
use crate::formats::options::progress_recorder;
use crate::formats::robustness::utf16;
use crate::formats::{assert_refused, bodies, clean, import_files, measures, paths, read, warned};
use crate::scenes::rounds;

#[test]
fn a_face_that_cannot_be_meshed_is_counted_and_named_and_the_rest_loads() {
    type Side = fn(&mut Step, &str) -> String;
    let spoilers: [(Side, &str); 4] = [
        (|step, _| step.add("SEWN_SURFACE('')"), "is SEWN_SURFACE, which is not read as a surface"),
        (|_, _| "#9999".into(), "refers to #9999, which is missing"),
        (|step, placement| step.add(format!("CYLINDRICAL_SURFACE('',{placement},0.)")), "radius"),
        (
            |step, _| {
                let id = step.add("");
                *step.get(&id) = format!("OFFSET_SURFACE('',{id},1.,.F.)");
                id
            },
            "is made of itself",
        ),
    ];
    for (side, cause) in spoilers {
        let mut step = Step::new();
        let faces = step.revolved_solid([1.0; 2], 1.0, side);
        step.part("Can", |_| faces.to_vec());
        step.block("Block");
        let named = format!("Can\": these faces could not be meshed: {} (", faces[0]);
        assert!(step.import().unwrap().warnings[2].contains(cause), "{:?}", step.import().unwrap().warnings);
        let scene = warned(
            step.import(),
            &["add no volume: 1", "could not be meshed are left out: 1", &named, "is not closed"],
        );
        assert_eq!((bodies(&scene)[0].0.listed_faces().len(), measures(&scene).2), (2, 1.0));
    }
}

#[test]
fn whatever_else_is_left_out_or_guessed_is_said() {
    type Addition = fn(&mut Step);
    let cases: [(Addition, &[&str]); 5] = [
        (
            |step| _ = step.part("Box", |step| step.cube(DVec3::ZERO, 1.0)[1..].into()),
            &["add no volume: 1", "Box\": the solid #"],
        ),
        (
            |step| {
                let faces = step.cylinder(1.0, 1.0);
                step.solid(&faces);
            },
            &["solids that belong to no product are left out: 1"],
        ),
        (
            |step| {
                let solid = step.add("CSG_SOLID('',$)");
                step.product("Ball", &[solid]);
            },
            &["is CSG_SOLID, which is not read as a solid"],
        ),
        (
            |step| {
                let frame = step.product("Frame", &[]);
                let inner = step.block("Inner");
                step.usage(&frame, &inner, "");
            },
            &["has no placement, and is put at the origin"],
        ),
        (
            |step| {
                step.set_units(&[]);
                step.block("Bare");
            },
            &["Bare\": it has no unit of length"],
        ),
    ];
    for (add, phrases) in cases {
        let mut step = Step::new();
        step.block("Block");
        add(&mut step);
        assert_eq!(paths(&warned(step.import(), phrases))[0], "/Block");
    }
}

#[test]
fn a_small_file_cannot_stand_for_endless_work() {
    let mut step = Step::new();
    let placement = step.placement(DAffine3::IDENTITY);
    let plane = step.add(format!("PLANE('',{placement})"));
    let circle = step.add(format!("CIRCLE('',{placement},1.)"));
    let curve = (0..6).fold(circle, |curve, _| {
        let piece = step.add(format!("COMPOSITE_CURVE_SEGMENT(.CONTINUOUS.,.T.,{curve})"));
        step.add(format!("COMPOSITE_CURVE('',({}),.F.)", vec![piece; 100].join(",")))
    });
    let face = step.add(format!("CURVE_BOUNDED_SURFACE('',{plane},({curve}),.F.)"));
    let set = step.add(format!("GEOMETRIC_SET('',({face}))"));
    step.product("Coil", &[set]);
    assert_refused(step.import(), ImportErrorKind::Unsupported, "less than a million pieces");

    let shell = step.add("");
    *step.get(&shell) = format!("ORIENTED_CLOSED_SHELL('',*,{shell},.T.)");
    let solid = step.add(format!("MANIFOLD_SOLID_BREP('',{shell})"));
    step.product("Knot", &[solid]);
    assert_refused(step.import(), ImportErrorKind::TooLarge, "far more often than a model needs");
}

#[test]
fn text_as_people_save_it_gives_the_same_scene() {
    let variants: [fn(&str) -> Vec<u8>; 9] = [
        |text| format!("\u{feff}{text}").into(),
        utf16,
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace(['\n', ' '], "").into(),
        |text| text.replace(',', " ,\n\t").into(),
        |text| [b"\n/* Gr\xf6\xdfe */", text.replace(";\n", "; /* #1 = ' */\n\n").as_bytes()].concat(),
        |text| format!("{text}\u{1a}").into(),
        |text| format!("{text}\0\0\0").into(),
    ];
    let text = assembly().text();
    let expected = clean(assembly().import());
    for (number, variant) in variants.iter().enumerate() {
        let scene = clean(import_files(&[("Мои детали/部品 1.STP", &variant(&text))]));
        assert_eq!((paths(&scene), bodies(&scene)), (paths(&expected), bodies(&expected)), "habit {number}");
    }
}

#[test]
fn a_file_that_is_cut_short_or_is_not_step_is_refused() {
    let text = assembly().text();
    for end in (20..text.len() - 2).step_by(397).chain([text.len() - 18]) {
        assert_refused(read("a.stp", &text[..end]), ImportErrorKind::Malformed, "");
    }
    assert_refused(read("a.stp", "solid cube\nendsolid"), ImportErrorKind::Malformed, "it is not STEP");
}

#[test]
fn no_wrong_reference_number_or_flag_causes_a_panic() {
    let whole = assembly().text();
    let mut outcomes = [0; 2];
    for seed in rounds(400) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut words = Vec::from_iter(whole.split_inclusive([',', '(', ')']).map(str::to_owned));
        for _ in 0..random.u8(1..6) {
            let at = random.usize(20..words.len() - 1);
            let reference = format!("#{}", random.u8(..));
            let (old, end) = words[at].split_at(words[at].len() - 1);
            let new = match old.chars().next() {
                Some('#') => &reference,
                Some('.') => ".F.",
                Some('-' | '0'..='9') => {
                    random.choice(["0.", "-1.", "1.E300", "1.E-300", "1.E9", "$", "()"]).unwrap()
                }
                _ => old,
            };
            words[at] = format!("{new}{end}");
        }
        match read("a.stp", words.concat()) {
            Ok(imported) => {
                outcomes[usize::from(imported.warnings.is_empty())] += 1;
                View::new([8, 8]).frame(&imported.scene).unwrap();
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn progress_rises_to_one_and_can_be_stopped_at_any_point() {
    let text = assembly().text();
    let import = |on_progress: Box<dyn Fn(f64) -> ControlFlow<()> + Send + Sync>| {
        import_bytes("a.stp", text.as_bytes(), &ImportOptions::default().with_progress(on_progress))
    };
    let (shares, on_progress) = progress_recorder(2.0);
    clean(import(Box::new(on_progress)));
    let shares = shares.lock().unwrap();
    assert!(shares.is_sorted() && shares.len() > 4 && shares.last() == Some(&1.0), "{shares:?}");
    for stop in [0.0, 0.2, 0.4, 0.5, 0.98, 1.0] {
        assert_refused(
            import(Box::new(progress_recorder(stop).1)),
            ImportErrorKind::Cancelled,
            "the import was cancelled",
        );
    }
}
