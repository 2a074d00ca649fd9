use pleach::Containment::{Enclosed, Touching};
use pleach::Occlusion::{Through, VisibleOnly};
use pleach::SubshapeKind::{Edge, Face, Vertex};
use pleach::glam::{DAffine3, DVec3};
use pleach::{Instance, PickOptions, Plane, Projection, Region, Scene, SceneError, View, ViewError};

use super::view_from;
use crate::scenes::{PROJECTIONS, at, cube, dot, line, place, square, triangle_soup, view_from_above};

fn counts(view: &View, scene: &Scene, region: &Region, options: PickOptions) -> [usize; 3] {
    let found =
        view.lens().subshapes_in(scene, region, &options.with_subshapes([Face, Edge, Vertex])).unwrap();
    [Face, Edge, Vertex].map(|kind| found.iter().filter(|(_, subshape)| subshape.kind == kind).count())
}

/// The indices of the instances that an area pick finds.
fn found(view: &View, scene: &Scene, all: &[Instance], region: &Region, options: PickOptions) -> Vec<usize> {
    let found = view.lens().instances_in(scene, region, &options).unwrap();
    assert!(found.iter().all(|each| all.contains(each)));
    (0..all.len()).filter(|&index| found.contains(&all[index])).collect()
}

fn options(containment: pleach::Containment, occlusion: pleach::Occlusion) -> PickOptions {
    PickOptions::default().with_containment(containment).with_occlusion(occlusion)
}

#[test]
fn a_cube_seen_corner_on_shows_three_faces_nine_edges_and_seven_vertices() {
    let regions =
        [Region::rectangle([0.0; 2], [400.0; 2]).unwrap(), Region::circle([200.0; 2], 199.0).unwrap()];
    let turns = [DAffine3::IDENTITY, DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0))];
    for (mesh, turn) in [cube(2.0), triangle_soup(&cube(2.0))].into_iter().zip(turns) {
        let mut scene = Scene::new();
        place(&mut scene, mesh, turn);
        for (projection, region) in
            PROJECTIONS.into_iter().flat_map(|each| regions.iter().map(move |region| (each, region)))
        {
            for containment in [Touching, Enclosed] {
                let count = |from, occlusion| {
                    counts(&view_from(from, projection), &scene, region, options(containment, occlusion))
                };
                assert_eq!(count([1.0, 1.0, 1.0], VisibleOnly), [3, 9, 7], "{projection:?}");
                assert_eq!(count([1.0, 1.0, 1.0], Through), [6, 12, 8]);
                // Square on, the far edges lie exactly behind the near ones.
                assert_eq!(count([0.0, -1.0, 0.0], VisibleOnly), [1, 4, 4], "{projection:?}");
                assert_eq!(count([1.0, 1.0, 0.0], VisibleOnly)[0], 2);
            }
        }
    }
}

#[test]
fn part_of_a_cube_has_what_it_touches_or_encloses() {
    let mut scene = Scene::new();
    place(&mut scene, cube(2.0), DAffine3::IDENTITY);
    let view = view_from([0.0, -1.0, 0.0], Projection::Orthographic);
    let left = Region::rectangle([0.0; 2], [150.0, 400.0]).unwrap();
    assert_eq!(counts(&view, &scene, &left, options(Touching, Through)), [5, 8, 4]);
    assert_eq!(counts(&view, &scene, &left, options(Enclosed, Through)), [1, 4, 4]);
    assert_eq!(counts(&view, &scene, &left, options(Touching, VisibleOnly)), [1, 3, 2]);
    assert_eq!(counts(&view, &scene, &left, options(Enclosed, VisibleOnly)), [0, 1, 2]);
}

#[test]
fn boxes_and_lassos_go_by_the_geometry_and_by_what_is_in_sight() {
    let mut scene = Scene::new();
    let all = [
        place(&mut scene, square(20.0).build().unwrap(), at(-20.0, 20.0, 0.0)),
        // Behind a wall that is a hundredth of a pixel nearer.
        place(&mut scene, cube(4.0), at(-20.0, 20.0, -2.01)),
        // Far smaller than a pixel.
        place(&mut scene, cube(0.01), at(20.2, 20.2, 0.0)),
        // Only a strip peeps out.
        place(&mut scene, square(20.0).build().unwrap(), at(-22.0, 20.0, -0.001)),
        // The part's bounding box reaches the middle, and its geometry does not.
        place(&mut scene, line([45.0, 5.0, 0.0], [-5.0, -45.0, 0.0]), DAffine3::IDENTITY),
        place(&mut scene, dot(), at(-20.0, 25.0, -9.0)),
    ];
    let rectangle = |a: [f64; 2], b: [f64; 2]| Region::rectangle(a, b).unwrap();
    let hook =
        Region::polygon([[10.0, 10.0], [90.0, 10.0], [90.0, 90.0], [75.0, 90.0], [75.0, 15.0], [10.0, 15.0]])
            .unwrap();
    for projection in PROJECTIONS {
        let view = view_from_above(100, projection);
        let found = |region: &Region, containment, occlusion| {
            found(&view, &scene, &all, region, options(containment, occlusion))
        };
        let everything = rectangle([-1e6; 2], [1e6; 2]);
        assert_eq!(found(&everything, Enclosed, Through), [0, 1, 2, 3, 4, 5]);
        assert_eq!(found(&everything, Enclosed, VisibleOnly), [0, 2, 3, 4]);
        assert_eq!(found(&rectangle([25.0; 2], [60.0; 2]), Touching, VisibleOnly), [0]);
        assert_eq!(found(&rectangle([25.0, 27.0], [60.0; 2]), Enclosed, Through), [1]);
        assert_eq!(found(&rectangle([35.0; 2], [36.0; 2]), Touching, Through), [0, 3], "inside one triangle");
        assert_eq!(found(&hook, Touching, VisibleOnly), [4]);
        assert_eq!(found(&hook, Enclosed, Through), [0; 0]);
        assert_eq!(found(&Region::circle([36.0, 38.0], 0.5).unwrap(), Touching, Through), [0, 3]);
    }
}

