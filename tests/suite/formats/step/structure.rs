use std::f64::consts::FRAC_PI_2;

use pleach::glam::{DAffine3, DVec3};
use pleach::{DisplayMode, Highlight, ImportErrorKind, Scene, Unit, UpAxis, View};

use super::{Step, along_x, assembly, assert_spans};
use crate::formats::{assert_refused, clean, import_files, measures, paths, read, warned};
use crate::scenes::{origins, outlined};

/// The number of mesh instances that are highlighted when this path is selected.
fn highlighted_meshes(scene: &mut Scene, path: &str) -> usize {
    let instance = scene.find(path).unwrap();
    let mut view = View::new([400, 300]);
    scene.selection_mut().set([instance]).unwrap();
    view.augmentations_mut().add(Highlight::default());
    view.set_display(DisplayMode::Shaded).unwrap();
    view.fit_all(scene).unwrap();
    let frame = view.frame(scene).unwrap();
    origins(&view, outlined(&frame)).len()
}

#[test]
fn an_assembly_keeps_its_sharing_names_and_placements() {
    let mut scene = clean(assembly().import());
    assert_eq!((scene.unit(), scene.up_axis()), (Some(Unit::Millimeter), UpAxis::Z));
    assert_eq!(scene.node(scene.root()).unwrap().name(), "Frame");
    assert_eq!(paths(&scene), ["/Plate", "/Left/Pin[1]", "/Left/Pin[2]", "/Right/Pin[1]", "/Right/Pin[2]"]);
    let node = |path: &str| scene.find(path).unwrap().node();
    assert_eq!((node("/Left"), node("/Left/Pin[1]")), (node("/Right"), node("/Right/Pin[2]")));
    let pin = scene.tight_bounds(&scene.find("/Right/Pin[1]").unwrap()).unwrap();
    assert!(pin.center().abs_diff_eq(DVec3::new(9.0, 0.0, 1.0), 0.01), "{pin:?}");
    assert_eq!(highlighted_meshes(&mut scene, "/Right/Pin[1]"), 1);
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn the_bracket_of_as1_is_one_node_and_each_of_its_bolts_is_lit_alone() {
    let folder = std::path::PathBuf::from(std::env::var_os("PLEACH_MODELS").unwrap());
    let mut scene = clean(pleach::import(folder.join("step/as1-oc-214.stp")));
    let is_bolt = |path: &String| scene.node(scene.find(path).unwrap().node()).unwrap().name() == "bolt";
    let bolts = Vec::from_iter(paths(&scene).into_iter().filter(is_bolt));
    let mut brackets = Vec::from_iter(
        bolts.iter().map(|path| scene.find(&format!("/{}", path.split('/').nth(1).unwrap())).unwrap()),
    );
    brackets.dedup();
    assert_eq!((bolts.len(), brackets.len()), (6, 2));
    assert_eq!(brackets[0].node(), brackets[1].node());
    bolts.iter().for_each(|bolt| assert_eq!(highlighted_meshes(&mut scene, bolt), 1, "{bolt}"));
}

#[test]
fn a_placement_is_the_same_in_whichever_order_its_ends_are_written() {
    for (swaps_shapes, swaps_placements) in [(false, false), (true, true), (true, false), (false, true)] {
        let mut step = Step::new();
        let frame = step.product("Frame", &[]);
        let block = step.block("Block");
        let [_, relationship] =
            step.place(&frame, &block, "", along_x(5.0) * DAffine3::from_rotation_z(FRAC_PI_2));
        let transformation = format!("#{}", relationship[1..].parse::<u64>().unwrap() - 1);
        for (id, _) in
            [(relationship, swaps_shapes), (transformation, swaps_placements)].iter().filter(|each| each.1)
        {
            let text = step.get(id);
            let pair = text[text.find('#').unwrap()..text.find(')').unwrap()].to_owned();
            *text = text.replace(&pair, &Vec::from_iter(pair.rsplit(',')).join(","));
        }
        assert_spans(&clean(step.import()), "/Block", [[4.0, 0.0, 0.0], [5.0, 1.0, 1.0]]);
    }
}

#[test]
fn mapped_items_place_products_with_and_without_a_usage() {
    let mut step = Step::new();
    let frame = step.product("Frame", &[]);
    let block = step.block("Block");
    let source = step.placement(along_x(1.0));
    let map = step.add(format!("REPRESENTATION_MAP({source},{})", block.shape));
    let origin = step.point(DVec3::X * 20.0);
    let down = step.direction(-DVec3::Y);
    let mirror = step.add(format!("CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',$,{down},{origin},2.,$)"));
    for (name, target) in [("Mirrored", mirror), ("", step.placement(along_x(5.0)))] {
        let item = step.add(format!("MAPPED_ITEM('{name}',{map},{target})"));
        step.add_item(&frame, &item);
    }
    step.usage(&frame, &block, "Used");
    let scene = clean(step.import());
    assert_eq!((paths(&scene).len(), measures(&scene).2), (2, 9.0));
    assert_spans(&scene, "/Used", [[4.0, 0.0, 0.0], [5.0, 1.0, 1.0]]);
    assert_spans(&scene, "/Mirrored", [[18.0, -2.0, 0.0], [20.0, 0.0, 2.0]]);
}

#[test]
fn parts_and_placements_keep_their_size_where_units_differ() {
    let mut step = Step::new();
    let frame = step.product("Frame", &[]);
    let small = step.block("Small");
    step.use_inches_and_degrees();
    let inner = step.product("Inner", &[]);
    let large = step.block("Large");
    step.place(&frame, &inner, "", along_x(100.0));
    step.place(&inner, &large, "", DAffine3::IDENTITY);
    step.place(&inner, &small, "", along_x(2.0));
    let scene = clean(step.import());
    assert_eq!(scene.unit(), Some(Unit::Millimeter));
    assert_spans(&scene, "/Inner/Large", [[100.0, 0.0, 0.0], [125.4, 25.4, 25.4]]);
    assert_spans(&scene, "/Inner/Small", [[150.8, 0.0, 0.0], [151.8, 1.0, 1.0]]);
}

#[test]
fn names_are_decoded_and_stay_text() {
    let mut step = Step::new();
    step.block(r"Gr\X\F6\X2\00DF\X0\e ''A'' /* #1; */ \X2\90E854C1\X0\");
    let scene = clean(step.import());
    let part = scene.find(&paths(&scene)[0]).unwrap().node();
    assert_eq!(scene.node(part).unwrap().name(), "Größe 'A' /* #1; */ 部品");

    let latin =
        Vec::from_iter(assembly().text().replace("Plate", "Größe").chars().map(|letter| letter as u8));
    assert_eq!(paths(&clean(read("a.stp", latin)))[0], "/Größe");
}

/// An assembly that places the product of each file, 10 apart.
fn referring_to(files: &[&str]) -> String {
    let mut step = Step::new();
    let frame = step.product("Frame", &[]);
    for (index, file) in (0..).zip(files) {
        let part = step.external("Block", file);
        step.place(&frame, &part, &format!("Use {index}"), along_x(f64::from(index) * 10.0));
    }
    step.text()
}

#[test]
fn files_that_an_assembly_refers_to_are_read_once_and_in_their_own_units() {
    let mut block = Step::new();
    block.use_inches_and_degrees();
    block.block("Block");
    let top = referring_to(&[
        "block.stp",
        r"C:\\Work\\BLOCK.STP",
        "lost.stp",
        "sub/inner.stp",
        "notes.pdf",
        "bare.stp",
    ]);
    let block = block.text();
    let inner = referring_to(&["own.stp"]);
    let files = [
        ("top.stp", &top),
        ("bare.stp", &Step::new().text()),
        ("block.stp", &block),
        ("sub/inner.stp", &inner),
        ("sub/own.stp", &block),
    ];
    let scene = warned(
        import_files(&files.map(|(name, text)| (name, text.as_bytes()))),
        &["lost.stp", "is not STEP", "it holds no shape"],
    );
    assert_eq!(paths(&scene), ["/Use 0", "/Use 1", "/Use 3/Use 0"]);
    assert_eq!(scene.find("/Use 0").unwrap().node(), scene.find("/Use 1").unwrap().node());
    assert_spans(&scene, "/Use 3", [[30.0, 0.0, 0.0], [55.4, 25.4, 25.4]]);
}

#[test]
fn an_assembly_that_holds_itself_is_refused_also_across_files() {
    let mut step = Step::new();
    let [outer, inner] = ["Loop", "Loop"].map(|name| step.product(name, &[]));
    step.place(&outer, &inner, "", DAffine3::IDENTITY);
    step.place(&inner, &outer, "", DAffine3::IDENTITY);
    assert_refused(step.import(), ImportErrorKind::Malformed, "Loop\" holds itself");

    let result = import_files(&[("a.stp", referring_to(&["a.stp"]).as_bytes())]);
    assert_refused(result, ImportErrorKind::Malformed, "holds itself");
    let mut step = Step::new();
    step.external("Block", "a.stp");
    assert_refused(
        import_files(&[("a.stp", step.text().as_bytes())]),
        ImportErrorKind::Malformed,
        "in a circle",
    );
}

#[test]
fn a_trillion_instances_cost_what_their_definitions_do() {
    let mut step = Step::new();
    let mut child = step.block("Block");
    for _ in 0..40 {
        let parent = step.product("Level", &[]);
        [0.0, 1.0].into_iter().for_each(|x| _ = step.place(&parent, &child, "", along_x(x)));
        child = parent;
    }
    let scene = clean(step.import());
    assert_eq!(scene.counts(scene.root()).unwrap().triangles, 12 << 40);
}

#[test]
fn a_missing_piece_of_the_structure_doubles_nothing() {
    let without = |step: &Step, kind: &str| {
        String::from_iter(step.text().split_inclusive('\n').filter(|line| !line.contains(kind)))
    };
    let scene = clean(read("a.stp", without(&assembly(), "CONTEXT_DEPENDENT_SHAPE")));
    assert_eq!(paths(&scene), paths(&clean(assembly().import())));
    assert!(
        scene.world_transform(&scene.find("/Right/Pin[1]").unwrap()).unwrap().abs_diff_eq(along_x(9.0), 1e-9)
    );

    let mut step = Step::new();
    let faces = step.cube(DVec3::ZERO, 1.0);
    let solid = [step.solid(&faces)];
    ["Once", "Again"].into_iter().for_each(|name| _ = step.product(name, &solid));
    assert_eq!(
        measures(&warned(read("a.stp", without(&step, "PRODUCT")), &["a piece of the product structure"; 2])),
        (12, 6.0, 1.0)
    );
}

#[test]
fn a_file_without_units_takes_the_one_that_is_given() {
    let mut step = Step::new();
    step.set_units(&[]);
    step.block("Block");
    let given = pleach::ImportOptions::default().with_unit(Unit::Inch);
    assert_eq!(clean(step.import()).unit(), None);
    assert_eq!(clean(pleach::import_bytes("a.stp", step.text().as_bytes(), &given)).unit(), Some(Unit::Inch));
}
