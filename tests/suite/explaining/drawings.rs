use pleach::glam::{DAffine3, DVec2, DVec3};
use pleach::{
    Anchor, Annotation, Annotations, Appearance, Balloons, DisplayMode, DrawingOptions, MeasureKind, Plane,
    Scene, Section, StandardView, View, primitives,
};

use super::stand;
use crate::analysis::assembly;
use crate::scenes::{at, cube, parts_of};

fn view_from(side: StandardView) -> View {
    let mut view = View::new([300, 200]);
    view.look_from(side, pleach::UpAxis::Z);
    view
}

fn svg(view: &mut View, scene: &Scene, scale: f64) -> String {
    view.drawing(scene, &DrawingOptions::default().with_scale(scale)).unwrap().to_svg()
}

fn elements<'a>(svg: &'a str, class: &str) -> Vec<&'a str> {
    let groups = svg.split("<g class=\"").filter(|group| group.starts_with(class));
    groups.flat_map(|group| group[..group.find("</g>").unwrap()].lines().skip(1)).collect()
}

/// Of the polylines in a class, in millimetres.
fn length(svg: &str, class: &str) -> f64 {
    let polylines = elements(svg, class)
        .into_iter()
        .filter(|own| !own.contains('A'))
        .filter_map(|own| own.strip_prefix("<path d=\"M"));
    let point = |pair: &str| {
        DVec2::from(<[_; 2]>::from(pair.split_once(' ').unwrap()).map(|number| number.parse().unwrap()))
    };
    let points = polylines.map(|own| Vec::from_iter(own.trim_end_matches("\"/>").split('L').map(point)));
    points.map(|all| all.array_windows().map(|[a, b]| a.distance(*b)).sum::<f64>()).sum()
}

#[track_caller]
fn assert_lengths(svg: &str, expected: [f64; 2]) {
    let found = ["visible", "hidden"].map(|class| length(svg, class));
    assert!(DVec2::from(found).abs_diff_eq(expected.into(), 0.5), "{found:?}");
}

#[test]
fn each_line_is_drawn_once_at_the_stated_scale_and_dashed_where_it_is_hidden() {
    let mut scene = assembly([(cube(40.0), DAffine3::IDENTITY), (cube(20.0), at(20.0, 0.0, -50.0))]);
    let mut view = view_from(StandardView::Top);
    let before = view.lens().clone();
    assert_lengths(&svg(&mut view, &scene, 2.0), [400.0, 80.0]);
    assert!(svg(&mut view, &scene, 2.0).contains(">Scale 2:1<") && *view.lens() == before);
    let [near, far] = &parts_of(&scene)[..] else { panic!() };
    scene.edit(|edit| edit.set_pickable([near], false)).unwrap();
    assert_lengths(&svg(&mut view, &scene, 1.0), [200.0, 40.0]);
    assert_lengths(
        &view
            .drawing(&scene, &DrawingOptions::default().with_scale(1.0).with_hidden_lines(false))
            .unwrap()
            .to_svg(),
        [200.0, 0.0],
    );
    view.set_appearance(Appearance::default().displacing([(far.clone(), at(30.0, 0.0, 0.0))]));
    assert_lengths(&svg(&mut view, &scene, 1.0), [240.0, 0.0]);
    // Of a cube's twelve edges, three are hidden.
    view.set_appearance(Appearance::default().isolating([near]));
    view.look_from(StandardView::Isometric, scene.up_axis());
    assert_lengths(
        &svg(&mut view, &scene, 1.0),
        [9.0, 3.0].map(|edges| edges * 40.0 * (2.0f64 / 3.0).sqrt()),
    );

    let metres = assembly([(cube(2.0), DAffine3::IDENTITY)]).with_unit(pleach::Unit::Meter);
    assert_eq!(
        view_from(StandardView::Top).drawing(&metres, &DrawingOptions::default()).unwrap().scale(),
        1.0 / 15.0
    );
    for wrong in
        [DrawingOptions::default().with_scale(0.0), DrawingOptions::default().with_paper([f64::NAN, 200.0])]
    {
        assert!(view.drawing(&scene, &wrong).is_err());
    }
    assert_lengths(&view.drawing(&Scene::new(), &DrawingOptions::default()).unwrap().to_svg(), [0.0; 2]);
}

