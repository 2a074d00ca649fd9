use std::f64::consts::{PI, SQRT_2};

use pleach::glam::{DAffine3, DVec3};
use pleach::nurbs::Tolerance;
use pleach::{ImportOptions, Scene, Unit, import_bytes};

use super::Step;
use crate::formats::{CUBE, bodies, clean, corner, cube_triangles, measures, paths};

#[track_caller]
fn assert_measures(scene: &Scene, area: f64, volume: f64) {
    let found = measures(scene);
    assert!(
        (found.1 - area).abs() <= area * 0.01 && (found.2 - volume).abs() <= volume * 0.01,
        "{found:?}, not {area}, {volume}"
    );
}

/// The side of a cone or a cylinder as a rational spline, whose weights have this many decimals.
fn spline_side(step: &mut Step, radii: [f64; 2], height: f64, decimals: usize) -> String {
    let square = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)];
    let rows = square.map(|(x, y)| {
        let [low, high] = [(radii[0], 0.0), (radii[1], height)]
            .map(|(radius, z)| step.point(DVec3::new(f64::from(x) * radius, f64::from(y) * radius, z)));
        format!("({low},{high})")
    });
    let weights = square
        .map(|(x, y)| format!("({0:.decimals$},{0:.decimals$})", 1.0 / f64::from(x).hypot(f64::from(y))));
    step.add(format!(
        "(BOUNDED_SURFACE()B_SPLINE_SURFACE(2,1,({}),.UNSPECIFIED.,.T.,.F.,.F.)\
         B_SPLINE_SURFACE_WITH_KNOTS((3,2,2,2,3),(2,2),(0.,1.,2.,3.,4.),(0.,1.),.UNSPECIFIED.)\
         GEOMETRIC_REPRESENTATION_ITEM()RATIONAL_B_SPLINE_SURFACE(({}))REPRESENTATION_ITEM('')SURFACE())",
        rows.join(","),
        weights.join(",")
    ))
}

#[test]
fn faces_keep_their_numbers_and_a_closed_solid_has_no_back() {
    let mut step = Step::new();
    let faces = step.cylinder(2.0, 5.0);
    step.part("Can", |_| faces.to_vec());
    let scene = clean(step.import());
    assert_measures(&scene, 28.0 * PI, 20.0 * PI);
    let [(mesh, material)] = &bodies(&scene)[..] else { panic!("there is not one body") };
    assert_eq!(Vec::from_iter(mesh.listed_faces().iter().map(|face| format!("#{}", face.id))), faces);
    assert!(!material.two_sided);
}

#[test]
fn every_way_to_write_a_cone_gives_that_cone() {
    let ways: [fn(&mut Step, &str) -> String; 3] = [
        |step, placement| step.add(format!("CONICAL_SURFACE('',{placement},1.,45.)")),
        |step, _| {
            let origin = step.point(DVec3::ZERO);
            let line = step.line(DVec3::X, DVec3::new(2.0, 0.0, 1.0));
            let axis = step.add(format!("AXIS1_PLACEMENT('',{origin},$)"));
            step.add(format!("SURFACE_OF_REVOLUTION('',{line},{axis})"))
        },
        |step, _| spline_side(step, [1.0, 2.0], 1.0, 15),
    ];
    for side in ways {
        let mut step = Step::new();
        step.use_inches_and_degrees();
        step.part("Cone", |step| step.revolved_solid([1.0, 2.0], 1.0, side).into());
        let scene = clean(step.import());
        assert_eq!(scene.unit(), Some(Unit::Inch));
        assert_measures(&scene, PI * (5.0 + 3.0 * SQRT_2), PI * 7.0 / 3.0);
    }
}

/// Elsewhere a wrong sense is repaired. Here the face could lie on either side of the loop.
#[test]
fn the_senses_of_face_and_loop_choose_the_part_of_a_sphere() {
    for (agrees, along, height) in
        [(true, true, 2.0), (true, false, 8.0), (false, true, 8.0), (false, false, 2.0)]
    {
        let mut step = Step::new();
        let centre = step.placement(DAffine3::IDENTITY);
        let sphere = step.add(format!("SPHERICAL_SURFACE('',{centre},5.)"));
        let (_, rim) = step.circular_edge(4.0, 3.0);
        let face = step.face(&sphere, agrees, &[&[(rim, along)]]);
        let sheet = step.sheet(&[face]);
        step.product("Cap", &[sheet]);
        let area = measures(&clean(step.import())).1;
        assert!((area / (10.0 * PI * height) - 1.0).abs() < 0.01, "{area} for {agrees}, {along}");
    }
}

#[test]
fn a_product_may_have_solids_with_voids_and_open_shells() {
    let mut step = Step::new();
    let [outer, inner, other, open] = [(0.0, 4.0), (1.0, 2.0), (10.0, 1.0), (20.0, 1.0)]
        .map(|(low, side)| step.cube(DVec3::splat(low), side));
    let [outer, inner] = [outer, inner].map(|faces| step.shell(&faces));
    let void = step.add(format!("ORIENTED_CLOSED_SHELL('',*,{inner},.F.)"));
    let items = [
        step.add(format!("BREP_WITH_VOIDS('',{outer},({void}))")),
        step.solid(&other),
        step.sheet(&open[..5]),
    ];
    step.product("Many", &items);
    step.add_color(&other[0], 0xff0000ff);
    let scene = clean(step.import());
    assert_eq!((paths(&scene).len(), measures(&scene)), (1, (46, 131.0, 57.0)));
    assert_eq!(
        Vec::from_iter(bodies(&scene).iter().map(|(_, material)| material.two_sided)),
        [false, false, true]
    );
}

