//! Dimensions, tolerances, datums, their graphics and saved views.

use pleach::glam::{DAffine3, DVec3};
use pleach::metadata::SHOWN_ANNOTATIONS;
use pleach::{
    Annotation, Document, Duplicate, ExportOptions, Projection, Scene, Scope, Target, annotation_text,
};

use super::along_x;
use super::writer::{MILLIMETRE, Product, Step};
use crate::formats::{clean, warned};

/// A cube of 10 mm, and the instances that its PMI refers to.
struct Part {
    step: Step,
    product: Product,
    faces: [String; 6],
    shape: String,
    millimetre: String,
}

impl Part {
    fn new() -> Self {
        let mut step = Step::new();
        let faces = step.cube(DVec3::ZERO, 10.0);
        let product = step.part("Cube", |_| faces.to_vec());
        let shape = step.add(format!("PRODUCT_DEFINITION_SHAPE('','',{})", product.definition));
        let millimetre = step.add(MILLIMETRE);
        Self { step, product, faces, shape, millimetre }
    }

    fn aspect(&mut self, kind: &str, face: usize) -> String {
        let aspect = self.step.add(format!("{kind}('','',{},.T.)", self.shape));
        self.step.add(format!(
            "GEOMETRIC_ITEM_SPECIFIC_USAGE('','',{aspect},{},{})",
            self.product.shape, self.faces[face]
        ));
        aspect
    }

    fn length(&mut self, value: f64) -> String {
        self.step.add(format!("LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE({value:?}),{})", self.millimetre))
    }

    /// The datum and its feature.
    fn datum(&mut self, label: &str, face: usize) -> [String; 2] {
        let feature = self.aspect("DATUM_FEATURE", face);
        let datum = self.step.add(format!("DATUM('',$,{},.F.,'{label}')", self.shape));
        self.step.add(format!("SHAPE_ASPECT_RELATIONSHIP('',$,{feature},{datum})"));
        [datum, feature]
    }

    fn dimension(&mut self, dimension: String, values: &[(&str, f64)], unit: &str) -> String {
        let dimension = self.step.add(dimension);
        let item = |(name, value): &(&str, f64)| {
            self.step.add(format!("MEASURE_REPRESENTATION_ITEM('{name}',LENGTH_MEASURE({value:?}),{unit})"))
        };
        let items = Vec::from_iter(values.iter().map(item)).join(",");
        let representation =
            self.step.add(format!("SHAPE_DIMENSION_REPRESENTATION('',({items}),{})", self.step.context));
        self.step.add(format!("DIMENSIONAL_CHARACTERISTIC_REPRESENTATION({dimension},{representation})"));
        dimension
    }

    fn callout(&mut self, name: &str, occurrence: &str, item: &str) -> String {
        let occurrence = self.step.add(format!("{occurrence}('',(),{item})"));
        self.step.add(format!("DRAUGHTING_CALLOUT('{name}',({occurrence}))"))
    }

    fn link(&mut self, meaning: &str, model: &str, callout: &str) {
        self.step.add(format!("DRAUGHTING_MODEL_ITEM_ASSOCIATION('','',{meaning},{model},{callout})"));
    }

    /// The text of each annotation, and the indices of its faces.
    fn listed(&self, scene: &Scene) -> Vec<(String, Vec<usize>)> {
        let row = |id: pleach::AnnotationId| {
            let annotation = scene.annotation(id).unwrap();
            let owner = annotation.uses(scene, id.owner()).unwrap().remove(0);
            let faces = annotation.anchors(scene, &owner).filter_map(|anchor| anchor.subshape(scene));
            let faces =
                faces.map(|face| self.faces.iter().position(|own| *own == format!("#{}", face.id)).unwrap());
            (annotation_text(scene, id, None, 6).unwrap(), faces.collect())
        };
        scene.annotations().into_iter().map(row).collect()
    }
}

