use pleach::{Body, Color, Document, Material, Target};

use super::{Backends, Pictures};
use crate::scenes::{BLUE, GREEN, RED, at, cube, flat_view, scene_of};
use crate::solids::face;

#[test]
fn overrides_repaint_and_hide_single_uses_without_an_upload_also_after_reload() {
    let scene = scene_of(cube(10.0), Material::unlit(RED), [-20.0, 0.0, 20.0].map(|x| at(x, 0.0, 0.0)));
    let mut document = Document::new(scene);
    let mut backends = Backends::new();
    backends.draw(&flat_view().frame(document.scene()).unwrap()).assert_area(RED, 300);
    let edited = document.transaction("Override", |edit| {
        let glass = edit.add_material(Material::unlit(BLUE.with_alpha(0.5)))?;
        edit.assign_material([edit.find("Part[2]")?], glass)?;
        edit.set_visible([edit.find("Part[3]")?], false)
    });
    edited.unwrap();

    let reloaded = Document::read(&document.snapshot().to_bytes()[..]).unwrap();
    for (document, uploads) in [(document, 0), (reloaded, 1)] {
        let pictures = backends.draw(&flat_view().frame(document.scene()).unwrap());
        assert_eq!((pictures.stats.uploaded.meshes, pictures.stats.uploaded.blocks), (uploads, uploads));
        pictures.assert_area(RED, 100);
        pictures.assert_shows([0, 0], Color::linear(0.0, 0.0, 0.5));
        pictures.assert_shows([20, 0], Color::BLACK);
    }
}

#[test]
fn a_face_shows_its_own_material_and_a_hidden_body_does_not_show() {
    let mut scene = scene_of(cube(10.0), Material::unlit(RED), [-20.0, 20.0].map(|x| at(x, 0.0, 0.0)));
    let part = scene.find("Part[1]").unwrap().node();
    let edited = scene.edit(|edit| {
        let [blue, green] = [BLUE, GREEN].map(|color| edit.add_material(Material::unlit(color)));
        let mut bodies = edit.node(part)?.bodies().to_vec();
        bodies.push(Body::new(cube(30.0), None).with_visible(false));
        edit.set_bodies(part, bodies)?;
        edit.assign_material([Target::Subshape(part, face(0, 5))], blue?)?;
        edit.assign_material([edit.find("Part[2]")?], green?)
    });
    edited.unwrap();
    let pictures = Pictures::of(&scene);
    for (color, area) in [(BLUE, 100), (GREEN, 100), (RED, 0), (Color::BLACK, 64 * 64 - 200)] {
        pictures.assert_area(color, area);
    }
}
