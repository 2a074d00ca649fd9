//! Isolation, ghosting, colouring and display modes.

use std::collections::BTreeMap;

use pleach::glam::{DAffine3, DVec3};
use pleach::{
    Appearance, Body, Color, Coloring, DisplayMode, DisplayStyle, Highlight, Instance, Key, PickOptions,
    Region, Scene, Scope, Target, Topology, Value,
};

use crate::interaction::TestHost;
use crate::scenes::{BLUE, GREEN, RED, at, billion, cube, origins, rounds};

impl TestHost {
    /// The colour of each surface that is drawn, by its position.
    fn colors(&mut self) -> BTreeMap<[i64; 2], [u8; 4]> {
        let frame = self.view.frame(self.document.scene()).unwrap();
        let mut colors = BTreeMap::new();
        for draw in frame.draws().filter(|draw| draw.mesh.topology() == Topology::Triangles) {
            for origin in origins(&self.view, [draw].into_iter()) {
                assert_eq!(
                    colors.insert(place_of(origin), draw.material.color.to_srgb8()),
                    None,
                    "it is drawn once"
                );
            }
        }
        colors
    }
}

fn place_of(point: DVec3) -> [i64; 2] {
    [point.x, point.y].map(|coordinate| coordinate.round() as i64)
}

/// One row of `cubes` cubes, used `uses` times. With enough of them, the uses share the row's blocks.
fn rows(cubes: u32, uses: u32) -> Scene {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let part = edit.add_part("Cube", [Body::new(cube(0.9), None)])?;
        let row = edit.add_group("Row")?;
        (0..cubes)
            .try_for_each(|x| edit.add_child(row, part, at(f64::from(x) - 150.0, 0.0, 0.0)).map(drop))?;
        (0..uses).try_for_each(|y| edit.add_child(edit.root(), row, at(0.0, y.into(), 0.0)).map(drop))
    });
    built.unwrap();
    scene
}

fn palette(value: &Value) -> Option<Color> {
    [RED, GREEN, BLUE].get(value.as_f64()? as usize).copied()
}

#[test]
fn random_appearances_draw_and_pick_what_each_instance_says_of_itself() {
    for round in rounds(12) {
        let mut random = fastrand::Rng::with_seed(round);
        let mut host = TestHost::new(if round % 4 == 0 { rows(300, 15) } else { rows(6, 4) });
        let scene = host.scene();
        let groups: Vec<_> = scene.child_instances(scene.root_instance()).unwrap().collect();
        let parts: Vec<_> = groups.iter().flat_map(|group| scene.child_instances(group).unwrap()).collect();
        let mut some = |count: usize| -> Vec<Instance> {
            (0..count)
                .map(|_| if random.u8(..3) == 0 { &groups } else { &parts })
                .collect::<Vec<_>>()
                .into_iter()
                .map(|all| random.choice(all).unwrap().clone())
                .collect()
        };
        let isolated = some(9);
        let focused = some(9);
        let marked = some(8);
        let edited = host.document.transaction("Mark", |edit| {
            for (index, each) in (0..).zip(&marked) {
                let target = if index % 2 == 0 { Target::from(each) } else { each.link().unwrap().into() };
                edit.set_attribute(target, "app:kind", index % 4)?;
            }
            Ok(())
        });
        edited.unwrap();
        let mut appearance = Appearance::default().colored(Coloring::by("app:kind").with_palette(palette));
        let isolates = round % 3 != 0;
        let ghosts = round % 5 > 1;
        appearance = if isolates { appearance.isolating(&isolated) } else { appearance };
        host.view.set_appearance(if ghosts { appearance.ghosting_all_but(&focused) } else { appearance });

        let colors = host.colors();
        let scene = host.scene();
        let lens = host.view.lens();
        let everywhere = Region::rectangle([0.0; 2], [400.0; 2]).unwrap();
        let boxed = lens.instances_in(scene, &everywhere, &PickOptions::default()).unwrap();
        for part in &parts {
            let is_in = |list: &[Instance]| part.ancestors().any(|each| list.contains(each));
            let is_shown = !isolates || is_in(&isolated);
            let is_ghost = ghosts && !is_in(&focused);
            let holders =
                part.ancestors().take(2).flat_map(|each| [Target::from(each), each.link().unwrap().into()]);
            let own =
                holders.into_iter().find_map(|holder| palette(scene.attribute(holder, "app:kind").unwrap()?));
            let color = if is_ghost {
                DisplayStyle::default().ghost_color
            } else {
                own.unwrap_or(Color::linear(0.42, 0.43, 0.45))
            };
            let position = host.position_of(part);
            assert_eq!(colors.get(&place_of(position)), is_shown.then_some(&color.to_srgb8()), "{round}");
            let hit = lens.pick(scene, host.pixel_of(position), &PickOptions::default()).unwrap();
            assert_eq!([hit.is_some(), boxed.contains(part)], [is_shown && !is_ghost; 2], "{round}");
            assert_eq!(lens.shows(scene, part), is_shown);
        }
    }
}

