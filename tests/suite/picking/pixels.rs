use pleach::SubshapeKind::{Edge, Face, Vertex};
use pleach::glam::{DAffine3, DVec3, Vec3};
use pleach::{
    Material, MeshBuilder, Occlusion, PickOptions, Plane, Projection, Region, Scene, Subshape, Topology,
};

use super::{picked, view_from};
use crate::scenes::{
    PROJECTIONS, add_uses, at, cube, dot, line, place, square, triangle_soup, view_from_above,
};

#[test]
fn the_child_of_a_hidden_or_unpickable_group_takes_no_click_and_no_box() {
    for (projection, hides) in PROJECTIONS.into_iter().flat_map(|each| [(each, true), (each, false)]) {
        let mut scene = Scene::new();
        let behind = place(&mut scene, cube(20.0), at(0.0, 0.0, 0.0));
        let built = scene.edit(|edit| {
            let group = edit.add_group("Cover")?;
            let bodies = [cube(40.0), line([-9.0, 0.0, 30.0], [9.0, 0.0, 30.0])]
                .map(|mesh| pleach::Body::new(mesh, None));
            let part = edit.add_part("Lid", bodies)?;
            edit.add_child(group, part, at(0.0, 0.0, 40.0))?;
            let cover = edit
                .add_child(edit.root(), group, DAffine3::IDENTITY)
                .and_then(|link| edit.instance([link]))?;
            if hides { edit.set_visible([cover], false) } else { edit.set_pickable([cover], false) }
        });
        built.unwrap();
        let view = view_from_above(100, projection);
        assert_eq!(picked(&view, &scene, [50.0, 50.0]).as_ref(), Some(&behind));
        for occlusion in [Occlusion::VisibleOnly, Occlusion::Through] {
            let all = Region::rectangle([0.0; 2], [100.0; 2]).unwrap();
            let options = PickOptions::default().with_occlusion(occlusion);
            assert_eq!(
                view.lens().instances_in(&scene, &all, &options).unwrap(),
                std::slice::from_ref(&behind)
            );
        }
    }
}

#[test]
fn lines_and_points_are_hit_within_the_tolerance_at_every_zoom() {
    for projection in PROJECTIONS {
        for height in [1e-4, 0.1, 100.0, 1e7] {
            let mut view = view_from_above(100, projection);
            view.set_camera(view.camera().with_height(height).unwrap());
            // The line recedes, so that its pixels and its points do not keep step.
            for mesh in [line([-1.0, 0.0, -0.5], [1.0, 0.0, 0.5]), dot()] {
                let mut scene = Scene::new();
                let stroke = place(&mut scene, mesh, DAffine3::IDENTITY);
                let hit = view.lens().pick(&scene, [50.0, 53.0], &PickOptions::default()).unwrap().unwrap();
                assert_eq!((&hit.instance, hit.element), (&stroke, Some(0)), "{projection:?} {height}");
                assert!(hit.point.length() < height * 1e-6);
                assert_eq!(picked(&view, &scene, [50.0, 56.0]), None, "{projection:?} {height}");
            }
        }
    }
}

#[test]
fn a_line_is_hit_on_a_face_and_all_across_its_width_but_not_behind_a_thin_wall() {
    let mut scene = Scene::new();
    let wall = place(&mut scene, square(60.0).build().unwrap(), at(0.0, 0.0, 0.0));
    let on_top = place(&mut scene, line([-40.0, 10.0, 0.0], [40.0, 10.0, 0.0]), DAffine3::IDENTITY);
    let behind = place(&mut scene, line([-40.0, 0.0, -2.0], [40.0, 0.0, -2.0]), DAffine3::IDENTITY);
    let mut broad = Material::default();
    broad.line_width = 20.0;
    let broad =
        add_uses(&mut scene, line([-9.0, -40.0, 0.0], [9.0, -40.0, 0.0]), broad, [DAffine3::IDENTITY]);
    let view = view_from_above(100, Projection::Orthographic);
    assert_eq!(picked(&view, &scene, [50.0, 43.0]), Some(on_top));
    assert_eq!(picked(&view, &scene, [50.0, 50.0]).as_ref(), Some(&wall));
    assert_eq!(picked(&view, &scene, [85.0, 50.0]).as_ref(), Some(&behind));
    assert_eq!(picked(&view, &scene, [50.0, 99.0]), scene.instance(broad).ok());
    let all = view.lens().pick_all(&scene, [50.0, 50.0], &PickOptions::default()).unwrap();
    assert!(all.iter().map(|hit| &hit.instance).eq([&wall, &behind]));
}

