//! Picks in random scenes, compared with a brute-force search of every instance and every pixel.

use std::collections::HashSet;

use pleach::glam::{DAffine3, DQuat, DVec2, DVec3};
use pleach::{
    Body, Camera, Containment, Instance, Lens, Occlusion, PickOptions, Plane, Region, Scene, SubshapeKind,
    Topology, View, primitives,
};

use crate::scenes::{PROJECTIONS, cube, dot, line, rounds};

fn vector(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.f64() * 2.0 - 1.0))
}

/// Shared groups of solids, lines and points, sheared and mirrored, with one use hidden.
fn scene(random: &mut fastrand::Rng) -> Scene {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let meshes = [cube(1.0), primitives::cylinder(0.4, 1.5, 14)?, line([0.0; 3], [1.0, 2.0, 0.0]), dot()];
        let mut nodes = meshes.map(|mesh| edit.add_part("", [Body::new(mesh, None)]).unwrap()).to_vec();
        for (level, group) in [edit.add_group("")?, edit.add_group("")?, edit.root()].into_iter().enumerate()
        {
            for _ in 0..6 {
                let scale = vector(random).map(|each| each.signum() * (0.6 + each.abs() * 0.5));
                let turn = DQuat::from_scaled_axis(vector(random) * 3.0);
                let shift = vector(random) * (0.8 + level as f64);
                let child = nodes[random.usize(..nodes.len()).max(random.usize(..nodes.len()) * level / 2)];
                edit.add_child(group, child, DAffine3::from_scale_rotation_translation(scale, turn, shift))?;
            }
            nodes.push(group);
        }
        let some = edit.instances_of(nodes[0])?;
        edit.set_visible(some.first(), false)
    });
    built.unwrap();
    scene
}

fn view(random: &mut fastrand::Rng, round: u64) -> View {
    let camera =
        Camera::default().with_projection(PROJECTIONS[round as usize % 2]).with_field_of_view(0.9).unwrap();
    let mut view = View::new([120, 90]);
    view.set_camera(
        camera
            .with_pose(
                vector(random),
                DQuat::from_scaled_axis(vector(random) * 3.0),
                3.0 + random.f64() * 12.0,
            )
            .unwrap(),
    );
    view.set_clip_planes((0..round % 3).map(|_| Plane::new(vector(random) * 2.0, vector(random)).unwrap()))
        .unwrap();
    view
}

/// Sample points all over each visible part, in world coordinates.
fn sample_points(scene: &Scene) -> Vec<(Instance, Vec<DVec3>)> {
    let mut cursor = scene.walk(scene.root_instance()).unwrap();
    let mut all = Vec::new();
    while cursor.advance() {
        let Some(mesh) = cursor.node().bodies().first().and_then(Body::mesh) else { continue };
        let corners: Vec<_> =
            mesh.corners().map(|corner| cursor.world_transform().transform_point3(corner)).collect();
        let spread = |element: &[DVec3]| {
            let [a, b, c] = [0, 1, 2].map(|corner| element[corner % element.len()]);
            let shares =
                (0..=8).flat_map(|i| (0..=8 - i).map(move |j| (f64::from(i) / 8.0, f64::from(j) / 8.0)));
            shares.map(move |(i, j)| a + (b - a) * i + (c - a) * j)
        };
        if scene.look(&cursor.instance()).unwrap().visible {
            all.push((
                cursor.instance(),
                corners.chunks(mesh.topology().indices_per_element()).flat_map(spread).collect(),
            ));
        }
    }
    all
}

fn is_kept(lens: &Lens, point: DVec3) -> bool {
    let is_ahead = lens.camera().projection() == PROJECTIONS[1]
        || lens.project(point).is_some_and(|seen| seen.depth > 0.01);
    is_ahead && lens.clip_planes().iter().all(|plane| plane.distance_to(point) >= 0.0)
}

