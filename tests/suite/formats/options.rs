use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use pleach::glam::DVec3;
use pleach::{
    Document, ExportErrorKind, ExportOptions, Format, ImportErrorKind, ImportOptions, Scene, Scope, Unit,
    UpAxis, import_bytes, import_with, sample,
};

use super::{assert_refused, clean, colors, obj, three_mf, warned};

/// A progress callback that records each fraction, and cancels at the first that reaches `stop`.
pub(super) fn progress_recorder(stop: f64) -> (Arc<Mutex<Vec<f64>>>, impl Fn(f64) -> ControlFlow<()>) {
    let shares = Arc::<Mutex<Vec<_>>>::default();
    (shares.clone(), move |share| {
        shares.lock().unwrap().push(share);
        if share >= stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

#[test]
fn a_given_unit_and_axis_apply_only_where_the_format_has_none() {
    let options = ImportOptions::default().with_unit(Unit::Inch).with_up_axis(UpAxis::Y);
    let scene = clean(import_bytes("a.obj", obj::cube(|at| at).as_bytes(), &options));
    let mut document = Document::new(Scene::new().with_unit(Unit::Millimeter));
    let root = document.scene().root_instance().clone();
    document.transaction("Insert", |edit| edit.insert(&scene, &root, Scope::AllUses)).unwrap();
    assert_eq!(document.scene().tight_bounds(&root).unwrap().max, DVec3::new(25.4, 0.0, 25.4));

    let package = three_mf::package(three_mf::model_of_a_cube(|at| at).as_bytes(), &[]);
    let scene = warned(import_bytes("a.3mf", &package, &options), &["its own unit or up axis"]);
    assert_eq!((scene.unit(), scene.up_axis()), (Some(Unit::Millimeter), UpAxis::Z));
}

#[test]
fn side_files_outside_the_folder_need_the_callers_word() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("inner/a.obj");
    let library = folder.path().join("red.mtl");
    std::fs::create_dir(folder.path().join("inner")).unwrap();
    std::fs::write(&library, "newmtl red\nKd 1 0 0").unwrap();
    let none = ImportOptions::default();
    let wider = ImportOptions::default().allowing_folder(folder.path());
    let text = |name: &str| format!("mtllib {name}\nusemtl red\n{}", obj::cube(|at| at));
    for name in ["../red.mtl", library.to_str().unwrap()] {
        std::fs::write(&model, text(name)).unwrap();
        warned(import_with(&model, &none), &["it lies outside the model's folder"]);
        assert_eq!(colors(&clean(import_with(&model, &wider))), [0xff0000ff]);
    }
    warned(
        import_bytes(folder.path().join("a.obj"), text("red.mtl").as_bytes(), &none),
        &["no folder is allowed"],
    );
    assert_eq!(colors(&clean(import_bytes("a.obj", text("red.mtl").as_bytes(), &wider))), [0xff0000ff]);
}

#[test]
fn progress_rises_to_one_and_can_be_stopped_at_any_point() {
    let folder = tempfile::tempdir().unwrap();
    let car = sample::car();
    let wheel = car.copy([&car.find("/Front axle/Left wheel").unwrap()]).unwrap();
    let assert_rises = |shares: Arc<Mutex<Vec<f64>>>| {
        let shares = shares.lock().unwrap();
        assert!(
            shares.is_sorted_by(|a, b| a < b)
                && shares.last() == Some(&1.0)
                && (8..1100).contains(&shares.len()),
            "{shares:?}"
        );
    };
    for format in Format::ALL.iter().filter(|format| format.can_export()) {
        let path = folder.path().join("wheel").with_extension(format.extensions()[0]);
        let (shares, on_progress) = progress_recorder(2.0);
        pleach::export_with(&wheel, &path, &ExportOptions::default().with_progress(on_progress)).unwrap();
        assert_rises(shares);
        let (shares, on_progress) = progress_recorder(2.0);
        import_with(&path, &ImportOptions::default().with_progress(on_progress)).unwrap();
        assert_rises(shares);

        let listing = || {
            Vec::from_iter(
                folder.path().read_dir().unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap()),
            )
        };
        let before = listing();
        for stop in [0.0, 0.3, 0.7, 1.0] {
            let (shares, on_progress) = progress_recorder(stop);
            let result = import_with(&path, &ImportOptions::default().with_progress(on_progress));
            assert_refused(
                result,
                ImportErrorKind::Cancelled,
                &format!("{}: the import was cancelled", format.extensions()[0]),
            );
            assert_eq!(shares.lock().unwrap().iter().filter(|&&share| share >= stop).count(), 1);
            let result = pleach::export_with(
                &car,
                &path,
                &ExportOptions::default().with_progress(progress_recorder(stop).1),
            );
            assert_eq!(result.unwrap_err().kind(), ExportErrorKind::Cancelled);
            assert!(listing() == before, "{format:?} at {stop}");
        }
    }
}

#[test]
fn every_format_goes_to_memory_and_back_with_its_side_files() {
    let scene = super::export::mixed_scene();
    let folder = tempfile::tempdir().unwrap();
    for format in Format::ALL.iter().filter(|&&format| format.can_export() && format != Format::Pleach) {
        let name = format!("mixed.{}", format.extensions()[0]);
        let on_disk = pleach::export(&scene, folder.path().join(&name)).unwrap();
        let mut exported = pleach::export_bytes(&scene, &name, &ExportOptions::default()).unwrap();
        assert_eq!((exported.files.len(), &exported.warnings), (on_disk.files.len(), &on_disk.warnings));
        let (main, bytes) = exported.files.remove(0);
        let resolver = move |wanted: &str| {
            let found = exported.files.iter().find(|(name, _)| name.to_str() == Some(wanted));
            Ok(found.ok_or(std::io::ErrorKind::NotFound)?.1.clone())
        };
        let from_memory =
            import_bytes(main, &bytes, &ImportOptions::default().with_resolver(resolver)).unwrap();
        let from_disk = pleach::import(&on_disk.files[0]).unwrap();
        assert_eq!(
            (colors(&from_memory.scene), from_memory.warnings),
            (colors(&from_disk.scene), from_disk.warnings),
            "{name}"
        );
    }
}

#[test]
fn a_resolver_is_asked_once_for_each_file_and_never_outside_the_folder() {
    let asked = Arc::<Mutex<Vec<String>>>::default();
    let shared = asked.clone();
    let options = ImportOptions::default().with_resolver(move |name| {
        shared.lock().unwrap().push(name.into());
        Ok(b"newmtl red\nKd 1 0 0\n".into())
    });
    let libraries = [r"a\.\b.mtl", "a/c/../b.mtl", "../up.mtl", "/etc/root.mtl", r"C:\drive.mtl"];
    let text = libraries.map(|name| format!("mtllib {name}\n")).concat() + &obj::cube(|at| at);
    import_bytes("a.obj", text.as_bytes(), &options).unwrap();
    // OBJ keeps the paths of other computers, so their last names are tried in the model's folder.
    assert_eq!(*asked.lock().unwrap(), ["a/b.mtl", "up.mtl", "root.mtl", "drive.mtl"]);
}