#[test]
fn a_faceted_solid_needs_no_surfaces() {
    let mut step = Step::new();
    let points = Vec::from_iter((0..8).map(|number| step.point(corner(number))));
    let faces = CUBE.map(|corners| {
        let path = step.add(format!("POLY_LOOP('',({}))", corners.map(|number| &*points[number]).join(",")));
        let bound = step.add(format!("FACE_OUTER_BOUND('',{path},.T.)"));
        step.add(format!("FACE('',({bound}))"))
    });
    let shell = step.shell(&faces);
    let solid = step.add(format!("FACETED_BREP('',{shell})"));
    step.product("Cube", &[solid]);
    assert_eq!(measures(&clean(step.import())), (12, 6.0, 1.0));
}

#[test]
fn triangles_are_read_where_there_is_nothing_exact() {
    let mut step = Step::new();
    let points = Vec::from_iter(
        (0..8).map(|number| corner(number) * 2.0).map(|at| format!("({:.1},{:.1},{:.1})", at.x, at.y, at.z)),
    );
    let points = step.add(format!("COORDINATES_LIST('',8,({}))", points.join(",")));
    let triangles =
        Vec::from_iter(cube_triangles().map(|[a, b, c]| format!("({},{},{})", a + 1, b + 1, c + 1)));
    let face = step.add(format!("TRIANGULATED_FACE('',{points},8,(),$,(),({}))", triangles.join(",")));
    let solid = step.add(format!("TESSELLATED_SOLID('',({face}),$)"));
    let product = step.product("Cube", &[solid]);
    assert_eq!(measures(&clean(step.import())), (12, 24.0, 8.0));

    let faces = step.cube(DVec3::ZERO, 1.0);
    let exact = step.solid(&faces);
    step.add_item(&product, &exact);
    assert_eq!(measures(&clean(step.import())), (12, 6.0, 1.0));
}

#[test]
fn a_surface_may_be_bounded_by_its_parameters_alone() {
    let mut step = Step::new();
    step.use_inches_and_degrees();
    let placement = step.placement(DAffine3::IDENTITY);
    let cylinder = step.add(format!("CYLINDRICAL_SURFACE('',{placement},2.)"));
    let across_the_seam =
        step.add(format!("RECTANGULAR_TRIMMED_SURFACE('',{cylinder},315.,45.,0.,3.,.T.,.T.)"));
    let corners = ["0.,5.", "180.,5.", "0.,6."].map(|at| step.add(format!("CARTESIAN_POINT('',({at}))")));
    let outline = step.add(format!("POLYLINE('',({},{}))", corners.join(","), corners[0]));
    let flat = step.add(format!("DEFINITIONAL_REPRESENTATION('',({outline}),$)"));
    let curve = step.add(format!("PCURVE('',{cylinder},{flat})"));
    let piece = step.add(format!("COMPOSITE_CURVE_SEGMENT(.CONTINUOUS.,.T.,{curve})"));
    let boundary = step.add(format!("OUTER_BOUNDARY_CURVE('',({piece}),.F.)"));
    let triangle = step.add(format!("CURVE_BOUNDED_SURFACE('',{cylinder},({boundary}),.F.)"));
    let set = step.add(format!("GEOMETRIC_SET('',({across_the_seam},{triangle}))"));
    step.product("Sheets", &[set]);
    assert_measures(&clean(step.import()), 3.0 * PI + PI, 0.0);
}

#[test]
fn a_tolerance_is_met_in_the_unit_that_it_is_given_in() {
    let mut step = Step::new();
    step.use_inches_and_degrees();
    step.part("Can", |step| step.cylinder(1.0, 1.0).into());
    for (given, unit, inches) in
        [(0.01, None, 0.01), (0.0254, Some(Unit::Millimeter), 0.001), (1e-4, Some(Unit::Inch), 1e-4)]
    {
        let tolerance = Tolerance::absolute(given).unwrap().with_angle(1.5).unwrap();
        let options = ImportOptions::default().with_tolerance(tolerance, unit);
        let scene = clean(import_bytes("a.stp", step.text().as_bytes(), &options));
        let mesh = bodies(&scene)[0].0;
        let rim =
            mesh.listed_edges()[0].indices.iter().map(|&index| mesh.position(index).unwrap().truncate());
        let heights = Vec::from_iter(rim)
            .windows(2)
            .map(|ends| 1.0 - ends[0].midpoint(ends[1]).length())
            .reduce(f64::max);
        let height = heights.unwrap();
        assert!((inches * 0.25..=inches).contains(&height), "{height} for {inches}");
    }
}

#[test]
fn a_hole_tells_its_diameter_after_saving_also_where_it_is_written_as_a_spline() {
    let mut step = Step::new();
    step.part("Plain", |step| step.cylinder(17.5, 2.0).into());
    step.part("Spline", |step| {
        step.revolved_solid([5.0; 2], 2.0, |step, _| spline_side(step, [5.0; 2], 2.0, 9)).into()
    });
    let saved = pleach::Document::new(clean(step.import())).snapshot().to_bytes();
    let scene = pleach::Document::read(&saved[..]).unwrap().into_scene();
    let sides = bodies(&scene).into_iter().map(|(mesh, _)| {
        let side = mesh.face_geometry(mesh.listed_faces()[0].id).unwrap();
        (side.shape.name(), side.shape.radius(), side.is_approximate)
    });
    assert_eq!(Vec::from_iter(sides), [17.5, 5.0].map(|radius| ("cylinder", Some(radius), false)));
}

#[test]
fn a_shell_that_is_declared_open_has_area_and_no_volume_although_it_is_closed() {
    let mut step = Step::new();
    let faces = step.cube(DVec3::ZERO, 2.0);
    let sheet = step.sheet(&faces);
    step.product("Skin", &[sheet]);
    assert_eq!(measures(&clean(step.import())), (12, 24.0, 0.0));
}