#[test]
fn numbers_get_a_ramp_and_words_their_own_hues() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    host.view.set_appearance(Appearance::default().colored(Coloring::by("app:it")));
    let mut colors_of = |values: [Value; 3]| {
        let mut all = cubes.iter().zip(values);
        host.document
            .transaction("Set", |edit| {
                all.try_for_each(|(cube, value)| edit.set_attribute(cube.node(), "app:it", value))
            })
            .unwrap();
        Vec::from_iter(host.colors().into_values())
    };
    let ramp = colors_of([(-1e308).into(), 1e308.into(), 0.into()]);
    assert!(ramp[0][1] < ramp[2][1] && ramp[2][1] < ramp[1][1]);
    let hues = colors_of(["steel".into(), "brass".into(), "steel".into()]);
    assert!(hues[0] == hues[2] && hues[0] != hues[1]);
}

#[test]
fn isolation_follows_edits_is_fitted_and_costs_what_is_left() {
    let mut host = TestHost::new(rows(3, 2));
    let part = host.scene().find("/Row[2]/Cube[3]").unwrap();
    host.view.set_appearance(Appearance::default().isolating([&part]));
    let root = host.scene().root_instance().clone();
    host.document.selection_mut().set([root]).unwrap();
    host.document
        .transaction("Move", |edit| {
            edit.set_pose([&part], at(7.0, 8.0, 0.0), pleach::Space::World, Scope::ThisInstance)
        })
        .unwrap();
    assert_eq!(Vec::from_iter(host.colors().into_keys()), [[7, 8]]);
    host.add(Highlight::new(pleach::HighlightStyle::default().with_shape(pleach::HighlightShape::Tint)));
    host.press_keys(&[Key::Home]);
    assert_eq!(place_of(host.view.camera().target()), [7, 8]);
    host.view.set_camera(host.view.camera().with_height(999.0).unwrap());
    // The part, and its tint and edges both where visible and where occluded.
    assert_eq!(
        host.view.frame(host.document.scene()).unwrap().draws().map(|draw| draw.slots.len()).sum::<usize>(),
        5
    );

    let mut host = TestHost::new(billion());
    host.view.set_camera(host.view.camera().with_height(2e5).unwrap());
    host.view.set_appearance(
        Appearance::default().isolating(host.scene().find(&format!("/Pair{}", "/Pair[2]".repeat(28)))),
    );
    assert_eq!(host.colors().len(), 4);
    let all = host.scene().find("/Pair").unwrap();
    host.view.set_appearance(host.view.lens().appearance().clone().ghosting_all_but([&all]));
    host.document.selection_mut().set([all]).unwrap();
    host.add(Highlight::default());
}

#[test]
fn each_mode_draws_its_own_of_surfaces_edges_and_silhouettes() {
    let mut host = TestHost::new(crate::scenes::scene_of(
        pleach::primitives::cylinder(50.0, 50.0, 20).unwrap(),
        Default::default(),
        [DAffine3::IDENTITY],
    ));
    assert_eq!(pleach::View::new([1, 1]).display().mode, DisplayMode::ShadedWithEdges);
    for (mode, expected) in [
        (DisplayMode::Shaded, &["opaque"][..]),
        (DisplayMode::ShadedWithEdges, &["opaque", "40 edges", "20 contours"]),
        (DisplayMode::Wireframe, &["40 edges", "20 contours"]),
        (DisplayMode::HiddenLine, &["opaque", "40 edges", "20 contours"]),
        (DisplayMode::XRay, &["translucent", "40 edges"]),
    ] {
        host.view.set_display(mode).unwrap();
        let frame = host.view.frame(host.document.scene()).unwrap();
        let found = frame.draws().map(|draw| match draw.mesh.topology() {
            Topology::Triangles => if draw.is_translucent() { "translucent" } else { "opaque" }.into(),
            _ => format!(
                "{} {}",
                draw.mesh.element_count(),
                if draw.mesh.is_contours() { "contours" } else { "edges" }
            ),
        });
        assert_eq!(Vec::<String>::from_iter(found), expected);
    }
    let mut display = DisplayStyle::default();
    display.edge_width = 0.0;
    assert!(host.view.set_display(display).unwrap_err().to_string().contains("line width"));
}
