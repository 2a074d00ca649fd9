use pleach::Topology::{self, Lines, Points, Triangles};
use pleach::frame::DepthPolicy;
use pleach::glam::{DAffine3, DVec3};
use pleach::{
    Augmentation, Change, Color, Document, Highlight, HighlightShape, HighlightStyle, Key, Listener,
    Material, PickOptions, Scene, Scope, Selector, SubshapeKind, View, ViewError, primitives, sample,
};

use crate::interaction::{TestHost, click, down, to};
use crate::scenes::{RED, at, cube, grid, line_draws, origins, outlined, scene_of, shaded_view};

const SHAPES: [HighlightShape; 4] =
    [HighlightShape::Outline, HighlightShape::Tint, HighlightShape::Wireframe, HighlightShape::Box];

/// A view of the whole scene with a highlight, and with plenty of room for edits.
fn highlighting(scene: &Scene, shape: HighlightShape) -> View {
    let mut view = shaded_view([64, 64]);
    view.fit_all(scene).unwrap();
    view.set_camera(view.camera().with_height(view.camera().height() * 50.0).unwrap());
    view.augmentations_mut().add(Highlight::new(HighlightStyle::default().with_shape(shape).with_color(RED)));
    view
}

/// The sorted positions at which the highlight is drawn, rounded to whole units.
fn highlighted(view: &mut View, scene: &Scene) -> Vec<[i64; 3]> {
    let frame = view.frame(scene).unwrap();
    let mut places: Vec<_> =
        origins(view, line_draws(&frame).chain(outlined(&frame))).into_iter().map(rounded).collect();
    places.sort_unstable();
    places
}

fn rounded(point: DVec3) -> [i64; 3] {
    point.to_array().map(|coordinate| coordinate.round() as i64)
}

#[test]
fn each_of_the_twenty_bolts_is_lit_alone() {
    let mut car = sample::car();
    let bolts = car.instances_of(car.find("/Front axle/Left wheel/Bolt[1]").unwrap().node()).unwrap();
    for shape in SHAPES {
        let mut view = highlighting(&car, shape);
        for bolt in &bolts {
            car.selection_mut().set([bolt.clone()]).unwrap();
            assert_eq!(
                highlighted(&mut view, &car),
                [rounded(car.world_transform(bolt).unwrap().translation)]
            );
        }
    }
}

#[test]
fn a_ball_has_no_edges_and_is_outlined_by_its_silhouette() {
    for (mesh, is_smooth) in [(primitives::sphere(1.0, 32).unwrap(), true), (cube(1.0), false)] {
        let mut scene = scene_of(mesh, Material::default(), [DAffine3::IDENTITY]);
        let mut view = highlighting(&scene, HighlightShape::Tint);
        let all = scene.root_instance().clone();
        scene.selection_mut().set([all]).unwrap();
        let frame = view.frame(&scene).unwrap();
        assert!(line_draws(&frame).map(|draw| draw.mesh.is_contours()).eq([is_smooth]));
    }
}

#[test]
fn selecting_the_parent_of_a_thousand_is_one_item_and_lights_each_once() {
    let (mut scene, instances) = grid(1000);
    let mut view = highlighting(&scene, HighlightShape::Wireframe);
    let mut places: Vec<_> =
        instances.iter().map(|each| rounded(scene.world_transform(each).unwrap().translation)).collect();
    places.sort_unstable();

    let parent = scene.root_instance().clone();
    scene.selection_mut().set([parent]).unwrap();
    assert_eq!(scene.selection().len(), 1);
    assert_eq!(highlighted(&mut view, &scene), places);
    assert_eq!(highlighted(&mut highlighting(&scene, HighlightShape::Box), &scene), [[99, 9, 0]]);

    scene.selection_mut().add(instances).unwrap();
    assert_eq!(highlighted(&mut view, &scene), places);
}

#[test]
fn selecting_a_hundred_thousand_is_one_change_and_draws_from_the_scenes_blocks() {
    let (mut scene, instances) = grid(100_000);
    let mut view = highlighting(&scene, HighlightShape::Wireframe);
    let mut listener = Listener::new();
    let before = view.frame(&scene).unwrap();
    listener.read(&scene);

    scene.selection_mut().set(instances).unwrap();
    let changes = listener.read(&scene);
    let changes: Vec<_> = changes.iter().collect();
    assert!(matches!(changes[..], [Change::SelectionChanged { added, .. }] if added.len() == 100_000));
    let after = view.frame(&scene).unwrap();
    assert_eq!(line_draws(&after).map(|draw| draw.slots.len()).sum::<usize>(), 100_000);
    assert_eq!(line_draws(&after).count(), before.draws().count());
    assert!(after.draws().all(|draw| before.draws().any(|old| old.block.stamp() == draw.block.stamp())));
}

