//! The examples that open windows, or need a file.

use std::process::Command;

use serde_json::Value;

use crate::desktop::{Desktop, Process};

fn built(example: &str) -> String {
    let arguments = ["build", "--locked", "--workspace", "--message-format=json", "--example", example];
    let built = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>();
    let program = messages.flatten().find_map(|message| message["executable"].as_str().map(str::to_owned));
    program.unwrap()
}

fn start(desktop: &Desktop, example: &str, options: &[&str]) -> Process {
    Process(desktop.command(built(example)).args(options).env("TMPDIR", desktop.path("")).spawn().unwrap())
}

fn is_paint([red, _, blue]: [u8; 3]) -> bool {
    blue.saturating_sub(red) > 70
}

fn is_outline(pixel: [u8; 3]) -> bool {
    pixel == pleach::HighlightStyle::default().active_color.to_srgb8()[..3]
}

#[test]
fn the_viewer_orbits_and_selects_nothing() {
    let desktop = Desktop::new();
    let viewer = start(&desktop, "viewer", &[]);
    let window = desktop.window("Viewer");
    desktop.wait_for_pixels(window, 10_000, is_paint);
    desktop.wait_until_idle(&viewer);
    let before = desktop.picture(window);
    desktop.xdotool(&format!("mousemove --window {window} 400 300 click 1"));
    desktop.wait_until_idle(&viewer);
    assert!(desktop.picture(window) == before);
    desktop.xdotool("mousedown 3 mousemove_relative 50 0 mousemove_relative 50 0 mouseup 3");
    desktop.wait_for("an orbit", || (desktop.picture(window) != before).then_some(()));
    desktop.close(window);
    desktop.wait_for_exit(viewer);
}

#[test]
fn what_is_selected_on_one_backend_shows_on_the_other() {
    let desktop = Desktop::new();
    let example = start(&desktop, "two_views", &[]);
    let windows = ["OpenGL", "Vulkan"].map(|title| desktop.window(title));
    for window in windows {
        desktop.wait_for_pixels(window, 5000, is_paint);
        assert!(!desktop.picture(window).pixels().any(|pixel| is_outline(pixel.0)));
    }
    desktop.xdotool(&format!("mousemove --window {} 320 240 click 1", windows[1]));
    for window in windows {
        desktop.wait_for_pixels(window, 500, is_outline);
    }
    desktop.wait_until_idle(&example);
    desktop.close(windows[0]);
    desktop.wait_for_exit(example);
}

#[test]
fn the_rack_passes_its_tour_and_then_undoes_redoes_and_saves_in_a_window() {
    let desktop = Desktop::new();
    let rack = start(&desktop, "rack", &["--window"]);
    let window = desktop.window("Rack");
    let keys = [
        ("ctrl+z", "Rack*"),
        ("ctrl+y", "Rack"),
        ("ctrl+z", "Rack*"),
        ("F2", "Rack"),
        ("ctrl+shift+z", "Rack*"),
    ];
    for (key, title) in keys {
        desktop.xdotool(&format!("key {key}"));
        desktop.window(title);
    }
    desktop.close(window);
    desktop.wait_for_exit(rack);
    let saved = pleach::Document::open_copy(desktop.path("rack.pleach")).unwrap();
    assert_eq!((saved.undo_steps().len(), saved.redo_steps().len()), (2, 1));
}

#[test]
fn the_instructions_have_a_picture_and_a_drawing_for_each_step() {
    let folder = tempfile::tempdir().unwrap();
    let stand = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/models/stand.step");
    let said =
        crate::command_line::succeeds(Command::new(built("instructions")).arg(stand).arg(folder.path()));
    assert!(said.starts_with("Step 1: add ("), "{said}");
    assert_eq!(folder.path().read_dir().unwrap().count(), said.lines().count() * 2);
    assert!(include_str!("../../../instructions.rs").lines().count() < 80);
}