#[test]
fn what_is_clipped_takes_no_hit_and_what_lies_behind_an_orthographic_eye_does() {
    for projection in PROJECTIONS {
        let mut scene = Scene::new();
        let housing = place(&mut scene, cube(60.0), at(0.0, 0.0, 0.0));
        let shaft = place(&mut scene, cube(10.0), at(0.0, 0.0, -10.0));
        place(&mut scene, line([-9.0, 20.0, 5.0], [9.0, 20.0, 5.0]), DAffine3::IDENTITY);
        let mut view = view_from_above(100, projection);
        let middle = [50.0, 50.0];
        let aside = [50.0, 30.0];
        let whole = view.camera();
        assert_eq!(picked(&view, &scene, middle).as_ref(), Some(&housing));

        // The housing's inside is not drawn, so it is not hit.
        view.set_clip_planes([Plane::new(DVec3::ZERO, DVec3::NEG_Z).unwrap()]).unwrap();
        assert_eq!([middle, aside].map(|pixel| picked(&view, &scene, pixel)), [Some(shaft.clone()), None]);
        view.set_clip_planes([]).unwrap();
        view.set_camera(whole.with_depth_range(Some((whole.distance(), 1e4))).unwrap());
        assert_eq!([middle, aside].map(|pixel| picked(&view, &scene, pixel)), [Some(shaft.clone()), None]);

        view.set_camera(whole.with_height(1.0).unwrap());
        let expected = if projection == Projection::Orthographic { housing } else { shaft };
        assert_eq!(picked(&view, &scene, middle), Some(expected));
    }
}

#[test]
fn a_click_prefers_a_vertex_to_an_edge_to_a_face_and_finds_no_hidden_one() {
    for (projection, mesh) in PROJECTIONS.into_iter().zip([cube(2.0), triangle_soup(&cube(2.0))]) {
        let mut scene = Scene::new();
        place(&mut scene, mesh, DAffine3::IDENTITY);
        let view = view_from([5.0, 3.0, 2.0], projection);
        let click = |point: [f64; 3], options: &PickOptions| {
            let pixel = view.lens().project(point.into()).unwrap().pixel - 1.5;
            let hit = view.lens().pick(&scene, pixel, options).unwrap().unwrap();
            (hit.subshape.map(|subshape| subshape.kind), hit.point.distance(point.into()) < 0.06)
        };
        let all = PickOptions::default().with_subshapes([Face, Edge, Vertex]);
        assert_eq!(click([1.0, 1.0, 1.0], &all), (Some(Vertex), true));
        assert_eq!(click([1.0, 1.0, 0.3], &all), (Some(Edge), true));
        assert_eq!(click([1.0, 0.0, 0.0], &all), (Some(Face), true), "a diagonal is no edge");
        assert_eq!(click([-1.0, -1.0, -1.0], &all), (Some(Face), false));
        assert_eq!(click([-1.0, -1.0, -1.0], &all.with_occlusion(Occlusion::Through)), (Some(Vertex), true));
        assert_eq!(
            click([1.0, 1.0, 1.0], &PickOptions::default().with_subshapes([Edge])),
            (Some(Edge), true)
        );
        assert_eq!(click([1.0, 0.0, 0.0], &PickOptions::default()), (None, true));
    }
}

