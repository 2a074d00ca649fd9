use std::f64::consts::PI;
use std::time::Duration;

use pleach::glam::DAffine3;
use pleach::nurbs::Tolerance;
use pleach::{Document, ExportOptions, Frame, Material, Scene};

use super::rod;
use crate::interaction::TestHost;
use crate::scenes::{at, scene_of};

#[test]
fn an_export_meshes_the_solids_of_a_saved_document_again() {
    let saved = Document::new(scene_of(rod(5.0, 20.0), Material::default(), [DAffine3::IDENTITY]));
    let scene = Document::read(&saved.snapshot().to_bytes()[..]).unwrap().into_scene();
    let folder = tempfile::tempdir().unwrap();
    let error = |tolerance: Option<Tolerance>| {
        let path = folder.path().join("rod.ply");
        pleach::export_with(&scene, &path, &ExportOptions::default().with_tolerance(tolerance)).unwrap();
        let mesh: Scene = pleach::import(path).unwrap().scene;
        1.0 - mesh.volume(mesh.root_instance()).unwrap() / (500.0 * PI)
    };
    assert!(error(None) > 1e-3 && (0.0..4e-5).contains(&error(Tolerance::absolute(1e-4).ok())));
}

/// The greatest deviation among the meshes that a frame draws, in pixels of the test host's view.
fn deviation(frame: &Frame) -> f64 {
    let draws = frame.passes.iter().flat_map(|pass| &pass.draws);
    draws
        .filter(|draw| draw.mesh.exact().is_some())
        .map(|draw| draw.mesh.deviation())
        .reduce(f64::max)
        .unwrap()
}

#[test]
fn a_view_that_comes_close_keeps_a_circle_round_and_leaves_the_document_alone() {
    // The view shows a small piece of the rim.
    let coarse = rod(20_000.0, 10.0);
    let mut host = TestHost::new(scene_of(coarse.clone(), Material::default(), [at(20_000.0, 0.0, -10.0)]));
    let before = host.document.snapshot().to_bytes();
    host.send([]);
    assert!(deviation(&host.view.frame(host.document.scene()).unwrap()) > 10.0);
    for _ in 0..10_000 {
        host.send([]);
        if host.view.needs_frame(host.document.scene()) {
            break;
        }
        assert!(host.view.needs_tick(host.document.scene()), "the host would sleep until the next input");
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(deviation(&host.view.frame(host.document.scene()).unwrap()) < 1.0);
    assert!(host.document.snapshot().to_bytes() == before && host.document.undo_steps().len() == 0);

    // A view that makes a single picture has no later frame to wait for.
    let mut still = TestHost::new(host.document.into_scene());
    assert!(deviation(&still.view.frame(still.document.scene()).unwrap()) < 1.0);
}