#[test]
fn it_follows_moves_hiding_deleting_and_undo() {
    for shape in SHAPES {
        let (scene, instances) = grid(3);
        let mut view = highlighting(&scene, shape);
        let mut document = Document::new(scene);
        let link = instances[1].link().unwrap();
        document.selection_mut().set([instances[1].clone()]).unwrap();
        assert_eq!(highlighted(&mut view, document.scene()), [[2, 0, 0]]);

        document.transaction("Move", |edit| edit.set_transform(link, at(7.0, 8.0, 0.0))).unwrap();
        assert_eq!(highlighted(&mut view, document.scene()), [[7, 8, 0]]);
        document.transaction("Hide", |edit| edit.set_visible([link], false)).unwrap();
        assert!(highlighted(&mut view, document.scene()).is_empty());
        document.undo();
        assert_eq!(highlighted(&mut view, document.scene()), [[7, 8, 0]]);
        document.transaction("Delete", |edit| edit.remove_link(link)).unwrap();
        assert!(highlighted(&mut view, document.scene()).is_empty());
        document.undo();
        document.undo();
        assert_eq!(highlighted(&mut view, document.scene()), [[2, 0, 0]]);
    }
}

#[test]
fn a_highlight_kept_up_to_date_equals_a_new_one() {
    let mut random = fastrand::Rng::with_seed(7);
    for shape in SHAPES {
        let (scene, instances) = grid(12);
        let mut view = highlighting(&scene, shape);
        let mut document = Document::new(scene);
        let mut most_highlighted = 0;
        for _ in 0..400 {
            let instance = random.choice(&instances).unwrap().clone();
            let link = instance.link().unwrap();
            let place = at(random.u8(..20).into(), 0.0, 0.0);
            // An edit of a deleted link fails, which must leave no trace either.
            match random.u8(..10) {
                0..4 => _ = document.selection_mut().add([instance]),
                4 => document.selection_mut().remove([instance]),
                5 => _ = document.transaction("Move", |edit| edit.set_transform(link, place)),
                6 => _ = document.transaction("Show or hide", |edit| edit.set_visible([link], random.bool())),
                7 => _ = document.transaction("Delete", |edit| edit.remove_link(link)),
                _ => _ = document.undo(),
            }
            if random.bool() {
                let mut fresh = highlighting(document.scene(), shape);
                fresh.set_camera(view.camera());
                let places = highlighted(&mut view, document.scene());
                assert_eq!(places, highlighted(&mut fresh, document.scene()));
                most_highlighted = most_highlighted.max(places.len());
            }
        }
        assert!(most_highlighted > 3);
    }
}

#[test]
fn a_box_is_rebuilt_only_when_it_must_move() {
    let (mut scene, instances) = grid(3);
    let mut view = highlighting(&scene, HighlightShape::Box);
    scene.selection_mut().set([instances[0].clone()]).unwrap();
    let mut block = |scene: &Scene| line_draws(&view.frame(scene).unwrap()).next().unwrap().block.stamp();
    let first = block(&scene);
    scene.edit(|edit| edit.set_transform(instances[2].link().unwrap(), at(9.0, 0.0, 0.0))).unwrap();
    assert_eq!(block(&scene), first);
    scene.edit(|edit| edit.set_transform(instances[0].link().unwrap(), at(0.0, 9.0, 0.0))).unwrap();
    assert_ne!(block(&scene), first);
}

#[test]
fn it_can_be_hidden_and_catches_up_when_shown() {
    let (mut scene, instances) = grid(3);
    let mut view = shaded_view([64, 64]);
    view.fit_all(&scene).unwrap();
    let id = view.augmentations_mut().add(Highlight::default());
    scene.selection_mut().set([instances[0].clone()]).unwrap();
    assert_eq!(highlighted(&mut view, &scene), [[0, 0, 0]]);

    view.augmentations_mut().get_mut(id).unwrap().is_visible = false;
    scene.selection_mut().set([instances[2].clone()]).unwrap();
    assert!(highlighted(&mut view, &scene).is_empty() && !view.augmentations().get(id).unwrap().is_visible());
    view.augmentations_mut().get_mut(id).unwrap().is_visible = true;
    assert_eq!(highlighted(&mut view, &scene), [[4, 0, 0]]);
}