/// Meaning without graphics, in the forms of AP242 and of the protocols before it.
fn with_meanings() -> Part {
    let mut part = Part::new();
    let [[a, _], [b, _], [c, _]] =
        [("A", 0), ("B", 1), ("C", 2)].map(|(label, face)| part.datum(label, face));
    let [first, second] = [3, 4].map(|face| part.aspect("SHAPE_ASPECT", face));
    let (millimetre, shape) = (part.millimetre.clone(), part.shape.clone());
    let location = part.dimension(
        format!("DIMENSIONAL_LOCATION('linear distance',$,{first},{second})"),
        &[("nominal value", 10.0)],
        &millimetre,
    );
    let [lower, upper, zone, projection] = [0.0, 0.2, 0.1, 8.0].map(|value| part.length(value));
    let range = part.step.add(format!("TOLERANCE_VALUE({lower},{upper})"));
    part.step.add(format!("PLUS_MINUS_TOLERANCE({range},{location})"));
    let size = part.dimension(
        format!("DIMENSIONAL_SIZE({first},'diameter')"),
        &[("nominal value", 10.0)],
        &millimetre,
    );
    let fit = part.step.add("LIMITS_AND_FITS('H','hole','7','')");
    part.step.add(format!("PLUS_MINUS_TOLERANCE({fit},{size})"));
    let inch = part.length(25.4);
    let inch = part.step.add(format!("(CONVERSION_BASED_UNIT('INCH',{inch})LENGTH_UNIT()NAMED_UNIT(*))"));
    part.dimension(
        format!("DIMENSIONAL_SIZE({second},'thickness')"),
        &[("upper limit", 0.4), ("lower limit", 0.39)],
        &inch,
    );
    let radian = part.step.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))");
    let right_angle = [("nominal value", std::f64::consts::FRAC_PI_2)];
    part.dimension(format!("ANGULAR_LOCATION('angle',$,{second},{first},.EQUAL.)"), &right_angle, &radian);

    let step = &mut part.step;
    let [first_element, second_element] =
        [&a, &b].map(|datum| step.add(format!("DATUM_REFERENCE_ELEMENT($,$,$,.F.,{datum},$)")));
    let common = step.add(format!("DATUM_REFERENCE_COMPARTMENT('',$,{shape},.F.,COMMON_DATUM_LIST(({first_element},{second_element})),$)"));
    let modified = step.add(format!(
        "DATUM_REFERENCE_COMPARTMENT('',$,{shape},.F.,{c},(SIMPLE_DATUM_REFERENCE_MODIFIER(.LEAST_MATERIAL_REQUIREMENT.)))"
    ));
    let system = step.add(format!("DATUM_SYSTEM('',$,{shape},.F.,({common},{modified}))"));
    let position = step.add(format!(
        "(GEOMETRIC_TOLERANCE('','',{zone},{size})GEOMETRIC_TOLERANCE_WITH_DATUM_REFERENCE(({system}))\
         GEOMETRIC_TOLERANCE_WITH_MODIFIERS((.MAXIMUM_MATERIAL_REQUIREMENT.))POSITION_TOLERANCE())"
    ));
    let form = step.add("TOLERANCE_ZONE_FORM('cylindrical or circular')");
    let cylinder = step.add(format!("TOLERANCE_ZONE('',$,{shape},.F.,({position}),{form})"));
    step.add(format!("PROJECTED_ZONE_DEFINITION({cylinder},(),{first},{projection})"));
    let references = [(2, &a), (1, &c)]
        .map(|(precedence, datum)| step.add(format!("DATUM_REFERENCE({precedence},{datum})")));
    step.add(format!("PARALLELISM_TOLERANCE('','',{zone},{second},({}))", references.join(",")));
    part
}

const MEANINGS: [(&str, &[usize]); 9] = [
    ("Distance 10 +0.2/0 mm", &[3, 4]),
    ("Diameter 10 H7 mm", &[3]),
    ("Thickness 0.39 to 0.4 in", &[4]),
    ("Angle 90°", &[4, 3]),
    (
        "Position ⌀0.1 mm (maximum material requirement, projected 8 mm) | A-B | C (least material requirement)",
        &[3],
    ),
    ("Parallelism 0.1 mm | C | A", &[4]),
    ("Datum A", &[0]),
    ("Datum B", &[1]),
    ("Datum C", &[2]),
];

