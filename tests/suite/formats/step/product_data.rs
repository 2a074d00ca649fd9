use std::collections::BTreeMap;

use pleach::glam::{DAffine3, DVec3};
use pleach::metadata::{DENSITY, DESCRIPTION, LAYERS, MATERIAL, PART_NUMBER, PROPERTIES, Property, REVISION};
use pleach::{Body, ExportOptions, NodeId, Role, Scene, Target, Topology, Value};

use super::Step;
use crate::formats::clean;
use crate::formats::export::{round_trip, round_trip_with};
use crate::solids::assert_close;

/// A cube of 10 mm, described as CAD systems do it.
fn described() -> Step {
    let mut step = Step::new();
    let faces = step.cube(DVec3::ZERO, 10.0);
    let solid = step.solid(&faces);
    *step.get(&solid) = step.get(&solid).replace("''", "'Boss'");
    let product = step.product("Spacer", std::slice::from_ref(&solid));
    let before = |steps: usize| format!("#{}", product.definition[1..].parse::<usize>().unwrap() - steps);
    *step.get(&before(2)) = "PRODUCT('007-114','Spacer','Spacer, short',())".into();
    *step.get(&before(1)) = format!("PRODUCT_DEFINITION_FORMATION('C','',{})", before(2));

    let gram = step.add("(MASS_UNIT()NAMED_UNIT(*)SI_UNIT($,.GRAM.))");
    let centimetre = step.add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.CENTI.,.METRE.))");
    let elements = [(&gram, "1."), (&centimetre, "-3.")]
        .map(|(unit, power)| step.add(format!("DERIVED_UNIT_ELEMENT({unit},{power})")));
    let density = step.add(format!("DERIVED_UNIT(({}))", elements.join(",")));
    for (names, item) in [
        ("'material property','material name'", "DESCRIPTIVE_REPRESENTATION_ITEM('AISI 304','')".to_owned()),
        (
            "'material property','density'",
            format!("MEASURE_REPRESENTATION_ITEM('',POSITIVE_RATIO_MEASURE(8.),{density})"),
        ),
        (
            "'Vendor','user defined attribute'",
            "DESCRIPTIVE_REPRESENTATION_ITEM('','M\\X\\FCller')".to_owned(),
        ),
        ("'Stock','user defined attribute'", "INTEGER_REPRESENTATION_ITEM('',12.)".to_owned()),
        (
            "'Gap','user defined attribute'",
            format!("MEASURE_REPRESENTATION_ITEM('',LENGTH_MEASURE(0.5),{centimetre})"),
        ),
        ("'geometric validation property','volume'", "REAL_REPRESENTATION_ITEM('volume',1000.)".to_owned()),
    ] {
        let property = step.add(format!("PROPERTY_DEFINITION({names},{})", product.definition));
        let item = step.add(item);
        let representation = step.add(format!("REPRESENTATION('',({item}),{})", step.context));
        step.add(format!("PROPERTY_DEFINITION_REPRESENTATION({property},{representation})"));
    }
    step.add(format!("PRESENTATION_LAYER_ASSIGNMENT('Machined','',({solid}))"));
    step
}

fn spacer(scene: &Scene) -> NodeId {
    scene.nodes().find(|(_, node)| node.is_part() && node.name() == "Spacer").unwrap().0
}

fn attributes(scene: &Scene) -> Vec<(String, Value)> {
    scene.attributes(spacer(scene)).unwrap().map(|(key, value)| (key.to_owned(), value.clone())).collect()
}

#[test]
fn product_data_becomes_attributes_and_the_density_gives_the_mass() {
    let scene = clean(described().import());
    let part = spacer(&scene);
    let texts =
        [PART_NUMBER, DESCRIPTION, REVISION, MATERIAL].map(|key| key.get(&scene, part).unwrap().unwrap());
    assert_eq!(texts, ["007-114", "Spacer, short", "C", "AISI 304"]);
    let properties = BTreeMap::from([
        ("Gap".to_owned(), Property::Quantity { value: 0.5, unit: "cm".into() }),
        ("Stock".to_owned(), Property::Integer(12)),
        ("Vendor".to_owned(), Property::Text("Müller".into())),
    ]);
    assert_eq!(PROPERTIES.get(&scene, part), Ok(Some(properties)));
    assert_eq!(scene.node(part).unwrap().bodies()[0].name(), "Boss");
    assert_eq!(LAYERS.get(&scene, Target::Body(part, 0)), Ok(Some(vec!["Machined".to_owned()])));
    assert_close(DENSITY.get(&scene, part).unwrap().unwrap(), 8000.0);
    assert_close(scene.mass_properties(scene.root_instance()).unwrap().mass(), 0.008);
}

#[test]
fn product_data_comes_back_out_and_an_applications_own_attributes_only_on_request() {
    let mut scene = clean(described().import());
    let imported = attributes(&scene);
    let part = spacer(&scene);
    scene.edit(|edit| edit.set_attribute(part, "acme:cost", 4.5)).unwrap();
    for extension in ["step", "glb"] {
        assert_eq!(attributes(&round_trip(&scene, extension)), imported, "{extension}");
        let (back, _) = round_trip_with(&scene, extension, &ExportOptions::default().with_attributes(true));
        assert_eq!(
            PROPERTIES.get(&back, spacer(&back)).unwrap().unwrap()["acme:cost"],
            Property::Number(4.5)
        );
    }
    let back = round_trip(&scene, "step");
    assert_eq!(LAYERS.get(&back, Target::Body(spacer(&back), 0)), Ok(Some(vec!["Machined".to_owned()])));
    let back = round_trip(&scene, "3mf");
    assert_eq!(PART_NUMBER.get(&back, spacer(&back)), Ok(Some("007-114".to_owned())));
}

#[test]
fn curves_axes_and_points_are_construction_geometry() {
    let mut step = Step::new();
    let block = step.block("Block");
    let (_, rim) = step.circular_edge(3.0, 0.0);
    let circle = format!("#{}", rim[1..].parse::<usize>().unwrap() - 1);
    let point = step.point(DVec3::splat(9.0));
    let set = step.add(format!("GEOMETRIC_CURVE_SET('',({circle},{point}))"));
    step.add_item(&block, &set);
    let datum = step.placement(DAffine3::IDENTITY);
    *step.get(&datum) = step.get(&datum).replace("''", "'Datum'");
    let supplement = step.add(format!("CONSTRUCTIVE_GEOMETRY_REPRESENTATION('',({datum}),{})", step.context));
    step.add(format!(
        "CONSTRUCTIVE_GEOMETRY_REPRESENTATION_RELATIONSHIP('','',{},{supplement})",
        block.shape
    ));

    let scene = clean(step.import());
    let construction = scene.find("/Construction geometry").unwrap();
    assert_eq!(scene.link(construction.link().unwrap()).unwrap().role(), Role::Construction);
    let bodies = scene.node(construction.node()).unwrap().bodies();
    let describe = |body: &Body| (body.name().to_owned(), body.mesh().unwrap().topology());
    let expected = [("", Topology::Lines), ("", Topology::Points), ("Datum", Topology::Lines)];
    assert_eq!(
        Vec::from_iter(bodies.iter().map(describe)),
        expected.map(|(name, kind)| (name.to_owned(), kind))
    );
    assert!(bodies[0].mesh().unwrap().corners().all(|corner| (corner.length() - 3.0).abs() < 1e-5));
    assert_eq!(scene.tight_bounds(scene.root_instance()).unwrap().max, DVec3::ONE);
}
