use pleach::glam::{DAffine3, UVec2, Vec2};
use pleach::{Highlight, Material, ResourceCounts, Sampler, Scene, StandardView, Texture, View, sample};

use super::Backends;
use crate::scenes::{RED, add_uses, at, cube, flat_view, grid, scene_of, square};

#[test]
fn an_unchanged_frame_uploads_nothing_and_orbiting_only_matrices() {
    let car = sample::car();
    let mut view = View::new([96, 64]);
    let mut backends = Backends::new();
    view.fit_all(&car).unwrap();
    let first = backends.draw(&view.frame(&car).unwrap());
    assert!(first.stats.uploaded.meshes > 0 && first.stats.uploaded == first.stats.resident);
    assert_eq!(first.stats.triangles, car.counts(car.root()).unwrap().triangles);

    let again = backends.draw(&view.frame(&car).unwrap());
    assert_eq!(again.stats.uploaded, ResourceCounts::default());
    assert!(again.images == first.images);

    view.look_from(StandardView::Isometric, car.up_axis());
    let turned = backends.draw(&view.frame(&car).unwrap()).stats.uploaded;
    assert_eq!((turned.meshes, turned.blocks), (0, 0));
}

#[test]
fn dropped_meshes_blocks_and_textures_are_freed() {
    let mut material = Material::default();
    material.texture = Some(Texture::new(UVec2::ONE, vec![255; 4], Sampler::default()).unwrap());
    let mapped = square(8.0).uvs(vec![Vec2::ZERO; 4]).build().unwrap();
    let mut scene = scene_of(mapped, material, [DAffine3::IDENTITY]);
    let link = add_uses(&mut scene, cube(4.0), Material::default(), [at(10.0, 0.0, 0.0)])[0];
    let mut backends = Backends::new();
    let mut resident = |scene: &Scene| {
        let held = backends.draw(&flat_view().frame(scene).unwrap()).stats.resident;
        (held.meshes, held.blocks, held.textures, held.bytes > 0)
    };
    assert_eq!(resident(&scene), (2, 1, 1, true));

    scene.edit(|edit| edit.remove_node(edit.link(link)?.child())).unwrap();
    assert_eq!(resident(&scene), (1, 1, 1, true));
    drop(scene);
    assert_eq!(resident(&Scene::new()), (0, 0, 0, false));
}

#[test]
fn one_frame_is_all_that_a_new_renderer_needs() {
    let scene = scene_of(square(10.0).build().unwrap(), Material::unlit(RED), [DAffine3::IDENTITY]);
    let frame = flat_view().frame(&scene).unwrap();
    Backends::new().draw(&frame);
    drop(scene);
    std::thread::spawn(move || Backends::new().draw(&frame).assert_area(RED, 100)).join().unwrap();
}

#[test]
fn selecting_a_hundred_thousand_instances_uploads_no_mesh_and_no_block() {
    let (mut scene, instances) = grid(100_000);
    let mut view = flat_view();
    let mut backends = Backends::new();
    view.augmentations_mut().add(Highlight::default());
    // The cube's wireframe is uploaded once, when the first cube is selected.
    scene.selection_mut().set([instances[0].clone()]).unwrap();
    let one = backends.draw(&view.frame(&scene).unwrap()).stats;

    scene.selection_mut().set(instances).unwrap();
    let all = backends.draw(&view.frame(&scene).unwrap()).stats;
    assert!(all.instances > 2 * one.instances);
    assert_eq!((all.uploaded.meshes, all.uploaded.blocks), (0, 0));
}