/// A flatness with tessellated graphics, a datum with a polyline that is hidden, and a view of the datum, all drawn in inches.
fn with_graphics() -> Part {
    let mut part = Part::new();
    let [_, feature] = part.datum("A", 0);
    let (zone, top) = (part.length(0.05), part.aspect("SHAPE_ASPECT", 5));
    let flatness = part.step.add(format!("FLATNESS_TOLERANCE('','',{zone},{top})"));
    let step = &mut part.step;
    step.use_inches_and_degrees();
    let points = step.add("COORDINATES_LIST('',3,((0.,0.,0.),(1.,0.,0.),(1.,1.,0.)))");
    let curves = step.add(format!("TESSELLATED_CURVE_SET('',{points},((1,2,3)))"));
    let arrow = step.add(format!("COMPLEX_TRIANGULATED_SURFACE_SET('',{points},3,(),(),(),((1,2,3)))"));
    let place = step.placement(along_x(2.0));
    let set = step.add(format!(
        "(REPOSITIONED_TESSELLATED_ITEM({place})REPRESENTATION_ITEM('')TESSELLATED_GEOMETRIC_SET(({curves},{arrow}))TESSELLATED_ITEM())"
    ));
    let ends = [DVec3::ZERO, DVec3::Z].map(|end| step.point(end)).join(",");
    let polyline = step.add(format!("POLYLINE('',({ends}))"));
    let polylines = step.add(format!("GEOMETRIC_CURVE_SET('',({polyline}))"));
    let system = step.placement(DAffine3::from_cols(DVec3::NEG_X, DVec3::Z, DVec3::Y, DVec3::NEG_Y * 10.0));
    let (origin, corner) =
        (step.point(DVec3::ZERO), step.placement(DAffine3::from_translation(DVec3::new(-2.0, -1.0, 10.0))));
    let window = step.add(format!("PLANAR_BOX('',4.,2.,{corner})"));
    let volume = step.add(format!("VIEW_VOLUME(.PARALLEL.,{origin},10.,0.,.F.,0.,.F.,.F.,{window})"));
    let camera = step.add(format!("CAMERA_MODEL_D3('Front',{system},{volume})"));

    let frame = part.callout("Frame", "TESSELLATED_ANNOTATION_OCCURRENCE", &set);
    let symbol = part.callout("Symbol", "ANNOTATION_CURVE_OCCURRENCE", &polylines);
    let plane = part.step.add(format!("ANNOTATION_PLANE('',(),{place},({symbol}))"));
    let model = part.step.add(format!("DRAUGHTING_MODEL('',({frame},{plane}),{})", part.step.context));
    part.step.add(format!("DRAUGHTING_MODEL('',({camera},{plane}),{})", part.step.context));
    part.step.add(format!("INVISIBILITY(({symbol}))"));
    // The frame's leader points to the datum feature, which does not make the frame a datum.
    for (meaning, callout) in [(&feature, &frame), (&flatness, &frame), (&feature, &symbol)] {
        part.link(meaning, &model, callout);
    }
    part
}

fn annotations_of(scene: &Scene) -> Vec<Annotation> {
    scene.annotations().into_iter().map(|id| scene.annotation(id).unwrap()).collect()
}

#[test]
fn values_limits_datum_references_and_faces_are_read() {
    let part = with_meanings();
    assert_eq!(
        part.listed(&clean(part.step.import())),
        MEANINGS.map(|(text, faces)| (text.into(), faces.into()))
    );
}