#[test]
fn an_exact_hole_is_a_true_circle_and_a_ball_has_its_silhouette() {
    let scene = stand();
    let base = scene.copy([scene.find("/Base").unwrap()]).unwrap();
    let from_above = svg(&mut view_from(StandardView::Top), &base, 5.0);
    let circles =
        Vec::from_iter(elements(&from_above, "visible").into_iter().filter(|own| own.starts_with("<circle")));
    assert!(
        matches!(circles[..], [only] if only.ends_with("r=\"15\"/>"))
            && elements(&from_above, "hidden").is_empty(),
        "{from_above}"
    );
    // The block is 40 by 20 by 5, and the hole shows as its two sides.
    for (side, width) in [(StandardView::Front, 40.0), (StandardView::Right, 20.0)] {
        assert_lengths(&svg(&mut view_from(side), &base, 5.0), [(width + 5.0) * 10.0, 50.0]);
    }
    let oblique = svg(&mut view_from(StandardView::Isometric), &base, 3.0);
    assert!(
        elements(&oblique, "visible").iter().any(|own| own.matches("A9 5.196 0 0 1").count() == 4),
        "{oblique}"
    );

    let ball = assembly([(primitives::sphere(30.0, 96).unwrap(), DAffine3::IDENTITY)]);
    assert_lengths(
        &svg(&mut view_from(StandardView::Isometric), &ball, 1.0),
        [60.0 * std::f64::consts::PI, 0.0],
    );
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn a_rod_of_two_halves_has_two_silhouettes_and_no_seams() {
    let as1 = crate::analysis::real_model("as1-oc-214.stp");
    let rod = as1.copy([as1.find("/rod-assembly_1/rod_1").unwrap()]).unwrap();
    let mut view = view_from(StandardView::Isometric);
    assert_lengths(&svg(&mut view, &rod, 1.0), [400.0 * (2.0f64 / 3.0).sqrt(), 0.0]);
    view.fit_all(&rod).unwrap();
    for mode in [DisplayMode::HiddenLine, DisplayMode::ShadedWithEdges] {
        view.set_display(mode).unwrap();
        let frame = view.frame(&rod).unwrap();
        let edges = frame.draws().filter(|draw| draw.mesh.wings().is_some() && !draw.mesh.is_contours());
        let ends = Vec::from_iter(edges.flat_map(|draw| Vec::from_iter(draw.mesh.corners())));
        // Only the rims of its two ends, each 10 mm across.
        let length: f64 = ends.chunks(2).map(|ends| ends[0].distance(ends[1])).sum();
        assert!((length / (20.0 * std::f64::consts::PI) - 1.0).abs() < 0.02, "{mode:?}: {length}");
    }
}

#[test]
fn a_section_is_hatched_around_its_hole() {
    let scene = assembly([(crate::scenes::cube_with_a_hole(), DAffine3::IDENTITY)]);
    let mut view = view_from(StandardView::Top);
    view.augmentations_mut().add(Section::new(Plane::new(DVec3::ZERO, DVec3::NEG_Z).unwrap()));
    let drawn = svg(&mut view, &scene, 4.0);
    assert_lengths(&drawn, [640.0, 0.0]);
    let spacing = 4.0 * 30.0 * 3f64.sqrt() / 110.0;
    assert!((length(&drawn, "hatch") * spacing / (800.0 * 16.0) - 1.0).abs() < 0.02);
}

#[test]
fn text_from_the_model_stays_text_in_svg_and_in_pdf() {
    let mut scene = assembly([(cube(40.0), DAffine3::IDENTITY), (cube(20.0), at(70.0, 0.0, 0.0))]);
    let parts = parts_of(&scene);
    let anchors = parts.iter().map(|part| Anchor::new(part.clone(), DVec3::ZERO));
    let annotations = [
        Annotation::dimension(MeasureKind::Distance, anchors.clone()),
        Annotation::note("Ré <b>&\0", anchors.clone().next_back().unwrap()),
    ];
    scene
        .edit(|edit| {
            annotations.iter().try_for_each(|own| edit.add_annotation(edit.root(), own).map(drop))?;
            edit.rename_node(parts[0].node(), "螺栓 M6")
        })
        .unwrap();
    let mut view = view_from(StandardView::Top);
    view.augmentations_mut().add(Annotations::default());
    view.augmentations_mut().add(Balloons::default());
    let drawing = view
        .drawing(&scene, &DrawingOptions::default().with_title("</title>").with_parts_list(true))
        .unwrap();
    let svg = drawing.to_svg();
    for text in ["70 mm", "Ré &lt;b&gt;&amp;\u{fffd}", "螺栓 M6", "&lt;/title&gt;", "2"] {
        assert!(svg.contains(&format!("{text}</text>")), "{text}");
    }
    assert_eq!(elements(&svg, "annotation").iter().filter(|own| own.starts_with("<circle")).count(), 2);

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, drawing.to_pdf().unwrap()).unwrap();
    let read = std::process::Command::new("pdftotext")
        .arg(file.path())
        .arg("-")
        .output()
        .expect("pdftotext, from poppler-utils");
    let read = String::from_utf8(read.stdout).unwrap();
    assert!(
        ["70 mm", "Ré <b>&", "螺栓 M6", "</title>", "Scale "].iter().all(|text| read.contains(text)),
        "{read}"
    );
}

