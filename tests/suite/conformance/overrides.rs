use pleach::{Color, Document, Material};

use super::Backends;
use crate::scenes::{BLUE, RED, at, cube, flat_view, scene_of};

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