#[test]
fn texts_repeated_callouts_and_remarks_keep_their_meaning() {
    let mut part = Part::new();
    let [[a, feature], [b, _]] = [("A", 0), ("B", 1)].map(|(label, face)| part.datum(label, face));
    let (zone, top, shape) = (part.length(0.05), part.aspect("SHAPE_ASPECT", 5), part.shape.clone());
    let step = &mut part.step;
    let elements =
        [a, b].map(|datum| step.add(format!("DATUM_REFERENCE_ELEMENT($,$,$,.F.,{datum},$)"))).join(",");
    // Open CASCADE writes the list without parentheses of its own.
    let common =
        step.add(format!("DATUM_REFERENCE_COMPARTMENT('',$,{shape},.F.,COMMON_DATUM_LIST({elements}),$)"));
    let system = step.add(format!("DATUM_SYSTEM('',$,{shape},.F.,({common}))"));
    let tolerance = step.add(format!("PARALLELISM_TOLERANCE('','Before M8-6H',{zone},{top},({system}))"));
    let [remark, _] =
        [("2 SURFACES", &feature), ("#{counterbore}#{diameter}5", &top)].map(|(text, aspect)| {
            let property = step.add(format!("PROPERTY_DEFINITION('semantic text','',{aspect})"));
            let item = step.add(format!("DESCRIPTIVE_REPRESENTATION_ITEM('','{text}')"));
            let representation = step.add(format!("REPRESENTATION('',({item}),{})", step.context));
            step.add(format!("PROPERTY_DEFINITION_REPRESENTATION({property},{representation})"));
            property
        });
    let ends = [DVec3::ZERO, DVec3::Z].map(|end| step.point(end)).join(",");
    let line = step.add(format!("POLYLINE('',({ends}))"));
    let [symbol, frame, repeat] =
        ["Datum A", "Frame", "Repeat"].map(|name| part.callout(name, "ANNOTATION_CURVE_OCCURRENCE", &line));
    let model =
        part.step.add(format!("DRAUGHTING_MODEL('',({symbol},{frame},{repeat}),{})", part.step.context));
    for (meaning, callout) in
        [(&feature, &symbol), (&remark, &symbol), (&tolerance, &frame), (&tolerance, &repeat)]
    {
        part.link(meaning, &model, callout);
    }
    let scene = clean(part.step.import());
    let frame = "Parallelism 0.05 mm (Before M8-6H) | A-B";
    let expected =
        [("Datum A\n2 SURFACES", 0), (frame, 5), (frame, 5), ("Datum B", 1), ("counterbore ⌀5", 5)];
    assert_eq!(part.listed(&scene), expected.map(|(text, face)| (text.into(), vec![face])));
    assert_eq!(annotations_of(&scene).iter().map(|own| own.requirements.len()).sum::<usize>(), 3);
}

#[test]
fn a_view_shows_the_annotations_of_a_part_that_was_made_unique() {
    let mut scene = clean(with_graphics().step.import());
    let part = scene.instances_of(scene.annotations()[0].owner()).unwrap().remove(0);
    let other = scene.edit(|edit| edit.duplicate([&part], Duplicate::NewUse, Scope::AllUses)).unwrap();
    scene.edit(|edit| edit.make_unique(&other)).unwrap();
    let view = Target::SavedView(scene.saved_views().next().unwrap().0);
    let shown = SHOWN_ANNOTATIONS.get(&scene, view).unwrap().unwrap();
    assert_eq!(
        Vec::from_iter(shown.iter().map(|&id| scene.annotation(id).unwrap().name)),
        ["Symbol", "Symbol"]
    );
}

#[test]
fn graphics_and_views_are_read_in_their_own_unit_and_joined_with_their_meaning() {
    let part = with_graphics();
    let scene = clean(part.step.import());
    assert_eq!(part.listed(&scene), [("Flatness 0.05 mm".into(), vec![5]), ("Datum A".into(), vec![0])]);
    let [frame, symbol] = &annotations_of(&scene)[..] else { panic!() };
    assert_eq!(
        (&*frame.name, frame.is_hidden, &*symbol.name, symbol.is_hidden),
        ("Frame", false, "Symbol", true)
    );
    let inches = |annotation: &Annotation| {
        Vec::from_iter(
            annotation
                .graphics
                .as_ref()
                .unwrap()
                .points()
                .map(|point| (point / 25.4 * 1e5).round().to_array().map(|own| own / 1e5)),
        )
    };
    let [a, b, c] = [[2.0, 0.0, 0.0], [3.0, 0.0, 0.0], [3.0, 1.0, 0.0]];
    assert_eq!((inches(frame), inches(symbol)), (vec![a, b, b, c, a, b, c], vec![[0.0; 3], [0.0, 0.0, 1.0]]));

    let (id, view) = scene.saved_views().next().unwrap();
    let camera = view.camera;
    assert_eq!((&*view.name, camera.projection()), ("Front", Projection::Orthographic));
    assert!(camera.target().length() < 1e-9 && (camera.height() - 50.8).abs() < 1e-9);
    assert!(
        (camera.rotation() * DVec3::NEG_Z).abs_diff_eq(DVec3::Y, 1e-9)
            && (camera.rotation() * DVec3::Y).abs_diff_eq(DVec3::Z, 1e-9)
    );
    assert_eq!(SHOWN_ANNOTATIONS.get(&scene, Target::SavedView(id)), Ok(Some(vec![scene.annotations()[1]])));
}

