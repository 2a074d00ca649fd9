//! Projects as PrusaSlicer, Bambu Studio and OrcaSlicer lay them out.

use pleach::glam::DVec3;
use pleach::{ImportError, Imported, Role, Scene, View};

use super::three_mf::{cube, model, package};
use super::{clean, colors, corner_lines, cube_triangles, measures, paths, read, warned};

/// A unit cube for each volume: its name, type, filament and place along x.
type Volumes<'a> = &'a [(&'a str, &'a str, u8, f64)];

fn entry(key: &str, value: impl std::fmt::Display) -> String {
    format!(r#"<metadata key="{key}" value="{value}"/>"#)
}

/// All volumes are ranges of one mesh.
fn prusa(volumes: Volumes<'_>) -> Result<Imported, ImportError> {
    let (mut vertices, mut triangles, mut ranges) = <(String, String, String)>::default();
    for (index, &(name, kind, filament, x)) in volumes.iter().enumerate() {
        vertices += &corner_lines(|at| format!(r#"<vertex x="{}" y="{}" z="{}"/>"#, at.x + x, at.y, at.z));
        for [a, b, c] in cube_triangles().map(|triangle| triangle.map(|corner| corner + 8 * index)) {
            triangles += &format!(r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#);
        }
        let entries = [entry("name", name), entry("volume_type", kind), entry("extruder", filament)].concat();
        ranges +=
            &format!(r#"<volume firstid="{}" lastid="{}">{entries}</volume>"#, 12 * index, 12 * index + 11);
    }
    let object = format!(
        r#"<object id="1"><mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh></object>"#
    );
    let settings = format!(
        r#"<config><object id="1">{}{}{ranges}</object></config>"#,
        entry("name", "Clip"),
        entry("extruder", 1)
    );
    let print = b"; extruder_colour = \"\";\"\"\n; filament_colour = #FF8000;#0000FF\n";
    let others =
        [("Metadata/Slic3r_PE_model.config", settings.as_bytes()), ("Metadata/Slic3r_PE.config", print)];
    read("a.3mf", package(model("", &object, r#"<item objectid="1"/>"#).as_bytes(), &others))
}

/// Each volume is a component. `paint` is on the first two triangles of each.
fn bambu(volumes: Volumes<'_>, paint: &'static str) -> Result<Imported, ImportError> {
    let (mut objects, mut components, mut parts) = <(String, String, String)>::default();
    for (id, &(name, kind, filament, x)) in (1..).zip(volumes) {
        let object = cube("", |at| at + DVec3::X * x, |triangle| if triangle < 2 { paint } else { "" });
        objects += &object.replacen("id=\"1\"", &format!("id=\"{id}\""), 1);
        components += &format!(r#"<component objectid="{id}" q:path="/3D/Objects/object_1.model"/>"#);
        parts += &format!(
            r#"<part id="{id}" subtype="{kind}">{}{}</part>"#,
            entry("name", name),
            entry("extruder", filament)
        );
    }
    let holder = format!(r#"<object id="9"><components>{components}</components></object>"#);
    let settings = format!(
        r#"<config><object id="9">{}{}{parts}</object></config>"#,
        entry("name", "Clip"),
        entry("extruder", 1)
    );
    let inner = model("", &objects, "");
    let others = [
        ("3D/Objects/object_1.model", inner.as_bytes()),
        ("Metadata/model_settings.config", settings.as_bytes()),
        ("Metadata/project_settings.config", br##"{ "filament_colour": ["#FF8000", "#0000FF"] }"##),
    ];
    read("a.3mf", package(model("", &holder, r#"<item objectid="9"/>"#).as_bytes(), &others))
}

fn role(scene: &Scene, path: &str) -> Role {
    scene.link(scene.find(path).unwrap().link().unwrap()).unwrap().role()
}

#[test]
fn parts_keep_their_names_and_filament_colours_without_a_warning() {
    for scene in [
        prusa(&[("Body", "ModelPart", 0, 0.0), ("Label", "ModelPart", 2, 1.0)]),
        bambu(&[("Body", "normal_part", 0, 0.0), ("Label", "normal_part", 2, 1.0)], ""),
    ]
    .map(clean)
    {
        assert_eq!(paths(&scene), ["/Clip/Body", "/Clip/Label"]);
        assert_eq!((colors(&scene), measures(&scene)), (vec![0xff8000ff, 0x0000ffff], (24, 12.0, 2.0)));
    }
}

#[test]
fn painted_triangles_take_their_filament() {
    let scene = clean(bambu(&[("Body", "normal_part", 0, 0.0)], r#"paint_color="8""#));
    let mut found = colors(&scene);
    found.sort();
    assert_eq!((found, measures(&scene)), (vec![0x0000ffff, 0xff8000ff], (12, 6.0, 1.0)));
}

#[test]
fn helpers_are_construction_geometry_that_is_neither_counted_fitted_nor_exported() {
    let folder = tempfile::tempdir().unwrap();
    let fitted = |scene: &Scene| {
        let mut view = View::new([400, 300]);
        view.fit_all(scene).unwrap();
        view.camera().eye()
    };
    let alone = clean(prusa(&[("Body", "ModelPart", 0, 0.0)]));
    for (own, other) in [
        ("ParameterModifier", "modifier_part"),
        ("SupportBlocker", "support_blocker"),
        ("SupportEnforcer", "support_enforcer"),
        ("NegativeVolume", "negative_part"),
    ] {
        for scene in [
            prusa(&[("Body", "ModelPart", 0, 0.0), ("Helper", own, 0, 5.0)]),
            bambu(&[("Body", "normal_part", 0, 0.0), ("Helper", other, 0, 5.0)], ""),
        ]
        .map(clean)
        {
            assert_eq!(
                ["/Clip/Body", "/Clip/Helper"].map(|path| role(&scene, path)),
                [Role::Model, Role::Construction]
            );
            assert_eq!(scene.tight_bounds(scene.root_instance()).unwrap().max, DVec3::ONE);
            assert!(fitted(&scene).abs_diff_eq(fitted(&alone), 1e-9));
            let written = &pleach::export(&scene, folder.path().join("a.stl")).unwrap().files[0];
            assert_eq!([measures(&scene), measures(&clean(pleach::import(written)))], [(12, 6.0, 1.0); 2]);
        }
    }
}

#[test]
fn a_negative_volume_is_warned_about_only_where_it_would_cut() {
    for (x, warnings) in [(0.5, &["\"Hole\" is not cut out of \"Clip\""][..]), (1.5, &[])] {
        warned(prusa(&[("Body", "ModelPart", 0, 0.0), ("Hole", "NegativeVolume", 0, x)]), warnings);
        warned(bambu(&[("Body", "normal_part", 0, 0.0), ("Hole", "negative_part", 0, x)], ""), warnings);
    }
}

#[test]
fn a_copy_with_another_filament_keeps_its_painting() {
    let holder =
        |id| format!(r#"<object id="{id}"><components><component objectid="1"/></components></object>"#);
    let listed =
        |id, filament| format!(r#"<object id="{id}">{}<part id="1"/></object>"#, entry("extruder", filament));
    let painted = cube("", |at| at, |triangle| if triangle < 2 { r#"paint_color="0C""# } else { "" });
    let settings = format!("<config>{}{}</config>", listed(2, 1), listed(3, 2));
    let others = [
        ("Metadata/model_settings.config", settings.as_bytes()),
        (
            "Metadata/project_settings.config",
            br##"{ "filament_colour": ["#000001", "#000002", "#000003"] }"##,
        ),
    ];
    let root =
        model("", &[painted, holder(2), holder(3)].concat(), r#"<item objectid="2"/><item objectid="3"/>"#);
    let mut found = colors(&clean(read("a.3mf", package(root.as_bytes(), &others))));
    found.sort();
    assert_eq!(found, [0x01ff, 0x02ff, 0x03ff, 0x03ff]);
}