#[test]
fn regions_agree_with_points_all_over_each_part_and_with_a_ray_at_each_pixel() {
    let mut enclosed_in_all = 0;
    let mut hidden_in_all = 0;
    for round in rounds(60) {
        let mut random = fastrand::Rng::with_seed(round);
        let scene = scene(&mut random);
        let view = view(&mut random, round);
        let mut pixel = || DVec2::new(random.f64() * 160.0 - 20.0, random.f64() * 130.0 - 20.0);
        let region = if round % 4 < 2 {
            Region::rectangle(pixel(), pixel())
        } else {
            Region::polygon([(); 7].map(|()| pixel()))
        };
        let region = region.unwrap();
        let lens = view.lens();
        let find = |containment, occlusion| -> HashSet<_> {
            let options = PickOptions::default().with_containment(containment).with_occlusion(occlusion);
            lens.instances_in(&scene, &region, &options).unwrap().into_iter().collect()
        };
        let touching = find(Containment::Touching, Occlusion::Through);
        let enclosed = find(Containment::Enclosed, Occlusion::Through);
        let visible = find(Containment::Touching, Occlusion::VisibleOnly);
        assert!(enclosed.is_subset(&touching) && visible.is_subset(&touching), "{round}");
        assert_eq!(find(Containment::Enclosed, Occlusion::VisibleOnly), &enclosed & &visible, "{round}");

        for (instance, points) in sample_points(&scene) {
            let is_inside = |point: DVec3| {
                lens.project(point).is_some_and(|seen| seen.is_visible && region.contains(seen.pixel))
            };
            let kept: Vec<_> =
                points.iter().filter(|&&point| is_kept(lens, point)).map(|&point| is_inside(point)).collect();
            assert!(touching.contains(&instance) || !kept.contains(&true), "{round}: one is missing");
            assert!(!enclosed.contains(&instance) || !kept.contains(&false), "{round}: one sticks out");
            // Between the points, a concave lasso can bite, and a clip plane can leave a sliver.
            if round % 4 < 2 && kept.len() == points.len() {
                assert_eq!(enclosed.contains(&instance), !kept.contains(&false), "{round}");
            }
        }
        let faces = PickOptions::default().with_subshapes([SubshapeKind::Face]);
        let visible_faces = lens.subshapes_in(&scene, &region, &faces).unwrap();
        let pixels =
            (0..120 * 90).map(|index| DVec2::new(f64::from(index % 120), f64::from(index / 120)) + 0.5);
        for pixel in pixels.filter(|&pixel| region.contains(pixel)) {
            if let Some((hit, face)) =
                lens.pick(&scene, pixel, &faces).unwrap().and_then(|hit| hit.subshape.map(|face| (hit, face)))
            {
                assert!(
                    visible.contains(&hit.instance) && visible_faces.contains(&(hit.instance, face)),
                    "{round}"
                );
            }
        }
        enclosed_in_all += enclosed.len();
        hidden_in_all = hidden_in_all + touching.len() - visible.len();
    }
    assert!(enclosed_in_all > 30 && hidden_in_all > 30, "{enclosed_in_all} {hidden_in_all}");
}

#[test]
fn a_picked_vertex_is_as_near_as_any_in_sight() {
    let mut hits = 0;
    for round in rounds(30) {
        let mut random = fastrand::Rng::with_seed(round);
        let scene = scene(&mut random);
        let view = view(&mut random, round);
        let lens = view.lens();
        let mut vertices = Vec::new();
        let mut radii = Vec::new();
        for (instance, _) in sample_points(&scene) {
            let mesh = scene.node(instance.node()).unwrap().bodies()[0].mesh().unwrap();
            let world = scene.world_transform(&instance).unwrap();
            let placed = |vertex: &pleach::Vertex| {
                world.transform_point3(mesh.origin() + mesh.offsets()[vertex.index as usize].as_dvec3())
            };
            let radius = match mesh.topology() {
                Topology::Triangles => 0.25,
                Topology::Lines => 0.75,
                Topology::Points => 2.0,
            };
            radii.extend(mesh.subshapes().vertices().iter().map(|vertex| (placed(vertex), radius)));
            vertices
                .extend(mesh.subshapes().vertices().iter().map(placed).filter(|&point| is_kept(lens, point)));
        }
        for _ in 0..60 {
            let pixel = DVec2::new(5.0 + random.f64() * 110.0, 5.0 + random.f64() * 80.0);
            let away = |point: &DVec3| lens.project(*point).unwrap().pixel.distance(pixel);
            let pick = |occlusion| {
                let options =
                    PickOptions::default().with_subshapes([SubshapeKind::Vertex]).with_occlusion(occlusion);
                lens.pick(&scene, pixel, &options)
                    .unwrap()
                    .filter(|hit| hit.subshape.is_some())
                    .map(|hit| hit.point)
            };
            let near = || vertices.iter().filter(|point| away(point) <= 4.0);
            assert_eq!(
                pick(Occlusion::Through).map(|point| away(&point) as u32),
                near().map(|point| away(point) as u32).min(),
                "{round}"
            );
            // A stroke shows through what is nearer by less than its radius, and `sees` allows a quarter of a pixel.
            let shown = |point: DVec3| {
                let seen = lens.project(point).unwrap();
                let radius = radii.iter().find(|(each, _)| *each == point).unwrap().1;
                let pull = (radius - 0.25) * lens.pixel_size(seen.depth);
                let pulled = lens.unproject(seen.pixel, seen.depth - pull);
                lens.sees(&scene, pulled).unwrap() || !is_kept(lens, pulled)
            };
            let in_sight = near().filter(|&&point| shown(point)).map(|point| away(point) as u32).min();
            assert_eq!(pick(Occlusion::VisibleOnly).map(|point| away(&point) as u32), in_sight, "{round}");
            hits += usize::from(in_sight.is_some());
        }
    }
    assert!(hits > 100, "{hits}");
}
