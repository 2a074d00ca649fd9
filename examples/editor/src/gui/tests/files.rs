use std::path::{Path, PathBuf};
use std::sync::Arc;

use pleach::{Backend, Document};

use super::{BOLT, TestEditor};
use crate::gui::command::Command;
use crate::gui::editor::Request;
use crate::gui::files::PendingAction;
use crate::gui::workspace::Workspace;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl TestEditor {
    /// An editor with one undo step, and a model file beside it.
    fn edited() -> Self {
        let mut app = Self::new();
        app.select(BOLT);
        app.press("H");
        std::fs::write(app.path("plate.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
        app
    }

    fn choose(&mut self, keys: &str, name: &str) {
        self.press(keys);
        self.enter(self.path(name).to_str().unwrap());
    }

    fn title(&mut self) -> String {
        self.editor().title(Backend::Vulkan)
    }

    fn has_quit(&mut self) -> bool {
        self.editor().requests.contains(&Request::Exit)
    }

    fn steps_in(&self, name: &str) -> usize {
        Document::open_copy(self.path(name)).unwrap().undo_steps().len()
    }
}

#[test]
fn unsaved_work_is_asked_about_and_a_cancel_anywhere_keeps_it() {
    let mut app = TestEditor::edited();
    for keys in ["Ctrl+N", "Ctrl+Q"] {
        app.press(keys);
        assert!(app.shows("Save Untitled?"));
        app.press("Escape");
        app.press(keys);
        app.press("Enter Escape");
        assert!(app.steps() == ["Hide"] && !app.has_quit() && !app.shows("Save Untitled?"));
    }
    app.press("Ctrl+Q");
    app.choose("Enter", "nowhere/car");
    assert!(app.shows("There is no folder") && !app.has_quit());
    app.enter(app.path(&"too long ".repeat(40)).to_str().unwrap());
    assert!(app.announced().contains("too long too") && !app.has_quit(), "{}", app.announced());
    app.press("Ctrl+Q");
    app.choose("Enter", "car");
    assert!(app.has_quit() && app.steps_in("car.pleach") == 1);
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_the_work_stays() {
    let mut app = TestEditor::edited();
    for name in ["bad.glb", "bad.pleach", "bad.txt"] {
        std::fs::write(app.path(name), "nonsense").unwrap();
    }
    for (keys, name) in ["Ctrl+O", "Ctrl+I"].into_iter().flat_map(|keys| {
        ["bad.glb", "bad.pleach", "bad.txt", "none.stl", "none.pleach"].map(|name| (keys, name))
    }) {
        app.choose(keys, name);
        assert!(app.announced().contains("Error") && app.announced().contains(name), "{}", app.announced());
        app.press("F8");
    }
    assert_eq!((app.title(), app.steps()), ("Untitled* - Pleach - Vulkan".into(), vec!["Hide"]));
}

#[test]
fn a_model_is_inserted_or_dropped_as_one_step() {
    let mut app = TestEditor::edited();
    app.choose("Ctrl+I", "plate.obj");
    let dropped = Arc::new(Dropped(app.path("plate.obj")));
    app.harness.input_mut().dropped_files.push(dropped);
    app.settle();
    assert_eq!(app.steps(), ["Hide", "Insert plate.obj", "Insert plate.obj"]);
    assert!(app.announced().contains("plate 2"), "{}", app.announced());
}

#[test]
fn reading_that_is_cancelled_changes_nothing() {
    let mut app = TestEditor::new();
    let path = app.path("car.glb");
    pleach::export(app.scene(), &path).unwrap();
    let editor = app.editor();
    editor.files.open(path, &editor.workspace, &mut editor.notifications);
    assert!(editor.is_enabled(Command::Cancel));
    editor.files.cancel();
    app.settle();
    assert_eq!(app.title(), "Untitled - Pleach - Vulkan");
}

#[test]
fn an_export_asks_before_it_replaces_a_file_and_is_no_save() {
    let mut app = TestEditor::edited();
    app.select("/Rear axle/Shaft");
    let triangles = |app: &TestEditor| {
        let scene = pleach::import(app.path("plate.obj")).unwrap().scene;
        scene.counts(scene.root()).unwrap().triangles
    };
    app.choose("Ctrl+Shift+E", "plate.obj");
    app.press("Escape");
    assert_eq!(triangles(&app), 1);
    app.choose("Ctrl+Shift+E", "plate.obj");
    app.click("Replace");
    let shaft = app.scene().find("/Rear axle/Shaft").unwrap().node();
    assert_eq!(triangles(&app), app.scene().counts(shaft).unwrap().triangles);
    assert_eq!(app.title(), "Untitled* - Pleach - Vulkan");
    std::fs::write(app.path("other.mtl"), "").unwrap();
    app.choose("Ctrl+E", "other.iges");
    assert!(app.shows("does not write .iges"));
    app.enter(app.path("other.obj").to_str().unwrap());
    assert!(app.path("other.obj").exists() && std::fs::read(app.path("other.mtl")).unwrap().is_empty());
}

#[test]
fn a_shared_copy_lacks_what_was_deleted_and_the_history_tab_names_and_clears_it() {
    let mut app = TestEditor::new();
    app.select("/Coachwork/Grille");
    app.press("Delete");
    app.choose("Ctrl+S", "car");
    let deleted_in =
        |app: &TestEditor, name: &str| Document::open_copy(app.path(name)).unwrap().deleted().parts;
    app.click("History tab");
    assert!(app.shows("Deleted parts: Grille"));
    for name in ["car.pleach", "copy.pleach"] {
        app.click("Share a copy without…");
        app.enter(app.path(name).to_str().unwrap());
    }
    assert!(app.shows("A copy needs another name") && app.title().starts_with("car.pleach - "));
    assert_eq!(
        (deleted_in(&app, "car.pleach"), deleted_in(&app, "copy.pleach")),
        (vec!["Grille".into()], vec![])
    );

    app.click("Clear them…");
    app.click("Cancel");
    assert_eq!(app.steps().len(), 1);
    app.click("Clear them…");
    app.click("Clear");
    assert!(app.steps().is_empty() && app.document().is_modified() && !app.shows("Deleted parts"));
    app.press("Ctrl+S");
    assert!(deleted_in(&app, "car.pleach").is_empty());
}

#[test]
fn work_on_a_model_is_offered_and_comes_back_under_the_models_name() {
    let mut app = TestEditor::edited().restart(Some("plate.obj"));
    app.click("Discard");
    app.select("/plate");
    app.press("H");
    let mut app = app.restart(Some("plate.obj"));
    assert!(app.shows("Recover plate.obj?"));
    app.click("Later");
    assert!(!app.shows("Recover") && app.steps().is_empty());
    app.choose("Ctrl+O", "plate.obj");
    app.click("Recover");
    assert_eq!((app.title(), app.steps()), ("plate.obj* - Pleach - Vulkan".into(), vec!["Hide"]));
}

#[test]
fn work_without_a_history_is_offered_after_each_crash() {
    let mut app = TestEditor::edited();
    app.editor().workspace.document.clear_deleted();
    for _ in 0..2 {
        app = app.restart(None);
        app.click("Recover");
    }
    assert!(!app.scene().look(&app.scene().find(BOLT).unwrap()).unwrap().visible);
}

#[test]
fn a_journal_that_cannot_be_written_is_told() {
    let mut app = TestEditor::edited();
    app.choose("Ctrl+S", "car");
    let TestEditor { harness, folder } = app;
    drop(harness);
    std::fs::remove_dir_all(folder.path().join("state/recovery")).unwrap();
    std::fs::write(folder.path().join("state/recovery"), "").unwrap();
    let mut app = TestEditor::start(folder, Some("car.pleach"));
    app.press("F8 Ctrl+Z");
    assert!(app.shows("would not outlast a crash"));
}

#[test]
fn a_saved_file_is_among_the_recent_ones_of_the_next_run() {
    let mut app = TestEditor::edited();
    app.choose("Ctrl+S", "car v1.2");
    assert_eq!(app.title(), "car v1.2.pleach - Pleach - Vulkan");
    app.choose("Ctrl+O", "car v1.2.pleach");
    assert!(app.shows("History leads back"));
    let mut app = app.restart(None);
    assert!(app.shows("car v1.2.pleach"));
    app.click("Explore the sample");
    app.click("File");
    app.click("Open recent");
    app.click("car v1.2.pleach");
    assert_eq!((app.title(), app.steps()), ("car v1.2.pleach - Pleach - Vulkan".into(), vec!["Hide"]));
}

#[test]
fn a_file_that_something_else_has_replaced_is_not_overwritten_unasked() {
    let mut app = TestEditor::edited();
    app.choose("Ctrl+S", "car");
    std::fs::write(app.path("car.pleach"), Document::default().snapshot().to_bytes()).unwrap();
    app.press("H Ctrl+S");
    assert!(app.shows("has changed on the disk") && app.steps_in("car.pleach") == 0);
    // Saving elsewhere offers the same name, which leads to the same question.
    app.press("Enter Enter");
    assert!(app.shows("has changed on the disk") && app.steps_in("car.pleach") == 0);
    app.click("Overwrite");
    assert_eq!(app.steps_in("car.pleach"), 2);
}

#[test]
fn untitled_work_is_offered_after_a_crash_until_it_is_discarded() {
    let mut app = TestEditor::edited().restart(None);
    assert!(app.shows("Recover an untitled document?") && app.shows("Hide: Bolt 2"));
    app.click("Later");
    let mut app = app.restart(None);
    app.click("Recover");
    assert_eq!((app.title(), app.steps()), ("Untitled* - Pleach - Vulkan".into(), vec!["Hide"]));
    let mut app = app.restart(None);
    app.click("Discard");
    assert!(!app.restart(None).shows("Recover"));
}

#[test]
fn work_that_was_given_up_is_not_offered() {
    let mut app = TestEditor::edited();
    app.choose("Ctrl+S", "car");
    app.press("H Ctrl+Q");
    app.click("Don't save");
    assert!(app.has_quit());
    let app = app.restart(Some("car.pleach"));
    assert!(!app.shows("Recover") && app.steps() == ["Hide"]);
}

#[test]
fn each_offer_is_answered_by_itself() {
    let mut app = TestEditor::edited();
    app.choose("Ctrl+S", "car");
    app.press("H");
    let mut app = app.restart(None);
    app.click("Later");
    app.select(BOLT);
    app.press("H");
    let mut app = app.restart(None);
    app.click("Recover");
    assert!(app.document().is_modified() && !app.shows("Recover"));

    let mut app = app.restart(None);
    app.click("Discard");
    app.click("Discard");
    assert_eq!(app.title(), "Untitled - Pleach - Vulkan");
}

#[test]
fn reading_does_not_outlive_the_document_that_it_was_for() {
    let mut app = TestEditor::new();
    let path = app.path("car.glb");
    pleach::export(app.scene(), &path).unwrap();
    let editor = app.editor();
    editor.files.open(path.clone(), &editor.workspace, &mut editor.notifications);
    editor.files.start_empty();
    app.settle();
    assert!(app.rows().is_empty() && app.title() == "Untitled - Pleach - Vulkan");

    let dropped = [(); 2].map(|()| Arc::new(Dropped(path.clone())) as _);
    app.harness.input_mut().dropped_files.extend(dropped);
    app.editor().files.close_document(PendingAction::Replace(Workspace::new(Document::default()).into()));
    app.settle();
    assert!(app.steps().is_empty());
}

#[test]
fn a_save_during_a_save_follows_it() {
    let mut app = TestEditor::edited();
    app.choose("Ctrl+S", "car");
    let editor = app.editor();
    editor.files.save(&mut editor.workspace);
    editor.workspace.document.undo();
    editor.files.save(&mut editor.workspace);
    app.settle();
    assert_eq!((app.steps_in("car.pleach"), app.editor().notifications.count()), (0, 0));
}

#[test]
fn closing_the_window_asks_about_what_is_being_typed() {
    let mut app = TestEditor::new();
    app.select(BOLT);
    app.focus("Position X");
    app.write("5");
    app.editor().commands.push(Command::Quit);
    app.settle();
    assert!(app.shows("Save Untitled?") && !app.has_quit());
}

#[test]
fn stl_is_exported_as_slicers_take_it() {
    let mut app = TestEditor::new();
    let size = |scene: &pleach::Scene| scene.tight_bounds(scene.root_instance()).unwrap().size();
    let in_millimetres = size(app.scene());
    pleach::export(app.scene(), app.path("metres.glb")).unwrap();
    app.choose("Ctrl+O", "metres.glb");
    app.choose("Ctrl+E", "car.stl");
    assert!(size(&pleach::import(app.path("car.stl")).unwrap().scene).abs_diff_eq(in_millimetres, 0.01));
}

#[test]
fn step_is_opened_and_inserted_in_the_documents_unit() {
    let mut app = TestEditor::new();
    std::fs::write(app.path("ball.step"), include_str!("../../../tests/ball.step")).unwrap();
    let width = |scene: &pleach::Scene, path: &str| {
        scene.tight_bounds(&scene.find(path).unwrap()).unwrap().size().z.round()
    };
    app.choose("Ctrl+I", "ball.step");
    assert_eq!((app.steps(), width(app.scene(), "/ball")), (vec!["Insert ball.step"], 200.0));
    app.press("Ctrl+Z");
    app.choose("Ctrl+O", "ball.step");
    assert_eq!(width(app.scene(), "/Ball"), 20.0);
}

#[test]
fn step_is_exported_with_its_exact_solids() {
    let mut app = TestEditor::new();
    std::fs::write(app.path("ball.step"), include_str!("../../../tests/ball.step")).unwrap();
    app.choose("Ctrl+O", "ball.step");
    app.choose("Ctrl+E", "sent.step");
    let scene = pleach::import(app.path("sent.step")).unwrap().scene;
    let volume = scene.volume(scene.root_instance()).unwrap();
    assert!((volume / (4000.0 / 3.0 * std::f64::consts::PI) - 1.0).abs() < 1e-6, "{volume}");
}

#[test]
fn a_document_that_is_opened_after_a_crash_is_offered_once_and_opens_without_its_work_too() {
    let mut app = TestEditor::edited();
    app.choose("Ctrl+S", "car");
    app.press("H");
    let mut app = app.restart(Some("car.pleach"));
    app.click("Discard");
    assert_eq!((app.title(), app.steps()), ("car.pleach - Pleach - Vulkan".into(), vec!["Hide"]));
    assert_eq!(app.editor().notifications.count(), 0);
}

#[test]
fn a_warning_goes_with_its_file() {
    let mut app = TestEditor::new();
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    std::fs::write(app.path("plain.obj"), triangle).unwrap();
    std::fs::write(app.path("painted.obj"), format!("mtllib lost.mtl\n{triangle}")).unwrap();
    app.choose("Ctrl+O", "painted.obj");
    assert!(app.shows("lost.mtl"));
    app.choose("Ctrl+O", "plain.obj");
    assert!(app.title().starts_with("plain.obj") && !app.shows("Warning"));
}

#[test]
fn damaged_settings_are_told() {
    let app = TestEditor::new();
    std::fs::create_dir_all(app.path("state")).unwrap();
    std::fs::write(app.path("state/settings.json"), r#"{"theme": "Li"#).unwrap();
    assert!(app.restart(None).shows("settings.json is damaged"));
}