#[test]
fn a_drawing_fits_what_its_sections_keep_and_costs_no_more_at_a_huge_scale() {
    let scene = assembly([(cube(1000.0), DAffine3::IDENTITY)]);
    let mut view = view_from(StandardView::Top);
    for plane in
        Section::box_planes(&pleach::Aabb { min: DVec3::splat(400.0), max: DVec3::splat(430.0) }).unwrap()
    {
        view.augmentations_mut().add(Section::new(plane));
    }
    let fitted = view.drawing(&scene, &DrawingOptions::default()).unwrap();
    assert!(fitted.scale() == 5.0 && !fitted.is_blank());
    assert_lengths(&fitted.to_svg(), [600.0, 0.0]);
    // A view that is zoomed in would keep its target, which is beside the box.
    view.set_camera(view.camera().with_height(1e4).unwrap());
    assert!((length(&svg(&mut view, &scene, 1e5), "hatch") * 3.5 / (277.0 * 180.0) - 1.0).abs() < 0.02);
    assert!(view.drawing(&Scene::new(), &DrawingOptions::default()).unwrap().is_blank());
}

#[test]
fn where_caps_overlap_only_the_smaller_is_hatched() {
    let hatch_length = |scene: Scene| {
        let mut view = view_from(StandardView::Top);
        view.augmentations_mut().add(Section::new(Plane::new(DVec3::ZERO, DVec3::NEG_Z).unwrap()));
        length(&svg(&mut view, &scene, 4.0), "hatch")
    };
    let [alone, nested] = [1, 2].map(|count| {
        hatch_length(assembly(
            [40.0, 30.0].into_iter().take(count).map(|side| (cube(side), DAffine3::IDENTITY)),
        ))
    });
    assert!((nested / alone - 1.0).abs() < 0.03, "{nested} {alone}");
}

#[test]
fn a_long_parts_list_has_every_row() {
    let scene =
        assembly((1..=100).map(|size| (cube(f64::from(size)), at(f64::from(size) * 120.0, 0.0, 0.0))));
    let svg = view_from(StandardView::Top)
        .drawing(&scene, &DrawingOptions::default().with_parts_list(true))
        .unwrap()
        .to_svg();
    assert!(svg.matches(">Part<").count() == 100 && svg.contains(">100<"));
}
