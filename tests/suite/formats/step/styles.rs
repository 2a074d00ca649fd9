use pleach::glam::{DAffine3, DVec3};

use super::{Step, along_x, face_colors};
use crate::formats::{bodies, clean, colors, paths, warned};

const RED: u32 = 0xcc2211ff;
const GREEN: u32 = 0x22aa44ff;
const BLUE: u32 = 0x1133ccff;

#[test]
fn both_colours_of_a_part_reach_gltf_with_no_window_or_renderer() {
    let mut step = Step::new();
    let faces = step.cube(DVec3::ZERO, 10.0);
    let solid = step.solid(&faces);
    step.product("Cube", std::slice::from_ref(&solid));
    step.add_color(&solid, RED);
    step.add_color(&faces[1], BLUE);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cube.gltf");
    pleach::export(&clean(step.import()), &path).unwrap();
    let scene = clean(pleach::import(&path));
    assert_eq!(colors(&scene), [RED, BLUE]);
    assert_eq!(Vec::from_iter(bodies(&scene).iter().map(|(mesh, _)| mesh.triangle_count())), [10, 2]);
}

#[test]
fn the_nearest_colour_wins_and_may_be_named_or_translucent() {
    let mut step = Step::new();
    let [first, second] = [0.0, 5.0].map(|low| step.cube(DVec3::splat(low), 1.0));
    let solids = [&first, &second].map(|faces| step.solid(faces));
    let product = step.product("Pair", &solids);
    step.add_color(&product.shape, RED);
    step.add_color(&solids[1], 0x22aa4466);
    let styled = step.add_color(&second[5], BLUE);
    let style = step.style(0x000000ff);
    step.add(format!("OVER_RIDING_STYLED_ITEM('',({style}),{},{styled})", second[5]));
    let text = step
        .text()
        .replace("COLOUR_RGB('',0.000000,0.000000,0.000000)", "DRAUGHTING_PRE_DEFINED_COLOUR('yellow')");
    let scene = clean(crate::formats::read("a.stp", text));
    assert_eq!(colors(&scene), [RED, 0x22aa4466]);
    assert_eq!(face_colors(&scene), [(second[5][1..].parse().unwrap(), 0xffff00ff)]);
}

#[test]
fn an_occurrence_has_its_own_colour_and_visibility_and_still_shares_its_part() {
    let mut step = Step::new();
    let faces = step.cube(DVec3::ZERO, 1.0);
    let solid = step.solid(&faces);
    let block = step.product("Block", std::slice::from_ref(&solid));
    let [frame, pair] = ["Frame", "Pair"].map(|name| step.product(name, &[]));
    let [[_, a], [_, b]] =
        [("A", 0.0), ("B", 2.0)].map(|(name, x)| step.place(&pair, &block, name, along_x(x)));
    let [[_, left], [_, right]] =
        ["Left", "Right"].map(|name| step.place(&frame, &pair, name, DAffine3::IDENTITY));
    step.add_color(&solid, RED);
    step.add_occurrence_color(&solid, &[&a], GREEN);
    step.add_occurrence_color(&solid, &[&right, &b], BLUE);
    let hidden = step.add_occurrence_color(&solid, &[&right, &a], GREEN);
    step.add(format!("INVISIBILITY(({hidden}))"));

    let scene = clean(step.import());
    assert_eq!(colors(&scene), [GREEN, RED, GREEN, BLUE]);
    let instances = Vec::from_iter(paths(&scene).iter().map(|path| scene.find(path).unwrap()));
    assert!(instances.iter().all(|each| each.node() == instances[0].node()));
    assert_eq!(
        Vec::from_iter(instances.iter().map(|each| scene.look(each).unwrap().visible)),
        [true, true, false, true]
    );

    step.add_occurrence_color(&faces[0], &[&left, &b], BLUE);
    assert_eq!(colors(&warned(step.import(), &["only some of the faces of one occurrence"]))[1], RED);
}

#[test]
fn a_solid_is_hidden_by_any_representation_that_lists_it() {
    let mut step = Step::new();
    let faces = step.cube(DVec3::ZERO, 1.0);
    let solid = step.solid(&faces);
    let product = step.product("Block", std::slice::from_ref(&solid));
    let other = step.add(format!("ADVANCED_BREP_SHAPE_REPRESENTATION('',({solid}),{})", step.context));
    step.add(format!("SHAPE_REPRESENTATION_RELATIONSHIP('','',{},{other})", product.shape));
    step.add(format!("INVISIBILITY(({other}))"));
    assert_eq!(paths(&warned(step.import(), &["all that the file places is hidden"])), ["/Block"]);
}

#[test]
fn one_hidden_solid_of_a_part_is_a_hidden_body() {
    let mut step = Step::new();
    let solids = [0.0, 5.0].map(|low| step.cube(DVec3::splat(low), 1.0)).map(|faces| step.solid(&faces));
    step.product("Pair", &solids);
    let styled = step.add_color(&solids[1], RED);
    step.add(format!("INVISIBILITY(({styled}))"));
    let scene = clean(step.import());
    let part = scene.node(scene.find("/Pair").unwrap().node()).unwrap();
    assert!(part.bodies().iter().map(pleach::Body::is_visible).eq([true, false]));
}
