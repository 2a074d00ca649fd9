use egui_kittest::kittest::{NodeT, Queryable};

use super::{BOLT, Desk};
use crate::gui::command::Command;
use crate::gui::editor::menus::MENUS;

#[test]
fn with_keys_alone_the_third_wheel_is_selected_moved_and_put_back_and_each_step_is_told() {
    let mut desk = Desk::new();
    desk.press("Ctrl+F");
    desk.enter("wheel");
    desk.press("Down Down");
    let at = |x: f64| format!("Left wheel in Rear axle, at x {x}, y 790, z 350 mm.");
    assert_eq!(desk.spoken(), format!("Selected: {}", at(-1300.0)));
    desk.press("U Shift+G");
    desk.enter("5 mm");
    assert_eq!(desk.spoken(), format!("Move: {}", at(-1295.0)));
    assert_eq!(desk.position("/Front axle/Left wheel").x, 1300.0);
    desk.press("Ctrl+Z");
    assert_eq!(desk.spoken(), format!("Undid Move: {}", at(-1300.0)));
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
    let mut desk = Desk::new();
    let parts = |desk: &Desk| desk.scene().counts(desk.scene().root()).unwrap().placed_parts;
    let all = parts(&desk);
    desk.press("Ctrl+A Delete");
    assert_eq!(parts(&desk), 0);
    desk.press("Ctrl+Z");
    assert_eq!(parts(&desk), all);
    desk.press("Ctrl+Shift+Z");
    assert_eq!(parts(&desk), 0);

    desk.press("Ctrl+Z F1");
    assert!(desk.shows("Swap Vulkan and OpenGL"));
    desk.press("Delete Escape");
    assert!(parts(&desk) == all && !desk.shows("Swap Vulkan and OpenGL"));
}

#[test]
fn keys_that_are_typed_into_a_field_are_no_commands() {
    let mut desk = Desk::new();
    desk.select(BOLT);
    desk.focus("Name");
    desk.press("Ctrl+A Delete H X Escape");
    assert!(desk.steps().is_empty() && desk.editor().viewport.settings.section.is_none());
    desk.press("H");
    assert_eq!(desk.steps(), ["Hide"]);
}

#[test]
fn a_command_without_a_key_is_reached_through_the_menu() {
    let mut desk = Desk::new();
    desk.select(BOLT);
    desk.press("F10 Right Enter");
    let is_there = |desk: &mut Desk| {
        desk.press("Down");
        desk.harness.get_by_label("Make unique").is_focused()
    };
    assert!((0..20).any(|_| is_there(&mut desk)));
    desk.press("Enter");
    assert_eq!(desk.steps(), ["Make unique"]);
}

#[test]
fn tab_goes_round_and_all_that_it_reaches_has_a_name() {
    let mut desk = Desk::new();
    desk.select(BOLT);
    for tab in ["Item", "Display", "History"] {
        desk.click(tab);
        let mut names = Vec::new();
        while names.iter().filter(|name| *name == "Viewport").count() < 2 {
            desk.press("Tab");
            let focused = desk.harness.get_by(|node| node.is_focused()).accesskit_node().label();
            names.push(focused.unwrap_or_default());
            assert!(names.len() < 300, "{names:?}");
        }
        assert!(names.contains(&"File".into()) && !names.contains(&String::new()), "{names:?}");
    }
}

#[test]
fn every_command_runs_in_any_order_and_can_be_undone() {
    for seed in 0..4 {
        let mut desk = Desk::new();
        let mut random = fastrand::Rng::with_seed(seed);
        let before = desk.scene().counts(desk.scene().root()).unwrap();
        let mut commands =
            Vec::from_iter(Command::ALL.iter().copied().filter(|command| *command != Command::Quit));
        random.shuffle(&mut commands);
        for command in commands.into_iter().filter(|command| *command != Command::New) {
            if desk.scene().selection().is_empty() && desk.scene().find(BOLT).is_ok() {
                desk.select(BOLT);
            }
            desk.editor().commands.push(command);
            desk.settle();
            desk.press("Escape");
            let editor = desk.editor();
            editor.viewport.stack.frame(editor.work.document.scene()).unwrap();
        }
        desk.editor().work.document.jump_to(0);
        desk.settle();
        assert_eq!(desk.scene().counts(desk.scene().root()).unwrap(), before);
    }
}