#[test]
fn the_pmi_of_a_component_is_on_each_of_its_uses() {
    let mut part = with_meanings();
    let assembly = part.step.product("Pair", &[]);
    for x in [0.0, 20.0] {
        part.step.place(&assembly, &part.product, "", along_x(x));
    }
    let scene = clean(part.step.import());
    let uses = scene
        .annotations()
        .into_iter()
        .map(|id| scene.annotation(id).unwrap().uses(&scene, id.owner()).unwrap().len());
    assert_eq!(Vec::from_iter(uses), [2; MEANINGS.len()]);
}

#[test]
fn a_faulty_piece_is_left_out_with_a_warning_and_the_rest_is_read() {
    for (from, to, warning, count) in [
        ("((1,2,3)))", "((1,2,4)))", "names a point that it lacks", 2),
        ("'',4.,2.,", "'',4.,0.,", "the saved view", 2),
        ("FLATNESS_TOLERANCE('','',#", "FLATNESS_TOLERANCE('','',#99", "which is missing", 2),
    ] {
        let text = with_graphics().step.text().replacen(from, to, 1);
        assert_eq!(
            warned(crate::formats::read("a.step", text), &[warning]).annotations().len(),
            count,
            "{warning}"
        );
    }
    let mut part = with_graphics();
    let set = part.step.add("");
    *part.step.get(&set) = format!("GEOMETRIC_SET('',({set},{set}))");
    part.callout("Loop", "ANNOTATION_CURVE_OCCURRENCE", &set);
    assert_eq!(warned(part.step.import(), &["made of itself"]).annotations().len(), 2);
}

#[test]
fn no_change_to_one_number_or_reference_makes_the_reader_panic() {
    for part in [with_meanings(), with_graphics()] {
        let text = part.step.text();
        let start = text.find(&format!("\n{} =", part.millimetre)).unwrap();
        let digits = Vec::from_iter(
            text.bytes().enumerate().skip(start).filter(|(_, each)| each.is_ascii_digit()).map(|(at, _)| at),
        );
        let mut read = 0;
        for round in crate::scenes::rounds(150) {
            let mut random = fastrand::Rng::with_seed(round);
            let mut bytes = text.clone().into_bytes();
            bytes[*random.choice(&digits).unwrap()] = random.u8(b'0'..=b'9');
            read += crate::formats::read("a.step", bytes)
                .map_or(0, |imported| annotations_of(&imported.scene).len());
        }
        assert!(read > 100, "{read}");
    }
}

#[test]
fn an_export_says_that_it_leaves_out_pmi_and_views_also_when_it_writes_attributes() {
    let scene = clean(with_graphics().step.import());
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.step", "a.glb", "a.3mf", "a.stl", "a.obj", "a.ply"] {
        let exported = pleach::export_with(
            &scene,
            folder.path().join(name),
            &ExportOptions::default().with_attributes(true),
        )
        .unwrap();
        let said = exported.warnings.concat();
        assert!(
            said.contains("(PMI) are left out")
                && said.contains("saved views")
                && !said.contains("attribute"),
            "{name}: {said}"
        );
    }
}

#[test]
fn a_document_of_version_2_opens_with_its_annotations_and_their_history() {
    let mut document =
        Document::read(&include_bytes!("../../../documents/annotations-version-2.pleach")[..]).unwrap();
    let texts = |scene: &Scene| {
        Vec::from_iter(scene.annotations().into_iter().map(|id| annotation_text(scene, id, None, 6).unwrap()))
    };
    let mut expected = vec!["10 mm", "Break all edges", "Flatness 0.05 mm", "Datum A"];
    expected.extend(MEANINGS.map(|(text, _)| text));
    assert_eq!(texts(document.scene()), expected);
    let all = annotations_of(document.scene());
    assert_eq!(
        (all[0].offset, all[2].graphics.as_ref().map(|own| own.points().count())),
        (Some(DVec3::Y * 20.0), Some(7))
    );
    let (view, _) = document.scene().saved_views().next().unwrap();
    assert_eq!(
        SHOWN_ANNOTATIONS.get(document.scene(), Target::SavedView(view)),
        Ok(Some(vec![document.scene().annotations()[3]]))
    );
    document.undo();
    assert_eq!(texts(document.scene()), expected[2..]);
}
