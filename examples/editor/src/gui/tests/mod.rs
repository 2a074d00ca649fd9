//! Tests of the editor without its window, driven through the accessibility tree as a screen reader would.

mod annotations;
mod assemblies;
mod files;
mod inspector;
mod keys;
mod outliner;
mod views;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Event, Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use pleach::glam::DVec3;
use pleach::{Document, ImportOptions, Scene};
use tempfile::TempDir;

use super::editor::Editor;
use super::files::Files;
use super::widgets::theme;
use super::workspace::Workspace;

const BOLT: &str = "/Front axle/Right wheel/Bolt[2]";

struct TestEditor {
    harness: Harness<'static, Editor>,
    folder: TempDir,
}

impl TestEditor {
    /// An editor with the sample car.
    fn new() -> Self {
        let mut app = Self::start(tempfile::tempdir().unwrap(), None);
        app.click("Explore the sample");
        app
    }

    fn with_scene(scene: Scene) -> Self {
        let mut app = Self::new();
        app.editor().workspace = Workspace::new(Document::new(scene));
        app.settle();
        app
    }

    fn start(folder: TempDir, file: Option<&str>) -> Self {
        let files = Files::new(folder.path().join("state"), ImportOptions::default(), Arc::new(|| ()));
        let mut editor = Editor::new(files, file.map(|name| folder.path().join(name)));
        editor.viewport.push(pleach::Event::Resized { size: [1280, 800].into(), scale_factor: 1.0 });
        let builder = Harness::builder().with_size([1280.0, 800.0]).with_max_steps(20);
        let harness =
            builder.with_context_setup(theme::install).build_ui_state(|ui, editor| editor.show(ui), editor);
        let mut app = Self { harness, folder };
        app.settle();
        app
    }

    /// Ends the editor as a crash would, and starts another.
    fn restart(self, file: Option<&str>) -> Self {
        drop(self.harness);
        Self::start(self.folder, file)
    }

    fn editor(&mut self) -> &mut Editor {
        self.harness.state_mut()
    }

    fn document(&self) -> &Document {
        &self.harness.state().workspace.document
    }

    fn scene(&self) -> &Scene {
        self.document().scene()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs passes until no job runs and nothing changes.
    fn settle(&mut self) {
        while self.harness.run_ok().is_none() || self.editor().files.is_busy() {
            assert!(self.harness.ctx.cumulative_pass_nr() < 20_000, "it never rests");
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
    }

    /// Ends the transitions, which go by the real clock.
    fn arrive(&mut self) {
        self.editor().viewport.for_each_view(|view| {
            view.set_appearance(view.appearance().clone());
            view.set_camera(view.destination());
        });
        self.settle();
    }

    /// Presses keys, written as in "Ctrl+Shift+Z Enter".
    fn press(&mut self, keys: &str) {
        for combination in keys.split(' ') {
            let held = |name, modifier| if combination.contains(name) { modifier } else { Modifiers::NONE };
            let modifiers =
                held("Ctrl+", Modifiers::COMMAND | Modifiers::CTRL) | held("Shift+", Modifiers::SHIFT);
            let key = Key::from_name(combination.rsplit('+').next().unwrap()).unwrap();
            self.harness.key_press_modifiers(modifiers, key);
            self.settle();
        }
    }

    fn write(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    fn enter(&mut self, text: &str) {
        self.write(text);
        self.press("Enter");
    }

    fn field<'a>(&'a self, name: &'a str) -> Node<'a> {
        self.harness.get_by_role_and_label(Role::TextInput, name)
    }

    fn focus(&mut self, field: &str) {
        self.field(field).focus();
        self.settle();
    }

    fn fill(&mut self, field: &str, text: &str) {
        self.focus(field);
        self.enter(text);
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).scroll_to_me();
        self.settle();
        self.harness.get_by_label(label).click();
        self.settle();
    }

    fn select(&mut self, path: &str) {
        let instance = self.scene().find(path).unwrap();
        self.editor().workspace.document.selection_mut().set([instance]).unwrap();
        self.settle();
    }

    fn position(&self, path: &str) -> DVec3 {
        self.scene().world_transform(&self.scene().find(path).unwrap()).unwrap().translation
    }

    /// The names of the undo steps, oldest first.
    fn steps(&self) -> Vec<&str> {
        self.document().undo_steps().rev().map(|step| step.name()).collect()
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// The text of the live regions, which a screen reader announces by itself.
    fn announced(&self) -> String {
        let live = self.harness.query_all_by(|node| node.data().live().is_some());
        Vec::from_iter(live.filter_map(|node| node.value())).join("\n")
    }

    fn rows(&self) -> Vec<String> {
        self.harness
            .query_all_by_role(Role::TreeItem)
            .filter_map(|row| row.accesskit_node().label())
            .collect()
    }
}