#[test]
fn an_impossible_style_is_an_error() {
    let scene = scene_of(cube(1.0), Material::default(), [DAffine3::IDENTITY]);
    let mut view = View::new([8, 8]);
    let mut style = HighlightStyle::default();
    style.line_width = f32::NAN;
    view.augmentations_mut().add(Highlight::new(style));
    assert!(
        matches!(view.frame(&scene), Err(ViewError::Augmentation { name, .. }) if name.ends_with("Highlight"))
    );
}

/// The colour, the topology and the number of elements of each depth-tested draw of the highlight.
fn drawn(host: &mut TestHost) -> Vec<(Color, Topology, usize)> {
    let frame = host.view.frame(host.document.scene()).unwrap();
    let depth_tested =
        frame.passes[1..].iter().filter(|pass| pass.depth == DepthPolicy::Test).flat_map(|pass| &pass.draws);
    depth_tested
        .chain(outlined(&frame))
        .map(|draw| {
            (
                draw.material.color.with_alpha(1.0),
                draw.mesh.topology(),
                draw.mesh.element_count() * draw.slots.len(),
            )
        })
        .collect()
}

#[test]
fn the_active_item_and_hover_have_colours_of_their_own() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    let style = HighlightStyle::default();
    let id = host.add(Highlight::default());
    host.document.selection_mut().set(&cubes[..2]).unwrap();
    host.send([to([300.0, 200.0])]);
    let colors = [style.color, style.active_color, style.hover_color.unwrap()];
    assert_eq!(drawn(&mut host), colors.map(|color| (color, Triangles, 12)));
    host.get_mut(id).style.shape = HighlightShape::Tint;
    let tinted = colors.map(|color| [(color, Triangles, 12), (color, Lines, 12)]);
    assert_eq!(drawn(&mut host), tinted.concat());
    for events in [vec![to([200.0, 200.0])], vec![to([300.0, 200.0]), down([300.0, 200.0])]] {
        host.send(events);
        assert_eq!(drawn(&mut host), tinted[..2].concat(), "hover leaves what is selected or pressed");
    }
    host.get_mut(id).style.shape = HighlightShape::Box;
    for (active, other) in [(0, 1), (1, 0)] {
        host.document.selection_mut().set([&cubes[other], &cubes[active]]).unwrap();
        let frame = host.view.frame(host.document.scene()).unwrap();
        let bright =
            origins(&host.view, line_draws(&frame).filter(|draw| draw.material.color == style.active_color));
        assert_eq!(
            Vec::from_iter(bright.into_iter().map(rounded)),
            [rounded(host.position_of(&cubes[active]))]
        );
    }
}

#[test]
fn an_active_assembly_lights_the_items_inside_it_once() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    host.add(Highlight::default());
    host.document.selection_mut().set([&cubes[0], cubes[0].parent().unwrap()]).unwrap();
    assert_eq!(drawn(&mut host).len(), 3);
}

#[test]
fn faces_edges_and_vertices_are_lit_alone_and_follow_a_new_mesh() {
    let (mut host, cubes) = TestHost::with_three_cubes();
    let style = HighlightStyle::default();
    let id = host.add(Highlight::default());
    let kinds = [SubshapeKind::Face, SubshapeKind::Edge, SubshapeKind::Vertex];
    host.view
        .set_selector(Selector::default().with_picking(PickOptions::default().with_subshapes(kinds)))
        .unwrap();
    host.send([to([200.0, 200.0])]);
    assert_eq!(drawn(&mut host), [(style.hover_color.unwrap(), Triangles, 2)]);
    host.holding(
        Key::ShiftLeft,
        [[200.0, 200.0], [220.0, 200.0], [180.0, 180.0]].into_iter().flat_map(click),
    );
    let expected = [(style.color, Triangles, 2), (style.color, Lines, 1), (style.active_color, Points, 1)];
    // The face's outline comes last, as an effect.
    assert_eq!(drawn(&mut host), [expected[1], expected[2], expected[0]]);
    host.get_mut(id).style.shape = HighlightShape::Box;
    assert_eq!(drawn(&mut host), expected);
    host.document
        .transaction("Grow", |edit| edit.replace_mesh(&cubes[1], 0, cube(41.0), Scope::AllUses))
        .unwrap();
    assert_eq!(drawn(&mut host), expected);
}

#[test]
fn no_shape_shows_what_isolation_hides() {
    let (mut scene, instances) = grid(3);
    scene.selection_mut().set(&instances[..2]).unwrap();
    for shape in SHAPES {
        let mut view = highlighting(&scene, shape);
        assert_eq!(highlighted(&mut view, &scene).len(), 2);
        view.set_appearance(pleach::Appearance::default().isolating(&instances[1..]));
        assert_eq!(highlighted(&mut view, &scene), [[2, 0, 0]]);
    }
}
