use std::io::{Cursor, Write};

use pleach::ImportErrorKind::{Malformed, TooLarge, Unsupported};
use pleach::glam::{DVec3, Vec2};
use pleach::{ImportError, Imported, Target, Unit, Value, Wrap};

use super::{
    assert_refused, bodies, clean, colors, corner_lines, cube_triangles, measures, paths, png, read, warned,
};

const RELATIONS: &str = r#"<Relationships><Relationship Type="thumbnail" Target="/a.png"/>
<Relationship Target="/3D/My%20Model.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;
const ITEM: &str = r#"<item objectid="1"/>"#;

pub(super) fn package(model: &[u8], others: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in
        [("_rels/.rels", RELATIONS.as_bytes()), ("3d/my model.model", model)].iter().chain(others)
    {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub(super) fn model(attributes: &str, resources: &str, items: &str) -> String {
    let start = "http://schemas.microsoft.com/3dmanufacturing";
    format!(
        r#"<model xmlns="{start}/core/2015/02" xmlns:k="{start}/material/2015/02" xmlns:q="{start}/production/2015/06" xmlns:x="urn:x" {attributes}>
<resources>{resources}</resources><build>{items}</build></model>"#
    )
}

/// A cube as object 1.
pub(super) fn cube(
    attributes: &str,
    place: impl Fn(DVec3) -> DVec3,
    properties: impl Fn(usize) -> &'static str,
) -> String {
    let vertices = corner_lines(|at| {
        format!(r#"<vertex x="{}" y="{}" z="{}"/>"#, place(at).x, place(at).y, place(at).z)
    });
    let triangle = |(index, [a, b, c]): (_, [usize; 3])| {
        format!("<triangle v1=\"{a}\" v2=\"{b}\" v3=\"{c}\" {}/>\n", properties(index))
    };
    let triangles: String = cube_triangles().enumerate().map(triangle).collect();
    format!(
        "<object id=\"1\" {attributes}><mesh><vertices>\n{vertices}</vertices><triangles>\n{triangles}</triangles></mesh></object>"
    )
}

pub(super) fn model_of_a_cube(place: impl Fn(DVec3) -> DVec3) -> String {
    model("", &cube("name=\"cube\"", place, |_| ""), ITEM)
}

fn plain_cube() -> String {
    cube("name=\"A &amp; B\"", |at| at, |_| "")
}

fn open(model: &str) -> Result<Imported, ImportError> {
    read("a.3mf", package(model.as_bytes(), &[]))
}

#[test]
fn components_are_shared_subtrees() {
    let pair = r#"<object id="2" name="Pair"><components><component objectid="1"/>
        <component objectid="1" transform="0 1 0 -1 0 0 0 0 1 5 0 0"/></components></object>"#;
    let items = r#"<item objectid="2"/><item objectid="2" transform="1 0 0 0 1 0 0 0 -2 0 0 9"/>"#;
    let metadata = r#"<metadata name="Title">Set &lt;1&gt;</metadata><metadata name="Designer">Us</metadata><resources>"#;
    let scene =
        clean(open(&model("", &(pair.to_owned() + &plain_cube()), items).replace("<resources>", metadata)));
    assert_eq!(
        paths(&scene),
        ["/Pair[1]/A & B[1]", "/Pair[1]/A & B[2]", "/Pair[2]/A & B[1]", "/Pair[2]/A & B[2]"]
    );
    assert_eq!(
        (scene.nodes().len(), measures(&scene), scene.unit()),
        (3, (48, 32.0, 6.0), Some(Unit::Millimeter))
    );
    let last = scene.world_transform(&scene.find("/Pair[2]/A & B[2]").unwrap()).unwrap();
    assert_eq!(last.transform_point3(DVec3::new(1.0, 0.0, 1.0)), DVec3::new(5.0, 1.0, 7.0));
    assert_eq!(scene.node(scene.root()).unwrap().name(), "Set <1>");
    assert_eq!(scene.attribute(Target::Document, "3mf:Designer").unwrap(), Some(&Value::from("Us")));
}

#[test]
fn objects_in_other_parts_have_their_own_ids_and_units() {
    let items = r#"<item objectid="1"/><item objectid="1" q:path="/3D/Objects/B.model"/><item objectid="1" q:path="/3d/objects/b.model"/>"#;
    let root = model(r#"unit="micron" requiredextensions="q k""#, &plain_cube(), items);
    let other = model("", &cube("", |at| at / 500.0, |_| ""), "");
    let names = br#"<config><object id="1"><metadata key="name" value="Clip"/></object></config>"#;
    let others = [("3D/Objects/B.model", other.as_bytes()), ("Metadata/model_settings.config", names)];
    let scene = clean(read("a.3mf", package(root.as_bytes(), &others)));
    assert_eq!(
        (scene.unit(), scene.nodes().len(), measures(&scene).2.round()),
        (Some(Unit::Micrometer), 3, 17.0)
    );
    assert_eq!(paths(&scene), ["/A & B", "/Clip[1]", "/Clip[2]"]);
}

#[test]
fn materials_colours_and_textures_reach_their_triangles() {
    let resources = r##"<basematerials id="5"><base name="Red" displaycolor="#FF0000"/><base name="Haze" displaycolor="#0000ff80"/></basematerials>
        <k:colorgroup id="6"><k:color color="#00FF00"/><k:color color="#000000"/></k:colorgroup>
        <k:texture2d id="7" path="/t.png" tilestyleu="mirror"/><k:texture2dgroup id="8" texid="7"><k:tex2coord u="0.5" v="0.25"/></k:texture2dgroup>
        <k:compositematerials id="9" matid="5" matindices="0 1"><k:composite values="2 0"/></k:compositematerials>"##;
    let properties = ["", r#"p1="1""#, r#"pid="6" p1="0" p2="1""#, r#"pid="8" p1="0""#, r#"pid="9" p1="0""#];
    let object = cube(r#"pid="5" pindex="0""#, |at| at, |index| properties.get(index).unwrap_or(&""));
    let bytes = package(
        model("", &(resources.to_owned() + &object), ITEM).as_bytes(),
        &[("t.png", &png([[255; 4]; 2]))],
    );
    let scene = clean(read("a.3mf", bytes));
    assert_eq!(
        (colors(&scene), measures(&scene)),
        (vec![0xff0000ff, 0x0000ff80, 0xffffffff, 0xffffffff], (12, 6.0, 1.0))
    );
    let [(red, material), _, (colored, _), (mapped, texture)] = &bodies(&scene)[..] else { panic!() };
    assert_eq!((red.triangle_count(), material.name.as_str()), (8, "Red"));
    let found: Vec<_> = colored
        .indices()
        .iter()
        .map(|&index| colored.colors().unwrap()[index as usize].to_srgb8()[..2].to_vec())
        .collect();
    assert_eq!(found, [[0, 255], [0, 0], [0, 255], [255, 0], [255, 0], [255, 0]]);
    assert_eq!(mapped.uvs().unwrap()[0], Vec2::new(0.5, 0.75));
    assert_eq!(texture.texture.as_ref().unwrap().sampler().wrap, [Wrap::Mirror, Wrap::Repeat]);
}

#[test]
fn colours_are_kept_as_solidworks_writes_them() {
    let holder = r##"<basematerials id="5"><base name="" displaycolor="#CAD1EE00"/></basematerials>
        <object id="2" name="Screw" pid="5" pindex="0"><components><component objectid="1"/></components></object>"##;
    let scene = warned(
        open(&model("", &(plain_cube() + holder), r#"<item objectid="2"/>"#)),
        &["wholly transparent"],
    );
    assert_eq!((colors(&scene), paths(&scene)), (vec![0xcad1eeff], vec!["/Screw".to_owned()]));
}

#[test]
fn what_is_missing_or_skipped_is_a_warning_and_the_geometry_loads() {
    let object = cube(r#"pid="4""#, |at| at, |_| r#"paint_color="8""#)
        .replace("</mesh>", "<x:vertices><vertex/></x:vertices></mesh>");
    let resources = format!(r#"<k:texture2d id="7" path="/lost.png"/>{object}<object id="2"/>"#);
    let phrases = [
        "\"lost.png\": it is missing",
        "\"x:vertices\"",
        "does not use are left out: 1",
        "resource 4",
        "painting with filaments",
    ];
    assert_eq!(measures(&warned(open(&model("", &resources, ITEM)), &phrases)), (12, 6.0, 1.0));
}

#[test]
fn each_fault_is_named_with_its_place() {
    let good = model_of_a_cube(|at| at);
    let cycle = r#"<components><component objectid="1"/></components></object>"#;
    for (right, wrong, kind, cause) in [
        (
            "v3=\"3\"",
            "v3=\"8\"",
            Malformed,
            "\"3d/my model.model\": line 12, column 33: object 1: the index 8 is out of range for 8",
        ),
        ("x=\"1\"", "x=\"1,5\"", Malformed, "line 4, column 29: object 1: \"1,5\" has a decimal comma"),
        ("x=\"1\"", "", Malformed, "a vertex has no x, y or z"),
        ("objectid=\"1\"", "objectid=\"3\"", Malformed, "there is no object 3"),
        ("objectid=\"1\"", "objectid=\"1\" transform=\"1 0 0\"", Malformed, "a transform has 3 numbers"),
        ("objectid=\"1\"", "objectid=\"1\" q:path=\"/b.model\"", Malformed, "\"b.model\": it is missing"),
        ("</object>", cycle, Malformed, "the components form a cycle at object 1"),
        ("</resources>", "<object id=\"1\"/></resources>", Malformed, "two objects have the id 1"),
        ("<model", "<model unit=\"yard\"", Malformed, "there is no unit \"yard\""),
        ("<model", "<model requiredextensions=\"x\"", Unsupported, "it needs the extension \"urn:x\""),
        ("<model", "<!DOCTYPE a [<!ENTITY b \"c\">]><model", Malformed, "it has a DTD"),
        ("</build></model>", "", Malformed, "truncated"),
        ("<build>", &"<a>".repeat(300), TooLarge, "nested more than 256 deep"),
    ] {
        assert_refused(open(&good.replacen(right, wrong, 1)), kind, cause);
    }
    let bytes = package(good.as_bytes(), &[]);
    (2..bytes.len())
        .step_by(7)
        .for_each(|length| assert_refused(read("a.3mf", &bytes[..length]), Malformed, "truncated"));
}

#[test]
fn sharing_is_not_expanded_and_nesting_and_unpacking_have_limits() {
    let nested = |levels: u32| {
        let level = |id| {
            format!(
                r#"<object id="{}"><components>{}</components></object>"#,
                id + 1,
                format!(r#"<component objectid="{id}"/>"#).repeat(2)
            )
        };
        open(&model(
            "",
            &(plain_cube() + &(1..=levels).map(level).collect::<String>()),
            &format!(r#"<item objectid="{}"/>"#, levels + 1),
        ))
    };
    let scene = clean(nested(40));
    assert_eq!(scene.counts(scene.root()).unwrap().placed_parts, 1 << 40);
    assert_refused(nested(3000), TooLarge, "1,024 levels");

    // The size is 24 bytes into the last entry of the ZIP directory.
    for (size, kind, cause) in
        [(1_u32 << 30, TooLarge, "the file unpacks to"), (100, Malformed, "3d/my model.model")]
    {
        let mut bytes = package(model_of_a_cube(|at| at).as_bytes(), &[]);
        let entry = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
        bytes[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        assert_refused(read("a.3mf", bytes), kind, cause);
    }
}
