use egui_kittest::kittest::{NodeT, Queryable};
use pleach::glam::DVec3;

use super::{BOLT, TestEditor};
use crate::gui::command::Command;
use crate::gui::editor::menus::MENUS;

#[test]
fn with_keys_alone_the_third_wheel_is_selected_moved_and_put_back_and_each_step_is_told() {
    let mut app = TestEditor::new();
    app.press("Ctrl+F");
    app.enter("wheel");
    app.press("Down Down");
    let at = |x: f64| format!("Left wheel in Rear axle, at x {x}, y 790, z 350 mm.");
    assert_eq!(app.announced(), format!("Selected: {}", at(-1300.0)));
    app.press("U Shift+G");
    app.enter("5 mm");
    assert_eq!(app.announced(), format!("Move Left wheel by 5 mm: {}", at(-1295.0)));
    assert_eq!(app.position("/Front axle/Left wheel").x, 1300.0);
    app.press("Ctrl+Z");
    assert_eq!(app.announced(), format!("Undid Move Left wheel by 5 mm: {}", at(-1300.0)));
}

#[test]
fn every_command_is_in_one_menu_and_no_two_share_a_key() {
    let listed = Vec::from_iter(MENUS.iter().flat_map(|(_, groups)| groups.concat()));
    for command in Command::ALL {
        assert_eq!(listed.iter().filter(|other| *other == command).count(), 1, "{command:?}");
        let sharing = listed
            .iter()
            .filter(|other| other.shortcut().is_some() && other.shortcut() == command.shortcut());
        assert!(sharing.count() <= 1, "{command:?}");
    }
}

#[test]
fn the_usual_keys_do_the_usual_things() {
    let mut app = TestEditor::new();
    let parts = |app: &TestEditor| app.scene().counts(app.scene().root()).unwrap().placed_parts;
    let all = parts(&app);
    app.press("Ctrl+A Delete");
    assert_eq!(parts(&app), 0);
    app.press("Ctrl+Z");
    assert_eq!(parts(&app), all);
    app.press("Ctrl+Shift+Z");
    assert_eq!(parts(&app), 0);

    app.press("Ctrl+Z F1");
    assert!(app.shows("Draw with the next backend"));
    app.press("Delete Escape");
    assert!(parts(&app) == all && !app.shows("Draw with the next backend"));
}

#[test]
fn keys_that_are_typed_into_a_field_are_no_commands() {
    let mut app = TestEditor::new();
    app.select(BOLT);
    app.focus("Name");
    app.press("Ctrl+A Delete H X Escape");
    assert!(app.steps().is_empty() && app.editor().viewport.settings.sections.is_empty());
    app.press("H");
    assert_eq!(app.steps(), ["Hide"]);
}

#[test]
fn a_command_without_a_key_is_reached_through_the_menu() {
    let mut app = TestEditor::new();
    app.select(BOLT);
    app.press("F10 Right Enter");
    let is_there = |app: &mut TestEditor| {
        app.press("Down");
        app.harness.get_by_label("Make unique").is_focused()
    };
    assert!((0..20).any(|_| is_there(&mut app)));
    app.press("Enter");
    assert_eq!(app.steps(), ["Make unique"]);
}

#[test]
fn tab_goes_round_and_all_that_it_reaches_has_a_name() {
    let mut app = TestEditor::new();
    app.select(BOLT);
    for tab in ["Item", "Parts", "Measure", "Sections", "Views", "PMI", "Clashes", "History", "Settings"] {
        app.click(&format!("{tab} tab"));
        let mut names = Vec::new();
        while names.iter().filter(|name| *name == "Viewport").count() < 2 {
            app.press("Tab");
            let focused = app.harness.get_by(|node| node.is_focused()).accesskit_node().label();
            names.push(focused.unwrap_or_default());
            assert!(names.len() < 300, "{names:?}");
        }
        assert!(names.contains(&"File".into()) && !names.contains(&String::new()), "{names:?}");
    }
}

#[test]
fn every_command_runs_in_any_order_and_can_be_undone() {
    for seed in 0..4 {
        let mut app = TestEditor::new();
        let mut random = fastrand::Rng::with_seed(seed);
        let before = app.scene().counts(app.scene().root()).unwrap();
        let mut commands =
            Vec::from_iter(Command::ALL.iter().copied().filter(|command| *command != Command::Quit));
        random.shuffle(&mut commands);
        for command in commands.into_iter().filter(|command| *command != Command::New) {
            if app.scene().selection().is_empty() && app.scene().find(BOLT).is_ok() {
                app.select(BOLT);
            }
            app.editor().commands.push(command);
            app.settle();
            app.press("Escape");
            let editor = app.editor();
            editor.viewport.stack.frame(editor.workspace.document.scene()).unwrap();
        }
        app.editor().workspace.document.jump_to(0);
        app.settle();
        assert_eq!(app.scene().counts(app.scene().root()).unwrap(), before);
    }
}

#[test]
fn a_standard_view_is_one_key_away_after_a_search() {
    let mut app = TestEditor::new();
    app.press("Ctrl+F");
    app.enter("wheel");
    app.press("1");
    app.arrive();
    let toward_eye = app.editor().viewport.active_view().camera().rotation() * DVec3::Z;
    assert!(toward_eye.abs_diff_eq(DVec3::NEG_Y, 1e-9));
}

#[test]
fn the_command_search_finds_a_command_by_what_it_does() {
    let mut app = TestEditor::new();
    app.select(BOLT);
    app.press("Ctrl+P");
    app.enter("unshare");
    assert_eq!(app.steps(), ["Make unique"]);
}
