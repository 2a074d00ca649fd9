use std::path::{Path, PathBuf};
use std::sync::Arc;

use pleach::{Backend, Document};

use super::{BOLT, Desk};
use crate::gui::command::Command;
use crate::gui::editor::Request;
use crate::gui::files::Next;
use crate::gui::workspace::Work;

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

impl Desk {
    /// With one step.
    fn edited() -> Self {
        let mut desk = Self::new();
        desk.select(BOLT);
        desk.press("H");
        std::fs::write(desk.path("plate.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
        desk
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
    let mut desk = Desk::edited();
    for keys in ["Ctrl+N", "Ctrl+Q"] {
        desk.press(keys);
        assert!(desk.shows("Save Untitled?"));
        desk.press("Escape");
        desk.press(keys);
        desk.press("Enter Escape");
        assert!(desk.steps() == ["Hide"] && !desk.has_quit() && !desk.shows("Save Untitled?"));
    }
    desk.press("Ctrl+Q");
    desk.choose("Enter", "nowhere/car");
    assert!(desk.shows("There is no folder") && !desk.has_quit());
    desk.enter(desk.path(&"too long ".repeat(40)).to_str().unwrap());
    assert!(desk.spoken().contains("too long too") && !desk.has_quit(), "{}", desk.spoken());
    desk.press("Ctrl+Q");
    desk.choose("Enter", "car");
    assert!(desk.has_quit() && desk.steps_in("car.pleach") == 1);
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_the_work_stays() {
    let mut desk = Desk::edited();
    for name in ["bad.glb", "bad.pleach", "bad.txt"] {
        std::fs::write(desk.path(name), "nonsense").unwrap();
    }
    for (keys, name) in ["Ctrl+O", "Ctrl+I"].into_iter().flat_map(|keys| {
        ["bad.glb", "bad.pleach", "bad.txt", "none.stl", "none.pleach"].map(|name| (keys, name))
    }) {
        desk.choose(keys, name);
        assert!(desk.spoken().contains("Error") && desk.spoken().contains(name), "{}", desk.spoken());
        desk.press("F8");
    }
    assert_eq!((desk.title(), desk.steps()), ("Untitled* - Pleach - Vulkan".into(), vec!["Hide"]));
}

#[test]
fn a_model_is_inserted_or_dropped_as_one_step() {
    let mut desk = Desk::edited();
    desk.choose("Ctrl+I", "plate.obj");
    let dropped = Arc::new(Dropped(desk.path("plate.obj")));
    desk.harness.input_mut().dropped_files.push(dropped);
    desk.settle();
    assert_eq!(desk.steps(), ["Hide", "Insert plate.obj", "Insert plate.obj"]);
    assert!(desk.spoken().contains("plate 2"), "{}", desk.spoken());
}

#[test]
fn reading_that_is_cancelled_changes_nothing() {
    let mut desk = Desk::new();
    let path = desk.path("car.glb");
    pleach::export(desk.scene(), &path).unwrap();
    let editor = desk.editor();
    editor.files.open(path, &editor.work, &mut editor.notices);
    assert!(editor.is_possible(Command::Cancel));
    editor.files.cancel();
    desk.settle();
    assert_eq!(desk.title(), "Untitled - Pleach - Vulkan");
}

#[test]
fn an_export_asks_before_it_replaces_a_file_and_is_no_save() {
    let mut desk = Desk::edited();
    desk.select("/Rear axle/Shaft");
    let triangles = |desk: &Desk| {
        let scene = pleach::import(desk.path("plate.obj")).unwrap().scene;
        scene.counts(scene.root()).unwrap().triangles
    };
    desk.choose("Ctrl+Shift+E", "plate.obj");
    desk.press("Escape");
    assert_eq!(triangles(&desk), 1);
    desk.choose("Ctrl+Shift+E", "plate.obj");
    desk.click("Replace");
    let shaft = desk.scene().find("/Rear axle/Shaft").unwrap().node();
    assert_eq!(triangles(&desk), desk.scene().counts(shaft).unwrap().triangles);
    assert_eq!(desk.title(), "Untitled* - Pleach - Vulkan");
    std::fs::write(desk.path("other.mtl"), "").unwrap();
    desk.choose("Ctrl+E", "other.step");
    assert!(desk.shows("does not write .step"));
    desk.enter(desk.path("other.obj").to_str().unwrap());
    assert!(desk.path("other.obj").exists() && std::fs::read(desk.path("other.mtl")).unwrap().is_empty());
}

#[test]
fn a_shared_copy_lacks_what_was_deleted_and_the_history_tab_names_and_clears_it() {
    let mut desk = Desk::new();
    desk.select("/Coachwork/Grille");
    desk.press("Delete");
    desk.choose("Ctrl+S", "car");
    let deleted_in = |desk: &Desk, name: &str| Document::open_copy(desk.path(name)).unwrap().deleted().parts;
    desk.click("History");
    assert!(desk.shows("Deleted parts: Grille"));
    for name in ["car.pleach", "copy.pleach"] {
        desk.click("Share a copy without…");
        desk.enter(desk.path(name).to_str().unwrap());
    }
    assert!(desk.shows("A copy needs another name") && desk.title().starts_with("car.pleach - "));
    assert_eq!(
        (deleted_in(&desk, "car.pleach"), deleted_in(&desk, "copy.pleach")),
        (vec!["Grille".into()], vec![])
    );

    desk.click("Clear them…");
    desk.click("Cancel");
    assert_eq!(desk.steps().len(), 1);
    desk.click("Clear them…");
    desk.click("Clear");
    assert!(desk.steps().is_empty() && desk.document().is_modified() && !desk.shows("Deleted parts"));
    desk.press("Ctrl+S");
    assert!(deleted_in(&desk, "car.pleach").is_empty());
}

#[test]
fn work_on_a_model_is_offered_and_comes_back_under_the_models_name() {
    let mut desk = Desk::edited().restart(Some("plate.obj"));
    desk.click("Discard");
    desk.select("/plate");
    desk.press("H");
    let mut desk = desk.restart(Some("plate.obj"));
    assert!(desk.shows("Recover plate.obj?"));
    desk.click("Later");
    assert!(!desk.shows("Recover") && desk.steps().is_empty());
    desk.choose("Ctrl+O", "plate.obj");
    desk.click("Recover");
    assert_eq!((desk.title(), desk.steps()), ("plate.obj* - Pleach - Vulkan".into(), vec!["Hide"]));
}

#[test]
fn work_without_a_history_is_offered_after_each_crash() {
    let mut desk = Desk::edited();
    desk.editor().work.document.clear_deleted();
    for _ in 0..2 {
        desk = desk.restart(None);
        desk.click("Recover");
    }
    assert!(!desk.scene().look(&desk.scene().find(BOLT).unwrap()).unwrap().visible);
}

#[test]
fn a_journal_that_cannot_be_written_is_told() {
    let mut desk = Desk::edited();
    desk.choose("Ctrl+S", "car");
    let Desk { harness, folder } = desk;
    drop(harness);
    std::fs::remove_dir_all(folder.path().join("state/recovery")).unwrap();
    std::fs::write(folder.path().join("state/recovery"), "").unwrap();
    let mut desk = Desk::start(folder, Some("car.pleach"));
    desk.press("F8 Ctrl+Z");
    assert!(desk.shows("would not outlast a crash"));
}

#[test]
fn a_saved_file_is_among_the_recent_ones_of_the_next_run() {
    let mut desk = Desk::edited();
    desk.choose("Ctrl+S", "car v1.2");
    assert_eq!(desk.title(), "car v1.2.pleach - Pleach - Vulkan");
    desk.choose("Ctrl+O", "car v1.2.pleach");
    assert!(desk.shows("History leads back"));
    let mut desk = desk.restart(None);
    desk.click("File");
    desk.click("Open recent");
    desk.click("car v1.2.pleach");
    assert_eq!((desk.title(), desk.steps()), ("car v1.2.pleach - Pleach - Vulkan".into(), vec!["Hide"]));
}

#[test]
fn a_file_that_something_else_has_replaced_is_not_overwritten_unasked() {
    let mut desk = Desk::edited();
    desk.choose("Ctrl+S", "car");
    std::fs::write(desk.path("car.pleach"), Document::default().snapshot().to_bytes()).unwrap();
    desk.press("H Ctrl+S");
    assert!(desk.shows("has changed on the disk") && desk.steps_in("car.pleach") == 0);
    // Saving elsewhere offers the same name, which leads to the same question.
    desk.press("Enter Enter");
    assert!(desk.shows("has changed on the disk") && desk.steps_in("car.pleach") == 0);
    desk.click("Overwrite");
    assert_eq!(desk.steps_in("car.pleach"), 2);
}

#[test]
fn untitled_work_is_offered_after_a_crash_until_it_is_discarded() {
    let mut desk = Desk::edited().restart(None);
    assert!(desk.shows("Recover an untitled document?") && desk.shows("Hide: Bolt 2"));
    desk.click("Later");
    let mut desk = desk.restart(None);
    desk.click("Recover");
    assert_eq!((desk.title(), desk.steps()), ("Untitled* - Pleach - Vulkan".into(), vec!["Hide"]));
    let mut desk = desk.restart(None);
    desk.click("Discard");
    assert!(!desk.restart(None).shows("Recover"));
}

#[test]
fn work_that_was_given_up_is_not_offered() {
    let mut desk = Desk::edited();
    desk.choose("Ctrl+S", "car");
    desk.press("H Ctrl+Q");
    desk.click("Don't save");
    assert!(desk.has_quit());
    let desk = desk.restart(Some("car.pleach"));
    assert!(!desk.shows("Recover") && desk.steps() == ["Hide"]);
}

#[test]
fn each_offer_is_answered_by_itself() {
    let mut desk = Desk::edited();
    desk.choose("Ctrl+S", "car");
    desk.press("H");
    let mut desk = desk.restart(None);
    desk.click("Later");
    desk.select(BOLT);
    desk.press("H");
    let mut desk = desk.restart(None);
    desk.click("Recover");
    assert!(desk.document().is_modified() && !desk.shows("Recover"));

    let mut desk = desk.restart(None);
    desk.click("Discard");
    desk.click("Discard");
    assert_eq!(desk.title(), "Untitled - Pleach - Vulkan");
}

#[test]
fn reading_does_not_outlive_the_document_that_it_was_for() {
    let mut desk = Desk::new();
    let path = desk.path("car.glb");
    pleach::export(desk.scene(), &path).unwrap();
    let editor = desk.editor();
    editor.files.open(path.clone(), &editor.work, &mut editor.notices);
    editor.files.start_empty();
    desk.settle();
    assert!(desk.rows().is_empty() && desk.title() == "Untitled - Pleach - Vulkan");

    let dropped = [(); 2].map(|()| Arc::new(Dropped(path.clone())) as _);
    desk.harness.input_mut().dropped_files.extend(dropped);
    desk.editor().files.leave(Next::Replace(Work::new(Document::default()).into()));
    desk.settle();
    assert!(desk.steps().is_empty());
}

#[test]
fn a_save_during_a_save_follows_it() {
    let mut desk = Desk::edited();
    desk.choose("Ctrl+S", "car");
    let editor = desk.editor();
    editor.files.save(&mut editor.work);
    editor.work.document.undo();
    editor.files.save(&mut editor.work);
    desk.settle();
    assert_eq!((desk.steps_in("car.pleach"), desk.editor().notices.count()), (0, 0));
}

#[test]
fn closing_the_window_asks_about_what_is_being_typed() {
    let mut desk = Desk::new();
    desk.select(BOLT);
    desk.focus("Position X");
    desk.write("5");
    desk.editor().commands.push(Command::Quit);
    desk.settle();
    assert!(desk.shows("Save Untitled?") && !desk.has_quit());
}

#[test]
fn stl_is_exported_as_slicers_take_it() {
    let mut desk = Desk::new();
    let size = |scene: &pleach::Scene| scene.tight_bounds(scene.root_instance()).unwrap().size();
    let in_millimetres = size(desk.scene());
    pleach::export(desk.scene(), desk.path("metres.glb")).unwrap();
    desk.choose("Ctrl+O", "metres.glb");
    desk.choose("Ctrl+E", "car.stl");
    assert!(size(&pleach::import(desk.path("car.stl")).unwrap().scene).abs_diff_eq(in_millimetres, 0.01));
}

#[test]
fn step_is_opened_and_inserted_in_the_documents_unit() {
    let mut desk = Desk::new();
    std::fs::write(desk.path("ball.step"), include_str!("../../../tests/ball.step")).unwrap();
    let width = |scene: &pleach::Scene, path: &str| {
        scene.tight_bounds(&scene.find(path).unwrap()).unwrap().size().z.round()
    };
    desk.choose("Ctrl+I", "ball.step");
    assert_eq!((desk.steps(), width(desk.scene(), "/ball")), (vec!["Insert ball.step"], 200.0));
    desk.press("Ctrl+Z");
    desk.choose("Ctrl+O", "ball.step");
    assert_eq!(width(desk.scene(), "/Ball"), 20.0);
}

#[test]
fn a_document_that_is_opened_after_a_crash_is_offered_once_and_opens_without_its_work_too() {
    let mut desk = Desk::edited();
    desk.choose("Ctrl+S", "car");
    desk.press("H");
    let mut desk = desk.restart(Some("car.pleach"));
    desk.click("Discard");
    assert_eq!((desk.title(), desk.steps()), ("car.pleach - Pleach - Vulkan".into(), vec!["Hide"]));
    assert_eq!(desk.editor().notices.count(), 0);
}