#[test]
fn picks_give_the_ids_that_the_application_chose() {
    let mesh = square(60.0)
        .faces(vec![pleach::Face { id: 70, triangles: 0..2 }])
        .edges(vec![pleach::Edge { id: 71, indices: vec![0, 2] }])
        .vertices(vec![pleach::Vertex { id: 72, index: 1 }]);
    let mut scene = Scene::new();
    place(&mut scene, mesh.build().unwrap(), DAffine3::IDENTITY);
    let view = view_from_above(100, Projection::Perspective);
    let options = PickOptions::default().with_subshapes([Face, Edge, Vertex]);
    let click =
        |pixel: [f64; 2]| view.lens().pick(&scene, pixel, &options).unwrap().unwrap().subshape.unwrap();
    let subshape = |kind, id| Subshape { body: 0, kind, id };
    // The border is not among the edges that the mesh was given.
    assert_eq!(
        [[50.0, 21.0], [52.0, 50.0], [82.0, 82.0]].map(click),
        [subshape(Face, 70), subshape(Edge, 71), subshape(Vertex, 72)]
    );
}

#[test]
fn the_nearest_of_a_crowd_of_points_wins() {
    let points = (0..50_000).map(|index| Vec3::new((index % 7) as f32 * 0.1, 0.0, -(index as f32)));
    let mut scene = Scene::new();
    place(
        &mut scene,
        MeshBuilder::new(Topology::Points, points.rev().collect()).build().unwrap(),
        DAffine3::IDENTITY,
    );
    let view = view_from_above(100, Projection::Orthographic);
    let hit =
        |options| view.lens().pick(&scene, [50.0, 50.0], &options).map(|hit| hit.unwrap().element.unwrap());
    assert_eq!(hit(PickOptions::default()).unwrap(), 49_999);
    assert_eq!(
        hit(PickOptions::default().with_depths(view.camera().distance() + 9.5..=1e9)).unwrap(),
        49_989
    );
    assert!(hit(PickOptions::default().with_tolerance(f64::NAN)).is_err());
}

#[test]
fn a_crowd_behind_a_wall_does_not_hide_a_line_on_it() {
    let mut scene = Scene::new();
    place(&mut scene, square(60.0).build().unwrap(), DAffine3::IDENTITY);
    let on_top = place(&mut scene, line([-9.0, 3.0, 0.0], [9.0, 3.0, 0.0]), DAffine3::IDENTITY);
    add_uses(&mut scene, dot(), Material::default(), (20..5000).map(|depth| at(0.0, 0.0, -f64::from(depth))));
    assert_eq!(picked(&view_from_above(100, Projection::Orthographic), &scene, [50.0; 2]), Some(on_top));
}

#[test]
fn a_wide_point_covers_a_line_and_a_line_that_is_cut_off_is_not_there() {
    let mut scene = Scene::new();
    let mut wide = Material::default();
    let mut faint = Material::new(crate::scenes::RED.with_alpha(0.1));
    wide.point_size = 16.0;
    faint.alpha_mode = pleach::AlphaMode::Cutoff(0.5);
    let point = add_uses(&mut scene, dot(), wide, [at(0.0, 0.0, 9.0)]);
    place(&mut scene, line([-40.0, 3.0, 0.0], [40.0, 3.0, 0.0]), DAffine3::IDENTITY);
    add_uses(&mut scene, line([-40.0, 30.0, 0.0], [40.0, 30.0, 0.0]), faint, [DAffine3::IDENTITY]);
    let view = view_from_above(100, Projection::Orthographic);
    let top = Region::rectangle([0.0; 2], [100.0, 30.0]).unwrap();
    assert_eq!(
        [[50.0, 47.0], [50.0, 20.0]].map(|pixel| picked(&view, &scene, pixel)),
        [scene.instance(point).ok(), None]
    );
    assert_eq!(view.lens().instances_in(&scene, &top, &PickOptions::default()).unwrap(), []);
}