#[test]
fn what_is_clipped_away_is_neither_found_nor_in_the_way() {
    let mut scene = Scene::new();
    let all = [(60.0, 0.0), (10.0, -10.0), (10.0, 40.0)]
        .map(|(side, x)| place(&mut scene, cube(side), at(x, 0.0, 0.0)));
    let mut view = view_from_above(100, Projection::Orthographic);
    view.set_clip_planes([Plane::new(DVec3::ZERO, DVec3::NEG_X).unwrap()]).unwrap();
    let [left, right] =
        [[0.0, 51.0], [51.0, 100.0]].map(|[a, b]| Region::rectangle([a, 0.0], [b, 100.0]).unwrap());
    assert_eq!(found(&view, &scene, &all, &left, options(Enclosed, Through)), [0, 1]);
    assert_eq!(found(&view, &scene, &all, &right, options(Touching, Through)), [0; 0]);
    view.set_clip_planes([Plane::new(DVec3::Z * 20.0, DVec3::NEG_Z).unwrap()]).unwrap();
    assert_eq!(found(&view, &scene, &all, &left, options(Touching, VisibleOnly)), [1]);
}

#[test]
fn a_box_round_a_billion_instances_is_refused_and_a_small_one_is_not() {
    let scene = crate::scenes::billion();
    let mut view = view_from_above(100, Projection::Orthographic);
    let all = Region::rectangle([0.0; 2], [100.0; 2]).unwrap();
    let through = options(Touching, Through);
    assert_eq!(view.lens().instances_in(&scene, &all, &through).unwrap().len(), 26 * 26);
    view.fit_all(&scene).unwrap();
    assert!(matches!(
        view.lens().instances_in(&scene, &all, &through),
        Err(ViewError::Scene(SceneError::OverBudget { .. }))
    ));
    let corners = PickOptions::default().with_subshapes([Vertex]);
    assert!(view.lens().pick(&scene, [50.0; 2], &corners).unwrap().unwrap().subshape.is_some());
}

#[test]
fn a_wire_that_covers_no_pixel_is_found_by_any_box_across_it() {
    let strip = (0..300).flat_map(|step| {
        square(0.8)
            .build()
            .unwrap()
            .corners()
            .map(|corner| corner + DVec3::X * (f64::from(step) * 0.3 - 45.0))
            .collect::<Vec<_>>()
    });
    let mut scene = Scene::new();
    let mesh = pleach::MeshBuilder::from_f64(pleach::Topology::Triangles, &strip.collect::<Vec<_>>())
        .build()
        .unwrap();
    let wire = [place(&mut scene, mesh, DAffine3::IDENTITY)];
    let view = view_from_above(100, Projection::Orthographic);
    for x in (6..92).map(f64::from) {
        let across = Region::rectangle([x, 40.0], [x + 2.0, 60.0]).unwrap();
        assert_eq!(found(&view, &scene, &wire, &across, PickOptions::default()), [0], "{x}");
    }
}

#[test]
fn a_face_in_two_pieces_is_enclosed_only_with_both() {
    let corners: Vec<_> = [-30.0, 30.0]
        .iter()
        .flat_map(|x| [[0.0, 0.0], [5.0, 0.0], [0.0, 5.0]].map(|[a, b]| DVec3::new(x + a, b, 0.0)))
        .collect();
    let mesh = pleach::MeshBuilder::from_f64(pleach::Topology::Triangles, &corners);
    let mut scene = Scene::new();
    place(
        &mut scene,
        mesh.faces(vec![pleach::Face { id: 1, triangles: 0..2 }]).build().unwrap(),
        DAffine3::IDENTITY,
    );
    let view = view_from_above(100, Projection::Orthographic);
    let count = |right| {
        counts(
            &view,
            &scene,
            &Region::rectangle([0.0; 2], [right, 100.0]).unwrap(),
            options(Enclosed, Through),
        )
    };
    assert_eq!([count(50.0), count(100.0)], [[0, 3, 3], [1, 6, 6]]);
}

#[test]
fn a_tiny_part_is_visible_though_it_hides_most_of_itself() {
    let layer = |depth: i32| {
        square(0.3)
            .build()
            .unwrap()
            .corners()
            .map(|corner| corner - DVec3::Z * f64::from(depth) * 0.01)
            .collect::<Vec<_>>()
    };
    let corners: Vec<_> = (0..100).flat_map(layer).collect();
    let mut scene = Scene::new();
    let mesh = pleach::MeshBuilder::from_f64(pleach::Topology::Triangles, &corners).build().unwrap();
    let tiny_part = [place(&mut scene, mesh, DAffine3::IDENTITY)];
    let all = Region::rectangle([0.0; 2], [100.0; 2]).unwrap();
    assert_eq!(
        found(
            &view_from_above(100, Projection::Orthographic),
            &scene,
            &tiny_part,
            &all,
            PickOptions::default()
        ),
        [0]
    );
}
